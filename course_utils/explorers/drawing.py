"""The moving pieces that panels are built from."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from course_utils import datasets
from course_utils.explorers.scene import Comparison
from course_utils.plots import look, svm

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from matplotlib.lines import Line2D
    from matplotlib.patches import Polygon

    # From the array of a part to the x and y of its curve.
    Shape = Callable[[np.ndarray], Any]


DASHED: dict[str, Any] = {"color": look.INK, "linestyle": "--", "linewidth": 1.1}
DOTTED: dict[str, Any] = {"color": look.GREY, "linestyle": ":", "linewidth": 1.3}


def line(axes: Axes, **style: Any) -> Line2D:
    return axes.plot([], [], animated=True, **style)[0]


def region(axes: Axes, colour: str, label: str = "") -> Polygon:
    """Return a shaded polygon, through which the background shows."""
    return axes.fill([0], [0], color=colour, alpha=0.13, lw=0, animated=True, label=label)[0]


def minimum(axes: Axes, colour: str = look.RED, size: float = 11) -> None:
    """Put a star on the origin, above all that moves."""
    star = line(axes, color=colour, marker="*", markersize=size, ls="", zorder=5)
    star.set(data=([0], [0]), label="minimum")


def strokes(*curves: Any) -> np.ndarray:
    """Join curves, each (x, y), with gaps between them: one artist draws faster than many."""
    gap = np.full((2, 1), np.nan)
    return np.hstack([gap, *(piece for curve in curves for piece in (curve, gap))])


def _pale(colour: str) -> tuple[float, ...]:
    from matplotlib.colors import to_rgb

    return tuple(1 - 0.56 * (1 - level) for level in to_rgb(colour))


def _expected_style(colour: str, marker: str) -> dict[str, Any]:
    wide = {"linewidth": 5, "solid_capstyle": "round", "markersize": 8}
    # The outline keeps the markers, which tell series apart without colour, distinct from the line.
    wide |= {"markeredgewidth": 0.7, "markeredgecolor": colour}
    return {"color": _pale(colour), "marker": marker, "zorder": 3, **wide}


def _your_style(colour: str, marker: str) -> dict[str, Any]:
    dark = "#003d66" if colour == look.BLUE else colour
    return {"color": dark, "marker": marker, "zorder": 4, "linewidth": 1.3, "markersize": 3.8}


class Overlay:
    """One part as two curves: the expected one wide and pale, the student's thin and dark."""

    def __init__(
        self,
        axes: Axes,
        part: str,
        color: str = look.BLUE,
        marker: str = "",
        label: str = "",
        **style: Any,
    ) -> None:
        self._part = part
        self.expected = line(axes, **_expected_style(color, marker) | style)
        self.yours = line(axes, gid=color, **_your_style(color, marker) | style)
        if label:
            axes.plot([], [], color=color, marker=marker, markersize=6, label=label)

    def show(self, both: Comparison, shape: Shape) -> None:
        for curve, arrays in (self.expected, both.expected), (self.yours, both.yours):
            curve.set_visible(self._part in arrays)
            if self._part in arrays:
                # Agg's coordinates are 24-bit integers, and a diverging path outgrows them.
                curve.set_data(*(np.clip(axis, -1e4, 1e4) for axis in shape(arrays[self._part])))


def whose_keys(artists: Iterable[Artist]) -> dict[str, Line2D]:
    """Return the keys to the two kinds of curve: in the overlays' colour, or grey for several."""
    from matplotlib.lines import Line2D

    colours = {artist.get_gid() for artist in artists} - {None}
    if not colours:
        return {}
    colour = str(colours.pop()) if len(colours) == 1 else look.GREY
    styles = {"expected": _expected_style(colour, ""), "yours": _your_style(colour, "")}
    return {whose: Line2D([], [], **style) for whose, style in styles.items()}


class Boundary:
    """The cloud of samples, with the line ⟨w, x⟩ = ρ of a part that starts with ρ, w₁, w₂."""

    def __init__(self, axes: Axes, part: str) -> None:
        self._part = part
        self.samples = datasets.cloud()
        svm.draw_samples(axes, self.samples, look.GREY)[0].set(animated=True, zorder=5)
        axes.text(0.1, 0.08, "origin", fontsize=9, color=look.GREY)
        axes.set(title="the boundary", xlim=(-0.3, 3.9), ylim=(-0.25, 2.75))
        self._side = region(axes, look.RED, "anomalous side")
        self._line = Overlay(axes, part)

    def show(self, both: Comparison) -> None:
        self._line.show(both, edge)
        self._side.set_xy(svm.half_plane(both.foremost(self._part)[:3]))


def edge(params: np.ndarray) -> np.ndarray:
    """Return x and y of the ends of a boundary."""
    return svm.half_plane(params[:3])[:2].T
