"""Read and write the marks for one question. Each mark is one transaction with nbgrader's grade."""

import hashlib
import json
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from typing import Any

from sqlalchemy import Connection, delete, func, insert, or_, select, update
from sqlalchemy.exc import DatabaseError

from course_utils.course.errors import CourseError
from course_utils.course.folder import Assignment, Course
from course_utils.grading.gradebook import (
    ASSIGNMENTS,
    CELLS,
    COMMENTS,
    GRADES,
    NOTEBOOKS,
    SUBMISSIONS,
)
from course_utils.marking import rubric, tables
from course_utils.marking.questions import Answer, Question, exercises, questions, require_graded
from course_utils.marking.rubric import Item
from course_utils.marking.tables import CLAIMS, GRADES_OF_STUDENTS, MARKS, RUBRICS

CLAIM_SECONDS = 600
PENDING = or_(
    GRADES.c.needs_manual_grade, GRADES.c.manual_score.is_(None) & GRADES.c.auto_score.is_(None)
)


@dataclass(frozen=True)
class Made:
    """A mark as a person made it."""

    ticks: dict[str, float]  # The share of each rubric item that applies, by its id.
    adjust: float
    comment: str  # As it was then. nbgrader's own row has the one that counts.
    marker: str
    at: float = field(default_factory=time.time)
    share: str = ""  # The share in which it was made, if any.


@dataclass(frozen=True)
class State:
    """One answer and what the gradebook holds for it."""

    id: str  # Of nbgrader's Grade.
    student: str
    answer: Answer
    score: float | None  # By hand, here or in Formgrader.
    extra: float | None
    pending: bool  # With a score, this means that the answer has changed since.
    comment: str
    made: Made | None  # None if there is no score, or if it is Formgrader's.
    row: Any

    @property
    def stamp(self) -> str:
        """Changes with the answer and with anyone's mark, but not with the rubric."""
        mark = asdict(self.made) if self.made else self.score
        seen = [self.answer.digest, mark, self.pending, self.comment]
        return hashlib.sha256(json.dumps(seen, sort_keys=True).encode()).hexdigest()[:24]


@contextmanager
def transaction(course: Course) -> Iterator[Connection]:
    try:
        with tables.engine(course).begin() as db:
            yield db
    except DatabaseError as error:
        raise CourseError(
            f"The gradebook cannot be used: {error.orig}. Nothing was changed, so try again."
        ) from None


