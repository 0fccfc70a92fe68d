"""Merge an attempt into a student's earlier ones.

The latest attempt counts, notebook by notebook and file by file, but an untouched or unreadable
notebook never replaces a worked one. Copies within one attempt are all left to the grader.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from course_utils.course.notebook import Notebook
from course_utils.course.output import counted
from course_utils.submissions.archives import Item
from course_utils.submissions.identity import Identity, Record, Upload
from course_utils.submissions.uploaded_files import File, beside_notebooks, names, without_clashes

Holds = dict[File, dict[str, int]]  # What `File.holds` says of each file.
Order = dict[str, int]  # The place of each upload, by its digest.

_NO_NOTEBOOK = "The upload holds no notebook"


@dataclass(frozen=True)
class Attempt:
    """What a student handed in at one time."""

    who: Identity
    items: list[Item]
    rank: int  # As in `Upload`.
    time: str = ""  # When it was handed in, if the download says.


@dataclass(frozen=True)
class Holding:
    """All that a student's folder holds."""

    record: Record
    files: list[File]
    time: str = ""
    refusal: str = ""


def is_news(upload: Upload, record: Record) -> bool:
    """Say whether `upload` is new, or is earlier work that has been handed in again."""
    if all(upload.digest != each.digest for each in record.uploads):
        return True
    # Where an attempt has no id or time of its own, only its files' dates tell the two apart.
    latest = [each for each in record.uploads if each.source == upload.source][-1:]
    by_date = upload.source != "canvas" and not upload.timed
    return by_date and any(upload.digest != u.digest and upload.rank >= u.rank for u in latest)


def merge(
    held: Holding,
    upload: Upload,
    new: Holding,
    course: Sequence[Notebook],
    assigned: Sequence[Notebook],
) -> Holding:
    """Return `held` with `new` in it. `assigned` are the notebooks that are to be graded."""
    uploads = [each for each in held.record.uploads if each.digest != upload.digest]
    place = next((n for n, old in enumerate(uploads) if _precedes(upload, old)), len(uploads))
    uploads.insert(place, upload)
    order = {each.digest: number for number, each in enumerate(uploads)}
    old = [file for file in held.files if file.upload != upload.digest]
    files, leads, doubts = new.files, True, []
    if old:
        # Recognising notebooks is slow, and a first attempt needs none of it.
        holds = {file: file.holds(course) for file in old + new.files}
        arrived = beside_notebooks(new.files, [file for file in old if holds[file]])
        holds |= {moved: holds[file] for moved, file in zip(arrived, new.files, strict=True)}
        files = _counting(old + arrived, holds, order)
        leads = _leading(files, holds, order, assigned) in (place, None)
        replaced = {f.data for f in old if any(holds[f].values())} - {f.data for f in files}
        doubts = _doubts(held.record, upload, arrived, files, bool(replaced))
        doubts += _shrunk(holds, old + arrived, files)
        if leads and replaced and new.record.identity.late and held.record.identity.late is False:
            doubts.append("A late upload has replaced work that was on time.")
        if not leads and uploads[-1] is upload and (added := [f for f in arrived if f in files]):
            mark = ", marked late," if new.record.identity.late else ""
            doubts.append(
                f"The latest upload{mark} holds no worked notebook, only {names(added)}. "
                "The earlier notebooks count, with their time."
            )
    uploads[place] = replace(upload, doubts=(*upload.doubts, *doubts))

    files = without_clashes(sorted(files, key=lambda file: -order.get(file.upload, -1)))
    refusal = _refusal(held, new, files, is_latest=place == len(uploads) - 1)

    who, time = held.record.identity, held.time
    said = new.record.identity
    # Work sent by mail says nothing of the LMS, nor of lateness unless it comes with a time.
    if leads and (upload.source != "plain" or new.time):
        who, time = replace(who, late=said.late, seconds_late=None), new.time
    record = Record(who, tuple(uploads), {file.path: file.upload for file in files})
    return Holding(record, files, time, refusal)


def _refusal(held: Holding, new: Holding, files: list[File], is_latest: bool) -> str:
    """Say why the folder cannot be graded. Only a later notebook lifts a refusal."""
    refusal = held.refusal
    if is_latest and (new.refusal or any(file.is_notebook for file in new.files)):
        refusal = new.refusal
    if any(file.is_notebook for file in files):
        return "" if refusal.startswith(_NO_NOTEBOOK) else refusal
    return refusal or (f"{_NO_NOTEBOOK}, only {names(files)}." if files else f"{_NO_NOTEBOOK}.")


def _precedes(new: Upload, old: Upload) -> bool:
    """Where two uploads cannot be compared, the one imported later is taken for the later one."""
    return (new.source == old.source or (new.timed and old.timed)) and new.rank < old.rank


def _counting(files: list[File], holds: Holds, order: Order) -> list[File]:
    """Return the files that no better attempt has a version of."""

    def parts(file: File) -> dict[str, int]:
        """Return what the file is a version of: the notebooks that it holds, or else its path."""
        # Names cannot tell: "hw-2.ipynb" may be a second upload of "hw.ipynb", or notebook 2.
        return holds[file] or {f"/{file.path}": 0}

    # Each part is taken from the last upload with answers in it, or else from the last of all.
    claims = sorted(
        (answers > 0, order.get(file.upload, -1), part)
        for file in files
        for part, answers in parts(file).items()
    )
    taken_from = {part: place for _, place, part in claims}
    return [f for f in files if order.get(f.upload, -1) in map(taken_from.get, parts(f))]


def _leading(
    files: list[File], holds: Holds, order: Order, assigned: Sequence[Notebook]
) -> int | None:
    """Return the place of the last upload that brought work, and so decides the lateness."""
    found = [
        (holds[file][notebook.name] > 0, order.get(file.upload, -1))
        for file in files
        for notebook in assigned
        if notebook.name in holds[file]
    ]
    return max(found)[1] if found else None


def _doubts(
    record: Record, upload: Upload, arrived: list[File], kept: list[File], replaced_work: bool
) -> list[str]:
    doubts = []
    if lost := [f for f in arrived if f.is_notebook and f not in kept and f.is_damaged]:
        doubts.append(f"{names(lost)} cannot be read, so the earlier notebook counts.")
    if not replaced_work or not record.uploads:
        return doubts
    last = record.uploads[-1]
    if any(upload.digest == each.digest for each in record.uploads):
        doubts.append("Earlier work has come again with a later date, and counts.")
    elif last.source != upload.source and not (last.timed and upload.timed):
        doubts.append(
            "Work imported by hand and an upload to the LMS differ, and their times are not "
            f"known. {'The first' if upload.source == 'plain' else 'The upload'} counts, since it "
            "was imported later."
        )
    elif record.identity.kind == "plain":
        doubts.append(
            "Different work came under this name in two imports, and was taken for one student's. "
            "If they are two students, import each under a name of their own."
        )
    return doubts


def _shrunk(holds: Holds, offered: list[File], kept: list[File]) -> list[str]:
    """Name the notebooks whose latest copy has fewer answers, as when the wrong file is sent."""

    def most_answers(files: list[File]) -> Counter[str]:
        found: Counter[str] = Counter()
        for file in files:
            found |= Counter(holds[file])
        return found

    most, now = most_answers(offered), most_answers(kept)
    return [
        f"The latest {name} counts, with {counted(now[name], 'answer')} where an earlier one had "
        f"{most[name]}."
        for name in most - now
    ]
