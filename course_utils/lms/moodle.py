"""Moodle: folders `<name>_<number>_assignsubmission_file`, and the grading worksheet.

The number is a participant's in this one assignment, or a group's. So it counts only with the name.
"""

import re
from collections import defaultdict
from dataclasses import replace

from course_utils.lms import names
from course_utils.lms.forms import NUMBER, Claim, Column, Match, Template, file_rank
from course_utils.lms.sheet import Row, Sheet
from course_utils.submissions.archives import Item
from course_utils.submissions.identity import Identity, Person, Record

FILE = re.compile(r"([^/]*?)_(\d+)_assignsubmission_[a-z]+_?/?(.*)", re.DOTALL)
PARTICIPANT = re.compile(r"([^\W\d_][^\d,;\t|]*)(\d+)")
# "No", in the languages of most sites.
NO = re.compile(
    r"n\w*|ei|hayır|нет|ні|не|όχι|否|いいえ|아니[오요]|لا|לא|tidak|không", re.IGNORECASE
)
SECONDS = {"year": 365 * 86400, "day": 86400, "hour": 3600, "min": 60, "sec": 1}
SPAN = rf"(\d+) ({'|'.join(SECONDS)})[a-z]* "


def claims(items: list[Item]) -> list[Claim]:
    return [
        Claim(Identity("moodle", match[2], match[1]), item, match[3], file_rank(item))
        for item in items
        if (match := FILE.fullmatch(item.path))
    ]


def template(sheet: Sheet) -> Template | None:
    for top, header in enumerate(sheet.rows):
        if sum(bool(value.strip()) for value in header.values) < 3:
            continue  # A title, or an empty row.
        key = max(header.find("Identifier"), 0)
        cells = sheet.ids(top, key)
        ids = {n: match[2] for n, cell in cells.items() if (match := PARTICIPANT.fullmatch(cell))}
        if not ids or PARTICIPANT.fullmatch(header[key]):
            return None
        rows = {number: sheet.rows[number] for number in ids}
        if not (columns := _columns(header, list(rows.values()))):
            return None
        # Translated headings keep their order.
        name, changeable = key + 1, columns[0].index + 2
        if _in_english(header):
            name, changeable = header.find("Full name"), header.find("Grade can be changed")
        other = header.find("ID number", "Username")
        people = {}
        for number, row in rows.items():
            mail = (v.strip() for v in row.values if re.fullmatch(r"\s*\S+@\S+\s*", v))
            people[number] = Person(ids[number], row[name], next(mail, row[other]).casefold())
        locked = frozenset(n for n, row in rows.items() if NO.fullmatch(row[changeable]))
        return Template("moodle", sheet, top, people, columns, locked)
    return None


def _in_english(header: Row) -> bool:
    return header.find("Maximum Grade") >= 0


def _columns(header: Row, rows: list[Row]) -> list[Column]:
    pairs = [(header.find("Grade"), header.find("Maximum Grade"))]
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
    return [Column(grade, header[grade], header[grade], rows[0][top]) for grade, top in pairs]


def _places(form: Template, heading: str) -> list[int]:
    """Return the column of `heading`; if headings are translated, all that it could be."""
    if _in_english(form.header):
        return [index for index in [form.header.find(heading)] if index >= 0]
    return list(range(2, form.columns[0].index))


def _groups(form: Template) -> dict[str, list[int]]:
    rows = defaultdict(list)
    for index in _places(form, "Group"):
        for number in form.people:
            rows[names.squashed(form.sheet.rows[number][index])].append(number)
    rows.pop("", None)
    return rows


def match(records: dict[str, Record], form: Template) -> dict[str, Match]:
    groups, by_id = _groups(form), form.rows_by(lambda person: person.id)
    key = max(form.header.find("Identifier"), 0)

    def find(who: Identity) -> Match:
        if rows := groups.get(names.squashed(who.name)):
            # A group's id lasts, so only its members' numbers show another assignment's worksheet.
            ids = {form.people[number].id for number in rows}
            return Match(rows if not who.members or ids & {m.id for m in who.members} else [])
        for number in (rows := by_id.get(who.id, [])):
            name = form.people[number].name
            # Under anonymous marking, a folder is called "Participant" like the row.
            anonymous = form.sheet.rows[number][key].rstrip("0123456789")
            if (name or groups) and not any(names.agree(who.name, n) for n in (name, anonymous)):
                return Match([], f"the number {who.id} is that of {name or 'a participant'}")
            account = form.people[number].account
            if "@" in who.account and "@" in account and account != who.account:
                return Match([], f"the number {who.id} is that of {account}, not {who.account}")
        return Match(rows)

    return {student: find(record.identity) for student, record in records.items()}


def by_worksheet(everyone: dict[str, Identity], form: Template) -> dict[str, Identity]:
    """Return those who are in the worksheet, with their accounts, teams and lateness."""
    groups, status = _groups(form), _places(form, "Status")
    group = form.header.find("Group")
    records = {student: Record(who) for student, who in everyone.items() if who.kind == "moodle"}
    found = {}
    for student, each in match(records, form).items():
        if not each.rows:
            continue
        who, rows = everyone[student], [form.sheet.rows[number] for number in each.rows]
        people = tuple(form.people[number] for number in each.rows)
        if (team := names.squashed(who.name)) in groups:
            who = replace(who, members=people, team=team)
        else:
            who = replace(who, account=people[0].account, team=names.squashed(rows[0][group]))
        # An extension for one member is the team's.
        times = [_seconds_late(" ".join(row[index] for index in status)) for row in rows]
        seconds = min((time for time in times if time is not None and status), default=None)
        late = None if seconds is None else seconds > 0
        found[student] = replace(who, seconds_late=seconds, late=late)
    return found


def _seconds_late(status: str) -> float | None:
    """Read "Submitted for grading - 2 hours 5 mins late". In another language it is unknown."""
    if late := re.search(rf"(?:{SPAN})+late", status.lower()):
        return sum(int(number) * SECONDS[unit] for number, unit in re.findall(SPAN, late[0]))
    if re.search(r"(?i)submitted|extension granted", status) or not re.search(r"- \D*\d", status):
        return 0
    return None


def parcel(who: Identity, html: str, text: str) -> tuple[str, bytes]:
    folder = f"{who.name.replace('_', ' ')}_{who.id}_assignsubmission_file"
    return f"{folder}/feedback.html", html.encode(errors="replace")
