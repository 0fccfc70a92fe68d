"""`optcourse export`: grades as a table of our own, or filled into the LMS's file."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path

from course_utils.course.errors import CourseError
from course_utils.course.folder import Assignment
from course_utils.course.output import counted, listing, save
from course_utils.grading.standings import NOT_GRADED, without_source
from course_utils.lms.templates import read_template
from course_utils.reports import filling, semester
from course_utils.reports.lines import ATTENTION, EXCUSED, PENDING, Line, lines_of

# Text that starts with a letter, and that a spreadsheet would still turn into a value.
VALUE_LIKE = re.compile(
    r"true|false|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[-/. ]*\d{1,4}", re.I
)
YES_OR_NO = {True: "yes", False: "no", None: ""}

Table = list[list[str | float]]


def export_grades(
    assignments: Sequence[Assignment],
    out: Path,
    template: Path | None = None,
    column: str | None = None,
    only: Collection[str] = (),
) -> str:
    """Write the grades of these assignments, for `optcourse export` and `nbgrader export`.

    Return a summary that names everyone who is left without a grade.
    """
    if column is not None and template is None:
        raise CourseError("--column names a column of the LMS's file. Give that with --template.")
    form = read_template(template) if template else None
    if template and out.exists() and out.samefile(template):
        raise CourseError(f"Writing to {out} would replace the template. Give -o a new name.")
    found = {each: lines_of(each, only) for each in assignments}
    # An assignment counts from when its first submission is in.
    found = {each: lines for each, lines in found.items() if any(n.standing.marks for n in lines)}
    if not any(n.standing.attention != NOT_GRADED for lines in found.values() for n in lines):
        raise CourseError("There are no grades yet. Run `optcourse grade` first.")

    if form:
        summary, found = filling.fill(found, form, column, out)
    else:
        table = (
            _by_exercise(found[assignments[0]]) if len(assignments) == 1 else semester.table(found)
        )
        _save(table, out)
        summary = [f"Wrote {counted(len(table) - 1, 'student')} to {out}."]
    for assignment, lines in found.items():
        where = f" in {assignment.name}" if len(assignments) > 1 else ""
        pending = [line.student for line in lines if line.status == PENDING]
        attention = [f"{n.student}: {n.standing.attention}" for n in lines if n.status == ATTENTION]
        notes = [f"{line.student}: {' '.join(line.notes)}" for line in lines if line.notes]
        summary += listing(f"No total{where}, since marks are pending", pending)
        summary += listing(
            f"No total{where}, since they need attention", attention, one_a_line=True
        )
        if form:
            summary += listing(f"To check{where} before you upload", notes, one_a_line=True)
        else:
            summary += listing(f"Have a note{where}", [n.student for n in lines if n.notes])
    if len(assignments) == len((course := assignments[0].course).assignments):
        summary += listing("Graded, but left out since its source is gone", without_source(course))
    return "\n".join(summary)


def _by_exercise(lines: list[Line]) -> Table:
    """Return one assignment's table: a row for each submission, and a column for each exercise."""
    full = next(line.standing for line in lines if line.standing.marks)
    uses = Counter(mark.name for mark in full.marks)
    names = [m.name if uses[m.name] == 1 else f"{m.notebook}/{m.name}" for m in full.marks]
    table: Table = [[*semester.HEADINGS, "late", "hours_late", "late_penalty", *names, "note"]]
    for line in lines:
        each, who, late = line.standing, line.who, line.standing.lateness
        scores = [each.total, *(mark.score for mark in each.marks or full.marks)]
        total, *cells = (
            line.status if line.status in (ATTENTION, EXCUSED) or score is None else score
            for score in scores
        )
        person = each.student, each.name or who.name, "" if who.kind == "plain" else who.id
        lateness = YES_OR_NO[late.late], late.seconds / 3600 or "", late.penalty
        table.append([*person, line.status, total, full.maximum, *lateness, *cells, line.note])
    return table


def _save(table: Table, out: Path) -> None:
    stream = io.StringIO()
    csv.writer(stream).writerows([_cell(value) for value in row] for row in table)
    # Without the mark, Excel reads accents in the system's own encoding.
    save(out, stream.getvalue().encode("utf-8-sig", "replace"))


def _cell(value: str | float) -> str:
    """Put an apostrophe before text that a spreadsheet would take for a formula, number or date."""
    if not isinstance(value, str):
        return f"{value:.4f}".rstrip("0").rstrip(".")
    is_safe = not value or (value[0].isalpha() and not VALUE_LIKE.fullmatch(value))
    return value if is_safe else f"'{value}"
