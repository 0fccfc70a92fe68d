"""Our tables in the gradebook. nbgrader's own rows stay the record of each score and comment."""

from functools import cache, lru_cache
from typing import Any

from sqlalchemy import (
    JSON,
    Column,
    Engine,
    Float,
    MetaData,
    NullPool,
    Select,
    String,
    Table,
    bindparam,
    create_engine,
    inspect,
    select,
)
from sqlalchemy.exc import DatabaseError

from course_utils.course.folder import Assignment, Course
from course_utils.grading.gradebook import (
    ASSIGNMENTS,
    CELLS,
    GRADES,
    NOTEBOOKS,
    SUBMISSIONS,
    SUBMITTED,
    opened,
)
from course_utils.marking.rubric import Item

Applied = dict[tuple[str, str], list[tuple[float, str]]]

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


def items(entries: list[dict[str, Any]]) -> list[Item]:
    return [Item(**entry) for entry in entries]


@cache
def _marks_of_a_student() -> Select:
    joined = (
        GRADES_OF_STUDENTS.join(ASSIGNMENTS, ASSIGNMENTS.c.id == SUBMISSIONS.c.assignment_id)
        .join(
            NOTEBOOKS,
            (NOTEBOOKS.c.id == SUBMITTED.c.notebook_id)
            & (NOTEBOOKS.c.assignment_id == ASSIGNMENTS.c.id),
        )
        .join(CELLS, (CELLS.c.id == GRADES.c.cell_id) & (CELLS.c.notebook_id == NOTEBOOKS.c.id))
        .join(MARKS, (MARKS.c.grade_id == GRADES.c.id) & (MARKS.c.score == GRADES.c.manual_score))
        .join(RUBRICS, RUBRICS.c.cell_id == CELLS.c.id)
    )
    return (
        select(NOTEBOOKS.c.name, CELLS.c.name, RUBRICS.c.entries, MARKS.c.made)
        .select_from(joined)
        .where(ASSIGNMENTS.c.name == bindparam("assignment"))
        .where(SUBMISSIONS.c.student_id == bindparam("student"))
    )


def applied(assignment: Assignment, student: str) -> Applied:
    """Return the points and words of the rubric items that applied, by notebook and cell."""
    with engine(assignment.course, keep_open=True).connect() as db:
        try:
            whose = {"assignment": assignment.name, "student": student}
            rows = db.execute(_marks_of_a_student(), whose)
        except DatabaseError:
            if inspect(db.engine).has_table(MARKS.name):
                raise
            return {}  # The marking page has never been opened.
        return {(notebook, cell): _lines(entries, made) for notebook, cell, entries, made in rows}


def _lines(entries: list[dict[str, Any]], made: dict[str, Any]) -> list[tuple[float, str]]:
    lines = [
        (item.points * share, item.told if share == 1 else f"In part: {item.told}")
        for item in items(entries)
        if (share := made["ticks"].get(item.id))
    ]
    return (
        [*lines, (made["adjust"], "Adjusted by the marker.")] if lines and made["adjust"] else lines
    )
