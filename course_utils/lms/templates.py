"""Read any system's file of grades, and find an assignment's column and students in it."""

from collections.abc import Collection
from pathlib import Path

from course_utils.course.errors import CourseError
from course_utils.lms import blackboard, brightspace, canvas, moodle, plain
from course_utils.lms.forms import NUMBER, Column, Match, Template
from course_utils.lms.names import squashed
from course_utils.lms.sheet import Sheet, readings
from course_utils.submissions.identity import Record

# Moodle's comes last, since a translated worksheet has the least to be known by.
SYSTEMS = {"blackboard": blackboard, "brightspace": brightspace, "canvas": canvas, "moodle": moodle}


def sheets_in(path: Path) -> list[Sheet]:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise CourseError(
            f"Cannot read {path}: {error.strerror}. Name the file that you downloaded from the LMS."
        ) from None
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise CourseError(f"{path} is a workbook or a zip. Download or save it as CSV.")
    return list(readings(data))


def read_template(path: Path) -> Template:
    sheets = sheets_in(path)
    for system in SYSTEMS.values():
        for sheet in sheets:
            if template := system.template(sheet):
                return template
    raise CourseError(
        f"{path} is not a Canvas gradebook (with a column ID), a Moodle grading worksheet "
        "(Identifier and Maximum Grade), a Blackboard Grade Center file (Username and Total Pts) "
        "or Brightspace's grades (Username and Points Grade), or a quotation mark in it is "
        "unpaired. Download it again, with its students."
    )


def match(records: dict[str, Record], form: Template) -> dict[str, Match]:
    """Return each student's rows. One system's numbers mean nothing in another's file."""

    def of(*kinds: str) -> dict[str, Record]:
        return {student: each for student, each in records.items() if each.identity.kind in kinds}

    return (
        dict.fromkeys(records, Match([]))
        | SYSTEMS[form.kind].match(of(form.kind), form)
        | plain.match(of("plain", "gradescope"), form)
    )


def columns_called(form: Template, name: str) -> list[Column]:
    return [c for c in form.columns if squashed(name) in (squashed(c.heading), squashed(c.title))]


def column_for(
    form: Template, wanted: str | None, assignment: str, course: Collection[str]
) -> Column:
    """Return the column named `wanted`, or else the assignment's, or else the only one.

    `course` holds the names of all assignments, whose columns no other may take.
    """
    found = columns_called(form, wanted or assignment)
    if len(found) == 1:
        return found[0]
    if wanted is None and len(form.columns) == 1:
        # Grades under another name may be another assignment's. A worksheet has only one.
        (only,) = form.columns
        cells = (form.sheet.rows[number][only.index] for number in form.people)
        taken = any(map(NUMBER.fullmatch, cells)) or squashed(only.title) in map(squashed, course)
        if form.kind == "moodle" or not taken:
            return only
    how_many = "More than one column" if found else "No column of grades"
    choices = ", ".join(f'"{column.heading}"' for column in found or form.columns)
    raise CourseError(
        f'{how_many} is called "{wanted or assignment}". Pass --column with one of: {choices}.'
    )
