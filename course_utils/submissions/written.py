"""Gather all that may answer a written question: in each copy, and in other files."""

import base64
import posixpath
import re
from collections.abc import Sequence
from typing import Any
from urllib.parse import unquote

from course_utils.course.notebook import Cell
from course_utils.submissions.notebook_file import saved_output
from course_utils.submissions.reading import Files, Submission
from course_utils.submissions.repair import Work

_PICTURE = re.compile(r"""!\[[^\]\n]*\]\(\s*(?:<([^>\n]+)>|([^\s)]+))|\bsrc\s*=\s*["']([^"'\n]+)""")
_KINDS = {".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".gif": "image/gif"}


def answer(question: Cell, copies: Sequence[Work]) -> str | None:
    """Return the answer, or each differing one under its file's name. None is no answer."""
    found = [(w.answers[question.name], w.file) for w in copies if question.name in w.answers]
    files: dict[str, str] = {}
    for text, file in found:
        if text:
            files.setdefault(text, file)
    if len(files) < 2:
        return next(iter(files), "") if found else None
    heading = "# In {}:" if question.is_code else "**In `{}`:**"
    return "\n\n".join(
        f"{heading.format(re.sub(r'[`]|[^ -~]', '?', file))}\n\n{text}"
        for text, file in files.items()
    )


def output(question: Cell, copies: Sequence[Work], room: int) -> tuple[str, dict[str, Any]]:
    """Return what the code under a question showed when saved, as Markdown with its pictures."""
    parts: list[str] = []
    pictures: dict[str, Any] = {}
    for cell in (cell for work in copies for cell in work.cells if cell.question == question.name):
        text, shown = saved_output(cell.outputs, room)
        parts += [f"~~~~~~\n{text}\n~~~~~~"] if text.strip() else []
        parts += [f"![output](attachment:{name})" for name in shown]
        pictures |= shown
    return "\n\n".join(dict.fromkeys(parts)), pictures


def pictures(text: str, work: Work, files: Files) -> dict[str, Any]:
    """Return the pictures that Markdown refers to, pasted or handed in, by its names for them."""
    found = {}
    for match in _PICTURE.finditer(text):
        target = next(filter(None, match.groups()))
        if (name := target.removeprefix("attachment:")) in work.images:
            found[name] = work.images[name]
            continue
        path = posixpath.normpath(posixpath.join(posixpath.dirname(work.file), unquote(target)))
        # An LMS may have taken the folders off.
        content = files.get(path) or files.get(posixpath.basename(path))
        if content and (kind := _KINDS.get(posixpath.splitext(path)[1].lower())):
            found[unquote(target)] = {kind: base64.b64encode(content).decode()}
    return found


def documents(submission: Submission, shown: set[str]) -> list[str]:
    """Return the files that nobody has read: no code names them, and no answer shows them."""
    if not submission.unread:
        return []
    text = re.sub(r"#.*", "", submission.code())
    imported = set(re.findall(r"\w+", " ".join(re.findall(r"(?m)^.*(?:\bimport\b|%run).*", text))))

    def is_used(name: str) -> bool:
        base = posixpath.basename(name)
        is_imported = base == "__init__.py" or (base.endswith(".py") and base[:-3] in imported)
        return is_imported or base in text or base in shown

    return [name for name in submission.unread if not is_used(name)]
