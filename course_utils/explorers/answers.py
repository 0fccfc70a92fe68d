"""Calls to the student's functions, with every result checked before anything is built on it."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from course_utils.guard import NotStarted, Setback, as_array


class Answers:
    """The student's functions by name. After an exception, `running` says which were under way.

    `pause` is called before each of them, so that work which is done in advance can give way.
    """

    def __init__(self, functions: Mapping[str, Callable | None]) -> None:
        self._functions = functions
        self.pause: Callable[[], None] = lambda: None
        self.running: list[str] = []

    def call(self, name: str, read: Callable[[Any], np.ndarray], *arguments: Any) -> np.ndarray:
        """Call a function, and let `read` turn its result into an array, which must be finite."""
        function = self._functions.get(name)
        if function is None:
            raise NotStarted(name)
        self.pause()
        self.running.append(name)
        # Copies, so that a function which changes its arguments cannot spoil the next call.
        result = read(function(*[a.copy() if type(a) is np.ndarray else a for a in arguments]))
        if not np.isfinite(result).all():
            kind = "NaN" if np.isnan(result).any() else "inf"
            raise Setback(
                f"the result holds {kind}. Do the steps diverge, does a number overflow, "
                "or is something divided by zero?"
            )
        self.running.pop()
        return result

    def array(self, name: str, shape: tuple[int, ...], *arguments: Any) -> np.ndarray:
        return self.call(name, lambda result: as_array(result, shape), *arguments)

    def number(self, name: str, *arguments: Any) -> float:
        return float(self.array(name, (), *arguments))

    def path(self, name: str, shape: tuple[int, int], *arguments: Any) -> np.ndarray:
        """Call a solver. If it stops early, its last row is repeated to fill `shape`."""
        rows, columns = shape

        def read(result: Any) -> np.ndarray:
            path = as_array(result, (None, columns), "the path")
            if not 0 < len(path) <= rows:
                raise Setback(
                    f"the path has {len(path)} rows, where max_iter = {rows - 1} allows "
                    f"1 to {rows}."
                )
            return fill(path, rows)

        return self.call(name, read, *arguments)


def fill(rows: np.ndarray, length: int) -> np.ndarray:
    """Cut `rows` to `length`, or repeat the last one until there are that many."""
    return rows[np.minimum(np.arange(length), len(rows) - 1)]
