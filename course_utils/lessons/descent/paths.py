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


def stepping(solve: Solve) -> list[Probe | Rule]:
    """Return the probes for the layout of the path and for its steps."""

    def path(f: Function, max_iter: int) -> np.ndarray:
        return solve(f, bowl_gradient(CURVATURE), START, max_iter, 1e-6)

    def layout(f: Function) -> str | None:
        rows = path(f, 3)
        if len(rows) > 2 and not np.ptp(rows[1:], axis=0).any():
            if np.array_equal(rows[-1], START):
                return "the path never leaves x0. Do you store the new point?"
            return (
                "the rows of the path repeat one point. Do you append one array again and again, "
                "and change it in place?"
            )
        if len(rows) == 0 or not np.array_equal(rows[0], START):
            return "the first row of the path is not x0. It must hold the start, before any step."
        return None

    return [
        rule(layout),
        Probe(
            "the number of steps, where only max_iter ends the run,",
            lambda f: [len(path(f, max_iter)) - 1 for max_iter in (1, 4)],
            "Count the rows: x0, and then one for each of the max_iter steps.",
        ),
        Probe(
            "the first step",
            lambda f: steps(path(f, 1), 1),
            "A step goes against the gradient, scaled by the step size and by nothing else.",
            {"the step size": 0.125, "the gradient's norm": np.hypot.reduce(CURVATURE * START)},
        ),
        Probe(
            "the first step is right, but what follows",
            lambda f: steps(path(f, 3), 3)[1:],
            "Does each step start from the latest point, with a new gradient and the right size?",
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
            "Test the gradient itself, at the current point, before you step or append.",
        ),
        Probe(
            "it stops rightly on a positive gradient, but on a negative one the number of steps",
            counts([-0.06]),
            "‖g‖∞ takes absolute values.",
        ),
        Probe(
            "it stops rightly in one dimension, but in several the number of steps",
            counts([0.04] * 9, [0.06, 0.01, -0.04, 0.0], [0.04, -0.06]),
            "Which norm do you compare with tol? ‖g‖∞ is the largest entry in absolute value.",
        ),
        Probe(
            "the number of steps, where ‖g‖∞ becomes exactly tol,",
            counts([0.5], tol=0.5),
            "The rule stops only strictly below tol.",
        ),
    ]
