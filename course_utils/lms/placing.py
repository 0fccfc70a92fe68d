"""One student's folder under submitted/: an attempt merged into what is already there."""

import hashlib
import re
import shutil
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from pathlib import Path, PurePosixPath

from course_utils.lms.downloads import Attempt, is_whole_class
from course_utils.submissions import identity
from course_utils.submissions.archives import list_folder, unpack
from course_utils.submissions.identity import Record

TIMESTAMP = "timestamp.txt"
REFUSED = "refused.txt"
OURS = (TIMESTAMP, REFUSED, identity.FILE_NAME)
# Stands for "not known". It precedes every due date, so nbgrader takes no points for it.
NO_TIME = "1970-01-01"


@dataclass(frozen=True)
class File:
    path: str
    data: bytes
    rank: int

    @property
    def is_notebook(self) -> bool:
        looks_like_one = re.match(rb"(\xef\xbb\xbf)?\s*\{", self.data) and b'"cells"' in self.data
        return self.path.lower().endswith(".ipynb") or bool(looks_like_one)

    @cached_property
    def cells(self) -> set[bytes]:
        # A search and not a parse, so that a truncated notebook is still recognised.
        return set(re.findall(rb'"grade_id":\s*"([^"]+)"', self.data))

    def is_version_of(self, other: "File") -> bool:
        # Names cannot tell: "hw-2.ipynb" may be a second upload of "hw.ipynb", or notebook 2.
        shared = len(self.cells & other.cells)
        return self.path == other.path or 2 * shared > max(len(self.cells), len(other.cells))


@dataclass(frozen=True)
class Submission:
    """All that a student's folder holds."""

    record: Record
    files: list[File]
    time: str
    refusal: str


def place(attempts: list[Attempt], folder: Path, replaced: Path) -> str:
    """Merge `attempts` into `folder`, whose old state is moved into `replaced`.

    Return "new", "updated", "unchanged", or "older" if a later attempt was in place already.
    """
    draft = folder.with_name(f".{folder.name}.part")
    if not folder.exists() and (draft / identity.FILE_NAME).exists():
        draft.rename(folder)  # An import was stopped between its two moves.
    existed = folder.exists()
    before = after = _read(folder, Record.load(folder) or Record(attempts[0].who))
    for attempt in attempts:
        after, digest = _merge(after, attempt)

    if after is not before:
        shutil.rmtree(draft, ignore_errors=True)
        _write(after, draft)
        if existed:
            replaced.mkdir(parents=True, exist_ok=True)
            shutil.move(folder, next(p for n in count(1) if not (p := replaced / str(n)).exists()))
        draft.rename(folder)
    if digest != list(after.record.attempts)[-1]:
        return "older"
    return "unchanged" if after is before else "updated" if existed else "new"


def refusal_in(folder: Path) -> str:
    return _text(folder / REFUSED)


def _merge(held: Submission, attempt: Attempt) -> tuple[Submission, str]:
    """Return the submission with the attempt in it, and the attempt's digest."""
    contents, refusal = unpack(attempt.entries)
    if attempt.who.kind == "plain" and is_whole_class([path for path, _ in contents]):
        contents, refusal = [], "This is the download of a whole class, to be imported by itself."
    # The date of a file changes when it is copied, so it does not make an attempt a new one.
    upload = attempt.rank if attempt.who.kind == "canvas" else attempt.time
    summary = [(path, hashlib.sha256(data).hexdigest()) for path, data in sorted(contents)]
    digest = hashlib.sha256(ascii((upload, attempt.who.late, refusal, summary)).encode())
    key = digest.hexdigest()[:16]
    if key in held.record.attempts:
        return held, key  # Whatever the instructor has mended since then stays mended.

    new = [File(path, data, attempt.rank) for path, data in contents]
    kept = [
        old for old in held.files if old.rank > attempt.rank or not any(map(old.is_version_of, new))
    ]
    later = [old for old in held.files if old.rank > attempt.rank]
    files = _without_clashes(kept + [f for f in new if not any(map(f.is_version_of, later))])

    who, time = held.record.identity, held.time
    has_work = any(file.is_notebook for file in new)
    if attempt.rank < max(held.record.attempts.values(), default=0):
        refusal = held.refusal
    elif not has_work:
        only = ", ".join(repr(file.path) for file in new[:3]) + (" and more" if new[3:] else "")
        refusal = refusal or f"The upload holds no notebook{f', only {only}' if new else ''}."
    # A comment sent after the deadline does not make the work before it late.
    if all(old.rank <= attempt.rank for old in held.files if old.is_notebook) and (
        has_work or not any(old.is_notebook for old in held.files)
    ):
        time = attempt.time or time
        # Work sent by mail and imported under the student's id keeps its row in the LMS.
        who = who if attempt.who.kind == "plain" else attempt.who

    ranks = dict(sorted((held.record.attempts | {key: attempt.rank}).items(), key=lambda a: a[1]))
    record = Record(who, ranks, {file.path: file.rank for file in files})
    return Submission(record, files, time, refusal), key


def _without_clashes(files: list[File]) -> list[File]:
    """Number any file whose name is taken, on a system that ignores case, or is one of ours."""
    files = [
        replace(file, path=f"student-{file.path}")
        if file.path.split("/")[0].lower() in OURS
        else file
        for file in files
    ]
    taken = {str(parent).lower() for file in files for parent in PurePosixPath(file.path).parents}
    distinct = []
    for file in files:
        wanted = path = PurePosixPath(file.path)
        numbers = count(2)
        while str(path).lower() in taken:
            path = wanted.with_name(f"{wanted.stem} ({next(numbers)}){wanted.suffix}")
        taken.add(str(path).lower())
        distinct.append(replace(file, path=str(path)))
    return distinct


def _read(folder: Path, record: Record) -> Submission:
    # A file put here by hand is as recent as the last import: only a later attempt replaces it.
    latest = max(record.attempts.values(), default=0)
    files = [
        File(entry.path, entry.read(), record.files.get(entry.path, latest))
        for entry in (list_folder(folder) if folder.exists() else [])
        if entry.is_file and not entry.problem and entry.path not in OURS
    ]
    time = _text(folder / TIMESTAMP)
    return Submission(record, files, "" if time.startswith(NO_TIME) else time, refusal_in(folder))


def _write(submission: Submission, folder: Path) -> None:
    folder.mkdir(parents=True)
    for file in submission.files:
        (folder / file.path).parent.mkdir(parents=True, exist_ok=True)
        (folder / file.path).write_bytes(file.data)
    # Plain `nbgrader autograde` grades again only when the time has grown.
    minutes, seconds = divmod(len(submission.record.attempts) - 1, 60)
    time = submission.time or f"{NO_TIME} 00:{minutes:02}:{seconds:02} UTC"
    (folder / TIMESTAMP).write_text(time, encoding="utf-8")
    if submission.refusal:
        (folder / REFUSED).write_text(f"{submission.refusal}\n", encoding="utf-8")
    submission.record.save(folder)  # Last, since it marks the folder as whole.


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace").strip() if path.is_file() else ""
