"""What an explorer is made of: sliders, computations, panels and numbers."""

from __future__ import annotations

import inspect
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from course_utils import guard, recorded
from course_utils.explorers.answers import Answers
from course_utils.plots.look import number

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from course_utils.explorers.live import Explorer

Arrays = dict[str, np.ndarray]
# The index of each slider's value.
Position = tuple[int, ...]
# Takes `Answers` and the values of the sliders that solve; returns an array of a fixed shape.
Part = Callable[..., np.ndarray]
# Takes a `Comparison` and the values of all sliders, and updates the artists that move.
Update = Callable[..., None]

MOST_POSITIONS = 5000


@dataclass(frozen=True)
class Slider:
    """One control. If it only changes how a result is shown, `solves` is false."""

    label: str
    values: Sequence[Any]
    default: float | str
    solves: bool = True

    def __post_init__(self) -> None:
        if self.default not in self.values:
            raise ValueError(f"The default of {self.label}, {self.default}, is not in its values.")

    @property
    def texts(self) -> list[str]:
        return [value if isinstance(value, str) else number(value, 4) for value in self.values]

    def nearest(self, typed: str) -> int | None:
        """Return the index of the value that was typed or is closest to it, if it is a value."""
        typed, texts = typed.strip().casefold(), [text.casefold() for text in self.texts]
        if typed in texts:
            return texts.index(typed)
        try:
            wanted = float(typed.replace("−", "-").replace(",", "."))
            distances = np.abs(np.array(self.values, dtype=float) - wanted)
        except ValueError:
            return None
        return int(distances.argmin()) if math.isfinite(wanted) else None


def evenly(first: float, last: float, step: float) -> list[float]:
    """Return the values from `first` to `last`, free of rounding noise."""
    return [round(first + k * step, 9) + 0.0 for k in range(round((last - first) / step) + 1)]


@dataclass(frozen=True)
class Panel:
    """One picture. `draw` draws what never changes, and `alt` says in words what it shows."""

    draw: Callable[[Axes], Update]
    alt: str


@dataclass(frozen=True)
class Comparison:
    """The arrays for one position, by name. `yours` lacks what the student's code cannot give."""

    expected: Arrays
    yours: Arrays = field(default_factory=dict)

    def foremost(self, part: str) -> np.ndarray:
        """Return the student's array if there is one, else the expected."""
        return self.yours.get(part, self.expected[part])


@dataclass(frozen=True, eq=False, kw_only=True)
class Scene:
    """An explorer, without the student's functions. Calling it with them makes the sliders.

    Attributes:
        functions: The names of the exercises that a call takes.
        sliders: Those that solve come first.
        parts: What is computed with the student's functions. Each stands or falls alone.
        panels: The pictures, which wrap in a narrow window.
        numbers: By label, a function of the arrays and the sliders' values. Shown as text.
        givens: What is only ever recorded, such as the true minimum.
        agree: By part, whether `(yours, expected)` agree, where right answers differ visibly.
        name, folder: Filled in when the scene is found in its lesson.
    """

    functions: Sequence[str]
    sliders: Sequence[Slider]
    parts: Mapping[str, Part]
    panels: Sequence[Panel]
    numbers: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    givens: Mapping[str, Part] = field(default_factory=dict)
    agree: Mapping[str, Callable[[np.ndarray, np.ndarray], Any]] = field(default_factory=dict)
    name: str = ""
    folder: Path = Path()

    def __post_init__(self) -> None:
        solves = [slider.solves for slider in self.sliders]
        if not (self.sliders and self.panels):
            raise ValueError("A scene needs at least one slider and one panel.")
        if solves != sorted(solves, reverse=True):
            raise ValueError("Sliders with solves=False must come last.")
        if (count := math.prod(len(slider.values) for slider in self.sliders)) > MOST_POSITIONS:
            raise ValueError(f"The sliders have {count} positions. The limit is {MOST_POSITIONS}.")
        if unknown := set(self.agree) - set(self.parts):
            raise ValueError(f"`agree` names {', '.join(sorted(unknown))}, which is not a part.")

    def __call__(self, *functions: Callable | None, **named: Callable | None) -> Explorer:
        from course_utils.explorers.live import Explorer

        return Explorer(self, self.__signature__.bind(*functions, **named).arguments)

    def __repr__(self) -> str:
        return f"explorers.{self.name}({', '.join(self.functions)})"

    @property
    def __signature__(self) -> inspect.Signature:
        kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
        return inspect.Signature([inspect.Parameter(f, kind, default=None) for f in self.functions])

    @property
    def file(self) -> Path:
        """The recording, which lies beside the lesson's module."""
        return self.folder / f"explorer_{self.name}.npz"

    @property
    def start(self) -> Position:
        return tuple(list(slider.values).index(slider.default) for slider in self.sliders)

    def positions(self) -> list[Position]:
        return list(product(*(range(len(slider.values)) for slider in self.sliders)))

    def values(self, position: Position) -> list[Any]:
        return [slider.values[i] for slider, i in zip(self.sliders, position, strict=False)]

    def setting(self, position: Position) -> str:
        pairs = zip(self.sliders, position, strict=True)
        return ", ".join(f"{slider.label} = {slider.texts[i]}" for slider, i in pairs)

    def problem(self, position: Position) -> Position:
        """Return the indices that a result depends on."""
        return position[: sum(slider.solves for slider in self.sliders)]

    def expected(self, position: Position) -> Arrays:
        """Return the recorded arrays for one position."""
        grid = tuple(len(slider.values) for slider in self.sliders if slider.solves)
        recording = recorded.load(self.file) if self.file.exists() else {}
        if set(recording) != {*self.parts, *self.givens} or any(
            array.shape[: len(grid)] != grid for array in recording.values()
        ):
            raise guard.Setback(
                f"{self.file.name} is missing or out of date. `optcourse build` records it; "
                "then restart the kernel."
            )
        return {name: array[self.problem(position)] for name, array in recording.items()}

    def record(self, functions: Mapping[str, Callable]) -> Arrays:
        """Return each part at all positions: an axis for each slider that solves, then its own."""
        grid = [slider.values for slider in self.sliders if slider.solves]
        recording = {}
        for name, part in {**self.parts, **self.givens}.items():
            arrays = [part(Answers(functions), *values) for values in product(*grid)]
            if len({np.shape(array) for array in arrays}) > 1:
                raise guard.Setback(f"The part {name} changes its shape as the sliders move.")
            found = np.array(arrays, dtype=float)
            # The last digits differ between machines, and do not compress.
            recording[name] = found.round(8).reshape((*map(len, grid), *found.shape[1:])) + 0.0
        return recording

    def quote(self, arrays: Arrays, position: Position, label: str) -> str:
        """Return one of `numbers` as text."""
        with np.errstate(all="ignore"):  # A wrong answer may be huge.
            value = self.numbers[label](arrays, *self.values(position))
        return str(value) if isinstance(value, str | int | np.integer) else number(float(value))
