"""nbgrader's gradebook: open it, read a student's rows, and write them in one transaction."""

import os
import re
import sysconfig
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

import sqlalchemy as sql
from nbgrader import api
from sqlalchemy.exc import DatabaseError

from course_utils.course.errors import CourseError
from course_utils.course.folder import Assignment, Course
from course_utils.course.notebook import Notebook
from course_utils.grading.results import NotebookResult, Result

Key = tuple[str, str]  # A notebook's name and a cell's.
_Rows = dict[Any, list[dict[str, Any]]]  # By table. One with the key "row" updates that row.

# What went into the scores of one submitted notebook. It is here, and not under autograded/,
# because it must last as long as the marks do.
INPUTS = sql.Table(
    "optcourse_inputs",
    sql.MetaData(),
    sql.Column("id", sql.String(32), primary_key=True),  # Of the submitted notebook.
    sql.Column("tests", sql.String(64)),  # A digest of the tests and points.
    sql.Column("answers", sql.JSON),  # A digest of each answer.
    sql.Column("flagged_by_us", sql.Boolean),
    sql.Column("origin", sql.String(128)),  # The assignment that it was handed in for, if another.
)
# As plain tables, since nbgrader's classes add up every score whenever they load a row.
ASSIGNMENTS, NOTEBOOKS, CELLS, STUDENTS, SUBMISSIONS, SUBMITTED, GRADES, COMMENTS = (
    model.__table__
    for model in (
        *(api.Assignment, api.Notebook, api.BaseCell, api.Student),
        *(api.SubmittedAssignment, api.SubmittedNotebook, api.Grade, api.Comment),
    )
)


class Score(NamedTuple):
    """One row of grades, as the grader and the markers left it."""

    id: str
    auto: float | None
    manual: float | None
    extra: float | None
    unresolved: bool


@dataclass
class Recorded:
    """One student's submission, as far as the gradebook has it."""

    id: str
    first_name: str | None
    last_name: str | None
    seconds_late: float
    notebooks: dict[str, Any] = field(default_factory=dict)  # Rows of SUBMITTED with their INPUTS.
    scores: dict[Key, Score] = field(default_factory=dict)
    comments: dict[Key, Any] = field(default_factory=dict)


@contextmanager
def opened(course: Course) -> Iterator[api.Gradebook]:
    # For a new gradebook nbgrader runs `alembic`, which is not on PATH unless the venv is active.
    scripts = sysconfig.get_path("scripts")
    if scripts not in os.get_exec_path():
        os.environ["PATH"] = os.pathsep.join([scripts, *os.get_exec_path()])
    url: Any = course.directory.db_url
    if url in ("sqlite:///gradebook.db", f"sqlite:///{course.root / 'gradebook.db'}"):
        # As text, a URL would end at a question mark in the folder's name.
        url = sql.URL.create("sqlite", database=str(course.root / "gradebook.db"))
    try:
        with api.Gradebook(url, course.directory.course_id) as book:
            yield book
    except DatabaseError as error:
        raise CourseError(
            f"The gradebook {course.directory.db_url} cannot be used: {error.orig}. If another "
            "program has it open, close that; if it is damaged, restore it from a backup."
        ) from None


def graded_assignments(book: api.Gradebook) -> list[str]:
    """Return the names of the assignments in which this grader has scored a notebook."""
    if not sql.inspect(book.engine).has_table(INPUTS.name):
        return []
    scored = sql.select(SUBMITTED.c.notebook_id).join(INPUTS, INPUTS.c.id == SUBMITTED.c.id)
    names = sql.select(ASSIGNMENTS.c.name).join(NOTEBOOKS).where(NOTEBOOKS.c.id.in_(scored))
    return sorted(set(book.db.scalars(names)))


def auto_scores(notebook: Notebook, result: NotebookResult) -> dict[str, float | None]:
    """Return each graded cell's automatic score. None leaves it to a person."""
    scores: dict[str, float | None] = {
        v.cell: v.points if v.passed else 0.0 for v in result.verdicts
    }
    for cell in notebook.having("test", "written"):
        blank = cell.role == "written" and cell.name not in result.answers and not result.unreadable
        scores.setdefault(cell.name, 0.0 if blank else None)
    return scores


