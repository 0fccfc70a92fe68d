"""Notebook 4: ν bounds the share of outliers from above, and of support vectors from below."""

from __future__ import annotations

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
    evenly,
)
from course_utils.guard import Setback, as_array
from course_utils.plots import look

if TYPE_CHECKING:
    from matplotlib.axes import Axes


_N = len(datasets.cloud())


def outliers(xi: np.ndarray) -> np.ndarray:
    # An interior-point solver returns no exact zeros.
    return xi > 1e-3


def support(alpha: np.ndarray, nu: float) -> np.ndarray:
    return alpha * len(alpha) * nu > 0.02


def _primal(answers: Answers, nu: float) -> np.ndarray:
    """Return ρ, w and ξ in one vector."""
    X = datasets.cloud()

    def read(result: Any) -> np.ndarray:
        if not isinstance(result, tuple | list) or len(result) != 3:
            raise Setback("the result is not the three values (w, xi, rho).")
        w, xi, rho = result
        pieces = as_array(rho, (), "rho"), as_array(w, (2,), "w"), as_array(xi, (len(X),), "xi")
        return np.hstack(pieces)

    return answers.call("solve_primal", read, X, nu)


def _dual(answers: Answers, nu: float) -> np.ndarray:
    X = datasets.cloud()
    return answers.array("solve_dual", (len(X),), X, nu)


def _plane(axes: Axes) -> Update:
    boundary = drawing.Boundary(axes, "primal")
    marks: dict[str, Any] = {"linestyle": "", "zorder": 6}
    crosses = drawing.line(axes, color=look.RED, marker="X", ms=7, mew=0, **marks)
    crosses.set(label="outlier: ξ > 0")
    rings = drawing.line(axes, color=look.INK, marker="o", ms=9.5, fillstyle="none", **marks)
    rings.set(markeredgewidth=0.9, label="support vector: α > 0")

    def update(both: Comparison, nu: float) -> None:
        boundary.show(both)
        crosses.set_data(boundary.samples[outliers(both.foremost("primal")[3:])].T)
        rings.set_data(boundary.samples[support(both.foremost("dual"), nu)].T)

    return update


def _weights(axes: Axes) -> Update:
    look.label(axes, "samples, sorted by α", "α, as a share of its bound 1/(nν)")
    axes.set(title="the dual weights", xlim=(0, _N + 1), ylim=(-0.06, 1.1))
    weights = drawing.Overlay(axes, "dual", marker="o", linestyle="")
    weights.expected.set(markersize=6, markeredgewidth=0.4)
    weights.yours.set(markersize=2.4)
    budget = drawing.line(axes, label="nν", **drawing.DASHED)

    def update(both: Comparison, nu: float) -> None:
        weights.show(both, lambda alpha: (np.arange(_N) + 1, np.sort(alpha)[::-1] * _N * nu))
        budget.set_data([_N * nu] * 2, [-1, 2])

    return update


nu_property = Scene(
    functions=["solve_primal", "solve_dual"],
    # nν is never whole here, so that ρ is unique and every right answer draws the same line.
    sliders=[Slider("outlier share ν", evenly(0.02, 0.97, 0.05), 0.17)],
    parts={"primal": _primal, "dual": _dual},
    panels=[
        Panel(_plane, "The boundary among 60 points, with outliers and support vectors marked."),
        Panel(_weights, "The dual weights, sorted: they drop from their bound to 0 at about nν."),
    ],
    numbers={
        "outliers": lambda found, nu: outliers(found["primal"][3:]).sum(),
        "nν": lambda found, nu: _N * nu,
        "support vectors": lambda found, nu: support(found["dual"], nu).sum(),
    },
    # As close as an interior-point solver gets at its default tolerance.
    agree={
        "primal": lambda yours, expected: np.allclose(yours, expected, rtol=0, atol=0.01),
        "dual": lambda yours, expected: np.abs(yours - expected).max() < 0.05 * expected.max(),
    },
)
