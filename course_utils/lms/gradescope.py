"""Gradescope: folders `submission_<number>`, and a file that says whose each is."""

import re
from datetime import UTC
from typing import Any

import dateutil.parser
import yaml

from course_utils.course.errors import CourseError
from course_utils.lms.forms import Claim
from course_utils.submissions.archives import MAX_BYTES, Item, digits
from course_utils.submissions.identity import Identity, Person

METADATA = "submission_metadata.yml"
FILE = re.compile(r"(submission_\d+)/(.*)", re.DOTALL)
# These loaders build only strings, lists and dicts, so a student number keeps its zeros.
LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def claims(items: list[Item]) -> list[Claim]:
    found = [(item, match) for item in items if (match := FILE.fullmatch(item.path))]
    if not found:
        return []
    text = next((item.opening(MAX_BYTES) for item in items if item.path == METADATA), "")
    try:
        listed = {name: _read(each) for name, each in yaml.load(text, LOADER).items()}
    except yaml.YAMLError, AttributeError, KeyError, TypeError, ValueError, OverflowError:
        raise CourseError(
            f"This is Gradescope's export, but {METADATA}, which says whose each folder is, is "
            "missing or damaged. Export the submissions again."
        ) from None
    claimed = []
    for item, match in found:
        if entry := listed.get(match[1]):
            who, rank, time = entry
            claimed.append(Claim(who, item, match[2], rank, time, attempt=match[1]))
    return claimed


def _read(entry: dict[str, Any]) -> tuple[Identity, int, str] | None:
    people = [
        Person(each.get(":sid", ""), each[":name"], each.get(":email", "").casefold())
        for each in entry[":submitters"] or []
    ]
    if not people:
        return None
    people.sort(key=lambda person: person.account)
    id = " ".join(person.account or person.id or person.name for person in people)
    who = Identity("gradescope", id, " and ".join(p.name for p in people), members=tuple(people))
    time = dateutil.parser.parse(entry[":created_at"])
    time = time.astimezone(UTC) if time.tzinfo else time
    return who, digits(time.timetuple()[:6]), f"{time:%Y-%m-%d %H:%M:%S} UTC"
