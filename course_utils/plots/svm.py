"""Samples in the plane and the side of a boundary, for figures and explorers alike."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from course_utils.plots import look

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.lines import Line2D

ANOMALOUS_SIDE = "#fdf0e4"


def half_plane(params: np.ndarray, reach: float = 100.0) -> np.ndarray:
    """Return a rectangle on the anomalous side. Its first two corners are on the boundary."""
    length = np.hypot(*params[1:])
    if not length > 0:
        return np.full((4, 2), np.nan)
    normal = params[1:] / length
    foot, along = normal * params[0] / length, reach * np.array([-normal[1], normal[0]])
    return foot + np.array([-along, along, along - reach * normal, -along - reach * normal])


def draw_samples(axes: Axes, X: np.ndarray, colour: str = look.BLUE) -> list[Line2D]:
    """Draw points in the plane, and the origin that the model separates them from."""
    axes.set(xlabel="x₁", ylabel="x₂", aspect="equal")
    points = axes.plot(*X.T, "o", color=colour, markersize=4, markeredgewidth=0)
    return points + axes.plot(0, 0, "+", color=look.INK, markersize=11, markeredgewidth=1.8)
