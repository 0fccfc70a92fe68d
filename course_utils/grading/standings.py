"""Where each student stands: the gradebook's marks beside what the grader found. It only reads."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from nbgrader.api import Gradebook

from course_utils.course.errors import CourseError
from course_utils.course.folder import Assignment, Course
from course_utils.course.notebook import Notebook
from course_utils.grading import gradebook, lateness, registration
from course_utils.grading.briefing import Briefing, weeks_digest
from course_utils.grading.gradebook import Recorded
from course_utils.grading.lateness import Lateness
from course_utils.grading.results import EARLIER_WEEKS, NotebookResult, Result
from course_utils.submissions import reading
from course_utils.submissions.identity import identity_in

NOT_GRADED = "Not graded yet."
NEW_FILES = "The submission has changed since it was graded."
NEW_EARLIER = "It uses the student's earlier weeks, which have changed since it was graded."
NEW_TESTS = "The tests or points have changed since it was graded."
NO_RESULT = "Its results under autograded/ are missing, or do not match the gradebook."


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
    stale: bool = False  # It needs attention only because it has to be graded, or graded again.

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
        if registration.awaits(book, assignment):
            raise CourseError(
                f"A notebook has been moved into {assignment.name}. Run `optcourse grade`, so that "
                "its marks follow."
            )
        reader = Reader(book, assignment)
        if not reader.ledger.students():
            raise CourseError("Nothing has been graded yet. Run `optcourse grade` first.")
        for student in reader.students():
            yield reader.standing(student, reader.ledger.read(student), reader.result(student))


def without_source(course: Course) -> list[str]:
    """Return the assignments that have grades, but no longer a notebook under source/."""
    present = {each.name for each in course.assignments}
    with gradebook.opened(course) as book:
        names = gradebook.graded_assignments(book)
    return [n for n in names if n not in present and not n.endswith(registration.DROPPED)]


class Reader:
    """Works out the standings in one assignment."""

    def __init__(self, book: Gradebook, assignment: Assignment) -> None:
        self.assignment, self.briefing = assignment, Briefing.of(assignment)
        self.ledger = gradebook.Ledger(book, assignment)
        self._assess = lateness.policy(assignment)
        self._parts = [
            (notebook.name, cell, [cell] if cell.role == "written" else notebook.tests(cell.name))
            for notebook in assignment.notebooks
            for cell in notebook.having("answer", "written")
        ]

    def students(self) -> list[str]:
        recorded = filter(self.assignment.course.includes, self.ledger.students())
        return sorted({*recorded, *self.assignment.students()})

    def result(self, student: str) -> Result | None:
        return Result.load(self.assignment.folder("autograded", student))

    def origins(self, student: str, recorded: Recorded | None) -> dict[str, Path]:
        """Return where each notebook that has been moved here was handed in."""
        course = self.assignment.course
        return {
            name: folder
            for name, row in (recorded.notebooks.items() if recorded else ())
            if row.origin not in (None, self.assignment.name)
            and (folder := course.folder("submitted", student, row.origin)).exists()
        }

    def earlier_weeks(self, student: str) -> list[Path]:
        return [each.folder("submitted", student) for each in self.assignment.before]

    def fingerprint(self, student: str, like: Result | None = None) -> str:
        folder = self.assignment.folder("submitted", student)
        return reading.fingerprint(folder, self.briefing.limits, bool(like and like.format == 1))

    def standing(
        self, student: str, recorded: Recorded | None, result: Result | None, fresh: bool = False
    ) -> Standing:
        """Return a standing. A `fresh` result has just been made, so it cannot be stale."""
        folder = self.assignment.folder("submitted", student)
        assigned = self.briefing.tests
        found = (
            [each for each in result.notebooks if each.name in assigned]
            if recorded and result
            else []
        )
        changed = {(each.name, cell) for each in found for cell in each.changed}
        to_confirm = [
            key
            for key, row in (recorded.scores.items() if recorded else ())
            if row.unresolved and row.manual is not None and (key in changed or not result)
        ]
        marks = list(self._marks(recorded, to_confirm))
        earned = dict.fromkeys(assigned, 0.0)
        for mark in marks:
            earned[mark.notebook] += mark.score or 0

        stale = "" if fresh else self._why_stale(student, recorded, result)
        # Marks by hand on every cell settle a notebook that could not be read.
        unsettled = {mark.notebook for mark in marks if mark.score is None}
        causes = dict.fromkeys(each.unreadable for each in found if each.name in unsettled)
        notes = [
            *_grouped(found),
            *(
                f"{cell.name} has changed since it was marked: confirm it in `optcourse mark`."
                for notebook, cell, parts in (self._parts if to_confirm else ())
                if any((notebook, part.name) in to_confirm for part in parts)
            ),
        ]
        if recorded and not folder.exists() and not result:
            notes.append("Its files are gone, and only the gradebook has it.")
        for name, origin in self.origins(student, recorded).items():
            if (who := identity_in(origin, student)).late or who.seconds_late:
                notes.append(f"{name} came late where it was first set, which costs nothing here.")
        return Standing(
            student,
            _name(recorded, identity_in(folder, student).name, student),
            folder,
            marks,
            found,
            stale or " ".join(filter(None, causes)),
            self._assess(student, recorded.seconds_late if recorded else 0, earned),
            tuple(notes),
            bool(stale),
        )

    def _marks(self, recorded: Recorded | None, to_confirm: list[gradebook.Key]) -> Iterator[Mark]:
        def score(key: gradebook.Key) -> float | None:
            if not recorded or not (row := recorded.scores.get(key)) or key in to_confirm:
                return None
            points = row.auto if row.manual is None else row.manual
            return None if points is None else points + (row.extra or 0)

        for notebook, cell, parts in self._parts:
            scores = [score((notebook, part.name)) for part in parts]
            comment = recorded and recorded.comments.get((notebook, cell.name))
            yield Mark(
                notebook,
                cell.name,
                cell.role == "written",
                sum(part.points for part in parts),
                None if None in scores else sum(filter(None, scores), 0.0),
                (comment.manual_comment or "") if comment else "",
            )

    def _why_stale(self, student: str, recorded: Recorded | None, result: Result | None) -> str:
        if not recorded:
            return NOT_GRADED
        has_files = self.assignment.folder("submitted", student).exists()
        if has_files and not result:
            return NO_RESULT
        if has_files and result and result.submission != self.fingerprint(student, result):
            return NEW_FILES
        found = {each.name: each for each in result.notebooks} if result else {}
        for used in {each.digests.get(EARLIER_WEEKS) for each in found.values()} - {None}:
            now = weeks_digest(self.earlier_weeks(student), self.briefing.limits)
            if has_files and used != now:
                return NEW_EARLIER
        for notebook in self.assignment.notebooks:
            row, its = recorded.notebooks.get(notebook.name), found.get(notebook.name)
            if not row or (result and not its):
                return NEW_TESTS
            if (
                row.tests != self.briefing.tests[notebook.name]
                if row.tests
                else _differs(notebook, its)
            ):
                return NEW_TESTS
            # The gradebook may have been restored from a backup.
            for cell, points in gradebook.auto_scores(notebook, its).items() if its else ():
                if (
                    not (score := recorded.scores.get((notebook.name, cell)))
                    or score.auto != points
                ):
                    return NO_RESULT
        return ""


def _differs(notebook: Notebook, result: NotebookResult | None) -> bool:
    """Say whether the points have changed, which is all that a result of format 1 can show."""
    tests = {(cell.name, cell.points) for cell in notebook.having("test")}
    return bool(
        result and result.verdicts and tests != {(v.cell, v.points) for v in result.verdicts}
    )


def _grouped(notebooks: list[NotebookResult]) -> list[str]:
    """Return each flag and denial once, with the notebooks that have it."""
    places: dict[str, list[str]] = {}
    for each in notebooks:
        for note in each.flags + each.denials:
            places.setdefault(note, []).append(each.name)
    return [
        note if len(names) == len(notebooks) else f"{', '.join(names)}: {note}"
        for note, names in places.items()
    ]


def _name(recorded: Recorded | None, in_lms: str, student: str) -> str:
    """Return the gradebook's name if someone has typed one, and else the LMS's."""
    first, last = (recorded.first_name or "", recorded.last_name or "") if recorded else ("", "")
    if (first, last) in [("", ""), gradebook.split_name(in_lms or student)]:
        return in_lms
    return ", ".join(filter(None, [last, first]))
