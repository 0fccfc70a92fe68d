"""Who a student is in the LMS, and the name of their folder here."""

import hashlib
import json
import re
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path

from course_utils.course.errors import CourseError

FILE_NAME = "lms.json"
TIMESTAMP = "timestamp.txt"
REFUSED = "refused.txt"  # Why the latest upload could not be taken.
RECEIPT = "receipt.txt"  # Blackboard's.
# What nbgrader and the import write at the top of a student's folder. None of it is their work.
BOOKKEEPING = frozenset({FILE_NAME, TIMESTAMP, REFUSED, RECEIPT, "submission_secret.txt"})
# Stands in timestamp.txt for "not known". It precedes every due date, so it is never late.
NO_TIME = "1970-01-01"
WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


@dataclass(frozen=True)
class Identity:
    """A student as a download names them."""

    kind: str  # canvas, moodle, blackboard or plain.
    id: str
    name: str = ""
    late: bool | None = None  # None where the download does not say.
    seconds_late: float | None = None  # By Moodle's worksheet.

    def folder_name(self, tagged: bool = False) -> str:
        """Return a name that is safe in paths, globs and HTML, and that no other id is given."""
        wanted = self.id
        if self.kind in ("canvas", "moodle"):
            wanted = f"{_slug(self.name)}-{self.id}"
        safe = re.fullmatch(r"[A-Za-z0-9]([\w.-]{0,62}[A-Za-z0-9])?", wanted, re.ASCII)
        if safe and not tagged and not WINDOWS_DEVICE.match(wanted):
            return wanted
        tag = hashlib.sha256(ascii(self.id).encode()).hexdigest()[:8]
        return f"{_slug(wanted)}-{tag}"


@dataclass(frozen=True)
class Record:
    """The contents of lms.json: the student, and what earlier imports have placed."""

    identity: Identity
    attempts: dict[str, int] = field(default_factory=dict)  # The rank of each, by its digest.
    files: dict[str, int] = field(default_factory=dict)  # The rank of the attempt it came from.

    def save(self, folder: Path) -> None:
        stored = vars(self.identity) | {"attempts": self.attempts, "files": self.files}
        (folder / FILE_NAME).write_text(json.dumps(stored, indent=1), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> "Record | None":
        """Return the record in `folder`, or None if the submission was not imported."""
        path = folder / FILE_NAME
        if not path.is_file():
            return None
        try:
            stored = json.loads(path.read_bytes())
            who = Identity(stored["kind"], str(stored["id"]), stored["name"], stored["late"])
            return cls(who, stored.get("attempts", {}), stored.get("files", {}))
        except (ValueError, KeyError, TypeError):
            raise CourseError(
                f"{path} is damaged. Delete it, and import the student's download again."
            ) from None


def _slug(text: str) -> str:
    unaccented = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return "-".join(re.findall(r"[a-z0-9]+", unaccented.lower()))[:40].strip("-") or "student"


def identity_in(folder: Path, student: str) -> Identity:
    """Return whose submission `folder` is, also if it did not come from an LMS."""
    record = Record.load(folder)
    return record.identity if record else Identity("plain", student)
