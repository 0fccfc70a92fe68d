"""Notebook 5: a race of four solvers, and the digit detector."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

from course_utils import datasets
from course_utils.explorers import drawing
from course_utils.explorers.answers import Answers, fill
from course_utils.explorers.live import Explorer
from course_utils.explorers.scene import Part, Results, Scene, Slider, Update, evenly
from course_utils.guard import Setback, as_array
from course_utils.lessons.smooth_svm.explorers import smooth_minimum, smooth_problem
from course_utils.plots import digits, look

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def race(
    smooth_ocsvm_objective: Callable | None = None,
    smooth_ocsvm_gradient: Callable | None = None,
    smooth_ocsvm_hessian: Callable | None = None,
    gradient_descent: Callable | None = None,
    backtracking_descent: Callable | None = None,
    minimize_lbfgs: Callable | None = None,
) -> Explorer:
    """Slide ε, and race four solvers to the minimum of the smooth one-class SVM."""
    return Explorer(
        RACE,
        smooth_ocsvm_objective=smooth_ocsvm_objective,
        smooth_ocsvm_gradient=smooth_ocsvm_gradient,
        smooth_ocsvm_hessian=smooth_ocsvm_hessian,
        gradient_descent=gradient_descent,
        backtracking_descent=backtracking_descent,
        minimize_lbfgs=minimize_lbfgs,
    )


def detector(
    smooth_ocsvm_objective: Callable | None = None,
    smooth_ocsvm_gradient: Callable | None = None,
    minimize_lbfgs: Callable | None = None,
    anomaly_scores: Callable | None = None,
) -> Explorer:
    """Slide ν and the alarm threshold of a detector that has seen only the digit 0."""
    return Explorer(
        DETECTOR,
        smooth_ocsvm_objective=smooth_ocsvm_objective,
        smooth_ocsvm_gradient=smooth_ocsvm_gradient,
        minimize_lbfgs=minimize_lbfgs,
        anomaly_scores=anomaly_scores,
    )


def _lbfgs(answers: Answers, fun: Callable, grad: Callable, start: np.ndarray) -> np.ndarray:
    def read(result: Any) -> np.ndarray:
        if not hasattr(result, "x"):
            raise Setback(f"the result is a {type(result).__name__}, not an OptimizeResult.")
        return as_array(result.x, start.shape, "the result's x")

    return answers.call("minimize_lbfgs", read, fun, start, grad)


_NU, _BUDGET = 0.2, 200
# The gap that counts as the finish, and the gap at which a curve ends.
_FINISH, _FLOOR = 1e-3, 1e-6
_SOLVERS = dict(
    zip(("gradient descent", "backtracking", "L-BFGS-B", "Newton"), look.SERIES, strict=False)
)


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
        shape = (_BUDGET + 1, 3)
        if solver == "gradient descent":
            stretch = np.linalg.norm(np.column_stack([np.ones(len(X)), X]), 2) ** 2
            lipschitz = 1 + stretch / (2 * epsilon * len(X) * _NU)
            answers.path("gradient_descent", shape, grad, start, 1 / lipschitz, _BUDGET)
        elif solver == "backtracking":
            answers.path("backtracking_descent", shape, fun, grad, start, 1.0, 1e-4, _BUDGET)
        elif solver == "L-BFGS-B":
            _lbfgs(answers, fun, grad, start)
        else:
            from scipy.optimize import minimize

            options = {"maxiter": _BUDGET, "gtol": 1e-6}
            minimize(fun, start, method="trust-exact", jac=grad, hess=hess, options=options)
        return np.minimum.accumulate(fill(np.array(list(values.values())), _BUDGET))

    return run


def _needed(gaps: np.ndarray, goal: float) -> int:
    """Return the evaluations after which the gap stays within `goal`."""
    return int(np.flatnonzero(gaps > goal).max(initial=-1)) + 2


def _race_view(figure: Figure) -> Update:
    track = drawing.panel(figure, 66, 570)
    look.label(track, "evaluations", "gap |lowest F − min F|", logx=True, logy=True)
    track.set(xlim=(1, _BUDGET * 1.05), ylim=(_FLOOR / 2.5, 20), yticks=[1e-6, 1e-4, 1e-2, 1])
    track.set_xticks([1, 2, 5, 10, 20, 50, 100, 200])
    track.axhline(_FINISH, label=f"gap {_FINISH:g}", **drawing.DOTTED)
    lanes = [
        drawing.Overlay(track, name, style["color"], style["marker"], markevery=(0.03 * i, 0.12))
        for i, (name, style) in enumerate(_SOLVERS.items())
    ]
    setting = drawing.caption(track)

    table = drawing.panel(figure, 600, 890)
    table.set(xlim=(0, 1), ylim=(4.3, -0.9))
    table.set_axis_off()
    table.set_title(f"evaluations to a gap of {_FINISH:g}", pad=7.5)
    columns = {"expected": 0.74, "yours": 0.99}
    cells = {}
    for whose, x in columns.items():
        table.text(x, -0.3, whose, ha="right", va="center", color=look.GREY)
        for row, name in enumerate(_SOLVERS):
            cells[whose, name] = table.text(x, row + 0.6, "", ha="right", animated=True)
    for row, (name, style) in enumerate(_SOLVERS.items()):
        table.axhline(row, color=look.FAINT, linewidth=0.8)
        table.plot(0.025, row + 0.5, color=style["color"], marker=style["marker"], markersize=7)
        table.text(0.07, row + 0.6, name)
    drawing.legend(figure, _SOLVERS)

    def update(results: Results, epsilon: float) -> None:
        def course(lowest: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            gaps = np.abs(lowest - results.expected["minimum"]).clip(_FLOOR)
            length = min(_BUDGET, _needed(gaps, _FLOOR))
            return np.arange(length) + 1, gaps[:length]

        for lane in lanes:
            lane.show(results, course)
        for (whose, name), cell in cells.items():
            cell.set_text("–")
            if name in (arrays := getattr(results, whose)):
                count = _needed(course(arrays[name])[1], _FINISH)
                cell.set_text(f"{count}" if count <= _BUDGET else f"> {_BUDGET}")
        setting.set_text(f"ε = {epsilon:g}")

    return update


RACE = Scene(
    "race",
    "The gap to the minimum against evaluations, for gradient descent, backtracking, L-BFGS-B and "
    "a Newton method, with a table of the evaluations that each needs.",
    (Slider("half-width ε", (0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5), 1),),
    {name: _lane(name) for name in _SOLVERS},
    _race_view,
    {"minimum": lambda answers, epsilon: smooth_minimum(answers, datasets.cloud(), _NU, epsilon)},
)


@cache
def _task() -> datasets.DigitTask:
    return datasets.digits(0)


def _scores(answers: Answers, nu: float) -> np.ndarray:
    train, test, _ = _task()
    params = _lbfgs(answers, *smooth_problem(answers, train, nu, epsilon=0.01))
    return answers.array("anomaly_scores", (len(test),), params, test)


def _detector_view(figure: Figure) -> Update:
    is_anomaly = _task().is_anomaly
    groups = {"zeros": ~is_anomaly, "other digits": is_anomaly}
    styles = dict(zip(groups, look.SERIES, strict=False))
    bins = np.array(evenly(-0.12, 0.54, 0.02))
    middles = (bins[1:] + bins[:-1]) / 2

    spread = drawing.panel(figure, 62, 530)
    look.label(spread, "anomaly score of a held-out image", "share of its group")
    spread.set(xlim=(bins[0], bins[-1]), ylim=(-0.01, 0.5))
    outlines = [
        drawing.Overlay(spread, "scores", style["color"], style["marker"])
        for style in styles.values()
    ]
    for outline in outlines:
        outline.expected.set(linewidth=4, markersize=7.5)
    flagged = drawing.region(spread, look.GREY, "flagged")
    cut = drawing.line(spread, zorder=5, **drawing.DASHED)

    square = drawing.panel(figure, 616, 880)
    digits.draw_roc_frame(square)
    square.set(xlabel="share of zeros flagged", ylabel="share of other digits flagged")
    curve = drawing.Overlay(square, "scores", look.GREY)
    curve.yours.set(color=look.INK)
    point = drawing.line(square, color=look.INK, marker="D", ms=8, ls="", zorder=5, mec="white")
    point.set(label="this threshold")
    errors, quality = drawing.caption(spread), drawing.caption(square)
    drawing.legend(figure, styles)

    def histogram(group: np.ndarray) -> Callable[[np.ndarray], Any]:
        return lambda scores: (middles, np.histogram(scores[group], bins)[0] / group.sum())

    def update(results: Results, nu: float, threshold: float) -> None:
        for outline, group in zip(outlines, groups.values(), strict=True):
            outline.show(results, histogram(group))
        curve.show(results, lambda scores: digits.roc(scores, is_anomaly))
        cut.set_data([threshold] * 2, [-1, 1])
        flagged.set_xy([(threshold, -1), (1, -1), (1, 1), (threshold, 1)])

        whose, arrays = results.foremost("scores")
        zeros, others = (arrays["scores"][group] > threshold for group in groups.values())
        point.set_data([zeros.mean()], [others.mean()])
        errors.set_text(
            f"{whose}: false alarms {zeros.sum()} of {len(zeros)}, "
            f"misses {np.sum(~others)} of {len(others)}"
        )
        auc = digits.area(*digits.roc(arrays["scores"], is_anomaly))
        quality.set_text(f"ν = {nu:g}: AUC = {auc:.3f}")

    return update


DETECTOR = Scene(
    "detector",
    "The anomaly scores of held-out zeros and of other digits, with the threshold between them, "
    "beside the ROC curve and the threshold's point on it.",
    (
        Slider("outlier share ν", (0.02, 0.05, *evenly(0.1, 0.9, 0.1)), 0.1),
        Slider("threshold", evenly(-0.06, 0.3, 0.02), 0, solves=False),
    ),
    {"scores": _scores},
    _detector_view,
)
