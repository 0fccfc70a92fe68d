"""Notebook 5's challenge: a Newton step that survives a bad start and a singular Hessian."""

from collections.abc import Callable
from typing import Any

import numpy as np

from course_utils.guard import Setback
from course_utils.lessons.levels import Budget, Challenge, Function, Level, Problem

Loss = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray, np.ndarray]]

_DIM, _ROWS, _GAP, _VALUES = 4, 12, 1e-8, 50


def _hyperbola(r: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the values, slopes and curvatures of a loss that flattens out, but never quite."""
    root = np.hypot(1, r)
    return root - 1, r / root, root**-3


def _vee(r: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the same for a V with a rounded tip, whose arms have no curvature."""
    slope = np.clip(r, -1, 1)
    return slope * (r - slope / 2), slope, np.abs(r) < 1


def _problem(
    rng: np.random.Generator, loss: Loss, far: float, limit: int, curved: int | None = None
) -> Problem:
    """Return a badly conditioned regression, with residuals up to `far` at the start.

    `curved` is how many of them lie between -1 and 1 there, if that matters.
    """
    turn = np.linalg.qr(rng.normal(size=(_DIM, _DIM)))[0]
    plain, stretch = rng.normal(size=(_ROWS, _DIM)), np.geomspace(1, 30, _DIM)
    A, best = plain * stretch @ turn, rng.normal(size=_DIM)
    while True:
        offset = rng.normal(size=_DIM) / stretch @ turn
        offset *= far / np.abs(A @ offset).max()
        if curved in (None, np.sum(np.abs(A @ offset) < 1)):
            break

    def objective(x: np.ndarray) -> float:
        return float(loss(A @ (x - best))[0].sum())

    def arguments(x: np.ndarray) -> tuple[Any, ...]:
        _, slopes, curvatures = loss(A @ (x - best))
        fun = Budget(_VALUES, "calls of fun in one step", _DIM).metered(objective)
        return fun, x, slopes @ A, A.T * curvatures @ A

    def judge(answer: Function) -> str:
        x, steps = best + offset, 0
        first = objective(x)
        while not (value := objective(x)) <= _GAP:
            if not value <= 1e6 * first:
                raise Setback(f"step {steps} takes f from {first:.3g} at first to {value:.3g}.")
            if steps == limit:
                raise Setback(f"f is still {value:.2g} above its minimum after {limit} steps.")
            x, steps = answer(*arguments(x)), steps + 1
        return f"reaches the minimum with {steps} of {limit} steps."

    return Problem(arguments(best + offset), (_DIM,), judge)


practice = Challenge(
    "safe_newton_step",
    [
        Level("a good start", lambda rng: [_problem(rng, _hyperbola, 0.5, 10)]),
        Level("a bad start", lambda rng: [_problem(rng, _hyperbola, 20, 30)]),
        Level(
            "a singular Hessian",
            lambda rng: [_problem(rng, _vee, 15, 30, curved) for curved in (0, 2)],
        ),
    ],
)
EXERCISES = [practice.exercise()]
