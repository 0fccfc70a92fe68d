"""Canvas: a flat zip of `<name>[_LATE]_<user id>_<attachment id>_<file name>`, and the grades."""

import io
import math
import re
import statistics
import zipfile
from collections import defaultdict
from dataclasses import replace
from pathlib import PurePosixPath

import nbformat

from course_utils.course.errors import CourseError
from course_utils.lms import names
from course_utils.lms.forms import NUMBER, Claim, Column, Match, Template
from course_utils.lms.sheet import Sheet
from course_utils.submissions.archives import Item
from course_utils.submissions.attempts import File
from course_utils.submissions.identity import Identity, Person, Record

# What follows the name. Ids have no leading zero, and a text entry has no attachment.
FILE = re.compile(
    r"(?P<late>(?:LATE|late)_)?(?:anon_(?P<anonymous>[A-Za-z0-9]+)|(?P<user>[1-9]\d*))_"
    r"(?:(?P<attachment>[1-9]\d*)_|(?=(?:text|link)\.html$))(?P<file>.+)",
    re.DOTALL,
)
RENUMBERED = re.compile(r"([^/]+?)-(?:\d|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(\.[^/]+)")
COLUMN = re.compile(r"(.+?)[ _]*\(\d+\)", re.DOTALL)
# The student sees feedback under the name of a file of theirs. It can be these, the best last.
RETURNABLE = [".py", ".txt", ".md", ".ipynb", ".zip", ".html"]


def claims(items: list[Item]) -> list[Claim]:
    choices = [readings for item in items if (readings := _readings(item))]
    # Numbers in the student's name or the file's allow several readings. A class uploads within
    # days, so the true attachment id is the one nearest to those that are beyond doubt.
    certain = [readings[0].rank for readings in choices if len(readings) == 1 and readings[0].rank]
    typical = statistics.median(certain) if certain else None

    def doubt(claim: Claim) -> float:
        if typical is None:
            return len(claim.who.id) < 3
        return abs(math.log(claim.rank or 1) - math.log(typical))

    found = sorted((min(readings, key=doubt) for readings in choices), key=lambda c: c.rank)
    # Two downloads unzipped into one folder can hold a name twice: the later upload counts.
    found = list({(claim.who.id, claim.path): claim for claim in found}.values())
    suffixed = [(PurePosixPath(c.path).suffix.lower(), c) for c in found if c.rank]
    returnable = sorted(
        (pair for pair in suffixed if pair[0] in RETURNABLE), key=lambda p: RETURNABLE.index(p[0])
    )
    addresses = {claim.who.id: f"{claim.rank}{suffix}" for suffix, claim in returnable}
    return [replace(c, who=replace(c.who, address=addresses.get(c.who.id, ""))) for c in found]


def _readings(item: Item) -> list[Claim]:
    readings: dict[int, Claim] = {}
    for gap in re.finditer(r"^|_", item.path.split("/")[0]):
        match = FILE.fullmatch(item.path, gap.end())
        if match and (match["anonymous"] or gap.start()):
            name = item.path[: gap.start()]
            who = Identity("canvas", match["anonymous"] or match["user"], name, bool(match["late"]))
            claim = Claim(who, item, match["file"], int(match["attachment"] or 0))
            # The first reading of a pair of ids is the one that keeps LATE out of the name.
            readings.setdefault(match.start("file"), claim)
    return list(readings.values())


def with_own_names(new: list[File], old: list[File]) -> list[File]:
    """Call helpers-1.py helpers.py again, if that is how the student's code or last upload has it.

    Canvas numbers a name that the student has used before. `new` is in the order of uploading, and
    is returned with the last first, since the first of a name keeps it.
    """
    code = [file.data for file in new + old if file.is_notebook or file.path.endswith(".py")]
    earlier = {PurePosixPath(file.path).name for file in old}

    def found(pattern: str) -> bool:
        return any(re.search(pattern.encode(), data) for data in code)

    def restored(file: File) -> File:
        match = RENUMBERED.fullmatch(file.path)
        if not match or b'"grade_id"' in file.data:  # The course's notebooks go by content.
            return file
        stem, name = re.escape(match[1]), match[1] + match[2]
        imported = match[2] == ".py" and found(rf"(import|from) [\w, ]*\b{stem}\b")
        # data-1.csv may be its real name, written out or made as in f"data-{n}.csv".
        real = found(re.escape(file.path) + rf"""|{stem}-[{{*%\\']""")
        wanted = name in earlier or found(re.escape(name))
        return replace(file, path=name) if imported or (wanted and not real) else file

    return [restored(file) for file in reversed(new)]


