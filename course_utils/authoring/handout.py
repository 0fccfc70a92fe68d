"""`optcourse handout`: one zip with all that a student needs for an assignment, and nothing more.

Each has a folder of its own with its own copy of the student half, which a notebook finds before
an installed one. So handouts from before and after an upgrade work side by side.
"""

import re
from importlib.metadata import version
from pathlib import Path
from typing import Any

import jinja2
from nbgrader.preprocessors import ClearSolutions

import course_utils
from course_utils.authoring import colab, release
from course_utils.authoring.files import Files, files_in, package_files, zipped
from course_utils.authoring.history import note_given
from course_utils.course.errors import CourseError
from course_utils.course.folder import Assignment
from course_utils.course.notebook import Notebook
from course_utils.course.output import counted, save
from course_utils.submissions.reading import sealed


def handout(assignment: Assignment, out: Path) -> str:
    """Write the handout of an assignment, whose build must be up to date."""
    if out.suffix.lower() != ".zip" or out.is_dir():
        raise CourseError(
            f"The handout is a zip file. Give -o a name such as handout.zip, not {out}."
        )
    save(out, archive(assignment))
    return f"Wrote {out}: {assignment.name}, with {counted(len(assignment.notebooks), 'notebook')}."


def archive(assignment: Assignment) -> bytes:
    """Return the zip, and note in the course folder that the assignment has gone out."""
    content = zipped({f"{assignment.name}/{n}": data for n, data in files(assignment).items()})
    note_given(assignment.course.root, assignment.name)
    return content


def files(assignment: Assignment) -> Files:
    """Return the handout's files. An author's own README.md takes the place of our guide."""
    released, package = release.checked(assignment), student_half()
    for_colab = colab.editions_of(released, package)
    return _guide_and_environment(assignment) | released | package | for_colab


def student_half() -> Files:
    half = ("__init__", *course_utils.STUDENT_HALF)
    return {
        f"course_utils/{name}": data
        for name, data in package_files().items()
        if name.partition("/")[0].removesuffix(".py") in half
    }


def _guide_and_environment(assignment: Assignment) -> Files:
    stubs = ClearSolutions(config=assignment.course.config)
    code = {
        f"{notebook.name}.ipynb": "\n".join(c.source for c in notebook.cells if c.is_code)
        for notebook in assignment.notebooks
    }
    facts = {
        "name": assignment.name,
        "version": version("optcourse"),
        "rows": [_row(notebook) for notebook in assignment.notebooks],
        "is_one_of_several": len(assignment.course.assignments) > 1,
        "need_cvxopt": [name for name in code if re.search(r"(from|import) cvxopt", code[name])],
        "uses_earlier": any(re.search(r"\bearlier\.\w", text) for text in code.values()),
        "code_stub": stubs.code_stub["python"].strip().split("\n")[-1],
        "text_stub": stubs.text_stub,
    }
    templates = jinja2.Environment(trim_blocks=True, keep_trailing_newline=True)
    texts = {
        name.removesuffix(".j2"): templates.from_string(data.decode()).render(facts)
        for name, data in files_in(Path(__file__).with_name("handout_files")).items()
    }
    texts["README.md"] = sealed(texts["README.md"])
    return {name: text.encode() for name, text in texts.items()}


def _row(notebook: Notebook) -> dict[str, Any]:
    prose = "\n".join(cell.released for cell in notebook.having("provided") if not cell.is_code)
    title = re.search(r"(?m)^# (?:\d+\. )?(.+)", prose)
    return {
        "file": f"{notebook.name}.ipynb",
        "title": title[1].replace("|", r"\|") if title else "",
        "functions": len(notebook.exercises),
        "written": len(notebook.having("written")),
        "points": f"{sum(cell.points for cell in notebook.cells):g}",
    }
