"""Keep nbgrader's gradebook: the assignment's cells, and one transaction for each student."""

import json
import os
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any, NamedTuple

from nbformat import from_dict
from nbgrader import api, utils
from sqlalchemy import insert, select
from sqlalchemy.exc import DatabaseError

from course_utils.course.errors import CourseError
from course_utils.course.folder import Assignment, Course
from course_utils.course.notebook import Notebook
from course_utils.grading.results import NotebookResult, Result

Key = tuple[str, str]  # A notebook's name and a cell's.
_NewRows = dict[Any, list[dict[str, Any]]]  # By table.


class Entry(NamedTuple):
    """One row of grades, as the grader and the markers left it."""

    auto: float | None
    manual: float | None
    extra: float | None
    unresolved: bool


@contextmanager
def opened(course: Course) -> Iterator[api.Gradebook]:
    # For a new gradebook nbgrader runs `alembic`, which is not on PATH unless the venv is active.
    scripts = sysconfig.get_path("scripts")
    if scripts not in os.get_exec_path():
        os.environ["PATH"] = os.pathsep.join([scripts, *os.get_exec_path()])
    try:
        with api.Gradebook(course.directory.db_url, course.directory.course_id) as book:
            yield book
    except DatabaseError as error:
        raise CourseError(
            f"The gradebook {course.directory.db_url} cannot be used: {error.orig}. If another "
            "program has it open, close that; if it is damaged, restore it from a backup."
        ) from None


def register(book: api.Gradebook, source: Assignment) -> None:
    """Make the gradebook's cells those of the source, also when there are submissions already."""
    assignment, notebooks = book.update_or_create_assignment(source.name), source.notebooks
    stored = {notebook.name: notebook for notebook in assignment.notebooks}
    if gone := set(stored) - {notebook.name for notebook in notebooks}:
        raise CourseError(
            f"The gradebook has the notebook {min(gone)}, but source/{source.name} has not. "
            f"Put it back, or drop all grades with `nbgrader db assignment remove {source.name} --force`."
        )
    for notebook in notebooks:
        row = stored.get(notebook.name) or api.Notebook(name=notebook.name, assignment=assignment)
        row.kernelspec = json.dumps(notebook.metadata["kernelspec"])
        book.db.add(row)
        old = {
            (type(c), c.name): c for c in [*row.grade_cells, *row.solution_cells, *row.source_cells]
        }
        for kind, name, values in _cell_rows(notebook):
            book.db.add(cell := old.pop((kind, name), None) or kind(name=name, notebook=row))
            for column, value in values.items():
                setattr(cell, column, value)
        for cell in old.values():
            grades, comments = getattr(cell, "grades", []), getattr(cell, "comments", [])
            if any(g.manual_score is not None for g in grades) or any(
                c.manual_comment for c in comments
            ):
                raise CourseError(
                    f"{cell.name} has marks or comments by hand, but is no longer in "
                    f"{notebook.name}. Put the cell back, or clear them in Formgrader."
                )
            for obsolete in [*grades, *comments, cell]:
                book.db.delete(obsolete)
    book.db.commit()


def _cell_rows(notebook: Notebook) -> Iterator[tuple[Any, str, dict[str, Any]]]:
    for cell in notebook.cells:
        kind = {"cell_type": cell.stored["cell_type"]}
        if cell.role in ("test", "written"):
            yield api.GradeCell, cell.name, kind | {"max_score": cell.points}
        if is_solution := cell.role in ("answer", "written"):
            yield api.SolutionCell, cell.name, {}
        stored = from_dict(cell.stored | {"source": cell.released if is_solution else cell.source})
        if is_solution or utils.is_locked(stored):
            text = {"source": stored["source"], "checksum": utils.compute_checksum(stored)}
            yield api.SourceCell, cell.name, kind | text | {"locked": not is_solution}


def auto_scores(notebook: Notebook, result: NotebookResult) -> dict[str, float | None]:
    """Return each graded cell's automatic score. None leaves it to a person."""
    scores: dict[str, float | None] = {v.cell: v.points * v.passed for v in result.verdicts}
    for cell in notebook.having("test", "written"):
        blank = cell.role == "written" and cell.name not in result.answers and not result.unreadable
        scores.setdefault(cell.name, 0.0 if blank else None)
    return scores


