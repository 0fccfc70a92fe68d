"""One student's folder under submitted/: read, merged with their attempts, and written whole."""

import hashlib
import re
import shutil
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

from course_utils.course.folder import Assignment
from course_utils.course.notebook import Notebook
from course_utils.lms import blackboard, canvas
from course_utils.lms.downloads import is_whole_class
from course_utils.submissions.archives import list_folder, unpack
from course_utils.submissions.attempts import Attempt, File, Holding, is_news, merge, names
from course_utils.submissions.identity import (
    BOOKKEEPING,
    FILE_NAME,
    REFUSED,
    TIMESTAMP,
    Identity,
    Record,
    Upload,
    text_in,
)

ORIGINALS = "imported"  # In the course folder: each download, and whatever it replaced.
TYPED = ("onlinetext.html", "text.txt")  # What was typed into the LMS, beside the upload.


def place(
    attempts: list[Attempt],
    assignment: Assignment,
    student: str,
    notebooks: Sequence[Notebook],
    first: Identity,
    stock: Collection[str],
) -> str:
    """Merge `attempts` into the student's folder. A new one is recorded as that of `first`.

    `stock` is as in `blackboard.stock_lines`.
    Return "new", "updated", "unchanged", or "older" if a later attempt was in place already.
    """
    folder = assignment.folder("submitted", student)
    draft = folder.with_name(f".{folder.name}.part")
    if not folder.exists() and (draft / FILE_NAME).exists():
        draft.rename(folder)  # An import was stopped between its two moves.
    existed = folder.exists()
    record = Record.load(folder) or Record(first)
    held: Holding | None = None  # Read only if there is something to merge.
    for attempt in attempts:
        upload, new = _unpacked(attempt, stock)
        if upload.source == "canvas" and not upload.rank:  # A text entry has no attachment id.
            ranks = [each.rank for each in record.uploads if each.source == "canvas"]
            upload = replace(upload, rank=max(ranks, default=0))
        if is_news(upload, record):
            held = replace(held, record=record) if held else _read(folder, record)
            if upload.source == "canvas":
                new = replace(new, files=canvas.with_own_names(new.files, held.files))
            held = merge(held, upload, new, notebooks, assignment.notebooks)
            held = replace(held, refusal=held.refusal or _misplaced(held, assignment, notebooks))
            record = held.record
        record = replace(record, identity=_addressed(record, upload, attempt.who))

    if held:
        replaced = assignment.course.root / ORIGINALS / "replaced" / student / assignment.name
        _write(replace(held, record=record), folder, draft, replaced)
    else:
        record.save(folder)
    if upload.digest != record.uploads[-1].digest:
        return "older"
    if not held:
        return "unchanged"
    return "updated" if existed else "new"


def _unpacked(attempt: Attempt, stock: Collection[str]) -> tuple[Upload, Holding]:
    who = attempt.who
    contents, refusal = unpack(attempt.items)
    if who.kind == "plain" and is_whole_class([path for path, _ in contents]):
        contents, refusal = [], "This is the download of a whole class, to be imported by itself."
    # The date of a file changes when it is copied, so it does not make an attempt a new one.
    label = attempt.rank if who.kind == "canvas" else attempt.time
    summary = [(path, hashlib.sha256(data).hexdigest()) for path, data in sorted(contents)]
    digest = hashlib.sha256(ascii((label, who.late, refusal, summary)).encode()).hexdigest()[:16]
    doubts = []
    if who.kind == "brightspace" and not attempt.time:
        doubts.append("Its date cannot be read. Download it with Brightspace set to English.")
    upload = Upload(digest, who.kind, who.id, attempt.rank, bool(attempt.time), tuple(doubts))
    files = [File(path, data, digest) for path, data in contents if not _is_blank(path, data)]
    files = blackboard.without_receipt(files, stock) if who.kind == "blackboard" else files
    return upload, Holding(Record(who), _unwrapped(files), attempt.time, refusal)


def _unwrapped(files: list[File]) -> list[File]:
    """Take off a folder that wraps all the notebooks and files. nbgrader looks at the top."""
    tops = {"".join(file.path.partition("/")[:2]) for file in files if file.path not in TYPED}
    if len(tops) != 1 or not any(file.is_notebook for file in files):
        return files
    (wrapper,) = tops
    if not wrapper.endswith("/"):
        return files
    return _unwrapped([replace(file, path=file.path.removeprefix(wrapper)) for file in files])


def _is_blank(path: str, data: bytes) -> bool:
    """Moodle writes a page for a text box that was left empty."""
    return path == "onlinetext.html" and not re.sub(rb"<(?!img)[^<>]*>|&nbsp;|\s", b"", data)


def _addressed(record: Record, upload: Upload, who: Identity) -> Identity:
    """Return the student as the LMS last named them. Work sent by mail changes nothing of that."""
    held = record.identity
    from_lms = [each for each in record.uploads if each.source == upload.source != "plain"]
    if not from_lms or from_lms[-1].digest != upload.digest:
        return held
    who = replace(who, late=held.late, seconds_late=held.seconds_late)
    if held.kind != who.kind:
        return who
    members = who.members or held.members
    return replace(who, account=held.account, members=members, team=who.team or held.team)


def _misplaced(held: Holding, assignment: Assignment, notebooks: Sequence[Notebook]) -> str:
    """Say so if all of the work is another assignment's, which would otherwise score 0."""
    found = [file for file in held.files if file.is_notebook]
    if any(file.mentions(notebook) for file in found for notebook in assignment.notebooks):
        return ""
    holds = {name for file in found for name in file.holds(notebooks)}
    if not holds or holds & {notebook.name for notebook in assignment.notebooks}:
        return ""
    return f"The upload holds no notebook of {assignment.name}, only {names(found)}."


def _read(folder: Path, record: Record) -> Holding:
    # A file put here by hand is as recent as the last import: only a later attempt replaces it.
    latest = record.uploads[-1].digest if record.uploads else ""
    files = [
        File(item.path, item.read(), record.files.get(item.path, latest))
        for item in (list_folder(folder) if folder.exists() else [])
        if item.is_file and not item.problem and item.path not in BOOKKEEPING
    ]
    return Holding(record, files, text_in(folder, TIMESTAMP), text_in(folder, REFUSED))


def _write(held: Holding, folder: Path, draft: Path, replaced: Path) -> None:
    contents = {file.path: file.data for file in held.files}
    if held.time:
        contents[TIMESTAMP] = held.time.encode()
    if held.refusal:
        contents[REFUSED] = f"{held.refusal}\n".encode()
    shutil.rmtree(draft, ignore_errors=True)
    try:
        for path, data in contents.items():
            (draft / path).parent.mkdir(parents=True, exist_ok=True)
            (draft / path).write_bytes(data)
        held.record.save(draft)  # Last, since it marks the folder as whole.
        if folder.exists():
            replaced.mkdir(parents=True, exist_ok=True)
            shutil.move(folder, next(p for n in count(1) if not (p := replaced / str(n)).exists()))
    except BaseException:
        if folder.exists() or not (draft / FILE_NAME).exists():
            shutil.rmtree(draft, ignore_errors=True)
        raise
    draft.rename(folder)
