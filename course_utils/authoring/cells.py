"""A notebook file's cells as text, to tell whether someone has changed them."""

import hashlib
import json
import textwrap
from contextlib import suppress
from pathlib import Path
from typing import Any

from course_utils.course.errors import CourseError

Fingerprint = list[str]  # A digest for each cell of a notebook.


def cells_in(notebook: Path) -> list[dict[str, Any]]:
    """Return a notebook's cells, but not the empty ones, which running it leaves behind."""
    try:
        found = json.loads(notebook.read_bytes())["cells"]
        return [cell for cell in found if "".join(cell["source"]).strip()]
    except (ValueError, KeyError, TypeError) as error:
        raise CourseError(f"{notebook} is not a notebook: {error!r}. Mend or remove it.") from None


def code_in(notebook: bytes) -> list[str]:
    """Return the code cells of a notebook file, or none if it is damaged."""
    with suppress(ValueError, KeyError, TypeError):
        found = json.loads(notebook)["cells"]
        return ["".join(cell["source"]) for cell in found if cell["cell_type"] == "code"]
    return []


def as_text(cell: dict[str, Any]) -> str:
    """Return all that an author decides about a cell. Running or saving it changes none of that."""
    marks = cell["metadata"].get("nbgrader", {})
    heading = [cell["cell_type"], marks.get("grade_id", "")]
    heading += [kind for kind in ("solution", "grade", "task", "locked") if marks.get(kind)]
    heading += [f"points={float(marks['points']):g}"] if marks.get("points") else []
    heading += sorted([*cell["metadata"].get("tags", []), *cell.get("attachments", {})])
    heading.append(cell["metadata"].get("slideshow", {}).get("slide_type", ""))
    return f"[{' '.join(filter(None, heading))}]\n{''.join(cell['source']).strip()}\n"


def fingerprint(notebook: Path) -> Fingerprint:
    return [hashlib.sha256(as_text(cell).encode()).hexdigest()[:10] for cell in cells_in(notebook)]


def beginning(source: str) -> str:
    """Return the words by which a message points at a cell."""
    return textwrap.shorten(source.strip().partition("\n")[0], 60, placeholder="…")
