"""`optcourse import`: an LMS download becomes submitted/<student>/<assignment>/."""

import hashlib
import shutil
import zipfile
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path

from course_utils.course.errors import CourseError
from course_utils.course.output import counted, listing
from course_utils.lms.downloads import sort_out
from course_utils.lms.placing import REFUSED, place, refusal_in
from course_utils.submissions.archives import DAMAGE, MAX_BYTES, Entry, list_folder, list_zip
from course_utils.submissions.identity import Identity, Record

ON_LATENESS = {
    "canvas": "Canvas gives no times, so nbgrader takes no late penalty.",
    "moodle": "Moodle gives no times, so who was late is not known here.",
    "blackboard": "Blackboard's times have no zone: give nbgrader the due date without one too.",
    "plain": "Who was late is known only from a timestamp.txt in the student's folder.",
}


def import_download(
    download: Path, submitted: Path, originals: Path, assignment: str
) -> tuple[str, bool]:
    """Place each student's work. Return a summary, and whether everything was placed."""
    download = download.resolve()
    if any(ours.resolve().is_relative_to(download) for ours in (submitted, originals)):
        raise CourseError(
            f"{download} holds the course's own submissions. Name the download from the LMS."
        )
    outcomes: dict[str, list[str]] = defaultdict(list)
    refused, late = [], []
    try:
        with ExitStack() as stack:
            entries = _entries(download, stack)
            students, strays = sort_out(entries, assignment)
            if not students:
                raise CourseError(
                    f"Found no student's work in {download}. Give a download of submissions from "
                    "Canvas, Moodle or Blackboard, or a folder with one folder or zip per student."
                )
            if not download.is_relative_to(originals.resolve()):
                _keep(download, entries, originals / "downloads")
            ids = _student_ids([attempts[-1].who for attempts in students], submitted, assignment)
            for student, attempts in zip(ids, students, strict=True):
                folder = submitted / student / assignment
                outcome = place(attempts, folder, originals / "replaced" / student / assignment)
                outcomes[outcome].append(student)
                if cause := refusal_in(folder):
                    refused.append(f"{student}: {cause}")
                if attempts[-1].who.late and outcome != "older":
                    late.append(student)
    except OSError as error:
        raise CourseError(f"The import stopped: {error}. Mend that and run it again.") from None

    kind = students[0][0].who.kind
    source = "plain folders" if kind == "plain" else kind.title()
    tally = ", ".join(f"{len(names)} {outcome}" for outcome, names in sorted(outcomes.items()))
    lines = [
        f"Read {counted(len(students), 'student')} from {source} into {submitted}: {tally}.",
        f"The download and whatever it replaced are kept in {originals}.",
        ON_LATENESS[kind],
        *listing("Marked late", late),
        # Few enough to check by eye, and where a folder could be a student's or the class's.
        *listing("New", outcomes["new"] if len(outcomes["new"]) <= 20 else []),
        *listing("Updated", outcomes["updated"]),
        *listing("A later attempt was in place, and its files stay", outcomes["older"]),
        *listing(f"Need attention: import a new upload, or delete their {REFUSED}", refused, True),
        *listing("Not placed, since the name is no student's", list(map(repr, strays)), True),
    ]
    return "\n".join(lines), not refused and not strays


def _entries(download: Path, stack: ExitStack) -> list[Entry]:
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


def _keep(download: Path, entries: list[Entry], shelf: Path) -> None:
    """Copy the download under a name made from its contents, so that it is kept only once."""
    files = {"": download}
    if download.is_dir():
        usable = [e for e in entries if e.is_file and not e.problem and e.size <= MAX_BYTES]
        files = {entry.path: download / entry.path for entry in usable}
    digest = hashlib.sha256()
    for name, path in files.items():
        with path.open("rb") as stream:
            digest.update(ascii(name).encode() + hashlib.file_digest(stream, "sha256").digest())
    tag = digest.hexdigest()[:12]
    if not files or any(shelf.glob(f"{tag}-*")):
        return
    draft = shelf / f".{tag}.part"
    for name, path in files.items():
        (draft / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(path, draft / name)
    draft.rename(shelf / f"{tag}-{download.name}")


def _student_ids(students: list[Identity], submitted: Path, assignment: str) -> list[str]:
    """Return a folder name for each; one who has a folder keeps it, even under a new name."""
    folders = sorted(submitted.iterdir()) if submitted.exists() else []
    known = {
        (record.identity.kind, record.identity.id): folder.name
        for folder in folders
        if (record := Record.load(folder / assignment))
    }
    spelling = {folder.name.lower(): folder.name for folder in folders}
    names = []
    for who in students:
        name = who.folder_name()
        if spelling.setdefault(name.lower(), name) != name:  # One folder on macOS and Windows.
            name = who.folder_name(tagged=True)
        names.append(known.get((who.kind, who.id), name))
    return names
