"""Find the questions and exercises that have answers in the gradebook."""

from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import select

from course_utils.course.errors import CourseError
from course_utils.course.folder import Assignment
from course_utils.grading.gradebook import ASSIGNMENTS, CELLS, NOTEBOOKS
from course_utils.marking import tables
from course_utils.marking.book import Book
from course_utils.marking.exercise_book import ExerciseBook
from course_utils.marking.questions import Question, exercises, questions, require_graded


def books(assignments: Sequence[Assignment]) -> dict[str, Book]:
    """Return the books that hold an answer, by their ids: written questions, then exercises."""
    require_graded(assignments[0].course)
    query = select(
        ASSIGNMENTS.c.name, NOTEBOOKS.c.name, CELLS.c.name, CELLS.c.type, CELLS.c.id
    ).where(CELLS.c.notebook_id == NOTEBOOKS.c.id, NOTEBOOKS.c.assignment_id == ASSIGNMENTS.c.id)
    found = {}
    with tables.transaction(assignments[0].course) as db:
        cells = {tuple(row[:4]): row[4] for row in db.execute(query)}
        tables.OURS.create_all(db)
        for book in _registered(assignments, cells):
            if book.count(db)["total"]:
                book.follow_scheme(db)
                found[book.id] = book
    if not found:
        raise CourseError("There are no written answers to mark.")
    return found


def _registered(assignments: Sequence[Assignment], cells: dict[Any, str]) -> Iterator[Book]:
    def id_of(question: Question, kind: str, name: str = "") -> str:
        place = question.assignment.name, question.notebook.name
        return cells.get((*place, name or question.cell.name, kind), "")

    for question in (each for assignment in assignments for each in questions(assignment)):
        if id := id_of(question, "GradeCell") or id_of(question, "TaskCell"):
            yield Book(question, id, id_of(question, "SolutionCell") or id)
    for exercise in (each for assignment in assignments for each in exercises(assignment)):
        tests = {id_of(exercise, "GradeCell", test.name): test.points for test in exercise.tests}
        if tests and all(tests):
            yield ExerciseBook(exercise, next(iter(tests)), id_of(exercise, "SolutionCell"), tests)
