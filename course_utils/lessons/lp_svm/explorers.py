"""Notebook 3: what the p-norm does to the weights, and the three step rules."""

from __future__ import annotations

from functools import partial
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
)
from course_utils.explorers.scene import Part
from course_utils.plots import look
from course_utils.plots.look import number

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SCALES = np.linspace(0, 2.5, 26)
_SMALL = 0.02


def _fit(answers: Answers, p: float, power: int) -> np.ndarray:
    """Return the ten weights, then the objective at each of _SCALES times the params found."""
    # Zero lies on every kink, where right answers may choose different subgradients.
    start, rest = np.sin(np.arange(1, 12)) / 1000, (datasets.fading_mean(), p, 0.1, power)

    def fun(params: np.ndarray) -> float:
        return answers.number("lp_ocsvm_objective", params, *rest)

    def subgrad(params: np.ndarray) -> np.ndarray:
        # At large p the steps amplify rounding errors. Without them, all machines take one path.
        return answers.array("lp_ocsvm_subgradient", start.shape, params, *rest).round(7)

    # The minimum lies farther out as p grows, and longer steps are needed to get there.
    arguments = subgrad, start, float(np.clip(p / 4, 0.5, 2)), "diminishing", 1000
    path = answers.path("subgradient_descent", (1001, 11), *arguments)
    # The steps shrink, so the best point is a late one. Looking at all would double the wait.
    best = answers.array("best_iterate", start.shape, fun, path[-50:])
    return np.append(best[1:], [fun(scale * best) for scale in _SCALES])


# The means of two features, for the picture in the plane.
_MEAN = np.array([2.0, 1.0])


def _touching(p: float) -> np.ndarray:
    """Return the point of the unit ball that reaches farthest along _MEAN."""
    w = np.array([1.0, 0.0]) if p == 1 else _MEAN ** (1 / (p - 1))
    return w / np.linalg.norm(w, p)


def _ball(axes: Axes) -> Update:
    look.label(axes, "w₁", "w₂")
    axes.set(title="the unit ball", xlim=(-1.22, 1.72), ylim=(-1.3, 1.75))
    axes.set(xticks=[-1, 0, 1], yticks=[-1, 0, 1])
    arrow = {"arrowstyle": "->", "color": look.INK, "shrinkA": 0}
    axes.annotate("", (0.27 * _MEAN[0], 0.27 * _MEAN[1]), (0, 0), arrowprops=arrow)
    axes.text(0.12, 0.22, "m")
    inside, outline = drawing.region(axes, look.GREY), drawing.line(axes, color=look.INK)
    level = drawing.line(axes, color=look.GREEN, label="the last line ⟨w, m⟩ = c that touches")
    point = drawing.line(axes, color=look.GREEN, marker="D", ms=7, ls="", label="the best w")
    turn = np.linspace(0, 2 * np.pi, 161)
    circle, along = np.array([np.cos(turn), np.sin(turn)]), np.array([-_MEAN[1], _MEAN[0]])

    def update(both: Comparison, p: float, power: int) -> None:
        ball, best = circle / np.linalg.norm(circle, p, axis=0), _touching(p)
        inside.set_xy(ball.T)
        outline.set_data(ball)
        level.set_data(np.transpose([best - 2 * along, best + 2 * along]))
        point.set_data(best[:, None])

    return update


def _weights(axes: Axes) -> Update:
    axes.set(title="the ten weights", xlabel="coordinate j", ylabel="|wⱼ|, relative to the largest")
    axes.set(xlim=(0.4, 10.6), ylim=(0, 1.15), xticks=range(1, 11), yticks=[0, 0.5, 1])
    axes.grid(axis="y")
    bars = drawing.Overlay(axes, "fit", solid_capstyle="butt")
    bars.expected.set(linewidth=12)
    bars.yours.set(linewidth=3.5)

    def update(both: Comparison, p: float, power: int) -> None:
        def stems(fit: np.ndarray) -> np.ndarray:
            heights = np.abs(fit[:10]) / np.abs(both.expected["fit"][:10]).max()
            return drawing.strokes(*([[j, j], [0, top]] for j, top in enumerate(heights, 1)))

        bars.show(both, stems)

    return update


def _ray(axes: Axes) -> Update:
    look.label(axes, "scale t", "F(t · params), relative")
    axes.set(title="F along the result", xlim=(0, _SCALES[-1]), ylim=(-2.6, 1.6))
    axes.set(xticks=[0, 1, 2], yticks=[-2, -1, 0, 1])
    axes.axvline(1, label="params after 1000 steps", **drawing.DOTTED)
    values = drawing.Overlay(axes, "fit")

    def update(both: Comparison, p: float, power: int) -> None:
        unit = abs(np.interp(1, _SCALES, both.expected["fit"][10:]))
        values.show(both, lambda fit: (_SCALES, fit[10:] / unit))

    return update


