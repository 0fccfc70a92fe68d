"""Grade a class: whoever is new or changed, on every core, with one writer to the gradebook."""

import contextlib
import hashlib
import multiprocessing
import os
import sqlite3
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from datetime import datetime
from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.utils import parse_utc
from tqdm import tqdm

import course_utils
from course_utils.course.errors import CourseError
from course_utils.course.folder import Assignment
from course_utils.course.settings import CONFIG, values
from course_utils.grading import gradebook, worker
from course_utils.grading.results import Result
from course_utils.sandbox import confinement
from course_utils.submissions import reading


def grade_class(course: Assignment, force: bool = False) -> int:
    """Bring autograded/ and the gradebook up to date, and return how many were graded."""
    students = course.students()
    if not course.course.limits.unconfined and (lack := confinement.missing()):
        raise CourseError(
            f"Students' code cannot be confined here: {lack}. Grade on Linux (a virtual machine or "
            "WSL 2 will do), or let it run with all the rights of your account by setting "
            f"c.Grader.unconfined = True in {CONFIG}."
        )
    grader = _grader_digest(course)
    with _exclusive(course), gradebook.opened(course.course) as book:
        book.db().expire_on_commit = False  # Or the assignment's cells are read again for everyone.
        gradebook.register(book, course)
        due = {}
        for student in students:
            digest = reading.fingerprint(course.folder("submitted", student), course.course.limits)
            if force or not _is_current(book, course, student, digest, grader):
                due[student] = digest
        if due:
            _grade(book, course, due, grader)
    return len(due)


def _grade(book: Gradebook, course: Assignment, due: dict[str, str], grader: str) -> None:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    pool = ProcessPoolExecutor(
        min(course.course.limits.jobs or cores or 1, len(due)),
        multiprocessing.get_context("spawn"),
        worker.start,
        (course.notebooks, course.course.limits),
    )
    try:
        students = {
            pool.submit(
                worker.grade, course.folder("submitted", s), course.folder("autograded", s)
            ): s
            for s in due
        }
        for future in tqdm(
            as_completed(students), "Grading", len(due), unit=" students", disable=None
        ):
            student = students.pop(future)
            folder = course.folder("autograded", student)
            result = Result(due[student], grader, future.result())
            timestamp = _timestamp(course.folder("submitted", student), result)
            gradebook.record(book, course, student, result, Result.load(folder), timestamp)
            result.save(folder)  # Last: if anything stops before this, the student is graded again.
    except BrokenProcessPool:
        raise CourseError(
            "A grading process was killed. Run the command again to resume."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _timestamp(folder: Path, result: Result) -> datetime | None:
    try:
        return parse_utc((folder / "timestamp.txt").read_text(encoding="utf-8-sig").strip())
    except FileNotFoundError:
        return None
    except (ValueError, OverflowError, OSError):
        result.notebooks[0].flags.append("timestamp.txt holds no time, so lateness is unknown.")
        return None


def _is_current(
    book: Gradebook, course: Assignment, student: str, digest: str, grader: str
) -> bool:
    folder = course.folder("autograded", student)
    result = Result.load(folder)
    if not result or (result.submission, result.grader) != (digest, grader):
        return False
    # The gradebook may have been deleted or restored since, or a notebook removed.
    recorded = {
        key: entry.auto for key, entry in gradebook.entries(book, course.name, student).items()
    }
    expected = {
        (notebook.name, cell): score
        for notebook, found in zip(course.notebooks, result.notebooks, strict=True)
        for cell, score in gradebook.auto_scores(notebook, found).items()
    }
    return recorded == expected and all(
        (folder / f"{n.name}.ipynb").exists() for n in course.notebooks
    )


def _grader_digest(course: Assignment) -> str:
    """Return a digest of all that a score depends on, apart from the submission."""
    cells = [(n.name, c.name, c.source, c.points) for n in course.notebooks for c in n.cells]
    digest = hashlib.sha256(repr((cells, values(course.course.limits))).encode())
    package = Path(course_utils.__file__).parent
    for pattern in ("*.py", "checks/*.py", "grading/*.py", "reference/*.py", "checks/*.npz"):
        for path in sorted(package.glob(pattern)):
            digest.update(path.read_bytes())
    return digest.hexdigest()


@contextlib.contextmanager
def _exclusive(course: Assignment) -> Iterator[None]:
    # SQLite's lock works on every system, and is released however its holder dies.
    with contextlib.closing(
        sqlite3.connect(course.course.root / ".grading.lock", timeout=0)
    ) as lock:
        try:
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            raise CourseError(
                f"Another grader is at work in {course.course.root}. Wait until it has finished."
            ) from None
        yield
