"""`optcourse lab`: a self-learner's own copy of the notebooks, open in JupyterLab."""

import os
import sysconfig
from pathlib import Path
from typing import Any
from urllib.parse import quote

from traitlets.config import Config

from course_utils.authoring.files import Files, files_in, write_files
from course_utils.authoring.folders import nearest_course
from course_utils.course.errors import CourseError

_TEACHING = ("formgrader", "validate_assignment", "assignment_list", "course_list")


def working_copy(folder: Path) -> Path:
    """Give `folder` what it lacks, touching nothing that is there. Return the notebook to open."""
    if folder.exists() and not folder.is_dir():
        raise CourseError(f"{folder} is a file. Name a folder, which need not exist yet.")
    files: Files = {}
    for assignment in nearest_course().select():
        files = files_in(assignment.folder("release")) | files
    if not (notebooks := sorted(name for name in files if name.endswith(".ipynb"))):
        raise CourseError("This course has no release yet. Run `optcourse build`.")
    write_files(folder, {n: data for n, data in files.items() if not os.path.lexists(folder / n)})
    there = [folder / name for name in notebooks if (folder / name).is_file()]
    worked = [path for path in there if path.read_bytes() != files[path.name]]
    return max(worked, key=lambda path: path.stat().st_mtime, default=folder / notebooks[0])


def lab(folder: Path, options: list[str]) -> None:
    """Open the notebook that was saved last, or else the first."""
    from jupyterlab.labapp import LabApp

    notebook = working_copy(folder)
    os.chdir(folder)
    # So that `optcourse score` is found in JupyterLab's terminal, with no environment activated.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    config = Config()
    config.LabApp.default_url = f"/lab/tree/{quote(notebook.name)}"
    config.ServerApp.tornado_settings = {"page_config_hook": _for_students}
    if os.name == "posix":
        config.ServerApp.allow_root = os.geteuid() == 0  # As in most containers.
        # By default this may be a login shell, which resets PATH.
        config.ServerApp.terminado_settings = {"shell_command": [os.environ.get("SHELL", "sh")]}
    off = [
        f"--ServerApp.jpserver_extensions=nbgrader.server_extensions.{n}=False" for n in _TEACHING
    ]
    LabApp.initialize_server([*off, *options], config=config).start()


def _for_students(handler: Any, page: dict[str, Any]) -> dict[str, Any]:
    """Leave out nbgrader's menus, which need a course folder and an exchange, and the news."""
    kept = [each for each in page["federated_extensions"] if each["name"] != "@jupyter/nbgrader"]
    off = [*page.get("disabledExtensions", []), "@jupyterlab/apputils-extension:announcements"]
    return page | {"federated_extensions": kept, "disabledExtensions": off}
