"""What the checks ask of every solver that takes a fixed number of steps."""

from collections.abc import Callable

import numpy as np

from course_utils.checks.probes import Function, Rule, formula, rule, shaped
from course_utils.lessons.descent.paths import PATH_HINT, start_amiss

PATH = shaped(lambda x0: (None, len(x0)), PATH_HINT)

SLOPE = formula("lambda x: x + 0.0")  # The gradient of a bowl around the origin.


def layout(solve: Callable[[Function, np.ndarray, int], np.ndarray]) -> list[Rule]:
    """Return the rules for a path's rows. `solve(solver, x0, steps)` descends to the origin."""
    start = np.array([4.0, -1.0])

    def rows(f: Function) -> str | None:
        if complaint := start_amiss(lambda steps: solve(f, start, steps), start, 2):
            return complaint
        for steps in (2, 0):
            if (count := len(solve(f, start, steps))) != steps + 1:
                return f"for {steps} steps the path has {count} rows. It needs x0, and one a step."
        if len(solve(f, 0 * start, 2)) != 3:
            return "it stops early where the gradient is zero. This solver has no stopping rule."
        return None

    return [rule(rows)]