@dataclass(frozen=True, eq=False)
class Book:
    """The gradebook's rows for one question."""

    question: Question
    id: str  # Of nbgrader's GradeCell.
    comment_cell: str  # nbgrader hangs comments on a second cell of the same name.

    def lock(self, db: Connection) -> None:
        """Keep other markers out until the transaction ends, so that what is read stays true."""
        db.execute(update(RUBRICS).where(RUBRICS.c.cell_id == self.id).values(cell_id=self.id))

    def rubric(self, db: Connection) -> list[Item]:
        return tables.items(
            db.scalar(select(RUBRICS.c.entries).where(RUBRICS.c.cell_id == self.id))
        )

    def is_outdated(self, db: Connection) -> bool:
        """Say whether the source's mark scheme differs from the one that the rubric came from."""
        scheme = db.scalar(select(RUBRICS.c.scheme).where(RUBRICS.c.cell_id == self.id))
        return scheme != [asdict(item) for item in self.question.scheme.items]

    def follow_scheme(self, db: Connection) -> None:
        """Take the rubric from the source's mark scheme, until marking begins."""
        if not self.is_outdated(db):
            return
        lent = select(CLAIMS.c.grade_id).where(CLAIMS.c.until.is_(None))
        begun = GRADES.c.id.in_(select(MARKS.c.grade_id)) | GRADES.c.id.in_(lent)
        is_begun = db.scalar(select(GRADES.c.id).where(GRADES.c.cell_id == self.id, begun).limit(1))
        ours = RUBRICS.c.cell_id == self.id
        if not (is_begun and db.scalar(select(RUBRICS.c.cell_id).where(ours))):
            scheme = [asdict(item) for item in self.question.scheme.items]
            db.execute(delete(RUBRICS).where(ours))
            db.execute(insert(RUBRICS).values(cell_id=self.id, scheme=scheme, entries=scheme))

    def set_rubric(self, db: Connection, items: Sequence[Item]) -> int:
        """Replace the items, and return how many scores changed with them."""
        entries = [asdict(item) for item in items]
        scheme = [asdict(item) for item in self.question.scheme.items]  # It has now been seen.
        ours = RUBRICS.c.cell_id == self.id
        db.execute(update(RUBRICS).where(ours).values(entries=entries, scheme=scheme))
        changed = 0
        for id, old, made in self.marks(db):
            new = rubric.score(items, made["ticks"], made["adjust"], self.question.maximum)
            if new != old:
                db.execute(update(MARKS).where(MARKS.c.grade_id == id).values(score=new))
                db.execute(update(GRADES).where(GRADES.c.id == id).values(manual_score=new))
                changed += 1
        return changed

    def marks(self, db: Connection) -> Sequence[Any]:
        """Return the grade's id, the score and how it was made, for each mark in force."""
        query = select(GRADES.c.id, MARKS.c.score, MARKS.c.made).where(
            GRADES.c.cell_id == self.id,
            MARKS.c.grade_id == GRADES.c.id,
            MARKS.c.score == GRADES.c.manual_score,
        )
        return db.execute(query).all()

    def students(self, db: Connection) -> dict[str, str]:
        """Return whose answer each grade is for. Blank answers, which score 0, are left out."""
        query = select(GRADES.c.id, SUBMISSIONS.c.student_id).select_from(GRADES_OF_STUDENTS)
        return {row.id: row.student_id for row in db.execute(query.where(*self._answered))}

    def texts(self, db: Connection) -> dict[str, str]:
        return {id: self.question.answer(who).text for id, who in self.students(db).items()}

    def count(self, db: Connection) -> tuple[int, int]:
        """Return how many answers are left, and how many there are."""
        left, total = db.execute(
            select(func.count().filter(self._any(PENDING)), func.count()).where(*self._answered)
        ).one()
        return left, total

    @property
    def _answered(self) -> tuple[Any, Any]:
        is_marked = GRADES.c.manual_score.is_not(None) | GRADES.c.id.in_(select(MARKS.c.grade_id))
        return GRADES.c.cell_id == self.id, self._any(PENDING | is_marked)

    def _any(self, condition: Any) -> Any:
        """Turn a condition on a grade into one on the answer that it is for."""
        return condition

    def pending(self, db: Connection, among: Sequence[str] | None = None) -> set[str]:
        chosen = GRADES.c.cell_id == self.id if among is None else GRADES.c.id.in_(among)
        return set(db.scalars(select(GRADES.c.id).where(chosen, self._any(PENDING))).all())

    def claims(self, db: Connection) -> dict[str, Any]:
        """Return who is at which answer that still needs a mark."""
        held = CLAIMS.c.until.is_(None) | (CLAIMS.c.until > time.time())
        ours = select(GRADES.c.id).where(
            GRADES.c.id == CLAIMS.c.grade_id, GRADES.c.cell_id == self.id, self._any(PENDING)
        )
        return {row.grade_id: row for row in db.execute(select(CLAIMS).where(held, ours.exists()))}

    def comments(self, db: Connection) -> list[str]:
        """Return the comments made on this question, the commonest first."""
        text = COMMENTS.c.manual_comment
        query = select(text).where(COMMENTS.c.cell_id == self.comment_cell, text != "")
        return list(db.scalars(query.group_by(text).order_by(func.count().desc(), text).limit(200)))

    def state(self, db: Connection, id: str) -> State:
        joined = GRADES_OF_STUDENTS.outerjoin(MARKS, MARKS.c.grade_id == GRADES.c.id).outerjoin(
            COMMENTS,
            (COMMENTS.c.notebook_id == GRADES.c.notebook_id)
            & (COMMENTS.c.cell_id == self.comment_cell),
        )
        columns = GRADES, MARKS, SUBMISSIONS.c.student_id, COMMENTS.c.manual_comment
        query = select(*columns, self._any(PENDING).label("pending")).select_from(joined)
        row = db.execute(query.where(GRADES.c.id == id, GRADES.c.cell_id == self.id)).first()
        if not row:
            raise CourseError("This answer is no longer in the gradebook.")
        score, extra = self._by_hand(db, row)
        in_force = row.score is not None and row.score == score
        return State(
            id,
            row.student_id,
            self.question.answer(row.student_id),
            score,
            extra,
            bool(row.pending),
            row.manual_comment or "",
            Made(**row.made) if in_force else None,
            row,
        )

    def _by_hand(self, db: Connection, row: Any) -> tuple[float | None, float | None]:
        """Return the score and the extra credit that a person has given."""
        return row.manual_score, row.extra_credit

    def _give(self, db: Connection, state: State, score: float | None, pending: bool) -> None:
        grade = update(GRADES).where(GRADES.c.id == state.id)
        db.execute(grade.values(manual_score=score, needs_manual_grade=pending))

    def put(self, db: Connection, state: State, made: Made) -> None:
        before = {
            "score": state.score,
            "pending": state.pending,
            "comment": state.comment,
            "made": state.made and asdict(state.made),
            "before": state.row.before,
        }
        self._write(db, state, None, False, made.comment, asdict(made), before)

    def undo(self, db: Connection, state: State) -> None:
        """Go back to what was there before the mark in `state`."""
        self._write(db, state, **state.row.before)

    def _write(
        self,
        db: Connection,
        state: State,
        score: float | None,
        pending: bool,
        comment: str,
        made: dict[str, Any] | None,
        before: dict[str, Any] | None,
    ) -> None:
        db.execute(delete(MARKS).where(MARKS.c.grade_id == state.id))
        db.execute(delete(CLAIMS).where(CLAIMS.c.grade_id == state.id))
        if made:
            maximum = self.question.maximum
            score = rubric.score(self.rubric(db), made["ticks"], made["adjust"], maximum)
            db.execute(
                insert(MARKS).values(grade_id=state.id, score=score, made=made, before=before)
            )
        self._give(db, state, score, pending)
        db.execute(
            update(COMMENTS)
            .where(COMMENTS.c.notebook_id == state.row.notebook_id)
            .where(COMMENTS.c.cell_id == self.comment_cell)
            .values(manual_comment=comment or None)
        )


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

    def _any(self, condition: Any) -> Any:
        found = select(GRADES.c.notebook_id).where(GRADES.c.cell_id.in_(self.tests), condition)
        return GRADES.c.notebook_id.in_(found.correlate(None))

    def _grades(self, db: Connection, row: Any) -> Sequence[Any]:
        ours = GRADES.c.cell_id.in_(self.tests), GRADES.c.notebook_id == row.notebook_id
        return db.execute(select(GRADES).where(*ours)).all()

    def _by_hand(self, db: Connection, row: Any) -> tuple[float | None, float | None]:
        grades = self._grades(db, row)
        total = _sum(g.auto_score if g.manual_score is None else g.manual_score for g in grades)
        is_marked = total == row.score or any(g.manual_score is not None for g in grades)
        return total if is_marked else None, sum(g.extra_credit or 0 for g in grades)

    def _give(self, db: Connection, state: State, score: float | None, pending: bool) -> None:
        """Spread the score over the tests. One that they give anyway is left to them."""
        grades = self._grades(db, state.row)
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


