"""Extensions and excuses. The gradebook has no place for one until the student has handed in."""

import json
from dataclasses import dataclass

from course_utils.course.errors import CourseError
from course_utils.course.folder import Assignment, Course
from course_utils.course.output import save
from course_utils.submissions.identity import Identity, Record

FILE_NAME = "allowances.json"


@dataclass(frozen=True)
class Allowance:
    days: float = 0.0  # Added to the student's due date.
    excused: bool = False


def read(assignment: Assignment) -> dict[str, Allowance]:
    """Return what each student has been allowed."""
    return _everything(assignment.course).get(assignment.name, {})


def extended(assignment: Assignment) -> list[tuple[Identity, float]]:
    """Return who has an extension and its days, as each of their submissions names them."""
    return [
        (record.identity, allowance.days)
        for student, allowance in read(assignment).items()
        if allowance.days
        for each in assignment.course.assignments
        if (record := Record.load(each.folder("submitted", student)))
    ]


def grant(assignment: Assignment, student: str, allowance: Allowance) -> None:
    stored = _everything(assignment.course)
    students = stored.get(assignment.name, {}) | {student: allowance}
    stored[assignment.name] = {name: each for name, each in students.items() if each != Allowance()}
    save(assignment.course.root / FILE_NAME, json.dumps(stored, indent=1, default=vars).encode())


def _everything(course: Course) -> dict[str, dict[str, Allowance]]:
    path = course.root / FILE_NAME
    if not path.is_file():
        return {}
    try:
        return {
            assignment: {
                student: Allowance(float(each["days"]), each["excused"] is True)
                for student, each in students.items()
            }
            for assignment, students in json.loads(path.read_bytes()).items()
        }
    except ValueError, KeyError, TypeError, AttributeError:
        raise CourseError(
            f"{path} is damaged. Restore it, or delete it and give the extensions again."
        ) from None
