"""Notebook 1: the step size, and the Armijo condition."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from course_utils.explorers import drawing
from course_utils.explorers.answers import Answers, fill
from course_utils.explorers.live import Explorer
from course_utils.explorers.scene import Results, Scene, Slider, Update, evenly
from course_utils.plots import look
from course_utils.plots.look import number

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def step_size(gradient_descent: Callable | None = None) -> Explorer:
    """Slide the step size α and the condition number κ of a quadratic bowl with L = 4."""
    return Explorer(STEP_SIZE, gradient_descent=gradient_descent)


def armijo(armijo_step: Callable | None = None) -> Explorer:
    """Slide the first trial step α and the required share γ of one line search."""
    return Explorer(ARMIJO, armijo_step=armijo_step)


_L, _STEPS = 4.0, 40


def _curvatures(kappa: float) -> np.ndarray:
    return np.array([_L / kappa, _L])


def _path(answers: Answers, alpha: float, kappa: float) -> np.ndarray:
    curvatures, start = _curvatures(kappa), np.array([-3.0, 1.0])
    arguments = (lambda x: curvatures * x, start, alpha, _STEPS, 1e-9)
    return answers.path("gradient_descent", (_STEPS + 1, 2), *arguments)


def _until_gone(path: np.ndarray) -> np.ndarray:
    """Return x and y of a path until it is far outside, or its swings would fill the panel."""
    gone = np.flatnonzero(np.abs(path).max(axis=1) > 5)
    return path[: gone.min(initial=len(path)) + 1].T


def _step_size_view(figure: Figure) -> Update:
    plane = drawing.panel(figure, 50, 354)
    plane.set(xlabel="x₁", ylabel="x₂", xlim=(-3.5, 1.5), ylim=(-2.08, 2.08), yticks=range(-2, 3))
    contours = drawing.line(plane, color=look.FAINT, linewidth=1, label="contours of f")
    drawing.line(
        plane, color=look.RED, marker="*", markersize=11, ls="", zorder=5, label="minimum"
    ).set_data([0], [0])
    path = drawing.Overlay(plane, "path", marker="o")
    path.expected.set(linewidth=3.5, markersize=6.5)

    progress = drawing.panel(figure, 424, 618)
    look.label(progress, "step k", "f(xₖ)", logy=True)
    progress.set(xlim=(0, _STEPS), ylim=(1e-6, 1e3), yticks=[1e-6, 1e-4, 1e-2, 1, 1e2])
    values = drawing.Overlay(progress, "path")

    theory = drawing.panel(figure, 692, 882)
    look.label(theory, "step size α", "error factor per step")
    theory.set(xlim=(0, 0.62), ylim=(0, 1.5), xticks=[0, 0.25, 0.5], yticks=[0, 0.5, 1, 1.5])
    theory.set_xticklabels(["0", "1/L", "2/L = 0.5"])
    theory.axvspan(2 / _L, 1, color=look.RED, alpha=0.13, linewidth=0, label="α > 2/L")
    theory.axvline(2 / _L, color=look.RED, linestyle="--", linewidth=1.2)
    factors = drawing.line(theory, color=look.INK, linewidth=1.3)
    here = drawing.line(theory, color=look.INK, marker="D", markersize=7, ls="", label="this α")

    setting, reached, verdict = map(drawing.caption, (plane, progress, theory))
    drawing.legend(figure)
    turn = np.linspace(0, 2 * np.pi, 81)

    def update(results: Results, alpha: float, kappa: float) -> None:
        curvatures = _curvatures(kappa)

        def f(points: np.ndarray) -> np.ndarray:
            return points**2 @ curvatures / 2

        def factor(alphas: np.ndarray) -> np.ndarray:
            return np.abs(1 - np.outer(alphas, curvatures)).max(axis=1)

        ellipse = np.array([np.sqrt(kappa) * np.cos(turn), np.sin(turn)])
        contours.set_data(drawing.strokes(*(r * ellipse for r in (0.15, 0.5, 1, 1.5, 2, 2.5, 3.2))))
        path.show(results, _until_gone)
        values.show(results, lambda points: (np.arange(len(points)), f(points).clip(1e-12)))
        corners = np.array([0, 2 / curvatures.sum(), 0.62])
        factors.set_data(corners, factor(corners))
        rate = factor(np.array([alpha]))[0].round(6)
        here.set_data([alpha], [rate])

        whose, arrays = results.foremost("path")
        last = f(arrays["path"])[-1]
        setting.set_text(f"α = {alpha:g}, κ = {kappa:g}")
        reached.set_text(
            f"{whose}: ends " + ("below 10⁻¹²" if last < 1e-12 else f"at {number(last, 2)}")
        )
        outcome = "converges" if rate < 1 else "diverges" if rate > 1 else "bounces"
        verdict.set_text(f"theory: {outcome}, ×{rate:.3g}")

    return update


STEP_SIZE = Scene(
    "step_size",
    "Gradient descent on a quadratic: its path over the contours, f at each step, and the factor "
    "by which a step multiplies the error, which passes 1 at α = 2/L.",
    (
        Slider("step size α", evenly(0.02, 0.6, 0.02), 0.44),
        Slider("condition number κ", (1, 2, 3, 5, 10, 20, 50, 100), 10),
    ),
    {"path": _path},
    _step_size_view,
)

# The search starts at _X, where _valley has the gradient _G.
_X, _G = np.array([2.0, 1.0]), np.array([2.0, 4.0]) / 3
_TRIALS = 12


def _valley(x: np.ndarray) -> np.ndarray:
    """Grow linearly far out, so that even the longest trial step stays in the picture."""
    return np.sqrt(1 + np.asarray(x) ** 2 @ [1, 4])


def _along(steps: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return steps, _valley(_X - np.outer(steps, _G))


def _search(answers: Answers, alpha: float, gamma: float) -> np.ndarray:
    """Return the accepted step, then the steps at which the search looked."""
    tried: dict[float, None] = {}

    def watched(x: np.ndarray) -> float:
        tried[round(float((_X - x) @ _G / (_G @ _G)), 9)] = None
        return float(_valley(x))

    accepted = answers.number("armijo_step", watched, _X, _G, alpha, gamma)
    tried.pop(0.0, None)
    return fill(np.array([accepted, *tried]), 1 + _TRIALS)


def _armijo_view(figure: Figure) -> Update:
    ray = drawing.panel(figure, 52, 578)
    look.label(ray, "step size t", "f(x − t g)")
    ray.set(xlim=(-0.05, 4.15), ylim=(0, 9.5))
    steps, heights = _along(np.linspace(0, 4.15, 416))
    ray.plot(steps, heights, color=look.INK, label="f along −g")
    tangent = -_G @ _G * steps
    ray.plot(steps, heights[0] + tangent, label="tangent", **drawing.DOTTED)
    bound = drawing.line(ray, color=look.RED, linestyle="--", label="Armijo line")
    passing = drawing.region(ray, look.GREEN, "steps that pass")
    trials = drawing.Overlay(ray, "search", marker="o", linestyle="")
    trials.expected.set(markersize=12)
    trials.yours.set(markersize=6)
    ring = {"marker": "s", "markersize": 17, "fillstyle": "none", "markeredgewidth": 1.6}
    accepted = drawing.line(ray, color=look.GREEN, ls="", zorder=5, label="accepted", **ring)

    ladder = drawing.panel(figure, 660, 886)
    look.label(ladder, "trial", "step size t", logy=True)
    ladder.set(xlim=(0.5, 7.5), ylim=(0.04, 5), xticks=range(1, 8), yticks=[0.0625, 0.25, 1, 4])
    ladder.set_yticklabels(["1/16", "1/4", "1", "4"])
    short_enough = drawing.region(ladder, look.GREEN)
    rungs = drawing.Overlay(ladder, "search", marker="o")
    last_rung = drawing.line(ladder, color=look.GREEN, ls="", zorder=5, **ring)

    setting, verdict = drawing.caption(ray), drawing.caption(ladder)
    drawing.legend(figure)

    def numbered(search: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        distinct = np.array(list(dict.fromkeys(search[1:])))
        return np.arange(len(distinct)) + 1, distinct

    def update(results: Results, alpha: float, gamma: float) -> None:
        limit = heights[0] + gamma * tangent
        bound.set_data(steps[[0, -1]], limit[[0, -1]])
        longest = np.interp(0, (heights - limit)[1:] / steps[1:], steps[1:])
        passing.set_xy([(0, 0), (longest, 0), (longest, 10), (0, 10)])
        short_enough.set_xy([(0, 0.01), (8, 0.01), (8, longest), (0, longest)])
        trials.show(results, lambda search: _along(search[1:]))
        rungs.show(results, numbered)

        whose, arrays = results.foremost("search")
        step = arrays["search"][:1]
        places, tried = numbered(arrays["search"])
        accepted.set_data(*_along(step))
        last_rung.set_data([places[np.abs(tried - step).argmin()]], step)
        setting.set_text(f"α = {alpha:g}, γ = {number(gamma)}: steps up to {longest:.2f} pass")
        verdict.set_text(f"{whose}: accepts {number(step[0])}")

    return update


ARMIJO = Scene(
    "armijo",
    "A line search: f along the negative gradient, the Armijo line below its start, and the trial "
    "steps, which are halved until one lies under the line.",
    (
        Slider("first trial α", evenly(0.2, 4, 0.2), 3.6),
        Slider("required share γ", (0.0001, 0.01, *evenly(0.1, 0.9, 0.1)), 0.3),
    ),
    {"search": _search},
    _armijo_view,
)
