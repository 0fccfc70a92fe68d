"""Which student and attempt each file of a download belongs to, told from the names."""

import io
import math
import os
import re
import statistics
import unicodedata
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime

from course_utils.submissions.archives import DAMAGE, Entry, is_zip
from course_utils.submissions.identity import Identity

MOODLE = re.compile(r"([^/]*?)_(\d+)_assignsubmission_[a-z]+_?/?(.*)", re.DOTALL)
# The word before the time is "attempt", in the language of the site.
BLACKBOARD = re.compile(r"([^/]+?_[^/]+?)_[^\W\d_]+_(\d{4}(?:-\d\d){5})(?:\.txt|_(.+))", re.DOTALL)
RECEIPT_NAME = re.compile(r".*?: *(.*) \((.+)\)\s*$", re.MULTILINE)
# What follows the name in Canvas. Ids have no leading zero, and a text entry has no attachment.
CANVAS = re.compile(
    r"(?P<late>(?:LATE|late)_)?(?:anon_(?P<anonymous>[A-Za-z0-9]+)|(?P<user>[1-9]\d*))_"
    r"(?:(?P<attachment>[1-9]\d*)_|(?=(?:text|link)\.html$))(?P<file>.+)",
    re.DOTALL,
)
COLLECTED_AT = re.compile(r"(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(?:\.\d+)?)( [A-Za-z][\w/]*)?")


@dataclass(frozen=True)
class Claim:
    """One entry, read as the work of a student."""

    who: Identity
    entry: Entry
    path: str  # As the student named it.
    rank: int  # Greater for a later upload: an attachment id, or the digits of a time.
    time: str = ""  # When it was handed in, if the download says.


@dataclass(frozen=True)
class Attempt:
    """What a student handed in at one time."""

    who: Identity
    entries: list[Entry]
    rank: int
    time: str


def sort_out(entries: list[Entry], assignment: str) -> tuple[list[list[Attempt]], list[str]]:
    """Return each student's attempts, oldest first, and the paths that belong to nobody."""
    entries, strays = _unwrap(entries, assignment)
    claims = _lms(entries)
    named = {claim.entry.path for claim in claims}
    if _tops(claims) < _tops(_plain([e for e in entries if e.path not in named], assignment)):
        claims = _plain(entries, assignment)
    named = {claim.entry.path for claim in claims}
    strays += [e.path for e in entries if e.path not in named and (e.is_file or e.problem)]

    students: dict[str, dict[str, list[Claim]]] = defaultdict(lambda: defaultdict(list))
    for claim in sorted(claims, key=lambda claim: claim.rank):
        # Only Blackboard puts several attempts in one download.
        students[claim.who.id][claim.time if claim.who.kind == "blackboard" else ""].append(claim)
    return [list(map(_attempt, students[id].values())) for id in sorted(students)], strays


def is_whole_class(paths: list[str]) -> bool:
    """Say whether these files, taken for one student's, are an LMS download of several."""
    entries = [Entry(path, 0, 0, io.BytesIO) for path in paths if path.endswith(".ipynb")]
    return len({claim.who.name or claim.who.id for claim in _lms(entries)}) > 1


def _lms(entries: list[Entry]) -> list[Claim]:
    """Read the names as those of the system that explains most; Canvas's are the least telling."""
    return max(_moodle(entries), _blackboard(entries), _canvas(entries), key=_tops)


def _tops(claims: list[Claim]) -> int:
    return len({claim.entry.path.split("/")[0] for claim in claims})


def _attempt(claims: list[Claim]) -> Attempt:
    who = claims[-1].who
    if who.kind == "canvas":
        # Two downloads unzipped into one folder can hold a name twice: the later upload counts.
        claims = list({claim.path: claim for claim in claims}.values())
    entries = [replace(claim.entry, path=claim.path) for claim in claims]
    rank, time = max(claim.rank for claim in claims), max(claim.time for claim in claims)
    return Attempt(who, sorted(entries, key=lambda entry: entry.path), rank, time)


def _unwrap(entries: list[Entry], assignment: str) -> tuple[list[Entry], list[str]]:
    """Take off a folder that wraps the class; return what it holds and what lay beside it."""
    folders = {entry.path.split("/")[0] for entry in entries if "/" in entry.path}
    beside = [entry for entry in entries if "/" not in entry.path]
    if len(folders) != 1 or _moodle(entries) or _lms(beside) or _plain(beside, assignment):
        return entries, []
    inside = [replace(e, path=path) for e in entries if (path := e.path.partition("/")[2])]
    work = [entry for entry in inside if entry.path.endswith(".ipynb") or is_zip(entry.path)]
    students = {claim.who.id for claim in _plain(work, assignment)}
    loose = any("/" not in entry.path and not is_zip(entry.path) for entry in work)
    one_students_work = not students or (len(students) == 1 and (loose or assignment in students))
    if one_students_work and not _lms(inside):
        return entries, []
    return inside, [entry.path for entry in beside]


