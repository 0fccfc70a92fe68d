"""The visible checks. They compare a function with recorded results, and so hold no solution."""

import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from IPython.core.getipython import get_ipython

from course_utils import guard, lessons, recorded
from course_utils.checks.probes import Exercise

__all__ = ["CheckFailed", "begin", "check", "progress", "recordings"]

_NOTEBOOKS = [module.EXERCISES for module in lessons.modules("checks")]
_RECORDING = Path(__file__).with_name("checks.npz")
_EXERCISES = {exercise.name: exercise for notebook in _NOTEBOOKS for exercise in notebook}


class CheckFailed(guard.Setback):
    """The one line that a failed check shows. It is an error, so that Validate reports it."""


def check(function: Callable[..., Any]) -> None:
    """Print a tick if `function` solves its exercise, or raise one line on what is wrong."""
    # The name in the notebook counts: a lambda or a decorated function has another __name__.
    notebook = sys._getframe(1).f_globals
    own_name = getattr(function, "__name__", "")
    names = [name for name in _EXERCISES if notebook.get(name) is function]
    name = own_name if own_name in names or not names else names[0]
    if name not in _EXERCISES:
        raise CheckFailed("There is no check for this. Pass an exercise's function, uncalled.")
    if failure := _failure(_EXERCISES[name], function):
        raise CheckFailed(failure)
    print(f"✓ {name} passes.")


def _failure(exercise: Exercise, function: Callable[..., Any]) -> str:
    """Return the line for a function that fails its check, and nothing for one that passes."""
    name = exercise.name
    try:
        guard.attempt(lambda: exercise.examine(function, recorded.load(_RECORDING)))
    except guard.NotStarted as stub:
        if stub.function not in (name, "") and stub.function in _EXERCISES:
            return f"○ {name} is waiting for {stub.function}."
        return f"○ {name} is not started."
    except guard.Setback as setback:
        if called := _faulty_call(name, function):
            return f"✗ {name}: it calls {called}, which fails its own check. Mend that first."
        return f"✗ {name}: {setback}"
    return ""


def _faulty_call(name: str, function: Callable[..., Any]) -> str:
    """Return an earlier exercise that `function` calls and that fails its check, if any."""
    if not hasattr(function, "__code__"):
        return ""
    for earlier in list(_EXERCISES)[: list(_EXERCISES).index(name)]:
        called = earlier in function.__code__.co_names and function.__globals__.get(earlier)
        if called and _failure(_EXERCISES[earlier], called):
            return earlier
    return ""


def progress(namespace: Mapping[str, Any]) -> None:
    """Check every exercise of the notebook whose `globals()` is given, and print a summary."""
    notebook = max(_NOTEBOOKS, key=lambda exercises: sum(e.name in namespace for e in exercises))
    rows = {}
    for exercise in notebook:
        function = namespace.get(exercise.name)
        rows[exercise.name] = (_failure(exercise, function) or "✓")[0] if function else "○"
    passed = list(rows.values()).count("✓")
    print(f"{passed} of {len(rows)} checks pass   (✓ passes, ✗ needs work, ○ to do)")
    for name, sign in rows.items():
        print(f"  {sign} {name}")
    print("This leaves out the hidden tests and the written questions. Have you answered those?")


def begin() -> None:
    """Make a cell that reaches an unfinished exercise say so in one line, with no traceback."""

    def waiting(shell: Any, kind: type, error: BaseException, *_: Any, **__: Any) -> None:
        if isinstance(error, guard.NotStarted):
            print(f"○ {error}")
        else:
            function = guard.origin(error)[0]
            what = "your code" if function in ("", "<module>") else function
            print(f"○ This cell is waiting for {what}.")

    if shell := get_ipython():
        shell.set_custom_exc((NotImplementedError, guard.NotStarted), waiting)


def recordings(functions: Mapping[str, Callable[..., Any]]) -> dict[Path, dict[str, Any]]:
    """Return what the build records for the checks, given right answers by name."""
    arrays: dict[str, Any] = {}
    for name, exercise in _EXERCISES.items():
        arrays |= exercise.record(functions[name])
    return {_RECORDING: arrays}
