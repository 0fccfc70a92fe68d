"""Blackboard: `<title>_<user>_attempt_<time>_<file name>` with a receipt, and the Grade Center."""

import html
import os
import re
from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from course_utils.lms.forms import Claim, Column, Match, Template
from course_utils.lms.sheet import Sheet
from course_utils.submissions.archives import MAX_BYTES, Item
from course_utils.submissions.attempts import Attempt, File
from course_utils.submissions.identity import RECEIPT, Identity, Person, Record

# The word before the time is "attempt", in the language of the site.
FILE = re.compile(r"([^/]+?_[^/]+?)_[^\W\d_]+_(\d{4}(?:-\d\d){5})(?:\.txt|_(.+))", re.DOTALL)
RECEIPT_NAME = re.compile(r".*?: *(.*) \((.+)\)\s*$", re.MULTILINE)
# A receipt's headings stand alone: "Submission Field:", "Comments:" and "Files:", or translations.
HEADING = re.compile(r"[^\s:：][^:：]*[:：]\s*")
ENGLISH = re.compile(r"Submission Field:$|Comments:$|There (is|are) no student")
# Totals that Blackboard works out read "[Total Pts: up to 100]", and so do not match.
COLUMN = re.compile(r"(.+?)[ _]*\[[^\[\]:]+:[ _]*(\d[\d.,]*)[^\[\]]*\][ _]*\|\d+")
COMMENT_COLUMNS = ("Grading Notes", "Notes Format", "Feedback to Learner", "Feedback Format")
OURS = "<p><b>Feedback from the autograder</b></p>"


def claims(items: list[Item]) -> list[Claim]:
    found = [(item, match) for item in items if (match := FILE.fullmatch(item.path))]
    # The title and the user name may both hold underscores: a receipt says where they part.
    users: dict[str, tuple[str, str]] = {}
    for item, match in found:
        line = RECEIPT_NAME.match(item.opening(500)) if match[3] is None else None
        if line and match[1].endswith(f"_{line[2]}"):
            users[match[1]] = line[2], line[1]
    stems = {match[1] for _, match in found}
    titles = [stem.removesuffix(user) for stem, (user, _) in users.items()]
    shared = os.path.commonprefix(titles or sorted(stems)) if titles or len(stems) > 1 else ""

    claimed = []
    for item, match in found:
        stem = match[1]
        start = shared.rfind("_") + 1 if stem.startswith(shared) else 0
        user, name = users.get(stem, (stem[start or stem.index("_") + 1 :], ""))
        with suppress(ValueError):  # Not a date, so not a name that Blackboard wrote.
            time = str(datetime.strptime(match[2], "%Y-%m-%d-%H-%M-%S"))
            who, rank = Identity("blackboard", user, name), int(match[2].replace("-", ""))
            claimed.append(Claim(who, item, match[3] or RECEIPT, rank, time, attempt=time))
    return claimed


def stock_lines(students: list[list[Attempt]]) -> set[str]:
    """Return the lines that most students' receipts share, such as "There are no comments".

    These are Blackboard's own words, in whatever language the site has.
    """
    uses: Counter[str] = Counter()
    for attempts in students:
        items = (item for each in attempts if each.who.kind == "blackboard" for item in each.items)
        texts = (item.opening(MAX_BYTES) for item in items if item.path == RECEIPT)
        uses.update({line.strip() for text in texts for line in _fields(text)})
    return {line for line, count in uses.items() if line and count > max(1, len(students) / 2)}


def without_receipt(files: list[File], stock: Collection[str]) -> list[File]:
    """Keep of the receipt only what the student typed, since the rest is no work of theirs."""
    kept = [file for file in files if file.path != RECEIPT]
    for receipt in (file for file in files if file.path == RECEIPT):
        lines = _fields(receipt.data.decode(errors="replace"))
        own = (line for line in lines if line.strip() not in stock and not ENGLISH.match(line))
        if typed := "\n".join(own).strip():
            kept.append(replace(receipt, path="text.txt", data=typed.encode()))
    return kept


def _fields(receipt: str) -> list[str]:
    """Return the lines between the first heading and the last, which is that of the files."""
    lines = receipt.splitlines()
    headings = [number for number, line in enumerate(lines) if HEADING.fullmatch(line)]
    return lines[headings[0] + 1 : headings[-1]] if headings else []


def template(sheet: Sheet) -> Template | None:
    for top, header in enumerate(sheet.rows):
        columns = [
            Column(index, header[index], match[1], match[2])
            for index in range(len(header.values))
            if (match := COLUMN.fullmatch(header[index]))
        ]
        if not columns:
            continue
        last, first, key = map(header.find, ("Last Name", "First Name", "Username"))
        if key < 0 and last < 0 and columns[0].index > 2:
            last, first, key = 0, 1, 2  # Translated headings keep their order.
        if key >= 0:
            people = {
                number: Person(id, f"{sheet.rows[number][last]}, {sheet.rows[number][first]}")
                for number, id in sheet.ids(top, key).items()
            }
            return Template("blackboard", sheet, top, people, columns)
    return None


def match(records: dict[str, Record], form: Template) -> dict[str, Match]:
    rows = form.rows_by(lambda person: person.id.casefold())
    return {s: Match(rows.get(each.identity.id.casefold(), [])) for s, each in records.items()}


def with_feedback(sheet: Sheet, top: int, column: int, texts: dict[int, str]) -> Sheet:
    """Put each row's text beside the grade in `column`, below what the instructor has written."""
    if sheet.rows[top].find(COMMENT_COLUMNS[2]) < 0:
        blanks = {n: "" for n, row in enumerate(sheet.rows) if n > top and any(row.values)}
        for heading in reversed(COMMENT_COLUMNS):
            sheet = sheet.with_cells(column + 1, blanks | {top: heading}, insert=True)
    words, kind = map(sheet.rows[top].find, COMMENT_COLUMNS[2:])
    if not column < words <= column + len(COMMENT_COLUMNS) or kind < 0:
        return sheet  # They are another assignment's.
    cells = {}
    for number, text in texts.items():
        # As HTML in ASCII, it fits any encoding of the file and stays text in the student's page.
        escaped = html.escape(text).encode("ascii", "xmlcharrefreplace").decode()
        written = sheet.rows[number][words].partition(OURS)[0]
        cells[number] = written + OURS + "<br>".join(escaped.splitlines())
    return sheet.with_cells(words, cells).with_cells(kind, dict.fromkeys(cells, "HTML"))
