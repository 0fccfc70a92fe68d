"""Notebook 1: the step size, and the Armijo condition."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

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
from course_utils.explorers.answers import fill
from course_utils.plots import look
from course_utils.plots.look import number

if TYPE_CHECKING:
    from matplotlib.axes import Axes

L, _STEPS = 4.0, 40


def curvatures(kappa: float) -> np.ndarray:
    return np.array([L / kappa, L])


def _path(answers: Answers, alpha: float, kappa: float) -> np.ndarray:
    diagonal, start = curvatures(kappa), np.array([-3.0, 1.0])
    arguments = (lambda x: diagonal * x, start, alpha, _STEPS, 1e-9)
    return answers.path("gradient_descent", (_STEPS + 1, 2), *arguments)


def _until_gone(path: np.ndarray) -> np.ndarray:
    """Return x and y of a path until it is far outside, or its swings would fill the panel."""
    gone = np.flatnonzero(np.abs(path).max(axis=1) > 5)
    return path[: gone.min(initial=len(path)) + 1].T


def height(points: np.ndarray, kappa: float) -> np.ndarray:
    return points**2 @ curvatures(kappa) / 2


def arrival(path: np.ndarray, radius: float) -> int | str:
    """Return the steps until a path stays within `radius` of the origin."""
    away = np.flatnonzero(np.linalg.norm(path, axis=1) > radius)
    steps = int(away.max(initial=-1)) + 1
    return steps if steps < len(path) else f"over {len(path) - 1}"


def _factor(alphas: np.ndarray, kappa: float) -> np.ndarray:
    return np.abs(1 - np.outer(alphas, curvatures(kappa))).max(axis=1).round(6)


def bowl(axes: Axes) -> Update:
    axes.set(title="the path", xlabel="x₁", ylabel="x₂")
    axes.set(xlim=(-3.3, 1), ylim=(-2.19, 2.19), yticks=range(-2, 3))
    contours = drawing.line(axes, color=look.FAINT, linewidth=1, label="contours of f")
    drawing.minimum(axes)
    path = drawing.Overlay(axes, "path", marker="o")
    path.expected.set(linewidth=3.5, markersize=6.5)
    turn = np.linspace(0, 2 * np.pi, 121)

    def update(both: Comparison, alpha: float, kappa: float) -> None:
        ellipse = np.array([np.sqrt(kappa) * np.cos(turn), np.sin(turn)])
        contours.set_data(drawing.strokes(*(r * ellipse for r in (0.15, 0.5, 1, 1.5, 2, 2.5, 3.2))))
        path.show(both, _until_gone)

    return update


def _progress(axes: Axes) -> Update:
    look.label(axes, "step k", "f(xₖ)", logy=True)
    axes.set(title="the height of f", xlim=(0, _STEPS), ylim=(1e-6, 1e3))
    axes.set_yticks([1e-6, 1e-4, 1e-2, 1, 1e2])
    values = drawing.Overlay(axes, "path")

    def update(both: Comparison, alpha: float, kappa: float) -> None:
        values.show(both, lambda path: (np.arange(len(path)), height(path, kappa).clip(1e-12)))

    return update


def _theory(axes: Axes) -> Update:
    look.label(axes, "step size α", "error factor per step")
    axes.set(title="the theory", xlim=(0, 0.62), ylim=(0, 1.5), yticks=[0, 0.5, 1, 1.5])
    axes.axhspan(1, 2, color=look.RED, alpha=0.13, linewidth=0, label="the error grows")
    factors = drawing.line(axes, color=look.INK, linewidth=1.3)
    here = drawing.line(axes, color=look.INK, marker="D", markersize=7, ls="", label="this α")

    def update(both: Comparison, alpha: float, kappa: float) -> None:
        # The curve ends at this α, so that it does not give away where the method fails.
        corners = np.minimum([0, 2 / curvatures(kappa).sum(), alpha], alpha)
        factors.set_data(corners, _factor(corners, kappa))
        here.set_data([alpha], _factor(corners[-1:], kappa))

    return update


def _last_height(found: Arrays, alpha: float, kappa: float) -> float | str:
    last = height(found["path"], kappa)[-1]
    return "below 10⁻¹²" if last < 1e-12 else last


def _outlook(found: Arrays, alpha: float, kappa: float) -> str:
    factor = _factor(np.array([alpha]), kappa)[0]
    outcome = "converges" if factor < 1 else "diverges" if factor > 1 else "bounces for ever"
    return f"{factor:.4g}: it {outcome}"


step_size = Scene(
    functions=["gradient_descent"],
    sliders=[
        Slider("step size α", evenly(0.02, 0.6, 0.02), 0.1),
        Slider("condition number κ", (1, 2, 3, 5, 10, 20, 50, 100), 10),
    ],
    parts={"path": _path},
    panels=[
        Panel(bowl, "The path of gradient descent over the contours of a quadratic bowl."),
        Panel(_progress, "The height of f after each step, on a logarithmic axis."),
        Panel(_theory, "The factor by which a step multiplies the error, for step sizes up to α."),
    ],
    numbers={f"f after {_STEPS} steps": _last_height, "error factor per step": _outlook},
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


_RAY, _HEIGHTS = _along(np.linspace(0, 4.15, 416))
_TANGENT = -_G @ _G * _RAY


def _longest(gamma: float) -> float:
    """Return the step at which f crosses the Armijo line."""
    above = _HEIGHTS - _HEIGHTS[0] - gamma * _TANGENT
    return float(np.interp(0, above[1:] / _RAY[1:], _RAY[1:]))


def _tried(search: np.ndarray) -> np.ndarray:
    return np.array(list(dict.fromkeys(search[1:])))


def _verdicts(axes: Axes) -> Callable[[np.ndarray, np.ndarray, np.ndarray], None]:
    """Return a function that crosses out the rejected trials at (x, y), and frames the accepted."""
    marks: dict[str, Any] = {"linestyle": "", "zorder": 5, "fillstyle": "none", "mew": 1.6}
    crosses = drawing.line(axes, color=look.RED, marker="x", ms=12, label="rejected", **marks)
    frame = drawing.line(axes, color=look.GREEN, marker="s", ms=14, label="accepted", **marks)

    def show(search: np.ndarray, x: np.ndarray, y: np.ndarray) -> None:
        accepted = np.isclose(_tried(search), search[0])
        crosses.set_data(x[~accepted], y[~accepted])
        frame.set_data(x[accepted], y[accepted])

    return show


def _ray(axes: Axes) -> Update:
    look.label(axes, "step size t", "f(x − t g)")
    axes.set(title="f along the search", xlim=(-0.05, 4.15), ylim=(0, 9.5))
    axes.plot(_RAY, _HEIGHTS, color=look.INK, label="f along −g")
    axes.plot(_RAY, _HEIGHTS[0] + _TANGENT, label="tangent", **drawing.DOTTED)
    bound = drawing.line(axes, color=look.RED, linestyle="--", label="Armijo line")
    passing = drawing.region(axes, look.GREEN, "steps that pass")
    trials = drawing.Overlay(axes, "search", marker="o", linestyle="")
    verdicts = _verdicts(axes)

    def update(both: Comparison, alpha: float, gamma: float) -> None:
        bound.set_data(_RAY[[0, -1]], _HEIGHTS[0] + gamma * _TANGENT[[0, -1]])
        passing.set_xy([(0, 0), (_longest(gamma), 0), (_longest(gamma), 10), (0, 10)])
        trials.show(both, lambda search: _along(search[1:]))
        verdicts(both.foremost("search"), *_along(_tried(both.foremost("search"))))

    return update


def _ladder(axes: Axes) -> Update:
    look.label(axes, "trial", "step size t", logy=True)
    axes.set(title="the trials in turn", xlim=(0.5, 7.5), ylim=(0.04, 5.5), xticks=range(1, 8))
    axes.set_yticks([0.0625, 0.25, 1, 4], ["1/16", "1/4", "1", "4"])
    passing = drawing.region(axes, look.GREEN)
    rungs = drawing.Overlay(axes, "search", marker="o")
    verdicts = _verdicts(axes)

    def numbered(search: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return np.arange(len(_tried(search))) + 1, _tried(search)

    def update(both: Comparison, alpha: float, gamma: float) -> None:
        passing.set_xy([(0, 0.01), (8, 0.01), (8, _longest(gamma)), (0, _longest(gamma))])
        rungs.show(both, numbered)
        verdicts(both.foremost("search"), *numbered(both.foremost("search")))

    return update


armijo = Scene(
    functions=["armijo_step"],
    sliders=[
        Slider("first trial α", evenly(0.2, 4, 0.2), 3.6),
        Slider("required share γ", (0.0001, 0.01, *evenly(0.1, 0.9, 0.1)), 0.3),
    ],
    parts={"search": _search},
    panels=[
        Panel(_ray, "f along the negative gradient, the Armijo line, and the trial steps on f."),
        Panel(_ladder, "The trial steps in turn, each half the last, until one passes."),
    ],
    numbers={
        "accepted step": lambda found, alpha, gamma: number(found["search"][0], 4),
        "rejected trials": lambda found, alpha, gamma: np.sum(
            ~np.isclose(_tried(found["search"]), found["search"][0])
        ),
        "longest step that passes": lambda found, alpha, gamma: _longest(gamma),
    },
    # The contract is about the step, and not about where the search looks.
    agree={"search": lambda yours, expected: np.isclose(yours[0], expected[0])},
)
