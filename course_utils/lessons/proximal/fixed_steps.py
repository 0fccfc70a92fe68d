"""What the checks ask of every solver that takes a fixed number of steps."""

from collections.abc import Callable

import numpy as np

from course_utils.checks.probes import Function, Rule, formula, rule, shaped

PATH = shaped(lambda x0: (None, len(x0)), "Return the whole path, with one row for each point.")

SLOPE = formula("lambda x: x + 0.0")  # The gradient of a bowl around the origin.


def layout(solve: Callable[[Function, np.ndarray, int], np.ndarray]) -> list[Rule]:
    """Return the rules for a path's rows. `solve(solver, x0, steps)` descends to the origin."""
    start = np.array([4.0, -1.0])

    def rows(f: Function) -> str | None:
        path = solve(f, start, 2)
        if len(path) > 2 and not np.ptp(path[1:], axis=0).any():
            return (
                "the rows of the path repeat one point. Does each step start from the latest "
                "point, and make a new array?"
            )
        if len(path) == 0 or not np.array_equal(path[0], start):
            return "the first row of the path is not x0. It must hold the start, before any step."
        for steps in (2, 0):
            if (count := len(solve(f, start, steps))) != steps + 1:
                return f"for {steps} steps the path has {count} rows. It needs x0, and one a step."
        if len(solve(f, 0 * start, 2)) != 3:
            return "it stops early where the gradient is zero. This solver has no stopping rule."
        return None

    return [rule(rows)]