def claim(db: Connection, holder: str, marker: str, ids: Sequence[str], lent: bool = False) -> None:
    """Make `ids` all that `holder` is at: for some minutes, or if `lent` until they come back."""
    release(db, holder)
    until = None if lent else time.time() + CLAIM_SECONDS
    for id in ids:
        db.execute(delete(CLAIMS).where(CLAIMS.c.grade_id == id))
        db.execute(insert(CLAIMS).values(grade_id=id, holder=holder, marker=marker, until=until))


def release(db: Connection, holder: str) -> None:
    db.execute(delete(CLAIMS).where(CLAIMS.c.holder == holder))


def books(assignments: Sequence[Assignment]) -> dict[str, Book]:
    """Return the books that hold an answer, by their ids: written questions, then exercises."""
    require_graded(assignments[0].course)
    query = select(
        ASSIGNMENTS.c.name, NOTEBOOKS.c.name, CELLS.c.name, CELLS.c.type, CELLS.c.id
    ).where(CELLS.c.notebook_id == NOTEBOOKS.c.id, NOTEBOOKS.c.assignment_id == ASSIGNMENTS.c.id)
    found = {}
    with transaction(assignments[0].course) as db:
        cells = {tuple(row[:4]): row[4] for row in db.execute(query)}
        tables.OURS.create_all(db)
        for book in _registered(assignments, cells):
            if book.count(db)[1]:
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
