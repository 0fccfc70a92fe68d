"""What a CSV adds to a download: Moodle's worksheet, or the members of Canvas's groups."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from course_utils.course.errors import CourseError
from course_utils.course.folder import Assignment, Course
from course_utils.course.output import counted, listing
from course_utils.lms import canvas, moodle, students
from course_utils.lms.downloads import the_only
from course_utils.lms.templates import sheets_in
from course_utils.submissions.identity import Identity

# Returns those of the students whom the file lists, with what it says of them.
Roster = Callable[[dict[str, Identity]], dict[str, Identity]]


def read_roster(path: Path) -> Roster:
    sheets = sheets_in(path)
    for sheet in sheets:
        if (teams := canvas.teams(sheet)) is not None:
            return partial(canvas.in_teams, teams=teams)
    for sheet in sheets:
        if form := moodle.template(sheet):
            return partial(moodle.by_worksheet, form=form)
    raise CourseError(
        f"{path} is neither a Moodle grading worksheet (Identifier and Maximum Grade) nor the "
        "file of a Canvas group set (canvas_user_id and group_name). A gradebook to be filled in "
        "goes to `optcourse export --template`."
    )


def assignment_of(roster: Roster, path: Path, course: Course, wanted: str | None) -> Assignment:
    """Return the one assignment whose students the file lists."""
    everyone = students.known(course)
    found = [each for each in course.select(wanted) if roster(everyone[each.name])]
    if not found:
        raise CourseError(
            f"Nobody in {path} has a submission here. Import the same assignment's download "
            "first, or both in one command."
        )
    return the_only(found)


def apply(roster: Roster, path: Path, assignment: Assignment) -> list[str]:
    """Keep what the file says in each student's record, and return the lines of a summary."""
    records = students.records_of(assignment, assignment.students())
    found = roster({student: record.identity for student, record in records.items()})
    for student, who in found.items():
        replace(records[student], identity=who).save(assignment.folder("submitted", student))
    from_moodle = {s: who for s, who in found.items() if who.kind == "moodle"}
    teams = sum(bool(who.members) for who in found.values())
    return [
        f"{path.name} describes {counted(len(found), 'submission')} of {assignment.name}"
        + (f", {teams} of them by teams." if teams else "."),
        *listing("Late", [student for student, who in from_moodle.items() if who.late]),
        *listing(
            "Their status cannot be read, so download the worksheet with Moodle set to English",
            [student for student, who in from_moodle.items() if who.late is None],
        ),
        *listing("Not in it", [s for s, r in records.items() if r.uploads and s not in found]),
    ]
