"""Curves: convergence, losses, timings."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np

from course_utils.plots import look
from course_utils.plots.picture import Picture, take

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from numpy.typing import ArrayLike

    Series = Mapping[str, ArrayLike | tuple[ArrayLike, ArrayLike]]

# Matplotlib overflows while it places ticks for numbers near the end of the floats.
_LARGEST = 1e150


def curves(
    series: Series,
    xlabel: str,
    ylabel: str,
    *,
    logx: bool = False,
    logy: bool = False,
    marks: Mapping[str, float] | None = None,
    title: str = "",
) -> Picture:
    """Draw named curves, each y or (x, y), and a labelled vertical line for each of `marks`.

    A curve has a gap where it is inf or NaN, or not positive on a logarithmic axis. A cross
    marks the last point before inf or NaN.
    """
    return panels({title: series}, xlabel, ylabel, logx=logx, logy=logy, marks=marks)


@look.applied()
def panels(
    groups: Mapping[str, Series],
    xlabel: str,
    ylabel: str | Sequence[str],
    *,
    rows: int = 1,
    logx: bool = False,
    logy: bool = False,
    marks: Mapping[str, float] | None = None,
) -> Picture:
    """Draw one panel of `curves` for each title, each with its own y axis.

    `ylabel` is one label for all panels, or one for each. The panels fill `rows` equal rows.
    """
    figure = look.new_figure(720 if len(groups) == 1 else 900, 160 + 180 * rows)
    grid = figure.subplots(rows, len(groups) // rows, squeeze=False).flat
    ylabels = [ylabel] * len(groups) if isinstance(ylabel, str) else ylabel
    names = list(dict.fromkeys(name for series in groups.values() for name in series))
    styles = dict(zip(names, cycle(look.SERIES)))
    legend: dict[str, Any] = {}
    for axes, (title, series), words in zip(grid, groups.items(), ylabels, strict=True):
        look.label(axes, xlabel, words, logx=logx, logy=logy)
        axes.set_title(title)
        for name, values in series.items():
            _draw_curve(axes, name, values, styles[name], names.index(name) / len(names))
        if not any(np.isfinite(line.get_xydata()).all(axis=1).any() for line in axes.lines):
            axes.set(xlim=(1, 10), ylim=(1, 10))
            look.remark(axes, "no value fits on these axes")
        for name, x in (marks or {}).items():
            _draw_mark(axes, name, x)
        _refine_ticks(axes)
        handles, labels = axes.get_legend_handles_labels()
        legend.update(zip(labels, handles, strict=True))
    if legend:
        entries = sorted(legend, key=lambda name: name not in names)
        widths = [72 + 6.8 * len(name) for name in entries]
        room = figure.bbox.width
        columns = len(entries) if sum(widths) < room else int(room // max(widths))
        handles = [legend[name] for name in entries]
        figure.legend(handles, entries, loc="outside lower center", ncols=max(columns, 1))
    titles = "".join(f" {title}." for title in groups if title)
    shown = " and ".join(dict.fromkeys(ylabels))
    return take(figure, f"{shown} against {xlabel}: {'; '.join(names)}.{titles}")


def _draw_curve(axes: Axes, name: str, values: Any, style: dict[str, Any], phase: float) -> None:
    paired = isinstance(values, tuple) and len(values) == 2 and np.ndim(values[0]) > 0
    x, y = np.array(values if paired else (range(len(values)), values), dtype=float)
    finite = (np.abs(x) < _LARGEST) & (np.abs(y) < _LARGEST)
    shown = finite.copy()
    for scale, coordinate in (axes.get_xscale(), x), (axes.get_yscale(), y):
        if scale == "log":
            shown &= coordinate > 0
    # Markers are staggered, so that curves which coincide can all be seen.
    every: Any = (0.12 * phase, 0.12) if shown.sum() > 30 else None
    heights = np.log(y[shown]) if axes.get_yscale() == "log" else y[shown]
    if len(heights) > 100 and np.abs(np.diff(heights)).sum() > 12 * np.ptp(heights) > 1e-6:
        # A long zigzag would become a block of ink, and markers spaced along it a second one.
        style, every = {**style, "linewidth": 0.8, "linestyle": "-"}, len(y) // 10 | 1
    axes.plot(*np.where(shown, [x, y], np.nan), label=name, markevery=every, **style)
    last = np.flatnonzero(shown[:-1] & ~finite[1:])
    if last.size:
        cross: dict[str, Any] = {"color": look.INK, "markersize": 9, "markeredgewidth": 2}
        axes.plot(x[last], y[last], "x", label="then overflow or NaN", **cross)


def _draw_mark(axes: Axes, name: str, x: float) -> None:
    axes.axvline(x, color=look.GREY, linestyle=":", linewidth=1.3)
    axes.annotate(
        name,
        (x, 1),
        (4, -3),
        xycoords=axes.get_xaxis_transform(),
        textcoords="offset points",
        va="top",
        bbox={"facecolor": "white", "edgecolor": "none", "pad": 1, "alpha": 0.8},
    )


def _refine_ticks(axes: Axes) -> None:
    from matplotlib.ticker import AutoLocator, LogLocator, MaxNLocator

    for axis, (low, high) in (axes.xaxis, axes.get_xlim()), (axes.yaxis, axes.get_ylim()):
        if axis.get_scale() == "linear":
            axes.ticklabel_format(axis="x" if axis is axes.xaxis else "y", useOffset=False)
        elif high < 500 * low:  # Powers of ten alone would leave the axis almost bare.
            axis.set_major_locator(AutoLocator() if high < 8 * low else LogLocator(subs=(1, 2, 5)))
    x = np.concatenate([line.get_xdata() for line in axes.lines] or [[]])
    if axes.get_xscale() == "linear" and not np.any(x % 1 > 0):  # There is no step 2.5.
        axes.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True))
