"""The visible checks. They compare a function with recorded results, and so hold no solution."""

import sys
import textwrap
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from course_utils import guard, lessons
from course_utils.checks import calls, watchdog
from course_utils.checks.examine import Failure, examine
from course_utils.checks.recordings import Notebook, notebook_of, notebooks

__all__ = ["CheckFailed", "begin", "check", "failure", "home", "progress"]


class CheckFailed(guard.Setback):
    """A line on what is wrong, then a call that shows it. As an error, Validate reports it."""

    def _render_traceback_(self) -> list[str]:
        # JupyterLab would break a long line in the middle of a word.
        line, *rest = str(self).split("\n")
        return ["\n".join([textwrap.fill(line, 90, subsequent_indent="  "), *rest])]


def check(function: Callable[..., Any]) -> None:
    """Print a tick if `function` solves its exercise, or raise what is wrong."""
    # The name in the notebook counts: a lambda or a decorated function has another __name__.
    namespace = sys._getframe(1).f_globals
    own_name, known = getattr(function, "__name__", ""), notebooks()
    names = [name for each in known.values() for name in each if namespace.get(name) is function]
    name = own_name if own_name in names or not names else names[0]
    notebook = notebook_of(namespace, name, known)
    if not callable(function):
        raise CheckFailed("There is no check for this. Pass an exercise's function, uncalled.")
    if name not in notebook or notebook[name].parameters is None:
        raise CheckFailed(
            f"There is no check for {name or 'this'}. Has it the exercise's name? If the notebook "
            "came with a folder `lessons`, that belongs beside it."
        )
    if found := examine(notebook[name], function):
        raise CheckFailed(_message(notebook, name, function, found))
    print(f"✓ {name} passes.")


check.arguments = calls.kept  # type: ignore[attr-defined]


def failure(name: str, function: Callable[..., Any]) -> str:
    """Return the first line of the failed check of `name`, or nothing if none fails."""
    notebook = notebook_of(getattr(function, "__globals__", {}), name)
    if name not in notebook or notebook[name].parameters is None:
        return ""
    found = examine(notebook[name], function)
    return _message(notebook, name, function, found).partition("\n")[0] if found else ""


def home(name: str) -> tuple[str, list[str]] | None:
    """Return the name of a notebook with the exercise `name`, and the names of its exercises."""
    return next(((stem, list(each)) for stem, each in notebooks().items() if name in each), None)


def _message(notebook: Notebook, name: str, function: Any, failure: Failure) -> str:
    if isinstance(stub := failure.setback, guard.NotStarted):
        if stub.function != name and stub.function in notebook:
            return f"○ {name} is waiting for {stub.function}."
        return f"○ {stub}" if stub.function else f"○ {name} is not started."
    if chain := _faulty_helpers(notebook, name, function):
        calls = ", which calls ".join(chain)
        return f"✗ {name}: it calls {calls}, which fails its own check. Mend that first."
    return f"✗ {name}: {failure.setback}\n\n{failure.details}".strip()


def _faulty_helpers(notebook: Notebook, name: str, function: Any) -> list[str]:
    """Return a failing earlier exercise that `function` calls, one that this calls, and so on."""
    called = getattr(getattr(function, "__code__", None), "co_names", ())
    for earlier in list(notebook)[: list(notebook).index(name)]:
        helper = function.__globals__.get(earlier) if earlier in called else None
        if helper and _sign(notebook, earlier, helper) == "✗":
            return [earlier, *_faulty_helpers(notebook, earlier, helper)]
    return []


def _sign(notebook: Notebook, name: str, function: Any) -> str:
    if notebook[name].parameters is None:
        return "?"
    if not callable(function):
        return "○"
    failure = examine(notebook[name], function)
    return "✓" if not failure else "○" if failure.kind == "stub" else "✗"


def progress(namespace: Mapping[str, Any]) -> None:
    """Check every exercise of the notebook whose `globals()` is given, and print a summary."""
    notebook = notebook_of(namespace)
    typed = "\n".join(cell for cell in namespace.get("In", ()) if isinstance(cell, str))
    # Not every edition of a notebook has its challenge.
    rows = {
        name: _sign(notebook, name, namespace.get(name))
        for name, each in notebook.items()
        if not each.is_challenge or name in namespace or f"def {name}(" in typed
    }
    if not any(name in namespace for name in rows):
        print("No exercise is defined yet. Run the cells above, and then this one.")
        return
    signs = [sign for sign in rows.values() if sign != "?"]
    print(f"{signs.count('✓')} of {len(signs)} checks pass   (✓ passes, ✗ needs work, ○ to do)")
    for name, sign in rows.items():
        print(f"  {sign} {name}" + ("   (see the cell below it)" if sign == "?" else ""))
    print("This leaves out the hidden tests and the written questions. Have you answered those?")


def begin() -> None:
    """Find the notebook's lessons, and let an unfinished or endless answer end in a sentence."""

    def waiting(shell: Any, kind: type, error: BaseException, *_: Any, **__: Any) -> None:
        function, line = guard.origin(error)
        if isinstance(error, guard.NotStarted):
            print(f"○ {error}")
        elif function in ("", "<module>"):
            print("○ This cell is waiting for your code.")
        else:
            print(
                f"○ {guard.unfinished(error)}"
                if line
                else f"○ This cell is waiting for {function}."
            )

    # IPython is slow to import, and is there already wherever it matters.
    if "IPython" in sys.modules and (shell := sys.modules["IPython"].get_ipython()):
        shell.set_custom_exc((NotImplementedError, guard.NotStarted), waiting)
        if not lessons.own:
            lessons.use(Path.cwd())
        watchdog.install(shell)
