"""Notebook 3's challenge: choose the steps from the problem, within a budget of subgradients."""

import numpy as np

from course_utils.guard import Setback
from course_utils.lessons.levels import Budget, Challenge, Function, Level, Problem

_DIM, _ROWS = 5, 40


def _problem(
    rng: np.random.Generator, gap: float, limit: int, distance: float = 1.0, slope: float = 1.0
) -> Problem:
    """Return the mean absolute error of a linear model that can fit its data exactly."""
    A = slope * rng.normal(size=(_ROWS, _DIM))
    start, direction = distance * rng.normal(size=(2, _DIM))
    best = start + distance * direction / np.linalg.norm(direction)

    def error(x: np.ndarray) -> float:
        return float(np.abs(A @ (x - best)).mean())

    budget, first = Budget(limit, "subgradients", _DIM), error(start)
    subgrad = budget.metered(lambda x: np.sign(A @ (x - best)) @ A / _ROWS)
    arguments = subgrad, start, distance * rng.uniform(1.2, 1.5), limit

    def judge(answer: Function) -> str:
        left = error(answer(*arguments)) / first
        if not left <= gap:
            raise Setback(f"it leaves {left:.2g} of the first gap, not {gap:g} or less.")
        return f"leaves {left:.2g} of the first gap, with {budget}."

    return Problem(arguments, (_DIM,), judge)


practice = Challenge(
    "minimize_kinked",
    [
        Level("a rough answer", lambda rng: [_problem(rng, 0.3, 20)]),
        Level(
            "any scale",
            lambda rng: [_problem(rng, 0.1, 20, 1e3, 1e2), _problem(rng, 0.1, 20, 1e-3, 1e-2)],
        ),
        Level("a precise answer", lambda rng: [_problem(rng, 1e-3, 50, 30.0, 0.2)]),
    ],
    seed=11,  # Hard enough that few answers pass in practice and then fail a hidden test.
)
EXERCISES = [practice.exercise()]
