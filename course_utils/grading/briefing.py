"""All that a score depends on, apart from the submission, as plain data for the judges."""

import contextlib
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import course_utils
from course_utils.course.errors import CourseError
from course_utils.course.notebook import Cell, Notebook
from course_utils.course.settings import Grader, values
from course_utils.submissions.reading import Files, files_beside, fingerprint

if TYPE_CHECKING:  # The judges import this module, and nbgrader is slow to import.
    from course_utils.course.folder import Assignment

_GRADING_CODE = """
    *.py checks/* course/* earlier/* grading/* lessons/*.json lessons/*/*.py reference/*
    sandbox/* submissions/*
"""


@dataclass(frozen=True)
class Briefing:
    notebooks: tuple[Notebook, ...]
    limits: Grader
    earlier: tuple[Notebook, ...] = ()  # Those of the assignments before this one.
    source: Path | None = None  # The folder with the notebooks, and with the author's lessons.
    handed_out: Files = field(default_factory=dict)  # What students got beside the notebooks.

    @classmethod
    def of(cls, assignment: Assignment) -> Briefing:
        earlier: list[Notebook] = []
        for other in assignment.before:
            with contextlib.suppress(CourseError):  # A fault in one week does not stop the next.
                earlier += other.notebooks
        return cls(
            assignment.notebooks,
            assignment.course.limits,
            tuple(earlier),
            assignment.folder("source"),
            files_beside(assignment.folder("release")),
        )

    @cached_property
    def tests(self) -> dict[str, str]:
        """A digest of each notebook's tests and points. Once it differs, a score is stale."""
        return {
            notebook.name: digest(
                [(c.name, c.source, c.points) for c in notebook.having("setup", "test")],
                [(c.name, c.points) for c in notebook.having("written")],
            )
            for notebook in self.notebooks
        }

    @cached_property
    def everything(self) -> str:
        """A digest of all this and of the grader. Once it differs, grading is worth repeating."""
        limits = {name: value for name, value in values(self.limits).items() if name != "jobs"}
        beside = [self.handed_out, files_beside(self.source) if self.source else {}]
        return digest(
            [(n.name, c.name, c.source, c.points) for n in self.notebooks for c in n.cells],
            [
                (name, hashlib.sha256(data).digest())
                for files in beside
                for name, data in files.items()
            ],
            limits,
            _code_digest(),
        )


def weeks_digest(folders: Sequence[Path], limits: Grader) -> str:
    """Return a digest of a student's submissions for the earlier assignments."""
    return digest([fingerprint(folder, limits) for folder in folders if folder.exists()])


def points_key(cell: Cell) -> str:
    """Return the key under which a result's digests keep what a cell was worth."""
    return f"{cell.name} points"


def digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]


@cache
def _code_digest() -> str:
    package, found = Path(course_utils.__file__).parent, hashlib.sha256()
    for pattern in _GRADING_CODE.split():
        for path in sorted(filter(Path.is_file, package.glob(pattern))):
            found.update(path.read_bytes())
    return found.hexdigest()
