"""Notebook 8: the stairs of a linear autoencoder, and Adam in a valley that turns."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

from course_utils import datasets
from course_utils.explorers import (
    Answers,
    Comparison,
    Panel,
    Scene,
    Slider,
    Update,
    drawing,
)
from course_utils.guard import Setback, as_array
from course_utils.lessons.descent.explorers import arrival
from course_utils.plots import look

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SHOWN = np.arange(0, 2401, 12)  # The steps at which the run is measured.


@cache
def _images() -> np.ndarray:
    images = datasets.digits(0).train
    return images - images.mean(axis=0)


def _packed(pair: Any) -> np.ndarray:
    if not isinstance(pair, tuple | list) or len(pair) != 2:
        raise Setback("the result is not a pair of gradients.")
    first = as_array(pair[0], (64, 3), "the gradient by W1")
    return np.append(first, as_array(pair[1], (3, 64), "the gradient by W2"))


def _training(answers: Answers, sigma: float) -> np.ndarray:
    """Return the loss, and the power of ten of the gradient's size, at the steps shown."""
    weights, rows = sigma * np.random.default_rng(0).normal(size=384), []
    for step in range(_SHOWN[-1] + 1):
        network = (weights[:192].reshape(64, 3), weights[192:].reshape(3, 64), _images(), "linear")
        slopes = answers.call("backprop", _packed, *network)
        if step % _SHOWN[1] == 0:
            scores = answers.array("reconstruction_scores", (100,), *network)
            rows.append([scores.mean() / 2, np.log10(max(np.abs(slopes).max(), 1e-12))])
        weights = weights - slopes
    return np.transpose(rows)


def _loss(axes: Axes) -> Update:
    look.label(axes, "step", "loss f")
    axes.set(title="the loss", xlim=(0, _SHOWN[-1]), ylim=(0.02, 0.05))
    losses = drawing.Overlay(axes, "training")
    return lambda both, sigma: losses.show(both, lambda run: (_SHOWN, run[0]))


def _slope(axes: Axes) -> Update:
    look.label(axes, "step", "gradient ‖∇f‖∞", logy=True)
    axes.set(title="the size of the gradient", xlim=(0, _SHOWN[-1]), ylim=(1e-11, 0.1))
    sizes = drawing.Overlay(axes, "training")
    return lambda both, sigma: sizes.show(both, lambda run: (_SHOWN, 10 ** run[1]))


staircase = Scene(
    functions=["reconstruction_scores", "backprop"],
    sliders=[Slider("initial size σ", (1e-8, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2, 0.1), 1e-2)],
    parts={"training": _training},
    panels=[
        Panel(_loss, "The loss against the step. From a tiny start it falls down three stairs."),
        Panel(_slope, "The size of the gradient, which is small on each flat stretch of the loss."),
    ],
    numbers={
        "loss after 600 steps": lambda found, sigma: found["training"][0, 600 // _SHOWN[1]],
        "after 2400 steps": lambda found, sigma: found["training"][0, -1],
    },
)

_STEPS, _NEAR = 1000, 0.05


def _turn(degrees: float) -> np.ndarray:
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.array([[cos, -sin], [sin, cos]])


def _path(answers: Answers, degrees: float, kappa: float) -> np.ndarray:
    turn = _turn(degrees)
    hessian = turn * [1, kappa] @ turn.T
    return answers.path("adam", (_STEPS + 1, 2), lambda x: hessian @ x, turn @ [-3, 1], 0.1, _STEPS)


def _valley(axes: Axes) -> Update:
    axes.set(title="Adam's path", xlabel="x₁", ylabel="x₂", xlim=(-4.8, 2.1), ylim=(-3.5, 1.3))
    contours = drawing.line(axes, color=look.FAINT, linewidth=1, label="contours of f")
    drawing.minimum(axes)
    path = drawing.Overlay(axes, "path")
    circle = np.linspace(0, 2 * np.pi, 241)

    def update(both: Comparison, degrees: float, kappa: float) -> None:
        ellipse = _turn(degrees) @ [np.sqrt(kappa) * np.cos(circle), np.sin(circle)]
        contours.set_data(drawing.strokes(*(r * ellipse for r in (0.1, 0.4, 1, 2))))
        path.show(both, np.transpose)

    return update


def _distance(axes: Axes) -> Update:
    look.label(axes, "step k", "distance from the minimum", logy=True)
    axes.set(title="the progress", xlim=(0, 1.04 * _STEPS), ylim=(1e-4, 6))
    plain = drawing.line(axes, label="gradient descent, α = 1/L", **drawing.DASHED | {"zorder": 5})
    distances, k = drawing.Overlay(axes, "path"), np.arange(_STEPS + 1)

    def update(both: Comparison, degrees: float, kappa: float) -> None:
        plain.set_data(k, 3 * (1 - 1 / kappa) ** k)
        distances.show(both, lambda path: (k, np.linalg.norm(path, axis=1).clip(1e-6)))

    return update


turned_valley = Scene(
    functions=["adam"],
    sliders=[
        Slider("turn in degrees", (0, 5, 10, 15, 30, 45, 60, 75, 90), 0),
        Slider("condition number κ", (10, 100, 1000), 100),
    ],
    parts={"path": _path},
    panels=[
        Panel(_valley, "Adam's path over the contours of a narrow valley that is turned."),
        Panel(_distance, "The distance from the minimum, for Adam and for gradient descent."),
    ],
    numbers={
        f"Adam's steps until it stays within {_NEAR}": lambda found, degrees, kappa: arrival(
            found["path"], _NEAR
        ),
        "gradient descent's": lambda found, degrees, kappa: int(
            np.ceil(np.log(_NEAR / 3) / np.log(1 - 1 / kappa))
        ),
    },
)