class Ledger:
    """The rows of one assignment, as its cells stand when this is made."""

    def __init__(self, book: api.Gradebook, assignment: Assignment) -> None:
        self._book, self._assignment = book, assignment
        named = ASSIGNMENTS.c.name == assignment.name
        self._row = self._run(sql.select(ASSIGNMENTS).where(named)).first()
        self._id = self._row.id if self._row else ""
        ours = NOTEBOOKS.c.assignment_id == self._id
        self._notebooks = {r.name: r.id for r in self._run(sql.select(NOTEBOOKS).where(ours))}
        cells = sql.select(NOTEBOOKS.c.name, CELLS.c.name, CELLS.c.type, CELLS.c.id)
        self._cells = self._run(cells.join_from(CELLS, NOTEBOOKS).where(ours)).all()

        self._submission = (
            sql.select(SUBMISSIONS, STUDENTS.c.first_name, STUDENTS.c.last_name)
            .join(STUDENTS)
            .where(SUBMISSIONS.c.assignment_id == self._id, STUDENTS.c.id == sql.bindparam("id"))
        )
        submitted = NOTEBOOKS.join(
            SUBMITTED,
            (SUBMITTED.c.notebook_id == NOTEBOOKS.c.id)
            & (SUBMITTED.c.assignment_id == sql.bindparam("id")),
        )
        inputs: list[Any] = [
            INPUTS.c.tests,
            INPUTS.c.answers,
            INPUTS.c.flagged_by_us,
            INPUTS.c.origin,
        ]
        if sql.inspect(book.engine).has_table(INPUTS.name):
            with_inputs = submitted.outerjoin(INPUTS, INPUTS.c.id == SUBMITTED.c.id)
        else:  # A gradebook of format 1, which reading must not change.
            with_inputs, inputs = submitted, [sql.null().label(each.name) for each in inputs]
        self._submitted = (
            sql.select(NOTEBOOKS.c.name, SUBMITTED, *inputs).select_from(with_inputs).where(ours)
        )

        self._keys = {cell_id: (notebook, name) for notebook, name, _, cell_id in self._cells}

        def by_cell(table: Any, *columns: Any) -> Any:
            # By both keys, which alone have an index. In a join, SQLite may scan the whole class.
            return sql.select(table.c.cell_id, *(table.c[name] for name in columns)).where(
                table.c.cell_id.in_(self._keys),
                table.c.notebook_id.in_(sql.bindparam("notebooks", expanding=True)),
            )

        self._scores = by_cell(
            GRADES, "id", "auto_score", "manual_score", "extra_credit", "needs_manual_grade"
        )
        self._comments = by_cell(COMMENTS, "id", "auto_comment", "manual_comment")

    def students(self) -> list[str]:
        query = sql.select(SUBMISSIONS.c.student_id).where(SUBMISSIONS.c.assignment_id == self._id)
        return list(self._run(query).scalars())

    def read(self, student: str) -> Recorded | None:
        if not (row := self._run(self._submission, {"id": student}).first()):
            return None
        late = 0.0
        if row.timestamp and self._row.duedate:
            due = self._row.duedate + row.extension if row.extension else self._row.duedate
            late = max(0.0, (row.timestamp - due).total_seconds())
        notebooks = {each.name: each for each in self._run(self._submitted, {"id": row.id})}
        key = {"notebooks": [each.id for each in notebooks.values()]}
        return Recorded(
            row.id,
            row.first_name,
            row.last_name,
            late,
            notebooks,
            {self._keys[each[0]]: Score(*each[1:]) for each in self._run(self._scores, key).all()},
            {self._keys[each[0]]: each for each in self._run(self._comments, key).all()},
        )

    def write(
        self,
        student: str,
        name: str,
        timestamp: datetime | None,
        result: Result,
        tests: Mapping[str, str],
    ) -> None:
        """Write a student's scores. Marks stay, and those in `changed` wait to be confirmed."""
        self._enrol(student, name)
        if old := self.read(student):
            self._update(SUBMISSIONS, [{"row": old.id, "timestamp": timestamp}])
        else:
            old = Recorded(api.new_uuid(), None, None, 0)
            keys = {"id": old.id, "assignment_id": self._id, "student_id": student}
            self._run(SUBMISSIONS.insert(), keys | {"timestamp": timestamp})
        rows: _Rows = {table: [] for table in (SUBMITTED, INPUTS, GRADES, COMMENTS)}
        for notebook, found in zip(self._assignment.notebooks, result.notebooks, strict=True):
            self._add_rows(rows, old, notebook, found, tests[notebook.name])
        for table, values in rows.items():  # In bulk: one by one they take as long as grading does.
            if new := [each for each in values if "row" not in each]:
                self._run(table.insert(), new)
            self._update(table, [each for each in values if "row" in each])
        self._book.db.commit()

    def write_penalties(self, recorded: Recorded, penalties: Mapping[str, float]) -> None:
        changes = [
            {"row": row.id, "late_submission_penalty": penalties.get(name) or None}
            for name, row in recorded.notebooks.items()
            if (row.late_submission_penalty or 0) != penalties.get(name, 0)
        ]
        if changes:
            self._update(SUBMITTED, changes)
            self._book.db.commit()

    def _add_rows(
        self, rows: _Rows, old: Recorded, notebook: Notebook, found: NotebookResult, tests: str
    ) -> None:
        row = old.notebooks.get(notebook.name)
        row_id = row.id if row else api.new_uuid()

        def put(table: Any, existing: Any, keys: dict[str, str], **values: Any) -> None:
            rows[table].append(values | ({"row": existing.id} if existing else keys))

        # A marker may have set the flag too, so it is cleared only if it was ours.
        flagged = bool(found.flags or found.denials or found.unreadable)
        theirs = bool(row and row.flagged and not row.flagged_by_us)
        keys = {
            "id": row_id,
            "assignment_id": old.id,
            "notebook_id": self._notebooks[notebook.name],
        }
        put(SUBMITTED, row, keys, flagged=flagged or theirs)
        known = row if row and row.tests is not None else None
        put(
            INPUTS,
            known,
            {"id": row_id},
            tests=tests,
            answers=found.digests,
            flagged_by_us=flagged and not theirs,
        )

        scores = auto_scores(notebook, found)
        for owner, cell, kind, cell_id in self._cells:
            if owner != notebook.name:
                continue
            keys = {"cell_id": cell_id, "notebook_id": row_id}
            if kind != "SolutionCell":
                grade = old.scores.get((owner, cell))
                is_marked = grade and grade.manual is not None
                waits = cell in found.changed if is_marked else scores[cell] is None
                put(GRADES, grade, keys, auto_score=scores[cell], needs_manual_grade=waits)
            if kind != "GradeCell":
                words = None if cell in found.answers or found.unreadable else "No response."
                put(COMMENTS, old.comments.get((owner, cell)), keys, auto_comment=words)

    def _enrol(self, student: str, name: str) -> None:
        row = self._run(sql.select(STUDENTS).where(STUDENTS.c.id == student)).first()
        first, last = split_name(name) if name else (None, None)
        if not row:
            self._run(STUDENTS.insert(), {"id": student, "first_name": first, "last_name": last})
        elif name and row.first_name is None and row.last_name is None:
            self._update(STUDENTS, [{"row": student, "first_name": first, "last_name": last}])

    def _update(self, table: Any, changes: list[dict[str, Any]]) -> None:
        if changes:
            self._run(table.update().where(table.c.id == sql.bindparam("row")), changes)

    def _run(self, statement: Any, values: Any = None) -> Any:
        return self._book.db.connection().execute(statement, values)


def split_name(name: str) -> tuple[str, str]:
    """Return a first and a last name that are safe in Formgrader, which does not escape them."""
    first, _, last = re.sub(r'[<>&"]', "", name).strip().rpartition(" ")
    return first, last
