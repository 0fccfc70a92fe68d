"""What an export knows of each student in an assignment: standing, record and doubts."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache

from course_utils.course.folder import Assignment
from course_utils.grading import gradebook, lateness
from course_utils.grading.lateness import Lateness
from course_utils.grading.standings import Reader, Standing
from course_utils.lms import deadlines, students
from course_utils.submissions import allowances
from course_utils.submissions.identity import TIMESTAMP, Identity, Record, text_in

GRADED, PENDING, ATTENTION, EXCUSED = "graded", "pending", "needs attention", "excused"


@dataclass(frozen=True)
class Line:
    standing: Standing
    record: Record
    doubts: list[str]

    @property
    def student(self) -> str:
        return self.standing.student

    @property
    def who(self) -> Identity:
        return self.record.identity

    @property
    def status(self) -> str:
        if self.standing.lateness.excused:
            return EXCUSED
        if self.standing.attention:
            return ATTENTION
        return PENDING if self.standing.total is None else GRADED

    @property
    def notes(self) -> list[str]:
        """All that a person should know before the total is final."""
        return [] if self.status == EXCUSED else [*self.standing.notes, *self.doubts]

    @property
    def note(self) -> str:
        """The cell of a table: why it needs attention, if it does, and the notes."""
        attention = [self.standing.attention] if self.status == ATTENTION else []
        return " ".join(dict.fromkeys([*attention, *self.notes]))


def counting(lines: list[Line]) -> list[Line]:
    """Return those of one person's lines that count. An excuse beats the work of their team."""
    return [line for line in lines if line.status == EXCUSED][:1] or lines


def standings_of(assignment: Assignment) -> list[Standing]:
    """Return the standings, also of a week that has not begun or has not been graded."""
    with gradebook.opened(assignment.course) as book:
        reader = Reader(book, assignment)
        return [
            reader.standing(student, reader.ledger.read(student), reader.result(student))
            for student in reader.students()
        ]


def lines_of(assignment: Assignment, only: Collection[str] = ()) -> list[Line]:
    """Return a line for each student who has handed in or is excused."""
    has_penalty = lateness.has_penalty(assignment.course)
    needs_times = lateness.needs_times(assignment.course)

    @cache
    def has_due_date() -> bool:
        with gradebook.opened(assignment.course) as book:
            return any(each.duedate for each in book.assignments if each.name == assignment.name)

    standings = standings_of(assignment)
    records = students.records_of(assignment, (each.student for each in standings))
    superseded = students.superseded(records)
    uses = Counter(record.identity.name for record in records.values())
    lines = []
    for standing in (each for each in standings if each.student not in superseded):
        record = records[standing.student]
        if not standing.submitted.exists():  # Their notebook has moved here from another week.
            record = Record(_elsewhere(assignment, standing.student))
        who, late, doubts = record.identity, standing.lateness, record.doubts
        if who.kind == "canvas" and who.name and uses[who.name] > 1 and not who.members:
            doubts.append(
                f"Several Canvas users handed in as {who.name}, and each is graded alone. If they "
                "are a team, import the group set's CSV."
            )
        time = text_in(standing.submitted, TIMESTAMP)
        if needs_times and deadlines.LOCAL_TIME.fullmatch(time) and has_due_date():
            doubts.append(
                "Its time has no zone, so lateness may be hours off: set the due date with "
                "`optcourse due`."
            )
        if has_penalty and late.late is None:
            if not time:
                cure = ": import Moodle's worksheet" if who.kind == "moodle" else ""
                doubts.append(f"Whether it was late is not known{cure}.")
            elif not has_due_date():
                doubts.append(f"{assignment.name} has no due date, so nothing counts as late.")
        elif has_penalty and late.late and not late.seconds and not late.penalties:
            doubts.append("Marked late at an unknown time, and c.LateWork.flat_percent is not set.")
        lines.append(Line(standing, record, doubts))
    lines += _excused(assignment, {line.student for line in lines})
    return sorted((n for n in lines if not only or n.student in only), key=lambda n: n.student)


def _elsewhere(assignment: Assignment, student: str) -> Identity:
    """Return who a student with no folder in this assignment is, by their other submissions."""
    records = (students.record_of(each, student) for each in assignment.course.assignments)
    was = next((each.identity for each in records if each.uploads), Identity("plain", student))
    if was.kind in students.LASTING:
        return Identity(was.kind, was.id, was.name, account=was.account, members=was.members)
    return Identity("plain", student, was.name, account=was.account)


def _excused(assignment: Assignment, present: set[str]) -> list[Line]:
    """Return lines for those who are excused and have handed in nothing."""
    lines = []
    for student, allowance in allowances.read(assignment).items():
        if not allowance.excused or student in present:
            continue
        who = _elsewhere(assignment, student)
        folder = assignment.folder("submitted", student)
        standing = Standing(student, who.name, folder, [], [], "", Lateness(excused=True))
        lines.append(Line(standing, Record(who), []))
    return lines