def record(
    book: api.Gradebook,
    course: Assignment,
    student: str,
    result: Result,
    previous: Result | None,
    timestamp: datetime | None,
) -> None:
    """Write one student's scores in one transaction. Fill in `changed` on the way."""
    assignment = book.find_assignment(course.name)
    person = book.db.get(api.Student, student) or api.Student(id=student)
    submission = next((s for s in person.submissions if s.assignment is assignment), None)
    book.db.add(
        submission := submission
        or api.SubmittedAssignment(assignment_id=assignment.id, student=person)
    )
    submission.timestamp = timestamp
    rows = {row.notebook_id: row for row in submission.notebooks}
    before = {each.name: each for each in previous.notebooks} if previous else {}
    stored = {notebook.name: notebook for notebook in assignment.notebooks}

    new: _NewRows = {api.Grade: [], api.Comment: []}
    with book.db.no_autoflush:
        for notebook, found in zip(course.notebooks, result.notebooks, strict=True):
            cells = stored[notebook.name]
            row = rows.get(cells.id) or api.SubmittedNotebook(
                id=api.new_uuid(), notebook_id=cells.id, assignment=submission
            )
            book.db.add(row)
            _record_notebook(new, row, cells, notebook, found, before.get(notebook.name))
    book.db.flush()
    for table, values in new.items():
        if values:  # As objects, a student's 130 rows would take a tenth as long as grading them.
            book.db.execute(insert(table.__table__), values)
    book.db.commit()


def _record_notebook(
    new: _NewRows,
    row: Any,
    cells: Any,
    notebook: Notebook,
    found: NotebookResult,
    old: NotebookResult | None,
) -> None:
    def put(table: Any, existing: Any, cell: Any, **values: Any) -> None:
        if existing is None:
            new[table].append(values | {"cell_id": cell.id, "notebook_id": row.id})
        for column, value in values.items() if existing else ():
            setattr(existing, column, value)

    grades = {grade.cell_id: grade for grade in row.grades}
    scores = auto_scores(notebook, found)
    answer_of = {cell.name: cell.exercise for cell in notebook.having("test")}
    for cell in cells.grade_cells:
        grade, answer = grades.get(cell.id), answer_of.get(cell.name, cell.name)
        pending = scores[cell.name] is None
        if grade and grade.manual_score is not None:
            pending = old is not None and (
                old.answers.get(answer) != found.answers.get(answer)
                or (cell.name in old.changed and grade.needs_manual_grade)
            )
            if pending:
                found.changed.append(cell.name)
                found.flags.append(
                    f"{cell.name} has changed since it was marked. The mark is kept: confirm "
                    "it in Formgrader."
                )
        put(api.Grade, grade, cell, auto_score=scores[cell.name], needs_manual_grade=pending)

    comments = {comment.cell_id: comment for comment in row.comments}
    for cell in cells.solution_cells:
        answered = cell.name in found.answers or found.unreadable
        put(
            api.Comment,
            comments.get(cell.id),
            cell,
            auto_comment=None if answered else "No response.",
        )
    # A marker may have set the flag too, so it is cleared only if it was ours.
    if found.flags or found.unreadable or (old and (old.flags or old.unreadable)):
        row.flagged = bool(found.flags or found.unreadable)


def _rows(book: api.Gradebook, assignment: str, student: str, table: Any, *columns: Any) -> Any:
    query = (
        select(api.Notebook.name, api.BaseCell.name, *columns)
        .select_from(api.SubmittedAssignment)
        .join(api.Assignment, api.Assignment.id == api.SubmittedAssignment.assignment_id)
        .join(api.Notebook, api.Notebook.assignment_id == api.Assignment.id)
        .join(
            api.SubmittedNotebook,
            (api.SubmittedNotebook.notebook_id == api.Notebook.id)
            & (api.SubmittedNotebook.assignment_id == api.SubmittedAssignment.id),
        )
        .join(api.BaseCell, api.BaseCell.notebook_id == api.Notebook.id)
        .join(
            table,
            (table.cell_id == api.BaseCell.id) & (table.notebook_id == api.SubmittedNotebook.id),
        )
        .where(api.Assignment.name == assignment, api.SubmittedAssignment.student_id == student)
    )
    return book.db.execute(query)


def entries(book: api.Gradebook, assignment: str, student: str) -> dict[Key, Entry]:
    grade = api.Grade
    columns = grade.auto_score, grade.manual_score, grade.extra_credit, grade.needs_manual_grade
    return {
        (row[0], row[1]): Entry(*row[2:])
        for row in _rows(book, assignment, student, grade, *columns)
    }


def comments(book: api.Gradebook, assignment: str, student: str) -> dict[Key, str]:
    rows = _rows(book, assignment, student, api.Comment, api.Comment.manual_comment)
    return {(notebook, cell): text for notebook, cell, text in rows if text}
