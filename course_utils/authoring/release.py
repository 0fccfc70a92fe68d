"""What students get of an assignment: its notebooks with stubs, and the files beside them."""

import json
import re
from contextlib import suppress
from pathlib import Path

from nbgrader import preprocessors
from nbgrader.coursedir import CourseDirectory

from course_utils.authoring import editions, recording, shipped
from course_utils.authoring.cells import as_text
from course_utils.authoring.files import Files, files_in
from course_utils.course.errors import CourseError
from course_utils.course.folder import Assignment, Course

# Beside a notebook, these stay with the instructor, as does what nbgrader is told to ignore.
PRIVATE = (".*", "*~", "reference", "reference.py")
LITTER = (".ipynb_checkpoints", "__pycache__", ".DS_Store")  # What other programs leave behind.


def beside(assignment: Assignment) -> Files:
    """Return the lessons and data files that go with the notebooks."""
    source = assignment.folder("source")
    files = files_in(source, (*PRIVATE, "*.ipynb", *assignment.course.directory.ignore))
    secret = _secret(assignment)
    for name, data in files.items():
        if found := secret.search(data):
            raise CourseError(
                f"Students would get {source / name}, which holds `{found[0].decode().strip()}`. "
                f"Move it into {source / 'reference'}, which stays with you."
            )
    return files


def _secret(assignment: Assignment) -> re.Pattern[bytes]:
    """Return a pattern for what marks a solution, a hidden test or a rubric."""
    config = assignment.course.config
    markers = [
        preprocessors.ClearSolutions(config=config).begin_solution_delimeter,
        preprocessors.ClearHiddenTests(config=config).begin_test_delimeter,
        preprocessors.ClearMarkScheme(config=config).begin_mark_scheme_delimeter,
    ]
    names = [name for notebook in assignment.notebooks for name in notebook.exercises]
    patterns = [*map(re.escape, markers), *(rf"\bdef +{name} *\(" for name in names)]
    return re.compile("|".join(patterns).encode())


def released(assignment: Assignment) -> Files:
    """Return what the assignment's folder in release/ must hold."""
    config = assignment.course.config
    return beside(assignment) | {
        f"{notebook.name}.ipynb": editions.as_bytes(editions.release(notebook, config=config))
        for notebook in assignment.notebooks
    }


def recordings(assignment: Assignment) -> dict[Path, bytes]:
    return recording.files(assignment.folder("source"), assignment.notebooks)


def needless_recordings(assignment: Assignment, made: dict[Path, bytes]) -> list[Path]:
    """Return the recordings of notebooks that are gone, or that a shipped one serves again."""
    found = assignment.folder("source").resolve().glob("lessons/*.json")
    return [path for path in found if path not in made]


def checked(assignment: Assignment) -> Files:
    """Return what students get, provided that it was built, and so proven, as it now stands."""
    wanted, built = released(assignment), files_in(assignment.folder("release"), LITTER)
    remedy = f"Run `optcourse build --assignment {assignment.name}`."
    for name in sorted(wanted | built):
        if name not in wanted:
            raise CourseError(f"{assignment.folder('release') / name} has no source. {remedy}")
        if name not in built or _content(name, built[name]) != _content(name, wanted[name]):
            raise CourseError(f"{name} has changed since the last build. {remedy}")
    if assignment.course.root != shipped.ROOT:  # Whose recordings are tested where they are made.
        made = recordings(assignment)
        if needless_recordings(assignment, made) or any(
            not path.is_file() or path.read_bytes() != data for path, data in made.items()
        ):
            raise CourseError(f"A solution or a lesson has changed since the last build. {remedy}")
    return wanted


def _content(name: str, data: bytes) -> object:
    """Return what a reader finds in a file, whichever program saved it."""
    if name.endswith(".ipynb"):
        with suppress(ValueError, KeyError, TypeError):
            return [(as_text(cell), cell.get("outputs")) for cell in json.loads(data)["cells"]]
    return data


def built_assignments(course: Course, step: str) -> list[str]:
    """Return the assignments in a folder such as release/ whose notebooks use this package."""
    directory = CourseDirectory(config=course.config, root=course.directory.root)
    directory.source_directory = getattr(directory, f"{step}_directory", step)
    return [each.name for each in Course(directory, course.config).assignments]
