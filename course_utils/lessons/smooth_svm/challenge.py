"""Notebook 2's challenge: tell right gradients from wrong ones, at any scale."""

from typing import Any

import numpy as np

from course_utils.lessons.levels import Budget, Challenge, Level, Problem, verdict

Fault = tuple[str, tuple[float, ...]]  # In words, and as a factor on each entry.

_DIM, _CALLS = 3, 30
_RIGHT = "a right gradient", (1, 1, 1)


def _problem(
    rng: np.random.Generator,
    fault: Fault,
    size: float = 1.0,
    units: tuple[float, ...] = (1, 1, 1),
    at_minimum: bool = False,
) -> Problem:
    """Return a smooth function of that size, whose gradient at x is its tilt, and a fault."""
    order = rng.permutation(_DIM)
    factors, unit = np.array(fault[1])[order], np.array(units, dtype=float)[order]
    centre, tilt = rng.uniform(1, 2, (2, _DIM)) * rng.choice([-1, 1], (2, _DIM))
    tilt = np.zeros(_DIM) if at_minimum else tilt
    A = np.eye(_DIM) + rng.uniform(-0.3, 0.3, (_DIM, _DIM))

    def fun(x: np.ndarray) -> float:
        z = x / unit - centre
        return float(size * (np.hypot(1, A @ z).sum() + tilt @ z))

    def grad(x: np.ndarray) -> np.ndarray:
        r = A @ (x / unit - centre)
        return factors * size * (r / np.hypot(1, r) @ A + tilt) / unit

    budget = Budget(_CALLS, "calls", _DIM)
    arguments = budget.metered(fun), budget.metered(grad), centre * unit
    return verdict(arguments, fault == _RIGHT, f"{fault[0]}, with f of size {size:g}")


def _level(title: str, sizes: tuple[float, float], *faults: Fault, **options: Any) -> Level:
    """Return a level with a right and a wrong gradient at each of two sizes, in random order."""

    def draw(rng: np.random.Generator) -> list[Problem]:
        cases = [(_RIGHT, size) for size in sizes] + list(zip(faults, sizes, strict=True))
        return [_problem(rng, *cases[i], **options) for i in rng.permutation(len(cases))]

    return Level(title, draw)


_DOUBLED = "a gradient that is twice too large", (2, 2, 2)
_FIRST = "a gradient with one entry 2% too large", (1.02, 1, 1)
_LAST = "a gradient with one entry 2% too small", (1, 1, 0.98)
_FLIPPED = "a gradient with the wrong sign in one entry", (1, -1, 1)
_EXTREMES, _UNITS = (1e-9, 1e9), (1e-6, 1, 1e6)

practice = Challenge(
    "gradient_is_right",
    [
        _level("ordinary sizes", (1, 3), _DOUBLED, _LAST),
        _level("a tiny or huge f", _EXTREMES, _LAST, _FLIPPED),
        _level("tiny and huge unknowns too", _EXTREMES, _LAST, _FIRST, units=_UNITS),
        _level("x at a minimum too", _EXTREMES, _LAST, _DOUBLED, units=_UNITS, at_minimum=True),
    ],
)
EXERCISES = [practice.exercise()]