def _small(found: Arrays, p: float, power: int) -> str:
    sizes = np.abs(found["fit"][:10])
    return f"{np.sum(sizes <= _SMALL * sizes.max())} of 10"


def _floor(found: Arrays, p: float, power: int) -> str:
    return "runs away" if found["fit"][10:].argmin() == len(_SCALES) - 1 else "has a floor"


sparsity = Scene(
    functions=["lp_ocsvm_objective", "lp_ocsvm_subgradient", "subgradient_descent", "best_iterate"],
    sliders=[
        Slider("norm p", (1, 1.1, 1.25, 1.5, 1.75, 2, 3, 4, 10, 100), 1),
        Slider("power", (1, 2), 2),
    ],
    parts={"fit": _fit},
    panels=[
        Panel(
            _ball,
            "The unit ball of the p-norm, and the line across m = (2, 1) that last touches it: "
            "at p = 1 in a corner, where w₂ is 0.",
        ),
        Panel(_weights, "The sizes of the ten weights, which gather on a few as p falls."),
        Panel(_ray, "The objective along the ray through the result: only power 2 has a floor."),
    ],
    numbers={
        "best w on the ball": lambda found, p, power: "({:.2f}, {:.2f})".format(*_touching(p)),
        "largest weight": lambda found, p, power: number(np.abs(found["fit"][:10]).max(), 2),
        f"weights under {_SMALL:.0%} of it": _small,
        "F along the result": _floor,
    },
    # The last iterates rattle about the minimum, and rounding may pick another as the best.
    agree={"fit": lambda yours, expected: np.allclose(yours, expected, rtol=0.02, atol=0.02)},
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


def _planes(axes: Axes) -> Update:
    axes.set_axis_off()
    axes.set_title("paths on f = |x₁| + 3|x₂|")
    diamond = np.array([[1, 0, -1, 0, 1], [0, 1, 0, -1, 0]]) / _SLOPES[:, None]
    contours = drawing.strokes(*(level * diamond for level in (1, 2.5, 4, 5.5)))
    paths = []
    for row, (rule, style) in enumerate(_RULES.items()):
        plane = axes.inset_axes((0, 0.68 - 0.34 * row, 1, 0.32))
        plane.set(xlim=(-3, 1.2), ylim=(-1.7, 1.7), ylabel="x₂", xticks=[], yticks=[-1, 0, 1])
        plane.plot(*contours, color=look.FAINT, linewidth=0.8)
        backing = {"facecolor": "white", "edgecolor": "none", "pad": 1.5}
        plane.text(1.17, 1.6, rule, ha="right", va="top", fontsize=9.5, bbox=backing)
        drawing.minimum(plane, look.INK, 8)
        paths.append(drawing.Overlay(plane, rule, style["color"]))
        paths[-1].expected.set(linewidth=3.5)
        paths[-1].yours.set(linewidth=0.9)
    plane.set(xlabel="x₁", xticks=range(-3, 2))

    def update(both: Comparison, rate: float) -> None:
        for path in paths:
            path.show(both, np.transpose)

    return update


def _lowest(path: np.ndarray) -> np.ndarray:
    return np.minimum.accumulate(np.abs(path) @ _SLOPES).clip(1e-9)


def _records(axes: Axes) -> Update:
    look.label(axes, "step k", "lowest f so far", logy=True)
    axes.set(title="the best point so far", xlim=(0, _STEPS), ylim=(1e-3, 10))
    records = [
        drawing.Overlay(
            axes, rule, style["color"], style["marker"], rule, markevery=(4 + 5 * i, 15)
        )
        for i, (rule, style) in enumerate(_RULES.items())
    ]

    def update(both: Comparison, rate: float) -> None:
        for record in records:
            record.show(both, lambda path: (np.arange(len(path)), _lowest(path)))

    return update


def _record(rule: str, found: Arrays, rate: float) -> str:
    return number(_lowest(found[rule])[-1], 2)


step_rules = Scene(
    functions=["subgradient_descent"],
    sliders=[Slider("rate", _RATES, 0.7)],
    parts={rule: _rule_path(rule) for rule in _RULES},
    panels=[
        Panel(_planes, "The paths of the constant, length and diminishing rules across a kink."),
        Panel(_records, "The lowest value that each rule has found by each step."),
    ],
    numbers={f"lowest f, {rule}": partial(_record, rule) for rule in _RULES},
)