def _moodle(entries: list[Entry]) -> list[Claim]:
    return [
        Claim(Identity("moodle", match[2], match[1]), entry, match[3], _file_rank(entry))
        for entry in entries
        if (match := MOODLE.fullmatch(entry.path))
    ]


def _blackboard(entries: list[Entry]) -> list[Claim]:
    found = [(entry, match) for entry in entries if (match := BLACKBOARD.fullmatch(entry.path))]
    # The title and the user name may both hold underscores: a receipt says where they part.
    receipts: dict[str, tuple[str, str]] = {}
    for entry, match in found:
        line = RECEIPT_NAME.match(_opening(entry)) if match[3] is None else None
        if line and match[1].endswith(f"_{line[2]}"):
            receipts[match[1]] = line[2], line[1]
    stems = {match[1] for _, match in found}
    titles = [stem.removesuffix(user) for stem, (user, _) in receipts.items()]
    shared = os.path.commonprefix(titles or sorted(stems)) if titles or len(stems) > 1 else ""

    claims = []
    for entry, match in found:
        stem = match[1]
        start = shared.rfind("_") + 1 if stem.startswith(shared) else 0
        user, name = receipts.get(stem, (stem[start or stem.index("_") + 1 :], ""))
        with suppress(ValueError):  # Not a date, so not a name that Blackboard wrote.
            time = str(datetime.strptime(match[2], "%Y-%m-%d-%H-%M-%S"))
            who, rank = Identity("blackboard", user, name), int(match[2].replace("-", ""))
            claims.append(Claim(who, entry, match[3] or "receipt.txt", rank, time))
    return claims


def _canvas(entries: list[Entry]) -> list[Claim]:
    choices = [readings for entry in entries if (readings := _canvas_readings(entry))]
    # Numbers in the student's name or the file's allow several readings. A class uploads within
    # days, so the true attachment id is the one nearest to those that are beyond doubt.
    certain = [readings[0].rank for readings in choices if len(readings) == 1 and readings[0].rank]
    typical = statistics.median(certain) if certain else None

    def doubt(claim: Claim) -> float:
        if typical is None:
            return len(claim.who.id) < 3
        return abs(math.log(claim.rank or 1) - math.log(typical))

    return [min(readings, key=doubt) for readings in choices]


def _canvas_readings(entry: Entry) -> list[Claim]:
    readings: dict[int, Claim] = {}
    for gap in re.finditer(r"^|_", entry.path.split("/")[0]):
        match = CANVAS.fullmatch(entry.path, gap.end())
        if match and (match["anonymous"] or gap.start()):
            name = entry.path[: gap.start()]
            who = Identity("canvas", match["anonymous"] or match["user"], name, bool(match["late"]))
            claim = Claim(who, entry, match["file"], int(match["attachment"] or 0))
            # The first reading of a pair of ids is the one that keeps LATE out of the name.
            readings.setdefault(match.start("file"), claim)
    return list(readings.values())


def _plain(entries: list[Entry], assignment: str) -> list[Claim]:
    claims = []
    for entry in entries:
        top, slash, path = entry.path.partition("/")
        if top in ("", "..") or not (slash or is_zip(top)):
            continue
        # macOS and Windows spell an accent differently, and the student is the same.
        who = Identity("plain", unicodedata.normalize("NFC", top if slash else top[: -len(".zip")]))
        path = path.removeprefix(f"{assignment}/") if slash else top
        time = _collected_at(entry) if path == "timestamp.txt" else ""
        claims.append(Claim(who, entry, "" if time else path, _file_rank(entry), time))
    return claims


def _file_rank(entry: Entry) -> int:
    # A folder's own time is that of the unzipping, which says nothing of the work's age.
    return entry.modified if entry.is_file else 0


def _collected_at(entry: Entry) -> str:
    """Return the time that nbgrader collect wrote, or nothing if the file holds something else."""
    with suppress(ValueError):
        if match := COLLECTED_AT.fullmatch(_opening(entry).strip()):
            datetime.fromisoformat(match[1])
            return match[0]
    return ""


def _opening(entry: Entry) -> str:
    # A file that cannot be read is reported when the attempt is unpacked.
    with suppress(*DAMAGE):
        if not entry.problem:
            return replace(entry, size=500).read().decode(errors="replace")
    return ""
