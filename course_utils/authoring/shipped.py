"""The course as this package ships it, and a course folder's record of what it was given."""

import hashlib
import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from course_utils.course.errors import CourseError
from course_utils.course.output import save

CHECKOUT = Path(__file__).resolve().parents[2]
# A wheel carries the course inside the package. In a checkout it lies beside the package.
_IN_WHEEL = Path(__file__).with_name("bundled")
ROOT = _IN_WHEEL if _IN_WHEEL.is_dir() else CHECKOUT

CORE, FURTHER = "optimization", "further"
RECORD = "shipped.json"

Fingerprint = list[str]  # A digest for each cell of a notebook.


def notebooks(*assignments: str) -> list[Path]:
    """Return the source notebooks of some shipped assignments, in the order of teaching."""
    return [path for name in assignments for path in sorted(ROOT.glob(f"source/{name}/*.ipynb"))]


def cells(notebook: Path) -> list[dict[str, Any]]:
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
    return [hashlib.sha256(as_text(cell).encode()).hexdigest()[:10] for cell in cells(notebook)]


@dataclass
class Record:
    """What `optcourse upgrade` needs to know of a course folder's past."""

    # By file name, each version that the folder has had. Two assignments may be at different ones.
    notebooks: dict[str, list[Fingerprint]] = field(default_factory=dict)
    given: list[str] = field(default_factory=list)  # The assignments that went out to students.

    @classmethod
    def read(cls, root: Path) -> Record:
        # Version 1.0.0 kept no record, so the package has the one that it would have written.
        path = root / RECORD if (root / RECORD).exists() else Path(__file__).with_name("1.0.0.json")
        try:
            return cls(**json.loads(path.read_bytes()))
        except ValueError, TypeError:
            raise CourseError(
                f"{path} is damaged. Restore it from a backup, or delete it."
            ) from None

    def versions(self) -> list[tuple[str, Fingerprint]]:
        return [(name, version) for name, known in self.notebooks.items() for version in known]

    def remember(self, name: str, version: Fingerprint) -> None:
        if version not in self.notebooks.setdefault(name, []):
            self.notebooks[name].append(version)

    def write(self, root: Path) -> None:
        save(root / RECORD, f"{json.dumps(asdict(self), sort_keys=True)}\n".encode())


def note_given(root: Path, assignment: str) -> None:
    """Record that students may have this assignment, so that an upgrade leaves it alone."""
    if root != ROOT and assignment not in (record := Record.read(root)).given:
        record.given.append(assignment)
        record.write(root)
