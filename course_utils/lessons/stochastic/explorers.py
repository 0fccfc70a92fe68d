"""Notebook 7: one pass of SGD, and its noise floor."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from course_utils import datasets
from course_utils.explorers import Answers, Comparison, Panel, Scene, Slider, Update, drawing
from course_utils.lessons.stochastic import problem
from course_utils.plots import look

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Shares of the pass. A gap reads all the samples, so it is measured less often than ρ.
_SPARSE, _DENSE = np.linspace(0, 1, 33), np.linspace(0, 1, 201)
# One run gives all three curves, so they are one part, end to end.
_LAST, _AVERAGED, _RHO = np.s_[:33], np.s_[33:66], np.s_[66:]


@cache
def _shuffled() -> np.ndarray:
    return np.random.default_rng(0).permutation(datasets.fading_mean(100_000))


def _run(answers: Answers, alpha: float, b: int) -> np.ndarray:
    def grad(params: np.ndarray, batch: np.ndarray) -> np.ndarray:
        return answers.array("minibatch_gradient", (11,), params, batch, 0.1, 0.5)

    rows = _shuffled()
    batches = [rows[i : i + b] for i in range(0, len(rows), b)]
    steps = len(batches)
    path = answers.path("sgd", (steps + 1, 11), grad, np.zeros(11), batches, np.full(steps, alpha))
    last, averaged = [], []
    # Work in advance can pause only at a call through `answers`, so the slow gaps lie between them.
    for k in (_SPARSE * steps).astype(int):
        last.append(problem.gap(path[k]))
        averaged.append(problem.gap(answers.array("tail_average", (11,), path[: k + 1])))
    return np.concatenate([last, averaged, path[(_DENSE * steps).astype(int), 0]])


def _floor(answers: Answers, alpha: float, b: int) -> np.ndarray:
    variance = answers.number("gradient_variance", problem.MINIMIZER, _shuffled(), 0.1, 0.5)
    return np.array(alpha * variance / (4 * b))


def _gaps(axes: Axes) -> Update:
    look.label(axes, "share of the samples seen", "gap F − F*", logy=True)
    axes.set(title="the gap", xlim=(0, 1), ylim=(3e-5, 10))
    floor = drawing.line(axes, label="noise floor", **drawing.DASHED | {"zorder": 5})
    last = drawing.Overlay(axes, "run", label="latest point")
    averaged = drawing.Overlay(axes, "run", look.RED, "s", "tail average", markevery=4)

    def update(both: Comparison, alpha: float, b: int) -> None:
        floor.set_data([0, 1], [both.expected["floor"]] * 2)
        last.show(both, lambda run: (_SPARSE, run[_LAST]))
        averaged.show(both, lambda run: (_SPARSE, run[_AVERAGED]))

    return update


def _threshold(axes: Axes) -> Update:
    look.label(axes, "share of the samples seen", "threshold ρ")
    axes.set(title="one of the unknowns", xlim=(0, 1), ylim=(0, 7.5))
    axes.axhline(problem.MINIMIZER[0], label="ρ at the minimum", **drawing.DOTTED)
    rho = drawing.Overlay(axes, "run")
    return lambda both, *_: rho.show(both, lambda run: (_DENSE, run[_RHO]))


noise_floor = Scene(
    functions=["minibatch_gradient", "sgd", "tail_average"],
    sliders=[
        Slider("step size α", (0.005, 0.01, 0.02, 0.05, 0.1), 0.05),
        Slider("batch size b", (32, 64, 128, 256), 32),
    ],
    parts={"run": _run},
    givens={"floor": _floor},
    panels=[
        Panel(_gaps, "The gap of the latest point and of the tail average, and the noise floor."),
        Panel(_threshold, "The threshold ρ during the pass, and its value at the minimum."),
    ],
    numbers={
        "gap of the last point": lambda found, *_: found["run"][_LAST][-1],
        "gap of the tail average": lambda found, *_: found["run"][_AVERAGED][-1],
    },
)
