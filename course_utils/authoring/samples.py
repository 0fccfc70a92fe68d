"""The graded examples in autograded/, made from the answers in samples/ by nbgrader itself."""

import ast
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from course_utils.authoring import editions
from course_utils.authoring.files import Files, files_in, write_files
from course_utils.course.errors import CourseError
from course_utils.course.folder import Assignment, Course
from course_utils.course.settings import CONFIG
from course_utils.grading.grade import own_work_limits


def submissions(assignment: Assignment) -> dict[str, Files]:
    """Return the notebooks that each sample student hands in for the assignment."""
    handed_in: dict[str, Files] = {}
    for module in sorted((assignment.course.root / "samples").glob("*.py")):
        answers = _functions_in(module)
        for notebook in assignment.notebooks:
            if set(answers) & set(notebook.exercises):
                worked = editions.release(notebook, answers, assignment.course.config)
                files = handed_in.setdefault(module.stem.replace("_", "-"), {})
                files[f"{notebook.name}.ipynb"] = editions.as_bytes(worked)
    return handed_in


def graded(assignment: Assignment, student: str, files: Files) -> Files:
    """Return one student's notebooks as `nbgrader autograde` leaves them."""
    with tempfile.TemporaryDirectory() as temporary:
        config = (assignment.course.root / CONFIG).read_text(encoding="utf-8")
        config += f"\nc.Grader.unconfined = {own_work_limits().unconfined}\n"
        write_files(root := Path(temporary), {CONFIG: config.encode()})
        trial = Assignment(Course.open(root), assignment.name)
        shutil.copytree(assignment.folder("source"), trial.folder("source"))
        write_files(trial.folder("submitted", student), files)
        command = [sys.executable, "-m", "nbgrader", "autograde", assignment.name]
        if (run := subprocess.run(command, cwd=root, capture_output=True, text=True)).returncode:
            raise CourseError(f"nbgrader could not grade the samples.\n{run.stderr}")
        results = files_in(trial.folder("autograded", student))
    # Keep the samples small: only the notebooks that were handed in.
    return {name: results[name] for name in files}


def _functions_in(module: Path) -> dict[str, str]:
    """Return the source of each top-level function in a Python file, by name."""
    text = module.read_text(encoding="utf-8")
    lines = text.split("\n")
    return {
        node.name: "\n".join(lines[node.lineno - 1 : node.end_lineno])
        for node in ast.parse(text).body
        if isinstance(node, ast.FunctionDef)
    }
