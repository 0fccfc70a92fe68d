"""A course folder's record of the notebooks that it was given, and of those that went out."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from course_utils.authoring import shipped
from course_utils.authoring.cells import Fingerprint
from course_utils.course.errors import CourseError
from course_utils.course.output import save

RECORD = "shipped.json"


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
    if root != shipped.ROOT and assignment not in (record := Record.read(root)).given:
        record.given.append(assignment)
        record.write(root)
