"""Notebook 2: the Huber loss, and what its width does to the one-class SVM."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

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
from course_utils.explorers.scene import Part
from course_utils.plots import look
from course_utils.plots.look import number

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Every joint that the sliders can reach is one of these points.
_POINTS = np.array(evenly(-3, 3, 0.05))


def _sampled(name: str) -> Part:
    return lambda answers, eps, delta: answers.array(name, _POINTS.shape, _POINTS, delta, eps)


def _beside_hinge(axes: Axes, part: str, corners: list[list[float]]) -> Update:
    """Draw a part with the bend shaded, and the hinge's curve through `corners` at Δ = 0."""
    hinge = drawing.line(axes, label="hinge, with its kink at Δ", zorder=3.5, **drawing.DASHED)
    band = drawing.region(axes, look.AMBER, "the bend, Δ − ε to Δ + ε")
    curve = drawing.Overlay(axes, part)

    def update(both: Comparison, epsilon: float, delta: float) -> None:
        hinge.set_data(np.add(corners[0], delta), corners[1])
        band.set_xy(np.array([(-1, -1), (1, -1), (1, 4), (-1, 4)]) * [epsilon, 1] + [delta, 0])
        curve.show(both, lambda y: (_POINTS, y))

    return update


def _loss(axes: Axes) -> Update:
    look.label(axes, "x", "ℓ(x)")
    axes.set(title="the loss", xlim=(-3, 3), ylim=(-0.3, 3), yticks=range(4))
    return _beside_hinge(axes, "loss", [[-5, 0, 5], [0, 0, 5]])


def _slope(axes: Axes) -> Update:
    look.label(axes, "x", "ℓ′(x)")
    axes.set(title="its slope", xlim=(-3, 3), ylim=(-0.25, 1.25), yticks=[0, 0.5, 1])
    return _beside_hinge(axes, "slope", [[-5, 0, 0, 5], [0, 0, 1, 1]])


huber = Scene(
    functions=["huber_loss", "huber_derivative"],
    sliders=[
        Slider("half-width ε", (0.05, *evenly(0.1, 1, 0.1), *evenly(1.2, 2, 0.2)), 1),
        Slider("shift Δ", evenly(-1, 1, 0.25), 0),
    ],
    parts={"loss": _sampled("huber_loss"), "slope": _sampled("huber_derivative")},
    panels=[
        Panel(_loss, "The Huber loss beside the hinge loss, whose kink it rounds off."),
        Panel(_slope, "Their slopes: the hinge's jumps from 0 to 1, and Huber's rises evenly."),
    ],
    numbers={
        "largest gap to the hinge": lambda found, epsilon, delta: (
            np.abs(found["loss"] - (_POINTS - delta).clip(0)).max().round(7)
        ),
        "largest curvature": lambda found, epsilon, delta: (
            np.abs(np.diff(found["slope"]) / np.diff(_POINTS)).max().round(5)
        ),
    },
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


def _plane(axes: Axes) -> Update:
    boundary = drawing.Boundary(axes, "training")
    band = drawing.line(axes, label="the bend, ±ε", **drawing.DOTTED)
    hinge = drawing.line(axes, label="exact hinge solution", zorder=3.5, **drawing.DASHED)

    def update(both: Comparison, epsilon: float, nu: float) -> None:
        params, shift = both.foremost("training")[:3], np.array([epsilon, 0, 0])
        boundary.show(both)
        band.set_data(drawing.strokes(drawing.edge(params - shift), drawing.edge(params + shift)))
        hinge.set_data(drawing.edge(both.expected["hinge"]))

    return update


def _gaps(training: np.ndarray, minimum: np.ndarray) -> np.ndarray:
    return np.abs(training[3:] - minimum).clip(1e-7)


def _progress(axes: Axes) -> Update:
    look.label(axes, "backtracking step k", "gap |F − min F|", logy=True)
    axes.set(title="the training run", xlim=(0, _STEPS[-1]), ylim=(1e-7, 10))
    axes.set_yticks([1e-6, 1e-4, 1e-2, 1])
    gaps = drawing.Overlay(axes, "training")

    def update(both: Comparison, epsilon: float, nu: float) -> None:
        gaps.show(both, lambda training: (_STEPS, _gaps(training, both.expected["minimum"])))

    return update


def _flagged(found: Arrays, epsilon: float, nu: float) -> str:
    X, params = datasets.cloud(), found["training"][:3]
    return f"{np.sum(X @ params[1:] < params[0])} of {len(X)}"


def _last_gap(found: Arrays, epsilon: float, nu: float) -> str:
    gap = _gaps(found["training"], found["minimum"])[-1]
    return number(gap, 2) if gap > 1e-6 else "below 10⁻⁶"


smooth_boundary = Scene(
    functions=["smooth_ocsvm_objective", "smooth_ocsvm_gradient", "backtracking_descent"],
    sliders=[
        Slider("half-width ε", (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2), 1),
        Slider("outlier share ν", (0.05, *evenly(0.1, 0.9, 0.1)), 0.3),
    ],
    parts={"training": _training},
    givens={
        "minimum": lambda answers, eps, nu: smooth_minimum(answers, datasets.cloud(), nu, eps),
        "hinge": _hinge_solution,
    },
    panels=[
        Panel(_plane, "The smooth one-class SVM's boundary among 60 points, beside the hinge's."),
        Panel(_progress, "The gap to the minimum at each step of backtracking descent."),
    ],
    numbers={"points on the origin's side": _flagged, f"gap after {_STEPS[-1]} steps": _last_gap},
)
