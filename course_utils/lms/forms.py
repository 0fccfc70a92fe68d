"""What each system's module makes of a download and of a file of grades.

A module has `claims(items)`. If its system takes grades, it has `template(sheet)` and
`match(records, template)`; if it takes feedback in bulk, it has `parcel(who, html, text)`.
"""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from course_utils.course.errors import CourseError
from course_utils.lms.sheet import Row, Sheet
from course_utils.submissions.archives import Item
from course_utils.submissions.identity import Identity, Person

NUMBER = re.compile(r"(?P<whole>\d+|\d{1,3}(?:[., ']\d{3})+)(?:(?P<mark>[.,])(?P<part>\d+))?")


@dataclass(frozen=True)
class Claim:
    """One item of a download, read as the work of a student."""

    who: Identity
    item: Item
    path: str  # As the student named it. Empty for what is no work of theirs.
    rank: int  # Greater for a later upload: an attachment id, or the digits of a date.
    time: str = ""  # When it was handed in, if the download says.
    attempt: str = ""  # Tells attempts apart, where a download holds several.


@dataclass(frozen=True)
class Match:
    """The rows that a submission's grade belongs in."""

    rows: list[int]
    doubt: str = ""  # Why there are none, or what to check about them.


@dataclass(frozen=True)
class Column:
    """A column that can take grades."""

    index: int
    heading: str
    title: str  # The heading without the system's additions.
    stated_maximum: str

    def maximum(self) -> float:
        match = NUMBER.fullmatch(self.stated_maximum)
        # 1,000 is one point in some countries and a thousand in others.
        if match and not re.fullmatch(r"[1-9][.,]\d{3}", self.stated_maximum):
            maximum = float(re.sub(r"\D", "", match["whole"]) + "." + (match["part"] or "0"))
            if maximum > 0:
                return maximum
        raise CourseError(
            f'The maximum of "{self.heading}" reads "{self.stated_maximum}", so grades cannot be '
            "scaled to it. Give the assignment its points in the LMS, or write them in the file as "
            "in 20.00."
        )


@dataclass(frozen=True)
class Template:
    """A system's file of grades."""

    kind: str
    sheet: Sheet
    top: int  # The number of the header's row.
    people: dict[int, Person]  # By row number.
    columns: list[Column]
    locked: frozenset[int] = frozenset()  # Rows that the system will skip.

    @property
    def header(self) -> Row:
        return self.sheet.rows[self.top]

    def rows_by(self, label: Callable[[Person], str]) -> dict[str, list[int]]:
        rows = defaultdict(list)
        for number, person in self.people.items():
            rows[label(person)].append(number)
        rows.pop("", None)
        return rows

    def decimal_mark(self, column: Column) -> str:
        columns = (column, *self.columns)
        grades = [self.sheet.rows[number][each.index] for each in columns for number in self.people]
        for cell in (*(each.stated_maximum for each in columns), *grades):
            if (match := NUMBER.fullmatch(cell)) and match["mark"]:
                return match["mark"]
        return "," if self.sheet.separator == ";" else "."


def file_rank(item: Item) -> int:
    # A folder's own time is that of the unzipping, which says nothing of the work's age.
    return item.modified if item.is_file else 0
