"""A failed test in words: for the student, who must learn nothing hidden, and for the marker."""

import builtins
import re
import traceback

from course_utils import guard
from course_utils.checks import CheckFailed
from course_utils.course.notebook import Cell
from course_utils.grading.denials import why_denied
from course_utils.grading.session import Session, cause
from course_utils.sandbox.process import Stopped
from course_utils.sandbox.wire import Broken
from course_utils.submissions.script import State


def is_students(failure: BaseException) -> bool:
    """Say whether the student's code raised this, and not the test."""
    return hasattr(failure, "student_origin")


def is_stub(failure: BaseException) -> bool:
    return isinstance(failure, NotImplementedError) or str(failure).startswith("○")


def diagnosis(exercise: str, failure: BaseException, defining_error: str | None) -> str:
    """Say why a visible check failed. `defining_error` is what the answer's own cell raised."""
    if defining_error and (is_stub(failure) or f"{exercise} is not defined" in str(failure)):
        return f"{exercise} was never defined. {defining_error}"
    if isinstance(failure, Broken):
        return f"{exercise} {cause(failure)}."
    if type(failure) is AssertionError and not is_students(failure):
        return str(failure) or "The check's assertion fails."  # An author's own check.
    text = str(failure) if isinstance(failure, CheckFailed) else guard.describe(failure)
    return text.removeprefix(f"✗ {exercise}: ").removeprefix("○ ")


def mistake(message: str) -> str:
    """Take the student's own code out of a diagnosis, so that equal mistakes can be counted."""
    return re.sub(r" at `.*?` in \S+:.*", ".", message.partition("\n")[0])


def without_values(failure: BaseException) -> str:
    """Say why a hidden test failed, with no word from it or from the student."""
    if not is_students(failure):
        return "It does not do what the docstring asks."
    kind = type(failure).__name__
    return f"It raised {kind if hasattr(builtins, kind) else 'an error'}."


def detail(cell: Cell, failure: BaseException | None) -> str:
    """Quote the line at which a hidden test failed, and its error, for the instructor alone."""
    if not failure or not cell.is_hidden or isinstance(failure, Broken):
        return ""
    frames = traceback.walk_tb(failure.__traceback__)
    lines = [number for frame, number in frames if frame.f_code.co_filename == "<test>"]
    if not lines:
        return ""
    line = cell.source.split("\n")[lines[-1] - 1].strip()
    return f"Line {lines[-1]}: {line}\n{type(failure).__name__}: {failure}"


def denials(failure: BaseException, session: Session, state: State) -> list[str]:
    """Say which limits and denials may lie behind a failure, each as the end of a sentence."""
    if isinstance(failure, Stopped):
        return [f"{failure}, which is the grader's limit"]
    # An answer that raises may lack what any statement left undone, and not just its own.
    places = state.run if is_students(failure) else state.needed
    errors = [f"{type(failure).__name__}: {failure}"]
    errors += [session.errors[place] for place in places if place in session.errors]
    stops = [session.stopped[place] for place in places if place in session.stopped]
    code = "\n".join(session.script.cells)
    denied = [why for error in errors if (why := why_denied(error, code))]
    return denied + [f"may need a statement that {why}" for why in stops]
