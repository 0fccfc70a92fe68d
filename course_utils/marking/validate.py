"""Check what a page sends: it comes over the network, or in a file that an assistant hands back."""

import math
import re
from collections.abc import Sequence
from typing import Any

from course_utils.course.errors import CourseError
from course_utils.marking.book import Made
from course_utils.marking.rubric import Item

MAX_TEXT = 10_000  # Characters in a comment or in a rubric item.
MAX_NAME = 100
MAX_ITEMS = 50


def text(value: Any, what: str, longest: int = MAX_TEXT) -> str:
    if not isinstance(value, str) or len(value) > longest:
        raise CourseError(f"{what} must be text of at most {longest:,} characters.")
    return re.sub("[\0\ud800-\udfff]", "\ufffd", value).strip()


def marker(value: Any) -> str:
    if not (name := text(value, "A marker's name", MAX_NAME)):
        raise CourseError("Give your name, so that each mark records who made it.")
    return name


def number(value: Any, what: str, largest: float = math.inf) -> float:
    if type(value) not in (int, float) or not abs(value) < math.inf or abs(value) > largest:
        raise CourseError(f"{what} must be a number between −{largest:g} and {largest:g}.")
    return float(value)


def made(sent: dict[str, Any], rubric: Sequence[Item], maximum: float, name: str) -> Made:
    ticks = dict(sent["ticks"])
    if ticks.keys() - {item.id for item in rubric}:
        raise CourseError("The mark uses a rubric item that has been deleted.")
    if any(share not in (0.5, 1) for share in ticks.values()):
        raise CourseError("A rubric item applies in full or in half.")
    adjust = number(sent["adjust"], "An adjustment", MAX_ITEMS * maximum)
    return Made(ticks, adjust, text(sent["comment"], "A comment"), marker(name))


def items(sent: list[dict[str, Any]], maximum: float) -> list[Item]:
    found = [
        Item(
            text(each["id"], "An item's id", MAX_NAME),
            number(each["points"], "An item's points", maximum),
            text(each["text"], "An item"),
        )
        for each in sent
    ]
    if len(found) > MAX_ITEMS or len({item.id for item in found}) < len(found):
        raise CourseError(f"A rubric has at most {MAX_ITEMS} items, each with an id of its own.")
    if not all(item.text for item in found):
        raise CourseError("Each item needs some words, since students read them.")
    return found
