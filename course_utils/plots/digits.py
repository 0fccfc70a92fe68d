"""Pictures of the digit detector: 8 × 8 images and the ROC curve."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from course_utils.plots import look
from course_utils.plots.picture import Picture, take

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_EXAMPLES = 5


def roc(scores: np.ndarray, is_anomaly: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the shares of normal samples and of anomalies flagged, as the threshold falls."""
    scores = np.nan_to_num(np.asarray(scores, dtype=float), nan=-np.inf)
    order = np.argsort(-scores)
    ranked, anomalous = scores[order], np.asarray(is_anomaly, dtype=bool)[order]
    # No threshold separates equal scores.
    cuts = np.append(ranked[1:] != ranked[:-1], True)
    alarms, hits = (np.append(0, np.cumsum(kind)[cuts]) for kind in (~anomalous, anomalous))
    return alarms / max(alarms[-1], 1), hits / max(hits[-1], 1)


def area(x: np.ndarray, y: np.ndarray) -> float:
    """Return the area under a curve. For the output of `roc`, that is the AUC."""
    return float(np.diff(x) @ (y[1:] + y[:-1]) / 2)


@look.applied()
def images(vectors: Mapping[str, np.ndarray]) -> Picture:
    """Draw vectors of 64 as 8 × 8 images: positive blue, negative orange, exact zeros blank."""
    side = min(190, 900 // len(vectors))
    figure = look.new_figure(max(side * len(vectors), 380), side + 55)
    for axes, title in zip(look.row(figure, len(vectors)), vectors, strict=True):
        _draw_image(axes, vectors[title])
        axes.set_title(title, fontsize=9.5)
    signed = any(np.any(np.asarray(vector) < 0) for vector in vectors.values())
    key = "bluer: larger     blank: exactly 0" + ("     −: negative" if signed else "")
    figure.supxlabel(key, fontsize=9, color=look.GREY)
    return take(figure, f"Images of 8 by 8 pixels: {'; '.join(vectors)}.")


@look.applied()
def detector(
    scores: np.ndarray, is_anomaly: np.ndarray, w: np.ndarray, images: np.ndarray
) -> Picture:
    """Draw the corner of the ROC curve, w as an image, and the `images` that it ranks worst."""
    figure = look.new_figure(900, 300)
    left, middle, right = figure.subfigures(1, 3, squeeze=False, width_ratios=[3.2, 2, 3.8])[0]
    scores, is_anomaly = np.asarray(scores, dtype=float), np.asarray(is_anomaly, dtype=bool)
    alarms, hits = roc(scores, is_anomaly)
    # A good detector's curve hugs the edges, so show only the square in which it turns.
    side = min(1.0, max(0.3, 3 * np.maximum(alarms, 1 - hits).min()))
    axes = left.subplots()
    look.label(axes, "share of normal images flagged", "share of anomalies flagged")
    axes.plot(alarms, hits, color=look.BLUE, linewidth=2.2)
    here = [np.mean(scores[group] > 0) for group in (~is_anomaly, is_anomaly)]
    axes.plot(*here, "D", color=look.INK, markersize=7, label="alarm at score > 0")
    axes.legend(loc="lower right", handlelength=1)
    axes.set(xlim=(-0.03 * side, max(side, 1.1 * here[0])), ylim=(1 - side, 1 + 0.04 * side))
    axes.set_title(f"ROC curve{', enlarged' if side < 1 else ''}: AUC = {area(alarms, hits):.3f}")

    axes = middle.subplots()
    _draw_image(axes, w)
    axes.set_title("the weights w")
    axes.set_xlabel("bluer: larger\nblank: exactly 0", fontsize=9, color=look.GREY)

    order = np.argsort(scores)
    worst = {
        "normal images with the highest scores": order[~is_anomaly[order]][::-1],
        "anomalies with the lowest scores": order[is_anomaly[order]],
    }
    for strip, (title, chosen) in zip(right.subfigures(2, 1), worst.items(), strict=True):
        row = look.row(strip, len(chosen[:_EXAMPLES]))
        for axes, i in zip(row, chosen, strict=False):
            axes.imshow(np.reshape(images[i], (8, 8)), "gray_r", interpolation="nearest")
            _frame(axes)
            axes.set_xlabel(f"{scores[i]:.3f}".replace("-", "−"), fontsize=9, color=look.GREY)
        row[0].text(0, 1.15, title, transform=row[0].transAxes, fontsize=10.5, in_layout=False)
    alt = f"The ROC curve, with AUC {area(alarms, hits):.3f}; w as an image; {'; '.join(worst)}."
    return take(figure, alt)


def _draw_image(axes: Axes, vector: np.ndarray) -> None:
    from matplotlib.colors import to_rgb

    pixels = np.asarray(vector, dtype=float).reshape(8, 8)
    _frame(axes)
    if not np.isfinite(pixels).all():
        look.remark(axes, "inf or NaN")
        pixels = np.zeros((8, 8))
    # The smallest non-zero value already has a clear tint, so that only a zero is blank.
    depth = (pixels != 0) * (0.16 + 0.84 * np.abs(pixels) / (np.abs(pixels).max() or 1))
    hue = np.where(pixels[..., None] < 0, to_rgb(look.RED), to_rgb("#004c80"))
    axes.imshow(1 - depth[..., None] * (1 - hue), interpolation="nearest")
    for i, j in np.argwhere(pixels < 0).tolist():
        axes.text(j, i, "−", ha="center", va="center_baseline", fontsize=8)


def _frame(axes: Axes) -> None:
    axes.set(xticks=[], yticks=[])
    axes.spines[:].set(visible=True, color=look.FAINT)
