"""No system: a folder or a zip for each student, named with their login, number or name."""

import re
import unicodedata
from collections import defaultdict
from contextlib import suppress
from datetime import datetime

from course_utils.lms import names
from course_utils.lms.forms import Claim, Match, Template, file_rank
from course_utils.submissions.archives import Item, digits, is_zip
from course_utils.submissions.identity import TIMESTAMP, Identity, Person, Record

COLLECTED_AT = re.compile(r"(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(?:\.\d+)?)( [A-Za-z][\w/]*)?")
# Headings under which any system's file of grades may list such a student.
ID_HEADINGS = (
    *("ID", "SIS User ID", "SIS Login ID", "ID number", "Email address"),
    *("Username", "Student ID", "OrgDefinedId", "Email"),
)


def claims(items: list[Item], assignment: str) -> list[Claim]:
    claimed = []
    for item in items:
        top, slash, path = item.path.partition("/")
        if top in ("", "..") or not (slash or is_zip(top)):
            continue
        # macOS and Windows spell an accent differently, and the student is the same.
        who = Identity("plain", unicodedata.normalize("NFC", top if slash else top[: -len(".zip")]))
        path = path.removeprefix(f"{assignment}/") if slash else top
        claim = Claim(who, item, path, file_rank(item))
        if path == TIMESTAMP and (match := COLLECTED_AT.fullmatch(item.opening(500).strip())):
            with suppress(ValueError):  # Not the time that nbgrader collect wrote.
                rank = digits(datetime.fromisoformat(match[1]).timetuple()[:6])
                claim = Claim(who, item, "", rank, match[0])
        claimed.append(claim)
    return claimed


def match(records: dict[str, Record], form: Template) -> dict[str, Match]:
    """Find rows by any id that the file lists, or else by name."""
    by_id: dict[str, set[int]] = defaultdict(set)
    columns = [form.header.find(heading) for heading in ID_HEADINGS]
    for number, person in form.people.items():
        for id in (person.account, *(form.sheet.rows[number][index] for index in columns)):
            by_id[id.lstrip("#").casefold()].add(number)
    by_id.pop("", None)
    by_name = form.rows_by(lambda person: names.key(person.name))

    def find(person: Person) -> Match:
        rows = sorted(by_id.get(person.account) or by_id.get(person.id.casefold()) or ())
        if person.name and person.account not in by_id:
            rows = [n for n in rows if names.agree(person.name, form.people[n].name)]
        rows = rows or by_name.get(names.key(person.name or person.id), [])
        if len({form.people[number] for number in rows}) > 1:
            return Match([], f"several students' rows match {person.name or person.id}")
        return Match(rows, "" if rows else f"no row matches {person.name or person.id}")

    found = {}
    for student, record in records.items():
        each = [find(person) for person in record.identity.people]
        doubts = "; ".join(one.doubt for one in each if one.doubt)
        found[student] = Match([number for one in each for number in one.rows], doubts)
    return found
