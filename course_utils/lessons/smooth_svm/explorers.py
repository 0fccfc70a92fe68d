"""Notebook 2: the Huber loss, and what its width does to the one-class SVM."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from course_utils import datasets
from course_utils.explorers import drawing
from course_utils.explorers.answers import Answers
from course_utils.explorers.live import Explorer
from course_utils.explorers.scene import Part, Results, Scene, Slider, Update, evenly
from course_utils.plots import look
from course_utils.plots.look import number

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def huber(huber_loss: Callable | None = None, huber_derivative: Callable | None = None) -> Explorer:
    """Slide the half-width ε and the shift Δ of the Huber loss."""
    return Explorer(HUBER, huber_loss=huber_loss, huber_derivative=huber_derivative)


def smooth_boundary(
    smooth_ocsvm_objective: Callable | None = None,
    smooth_ocsvm_gradient: Callable | None = None,
    backtracking_descent: Callable | None = None,
) -> Explorer:
    """Slide ε and ν of the smooth one-class SVM, trained by backtracking on points in the plane."""
    return Explorer(
        SMOOTH_BOUNDARY,
        smooth_ocsvm_objective=smooth_ocsvm_objective,
        smooth_ocsvm_gradient=smooth_ocsvm_gradient,
        backtracking_descent=backtracking_descent,
    )


# Every joint that the sliders can reach is one of these points.
_POINTS = np.array(evenly(-3, 3, 0.05))


def _sampled(name: str) -> Part:
    return lambda answers, eps, delta: answers.array(name, _POINTS.shape, _POINTS, delta, eps)


def _huber_view(figure: Figure) -> Update:
    left, right = drawing.panel(figure, 52, 440), drawing.panel(figure, 505, 886)
    look.label(left, "x", "loss ℓ(x)")
    look.label(right, "x", "slope ℓ′(x)")
    left.set(xlim=(-3, 3), ylim=(-0.3, 3), yticks=range(4))
    right.set(xlim=(-3, 3), ylim=(-0.25, 1.25), yticks=[0, 0.5, 1])
    hinge, jump = (
        drawing.line(axes, label="hinge, with its kink at Δ", zorder=3.5, **drawing.DASHED)
        for axes in (left, right)
    )
    bands = [drawing.region(axes, look.AMBER, "Δ − ε to Δ + ε") for axes in (left, right)]
    loss, slope = drawing.Overlay(left, "loss"), drawing.Overlay(right, "slope")
    gap, bend = drawing.caption(left), drawing.caption(right)
    drawing.legend(figure)

    def update(results: Results, epsilon: float, delta: float) -> None:
        corners = [-3, delta, delta + 5], [0, 0, 5]
        hinge.set_data(*corners)
        jump.set_data([-3, delta, delta, 3], [0, 0, 1, 1])
        for band in bands:
            band.set_xy(np.array([(-1, -1), (1, -1), (1, 4), (-1, 4)]) * [epsilon, 1] + [delta, 0])
        for curve in loss, slope:
            curve.show(results, lambda y: (_POINTS, y))
        whose, arrays = results.foremost("loss")
        widest = np.abs(arrays["loss"] - np.interp(_POINTS, *corners)).max()
        gap.set_text(f"ε = {epsilon:g}, Δ = {number(delta)}; {whose}: largest gap {number(widest)}")
        whose, arrays = results.foremost("slope")
        steepest = np.abs(np.diff(arrays["slope"]) / np.diff(_POINTS)).max()
        bend.set_text(f"{whose}: largest curvature {number(steepest)}")

    return update


HUBER = Scene(
    "huber",
    "The Huber loss beside the hinge loss, and their slopes: Huber rounds the kink off.",
    (
        Slider("half-width ε", (0.05, *evenly(0.1, 1, 0.1), *evenly(1.2, 2, 0.2)), 1),
        Slider("shift Δ", evenly(-1, 1, 0.25), 0),
    ),
    {"loss": _sampled("huber_loss"), "slope": _sampled("huber_derivative")},
    _huber_view,
)


def smooth_problem(
    answers: Answers, X: np.ndarray, nu: float, epsilon: float
) -> tuple[Callable[[np.ndarray], float], Callable[[np.ndarray], np.ndarray], np.ndarray]:
    """Return the student's objective and gradient as functions of params, and a start at zero."""
    start, rest = np.zeros(X.shape[1] + 1), (X, nu, 0.0, epsilon)
    return (
        lambda params: answers.number("smooth_ocsvm_objective", params, *rest),
        lambda params: answers.array("smooth_ocsvm_gradient", start.shape, params, *rest),
        start,
    )


