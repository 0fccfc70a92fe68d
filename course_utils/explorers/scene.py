"""What an explorer is made of: sliders, computations and a view."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from course_utils.explorers.answers import Answers

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Arrays = dict[str, np.ndarray]
# The index of each slider's value.
Position = tuple[int, ...]
# Takes `Answers` and the values of the sliders that solve; returns an array of a fixed shape.
Part = Callable[..., np.ndarray]
# Takes `Results` and the values of all sliders, and updates the artists that move.
Update = Callable[..., None]


@dataclass(frozen=True)
class Slider:
    """One control. If it only changes how a result is shown, `solves` is false."""

    label: str
    values: Sequence[float]
    default: float
    solves: bool = True


def evenly(first: float, last: float, step: float) -> list[float]:
    """Return the values from `first` to `last`, free of rounding noise."""
    return [round(first + k * step, 9) + 0.0 for k in range(round((last - first) / step) + 1)]


@dataclass(frozen=True)
class Results:
    """The arrays for one position, by part. `yours` lacks what the student's code cannot give."""

    expected: Arrays
    yours: Arrays

    def foremost(self, *parts: str) -> tuple[str, Arrays]:
        """Return whose numbers a caption about `parts` should quote, and those numbers."""
        if all(part in self.yours for part in parts):
            return "yours", self.yours
        return "expected", self.expected


@dataclass(frozen=True)
class Scene:
    """An explorer, without the student's functions.

    Each of `parts` stands or falls alone, so that one finished exercise shows without the others.
    `givens` are only ever recorded, such as the true minimum. `view` draws what never changes, and
    marks the rest as animated.
    """

    name: str
    alt: str
    sliders: tuple[Slider, ...]
    parts: Mapping[str, Part]
    view: Callable[[Figure], Update]
    givens: Mapping[str, Part] = field(default_factory=dict)

    @property
    def file(self) -> Path:
        """The recording, which lies beside the lesson's module."""
        return Path(self.view.__code__.co_filename).with_name(f"explorer_{self.name}.npz")

    @property
    def start(self) -> Position:
        return tuple(slider.values.index(slider.default) for slider in self.sliders)

    def values(self, position: Position) -> list[float]:
        return [slider.values[i] for slider, i in zip(self.sliders, position, strict=False)]

    def problem(self, position: Position) -> Position:
        """Return the indices that a result depends on. Their sliders come first."""
        return position[: sum(slider.solves for slider in self.sliders)]

    def record(self, functions: Mapping[str, Callable]) -> Arrays:
        """Return each part at all positions: an axis for each slider that solves, then its own."""
        grid = [slider.values for slider in self.sliders if slider.solves]
        recording = {}
        for name, part in {**self.parts, **self.givens}.items():
            found = np.array([part(Answers(functions), *values) for values in product(*grid)])
            # The last digits differ between machines, and do not compress.
            recording[name] = found.round(8).reshape(*map(len, grid), *found.shape[1:]) + 0.0
        return recording
