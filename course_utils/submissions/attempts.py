"""Merge an attempt into a student's earlier ones.

The latest attempt counts, notebook by notebook and file by file, but an untouched or unreadable
notebook never replaces a worked one. Copies within one attempt are all left to the grader.
"""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import reduce
from itertools import count
from operator import or_
from pathlib import PurePosixPath

from course_utils.course.notebook import Notebook
from course_utils.course.output import counted
from course_utils.submissions.archives import Item
from course_utils.submissions.identity import BOOKKEEPING, Identity, Record, Upload
from course_utils.submissions.notebook_file import parse
from course_utils.submissions.recognition import resembles
from course_utils.submissions.repair import repair


@dataclass(frozen=True)
class Attempt:
    """What a student handed in at one time."""

    who: Identity
    items: list[Item]
    rank: int  # As in `Upload`.
    time: str = ""  # When it was handed in, if the download says.


@dataclass(frozen=True)
class File:
    path: str
    data: bytes
    upload: str  # The digest of the one that it came in.

    @property
    def is_notebook(self) -> bool:
        looks_like_one = re.match(rb"(\xef\xbb\xbf)?\s*\{", self.data) and b'"cells"' in self.data
        return self.path.lower().endswith(".ipynb") or bool(looks_like_one)

    @property
    def is_damaged(self) -> bool:
        with suppress(ValueError):
            parse(self.path, self.data)
            return False
        return True

    def mentions(self, notebook: Notebook) -> bool:
        """Say quickly, and of a damaged file too, whether this may be a copy of `notebook`."""
        return notebook.name in self.path or any(
            f"def {exercise}(".encode() in self.data for exercise in notebook.exercises
        )

    def holds(self, course: Sequence[Notebook]) -> dict[str, int]:
        """Return the course's notebooks that this is a copy of, and the answers given in each."""
        if not self.is_notebook:
            return {}
        try:
            file = parse(self.path, self.data)
        except ValueError:
            return {each.name: 0 for each in course if self.mentions(each)}
        return {
            each.name: sum(map(bool, repair(file, each).answers.values()))
            for each in resembles(file, course)
        }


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
        arrived = _beside_notebooks(new.files, [file for file in old if holds[file]])
        holds |= {moved: holds[file] for moved, file in zip(arrived, new.files, strict=True)}
        files = _counting(old + arrived, holds, order)
        leads = _leading(files, holds, order, assigned) in (place, None)
        replaced = {f.data for f in old if any(holds[f].values())} - {f.data for f in files}
        doubts = _doubts(held.record, upload, arrived, files, bool(replaced))
        doubts += _shrunk([holds[file] for file in old + arrived], [holds[file] for file in files])
        if leads and replaced and new.record.identity.late and held.record.identity.late is False:
            doubts.append("A late upload has replaced work that was on time.")
        if not leads and uploads[-1] is upload and (added := [f for f in arrived if f in files]):
            mark = ", marked late," if new.record.identity.late else ""
            doubts.append(
                f"The latest upload{mark} holds no worked notebook, only {names(added)}. "
                "The earlier notebooks count, with their time."
            )
    uploads[place] = replace(upload, doubts=(*upload.doubts, *doubts))

    files = _without_clashes(sorted(files, key=lambda file: -order.get(file.upload, -1)))
    has_work = any(file.is_notebook for file in files)
    refusal = held.refusal
    if place == len(uploads) - 1 and (new.refusal or any(file.is_notebook for file in new.files)):
        refusal = new.refusal
    if not has_work:
        refusal = (
            refusal or f"The upload holds no notebook{f', only {names(files)}' if files else ''}."
        )
    elif refusal.startswith("The upload holds no notebook"):
        refusal = ""

    who, time = held.record.identity, held.time
    said = new.record.identity
    # Work sent by mail says nothing of the LMS, nor of lateness unless it comes with a time.
    if leads and (upload.source != "plain" or new.time):
        who, time = replace(who, late=said.late, seconds_late=None), new.time
    record = Record(who, tuple(uploads), {file.path: file.upload for file in files})
    return Holding(record, files, time, refusal)


def names(files: list[File]) -> str:
    return ", ".join(repr(file.path) for file in files[:3]) + (" and more" if files[3:] else "")


def _precedes(new: Upload, old: Upload) -> bool:
    """Where two uploads cannot be compared, the one imported later is taken for the later one."""
    return (new.source == old.source or (new.timed and old.timed)) and new.rank < old.rank


def _beside_notebooks(new: list[File], notebooks: list[File]) -> list[File]:
    """Put loose files into the folder of the notebooks that they join, so that imports work."""
    homes = {PurePosixPath(file.path).parent for file in notebooks}
    if len(homes) != 1 or any("/" in file.path for file in new):
        return new
    return [replace(file, path=str(min(homes) / file.path)) for file in new]


def _counting(
    files: list[File], holds: dict[File, dict[str, int]], order: dict[str, int]
) -> list[File]:
    """Return the files that no better attempt has a version of."""

    def claims(file: File) -> dict[str, tuple[bool, int]]:
        # Names cannot tell: "hw-2.ipynb" may be a second upload of "hw.ipynb", or notebook 2.
        parts = holds[file] or {f"/{file.path}": 0}
        return {part: (n > 0, order.get(file.upload, -1)) for part, n in parts.items()}

    best: dict[str, tuple[bool, int]] = {}
    for file in files:
        best |= {part: max(claim, best.get(part, claim)) for part, claim in claims(file).items()}
    return [f for f in files if any(best[part][1] == n for part, (_, n) in claims(f).items())]


def _leading(
    files: list[File],
    holds: dict[File, dict[str, int]],
    order: dict[str, int],
    assigned: Sequence[Notebook],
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


def _shrunk(before: list[dict[str, int]], kept: list[dict[str, int]]) -> list[str]:
    """Name the notebooks whose latest copy has fewer answers, as when the wrong file is sent."""
    most, now = (reduce(or_, map(Counter, each), Counter[str]()) for each in (before, kept))
    return [
        f"The latest {name} counts, with {counted(now[name], 'answer')} where an earlier one had "
        f"{most[name]}."
        for name in most - now
    ]


def _without_clashes(files: list[File]) -> list[File]:
    """Number any file whose name is taken, on a system that ignores case, or is one of ours."""
    files = [
        replace(file, path=f"student-{file.path}")
        if file.path.split("/")[0].lower() in BOOKKEEPING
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
