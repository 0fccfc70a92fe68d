"""Run the source notebook's test cells against a student's functions, in a clean namespace."""

import contextlib
import io
import warnings
from dataclasses import dataclass, replace

from course_utils import guard, needs
from course_utils.course.errors import CourseError
from course_utils.course.notebook import Cell, Notebook
from course_utils.grading import failures
from course_utils.grading.author_code import compiled, namespace, solutions
from course_utils.grading.results import Verdict
from course_utils.grading.session import Functions, Session, cause
from course_utils.sandbox.process import TimedOut
from course_utils.sandbox.wire import Broken
from course_utils.submissions.script import State


@dataclass(frozen=True)
class Trial:
    """One exercise's tests, in one state of the notebook."""

    state: State
    lent: Functions
    answer: str  # The student's cell that defines the function, if there is one.
    failures: dict[str, BaseException | None]  # By test cell.
    borrowed: dict[str, list[str]]  # The lent functions that each test cell came to call.
    denials: list[str]
    points: float

    @property
    def passed(self) -> bool:
        return not any(self.failures.values())

    @property
    def hung(self) -> bool:
        return any(isinstance(failure, TimedOut) for failure in self.failures.values())


@dataclass(frozen=True)
class Judgement:
    """What counts for one exercise."""

    answer: str
    verdicts: list[Verdict]
    details: dict[str, str]  # By test cell, and for the instructor alone: they quote hidden tests.
    denials: list[str]


class Judge:
    """Judges one notebook of one student."""

    def __init__(self, notebook: Notebook, session: Session) -> None:
        self._notebook, self._session, self._script = notebook, session, session.script
        self._solutions = solutions(notebook)
        self._counted: dict[str, Trial] = {}

    def run(self) -> dict[str, Judgement]:
        guard.timed = False
        try:
            with (
                contextlib.redirect_stdout(io.StringIO()),
                warnings.catch_warnings(action="ignore"),
                needs.inside(self._notebook.folder),
            ):
                self._setup = namespace(self._notebook)
                return {name: self._judge(name) for name in self._notebook.exercises}
        finally:
            guard.timed = True
            self._session.close()

    def _judge(self, exercise: str) -> Judgement:
        """Try the answer in each state until it passes. The best result counts."""
        trials = []
        for state in self._script.states(exercise):
            trials.append(self._fairly(exercise, state))
            if trials[-1].passed:
                break
        # Of equal ones, the student is told about the one that they saw at their check.
        self._counted[exercise] = best = max(
            trials, key=lambda t: (t.points, bool(t.answer), not t.state.forgiving, t.state.whole)
        )
        cells = self._notebook.tests(exercise)
        verdicts = [self._verdict(cell, best) for cell in cells]
        details = {cell.name: failures.detail(cell, best.failures[cell.name]) for cell in cells}
        denials = [] if best.passed else [f"{exercise} {why}." for why in best.denials]
        return Judgement(best.answer, verdicts, details, denials)

    def _fairly(self, exercise: str, state: State) -> Trial:
        """Test with right versions of earlier answers that failed, or have been changed since.

        So a mistake costs once. Their own tests are over, so nothing lent can earn their points.
        """
        lent = {
            name: self._solutions[name]
            for name, trial in sorted(self._counted.items())
            if not trial.passed or self._script.needed([name], state.end) != trial.state.needed
        }
        trial = self._try(exercise, state, lent)
        used = [self._counted[name] for names in trial.borrowed.values() for name in names]
        if trial.passed or not used or any(each.hung for each in [trial, *used]):
            return trial
        # The function may be right with the student's own helper, wrong as that is by itself.
        return max(trial, self._try(exercise, state, {}), key=lambda each: each.points)

    def _try(self, exercise: str, state: State, lent: Functions) -> Trial:
        cells = self._notebook.tests(exercise)
        if not self._script.may_answer(exercise, state):
            return Trial(state, lent, "", {c.name: NotImplementedError() for c in cells}, {}, [], 0)
        failed: dict[str, BaseException | None] = {}
        borrowed, denials = {}, []
        failure: BaseException | None = None
        # The visible check tries everything at once, so it goes last: an endless loop on an edge
        # case then leaves the ordinary cases their points.
        for cell in sorted(cells, key=lambda cell: not cell.is_hidden):
            if not isinstance(failure, TimedOut):  # An answer that hangs is waited for once.
                failure = self._test(cell, state, lent)
            failed[cell.name], borrowed[cell.name] = failure, sorted(self._session.borrowed)
            if failure:
                denials += failures.denials(failure, self._session, state)
        points = sum(cell.points for cell in cells if not failed[cell.name])
        answer = self._script.definition(exercise, state)
        return Trial(state, lent, answer, failed, borrowed, list(dict.fromkeys(denials)), points)

    def _test(
        self, cell: Cell, state: State, lent: Functions, share: float = 1.0
    ) -> BaseException | None:
        """Run one test cell, and return why it failed."""
        session = self._session
        try:
            session.begin(cell.exercise, state, lent, share)
            answers = {name: session.proxy(name) for name in self._notebook.exercises}
            exec(compiled(cell.source), self._setup | answers)
        except Broken as error:
            session.close()
            return error
        except CourseError:
            raise
        except Exception as error:
            if isinstance(error, ImportError | NameError) and not failures.is_students(error):
                raise CourseError(
                    f"The test {cell.name} cannot run: {error}. A test sees only the setup cell, "
                    "the exercises and its own imports."
                ) from None
            return error
        return None

    def _verdict(self, cell: Cell, trial: Trial) -> Verdict:
        lent = [n for n in trial.borrowed.get(cell.name, []) if not self._counted[n].passed]
        failure = trial.failures[cell.name]
        verdict = Verdict(
            cell.name, cell.exercise, cell.tested, cell.points, not failure, lent=lent
        )
        if not failure:
            return verdict
        if isinstance(failure, Broken):
            message = f"{cell.exercise} {cause(failure)}."
            if isinstance(failure, TimedOut) and not cell.is_hidden:
                # A hidden test hung first. The check stops most endless loops early, and says why.
                again = self._check_again(cell, trial, share=0.25)
                if again and not isinstance(again, Broken):
                    message = self._diagnosis(cell, trial, again)
            return replace(verdict, message=message, mistake=failures.mistake(message))
        if not trial.answer and failures.is_stub(failure):
            return replace(verdict, message="Not answered.")
        if cell.is_hidden:
            return replace(verdict, message=failures.without_values(failure))
        if not (again := self._check_again(cell, trial)):
            return replace(verdict, passed=True)  # As in a kernel, where no hidden test came first.
        message = self._diagnosis(cell, trial, again)
        return replace(verdict, message=message, mistake=failures.mistake(message))

    def _check_again(self, cell: Cell, trial: Trial, share: float = 1.0) -> BaseException | None:
        """Run the check in a process that saw nothing hidden: the student reads why it fails."""
        session = self._session
        session.close()
        session.echo = True
        try:
            return self._test(cell, trial.state, trial.lent, share)
        finally:
            session.echo = False
            session.close()  # Whatever it did to the process must not cost the next answer.

    def _diagnosis(self, cell: Cell, trial: Trial, failure: BaseException) -> str:
        session, name = self._session, cell.exercise
        binding = [p for p in trial.state.needed if name in self._script.statements[p].binds]
        return failures.diagnosis(name, failure, session.errors.get(max(binding, default=-1)))
