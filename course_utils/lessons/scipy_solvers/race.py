"""The explorer in which five solvers race to the minimum of the smooth one-class SVM."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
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
)
from course_utils.explorers.answers import fill
from course_utils.explorers.scene import Part
from course_utils.guard import Setback, as_array
from course_utils.lessons.smooth_svm.explorers import smooth_minimum, smooth_problem
from course_utils.plots import look

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def lbfgs(answers: Answers, fun: Callable, grad: Callable, start: np.ndarray) -> np.ndarray:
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
            floor = objective(lbfgs(answers, fun, grad, start))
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
