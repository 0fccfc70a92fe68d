"""Run the source notebook's test cells against a student's functions, in a clean namespace."""

import builtins
import contextlib
import io
import re
import traceback
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from types import CodeType
from typing import Any

from course_utils import guard
from course_utils.checks import CheckFailed
from course_utils.course.errors import CourseError
from course_utils.course.notebook import Cell, Notebook
from course_utils.course.settings import Grader
from course_utils.grading.results import Verdict
from course_utils.grading.session import Functions, Session, cause
from course_utils.sandbox.process import TimedOut
from course_utils.sandbox.wire import Broken
from course_utils.submissions.repair import Work


@dataclass(frozen=True)
class Outcome:
    verdict: Verdict
    detail: str = ""  # For the instructor alone: it may quote a hidden test.
    hung: bool = False


@cache
def _compiled(source: str) -> CodeType:
    # With optimize=0, so that `python -O` cannot remove the tests' assertions.
    return compile(source, "<test>", "exec", dont_inherit=True, optimize=0)


def _namespace(notebook: Notebook, *roles: Any) -> dict[str, Any]:
    """Return new globals in which the source's setup cell has run, and the cells of `roles`."""
    namespace: dict[str, Any] = {"__name__": "judge"}
    for cell in notebook.having("setup", *roles):
        exec(_compiled(cell.source), namespace)
    return namespace


def _solutions(notebook: Notebook) -> Functions:
    """Return the source notebook's own answers. Its setup runs only if one is called."""
    namespace = cache(lambda: _namespace(notebook, "answer"))
    return {
        name: lambda *args, _name=name, **kwargs: namespace()[_name](*args, **kwargs)
        for name in notebook.exercises
    }


class Judge:
    """Judges one notebook of one student."""

    def __init__(
        self,
        notebook: Notebook,
        course: Sequence[Notebook],
        work: Work,
        modules: dict[str, bytes],
        limits: Grader,
    ) -> None:
        self.notebook, self.work = notebook, work
        self.earlier = {
            name: function
            for other in course[: course.index(notebook)]
            for name, function in _solutions(other).items()
        }
        provided = [name for name in _namespace(notebook) if not name.startswith("__")]
        self.session = Session(notebook, work, modules, limits, provided + notebook.exercises)

    def run(self) -> list[Outcome]:
        """Return the outcome of each test cell."""
        solutions = _solutions(self.notebook)
        outcomes: list[Outcome] = []
        guard.timed = False
        try:
            with (
                contextlib.redirect_stdout(io.StringIO()),
                warnings.catch_warnings(action="ignore"),
            ):
                for exercise in self.notebook.exercises:
                    outcomes += self._fairly(exercise, outcomes, solutions)
        finally:
            guard.timed = True
            self.session.close()
        return outcomes

    def _fairly(self, exercise: str, before: list[Outcome], solutions: Functions) -> list[Outcome]:
        """Test with right versions of the earlier answers that failed, so a mistake costs once.

        Their own tests are over by now, so nothing that is lent can earn their points.
        """
        failed = {o.verdict.exercise for o in before if not o.verdict.passed}
        outcomes = self._test(exercise, {name: solutions[name] for name in sorted(failed)})
        used = {name for outcome in outcomes for name in outcome.verdict.lent}
        endless = any(o.hung for o in outcomes + [o for o in before if o.verdict.exercise in used])
        if not used or endless or all(outcome.verdict.passed for outcome in outcomes):
            return outcomes
        # The function may be right with the student's own helper, wrong as that is by itself.
        attempts = outcomes, self._test(exercise, {})
        return max(
            attempts, key=lambda each: sum(o.verdict.points * o.verdict.passed for o in each)
        )

    def _test(self, exercise: str, lent: Functions) -> list[Outcome]:
        cells = self.notebook.tests(exercise)
        outcomes: dict[str, Outcome] = {}
        # The visible check tries everything at once, so it goes last: an endless loop on an edge
        # case then leaves the ordinary cases their points.
        for cell in sorted(cells, key=lambda cell: not cell.is_hidden):
            if hung := next((outcome for outcome in outcomes.values() if outcome.hung), None):
                verdict = replace(
                    hung.verdict, cell=cell.name, tested=cell.tested, points=cell.points
                )
                outcomes[cell.name] = replace(hung, verdict=verdict)
                continue
            outcome = self._run(cell, lent)
            if not cell.is_hidden and outcome.verdict.mistake and not outcome.hung:
                # The student reads this, so it comes from a process that saw no hidden input.
                self.session.close()
                outcome = self._run(cell, lent)
                self.session.close()  # Whatever it did to the process must not cost the next one.
            outcomes[cell.name] = outcome
        return [outcomes[cell.name] for cell in cells]

    def _run(self, cell: Cell, lent: Functions) -> Outcome:
        namespace = _namespace(self.notebook)
        namespace |= {name: self.session.proxy(name) for name in self.notebook.exercises}
        failure: BaseException | None = None
        try:
            self.session.begin(lent, self.earlier)
            exec(_compiled(cell.source), namespace)
        except Broken as error:
            failure = error
            self.session.close()
        except CourseError:
            raise
        except Exception as error:
            if isinstance(error, ImportError | NameError) and not hasattr(error, "student_origin"):
                raise CourseError(
                    f"The test {cell.name} cannot run: {error}. A test sees only the setup cell, "
                    "the exercises and its own imports."
                ) from None
            failure = error

        verdict = Verdict(
            cell.name,
            cell.exercise,
            cell.tested,
            cell.points,
            failure is None,
            lent=sorted(self.session.borrowed),
        )
        if failure is None:
            return Outcome(verdict)
        message = self._message(cell, failure)
        # Without the student's own code, equal mistakes have equal words and can be counted.
        counted = not cell.is_hidden or isinstance(failure, Broken)
        mistake = re.sub(r" at `.*?` in \S+:.*", ".", message) if counted else ""
        verdict = replace(
            verdict, message=message, mistake=mistake * (cell.exercise in self.work.answers)
        )
        return Outcome(verdict, _detail(cell, failure), isinstance(failure, TimedOut))

    def _message(self, cell: Cell, failure: BaseException) -> str:
        """Say why a test failed. For a hidden test, no word comes from it or from the student."""
        name = cell.exercise
        if name not in self.work.answers and not isinstance(failure, Broken):
            return "Not answered."
        if isinstance(failure, Broken):
            return f"{name} {cause(failure)}."
        if f"{name} is not defined" in str(failure):
            places = [i for i, own in enumerate(self.work.cells) if name in own.answers]
            why = "".join(self.session.errors.get(index, "") for index in places)
            return f"{name} was never defined. {why}".strip()
        if not cell.is_hidden:
            if type(failure) is AssertionError and not hasattr(failure, "student_origin"):
                return str(failure) or "The check's assertion fails."  # An author's own check.
            text = str(failure) if isinstance(failure, CheckFailed) else guard.describe(failure)
            return text.removeprefix(f"✗ {name}: ").removeprefix("○ ")
        if hasattr(failure, "student_origin"):
            kind = type(failure).__name__
            return f"It raised {kind if hasattr(builtins, kind) else 'an error'}."
        return "It does not do what the docstring asks."


def _detail(cell: Cell, failure: BaseException) -> str:
    lines = [
        n
        for frame, n in traceback.walk_tb(failure.__traceback__)
        if frame.f_code.co_filename == "<test>"
    ]
    if not cell.is_hidden or not lines or isinstance(failure, Broken):
        return ""
    line = cell.source.split("\n")[lines[-1] - 1].strip()
    return f"Line {lines[-1]}: {line}\n{type(failure).__name__}: {failure}"
