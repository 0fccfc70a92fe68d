"""A student's functions as the judge sees them, in a process that is brought to a given state."""

import inspect
import sys
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np

from course_utils.course.settings import Grader
from course_utils.grading.denials import is_borrowed, why_denied
from course_utils.sandbox.process import Sandbox, Stopped, TimedOut
from course_utils.sandbox.wire import BORROWED, Broken
from course_utils.submissions.script import Places, Script, State

Functions = Mapping[str, Callable[..., Any]]

# In times the limit: after the first, experiments get a tenth of it; after the second, all ends.
_EXPERIMENTS, _EVERYTHING = 5, 30


class TooSlow(BaseException):
    """The notebook cannot be loaded in a reasonable time, so it cannot be given a score."""


def cause(error: Broken) -> str:
    """Say, as the end of a sentence, why a process was lost."""
    return str(error) if isinstance(error, Stopped) else "ended its process, by an exit or a crash"


class Session:
    """One notebook's process. It is replaced when it hangs or dies, or has run too far."""

    def __init__(
        self,
        script: Script,
        file: str,
        files: Mapping[str, bytes],
        limits: Grader,
        earlier: Functions,
    ) -> None:
        self.script = script
        self.errors: dict[int, str] = {}  # Of the statements that this process has run.
        self.stopped: dict[int, str] = {}  # Why each of these statements is left out for good.
        self.borrowed: set[str] = set()  # The lent functions that were called since `begin`.
        self.echo = False  # Whether to print what the student's functions print.
        self._start = partial(Sandbox, limits, files, file, list(earlier))
        self._earlier = {f"earlier.{name}": function for name, function in earlier.items()}
        self._limits = limits
        self._sandbox: Sandbox | None = None
        self._state: State | None = None
        self._lent: list[str] = []
        self._signatures: dict[str, inspect.Signature | None] = {}
        self._spent = 0.0

    def begin(self, exercise: str, state: State, lent: Functions, share: float) -> None:
        """Get ready for a test with this share of the time. Calls of `lent` go to the judge."""
        sandbox = self._reach(state)
        self.borrowed = set()
        sandbox.offered = self._earlier | {n: partial(self._borrow, n, f) for n, f in lent.items()}
        sandbox.allow(share * self._limits.seconds)
        self._lend(sandbox, list(lent))
        if exercise not in self._signatures:
            self._signatures[exercise] = _signature(sandbox.call("#describe", exercise))
        if self.echo:
            sandbox.call("#printed")

    def proxy(self, name: str) -> Callable[..., Any]:
        """Return a function that calls the student's function `name`."""

        def call(*args: Any, **kwargs: Any) -> Any:
            assert self._sandbox
            arrays = [arg for arg in (*args, *kwargs.values()) if isinstance(arg, np.ndarray)]
            self._sandbox.largest_argument = max((array.size for array in arrays), default=0)
            try:
                result = self._sandbox.call(name, *args, **kwargs)
            except Exception:
                self._echo()
                raise
            self._echo()
            return result

        call.__name__ = name
        if signature := self._signatures.get(name):
            vars(call)["__signature__"] = signature
        return call

    def close(self) -> None:
        """End the process. The next test starts another."""
        if self._sandbox:
            self._sandbox.close()
        self._sandbox, self._state, self._lent = None, None, []

    def _echo(self) -> None:
        if self.echo and self._sandbox:
            sys.stdout.write(str(self._sandbox.call("#printed")))

    def _borrow(self, name: str, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        self.borrowed.add(name)
        return function(*args, **kwargs)

    def _lend(self, sandbox: Sandbox, names: list[str]) -> None:
        if names != self._lent:
            self._lent = names
            sandbox.call("#lend", {name: self.script.notebook.parameters[name] for name in names})

    def _reach(self, state: State) -> Sandbox:
        """Go on from the present state if that leads there, and else start again."""
        while True:
            if self._sandbox and self._state == state:
                return self._sandbox
            if not (self._sandbox and self._state and _leads_to(self._state, state)):
                self.close()
                self._sandbox, self.errors = self._start(state.whole), {}
            done = len(self._state.run) if self._state else 0
            self._signatures = {}
            self._sandbox.offered = dict(self._earlier)
            self._sandbox.allow(self._limits.seconds)
            self._lend(self._sandbox, [])
            if self._run_all(self._sandbox, state, state.run[done:]):
                self._state = state
            else:
                self.close()

    def _run_all(self, sandbox: Sandbox, state: State, places: Places) -> bool:
        """Run statements, unless one loses the process: that one is left out from now on."""
        ended = None  # The cell that an error has ended, as in a kernel. A denial ends none.
        for place in places:
            statement, cell = self.script.statements[place], self.script.cell_of[place]
            if self._spent > _EVERYTHING * self._limits.seconds:
                raise TooSlow
            if cell == ended or place in self.stopped:
                continue
            if is_borrowed(statement.text):
                self.errors[place] = f"ImportError: the provided solver {BORROWED}"
                continue
            seconds = self._limits.seconds
            is_experiment = not statement.is_definition and place not in state.needed
            if state.whole and is_experiment and self._spent > _EXPERIMENTS * seconds:
                seconds /= 10
            sandbox.allow(seconds)
            try:
                error = sandbox.call("#run", statement.text, state.whole, state.forgiving)
                if not statement.is_definition and place in self.script.own:
                    sandbox.check_holdings()
            except (Broken, Exception) as failure:
                self.stopped[place] = cause(failure if isinstance(failure, Broken) else Broken())
                self._spent += seconds if isinstance(failure, TimedOut) else seconds / 10
                return False
            self._spent += sandbox.used()
            if error:
                self.errors[place] = str(error)[:400]
                if state.whole and not why_denied(self.errors[place], statement.text):
                    ended = cell
        return True


def _leads_to(now: State, then: State) -> bool:
    same_rules = (now.whole, now.forgiving) == (then.whole, then.forgiving)
    return same_rules and then.run[: len(now.run)] == now.run


def _signature(described: Any) -> inspect.Signature | None:
    """Rebuild a signature from the other side's words, which may be anything."""
    try:
        return inspect.Signature(
            [
                inspect.Parameter(name, kind, default=_default(*default))
                for name, kind, *default in described
            ]
        )
    except TypeError, ValueError, LookupError:
        return None


def _default(is_plain: bool | None = None, value: object = None) -> object:
    if is_plain is None:
        return inspect.Parameter.empty
    return value if is_plain and isinstance(value, int | float | str | None) else ...
