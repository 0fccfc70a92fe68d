"""Notebook 6: the weights as the penalty grows, and momentum on a bowl."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from course_utils import explorers
from course_utils.explorers import (
    Answers,
    Comparison,
    Panel,
    Scene,
    Slider,
    Update,
    drawing,
    evenly,
)
from course_utils.lessons.descent import explorers as descent
from course_utils.lessons.proximal import problem
from course_utils.plots import look

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_PENALTIES = np.array(evenly(0, 2, 0.05))
_FEATURES = np.arange(1, 11)


def _weights(answers: Answers, lam: float) -> np.ndarray:
    def prox(v: np.ndarray, alpha: float) -> np.ndarray:
        return answers.array("prox_l1", (11,), v, alpha * lam)

    arguments = (problem.grad_F, prox, np.zeros(11), 1 / problem.L, 700, True)
    return answers.path("fista", (701, 11), *arguments)[-1, 1:]


def _stems(axes: Axes) -> Update:
    axes.set(title="the weights", xlabel="feature j", ylabel="wⱼ", xticks=_FEATURES)
    axes.set(xlim=(0.4, 10.6), ylim=(-0.2, 1.6))
    axes.axhline(0, color=look.FAINT, linewidth=1)
    stems = drawing.Overlay(axes, "weights", marker="o", markevery=np.s_[2::3])
    zeros = drawing.line(axes, color=look.RED, marker="x", ms=11, mew=1.6, ls="", zorder=5)
    zeros.set_label("exactly zero")

    def update(both: Comparison, lam: float) -> None:
        stems.show(both, lambda w: drawing.strokes(*(([j, j], [0, w[j - 1]]) for j in _FEATURES)))
        unused = _FEATURES[both.foremost("weights") == 0]
        zeros.set_data(unused, 0 * unused)

    return update


def _histories(axes: Axes) -> Update:
    look.label(axes, "penalty λ", "wⱼ")
    axes.set(title="each weight, up to this λ", xlim=(-0.16, 2.05), ylim=(-0.2, 1.6))
    scene = explorers.shrinkage
    recorded = np.array([scene.expected(position)["weights"] for position in scene.positions()])
    for j in _FEATURES[:6]:
        axes.text(-0.05, recorded[0, j - 1], f"{j}", ha="right", va="center", color=look.GREY)
    curves = drawing.line(axes, color=look.GREY, linewidth=1.1)
    here = drawing.Overlay(axes, "weights", marker="o", linestyle="")

    def update(both: Comparison, lam: float) -> None:
        seen = lam >= _PENALTIES
        curves.set_data(drawing.strokes(*((_PENALTIES[seen], w) for w in recorded[seen].T)))
        here.show(both, lambda w: (np.full(10, lam), w))

    return update


shrinkage = Scene(
    functions=["prox_l1", "fista"],
    sliders=[Slider("penalty λ", _PENALTIES.tolist(), 0.25)],
    parts={"weights": _weights},
    panels=[
        Panel(_stems, "The ten weights at this penalty, with a cross on each that is zero."),
        Panel(_histories, "Each weight against the penalty. They reach zero one after another."),
    ],
    numbers={
        "features in use": lambda found, lam: np.count_nonzero(found["weights"]),
        "first weight": lambda found, lam: found["weights"][0],
    },
)

_STEPS = 600
_PLAIN, _FISTA, _RESTARTED = "none", "FISTA", "restarted"


def _path(answers: Answers, method: str, kappa: float) -> np.ndarray:
    curvatures, shape = descent.curvatures(kappa), (_STEPS + 1, 2)
    bowl = (
        lambda x: curvatures * x,
        lambda v, alpha: v + 0.0,
        np.array([-3.0, 1.0]),
        1 / descent.L,
    )
    if method == _PLAIN:
        return answers.path("proximal_gradient", shape, *bowl, _STEPS)
    return answers.path("fista", shape, *bowl, _STEPS, method == _RESTARTED)


def _heights(path: np.ndarray, kappa: float) -> tuple[np.ndarray, np.ndarray]:
    return np.arange(len(path)), descent.height(path, kappa).clip(1e-14)


def _along_the_valley(axes: Axes) -> Update:
    look.label(axes, "step k", "x₁")
    axes.set(title="along the valley", xlim=(0, 150), ylim=(-3.1, 0.7))
    axes.axhline(0, **drawing.DOTTED)
    place = drawing.Overlay(axes, "path")
    return lambda both, *_: place.show(both, lambda path: (np.arange(151), path[:151, 0]))


def _progress(axes: Axes) -> Update:
    look.label(axes, "step k", "f(xₖ)", logy=True)
    axes.set(title="the height of f", xlim=(0, 300), ylim=(1e-10, 30))
    plain = drawing.line(axes, label="without momentum", **drawing.DASHED | {"zorder": 5})
    values = drawing.Overlay(axes, "path")

    def update(both: Comparison, method: str, kappa: float) -> None:
        plain.set_data(_heights(both.expected["plain"], kappa))
        values.show(both, lambda path: _heights(path, kappa))

    return update


momentum = Scene(
    functions=["proximal_gradient", "fista"],
    sliders=[
        Slider("momentum", (_PLAIN, _FISTA, _RESTARTED), _FISTA),
        Slider("condition number κ", (2, 5, 10, 25, 50, 100), 100),
    ],
    parts={"path": _path},
    givens={"plain": lambda answers, method, kappa: _path(answers, _PLAIN, kappa)},
    panels=[
        Panel(descent.bowl, "The path over the contours of notebook 1's bowl."),
        Panel(_along_the_valley, "The position along the valley. Momentum carries it past zero."),
        Panel(_progress, "The height of f after each step, beside that without momentum."),
    ],
    numbers={
        "steps until it stays within 0.01 of the minimum": lambda found, *_: descent.arrival(
            found["path"], 0.01
        ),
        "furthest past the minimum": lambda found, *_: max(found["path"][:, 0].max(), 0.0),
    },
)
