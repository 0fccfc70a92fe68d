"""Where the students, the grades and the maximum are in each system's file of grades."""

import re
from dataclasses import dataclass
from pathlib import Path

from course_utils.course.errors import CourseError
from course_utils.lms.sheet import Row, Sheet, readings

NUMBER = re.compile(r"(?P<whole>\d+|\d{1,3}(?:[., ']\d{3})+)(?:(?P<mark>[.,])(?P<part>\d+))?")
CANVAS_COLUMN = re.compile(r"(.+?)[ _]*\(\d+\)", re.DOTALL)
# Totals that Blackboard works out read "[Total Pts: up to 100]", and so do not match.
BLACKBOARD_COLUMN = re.compile(r"(.+?)[ _]*\[[^\[\]:]+:[ _]*(\d[\d.,]*)[^\[\]]*\][ _]*\|\d+")
PARTICIPANT = re.compile(r"[^\W\d_][^\d,;\t|]*(\d+)")
# Headings, without spaces, under which a student who came from no LMS download may be found.
OTHER_IDS = (
    *("id", "sisuserid", "sisloginid", "student"),
    *("idnumber", "emailaddress", "fullname"),
    *("username", "studentid"),
)


@dataclass(frozen=True)
class Column:
    """A column that can take grades."""

    index: int
    heading: str
    title: str  # The heading without the system's additions.
    maximum: str


@dataclass(frozen=True)
class Template:
    kind: str
    sheet: Sheet
    header: Row
    ids: dict[int, str]  # The system's id for the student, by row number.
    columns: list[Column]

    def other_ids(self, number: int) -> set[str]:
        row = self.sheet.rows[number]
        return {row[i].casefold() for name in OTHER_IDS if (i := _find(self.header, name)) >= 0}

    def column(self, wanted: str | None, assignment: str) -> Column:
        """Return the column named `wanted`, or else the only one, or else the assignment's."""
        if wanted is None and len(self.columns) == 1:
            # Grades under another name may be another assignment's. A worksheet has only one.
            (only,) = self.columns
            cells = (self.sheet.rows[number][only.index] for number in self.ids)
            if self.kind == "moodle" or not any(map(NUMBER.fullmatch, cells)):
                return only
        name = _plain(wanted or assignment)
        found = [c for c in self.columns if name in (_plain(c.heading), _plain(c.title))]
        if len(found) == 1:
            return found[0]
        how_many = "More than one column" if found else "No column of grades"
        choices = ", ".join(f'"{column.heading}"' for column in found or self.columns)
        raise CourseError(
            f'{how_many} is called "{wanted or assignment}". Pass --column with one of: {choices}.'
        )

    def decimal_mark(self, column: Column) -> str:
        grades = [self.sheet.rows[n][c.index] for c in (column, *self.columns) for n in self.ids]
        for cell in (column.maximum, *(c.maximum for c in self.columns), *grades):
            if (match := NUMBER.fullmatch(cell)) and match["mark"]:
                return match["mark"]
        return "," if self.sheet.separator == ";" else "."


def read_template(path: Path) -> Template:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise CourseError(
            f"Cannot read {path}: {error.strerror}. Give --template the file of grades that you "
            "downloaded from the LMS."
        ) from None
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise CourseError(f"{path} is a workbook or a zip. Give --template the grades as CSV.")
    sheets = list(readings(data))
    for recognise in (_blackboard, _canvas, _moodle):
        for sheet in sheets:
            if template := recognise(sheet):
                return template
    raise CourseError(
        f"{path} is not a Canvas gradebook (with a column ID), a Moodle grading worksheet "
        "(Identifier and Maximum Grade) or a Blackboard Grade Center file (Username and Total "
        "Pts), or a quotation mark in it is unpaired. Download it again, with its students."
    )


def maximum_of(column: Column) -> float:
    match = NUMBER.fullmatch(column.maximum)
    # 1,000 is one point in some countries and a thousand in others.
    if match and not re.fullmatch(r"[1-9][.,]\d{3}", column.maximum):
        maximum = float(re.sub(r"\D", "", match["whole"]) + "." + (match["part"] or "0"))
        if maximum > 0:
            return maximum
    raise CourseError(
        f'The maximum of "{column.heading}" reads "{column.maximum}", so grades cannot be scaled '
        "to it. Give the assignment its points in the LMS, or write them in the file as in 20.00."
    )


def _blackboard(sheet: Sheet) -> Template | None:
    for number, header in enumerate(sheet.rows):
        columns = [
            Column(index, header[index], match[1], match[2])
            for index in range(1, len(header.values))
            if (match := BLACKBOARD_COLUMN.fullmatch(header[index]))
        ]
        key = _find(header, "username")
        if key < 0 and columns and columns[0].index > 2 and _find(header, "lastname") < 0:
            key = 2  # Translated headings keep their order: last name, first name, user name.
        if columns and key >= 0:
            return Template("blackboard", sheet, header, _cells(sheet, number, key), columns)
    return None


def _canvas(sheet: Sheet) -> Template | None:
    for number, header in enumerate(sheet.rows):
        key = _find(header, "id")
        titles = {
            index: match[1]
            for index in range(len(header.values))
            if (match := CANVAS_COLUMN.fullmatch(header[index]))
        }
        if key < 0 or not titles:
            continue
        # "Points Possible" is translated, but it is the one row with numbers and no student.
        for row in sheet.rows[number + 1 :]:
            if not row[key] and any(NUMBER.fullmatch(row[index]) for index in titles):
                columns = [Column(i, header[i], title, row[i]) for i, title in titles.items()]
                return Template("canvas", sheet, header, _cells(sheet, number, key), columns)
        raise CourseError(
            'The Canvas file has no "Points Possible" row, so grades cannot be scaled. '
            "Export the gradebook again."
        )
    return None


def _moodle(sheet: Sheet) -> Template | None:
    for number, header in enumerate(sheet.rows):
        if sum(bool(value.strip()) for value in header.values) < 3:
            continue  # A title, or an empty row.
        key = max(_find(header, "identifier"), 0)
        cells = _cells(sheet, number, key)
        ids = {n: match[1] for n, cell in cells.items() if (match := PARTICIPANT.fullmatch(cell))}
        rows = [sheet.rows[n] for n in ids]
        if not rows or PARTICIPANT.fullmatch(header[key]):
            return None
        pairs = [(_find(header, "grade"), _find(header, "maximumgrade"))]
        if min(pairs[0]) < 0:
            # Translated: the maximum is the same number in every row, and follows the grade.
            constant = [
                index
                for index in range(2, len(header.values))
                if len({row[index] for row in rows}) == 1 and NUMBER.fullmatch(rows[0][index])
            ]
            pairs = [
                (index - 1, index)
                for index in constant
                if index + 1 not in constant
                and all(not row[index - 1] or NUMBER.fullmatch(row[index - 1]) for row in rows)
            ]
        columns = [Column(i, header[i], header[i], rows[0][top]) for i, top in pairs]
        return Template("moodle", sheet, header, ids, columns) if columns else None
    return None


def _cells(sheet: Sheet, header: int, column: int) -> dict[int, str]:
    # A program that took the ids for numbers saves 401 as 401.0.
    return {
        number: re.sub(r"^(\d+)[.,]0+$", r"\1", row[column])
        for number, row in enumerate(sheet.rows)
        if number > header and row[column]
    }


def _find(header: Row, name: str) -> int:
    return next((i for i, value in enumerate(header.values) if _plain(value) == name), -1)


def _plain(heading: str) -> str:
    return re.sub(r"[\s_-]", "", heading).casefold()
