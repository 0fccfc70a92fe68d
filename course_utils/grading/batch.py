"""Grade a class: whoever is new or changed, on every core, with one writer to the gradebook."""

import contextlib
import multiprocessing
import os
import sys
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

import filelock
from nbgrader.api import Gradebook
from nbgrader.utils import parse_utc
from tqdm import tqdm

from course_utils.course.errors import CourseError
from course_utils.course.folder import Assignment, Course
from course_utils.course.settings import CONFIG
from course_utils.grading import gradebook, registration, standings, worker
from course_utils.grading.briefing import points_key
from course_utils.grading.gradebook import Recorded
from course_utils.grading.results import NotebookResult, Result
from course_utils.grading.standings import Reader, Standing
from course_utils.sandbox import confinement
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
        lock = filelock.FileLock(course.root / ".grading.lock", timeout=0)

        def prepare(assignment: Assignment) -> None:
            try:
                stack.enter_context(lock)
            except filelock.Timeout:
                raise CourseError(
                    f"Another grader is at work in {course.root}. Wait until it has finished."
                ) from None
            registration.register(book, assignment)

        jobs: list[_Job] = []
        for assignment in assignments:
            if not registration.is_registered(book, assignment):
                prepare(assignment)
            for found in _survey(Reader(book, assignment), force):
                if isinstance(found, Step):
                    yield found
                else:
                    jobs.append(found)
        if jobs:
            _require_confinement(course)
            for assignment in dict.fromkeys(job.assignment for job in jobs):
                prepare(assignment)
            yield from _run(book, jobs)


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


def _require_confinement(course: Course) -> None:
    if not course.limits.unconfined and (lack := confinement.missing()):
        raise CourseError(
            f"Students' code cannot be confined here: {lack}. Grade on Linux (a virtual machine or "
            "WSL 2 will do), or let it run with all the rights of your account by setting "
            f"c.Grader.unconfined = True in {CONFIG}."
        )


def _run(book: Gradebook, jobs: list[_Job]) -> Iterator[Step]:
    readers = {each: Reader(book, each) for each in dict.fromkeys(job.assignment for job in jobs)}
    pool = ProcessPoolExecutor(
        min(jobs[0].assignment.course.limits.jobs or os.process_cpu_count() or 1, len(jobs)),
        multiprocessing.get_context(_start_method()),
        worker.start,
        ({each.name: reader.briefing for each, reader in readers.items()},),
    )
    try:
        futures = {
            pool.submit(
                worker.grade,
                job.assignment.name,
                job.before.submitted,
                [each.folder("submitted", job.before.student) for each in job.assignment.before],
                job.origins,
                job.assignment.folder("autograded", job.before.student),
            ): job
            for job in jobs
        }
        for future in tqdm(as_completed(futures), "Grading", len(jobs), unit="", disable=None):
            job = futures.pop(future)
            yield _record(readers[job.assignment], job, future.result())
    except BrokenProcessPool:
        raise CourseError(
            "A grading process was killed. Run the command again to resume."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start_method() -> str:
    """Fork where that is safe, since a new process would import nbgrader's command again.

    NumPy must not be loaded yet, or its number of threads could no longer be set.
    """
    is_safe = sys.platform == "linux" and threading.active_count() == 1
    return "fork" if is_safe and "numpy" not in sys.modules else "spawn"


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
