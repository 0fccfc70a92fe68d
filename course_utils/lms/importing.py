"""`optcourse import`: an LMS download becomes a folder under submitted/ for each student."""

import hashlib
import shutil
import zipfile
from collections import defaultdict
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import chain
from pathlib import Path

from course_utils.course.errors import CourseError
from course_utils.course.folder import Assignment, Course
from course_utils.course.output import counted, listing
from course_utils.lms import blackboard, deadlines, rosters, students
from course_utils.lms.downloads import assignment_for, notebooks_of, sort_out
from course_utils.lms.placing import ORIGINALS, place
from course_utils.submissions.archives import DAMAGE, MAX_BYTES, Item, list_folder, list_zip
from course_utils.submissions.attempts import Attempt
from course_utils.submissions.identity import REFUSED, TIMESTAMP, Identity, text_in

NO_ZONE = "Its times have no zone. To tell who was late, set the due date with `optcourse due`."
ADVICE = {
    "canvas": "Canvas gives no times, only its late mark.",
    "moodle": "Import the grading worksheet too: it has lateness, teams and email addresses.",
    "plain": f"Who was late is known only from a {TIMESTAMP} in the student's folder.",
}


def import_files(
    course: Course, paths: Sequence[Path], wanted: str | None = None
) -> tuple[str, bool]:
    """Import a download, a CSV that describes it, or both.

    Return a summary, and whether everything was placed.
    """
    tables = [p for p in paths if p.suffix.lower() in (".csv", ".tsv", ".txt") and not p.is_dir()]
    downloads = [path for path in paths if path not in tables]
    if tables[1:] or downloads[1:]:
        raise CourseError("Import one download at a time, with at most one CSV.")
    roster = rosters.read_roster(tables[0]) if tables else None
    lines: list[str] = []
    complete = True
    try:
        if downloads:
            assignment, lines, complete = _import(course, downloads[0].resolve(), wanted, roster)
            wanted = assignment.name
        if roster:
            assignment = rosters.assignment_of(roster, tables[0], course, wanted)
            lines += ["", *rosters.apply(roster, tables[0], assignment)]
    except OSError as error:
        raise CourseError(f"The import stopped: {error}. Mend that and run it again.") from None
    return "\n".join(lines).strip(), complete


def _import(
    course: Course, download: Path, wanted: str | None, roster: rosters.Roster | None
) -> tuple[Assignment, list[str], bool]:
    originals = (course.root / ORIGINALS).resolve()
    submitted = (course.root / course.directory.submitted_directory).resolve()
    if originals.is_relative_to(download) or submitted.is_relative_to(download):
        raise CourseError(
            f"{download} holds the course's own submissions. Name the download from the LMS."
        )
    everyone = students.known(course)
    folders = {student for each in everyone.values() for student in each}
    title = download.name if download.is_dir() else download.stem
    with ExitStack() as stack:
        items = _items(download, stack)
        found, strays = sort_out(items, title, course, "", folders)
        if not found:
            raise CourseError(
                f"Found no student's work in {download}. Give a download of submissions from "
                "Canvas, Moodle, Blackboard, Brightspace or Gradescope, or a folder with one "
                "folder or zip per student."
            )
        assignment, kind = assignment_for(found, course, wanted), found[0][0].who.kind
        if kind == "plain":  # Their folders may be laid out as nbgrader's, by assignment.
            found, strays = sort_out(items, title, course, assignment.name, folders)
        named = {attempts[-1].who.id: attempts[-1].who for attempts in found}
        listed = roster(named) if roster else {}
        if roster and not listed:
            raise CourseError(
                "The CSV lists nobody of this download, so it is another assignment's. "
                "Nothing was imported."
            )
        if not download.is_relative_to(originals):
            _keep(download, items, originals / "downloads")
        outcomes = _place_all(found, list((named | listed).values()), everyone, assignment)
    has_zone = deadlines.add_zone(assignment)

    changed = outcomes["new"] + outcomes["updated"]
    records = students.records_of(assignment, changed)
    refused = [
        f"{student}: {cause}"
        for student in sorted(chain.from_iterable(outcomes.values()))
        if (cause := text_in(assignment.folder("submitted", student), REFUSED))
    ]
    source = "plain folders" if kind == "plain" else kind.title()
    tally = ", ".join(
        f"{len(each)} {outcome}" for outcome, each in sorted(outcomes.items()) if each
    )
    lines = [
        f"Read {counted(len(found), 'student')} from {source} into {assignment.name}: {tally}.",
        f"The download and whatever it replaced are kept in {originals}.",
        *([ADVICE[kind]] if kind in ADVICE and not roster else []),
        *([NO_ZONE] if kind in ("blackboard", "brightspace") and not has_zone else []),
        *listing("Marked late", [s for s, record in records.items() if record.identity.late]),
        # Few enough to check by eye, and where a folder could be a student's or the class's.
        *listing("New", outcomes["new"] if len(outcomes["new"]) <= 20 else []),
        *listing("Updated", outcomes["updated"]),
        *listing("A later attempt was in place, and its files stay", outcomes["older"]),
        *listing(
            "To check", [f"{s}: {d}" for s, r in records.items() for d in r.doubts], one_a_line=True
        ),
        *listing(
            "Need attention: import a new upload, or mark them by hand", refused, one_a_line=True
        ),
        *listing(
            "Not placed, since the name is no student's", list(map(repr, strays)), one_a_line=True
        ),
    ]
    return assignment, lines, not refused and not strays


def _place_all(
    found: list[list[Attempt]],
    identities: list[Identity],
    everyone: students.Known,
    assignment: Assignment,
) -> dict[str, list[str]]:
    """Place each student's attempts, and return their folders by the outcome of `place`."""
    folders = students.Register(everyone, assignment.name).folders_for(identities)
    notebooks = notebooks_of(assignment.course)
    stock = blackboard.stock_lines(found)
    outcomes: dict[str, list[str]] = defaultdict(list)
    for (student, who), attempts in zip(folders, found, strict=True):
        if who.kind == attempts[-1].who.kind == "canvas":
            attempts = [replace(attempt, who=who) for attempt in attempts]
        outcomes[place(attempts, assignment, student, notebooks, who, stock)].append(student)
    return outcomes


def _items(download: Path, stack: ExitStack) -> list[Item]:
    if download.is_dir():
        return list(list_folder(download))
    if not download.is_file():
        raise CourseError(f"There is no {download}. Give the LMS's zip, or the unzipped folder.")
    try:
        return list(list_zip(stack.enter_context(zipfile.ZipFile(download))))
    except DAMAGE:
        raise CourseError(
            f"{download} is not a zip, or is cut short. Download the submissions again."
        ) from None


def _keep(download: Path, items: list[Item], shelf: Path) -> None:
    """Copy the download under a name made from its contents, so that it is kept only once."""
    files = {"": download}
    if download.is_dir():
        usable = [e for e in items if e.is_file and not e.problem and e.size <= MAX_BYTES]
        files = {item.path: download / item.path for item in usable}
    digest = hashlib.sha256()
    for name, path in files.items():
        with path.open("rb") as stream:
            digest.update(ascii(name).encode() + hashlib.file_digest(stream, "sha256").digest())
    tag = digest.hexdigest()[:12]
    if not files or any(shelf.glob(f"{tag}-*")):
        return
    draft = shelf / f".{tag}.part"
    try:
        for name, path in files.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(path, draft / name)
        draft.rename(shelf / f"{tag}-{download.name}")
    finally:
        if draft.is_dir():
            shutil.rmtree(draft)
        draft.unlink(missing_ok=True)
