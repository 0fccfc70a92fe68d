"""Copy the course out of the package: a student's working folder, or an instructor's."""

import json
import os
import shutil
from pathlib import Path

from course_utils.course.errors import CourseError
from course_utils.course.settings import CONFIG, read_config

NAME = "optimization"
CHECKOUT = Path(__file__).resolve().parents[2]
# A wheel carries the course inside the package. In a checkout it lies beside the package.
_IN_WHEEL = Path(__file__).with_name("bundled")
SHIPPED = _IN_WHEEL if _IN_WHEEL.is_dir() else CHECKOUT


def nearest_course() -> Path:
    """Return the current folder if it is a course folder, and else the course as shipped."""
    return Path.cwd() if Path(CONFIG).is_file() and Path("source", NAME).is_dir() else SHIPPED


def _make(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise CourseError(f"{folder} is a file. Name a folder, which need not exist yet.")
    folder.mkdir(parents=True, exist_ok=True)


def working_copy(folder: Path) -> None:
    """Give `folder` each notebook that it lacks. One that is there is never touched."""
    _make(folder)
    for notebook in sorted((nearest_course() / "release" / NAME).glob("*.ipynb")):
        if not os.path.lexists(folder / notebook.name):
            shutil.copyfile(notebook, folder / notebook.name)


def lab(folder: Path, options: list[str]) -> None:
    """Open the student's own copy in JupyterLab."""
    from jupyterlab.labapp import LabApp

    working_copy(folder)
    os.chdir(folder)
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0  # As in most containers.
    LabApp.launch_instance(["--allow-root"] * as_root + options)


def init(folder: Path) -> str:
    """Make a course folder that is ready to grade."""
    from course_utils.course.folder import Course
    from course_utils.grading import gradebook

    parts = [Path("source", NAME), Path("release", NAME)]
    for part in [Path(CONFIG), *parts]:
        if (folder / part).exists():
            raise CourseError(f"{folder / part} exists already. Choose a new folder.")
    _make(folder)
    for part in parts:
        (folder / part).mkdir(parents=True)
        for notebook in (SHIPPED / part).glob("*.ipynb"):
            shutil.copyfile(notebook, folder / part / notebook.name)
    shutil.copyfile(SHIPPED / CONFIG, folder / CONFIG)
    (folder / "submitted").mkdir(exist_ok=True)

    # After a typo in the Python file, nbgrader would ignore it and run students' code unconfined.
    # It still reads this twin, whose hooks then stop the command.
    config = read_config(folder.resolve())
    hooks = {section: config[section] for section in ("Autograde", "GenerateFeedback", "ExportApp")}
    (folder / CONFIG).with_suffix(".json").write_text(json.dumps(hooks, indent=2), encoding="utf-8")

    course = Course.open(folder)
    with gradebook.opened(course) as book:
        gradebook.register(book, course.one())
    return f"{folder} is ready. Change to it, and run `optcourse handout -o handout.zip`."
