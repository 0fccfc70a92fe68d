"""Grade a class: whoever is new or changed, on every core, with one writer to the gradebook.

What only grading needs is imported late, so that a run with nothing to do does not wait for it.
"""

import contextlib
import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.utils import parse_utc

from course_utils.course.errors import CourseError
from course_utils.course.folder import Assignment, Course
from course_utils.grading import gradebook, registration, standings
from course_utils.grading.briefing import points_key
from course_utils.grading.gradebook import Recorded
from course_utils.grading.results import NotebookResult, Result
from course_utils.grading.standings import Reader, Standing
from course_utils.submissions import identity


@dataclass(frozen=True)
class Step:
    """One student in one assignment. `before` is set if they have just been graded."""

    assignment: Assignment
    standing: Standing
    before: Standing | None = None


@dataclass(frozen=True)
class _Job:
    assignment: Assignment
    before: Standing
    submission: str  # The digest of the files, taken before they are read.
    same_files: bool  # As when they were last graded.
    origins: dict[str, Path]


def grade(assignments: Sequence[Assignment], force: bool = False) -> Iterator[Step]:
    """Bring autograded/ and the gradebook up to date. With nothing to do, nothing is written."""
    course = assignments[0].course
    with gradebook.opened(course) as book, contextlib.ExitStack() as stack:
        lock = functools.cache(lambda: stack.enter_context(_lock(course)))
        jobs: list[_Job] = []
        for assignment in assignments:
            if not registration.is_registered(book, assignment):
                lock()
                registration.register(book, assignment)
            for found in _survey(Reader(book, assignment), force):
                if isinstance(found, Step):
                    yield found
                else:
                    jobs.append(found)
        if jobs:
            lock()
            yield from _run(book, course, jobs)


def _survey(reader: Reader, force: bool) -> Iterator[Step | _Job]:
    """Yield the standing of each student who is up to date, and a job for each other one."""
    assignment = reader.assignment
    for student in reader.students():
        recorded, result = reader.ledger.read(student), reader.result(student)
        standing = reader.standing(student, recorded, result)
        origins = reader.origins(student, recorded)
        is_due = force or standing.stale or not _is_current(reader, student, result)
        if is_due and (origins or standing.submitted.exists()):
            same = standing.attention not in (standings.NEW_FILES, standings.NOT_GRADED)
            before = replace(standing, notebooks=[])  # A class's results need not all be in memory.
            yield _Job(assignment, before, reader.fingerprint(student), same, origins)
        else:
            yield _settled(reader, recorded, Step(assignment, standing))


def _is_current(reader: Reader, student: str, result: Result | None) -> bool:
    folder = reader.assignment.folder("autograded", student)
    return (
        result is not None
        and result.grader == reader.briefing.everything
        and all((folder / f"{each.name}.ipynb").exists() for each in reader.briefing.notebooks)
    )


def _settled(reader: Reader, recorded: Recorded | None, step: Step) -> Step:
    """Give nbgrader the late penalty, which changes with due dates and marks."""
    if recorded:
        reader.ledger.write_penalties(recorded, dict(step.standing.lateness.penalties))
    return step


def _lock(course: Course) -> contextlib.AbstractContextManager[object]:
    import filelock

    try:
        return filelock.FileLock(course.root / ".grading.lock", timeout=0).acquire()
    except filelock.Timeout:
        raise CourseError(
            f"Another grader is at work in {course.root}. Wait until it has finished."
        ) from None


def _run(book: Gradebook, course: Course, jobs: list[_Job]) -> Iterator[Step]:
    from course_utils.grading import pool

    pool.require_confinement(course.limits)
    readers = {}
    for assignment in dict.fromkeys(job.assignment for job in jobs):
        registration.register(book, assignment)
        readers[assignment] = Reader(book, assignment)
    tasks = [
        (
            job.assignment.name,
            job.before.submitted,
            readers[job.assignment].earlier_weeks(job.before.student),
            job.origins,
            job.assignment.folder("autograded", job.before.student),
        )
        for job in jobs
    ]
    briefings = {each.name: reader.briefing for each, reader in readers.items()}
    for place, notebooks in pool.results(briefings, course.limits, tasks):
        yield _record(readers[jobs[place].assignment], jobs[place], notebooks)


def _record(reader: Reader, job: _Job, notebooks: list[NotebookResult]) -> Step:
    student, folder = job.before.student, job.before.submitted
    result = Result(job.submission, reader.briefing.everything, notebooks)
    if recorded := reader.ledger.read(student):
        _find_changed_answers(reader, recorded, result, reader.result(student), job.same_files)
    # Work that was moved here from another assignment keeps the time at which it came.
    timestamp = _timestamp(folder if folder.exists() else min(job.origins.values()), result)
    record = identity.Record.load(folder)
    name = (record.identity.name or student) if record else ""
    reader.ledger.write(student, name, timestamp, result, reader.briefing.tests)
    # Last: if anything stops before this, the student is graded again.
    result.save(job.assignment.folder("autograded", student))
    recorded = reader.ledger.read(student)
    standing = reader.standing(student, recorded, result, fresh=True)
    return _settled(reader, recorded, Step(job.assignment, standing, job.before))


def _find_changed_answers(
    reader: Reader, recorded: Recorded, result: Result, previous: Result | None, same_files: bool
) -> None:
    """Note each mark by hand that may have been given to another answer, or out of other points."""
    before = {each.name: each for each in previous.notebooks} if previous else {}
    for notebook, found in zip(reader.assignment.notebooks, result.notebooks, strict=True):
        row, old = recorded.notebooks.get(notebook.name), before.get(notebook.name)
        for cell in notebook.having("test", "written"):
            score = recorded.scores.get((notebook.name, cell.name))
            if not row or not score or score.manual is None:
                continue
            answer = cell.exercise if cell.role == "test" else cell.name
            if old and same_files:
                is_same = True
            elif row.answers:
                is_same = row.answers.get(answer) == found.digests[answer]
            else:  # Format 1 kept no digests.
                is_same = old is not None and old.answers.get(answer) == found.answers.get(answer)
            was_waiting = score.unresolved and (old is None or cell.name in old.changed)
            worth = (row.answers or {}).get(points_key(cell), str(cell.points))
            if was_waiting or not is_same or worth != str(cell.points):
                found.changed.append(cell.name)


def _timestamp(folder: Path, result: Result) -> datetime | None:
    try:
        return parse_utc((folder / identity.TIMESTAMP).read_text(encoding="utf-8-sig").strip())
    except FileNotFoundError:
        return None
    except ValueError, OverflowError, OSError:
        flag = f"{identity.TIMESTAMP} holds no time, so lateness is unknown."
        result.notebooks[0].flags.append(flag)
        return None
