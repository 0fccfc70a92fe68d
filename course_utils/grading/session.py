"""A student's functions as the judge sees them. The process is replaced when it hangs or dies."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np

from course_utils.course.notebook import Notebook
from course_utils.course.settings import Grader
from course_utils.sandbox.process import Sandbox, Stopped, TimedOut
from course_utils.sandbox.wire import Broken
from course_utils.submissions.repair import OwnCell, Work

Functions = Mapping[str, Callable[..., Any]]

# In times the limit: after this much, only definitions are run, and after twice this, nothing.
_LOADING_BUDGET = 5


class TooSlow(BaseException):
    """The notebook cannot be loaded in a reasonable time, so it cannot be given a score."""


def cause(error: Broken) -> str:
    """Say, as the end of a sentence, why a process was lost."""
    return str(error) if isinstance(error, Stopped) else "ended its process, by an exit or a crash"


class Session:
    """`outputs` and `errors` are by index into `work.cells`, from the first complete load."""

    def __init__(
        self,
        notebook: Notebook,
        work: Work,
        modules: dict[str, bytes],
        limits: Grader,
        keep: list[str],
    ) -> None:
        self.outputs: dict[int, str] = {}
        self.errors: dict[int, str] = {}
        self.stops: list[str] = []
        self.borrowed: set[str] = set()  # The lent functions that were called since `begin`.
        setup = OwnCell(True, notebook.having("setup")[0].source, "")
        self._cells = {i: cell for i, cell in enumerate([setup, *work.cells], -1) if cell.is_code}
        self._modules, self._limits, self._keep = modules, limits, keep
        self._sandbox: Sandbox | None = None
        self._lent: list[str] = []
        self._skipped: set[tuple[int, int]] = set()  # (cell, statement); -1 is the whole cell.
        self._endless: set[str] = set()  # Functions that a stopped statement called.
        self._spent = 0.0

    def begin(self, lent: Functions, earlier: Functions) -> None:
        """Get ready for one test. Calls of the names in `lent` will go to those functions."""
        sandbox = self._sandbox or self._load()
        self.borrowed = set()
        sandbox.offered = {f"earlier.{name}": function for name, function in earlier.items()}
        sandbox.offered |= {name: partial(self._borrow, name, f) for name, f in lent.items()}
        sandbox.allow(self._limits.seconds)
        if list(lent) != self._lent:
            self._lent = list(lent)
            sandbox.call("lend", self._lent)

    def _borrow(self, name: str, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        self.borrowed.add(name)
        return function(*args, **kwargs)

    def proxy(self, name: str) -> Callable[..., Any]:
        """Return a function that calls the student's function `name`."""

        def call(*args: Any, **kwargs: Any) -> Any:
            assert self._sandbox
            arrays = [arg for arg in (*args, *kwargs.values()) if isinstance(arg, np.ndarray)]
            self._sandbox.largest_argument = max((array.size for array in arrays), default=0)
            return self._sandbox.call(name, *args, **kwargs)

        call.__name__ = name
        return call

    def close(self) -> None:
        """End the process. The next test starts another."""
        if self._sandbox:
            self._sandbox.close()
        self._sandbox, self._lent = None, []

    def _load(self) -> Sandbox:
        """Run the cells, starting again without each statement that hangs or ends the process."""
        while True:
            self._sandbox = sandbox = Sandbox(self._limits, self._modules)
            if all(self._run(sandbox, index, cell) for index, cell in self._cells.items()):
                return sandbox
            self.close()

    def _run(self, sandbox: Sandbox, index: int, cell: OwnCell) -> bool:
        limits, budget = self._limits, _LOADING_BUDGET * self._limits.seconds
        current: tuple[int, list[str]] = (-1, [])

        def may_run(statement: int, calls: list[str], is_definition: bool) -> bool:
            nonlocal current
            if statement <= current[0]:
                raise Broken
            current = (int(statement), [str(name) for name in calls])
            self._spent += sandbox.used()
            if self._spent > 2 * budget:
                raise TooSlow
            sandbox.allow(limits.seconds)
            affordable = self._spent < budget or (is_definition and not calls)
            return (
                affordable
                and (index, statement) not in self._skipped
                and not self._endless & set(calls)
            )

        if (index, -1) in self._skipped:
            return True
        sandbox.offered = {"may_run": may_run}
        try:
            sandbox.allow(limits.seconds)
            output, error = sandbox.call(
                "run_cell", cell.source, cell.original, self._keep, limits.output_characters
            )
            self._spent += sandbox.used()
        except Exception as failure:  # The cell could not even be parsed.
            output, error = "", type(failure).__name__
        except Broken as failure:
            self._skipped.add((index, current[0]))
            if isinstance(failure, TimedOut):
                self._endless.update(current[1])
            self._spent += limits.seconds * (1 if isinstance(failure, TimedOut) else 0.1)
            self.errors[index] = f"A statement {cause(failure)}, and was left out."
            self.stops.append(
                f"A statement at or after {cell.after or 'the top'} {cause(failure)}, and was "
                "left out."
            )
            return False
        self.outputs.setdefault(index, str(output)[: limits.output_characters + 100])
        self.errors.setdefault(index, str(error)[:400])
        return True
