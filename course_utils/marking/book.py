"""Read and write the marks for one question. Each mark is one transaction with nbgrader's grade."""

import hashlib
import json
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from sqlalchemy import Connection, delete, func, insert, or_, select, update

from course_utils.course.errors import CourseError
from course_utils.grading.gradebook import (
    COMMENTS,
    GRADES,
    SUBMISSIONS,
)
from course_utils.marking import rubric
from course_utils.marking.questions import Answer, Question
from course_utils.marking.rubric import Item
from course_utils.marking.tables import CLAIMS, GRADES_OF_STUDENTS, MARKS, RUBRICS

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
    notebook_id: str  # Of nbgrader's SubmittedNotebook.
    before: Any  # What undo goes back to, as `Book.put` stored it.

    @property
    def stamp(self) -> str:
        """Changes with the answer and with anyone's mark, but not with the rubric."""
        mark = asdict(self.made) if self.made else self.score
        seen = [self.answer.digest, mark, self.pending, self.comment]
        return hashlib.sha256(json.dumps(seen, sort_keys=True).encode()).hexdigest()[:24]


@dataclass(frozen=True, eq=False)
class Book:
    """The gradebook's rows for one question. An answer is known by the id of its grade."""

    question: Question
    id: str  # Of nbgrader's GradeCell.
    comment_cell: str  # nbgrader hangs comments on a second cell of the same name.

    def lock(self, db: Connection) -> None:
        """Keep other markers out until the transaction ends, so that what is read stays true."""
        db.execute(update(RUBRICS).where(RUBRICS.c.cell_id == self.id).values(cell_id=self.id))

    def rubric(self, db: Connection) -> list[Item]:
        entries = db.scalar(select(RUBRICS.c.entries).where(RUBRICS.c.cell_id == self.id))
        return [Item(**entry) for entry in entries]

    def is_outdated(self, db: Connection) -> bool:
        """Say whether the source's mark scheme differs from the one that the rubric came from."""
        scheme = db.scalar(select(RUBRICS.c.scheme).where(RUBRICS.c.cell_id == self.id))
        return scheme != self._scheme

    @property
    def _scheme(self) -> list[dict[str, Any]]:
        return [asdict(item) for item in self.question.scheme.items]

    def follow_scheme(self, db: Connection) -> None:
        """Take the rubric from the source's mark scheme, until marking begins."""
        if not self.is_outdated(db):
            return
        lent = select(CLAIMS.c.grade_id).where(CLAIMS.c.until.is_(None))
        begun = GRADES.c.id.in_(select(MARKS.c.grade_id)) | GRADES.c.id.in_(lent)
        is_begun = db.scalar(select(GRADES.c.id).where(GRADES.c.cell_id == self.id, begun).limit(1))
        ours = RUBRICS.c.cell_id == self.id
        if not (is_begun and db.scalar(select(RUBRICS.c.cell_id).where(ours))):
            db.execute(delete(RUBRICS).where(ours))
            db.execute(
                insert(RUBRICS).values(cell_id=self.id, scheme=self._scheme, entries=self._scheme)
            )

    def set_rubric(self, db: Connection, items: Sequence[Item]) -> int:
        """Replace the items, and return how many scores changed with them."""
        entries = [asdict(item) for item in items]
        ours = RUBRICS.c.cell_id == self.id
        # Whoever edits the rubric has been told of a change in the source's scheme.
        db.execute(update(RUBRICS).where(ours).values(entries=entries, scheme=self._scheme))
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

    def count(self, db: Connection) -> dict[str, int]:
        """Return how many answers are "left", and how many there are in "total"."""
        left, total = db.execute(
            select(func.count().filter(self._for_answer(PENDING)), func.count()).where(
                *self._answered
            )
        ).one()
        return {"left": left, "total": total}

    @property
    def _answered(self) -> tuple[Any, Any]:
        is_marked = GRADES.c.manual_score.is_not(None) | GRADES.c.id.in_(select(MARKS.c.grade_id))
        return GRADES.c.cell_id == self.id, self._for_answer(PENDING | is_marked)

    def _for_answer(self, condition: Any) -> Any:
        """Turn a condition on a grade into one on the answer that it is for."""
        return condition

    def pending(self, db: Connection, among: Sequence[str] | None = None) -> set[str]:
        chosen = GRADES.c.cell_id == self.id if among is None else GRADES.c.id.in_(among)
        return set(db.scalars(select(GRADES.c.id).where(chosen, self._for_answer(PENDING))).all())

    def claims(self, db: Connection) -> dict[str, Any]:
        """Return who is at which answer that still needs a mark."""
        held = CLAIMS.c.until.is_(None) | (CLAIMS.c.until > time.time())
        ours = select(GRADES.c.id).where(
            GRADES.c.id == CLAIMS.c.grade_id, GRADES.c.cell_id == self.id, self._for_answer(PENDING)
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
        query = select(*columns, self._for_answer(PENDING).label("pending")).select_from(joined)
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
            row.notebook_id,
            row.before,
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
            "before": state.before,
        }
        self._write(
            db,
            state,
            score=None,
            pending=False,
            comment=made.comment,
            made=asdict(made),
            before=before,
        )

    def undo(self, db: Connection, state: State) -> None:
        """Go back to what was there before the mark in `state`."""
        self._write(db, state, **state.before)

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
        """Replace the mark. If `made` is given, the score comes from it and the rubric."""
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
            .where(COMMENTS.c.notebook_id == state.notebook_id)
            .where(COMMENTS.c.cell_id == self.comment_cell)
            .values(manual_comment=comment or None)
        )
