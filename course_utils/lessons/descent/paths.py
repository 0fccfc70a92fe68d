"""Probes for every solver that returns a path, run on a bowl whose gradient is curvature · x."""

from collections.abc import Callable

import numpy as np

from course_utils.checks.probes import Function, Probe, Rule, formula, limited, rule
from course_utils.guard import Setback

# Runs the solver with a fixed step of 0.125, given (solver, gradient, x0, max_iter, tol).
Solve = Callable[[Function, Function, np.ndarray, int, float], np.ndarray]

CURVATURE = np.array([1.0, 2.0, 3.0])
START = np.array([4.0, 1.0, 2.0])
PATH_HINT = "Return the whole path, with one row for each point."


def bowl_gradient(curvature: np.ndarray | float) -> Function:
    gradient = formula("lambda x: c * x", c=curvature)
    return limited(gradient, "Does max_iter end the loop?", name="the gradient")


def steps(path: np.ndarray, count: int) -> np.ndarray:
    """Return the first `count` steps of a path that was meant to have that many."""
    if len(path) <= count:
        raise Setback(
            f"it stops after {len(path) - 1} steps, short of max_iter and far from any minimum. "
            "What else ends your loop, or counts against max_iter?"
        )
    return np.diff(path, axis=0)[:count]


def start_amiss(path: Callable[[int], np.ndarray], x0: np.ndarray, count: int) -> str | None:
    """Say what is wrong with the first rows of `path(count)`, a run of that many steps."""
    rows = path(count)
    repeats = len(rows) > 2 and not np.ptp(rows[1:], axis=0).any()
    # A solver that is stuck repeats a point too, but the same one however long it runs.
    if repeats and not np.array_equal(path(count + 1)[:2], rows[:2]):
        return (
            "the rows of the path repeat one point, the last. Store a new array in each step: "
            "one that is changed in place changes in every row."
        )
    if len(rows) == 0 or not np.array_equal(rows[0], x0):
        return (
            "the first row of the path is not x0. It must hold the start, and keep it to the end."
        )
    return None


def stepping(solve: Solve, where: str = "") -> list[Probe | Rule]:
    """Return the probes for a path's layout and steps. `where` says how `solve` calls."""

    def path(f: Function, max_iter: int) -> np.ndarray:
        return solve(f, bowl_gradient(CURVATURE), START, max_iter, 1e-6)

    def layout(f: Function) -> str | None:
        return start_amiss(lambda max_iter: path(f, max_iter), START, 3)

    return [
        rule(layout),
        Probe(
            "the number of steps, where only max_iter should end the run,",
            lambda f: [len(path(f, max_iter)) - 1 for max_iter in (1, 4)],
            "The gradient is far from zero here, so the path holds x0 and then one row for "
            "each of the max_iter steps.",
        ),
        Probe(
            f"{where}the first step",
            lambda f: steps(path(f, 1), 1),
            "It should be the negative gradient, scaled by the given step size and by nothing "
            "else.",
            {"the step size": 0.125, "the gradient's norm": np.hypot.reduce(CURVATURE * START)},
        ),
        Probe(
            f"{where}what follows the first step",
            lambda f: steps(path(f, 3), 3)[1:],
            "Each step starts from the latest point, with the gradient there, and here with "
            "the same step size.",
        ),
        Probe(
            "the number of steps at max_iter = 0",
            lambda f: len(path(f, 0)) - 1,
            "The path is then x0 alone.",
        ),
    ]


def stopping(solve: Solve) -> list[Probe | Rule]:
    """Return the probes for the rule "before each step, stop if ‖g‖∞ < tol"."""

    def counts(*starts: list[float], tol: float = 0.1) -> Function:
        # With this curvature, each step halves the gradient. The runs are short, since every
        # call of the gradient has its price under the grader.
        return lambda f: [
            len(solve(f, bowl_gradient(4.0), np.array(x0), 60, tol)) - 1 for x0 in starts
        ]

    def padded(f: Function) -> str | None:
        path = solve(f, bowl_gradient(4.0), np.full(1, 0.04), 60, 0.1)
        if len(path) > 30 and not path[30:].any():
            return "the path ends in rows of zeros. Cut it off where the method stops."
        return None

    return [
        rule(padded),
        Probe(
            "the number of steps until the gradient is below tol",
            counts([0.06], [0.22], [0.01]),
            "The last row of the path should be the first point, x0 included, whose gradient "
            "has ‖g‖∞ < tol.",
        ),
        Probe(
            "for a negative gradient, the number of steps until it stops",
            counts([-0.06]),
            "‖g‖∞ takes absolute values.",
        ),
        Probe(
            "in several dimensions, the number of steps until it stops",
            counts([0.04] * 9, [0.06, 0.01, -0.04, 0.0], [0.04, -0.06]),
            "Which norm do you compare with tol? ‖g‖∞ is the largest entry in absolute value.",
        ),
        Probe(
            "the number of steps, where ‖g‖∞ becomes exactly tol,",
            counts([0.5], tol=0.5),
            "The rule stops only strictly below tol.",
        ),
    ]