def teams(sheet: Sheet) -> dict[str, list[Person]] | None:
    """Return the members of each team, if this is the file of a group set."""
    for top, header in enumerate(sheet.rows):
        key, group, name = map(header.find, ("canvas_user_id", "group_name", "name"))
        if min(key, group) >= 0:
            found = defaultdict(list)
            for number, id in sheet.ids(top, key).items():
                row = sheet.rows[number]
                found[names.squashed(row[group])].append(Person(id, row[name] or id))
            found.pop("", None)
            return found
    return None


def in_teams(everyone: dict[str, Identity], teams: dict[str, list[Person]]) -> dict[str, Identity]:
    """Return the submissions that bear a team's name and one of its members' ids."""
    found = {}
    for student, who in everyone.items():
        members = tuple(teams.get(names.squashed(who.name), ()))
        if who.kind == "canvas" and any(member.id == who.id for member in members):
            found[student] = replace(who, members=members, team=who.name)
    return found


def template(sheet: Sheet) -> Template | None:
    for top, header in enumerate(sheet.rows):
        titles = {
            index: match[1]
            for index in range(len(header.values))
            if (match := COLUMN.fullmatch(header[index]))
        }
        if not titles or (key := header.find("ID")) < 0:
            continue
        # "Points Possible" is translated, but it is the one row with numbers and no student.
        for row in sheet.rows[top + 1 :]:
            if not row[key] and any(NUMBER.fullmatch(row[index]) for index in titles):
                columns = [Column(i, header[i], title, row[i]) for i, title in titles.items()]
                parts = [header.find(name) for name in ("Student", "LastName", "FirstName")]
                parts = [part for part in parts if part >= 0] or list(range(key))
                people = {
                    number: Person(id, ", ".join(sheet.rows[number][part] for part in parts))
                    for number, id in sheet.ids(top, key).items()
                }
                return Template("canvas", sheet, top, people, columns)
        raise CourseError(
            'The Canvas file has no "Points Possible" row, so grades cannot be scaled. '
            "Export the gradebook again."
        )
    return None


def match(records: dict[str, Record], form: Template) -> dict[str, Match]:
    """Find rows by id. A name that is nobody's is a team's, or has been changed since."""
    by_id = form.rows_by(lambda person: person.id)
    by_name = form.rows_by(lambda person: names.letters(person.name))
    found: dict[str, Match] = {}
    last_of_team: dict[str, str] = {}
    for student in sorted(records, key=lambda s: [u.rank for u in records[s].uploads][-1:]):
        who = records[student].identity
        rows = [number for person in who.people for number in by_id.get(person.id, ())]
        agrees = any(names.agree(who.name, form.people[number].name) for number in rows)
        named = "; ".join(form.people[number].name for number in rows)
        if not rows or not who.name or (agrees and not who.members):
            found[student] = Match(rows)
        elif names.letters(who.name) in by_name and not who.members:
            found[student] = Match([], f"the name is one student's, and the id that of {named}")
        else:
            if earlier := last_of_team.get(who.name):
                rows += found[earlier].rows
                found[earlier] = Match([], f"the team's later upload, {student}, counts")
            last_of_team[who.name] = student
            doubt = (
                f"{who.name} is no student's name, and was matched by id to {named}. If it is a "
                "team, import the group set's CSV, so that every member gets the grade"
            )
            found[student] = Match(rows, "" if who.members else doubt)
    return found


def parcel(who: Identity, html: str, text: str) -> tuple[str, bytes] | None:
    """Return the feedback in a form that opens under the name of the student's own file."""
    if not who.address:
        return None
    attachment, _, suffix = who.address.partition(".")
    content = (html if suffix == "html" else text).encode(errors="replace")
    if suffix == "ipynb":
        cell = nbformat.v4.new_markdown_cell(content.decode(), id="feedback")
        content = nbformat.v4.writes(nbformat.v4.new_notebook(cells=[cell])).encode()
    elif suffix == "zip":
        with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("feedback.html", html.encode(errors="replace"))
        content = stream.getvalue()
    # Canvas takes the first two parts that are all digits for the ids.
    name = re.sub(r"^\d+$|^anon$", "student", who.name.replace("_", "")) or "anon"
    return f"{name}_{who.id}_{attachment}_feedback.{suffix}", content
