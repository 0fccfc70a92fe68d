"""Grades filled into the LMS's own file, in which nothing else changes."""

import re
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from course_utils.course.errors import CourseError
from course_utils.course.folder import Assignment
from course_utils.course.output import counted, listing, save
from course_utils.grading import lateness
from course_utils.lms import blackboard, moodle, templates
from course_utils.lms.downloads import the_only
from course_utils.lms.forms import Column, Match, Template
from course_utils.reports.feedback_content import Feedback
from course_utils.reports.lines import EXCUSED, GRADED, Line, counting

EXCUSED_CELLS = ("ex", "excused", "exempt")

Classes = dict[Assignment, list[Line]]


def fill(
    found: Classes, form: Template, wanted: str | None, out: Path
) -> tuple[list[str], Classes]:
    """Write the filled file. Return a summary, and the assignments that went into it."""
    matches = {
        assignment: templates.match({line.student: line.record for line in lines}, form)
        for assignment, lines in found.items()
    }
    fitting = [each for each in found if any(match.rows for match in matches[each].values())]
    if not fitting:
        doubts = [
            f"{s}: {m.doubt}" for each in matches.values() for s, m in each.items() if m.doubt
        ]
        message = (
            f"No row of this {form.kind.title()} file belongs to a student who was graded. "
            "Download it from the course and assignment that the submissions came from."
        )
        raise CourseError("\n".join([message, *listing("Left out", doubts[:10], one_a_line=True)]))
    if form.kind == "moodle":
        fitting = [_worksheets_assignment({each: found[each] for each in fitting}, matches, form)]
    columns = _columns(fitting, form, wanted)

    summary = []
    for assignment, column in columns.items():
        owners = _owners(found[assignment], matches[assignment])
        cells, said = _grades(owners, form, column)
        sheet = form.sheet.with_cells(column.index, cells)
        if form.kind == "blackboard" and len(columns) == 1:
            texts = {n: Feedback(assignment, owners[n][0].standing).text() for n in cells}
            sheet = blackboard.with_feedback(sheet, form.top, column.index, texts)
        form = replace(form, sheet=sheet)
        summary += [
            "",
            f"Wrote {counted(len(cells), 'grade')} out of {column.maximum():g} in the column "
            f'"{column.heading}" of {out}, for {form.kind.title()}.',
            *said,
            *_unmatched(matches[assignment]),
        ]
    save(out, form.sheet.encode())
    if form.kind == "blackboard" and len(columns) > 1:
        summary += ["", "Blackboard takes feedback for one column at a time: pass --assignment."]
    left = [each.name for each in found if each not in columns and form.kind != "moodle"]
    summary += listing("Not filled in; pass --assignment and --column for each", left)
    return summary[1:], {each: found[each] for each in columns}


def _worksheets_assignment(
    found: Classes, matches: dict[Assignment, dict[str, Match]], form: Template
) -> Assignment:
    """Return the assignment whose participants' numbers are in the worksheet."""
    numbers = {person.id for person in form.people.values()}

    def is_numbered(assignment: Assignment, line: Line) -> bool:
        ids = {person.id for person in line.who.people}
        rows = {form.people[n].id for n in matches[assignment][line.student].rows}
        return line.who.kind == "moodle" and bool(rows) and rows <= ids & numbers

    own = [each for each, lines in found.items() if any(is_numbered(each, n) for n in lines)]
    assignment = the_only(own or list(found))
    # Lateness has to be on record, or the feedback would show another grade than Moodle.
    everyone = {line.student: line.who for line in found[assignment]}
    if lateness.has_penalty(assignment.course) and any(
        (who.seconds_late or 0) != (everyone[student].seconds_late or 0)
        for student, who in moodle.by_worksheet(everyone, form).items()
    ):
        raise CourseError(
            "This worksheet says who was late, and has not been imported. Give it to "
            "`optcourse import`, then run `optcourse grade` and export again."
        )
    return assignment


def _columns(
    assignments: list[Assignment], form: Template, wanted: str | None
) -> dict[Assignment, Column]:
    first, *others = assignments
    if not others:
        names = [each.name for each in first.course.assignments]
        return {first: templates.column_for(form, wanted, first.name, names)}
    called = {each: templates.columns_called(form, each.name) for each in assignments}
    columns = {each: found[0] for each, found in called.items() if len(found) == 1}
    if wanted is not None:
        columns = {a: c for a, c in columns.items() if c in templates.columns_called(form, wanted)}
    if not columns:
        raise CourseError(
            f"Pass --assignment with one of {', '.join(each.name for each in assignments)}, and "
            f"--column with one of: {', '.join(repr(column.heading) for column in form.columns)}."
        )
    return columns


def _owners(lines: list[Line], matches: dict[str, Match]) -> dict[int, list[Line]]:
    owners = defaultdict(list)
    for line in lines:
        for number in dict.fromkeys(matches[line.student].rows):
            owners[number].append(line)
    return {number: counting(each) for number, each in owners.items()}


def _grades(
    owners: dict[int, list[Line]], form: Template, column: Column
) -> tuple[dict[int, str], list[str]]:
    """Return the new cells by row number, and the lines that list every other row."""
    maximum, mark = column.maximum(), form.decimal_mark(column)
    cells: dict[int, str] = {}
    excused, locked, changed, capped, shared, absent = [], [], [], [], [], []
    for number, person in form.people.items():
        old = form.sheet.rows[number][column.index]
        if number not in owners:
            absent.append(f"{person.name} ({person.id})")
            continue
        line, *others = owners[number]
        if others:
            shared.append(" and ".join(owner.student for owner in owners[number]))
        elif old.casefold() in EXCUSED_CELLS or line.status == EXCUSED:
            excused.append(line.student)
            if form.kind == "canvas" and old.casefold() not in EXCUSED_CELLS:
                cells[number] = "EX"
        elif number in form.locked:
            locked.append(f"{person.name or person.id} ({line.student})")
        elif line.status == GRADED:
            grade = round((line.standing.total or 0) / (line.standing.maximum or 1) * maximum, 2)
            if form.kind == "moodle" and grade > maximum:
                grade = maximum
                capped.append(line.student)
            cells[number] = f"{grade:.2f}".replace(".", mark)
            if re.fullmatch(r"\d+([.,]\d+)?", old) and float(old.replace(",", ".")) != grade:
                changed.append(f"{line.student}: {old} is now {cells[number]}")
    as_excused = "marked EX" if form.kind == "canvas" else "left as they were"
    return cells, [
        *listing("Had another grade before", changed, one_a_line=True),
        *listing("Cut to the maximum, since Moodle skips a grade above it", capped),
        *listing(f"Excused, and {as_excused}", excused),
        *listing("Left out, since the grade is locked in Moodle", locked, one_a_line=True),
        *listing("Left out, since several submissions match one row", shared, one_a_line=True),
        *listing("Rows with no submission", absent, one_a_line=True),
    ]


def _unmatched(matches: dict[str, Match]) -> list[str]:
    lost = [f"{s}: {m.doubt or 'no row matches'}" for s, m in matches.items() if not m.rows]
    doubtful = [f"{s}: {m.doubt}" for s, m in matches.items() if m.rows and m.doubt]
    return listing("Left out", lost, one_a_line=True) + listing(
        "Check whose these are", doubtful, one_a_line=True
    )
