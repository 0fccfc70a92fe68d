"""Read where every student stands, from the gradebook and the grader's results."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from course_utils.course.errors import CourseError
from course_utils.course.folder import Assignment
from course_utils.grading import gradebook, lateness
from course_utils.grading.lateness import Lateness
from course_utils.grading.results import NotebookResult, Result
from course_utils.submissions import reading
from course_utils.submissions.identity import Record


@dataclass(frozen=True)
class Mark:
    """The points for one exercise or written question."""

    notebook: str
    name: str
    written: bool
    maximum: float
    score: float | None  # None while a person still has to mark or confirm it.
    comment: str = ""


@dataclass(frozen=True)
class Standing:
    """One student with a folder under submitted/, or with a submission in the gradebook."""

    student: str
    name: str  # From the gradebook; may be empty.
    submitted: Path  # submitted/<student>/<assignment>
    marks: list[Mark]  # The same names in the same order for every student.
    notebooks: list[NotebookResult]  # Empty if the student has not been graded.
    attention: str  # Why no total can be given (unreadable, not graded, changed since), or empty.
    lateness: Lateness = Lateness()
    # All that a person should know about the total: flags, denials and marks to confirm.
    notes: tuple[str, ...] = ()

    @property
    def maximum(self) -> float:
        return sum(mark.maximum for mark in self.marks)

    @property
    def total(self) -> float | None:
        """The final score, or None while it needs attention or a mark is pending."""
        scores = [mark.score for mark in self.marks if mark.score is not None]
        if self.attention or len(scores) < len(self.marks):
            return None
        return max(0.0, sum(scores) - self.lateness.penalty)


def read(assignment: Assignment) -> Iterator[Standing]:
    """Yield everyone who has a folder under submitted/ or a submission in the gradebook."""
    with gradebook.opened(assignment.course) as book:
        recorded = {each.student_id: each for each in book.assignment_submissions(assignment.name)}
        if not recorded:
            raise CourseError("Nothing has been graded yet. Run `optcourse grade` first.")
        assess = lateness.policy(assignment)
        for student in sorted(
            {*filter(assignment.course.includes, recorded), *assignment.students()}
        ):
            yield _standing(book, assignment, student, recorded.get(student), assess)


def _standing(book: Any, course: Assignment, student: str, recorded: Any, assess: Any) -> Standing:
    folder = course.folder("submitted", student)
    result = Result.load(course.folder("autograded", student)) if recorded else None
    notebooks = result.notebooks if result else []
    entries, comments = (
        gradebook.entries(book, course.name, student),
        gradebook.comments(book, course.name, student),
    )
    changed = {(each.name, cell) for each in notebooks for cell in each.changed}

    def score(key: gradebook.Key) -> float | None:
        entry = entries.get(key)
        if not entry or (entry.unresolved and key in changed):
            return None
        points = entry.auto if entry.manual is None else entry.manual
        return None if points is None else points + (entry.extra or 0)

    marks = []
    for notebook in course.notebooks:
        for cell in notebook.having("answer", "written"):
            written = cell.role == "written"
            parts = [cell] if written else notebook.tests(cell.name)
            scores = [score((notebook.name, part.name)) for part in parts]
            total = None if None in scores else sum(filter(None, scores), 0.0)
            comment = comments.get((notebook.name, cell.name), "")
            marks.append(
                Mark(
                    notebook.name, cell.name, written, sum(p.points for p in parts), total, comment
                )
            )

    # Marks by hand on every cell settle a notebook that could not be read.
    unsettled = {mark.notebook for mark in marks if mark.score is None}
    causes = [each.unreadable for each in notebooks if each.name in unsettled]
    attention = " ".join(dict.fromkeys(filter(None, causes)))
    if not recorded:
        attention = "Not graded yet."
    elif (
        result
        and folder.exists()
        and result.submission != reading.fingerprint(folder, course.course.limits)
    ):
        attention = "The submission has changed since it was graded."
    if not recorded:
        return Standing(student, "", folder, marks, [], attention)
    name = ", ".join(filter(None, [recorded.student.last_name, recorded.student.first_name]))
    if not name and (record := Record.load(folder)):
        name = record.identity.name
    earned = {row.name: row.score for row in recorded.notebooks}
    late = assess(student, recorded.total_seconds_late, earned)
    notes = tuple(note for each in notebooks for note in each.flags + each.denials)
    return Standing(student, name, folder, marks, notebooks, attention, late, notes)
