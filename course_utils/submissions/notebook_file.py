"""A notebook as a student saved it, in whatever editor: its cells, and what they showed."""

import hashlib
import json
import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from course_utils.course.settings import MB

MAX_CELLS = 2000
MAX_CODE = MB  # Characters in all the code cells of a notebook.


@dataclass(frozen=True)
class SubmittedCell:
    is_code: bool
    source: str
    labels: tuple[str, ...]  # Its grade_id and id, as far as it has them.
    images: dict[str, Any]  # Attachments.
    skipped: bool  # Tagged so that nbgrader would not run it.
    outputs: Any  # As stored, and unchecked.


@dataclass(frozen=True)
class SubmittedFile:
    name: str
    cells: list[SubmittedCell]
    kernel: str


def clean(text: str) -> str:
    """Return text that can be written as UTF-8, with plain line ends."""
    return text.encode("utf-8", "replace").decode().replace("\r\n", "\n").replace("\r", "\n")


def parse(name: str, content: bytes) -> SubmittedFile:
    """Read a notebook, or raise a ValueError that ends the sentence "The file ..."."""
    if not content.strip():
        raise ValueError("is empty")
    try:
        stored = json.loads(content)
        cells = [_cell(cell) for cell in stored["cells"]]
    except json.JSONDecodeError as error:
        raise ValueError(
            f"is cut off or is no notebook (its JSON fails in line {error.lineno})"
        ) from None
    except UnicodeDecodeError:
        raise ValueError("is no notebook, or is not saved as UTF-8") from None
    except ValueError, KeyError, TypeError, AttributeError, RecursionError:
        raise ValueError("is not laid out as a notebook") from None
    if len(cells) > MAX_CELLS or sum(len(c.source) for c in cells if c.is_code) > MAX_CODE:
        raise ValueError(f"has over {MAX_CELLS} cells or over {MAX_CODE // MB} MB of code")
    return SubmittedFile(name, cells, str(_dig(stored, "metadata", "kernelspec", "name") or ""))


def picture_name(picture: object) -> str:
    """Name a picture after its content, since every pasted one is called image.png."""
    return hashlib.sha256(ascii(picture).encode()).hexdigest()[:12]


def saved_output(outputs: Any, room: int) -> tuple[str, dict[str, Any]]:
    """Return the start of the text that a cell showed when it was saved, and its pictures."""
    texts, pictures = [], {}
    for output in outputs if isinstance(outputs, list) else ():
        for kind in ("image/png", "image/jpeg"):
            if data := _joined(_dig(output, "data", kind)):
                pictures[picture_name(data)] = {kind: data}
                break
        else:
            text = _joined(_dig(output, "text") or _dig(output, "data", "text/plain"))
            if error := _joined(_dig(output, "ename")):
                text = f"{error}: {_joined(_dig(output, 'evalue'))}"
            texts.append(text.rstrip("\n"))
    whole = "\n".join(texts)
    cut = f"\n[{len(whole) - room} more characters were cut]" if len(whole) > room else ""
    return re.sub(r"\x1b\[[\d;]*m", "", clean(whole[:room])) + cut, pictures


def _cell(stored: dict[str, Any]) -> SubmittedCell:
    labels = (_dig(stored, "metadata", "nbgrader", "grade_id"), stored.get("id"))
    source, attached = clean("".join(stored.get("source") or "")), stored.get("attachments")
    images = {}
    for name, image in attached.items() if isinstance(attached, dict) else ():
        images[key := picture_name(image)] = image
        for spelling in (name, quote(clean(name))):
            source = source.replace(f"(attachment:{spelling})", f"(attachment:{key})")
        images.setdefault(name, image)
    return SubmittedCell(
        is_code=stored.get("cell_type") == "code",
        source=source,
        labels=tuple(label if isinstance(label, str) else "" for label in labels),
        images=images,
        skipped="skip-execution" in str(_dig(stored, "metadata", "tags")),
        outputs=stored.get("outputs"),
    )


def _joined(value: Any) -> str:
    """Return a notebook's text, which is stored whole or as lines."""
    return "".join(v for v in (value if isinstance(value, list) else [value]) if isinstance(v, str))


def _dig(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
