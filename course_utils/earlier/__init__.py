"""The student's own functions from their other notebooks: `earlier.backtracking_descent(...)`.

They are read from the saved notebooks when they are called, by the grader's rules: an answer counts
as it stood at its check, or else as it was last defined, and among copies the better one counts.
"""

import io
import linecache
import re
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from IPython.core.getipython import get_ipython

from course_utils import checks, guard, needs
from course_utils.earlier._saved import Saved, near, script_of

_STUB = re.compile(r"\n\s+raise NotImplementedError(\(\))?\s*\Z")


@dataclass(frozen=True)
class _Answer:
    """What one saved notebook has under a name."""

    notebook: Saved
    function: Any
    fault: str  # Why it cannot be used, to follow the file's name. Empty if it can.
    is_started: bool = True


def __getattr__(name: str) -> Callable[..., Any]:
    if name.startswith("_"):
        raise AttributeError(name)

    # Nothing is read before the call, so that an explorer can be given a function that is missing.
    def call(*args: Any, **kwargs: Any) -> Any:
        return load(name)(*args, **kwargs)

    call.__name__ = name
    return call


def load(name: str) -> Callable[..., Any]:
    """Return the student's saved function `name`, or raise `guard.NotStarted` to say why not."""
    cell = getattr(get_ipython(), "execution_count", 0)
    # Solvers call this thousands of times, so the folders are looked at only twice a second.
    answer = _best(name, Path.cwd(), (cell, int(2 * time.monotonic())))
    waiting = f"This is waiting for {name}"
    if answer is None:
        home = checks.home(name)
        where = f"{home[0]}.ipynb" if home else "its own notebook"
        then = "save that in this folder or one beside it" if guard.timed else "hand that in"
        raise guard.NotStarted(name, f"{waiting}: finish it in {where}, and {then}.")
    if answer.fault:
        raise guard.NotStarted(name, f"{waiting}: {answer.fault}")
    if guard.timed and not isinstance(sys.stdout, io.StringIO):  # Not in the grader or a check.
        _announce(answer.notebook, cell)
    return answer.function


@lru_cache(maxsize=16)  # So that it prints once in a cell.
def _announce(notebook: Saved, cell: int) -> None:
    print(f"Using your answers in {notebook.name}.")


@lru_cache(maxsize=16)
def _best(name: str, folder: Path, moment: object) -> _Answer | None:
    """Return the answer of the best copy, among the nearest notebooks that have one at all."""
    untouched = None
    for notebooks in near(folder):
        answers = [answer for each in notebooks if (answer := _answer(each, name))]
        if len(worked := [answer for answer in answers if answer.is_started]) > 1:
            return max(worked, key=lambda answer: _merit(answer.notebook, name))
        if worked:
            return worked[0]
        untouched = untouched or next(iter(answers), None)
    return untouched


def _merit(notebook: Saved, name: str) -> tuple[int, bool, int, Path]:
    """Rank a copy by the checks that it passes, then by having the original name, then by age."""
    homes = filter(None, map(checks.home, [name, *_checks(notebook)]))
    stem, exercises = next(homes, ("", [name]))
    answers = [_answer(notebook, exercise) for exercise in exercises]
    passed = sum(1 for answer in answers if answer and not answer.fault)
    return passed, notebook.path.stem == stem, notebook.saved_at, notebook.path


def _checks(notebook: Saved) -> dict[str, int]:
    """Return the place of each function's first check."""
    calls = [re.fullmatch(r"check\((\w+)\)", each.text) for each in script_of(notebook)]
    return {call[1]: place for place, call in reversed([*enumerate(calls)]) if call}


@lru_cache(maxsize=128)
def _answer(notebook: Saved, name: str) -> _Answer | None:
    script = script_of(notebook)
    places = [place for place, statement in enumerate(script) if name in statement.binds]
    borrows = re.compile(rf"earlier\.{name}|^from course_utils\.earlier import").search
    if not places or any(borrows(script[place].text) for place in places):
        return None  # It has no such function, or borrows it too.
    # A later cell may reuse the name for a result.
    last = max((place for place in places if script[place].is_definition), default=places[-1])
    as_last_defined = [s for place, s in enumerate(script) if place <= last or place not in places]
    checked_at = _checks(notebook).get(name, 0)
    versions = [script[:checked_at]] if places[0] < checked_at else []
    versions.append(tuple(as_last_defined))

    answers = []
    for version in dict.fromkeys(
        tuple(version[place] for place in needs.needed(version, [name])) for version in versions
    ):
        if not (answer := _defined(notebook, name, version)).fault:
            return answer
        answers.append(answer)
    return max(answers, key=lambda answer: answer.is_started)


def _defined(notebook: Saved, name: str, statements: tuple[needs.Statement, ...]) -> _Answer:
    """Run the statements that a function needs, and try it. One that fails costs only itself."""
    namespace: dict[str, Any] = {"__name__": "__main__"}
    typo = setback = ""
    with needs.inside(notebook.path.parent):
        for statement in statements:
            label = f"<{notebook.path.name}, {abs(hash(statement.text)):x}>"
            linecache.cache[label] = 0, None, statement.text.splitlines(keepends=True), label
            try:
                guard.attempt(partial(exec, compile(statement.text, label, "exec"), namespace), 10)
            except SyntaxError as error:
                typo = f"it has a syntax error at `{(error.text or '').strip()}`: {error.msg}."
            except guard.Setback as error:
                setback = str(error)

    function, where = namespace.get(name), f"in {notebook.name},"
    definition = [statement.text for statement in statements if name in statement.binds][-1]
    is_checked = guard.timed and checks.home(name)  # The grader has tests of its own.
    fault = ""
    if not callable(function):
        fault = typo or setback or "it is not a function."
    elif is_checked and (failure := checks.failure(name, function)):
        fault = typo or f"it does not pass its check. {failure}"
    if _STUB.search(definition) and not typo and (fault or not is_checked):
        return _Answer(notebook, None, f"finish it {where} and save that.", is_started=False)
    return _Answer(notebook, function, fault and f"{where} {fault} Mend it there, and save.")
