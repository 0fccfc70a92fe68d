"""The files of an upload: which notebooks each one holds, and where it goes among the others."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from pathlib import PurePosixPath

from course_utils.course.notebook import Notebook
from course_utils.submissions.identity import BOOKKEEPING
from course_utils.submissions.notebook_file import parse
from course_utils.submissions.recognition import defines_an_exercise, resembles
from course_utils.submissions.repair import repair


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
        return notebook.name in self.path or defines_an_exercise(self.data, notebook)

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


def names(files: list[File]) -> str:
    return ", ".join(repr(file.path) for file in files[:3]) + (" and more" if files[3:] else "")


def beside_notebooks(new: list[File], notebooks: list[File]) -> list[File]:
    """Put loose files into the folder of the notebooks that they join, so that imports work."""
    homes = {PurePosixPath(file.path).parent for file in notebooks}
    if len(homes) != 1 or any("/" in file.path for file in new):
        return new
    return [replace(file, path=str(min(homes) / file.path)) for file in new]


def without_clashes(files: list[File]) -> list[File]:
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
