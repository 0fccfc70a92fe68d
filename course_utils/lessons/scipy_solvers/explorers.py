"""Notebook 5: a race of five solvers, and the digit detector."""

from __future__ import annotations

from collections.abc import Callable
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
from course_utils.explorers.answers import fill
from course_utils.explorers.scene import Part
from course_utils.guard import Setback, as_array
from course_utils.lessons.smooth_svm.explorers import smooth_minimum, smooth_problem
from course_utils.plots import digits, look

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def _lbfgs(answers: Answers, fun: Callable, grad: Callable, start: np.ndarray) -> np.ndarray:
    def read(result: Any) -> np.ndarray:
        if not hasattr(result, "x"):
            raise Setback(f"the result is a {type(result).__name__}, not an OptimizeResult.")
        return as_array(result.x, start.shape, "the result's x")

    return answers.call("minimize_lbfgs", read, fun, start, grad)


_NU, _BUDGET = 0.2, 200
# The gap that counts as the finish, and the gap at which a curve ends.
_FINISH, _FLOOR = 1e-3, 1e-6
_LANES = "gradient descent", "backtracking", "with doubling", "L-BFGS-B", "Newton"
# The fifth series is amber, which is too dim on a dark page.
_SOLVERS = dict(zip(_LANES, (*look.SERIES[:4], look.SERIES[5]), strict=True))


