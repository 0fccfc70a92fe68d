"""Who a student is in the LMS, the name of their folder here, and the record kept in it."""

import hashlib
import json
import re
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from course_utils.course.errors import CourseError
from course_utils.course.output import save

FILE_NAME = "lms.json"
FORMAT = 2
TIMESTAMP = "timestamp.txt"
REFUSED = "refused.txt"  # Why the latest upload could not be taken.
RECEIPT = "receipt.txt"  # Blackboard's.
# What nbgrader and the import write at the top of a student's folder. None of it is their work.
BOOKKEEPING = frozenset({FILE_NAME, TIMESTAMP, REFUSED, RECEIPT, "submission_secret.txt"})
# Stands in timestamp.txt for "not known". It precedes every due date, so it is never late.
NO_TIME = "1970-01-01"
WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


@dataclass(frozen=True)
class Person:
    id: str
    name: str = ""
    account: str = ""  # An email address or a student number, where the id does not last.


@dataclass(frozen=True)
class Identity:
    """A student or a team, as a download names them."""

    kind: str  # The system, such as "canvas", or else "plain".
    id: str
    name: str = ""
    late: bool | None = None  # None where the LMS does not say.
    seconds_late: float | None = None  # By Moodle's worksheet.
    account: str = ""
    members: tuple[Person, ...] = ()  # Of a team, as far as they are known.
    team: str = ""  # Equal for teammates.
    address: str = ""  # What else the LMS needs in order to take feedback back.

    @property
    def people(self) -> tuple[Person, ...]:
        return self.members or (Person(self.id, self.name, self.account),)

    def has_member(self, other: Identity) -> bool:
        """Say whether this is a team, and `other` is one person of it in any assignment."""
        person, *more = other.people

        def is_them(member: Person) -> bool:
            if self.kind == other.kind == "canvas":
                return member.id == person.id
            if member.account and person.account:
                return member.account == person.account
            return bool(person.name) and member.name == person.name

        return not more and any(map(is_them, self.members))

    def folder_name(self, tagged: bool = False) -> str:
        """Return a name that is safe in paths, globs and HTML, and that no other id is given."""
        wanted = self.id
        if self.kind in ("canvas", "moodle", "brightspace"):
            wanted = f"{_slug(self.name)}-{self.id}"
        safe = re.fullmatch(r"[A-Za-z0-9]([\w.-]{0,62}[A-Za-z0-9])?", wanted, re.ASCII)
        if safe and not tagged and not WINDOWS_DEVICE.match(wanted):
            return wanted
        tag = hashlib.sha256(ascii(self.id).encode()).hexdigest()[:8]
        return f"{_slug(self.name if self.kind == 'gradescope' else wanted)}-{tag}"


@dataclass(frozen=True)
class Upload:
    """An attempt that has been imported."""

    digest: str
    source: str  # The kind of download.
    by: str  # The LMS's id for whoever handed it in.
    rank: int  # Greater for a later one from that source: an attachment id, or a date's digits.
    timed: bool = False  # Whether the rank is the true time of handing in.
    doubts: tuple[str, ...] = ()


@dataclass(frozen=True)
class Record:
    """The contents of lms.json: the student, and what earlier imports have placed."""

    identity: Identity
    uploads: tuple[Upload, ...] = ()  # Oldest first.
    files: dict[str, str] = field(default_factory=dict)  # The digest of the upload it came in.

    @property
    def doubts(self) -> list[str]:
        """What a person should know about the uploads that still matter."""
        matter = {*self.files.values(), *(upload.digest for upload in self.uploads[-1:])}
        return [doubt for each in self.uploads if each.digest in matter for doubt in each.doubts]

    def save(self, folder: Path) -> None:
        stored = vars(self.identity) | {"uploads": self.uploads, "files": self.files}
        text = json.dumps({"format": FORMAT} | stored, indent=1, default=vars)
        save(folder / FILE_NAME, text.encode())

    @classmethod
    def load(cls, folder: Path) -> Record | None:
        """Return the record in `folder`, or None if the submission was not imported."""
        path = folder / FILE_NAME
        if not path.is_file():
            return None
        try:
            stored = json.loads(path.read_bytes())
            if (version := stored.pop("format", 1)) > FORMAT:
                raise CourseError(f"{path} was written by a later release. Upgrade optcourse.")
            stored = _from_format_1(stored) if version == 1 else stored
            uploads = [Upload(**u | {"doubts": tuple(u["doubts"])}) for u in stored.pop("uploads")]
            members = tuple(Person(**each) for each in stored.pop("members"))
            files = dict(stored.pop("files"))
            return cls(Identity(**stored, members=members), tuple(uploads), files)
        except ValueError, KeyError, TypeError, AttributeError:
            raise CourseError(
                f"{path} is damaged. Delete it, and import the student's download again."
            ) from None


def _from_format_1(stored: dict[str, Any]) -> dict[str, Any]:
    kind, id, ranks = stored["kind"], str(stored["id"]), stored.get("attempts", {})
    uploads = []
    for digest, rank in ranks.items():
        # Among Canvas's attachment ids, the fourteen digits of a date are work sent by mail.
        source = "plain" if kind == "canvas" and len(str(rank)) == 14 else kind
        uploads.append(vars(Upload(digest, source, id, rank, kind == "blackboard")))
    digests = {rank: digest for digest, rank in ranks.items()}
    files = {path: digests.get(rank, "") for path, rank in stored.get("files", {}).items()}
    who = {"kind": kind, "id": id, "name": stored["name"], "late": stored["late"]}
    return who | {"members": [], "uploads": uploads, "files": files}


def identity_in(folder: Path, student: str) -> Identity:
    """Return whose submission `folder` is, also if it did not come from an LMS."""
    record = Record.load(folder)
    return record.identity if record else Identity("plain", student)


def text_in(folder: Path, name: str) -> str:
    """Return what a bookkeeping file says: nothing if it is absent, or stands for no time."""
    path = folder / name
    text = path.read_text(encoding="utf-8-sig", errors="replace").strip() if path.is_file() else ""
    return "" if text.startswith(NO_TIME) else text


def _slug(text: str) -> str:
    unaccented = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return "-".join(re.findall(r"[a-z0-9]+", unaccented.lower()))[:40].strip("-") or "student"
