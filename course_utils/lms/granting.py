"""`optcourse extend` and `optcourse excuse`."""

from dataclasses import replace

from course_utils.course.errors import CourseError
from course_utils.course.folder import Assignment
from course_utils.grading import gradebook
from course_utils.grading.lateness import DAY, duration
from course_utils.lms import students
from course_utils.submissions import allowances
from course_utils.submissions.allowances import Allowance

MAX_DAYS = 1000
NEXT = (
    "Exports and feedback follow at once; `optcourse grade` brings nbgrader's gradebook up to date."
)


def extend(assignment: Assignment, name: str, days: float) -> str:
    if not 0 <= days <= MAX_DAYS:
        raise CourseError(f"An extension is between 0 and {MAX_DAYS} days, such as 2 or 0.5.")
    student, allowance = _find(assignment, name)
    allowances.grant(assignment, student, replace(allowance, days=days))
    extension = f"an extension of {duration(days * DAY)}" if days else "no extension"
    return f"{student} has {extension} for {assignment.name}.\n{NEXT}"


def excuse(assignment: Assignment, name: str, excused: bool) -> str:
    student, allowance = _find(assignment, name)
    allowances.grant(assignment, student, replace(allowance, excused=excused))
    members = students.record_of(assignment, student).identity.members
    if members[1:]:
        student = f"The whole team {student} ({', '.join(member.name for member in members)})"
    return f"{student} is {'' if excused else 'not '}excused from {assignment.name}.\n{NEXT}"


def _find(assignment: Assignment, name: str) -> tuple[str, Allowance]:
    found = students.Register(students.known(assignment.course), assignment.name).called(name)
    if not found:
        with gradebook.opened(assignment.course) as book:
            found = [student.id for student in book.students if student.id == name]
    if len(found) > 1:
        raise CourseError(f"Several students match {name}. Name one of {', '.join(found)}.")
    if not found:
        raise CourseError(
            f"No student is called {name}. Give the name of their folder under submitted/. If they "
            "have handed in nothing yet, do this after their first import: it applies at any time."
        )
    return found[0], allowances.read(assignment).get(found[0], Allowance())
