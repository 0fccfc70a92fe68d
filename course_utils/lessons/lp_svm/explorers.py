"""Notebook 3: what the p-norm does to the weights, and the three step rules."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from course_utils import datasets
from course_utils.explorers import drawing
from course_utils.explorers.answers import Answers
from course_utils.explorers.live import Explorer
from course_utils.explorers.scene import Part, Results, Scene, Slider, Update
from course_utils.plots import look
from course_utils.plots.look import number

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def sparsity(
    lp_ocsvm_objective: Callable | None = None,
    lp_ocsvm_subgradient: Callable | None = None,
    subgradient_descent: Callable | None = None,
    best_iterate: Callable | None = None,
) -> Explorer:
    """Slide p and the power of the norm in the one-class SVM."""
    return Explorer(
        SPARSITY,
        lp_ocsvm_objective=lp_ocsvm_objective,
        lp_ocsvm_subgradient=lp_ocsvm_subgradient,
        subgradient_descent=subgradient_descent,
        best_iterate=best_iterate,
    )


def step_rules(subgradient_descent: Callable | None = None) -> Explorer:
    """Slide the rate of the three step rules, on |x₁| + 3|x₂|."""
    return Explorer(STEP_RULES, subgradient_descent=subgradient_descent)


_SCALES = np.linspace(0, 2.5, 26)
_SMALL = 0.02


def _fit(answers: Answers, p: float, power: int) -> np.ndarray:
    """Return the ten weights, then the objective at each of _SCALES times the params found."""
    start, rest = np.zeros(11), (datasets.fading_mean(), p, 0.1, power)

    def fun(params: np.ndarray) -> float:
        return answers.number("lp_ocsvm_objective", params, *rest)

    def subgrad(params: np.ndarray) -> np.ndarray:
        # At large p the steps amplify rounding errors. Without them, all machines take one path.
        return answers.array("lp_ocsvm_subgradient", start.shape, params, *rest).round(7)

    arguments = subgrad, start, 0.5, "diminishing", 1000
    path = answers.path("subgradient_descent", (1001, 11), *arguments)
    # The steps shrink, so the best point is a late one. Looking at all would double the wait.
    best = answers.array("best_iterate", start.shape, fun, path[-50:])
    return np.append(best[1:], [fun(scale * best) for scale in _SCALES])


def _sparsity_view(figure: Figure) -> Update:
    plane = drawing.panel(figure, 52, 232)
    look.label(plane, "w₁", "w₂")
    plane.set(xlim=(-1.2, 1.2), ylim=(-1.72, 1.72), xticks=[-1, 0, 1], yticks=[-1, 0, 1])
    inside, outline = drawing.region(plane, look.GREY), drawing.line(plane, color=look.INK)

    chart = drawing.panel(figure, 298, 612)
    chart.set(xlabel="coordinate j", ylabel="|wⱼ|, on a square-root scale", xticks=range(1, 11))
    ticks = [0, 0.1, 0.5, 1, 2, 4, 6]
    chart.set_yticks(np.sqrt(ticks), map(number, ticks))
    chart.set(xlim=(0.4, 10.6), ylim=(0, 2.6))
    chart.grid(axis="y")
    bars = drawing.Overlay(chart, "fit", solid_capstyle="butt")
    bars.expected.set(linewidth=16)
    bars.yours.set(linewidth=4)
    small = f"small: under {_SMALL:.0%} of the largest"
    limit = drawing.line(chart, color=look.RED, linestyle="--", lw=1.2, zorder=5, label=small)

    ray = drawing.panel(figure, 682, 886)
    look.label(ray, "scale t", "F(t · params), relative")
    ray.set(xlim=(0, _SCALES[-1]), ylim=(-2.6, 1.6), xticks=[0, 1, 2], yticks=[-2, -1, 0, 1])
    ray.axvline(1, label="params after 1000 steps", **drawing.DOTTED)
    values = drawing.Overlay(ray, "fit")
    setting, count, verdict = map(drawing.caption, (plane, chart, ray))
    drawing.legend(figure)
    turn = np.linspace(0, 2 * np.pi, 161)
    circle = np.array([np.cos(turn), np.sin(turn)])

    def stems(fit: np.ndarray) -> np.ndarray:
        heights = np.sqrt(np.abs(fit[:10]))
        return drawing.strokes(*([[j, j], [0, top]] for j, top in enumerate(heights, 1)))

    def update(results: Results, p: float, power: int) -> None:
        ball = circle / np.linalg.norm(circle, p, axis=0)
        inside.set_xy(ball.T)
        outline.set_data(ball)
        bars.show(results, stems)
        unit = abs(np.interp(1, _SCALES, results.expected["fit"][10:]))
        values.show(results, lambda fit: (_SCALES, fit[10:] / unit))

        whose, arrays = results.foremost("fit")
        sizes, along = np.abs(arrays["fit"][:10]), arrays["fit"][10:]
        limit.set_data([0, 11], [np.sqrt(_SMALL * sizes.max())] * 2)
        setting.set_text(f"unit ball, p = {p:g}")
        runs_away = along.argmin() == len(along) - 1
        few = f"{np.sum(sizes <= _SMALL * sizes.max())} of 10 are small"
        count.set_text(f"{whose}: {'no minimum, w only grows' if runs_away else few}")
        verdict.set_text(f"power {power}: " + ("F runs away" if runs_away else "F has a floor"))
        verdict.set_color(look.RED if runs_away else look.INK)

    return update


SPARSITY = Scene(
    "sparsity",
    "The unit ball of the p-norm, the size of each weight, and the objective along the ray "
    "through the result, which has a floor at power 2 and none at power 1.",
    (
        Slider("norm p", (1, 1.1, 1.25, 1.5, 1.75, 2, 3, 4, 10, 100), 1),
        Slider("power", (1, 2), 2),
    ),
    {"fit": _fit},
    _sparsity_view,
)

_RULES = dict(zip(("constant", "length", "diminishing"), look.SERIES, strict=False))
_RATES = 0.01, 0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.85, 1
_SLOPES, _STEPS = np.array([1.0, 3.0]), 100


def _rule_path(rule: str) -> Part:
    def run(answers: Answers, rate: float) -> np.ndarray:
        # From an irrational start no step lands on a kink, where rounding would pick the side.
        start = np.array([-np.e, np.pi / 5])
        arguments = (lambda x: _SLOPES * np.sign(x), start, rate, rule, _STEPS)
        return answers.path("subgradient_descent", (_STEPS + 1, 2), *arguments)

    return run


def _step_rules_view(figure: Figure) -> Update:
    progress = drawing.panel(figure, 540, 880)
    look.label(progress, "step k", "lowest f so far", logy=True)
    progress.set(xlim=(0, _STEPS), ylim=(1e-3, 10))
    diamond = np.array([[1, 0, -1, 0, 1], [0, 1, 0, -1, 0]]) / _SLOPES[:, None]
    contours = drawing.strokes(*(level * diamond for level in (1, 2.5, 4, 5.5)))
    paths, records = [], []
    for row, (rule, style) in enumerate(_RULES.items()):
        plane = drawing.panel(figure, 52, 455, 254 - 88 * row, 336 - 88 * row)
        plane.set(xlim=(-3, 1.2), ylim=(-1.7, 1.7), ylabel="x₂", xticks=[], yticks=[-1, 0, 1])
        plane.plot(*contours, color=look.FAINT, linewidth=0.8)
        backing = {"facecolor": "white", "edgecolor": "none", "pad": 1.5}
        plane.text(1.17, 1.6, rule, ha="right", va="top", fontsize=9.5, bbox=backing)
        star = drawing.line(plane, color=look.INK, marker="*", markersize=8, ls="", zorder=5)
        star.set(data=([0], [0]), label="minimum")
        paths.append(drawing.Overlay(plane, rule, style["color"]))
        paths[-1].expected.set(linewidth=3.5)
        paths[-1].yours.set(linewidth=0.9)
        marks = (4 + 5 * row, 15)
        records.append(
            drawing.Overlay(progress, rule, style["color"], style["marker"], markevery=marks)
        )
    plane.set(xlabel="x₁", xticks=range(-3, 2))
    setting = drawing.caption(figure.axes[1])
    setting.set_y(1.125)
    progress.set_title("the best point so far", pad=7.5)
    drawing.legend(figure, _RULES)

    def lowest(path: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return np.arange(len(path)), np.minimum.accumulate(np.abs(path) @ _SLOPES).clip(1e-9)

    def update(results: Results, rate: float) -> None:
        for path, record in zip(paths, records, strict=True):
            path.show(results, np.transpose)
            record.show(results, lowest)
        setting.set_text(f"rate = {rate:g}: paths on f = |x₁| + 3|x₂|")

    return update


STEP_RULES = Scene(
    "step_rules",
    "The paths of the constant, length and diminishing rules on a function with kinks, and the "
    "lowest value that each has found by each step.",
    (Slider("rate", _RATES, 0.7),),
    {rule: _rule_path(rule) for rule in _RULES},
    _step_rules_view,
)
