"""Notebook 4: ν bounds the share of outliers from above, and of support vectors from below."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from course_utils import datasets
from course_utils.explorers import drawing
from course_utils.explorers.answers import Answers
from course_utils.explorers.live import Explorer
from course_utils.explorers.scene import Results, Scene, Slider, Update, evenly
from course_utils.guard import Setback, as_array
from course_utils.plots import look

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def nu_property(
    solve_primal: Callable | None = None, solve_dual: Callable | None = None
) -> Explorer:
    """Slide ν, and count the outliers and the support vectors."""
    return Explorer(NU_PROPERTY, solve_primal=solve_primal, solve_dual=solve_dual)


def kinds(xi: np.ndarray, alpha: np.ndarray, nu: float) -> tuple[np.ndarray, np.ndarray]:
    """Say which samples are outliers, and which are support vectors."""
    # An interior-point solver returns no exact zeros.
    return xi > 1e-3, alpha * len(alpha) * nu > 0.02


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


def _view(figure: Figure) -> Update:
    plane = drawing.panel(figure, 58, 420)
    boundary = drawing.Boundary(plane, "primal")
    X, n = boundary.samples, len(boundary.samples)
    marks: dict[str, Any] = {"linestyle": "", "zorder": 6, "markeredgewidth": 1.2}
    crosses = drawing.line(plane, color=look.RED, marker="X", ms=7, label="outlier: ξ > 0", **marks)
    crosses.set(markeredgewidth=0)
    rings = drawing.line(plane, color=look.INK, marker="o", ms=9.5, fillstyle="none", **marks)
    rings.set(markeredgewidth=0.9, label="support vector: α > 0")

    chart = drawing.panel(figure, 500, 886)
    look.label(chart, "samples, sorted by α", "α, as a share of its bound 1/(nν)")
    chart.set(xlim=(0, n + 1), ylim=(-0.06, 1.1))
    weights = drawing.Overlay(chart, "dual", marker="o", linestyle="")
    weights.expected.set(markersize=7, markeredgewidth=0.4)
    weights.yours.set(markersize=2.8)
    budget = drawing.line(chart, label="nν", **drawing.DASHED)
    setting, count = drawing.caption(plane), drawing.caption(chart)
    drawing.legend(figure)

    def update(results: Results, nu: float) -> None:
        boundary.show(results)
        weights.show(results, lambda alpha: (np.arange(n) + 1, np.sort(alpha)[::-1] * n * nu))
        budget.set_data([n * nu] * 2, [-1, 2])
        primal_by, primal = results.foremost("primal")
        dual_by, dual = results.foremost("dual")
        outliers, support = kinds(primal["primal"][3:], dual["dual"], nu)
        crosses.set_data(X[outliers].T)
        rings.set_data(X[support].T)
        # A wrong answer can break the property, and then the signs must say so.
        below, above = outliers.sum() <= n * nu, support.sum() >= n * nu
        middle = f"nν = {n * nu:.1f}"
        setting.set_text(
            f"ν = {nu:g}; {primal_by}: {outliers.sum()} outlier{'s' * int(outliers.sum() != 1)} "
            f"{'≤' if below else '>'} {middle}"
        )
        count.set_text(
            f"{dual_by}: {middle} {'≤' if above else '>'} {support.sum()} support vectors"
        )
        setting.set_color(look.INK if below else look.RED)
        count.set_color(look.INK if above else look.RED)

    return update


NU_PROPERTY = Scene(
    "nu_property",
    "The boundary among 60 points, with outliers and support vectors marked, beside the sorted "
    "dual weights. There are at most nν outliers and at least nν support vectors.",
    # nν is never whole here, so that ρ is unique and every right answer draws the same line.
    (Slider("outlier share ν", evenly(0.02, 0.97, 0.05), 0.17),),
    {"primal": _primal, "dual": _dual},
    _view,
)