def smooth_minimum(answers: Answers, X: np.ndarray, nu: float, epsilon: float) -> np.ndarray:
    """Return the least value of the objective, far more exactly than any curve gets to it."""
    from scipy.optimize import minimize

    fun, grad, start = smooth_problem(answers, X, nu, epsilon)
    return np.array(minimize(fun, start, jac=grad, method="BFGS", tol=1e-10).fun)


_STEPS = np.arange(0, 201, 5)


def _training(answers: Answers, epsilon: float, nu: float) -> np.ndarray:
    """Return the last params, then the objective at each of _STEPS."""
    fun, grad, start = smooth_problem(answers, datasets.cloud(), nu, epsilon)
    steps = int(_STEPS[-1])
    path = answers.path("backtracking_descent", (steps + 1, 3), fun, grad, start, 1.0, 1e-4, steps)
    return np.append(path[-1], [fun(params) for params in path[_STEPS]])


def _hinge_solution(answers: Answers, epsilon: float, nu: float) -> np.ndarray:
    # When nν is whole, a range of ρ is optimal. A slightly smaller ν picks one end of it.
    arguments = datasets.cloud(), nu - 1e-3
    return answers.call("solve_primal", lambda found: np.append(found[2], found[0]), *arguments)


def _boundary_view(figure: Figure) -> Update:
    plane, points = drawing.panel(figure, 58, 420), datasets.cloud()
    boundary = drawing.Boundary(plane, "training")
    band = drawing.line(plane, label="the bend, ±ε", **drawing.DOTTED)
    hinge = drawing.line(plane, label="exact hinge solution", zorder=3.5, **drawing.DASHED)

    progress = drawing.panel(figure, 510, 880)
    look.label(progress, "backtracking step k", "gap |F − min F|", logy=True)
    progress.set(xlim=(0, _STEPS[-1]), ylim=(1e-7, 10), yticks=[1e-6, 1e-4, 1e-2, 1])
    gaps = drawing.Overlay(progress, "training")
    setting, reached = drawing.caption(plane), drawing.caption(progress)
    drawing.legend(figure)

    def update(results: Results, epsilon: float, nu: float) -> None:
        def gap(training: np.ndarray) -> np.ndarray:
            return np.abs(training[3:] - results.expected["minimum"]).clip(1e-7)

        whose, arrays = results.foremost("training")
        params, shift = arrays["training"][:3], np.array([epsilon, 0, 0])
        boundary.show(results)
        band.set_data(drawing.strokes(drawing.edge(params - shift), drawing.edge(params + shift)))
        hinge.set_data(drawing.edge(results.expected["hinge"]))
        gaps.show(results, lambda training: (_STEPS, gap(training)))
        flagged = np.sum(points @ params[1:] < params[0])
        setting.set_text(
            f"ε = {epsilon:g}, ν = {nu:g}: {flagged} of {len(points)} on the origin's side"
        )
        reached.set_text(f"{whose}: the gap ends at {number(gap(arrays['training'])[-1], 2)}")

    return update


SMOOTH_BOUNDARY = Scene(
    "smooth_boundary",
    "The smooth one-class SVM's boundary among points in the plane, beside the gap to the minimum "
    "at each step of backtracking descent.",
    (
        Slider("half-width ε", (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2), 1),
        Slider("outlier share ν", (0.05, *evenly(0.1, 0.9, 0.1)), 0.3),
    ),
    {"training": _training},
    _boundary_view,
    {
        "minimum": lambda answers, eps, nu: smooth_minimum(answers, datasets.cloud(), nu, eps),
        "hinge": _hinge_solution,
    },
)
