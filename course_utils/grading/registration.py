"""Make the gradebook's notebooks and cells those of the source, without losing a mark."""

import json
from collections.abc import Iterator
from typing import Any

from nbformat import from_dict
from nbgrader import api, utils

from course_utils.course.errors import CourseError
from course_utils.course.folder import Assignment, Course
from course_utils.course.notebook import Notebook
from course_utils.grading.gradebook import INPUTS

DROPPED = ".dropped"  # Ends the name of the assignment that keeps another's dropped notebooks.


def register(book: api.Gradebook, source: Assignment) -> None:
    """Bring one assignment up to date. A notebook that was moved or renamed brings its marks."""
    INPUTS.create(book.db.connection(), checkfirst=True)
    assignment = _assignment(book, source.name)
    strays = _strays(book, source.course)
    for notebook in source.notebooks:
        row = next((row for row in assignment.notebooks if row.name == notebook.name), None)
        earlier = next((stray for stray in strays if _is_same(stray, notebook)), None)
        if earlier and not (row and row.submissions):
            if row:
                _delete(book, *_cells(row), row)
            strays.remove(earlier)
            row, earlier.name = earlier, notebook.name
            _move(book, row, assignment)
        row = row or api.Notebook(name=notebook.name, assignment=assignment)
        book.db.add(row)
        _register_cells(book, row, notebook)
    for row in (row for row in strays if row.assignment is assignment):
        if not row.submissions:
            _delete(book, *_cells(row), row)
            continue
        shelf = _assignment(book, source.name + DROPPED)
        if any(other.name == row.name for other in shelf.notebooks):
            row.name += f"-{row.id}"
        _move(book, row, shelf)
    book.db.commit()


def is_registered(book: api.Gradebook, source: Assignment) -> bool:
    """Say whether no notebook is to be moved into the assignment, or out of it."""
    own = {row.name for row in book.db.query(api.Notebook) if row.assignment.name == source.name}
    return own <= {notebook.name for notebook in source.notebooks} and not awaits(book, source)


def awaits(book: api.Gradebook, source: Assignment) -> bool:
    """Say whether a notebook has been moved here, and its marks have not followed yet."""
    return any(
        _is_same(row, notebook) and row.submissions
        for row in _strays(book, source.course)
        for notebook in source.notebooks
    )


def _assignment(book: api.Gradebook, name: str) -> Any:
    row = book.db.query(api.Assignment).filter_by(name=name).first()
    if not row:
        row = api.Assignment(name=name, course_id=book.course_id)
        book.db.add(row)
    return row


def _strays(book: api.Gradebook, course: Course) -> list[Any]:
    """Return the gradebook's notebooks that are no longer at their place in source/."""
    return [
        row
        for row in book.db.query(api.Notebook)
        if not (course.folder("source", ".", row.assignment.name) / f"{row.name}.ipynb").exists()
    ]


def _is_same(row: Any, notebook: Notebook) -> bool:
    """Say whether the row has more than half of the notebook's graded cells."""
    graded = {cell.name for cell in notebook.having("test", "written")}
    return 2 * len(graded & {cell.name for cell in row.grade_cells}) > len(graded)


def _cells(row: Any) -> list[Any]:
    return [*row.grade_cells, *row.solution_cells, *row.task_cells, *row.source_cells]


def _delete(book: api.Gradebook, *rows: Any) -> None:
    for row in rows:
        book.db.delete(row)
    book.db.flush()


def _is_by_hand(grades: list[Any], comments: list[Any]) -> bool:
    marked = any(grade.manual_score is not None or grade.extra_credit for grade in grades)
    return marked or any(comment.manual_comment for comment in comments)


def _move(book: api.Gradebook, row: Any, target: Any) -> None:
    """Hand a notebook and everyone's work on it to another assignment."""
    if row.assignment is target:
        return
    origin = row.assignment.name
    for submitted in list(row.submissions):
        grades, comments, old = submitted.grades, submitted.comments, submitted.assignment
        if all(grade.auto_score == 0 for grade in grades) and not _is_by_hand(grades, comments):
            _delete(book, *grades, *comments, submitted)  # It may not be due yet in its new place.
            continue
        new = next((each for each in old.student.submissions if each.assignment is target), None)
        submitted.assignment = new or api.SubmittedAssignment(
            assignment=target, student=old.student, timestamp=old.timestamp
        )
        book.db.add(submitted.assignment)
        same = INPUTS.c.id == submitted.id
        if not book.db.execute(INPUTS.select().where(same)).first():
            book.db.execute(INPUTS.insert().values(id=submitted.id, tests=""))
        book.db.execute(
            INPUTS.update().where(same, INPUTS.c.origin.is_(None)).values(origin=origin)
        )
    row.assignment = target
    book.db.flush()


def _register_cells(book: api.Gradebook, row: Any, notebook: Notebook) -> None:
    row.kernelspec = json.dumps(notebook.metadata.get("kernelspec", {}))
    old = {(type(cell), cell.name): cell for cell in _cells(row)}
    with book.db.no_autoflush:
        for kind, name, values in _cell_rows(notebook):
            cell = old.pop((kind, name), None) or kind(name=name, notebook=row)
            book.db.add(cell)
            for column, value in values.items():
                setattr(cell, column, value)
    for cell in old.values():
        grades, comments = getattr(cell, "grades", []), getattr(cell, "comments", [])
        if _is_by_hand(grades, comments):
            raise CourseError(
                f"{cell.name} has marks or comments by hand, but is no longer in "
                f"{notebook.name}. Put the cell back, or clear them in Formgrader."
            )
        _delete(book, *grades, *comments, cell)


def _cell_rows(notebook: Notebook) -> Iterator[tuple[Any, str, dict[str, Any]]]:
    for cell in notebook.cells:
        kind = {"cell_type": cell.stored["cell_type"]}
        if cell.role in ("test", "written"):
            table = api.TaskCell if cell.is_task else api.GradeCell
            yield table, cell.name, kind | {"max_score": cell.points}
        is_solution = cell.role in ("answer", "written") and not cell.is_task
        if is_solution:
            yield api.SolutionCell, cell.name, {}
        stored = from_dict(cell.stored | {"source": cell.released if is_solution else cell.source})
        if is_solution or utils.is_locked(stored):
            text = {"source": stored["source"], "checksum": utils.compute_checksum(stored)}
            yield api.SourceCell, cell.name, kind | text | {"locked": not is_solution}
