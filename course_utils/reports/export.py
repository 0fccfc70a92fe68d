"""`optcourse export`: grades as a table of our own, or filled into the LMS's file."""

import csv
import io
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path

from course_utils.course.errors import CourseError
from course_utils.course.folder import Assignment
from course_utils.course.output import counted, listing, save
from course_utils.grading.standings import Standing, read
from course_utils.lms.templates import Template, maximum_of, read_template
from course_utils.submissions.identity import Identity, Record

PENDING = "pending"
ATTENTION = "needs attention"
EXCUSED = ("ex", "excused", "exempt")
# Text that starts with a letter, and that a spreadsheet would still turn into a value.
VALUE_LIKE = re.compile(
    r"true|false|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[-/. ]*\d{1,4}", re.I
)


def export_grades(
    assignments: Sequence[Assignment],
    out: Path,
    template: Path | None = None,
    column: str | None = None,
    only: Collection[str] = (),
) -> str:
    """Write the grades of these assignments, for `optcourse export` and `nbgrader export`."""
    (assignment,) = assignments
    chosen = [each for each in read(assignment) if not only or each.student in only]
    return export(chosen, out, template, column)


def export(
    standings: list[Standing], out: Path, template: Path | None = None, column: str | None = None
) -> str:
    """Write the grades to `out`, and return a summary that names everyone left without one."""
    if column is not None and template is None:
        raise CourseError("--column names a column of the LMS's file. Give that with --template.")
    if not standings:
        raise CourseError("There are no grades yet. Run `optcourse import` and `optcourse grade`.")
    if template is None:
        lines = _write_table(standings, out)
    else:
        form = read_template(template)
        if out.exists() and out.samefile(template):
            raise CourseError(f"Writing to {out} would replace the template. Give -o a new name.")
        lines = _fill(standings, form, column, out)
    pending = [each.student for each in standings if _status(each) == PENDING]
    attention = [f"{each.student}: {each.attention}" for each in standings if each.attention]
    lines += listing("No total, since marks are pending", pending)
    lines += listing("No total, since they need attention", attention, True)
    return "\n".join(lines)


def _status(standing: Standing) -> str:
    return ATTENTION if standing.attention else PENDING if standing.total is None else "graded"


def _identity(standing: Standing) -> Identity:
    record = Record.load(standing.submitted)
    return record.identity if record else Identity("plain", standing.student)


def _write_table(standings: list[Standing], out: Path) -> list[str]:
    marks = standings[0].marks
    uses = Counter(mark.name for mark in marks)
    table = io.StringIO()
    writer = csv.writer(table)
    writer.writerow(
        ["student", "name", "lms_id", "status", "total", "maximum"]
        + ["late", "hours_late", "late_penalty"]
        + [_text(m.name if uses[m.name] == 1 else f"{m.notebook}/{m.name}") for m in marks]
        + ["note"]
    )
    for each in standings:
        who = _identity(each)
        # Nothing in a standing tells "on time" from "no time or due date known": only an LMS can.
        late = "yes" if who.late or each.lateness.seconds else "no" if who.late is False else ""
        scores = [each.total, *(mark.score for mark in each.marks)]
        total, *cells = (
            ATTENTION if each.attention else PENDING if score is None else _number(score)
            for score in scores
        )
        writer.writerow(
            [_text(each.student), _text(each.name or who.name)]
            + ["" if who.kind == "plain" else _text(who.id)]
            + [_status(each), total, _number(each.maximum), late]
            + [_number(each.lateness.seconds / 3600) if each.lateness.seconds else ""]
            + [_number(each.lateness.penalty), *cells, _text(each.attention)]
        )
    # Without the mark, Excel reads accents in the system's own encoding.
    save(out, table.getvalue().encode("utf-8-sig", "replace"))
    return [f"Wrote {counted(len(standings), 'student')} to {out}."]


def _number(value: float) -> str:
    return f"{value:.4f}".rstrip("0").rstrip(".")


def _text(value: str) -> str:
    """Put an apostrophe before what a spreadsheet would take for a formula, number or date."""
    is_safe = not value or (value[0].isalpha() and not VALUE_LIKE.fullmatch(value))
    return value if is_safe else f"'{value}"


def _fill(
    standings: list[Standing], template: Template, wanted: str | None, out: Path
) -> list[str]:
    column = template.column(wanted, standings[0].submitted.name)
    maximum, mark = maximum_of(column), template.decimal_mark(column)
    owners, unmatched = _match(standings, template)
    if not owners:
        raise CourseError(
            f"No row of this {template.kind.title()} file belongs to a student who was graded. "
            "Download it from the course and assignment that the submissions came from."
        )

    cells: dict[int, str] = {}
    excused, changed, capped, shared, absent = [], [], [], [], []
    for number, id in template.ids.items():
        row = template.sheet.rows[number]
        old = row[column.index]
        if number not in owners:
            name = row[1] if template.kind == "moodle" else row[0]
            absent.append(f"{name} ({id})")
            continue
        each, *others = owners[number]
        if others:
            shared.append(" and ".join(owner.student for owner in owners[number]))
        elif old.casefold() in EXCUSED:
            excused.append(each.student)
        elif each.total is not None:
            grade = each.total / each.maximum * maximum
            if template.kind == "moodle" and round(grade, 2) > maximum:
                grade = maximum
                capped.append(each.student)
            cells[number] = f"{grade:.2f}".replace(".", mark)
            if re.fullmatch(r"\d+([.,]\d+)?", old) and float(old.replace(",", ".")) != round(
                grade, 2
            ):
                changed.append(f"{each.student}: {old} is now {cells[number]}")

    save(out, template.sheet.filled(column.index, cells))
    return [
        f'Wrote {counted(len(cells), "grade")} out of {maximum:g} in the column "{column.heading}" '
        f"of {out}, for {template.kind.title()}. Every other cell is as it was.",
        *listing("Had another grade before", changed, True),
        *listing("Cut to the maximum, since Moodle skips a grade above it", capped),
        *listing("Excused, and left so", excused),
        *listing("Left out, since several submissions match one row", shared, True),
        *listing("Left out, since they match no row, or several students' rows", unmatched),
        *listing("Rows with no submission", absent, True),
    ]


def _match(
    standings: list[Standing], template: Template
) -> tuple[dict[int, list[Standing]], list[str]]:
    """Return the students who belong to each row, and those who belong to none."""
    rows: dict[str, list[int]] = defaultdict(list)
    ids_by_alias: dict[str, set[str]] = defaultdict(set)
    for number, id in template.ids.items():
        rows[id.casefold()].append(number)
        for alias in template.other_ids(number):
            ids_by_alias[alias].add(id.casefold())

    owners: dict[int, list[Standing]] = defaultdict(list)
    unmatched = []
    for each in standings:
        who = _identity(each)
        # One system's numbers mean nothing in another's file, so those are never looked up.
        ids = {who.id.casefold()} if who.kind == template.kind else set()
        if who.kind == "plain":
            ids = ids_by_alias[who.id.casefold()]
        numbers = rows[min(ids)] if len(ids) == 1 else []
        for number in numbers:
            owners[number].append(each)
        if not numbers:
            unmatched.append(each.student)
    return owners, unmatched
