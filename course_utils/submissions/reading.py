"""Read a student's folder, and find each notebook in it by content rather than by name."""

import hashlib
import json
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import quote

from course_utils.course.notebook import Notebook
from course_utils.course.settings import MB, Grader

MAX_CELLS = 2000
MAX_CODE = MB  # Characters in all the code cells of a notebook, or bytes in a module.
MAX_MODULES = 50

_SKIPPED_FOLDERS = {"__MACOSX", "__pycache__", "course_utils", "site-packages"}
# Files that may well be someone's work, saved in a form that cannot be graded.
_WORK_SUFFIXES = {".ipynb", ".zip", ".rar", ".7z", ".gz", ".pdf", ".html", ".docx"}
_PROSE_SUFFIXES = {".pdf", ".doc", ".docx", ".odt", ".rtf", ".md", ".txt", ".png", ".jpg", ".jpeg"}
_NOT_PROSE = {"README.md", "requirements.txt", "timestamp.txt", "submission_secret.txt"}


@dataclass(frozen=True)
class SubmittedCell:
    is_code: bool
    source: str
    labels: tuple[str, ...]  # Its grade_id and id, as far as it has them.
    images: dict[str, Any]  # Attachments.
    skipped: bool  # Tagged so that nbgrader would not run it.


@dataclass(frozen=True)
class SubmittedFile:
    name: str
    cells: list[SubmittedCell]
    kernel: str


@dataclass
class Submission:
    notebooks: list[SubmittedFile] = field(default_factory=list)
    unread: dict[str, str] = field(default_factory=dict)  # Why each other file is no notebook.
    modules: dict[str, bytes] = field(default_factory=dict)  # Python files that answers may import.
    refused: str = ""  # Why `optcourse import` could not take the latest upload.

    def doubts(self, notebook: Notebook, course: Sequence[Notebook]) -> list[str]:
        """Say which unread files might hold the work for `notebook`."""
        others = [other.name for other in course if other is not notebook]
        return [
            f"{name} {why}."
            for name, why in self.unread.items()
            if notebook.name in name.lower()
            or any(
                f"def {exercise}(".encode() in self.modules.get(Path(name).name, b"")
                for exercise in notebook.exercises
            )
            or (
                Path(name).suffix.lower() in _WORK_SUFFIXES
                and not any(other in name.lower() for other in others)
            )
        ]

    def documents(self) -> list[str]:
        """Return the files that might hold written answers."""
        paths = {name: Path(name) for name in self.unread}
        return [
            name
            for name, path in paths.items()
            if path.suffix.lower() in _PROSE_SUFFIXES and path.name not in _NOT_PROSE
        ]


def _files(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(f for f in folders if f[0] != "." and f not in _SKIPPED_FOLDERS)
        yield from (Path(parent, name) for name in sorted(names) if name[0] != ".")


def _obstacle(path: Path, limits: Grader) -> str:
    # A link could point at the source notebooks, or at another student's work.
    if path.is_symlink() or not path.is_file():
        return "is a link or a device, not a file"
    if not os.access(path, os.R_OK):
        return "cannot be opened with your account's rights"
    if path.stat().st_size > limits.notebook_mb * MB:
        return f"is larger than {limits.notebook_mb:g} MB (c.Grader.notebook_mb)"
    return ""


def fingerprint(folder: Path, limits: Grader) -> str:
    """Return a digest of all in `folder` that grading looks at."""
    digest = hashlib.sha256()
    for path in _files(folder):
        digest.update(os.fsencode(path.relative_to(folder).as_posix()))
        if not _obstacle(path, limits):
            digest.update(hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()


def read(folder: Path, limits: Grader) -> Submission:
    submission = Submission()
    for path in _files(folder):
        name = clean(path.relative_to(folder).as_posix())
        if obstacle := _obstacle(path, limits):
            submission.unread[name] = obstacle
        elif name == "refused.txt":
            submission.refused = path.read_text(encoding="utf-8", errors="replace").strip()[:500]
        elif name != "lms.json":
            try:
                submission.notebooks.append(_parse(name, path.read_bytes()))
            except ValueError as error:
                meant = ".ipynb" in name.lower()
                submission.unread[name] = str(error) if meant else "is not a notebook (.ipynb)"
            small = path.stat().st_size <= MAX_CODE and len(submission.modules) < MAX_MODULES
            if path.suffix == ".py" and small:
                # Beside the notebook or in a package beside it: either import then finds it.
                submission.modules[path.name] = content = path.read_bytes()
                if path.parent != folder and path.parent.name.isidentifier():
                    submission.modules[f"{path.parent.name}/{path.name}"] = content
    return submission


def clean(text: str) -> str:
    """Return text that can be written as UTF-8, with plain line ends."""
    return re.sub(r"\r\n?", "\n", text.encode("utf-8", "replace").decode())


def _parse(name: str, content: bytes) -> SubmittedFile:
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
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise ValueError("is not laid out as a notebook") from None
    if len(cells) > MAX_CELLS or sum(len(c.source) for c in cells if c.is_code) > MAX_CODE:
        raise ValueError(f"has over {MAX_CELLS} cells or over {MAX_CODE // MB} MB of code")
    return SubmittedFile(name, cells, str(_dig(stored, "metadata", "kernelspec", "name") or ""))


def _cell(stored: dict[str, Any]) -> SubmittedCell:
    labels = (_dig(stored, "metadata", "nbgrader", "grade_id"), stored.get("id"))
    source, attached = clean("".join(stored.get("source") or "")), stored.get("attachments")
    images = {}
    for name, image in attached.items() if isinstance(attached, dict) else ():
        # Every pasted picture is called image.png, so name each after its content.
        images[key := hashlib.sha256(ascii(image).encode()).hexdigest()[:12]] = image
        for spelling in (name, quote(clean(name))):
            source = source.replace(f"(attachment:{spelling})", f"(attachment:{key})")
        images.setdefault(name, image)
    return SubmittedCell(
        is_code=stored.get("cell_type") == "code",
        source=source,
        labels=tuple(label if isinstance(label, str) else "" for label in labels),
        images=images,
        skipped="skip-execution" in str(_dig(stored, "metadata", "tags")),
    )


def _dig(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
