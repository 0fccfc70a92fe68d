"""Notebook 1's challenge: reach a target on badly scaled problems, within a budget."""

from typing import Any

import numpy as np

from course_utils.guard import Setback
from course_utils.lessons.levels import Budget, Challenge, Function, Level, Problem

_DIM, _GAP = 20, 1e-3


def _progress(seen: list[float], first: float) -> str:
    """Say how close an answer got, from the values of f that it saw."""
    lowest, target = np.fmin.accumulate([first, *seen]), _GAP * first
    if lowest[-1] <= target:
        return f"Evaluation {np.argmax(lowest <= target)} met the target, but it did not stop."
    return (
        f"From {first:.4g} at x0, its lowest f was {lowest[len(seen) // 2]:.4g} halfway "
        f"and {lowest[-1]:.4g} at the end, where the target is {target:.3g}."
    )


def _problem(rng: np.random.Generator, low: float, high: float, limit: int) -> Problem:
    """Return a well-conditioned bowl, with its unknowns in units from `low` to `high`."""
    units = low * (high / low) ** (rng.permutation(_DIM) / (_DIM - 1))
    coupling = rng.normal(scale=0.025, size=(_DIM, _DIM))
    A = np.eye(_DIM) + coupling + coupling.T
    centre = rng.uniform(1, 2, _DIM) * rng.choice([-1, 1], _DIM)

    mixing, shift, chain = A * units, A @ centre, A * units / 2

    def bowl(x: np.ndarray) -> tuple[float, np.ndarray]:
        z = mixing @ x - shift
        root = np.hypot(1, z)
        return float(z @ z / 2 + root.sum() - _DIM) / 2, (z + z / root) @ chain

    first = bowl(np.zeros(_DIM))[0]
    seen: list[float] = []

    def evaluate(x: np.ndarray) -> tuple[float, np.ndarray]:
        value, gradient = bowl(x)
        seen.append(value)
        return value, gradient

    budget = Budget(limit, "evaluations", _DIM, lambda: _progress(seen, first))
    arguments: tuple[Any, ...] = budget.metered(evaluate), np.zeros(_DIM), _GAP * first

    def judge(answer: Function) -> str:
        value = bowl(answer(*arguments))[0]
        if not value <= _GAP * first:
            raise Setback(
                f"it returns a point with f = {value:.3g}, not {_GAP * first:.3g} or less."
            )
        return f"reaches the target with {budget}."

    return Problem(arguments, (_DIM,), judge)


practice = Challenge(
    "reach_target",
    [
        Level("ordinary units", lambda rng: [_problem(rng, 0.8, 1.55, 100)]),
        Level(
            "one odd unit for all unknowns",
            lambda rng: [_problem(rng, 0.8 * unit, 1.55 * unit, 100) for unit in (1e-3, 1e3)],
        ),
        Level(
            "a unit of its own for each unknown",
            lambda rng: [_problem(rng, 0.01, 100, 60) for _ in range(2)],
        ),
    ],
)
EXERCISES = [practice.exercise()]