def _doubling(answers: Answers, fun: Callable, grad: Callable, x: np.ndarray) -> None:
    """Take single steps of the student's solver, each from twice the step size of the last."""
    alpha = 1.0
    # A step takes two evaluations on average, so these use up the budget.
    for _ in range(_BUDGET // 2):
        last, x = answers.path("backtracking_descent", (2, 3), fun, grad, x, alpha, 1e-4, 1)
        if np.array_equal(last, x):
            return
        # The accepted step is a power of two, but for rounding.
        alpha = 2 * 2 ** np.log2(np.linalg.norm(x - last) / np.linalg.norm(grad(last))).round()


def _lane(solver: str) -> Part:
    """Return a part that gives the lowest objective after each evaluation.

    An evaluation is a point at which the solver asks for anything. Counting calls would favour one
    right answer over another, such as one that remembers f(x) during a line search.
    """

    def run(answers: Answers, epsilon: float) -> np.ndarray:
        X = datasets.cloud()
        objective, gradient, start = smooth_problem(answers, X, _NU, epsilon)
        values: dict[bytes, float] = {}

        def fun(params: np.ndarray) -> float:
            point = np.asarray(params).tobytes()
            if point not in values:
                values[point] = objective(params)
            return values[point]

        def grad(params: np.ndarray) -> np.ndarray:
            fun(params)
            return gradient(params)

        def hess(params: np.ndarray) -> np.ndarray:
            return answers.array("smooth_ocsvm_hessian", (3, 3), params, X, _NU, 0.0, epsilon)

        fun(start)
        shape, floor = (_BUDGET + 1, 3), -np.inf
        if solver == "gradient descent":
            stretch = np.linalg.norm(np.column_stack([np.ones(len(X)), X]), 2) ** 2
            lipschitz = 1 + stretch / (2 * epsilon * len(X) * _NU)
            answers.path("gradient_descent", shape, grad, start, 1 / lipschitz, _BUDGET)
        elif solver == "backtracking":
            answers.path("backtracking_descent", shape, fun, grad, start, 1.0, 1e-4, _BUDGET)
        elif solver == "with doubling":
            # Its long steps amplify rounding errors. Without them, all answers take one path.
            _doubling(answers, fun, lambda params: grad(params).round(7), start)
        elif solver == "L-BFGS-B":
            # Having passed the minimum counts only if the result is as good.
            floor = objective(_lbfgs(answers, fun, grad, start))
        else:
            from scipy.optimize import minimize

            options = {"maxiter": _BUDGET, "gtol": 1e-6}
            minimize(fun, start, method="trust-exact", jac=grad, hess=hess, options=options)
        return np.minimum.accumulate(fill(np.array(list(values.values())), _BUDGET)).clip(floor)

    return run


def _needed(gaps: np.ndarray, goal: float) -> int:
    """Return the evaluations after which the gap stays within `goal`."""
    return int(np.flatnonzero(gaps > goal).max(initial=-1)) + 2


def _gaps(lowest: np.ndarray, minimum: np.ndarray) -> np.ndarray:
    return np.abs(lowest - minimum).clip(_FLOOR)


def _track(axes: Axes) -> Update:
    look.label(axes, "evaluations", "gap |lowest F − min F|", logx=True, logy=True)
    axes.set(title="the race", xlim=(1, _BUDGET * 1.05), ylim=(_FLOOR / 2.5, 20))
    axes.set(xticks=[1, 2, 5, 10, 20, 50, 100, 200], yticks=[1e-6, 1e-4, 1e-2, 1])
    lanes = [
        drawing.Overlay(
            axes, name, style["color"], style["marker"], name, markevery=(0.04 * i, 0.2)
        )
        for i, (name, style) in enumerate(_SOLVERS.items())
    ]
    for lane in lanes:
        lane.expected.set(linewidth=3.5, markersize=7)
    axes.axhline(_FINISH, label=f"the finish: a gap of {_FINISH:g}", **drawing.DOTTED)

    def update(both: Comparison, epsilon: float) -> None:
        def course(lowest: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            gaps = _gaps(lowest, both.expected["minimum"])
            length = min(_BUDGET, _needed(gaps, _FLOOR))
            return np.arange(length) + 1, gaps[:length]

        for lane in lanes:
            lane.show(both, course)

    return update


def _finish(axes: Axes) -> Update:
    axes.set(title="the work to the finish", xlabel="evaluations", yticks=[])
    axes.set(xlim=(0, _BUDGET), ylim=(len(_LANES) - 0.6, -0.7))
    axes.grid(axis="x")
    bars = []
    for row, (name, style) in enumerate(_SOLVERS.items()):
        axes.text(3, row - 0.25, name, fontsize=9.5)
        bars.append(drawing.Overlay(axes, name, style["color"], solid_capstyle="butt"))
        bars[-1].expected.set(linewidth=11)
        bars[-1].yours.set(linewidth=3)

    def update(both: Comparison, epsilon: float) -> None:
        def reach(row: int, lowest: np.ndarray) -> tuple[list[int], list[int]]:
            return [0, _needed(_gaps(lowest, both.expected["minimum"]), _FINISH)], [row, row]

        for row, bar in enumerate(bars):
            bar.show(both, partial(reach, row))

    return update


def _work(solver: str, found: Arrays, epsilon: float) -> str:
    gaps = _gaps(found[solver], found["minimum"])
    if (count := _needed(gaps, _FINISH)) <= _BUDGET:
        return f"{count} evaluations"
    return f"gap {look.number(gaps[-1], 2)} after {_BUDGET}"


race = Scene(
    functions=[
        "smooth_ocsvm_objective",
        "smooth_ocsvm_gradient",
        "smooth_ocsvm_hessian",
        "gradient_descent",
        "backtracking_descent",
        "minimize_lbfgs",
    ],
    sliders=[Slider("half-width ε", (0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5), 1)],
    parts={name: _lane(name) for name in _LANES},
    givens={"minimum": lambda answers, eps: smooth_minimum(answers, datasets.cloud(), _NU, eps)},
    panels=[
        Panel(
            _track,
            "The gap to the minimum against evaluations, for gradient descent, backtracking, "
            "backtracking that first doubles its step, L-BFGS-B and a Newton method.",
        ),
        Panel(_finish, f"The evaluations that each needs for a gap of {_FINISH:g}, as bars."),
    ],
    numbers={name: partial(_work, name) for name in _LANES},
)


@cache
def _task() -> datasets.DigitTask:
    return datasets.digits(0)


def _scores(answers: Answers, nu: float) -> np.ndarray:
    train, test, _ = _task()
    params = _lbfgs(answers, *smooth_problem(answers, train, nu, epsilon=0.01))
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
