"""The rubric items that applied to a student's answers, for their feedback."""

from collections.abc import Collection
from functools import cache
from typing import Any

from sqlalchemy import Select, bindparam, inspect, select
from sqlalchemy.exc import DatabaseError

from course_utils.course.folder import Assignment
from course_utils.grading.gradebook import (
    ASSIGNMENTS,
    CELLS,
    GRADES,
    NOTEBOOKS,
    SUBMISSIONS,
    SUBMITTED,
)
from course_utils.marking.rubric import Item
from course_utils.marking.tables import GRADES_OF_STUDENTS, MARKS, RUBRICS, engine

Applied = dict[tuple[str, str], list[tuple[float, str]]]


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
        # The index of cells starts with their name. Without it, SQLite scans the course's cells.
        .where(CELLS.c.name.in_(bindparam("cells", expanding=True)))
    )


def applied(assignment: Assignment, student: str, cells: Collection[str]) -> Applied:
    """Return the points and words of the rubric items in `cells`, by notebook and cell."""
    with engine(assignment.course, keep_open=True).connect() as db:
        try:
            whose = {"assignment": assignment.name, "student": student, "cells": list(cells)}
            rows = db.execute(_marks_of_a_student(), whose)
        except DatabaseError:
            if inspect(db.engine).has_table(MARKS.name):
                raise
            return {}  # The marking page has never been opened.
        return {(notebook, cell): _lines(entries, made) for notebook, cell, entries, made in rows}


def _lines(entries: list[dict[str, Any]], made: dict[str, Any]) -> list[tuple[float, str]]:
    lines = []
    for item in (Item(**entry) for entry in entries):
        if share := made["ticks"].get(item.id):
            lines.append(
                (item.points * share, item.told if share == 1 else f"In part: {item.told}")
            )
    if lines and made["adjust"]:
        lines.append((made["adjust"], "Adjusted by the marker."))
    return lines
