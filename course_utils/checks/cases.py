"""One part of the examples' results beside the expected one: how they differ, and where."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from course_utils.checks import trials
from course_utils.checks.explain import agree, close, flat, pattern


@dataclass(frozen=True)
class Case:
    """One part of one example's result."""

    found: np.ndarray
    expected: np.ndarray
    arguments: dict[str, Any]
    atol: float

    @property
    def is_right(self) -> bool:
        return agree(self.found, self.expected, self.atol)

    @property
    def wrong(self) -> np.ndarray:
        return ~close(self.found, self.expected, self.atol)


def common_pattern(part: list[Case], index: Callable[[Case], Any] = lambda case: ...) -> str:
    """Return how the results differ from the expected ones, if they all do so in one way."""
    found = [np.ravel(case.found[index(case)]) for case in part]
    expected = [np.ravel(case.expected[index(case)]) for case in part]
    named = [_factors(case.arguments) for case in part]
    factors = {
        name: np.repeat([each[name] for each in named], list(map(len, found)))
        for name in named[0]
        if all(name in each for each in named)
    }
    return pattern(flat(found), flat(expected), factors, max(case.atol for case in part))


def _factors(arguments: dict[str, Any]) -> dict[str, float]:
    """Return the numbers that can be made of a call's arguments, the simplest first."""
    simple: dict[str, float] = {}
    for name, value in sorted(arguments.items(), key=lambda each: -getattr(each[1], "ndim", 3)):
        if isinstance(value, int | float) and value > 0:
            simple[name] = value
        elif isinstance(value, np.ndarray) and value.ndim and value.size:
            simple[f"len({name})"] = len(value)
            simple |= {f"{name}.shape[1]": value.shape[1]} if value.ndim > 1 else {}
    factors = dict(simple)
    for name, value in simple.items():
        factors |= {f"{name}²": value**2, f"√{name}": value**0.5, f"2 · {name}": 2 * value}
    for (first, a), (second, b) in combinations(simple.items(), 2):
        factors |= {f"{first} · {second}": a * b, f"{first} / {second}": a / b}
    return factors


def rows_amiss(uneven: list[Case]) -> str:
    """Return the end of a sentence on results that are too long or too short."""
    case = uneven[0]
    noun = "rows" if case.found.ndim > 1 else "entries"
    sentence = f"has the wrong number of {noun}: {len(case.found)}, not {len(case.expected)}."
    short = len(case.found) < len(case.expected)
    for end, words in [
        (1, f"It starts rightly, and ends too {'early' if short else 'late'}."),
        (-1, f"It ends rightly, but its start is {'missing' if short else 'extra'}."),
    ]:
        rows = [zip(each.found[::end], each.expected[::end], strict=False) for each in uneven]
        if len(case.found) and all(agree(a, b, case.atol) for pairs in rows for a, b in pairs):
            return f"{sentence} {words}"
    return sentence


def wrong_region(part: list[Case]) -> tuple[str, Callable[[Case], Any]]:
    """Return words for the entries outside which every result is right, and a mask for them."""

    def rows(case: Case, index: Any) -> np.ndarray:
        mask = np.zeros(case.found.shape, dtype=bool)
        mask[index] = True
        return mask

    noun = "row" if part[0].found.ndim > 1 else "entry"
    regions: dict[str, Callable[[Case], Any]] = {
        f"in its first {noun}": lambda case: rows(case, 0),
        f"in its last {noun}": lambda case: rows(case, -1),
    }
    signs = {"zero": np.equal, "negative": np.less, "positive": np.greater}
    for name in part[0].arguments:
        for sign, test in signs.items():
            regions[f"where {name} is {sign}"] = (
                lambda case, name=name, test=test: test(case.arguments[name], 0)  # type: ignore[misc]
            )
    regions[f"after its second {noun}"] = lambda case: rows(case, np.s_[2:])
    regions[f"after its first {noun}"] = lambda case: rows(case, np.s_[1:])
    for words, mask in regions.items():
        masks = [trials.tried(mask, case) for case in part]
        if all(
            case.found.ndim and np.shape(inside) == case.found.shape and inside[case.wrong].all()
            for inside, case in zip(masks, part, strict=True)
        ) and not all(inside.all() for inside in masks):
            return words, mask
    return "", lambda case: ...
