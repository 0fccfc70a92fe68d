"""Our tables in the gradebook. nbgrader's own rows stay the record of each score and comment."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

from sqlalchemy import (
    JSON,
    Column,
    Connection,
    Engine,
    Float,
    MetaData,
    NullPool,
    String,
    Table,
    create_engine,
)
from sqlalchemy.exc import DatabaseError

from course_utils.course.errors import CourseError
from course_utils.course.folder import Course
from course_utils.grading.gradebook import (
    GRADES,
    SUBMISSIONS,
    SUBMITTED,
    opened,
)

OURS = MetaData()
RUBRICS = Table(
    "optcourse_rubric",
    OURS,
    Column("cell_id", String(32), primary_key=True),
    Column("scheme", JSON, nullable=False),  # The items as the source gave them, to see a change.
    Column("entries", JSON, nullable=False),  # The items as they are now.
)
# A mark is in force while its score is the grade's. Formgrader changes only the grade.
MARKS = Table(
    "optcourse_mark",
    OURS,
    Column("grade_id", String(32), primary_key=True),
    Column("score", Float, nullable=False),
    Column("made", JSON, nullable=False),  # The ticks, the marker and the time: see `Made`.
    Column("before", JSON, nullable=False),  # What undo goes back to.
)
# Who is at an answer, so that other markers are led past it.
CLAIMS = Table(
    "optcourse_claim",
    OURS,
    Column("grade_id", String(32), primary_key=True),
    Column("holder", String(64), nullable=False, index=True),  # An open page, or a share.
    Column("marker", String(200), nullable=False),
    Column("until", Float),  # None for a share, which is held until it comes back.
)

GRADES_OF_STUDENTS = GRADES.join(SUBMITTED, SUBMITTED.c.id == GRADES.c.notebook_id).join(
    SUBMISSIONS, SUBMISSIONS.c.id == SUBMITTED.c.assignment_id
)


@lru_cache(maxsize=4)
def engine(course: Course, keep_open: bool = False) -> Engine:
    """A server must not keep the file open, or it would miss that a backup has replaced it."""
    with opened(course) as book:
        return create_engine(book.engine.url, poolclass=None if keep_open else NullPool)


@contextmanager
def transaction(course: Course) -> Iterator[Connection]:
    try:
        with engine(course).begin() as db:
            yield db
    except DatabaseError as error:
        raise CourseError(
            f"The gradebook cannot be used: {error.orig}. Nothing was changed, so try again."
        ) from None
