"""What a student's code finds around it when it is graded."""

import posixpath
from collections.abc import Sequence
from itertools import product
from pathlib import Path

from course_utils.grading.briefing import Briefing
from course_utils.grading.denials import is_borrowed
from course_utils.sandbox.wire import BORROWED
from course_utils.submissions import reading
from course_utils.submissions.reading import Submission
from course_utils.submissions.repair import Work


def files(
    found: Submission, works: Sequence[Work], briefing: Briefing, before: Sequence[Path]
) -> dict[str, bytes]:
    """Return the folder as the student had it, but with no copy of the provided solver."""
    folders = {posixpath.dirname(work.file) for work in works}
    given = briefing.handed_out.items()
    around = {posixpath.join(folder, name): data for folder in folders for name, data in given}
    for name, data in found.files.items():
        borrowed = name.endswith(".py") and is_borrowed(data.decode(errors="replace"))
        around[name] = f"raise ImportError('It {BORROWED}')".encode() if borrowed else data

    # Their earlier weeks go into folders beside the notebook's, where `earlier` looks.
    asking = {posixpath.dirname(work.file) for work in works if _uses_earlier(work)}
    for week, path in enumerate(before if asking else ()):
        earlier = reading.read(path, briefing.limits, {})
        for folder, file in product(asking, earlier.notebooks):
            place = posixpath.join(folder, f"../earlier-{week}", posixpath.basename(file.name))
            around[posixpath.normpath(place)] = earlier.files[file.name]
    return around


def notebooks(work: Work, found: Submission) -> dict[str, list[str]]:
    """Return the code of the student's other notebooks, by their paths from this one."""
    folder = posixpath.dirname(work.file) or "."
    return {
        posixpath.relpath(file.name, folder): [cell.source for cell in file.cells if cell.is_code]
        for file in found.notebooks
        if file.name != work.file
    }


def _uses_earlier(work: Work) -> bool:
    return any(cell.is_code and "earlier." in cell.source for cell in work.cells)
