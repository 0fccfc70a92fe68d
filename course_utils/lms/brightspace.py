"""Brightspace: a folder `<user id>-<assignment id> - <name> - <time>` for each attempt."""

import re
from collections import Counter
from contextlib import suppress
from datetime import datetime

import dateutil.parser

from course_utils.course.errors import CourseError
from course_utils.lms import names
from course_utils.lms.forms import Claim, Column, Match, Template, file_rank
from course_utils.lms.sheet import Sheet
from course_utils.submissions.archives import Item, digits
from course_utils.submissions.identity import Identity, Person, Record

DAY = r"(?P<day>(?:(?! - )[^/])*?\d{4}(?:(?! - )[^/])*?)"
CLOCK = r"(?P<hour>\d\d?)[_:h]?(?P<minute>\d\d)(?:\s?(?P<half>[AaPp])\.?[Mm]\.?)?"
FILE = re.compile(
    rf"(?P<user>\d+)-(?P<assignment>\d+) ?- (?P<name>[^/]+?) ?- (?P<moment>{DAY}\s{CLOCK})"
    r"(?:/| ?- )(?P<file>.*)",
    re.DOTALL,
)
COLUMN = re.compile(r"(.+?)[ _]*Points[ _]Grade[ _]*(?:<(.*)>)?", re.IGNORECASE | re.DOTALL)


def claims(items: list[Item]) -> list[Claim]:
    claimed = []
    for item in items:
        if match := FILE.fullmatch(item.path):
            who = Identity("brightspace", match["user"], match["name"], address=match["assignment"])
            time = _time(match)
            rank = digits(time.timetuple()[:6]) if time else file_rank(item)
            claimed.append(Claim(who, item, match["file"], rank, str(time or ""), match["moment"]))
    return claimed


def _time(match: re.Match[str]) -> datetime | None:
    # 03.09.2026 may be in March or in September, and a month's name may be in another language.
    with suppress(ValueError, OverflowError):
        if re.search(r"[A-Za-z]{3}|^\d{4}", match["day"]):
            half = f"{match['half']}M" if match["half"] else ""
            return dateutil.parser.parse(f"{match['day']} {match['hour']}:{match['minute']} {half}")
    return None


def template(sheet: Sheet) -> Template | None:
    for top, header in enumerate(sheet.rows):
        columns = []
        for index in range(len(header.values)):
            if found := COLUMN.fullmatch(header[index]):
                maximum = re.search(r"(?i)Max[ _]?Points:[ _]*([\d.,]+)", found[2] or "")
                columns.append(
                    Column(index, header[index], found[1], maximum[1] if maximum else "")
                )
        if not columns or (key := header.find("Username", "OrgDefinedId")) < 0:
            continue
        last, first = header.find("Last Name"), header.find("First Name")
        if min(last, first) < 0:
            raise CourseError(
                "Only names join Brightspace's submissions to its grades. Export the grades again, "
                "with Last Name and First Name ticked."
            )
        people = {
            number: Person(
                id.lstrip("#"), f"{sheet.rows[number][last]}, {sheet.rows[number][first]}"
            )
            for number, id in sheet.ids(top, key).items()
        }
        return Template("brightspace", sheet, top, people, columns)
    return None


def match(records: dict[str, Record], form: Template) -> dict[str, Match]:
    """Find rows by name, since the file of grades has none of the download's numbers."""
    rows = form.rows_by(lambda person: names.key(person.name))
    keys = {student: names.key(record.identity.name) for student, record in records.items()}
    uses = Counter(keys.values())
    return {
        student: Match([], "two students have this name: enter the grade by hand")
        if uses[key] > 1 or len({form.people[number] for number in rows.get(key, [])}) > 1
        else Match(rows.get(key, []))
        for student, key in keys.items()
    }


def parcel(who: Identity, html: str, text: str) -> tuple[str, bytes] | None:
    path = f"{who.id}-{who.address} - {who.name}/feedback.html"
    return (path, html.encode(errors="replace")) if who.address else None
