"""The explorer of a detector that has seen only the digit 0."""

from __future__ import annotations

from functools import cache, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from course_utils import datasets
from course_utils.explorers import (
    Answers,
    Arrays,
    Comparison,
    Panel,
    Scene,
    Slider,
    Update,
    drawing,
    evenly,
)
from course_utils.lessons.scipy_solvers.race import lbfgs
from course_utils.lessons.smooth_svm.explorers import smooth_problem
from course_utils.plots import digits, look

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@cache
def _task() -> datasets.DigitTask:
    return datasets.digits(0)


def _scores(answers: Answers, nu: float) -> np.ndarray:
    train, test, _ = _task()
    params = lbfgs(answers, *smooth_problem(answers, train, nu, epsilon=0.01))
    return answers.array("anomaly_scores", (len(test),), params, test)


def _groups() -> dict[str, np.ndarray]:
    return {"zeros": ~_task().is_anomaly, "other digits": _task().is_anomaly}


def _mistakes(scores: np.ndarray, threshold: float) -> tuple[np.ndarray, np.ndarray]:
    """Return the indices of the false alarms and of the misses, each with the worst first."""
    order = np.argsort(scores)
    flagged, anomalous = scores[order] > threshold, _task().is_anomaly[order]
    return order[flagged & ~anomalous][::-1], order[~flagged & anomalous]


def _spread(axes: Axes) -> Update:
    bins = np.array(evenly(-0.12, 0.54, 0.02))
    look.label(axes, "anomaly score", "share of its group")
    axes.set(title="the held-out images", xlim=(bins[0], bins[-1]), ylim=(-0.01, 0.5))
    outlines = [
        drawing.Overlay(axes, "scores", style["color"], style["marker"], name, markevery=2)
        for name, style in zip(_groups(), look.SERIES, strict=False)
    ]
    for outline in outlines:
        outline.expected.set(linewidth=3.5, markersize=6.5)
    flagged = drawing.region(axes, look.GREY, "flagged")
    cut = drawing.line(axes, zorder=5, **drawing.DASHED)

    def histogram(group: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return (bins[1:] + bins[:-1]) / 2, np.histogram(scores[group], bins)[0] / group.sum()

    def update(both: Comparison, nu: float, threshold: float) -> None:
        for outline, group in zip(outlines, _groups().values(), strict=True):
            outline.show(both, partial(histogram, group))
        cut.set_data([threshold] * 2, [-1, 1])
        flagged.set_xy([(threshold, -1), (1, -1), (1, 1), (threshold, 1)])

    return update


def _roc(axes: Axes) -> Update:
    look.label(axes, "share of zeros flagged", "share of other digits flagged")
    # The shares that matter are close to 1. A cube root of what is missed spreads them out.
    axes.set_yscale("function", functions=(lambda y: -np.cbrt(1 - y), lambda z: 1 + z**3))
    axes.set(title="the ROC curve, top stretched", xlim=(-0.05, 1.03), ylim=(0, 1.0001))
    axes.set_yticks([0, 0.5, 0.9, 0.99, 1], ["0", "0.5", "0.9", "0.99", "1"])
    curve = drawing.Overlay(axes, "scores", look.GREY)
    curve.yours.set(color=look.INK)
    point = drawing.line(axes, color=look.INK, marker="D", ms=8, ls="", zorder=5, mec="white")
    point.set(label="this threshold")

    def update(both: Comparison, nu: float, threshold: float) -> None:
        curve.show(both, lambda scores: digits.roc(scores, _task().is_anomaly))
        flagged = both.foremost("scores") > threshold
        point.set_data(*([flagged[group].mean()] for group in _groups().values()))

    return update


def _gallery(axes: Axes) -> Update:
    axes.set(title="the worst mistakes", xlim=(0, 1), ylim=(0, 1))
    axes.set_axis_off()
    rows, columns, sheets, nones = 2, 5, [], []
    for words, top in ("false alarms: zeros, flagged", 0.88), ("misses: others, not flagged", 0.32):
        axes.text(0, top + 0.04, words, fontsize=9.5, color=look.GREY)
        nones.append(axes.text(0, top - 0.1, "none", animated=True))
        place: dict[str, Any] = {
            "extent": (0, 1, top - 0.4, top),
            "aspect": "auto",
            "clip_on": False,
        }
        sheets.append(axes.imshow([[0]], "gray_r", interpolation="nearest", animated=True, **place))
        sheets[-1].set_clim(0, 1)

    def update(both: Comparison, nu: float, threshold: float) -> None:
        mistakes = _mistakes(both.foremost("scores"), threshold)
        for sheet, none, wrong in zip(sheets, nones, mistakes, strict=True):
            none.set_visible(not len(wrong))
            images = _task().test[wrong[: rows * columns]].reshape(-1, 8, 8)
            tiles = np.zeros((rows * columns, 9, 9))
            tiles[: len(images), :8, :8] = images / images.max(axis=(1, 2), keepdims=True)
            sheet.set_data(np.vstack([np.hstack(list(row)) for row in np.split(tiles, rows)]))

    return update


def _count(kind: int, found: Arrays, nu: float, threshold: float) -> str:
    group = list(_groups().values())[kind]
    return f"{len(_mistakes(found['scores'], threshold)[kind])} of {group.sum()}"


def _auc(found: Arrays, nu: float, threshold: float) -> str:
    return f"{digits.area(*digits.roc(found['scores'], _task().is_anomaly)):.3f}"


detector = Scene(
    functions=[
        "smooth_ocsvm_objective",
        "smooth_ocsvm_gradient",
        "minimize_lbfgs",
        "anomaly_scores",
    ],
    sliders=[
        Slider("outlier share ν", (0.02, 0.05, *evenly(0.1, 0.9, 0.1)), 0.1),
        Slider("threshold", evenly(-0.06, 0.3, 0.02), 0, solves=False),
    ],
    parts={"scores": _scores},
    panels=[
        Panel(_spread, "The anomaly scores of held-out zeros and other digits, and the threshold."),
        Panel(_roc, "The ROC curve, with the threshold's point on it."),
        Panel(
            _gallery, "The zeros flagged with the highest scores, and the misses with the lowest."
        ),
    ],
    numbers={"false alarms": partial(_count, 0), "misses": partial(_count, 1), "AUC": _auc},
)
