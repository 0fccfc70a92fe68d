"""What a student's code finds around it when it is graded."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from course_utils.grading.briefing import Briefing
from course_utils.grading.denials import is_borrowed
from course_utils.sandbox.wire import BORROWED
from course_utils.submissions import reading
from course_utils.submissions.reading import Submission
from course_utils.submissions.repair import Work

_USES_EARLIER = re.compile(r"earlier(\.| import | as )")


def files(
    found: Submission, works: Sequence[Work], briefing: Briefing, before: Sequence[Path]
) -> dict[str, bytes]:
    """Return the folder as the student had it, but with no copy of the provided solver."""
    folders = {posixpath.dirname(work.file) for work in works}
    given = briefing.handed_out.items()
    around = {posixpath.join(folder, name): data for folder in folders for name, data in given}
    around |= {name: _without_solver(name, data) for name, data in found.files.items()}

    # Their earlier weeks go into folders beside the notebook's, where `earlier` looks.
    if asking := {posixpath.dirname(work.file) for work in works if uses_earlier(work, found)}:
        weeks = [reading.read(path, briefing.limits, {}) for path in before]
        # Of equal copies, `earlier` takes the one that is written last, and last by name.
        for number, contents in enumerate(each for week in weeks for each in _folders_of(week)):
            for folder in asking:
                # Left unresolved: the dots tell these modules from this week's.
                place = posixpath.join(folder, f"../earlier-{number:03}")
                around |= {f"{place}/{name}": data for name, data in contents.items()}
    return around


def notebooks(work: Work, found: Submission) -> dict[str, list[str]]:
    """Return the code of the student's other notebooks, by their paths from this one."""
    folder = posixpath.dirname(work.file) or "."
    return {
        posixpath.relpath(file.name, folder): [cell.source for cell in file.cells if cell.is_code]
        for file in found.notebooks
        if file.name != work.file
    }


def _without_solver(name: str, data: bytes) -> bytes:
    borrowed = name.endswith(".py") and is_borrowed(data.decode(errors="replace"))
    return f"raise ImportError('It {BORROWED}')".encode() if borrowed else data


def uses_earlier(work: Work, found: Submission) -> bool:
    """Say whether their own cells do, or a file that these may import or `%run`."""
    code = [cell.source for cell in work.cells if cell.is_code]
    helpers = [name for name in found.unread if name.endswith((".py", ".ipynb"))]
    code += [found.files.get(name, b"").decode(errors="replace") for name in helpers]
    return any(map(_USES_EARLIER.search, code))


def _folders_of(week: Submission) -> Iterator[dict[str, bytes]]:
    """Yield each folder of notebooks, the outermost last, with its code and the files it names."""
    code, saved = week.code(), {file.name for file in week.notebooks}
    needed = {
        name: _without_solver(name, data)
        for name, data in week.files.items()
        if name in saved or name.endswith(".py") or (data and posixpath.basename(name) in code)
    }
    for folder in sorted({name[: name.rfind("/") + 1] for name in saved}, reverse=True):
        yield {n.removeprefix(folder): data for n, data in needed.items() if n.startswith(folder)}
