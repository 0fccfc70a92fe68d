"""The marks for an exercise whose tests could not run, or were overruled."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, select, update

from course_utils.course.errors import CourseError
from course_utils.grading.gradebook import GRADES
from course_utils.marking.book import Book, State
from course_utils.marking.rubric import Item


@dataclass(frozen=True, eq=False)
class ExerciseBook(Book):
    """nbgrader has a grade for each test. The first one's stands for the answer, with their sum."""

    tests: dict[str, float]  # The points, by the id of the GradeCell.

    def rubric(self, db: Connection) -> list[Item]:
        return list(self.question.scheme.items)

    def is_outdated(self, db: Connection) -> bool:
        return False

    def set_rubric(self, db: Connection, items: Sequence[Item]) -> int:
        raise CourseError("An exercise has no rubric to edit. Use − and +, and a comment.")

    def _for_answer(self, condition: Any) -> Any:
        found = select(GRADES.c.notebook_id).where(GRADES.c.cell_id.in_(self.tests), condition)
        return GRADES.c.notebook_id.in_(found.correlate(None))

    def _grades(self, db: Connection, notebook_id: str) -> Sequence[Any]:
        ours = GRADES.c.cell_id.in_(self.tests), GRADES.c.notebook_id == notebook_id
        return db.execute(select(GRADES).where(*ours)).all()

    def _by_hand(self, db: Connection, row: Any) -> tuple[float | None, float | None]:
        grades = self._grades(db, row.notebook_id)
        total = _sum(g.auto_score if g.manual_score is None else g.manual_score for g in grades)
        is_marked = total == row.score or any(g.manual_score is not None for g in grades)
        return total if is_marked else None, sum(g.extra_credit or 0 for g in grades)

    def _give(self, db: Connection, state: State, score: float | None, pending: bool) -> None:
        """Spread the score over the tests. One that they give anyway is left to them."""
        grades = self._grades(db, state.notebook_id)
        is_tested = not pending and score == _sum(grade.auto_score for grade in grades)
        for grade in grades:
            if score is None or is_tested:
                part = None
            elif score == state.score:  # Confirmed, so Formgrader's points stay where they are.
                part = grade.manual_score
            else:
                part = score and score * self.tests[grade.cell_id] / self.question.maximum
            waits = grade.auto_score is None if part is None else pending
            changed = update(GRADES).where(GRADES.c.id == grade.id)
            db.execute(changed.values(manual_score=part, needs_manual_grade=waits))


def _sum(scores: Iterable[float | None]) -> float | None:
    given = list(scores)
    return None if None in given else round(sum(filter(None, given)), 6)
