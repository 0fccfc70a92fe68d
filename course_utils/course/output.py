"""What commands put out: whole files, and summaries for the terminal."""

import os
import textwrap
from contextlib import suppress
from pathlib import Path

from course_utils.course.errors import CourseError


def save(out: Path, data: bytes) -> None:
    """Write `out` whole or not at all. A file that holds `data` already is left alone."""
    draft = out.parent / f".{out.name}.{os.getpid()}.part"
    try:
        if out.is_file() and out.stat().st_size == len(data) and out.read_bytes() == data:
            return
        draft.write_bytes(data)
        draft.replace(out)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise CourseError(
            f"Cannot write {out}: {error.strerror}. Check the path and the free space, and close "
            "the file if it is open."
        ) from None


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def first_of(items: list[str], number: int) -> str:
    """Name the first `number` of the items, and count the rest."""
    named, rest = ", ".join(items[:number]), items[number:]
    return f"{named} and {len(rest)} more" if rest else named


def listing(heading: str, items: list[str], one_a_line: bool = False) -> list[str]:
    """Return the lines that list `items` under `heading`, or none if there are no items."""
    if not items:
        return []
    lines = items if one_a_line else textwrap.wrap(", ".join(items), 96, break_on_hyphens=False)
    return ["", f"{heading} ({len(items)}):", *(f"  {line}" for line in lines)]
