"""A course folder, and the assignments in it that are ours."""

import fnmatch
import glob
import re
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from pathlib import Path

from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config

from course_utils.course import notebook
from course_utils.course.errors import CourseError
from course_utils.course.settings import CONFIG, Grader, read_config, read_section


@dataclass(frozen=True, eq=False)
class Course:
    """One nbgrader course directory."""

    directory: CourseDirectory
    config: Config

    @classmethod
    def open(cls, root: Path) -> Course:
        if not (root / CONFIG).is_file():
            raise CourseError(
                f"{root.resolve()} is not a course folder: it has no {CONFIG}. "
                "Change to one, or make one with `optcourse init DIR`."
            )
        config = read_config(root.resolve())
        return cls(CourseDirectory(config=config, root=str(root.resolve())), config)

    @property
    def root(self) -> Path:
        return Path(self.directory.root)

    @cached_property
    def limits(self) -> Grader:
        return read_section(Grader, self.config)

    def folder(self, step: str, student: str, assignment: str) -> Path:
        """Return a folder at a step such as "submitted" or "release", as nbgrader lays them out."""
        directory = getattr(self.directory, f"{step}_directory")
        return Path(self.directory.format_path(directory, student, assignment))

    def locate(self, step: str, folder: Path) -> tuple[str, str]:
        """Return the student and the assignment that a folder at this step belongs to."""
        pattern = re.escape(str(self.folder(step, "\0", "\1")))
        groups = pattern.replace("\0", "(?P<student>.*)").replace("\1", "(?P<name>.*)")
        found = re.fullmatch(groups, str(folder))
        return (found["student"], found["name"]) if found else ("", "")

    @cached_property
    def assignments(self) -> tuple[Assignment, ...]:
        """The folders in source/ whose notebooks use this package, by their first notebook."""
        first = {}
        for name in _filling(self.folder("source", ".", "\0")):
            paths = sorted(self.folder("source", ".", name).glob("*.ipynb"))
            if any(b"course_utils" in path.read_bytes() for path in paths):
                first[name] = paths[0].name
        return tuple(Assignment(self, name) for name in sorted(first, key=lambda n: (first[n], n)))

    def select(self, name: str | None = None) -> tuple[Assignment, ...]:
        """Return the assignment `name`, or else all of them."""
        if not self.assignments:
            raise CourseError(
                f"No notebook in {self.folder('source', '.', '*')} uses course_utils. "
                "`optcourse init DIR` provides some."
            )
        if found := tuple(each for each in self.assignments if name in (None, each.name)):
            return found
        names = ", ".join(each.name for each in self.assignments)
        raise CourseError(f"There is no assignment {name}. Choose from {names}.")

    def one(self, name: str | None = None) -> Assignment:
        """Return the assignment `name`, or else the only one."""
        first, *others = found = self.select(name)
        if others:
            names = ", ".join(each.name for each in found)
            raise CourseError(f"Which assignment? Pass --assignment with one of {names}.")
        return first

    def includes(self, student: str) -> bool:
        """Say whether nbgrader's --student and its exclusions let this student through."""
        wanted = self.directory.student_id
        excluded = student in self.directory.student_id_exclude.split(",")
        return not excluded and (student == wanted or fnmatch.fnmatchcase(student, wanted))


@dataclass(frozen=True)
class Assignment:
    """One folder of source/, with its own due date, submissions and grades."""

    course: Course
    name: str

    def folder(self, step: str, student: str = ".") -> Path:
        return self.course.folder(step, student, self.name)

    @cached_property
    def notebooks(self) -> tuple[notebook.Notebook, ...]:
        return notebook.load(self.folder("source"), self.course.config)

    @property
    def before(self) -> tuple[Assignment, ...]:
        """The assignments that come before this one."""
        return tuple(takewhile(lambda other: other != self, self.course.assignments))

    def students(self) -> list[str]:
        """Return who has a folder under submitted/."""
        return sorted(filter(self.course.includes, _filling(self.folder("submitted", "\0"))))


def _filling(pattern: Path) -> list[str]:
    """Return the names that make an existing folder of `pattern`, in the place of its NUL."""
    before, _, after = str(pattern).partition("\0")
    paths = glob.glob(f"{glob.escape(before)}*{glob.escape(after)}/")  # noqa: PTH207
    return [path[:-1].removeprefix(before).removesuffix(after) for path in paths]
