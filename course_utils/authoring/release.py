"""What students get of an assignment: its notebooks with stubs, and the files beside them."""

import fnmatch
import re
from pathlib import Path

from nbgrader import preprocessors

from course_utils.authoring import editions
from course_utils.course.errors import CourseError
from course_utils.course.folder import Assignment
from course_utils.course.output import save

Files = dict[str, bytes]  # By their paths inside a folder, with forward slashes.

# Beside a notebook, these stay with the instructor, as does what nbgrader is told to ignore.
PRIVATE = (".*", "*~", "reference", "reference.py")


def files_in(folder: Path, without: tuple[str, ...] = (".*", "__pycache__")) -> Files:
    """Return the files below `folder`, but for files and folders whose names match `without`."""
    files: Files = {}
    for path in sorted(folder.iterdir()) if folder.is_dir() else []:
        if any(fnmatch.fnmatch(path.name, pattern) for pattern in without):
            continue
        if path.is_dir():
            files |= {f"{path.name}/{name}": data for name, data in files_in(path, without).items()}
        else:
            files[path.name] = path.read_bytes()
    return files


def write(folder: Path, files: Files) -> None:
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        save(folder / name, data)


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
        *(f"def {name}(" for notebook in assignment.notebooks for name in notebook.exercises),
    ]
    return re.compile("|".join(map(re.escape, markers)).encode())


def released(assignment: Assignment) -> Files:
    """Return what the assignment's folder in release/ must hold."""
    config = assignment.course.config
    return beside(assignment) | {
        f"{notebook.name}.ipynb": editions.as_bytes(editions.release(notebook, config=config))
        for notebook in assignment.notebooks
    }
