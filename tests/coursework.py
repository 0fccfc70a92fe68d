"""Submissions and course folders for the tests and the benchmarks."""

import copy
import json
import re
import subprocess
import sys
import sysconfig
from functools import cache
from itertools import takewhile
from pathlib import Path

import nbgrader_command
import pytest
from bank import BANK  # noqa: F401
from nbgrader.api import Gradebook

from course_utils.authoring import editions, folders
from course_utils.course import notebook as sources
from course_utils.course.settings import Grader
from course_utils.grading.briefing import Briefing
from course_utils.grading.grade import grade_folder, own_work_limits
from course_utils.sandbox import confinement

ROOT = Path(__file__).parents[1]
NOTEBOOKS = sources.load(ROOT / "source/optimization")
HOME = {name: notebook for notebook in NOTEBOOKS for name in notebook.exercises}
SVM = NOTEBOOKS[1]  # The notebook that most tests of the grader use. It has 16 automatic points.

needs_confinement = pytest.mark.skipif(
    bool(confinement.missing()), reason=f"needs confinement: {confinement.missing()}"
)


@cache
def _release(notebook):
    return json.dumps(editions.release(notebook))


def blank(notebook=SVM):
    return json.loads(_release(notebook))


def solved(notebook=SVM, **answers):
    """Return the release with every function answered: as given, or else rightly."""
    stored = blank(notebook)
    for answer in notebook.having("answer"):
        right = re.sub(r".*### \w+ SOLUTION\n?", "", answer.source)
        cell(stored, answer.name)["source"] = answers.get(answer.name, right)
    return stored


def cell(stored, name):
    def names(each):
        return each.get("id"), each["metadata"].get("nbgrader", {}).get("grade_id")

    return next(each for each in stored["cells"] if name in names(each))


def own(source, kind="code"):
    extra = {"outputs": [], "execution_count": None} if kind == "code" else {}
    return {"cell_type": kind, "metadata": {}, "source": source} | extra


def insert(stored, after, *cells):
    place = stored["cells"].index(cell(stored, after)) + 1
    stored["cells"][place:place] = copy.deepcopy(cells)
    return stored


def save(folder, content, name=f"{SVM.name}.ipynb"):
    """Write a notebook, text or bytes into `folder`."""
    text = json.dumps(content, indent=1) if isinstance(content, dict) else content
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_bytes(text.encode() if isinstance(text, str) else text)
    return folder / name


def limits(**settings):
    return Grader(unconfined=bool(confinement.missing()), **settings)


def grade(folder, stored, notebook=SVM, limits=None):
    """Grade one notebook in this process, and return its `Graded`."""
    save(folder, stored, f"{notebook.name}.ipynb")
    earlier = tuple(takewhile(lambda other: other is not notebook, NOTEBOOKS))
    return grade_folder(folder, Briefing((notebook,), limits or own_work_limits(), earlier))[0]


def points(result, exercise=None):
    return sum(v.points * v.passed for v in result.verdicts if exercise in (None, v.exercise))


def worth(exercise):
    return sum(test.points for test in HOME[exercise].tests(exercise))


def new_course(root):
    folders.init(root)
    return root


def book(root):
    return Gradebook(f"sqlite:///{root}/gradebook.db")


def submitted(root, student):
    return root / "submitted" / student / "optimization"


def command(program, *args):
    return [str(Path(sysconfig.get_path("scripts"), program)), *map(str, args)]


def run(cwd, program, *args, ok=True, **options):
    """Run `optcourse` or `nbgrader` as a user does, and return all that it printed."""
    if program == "nbgrader" and not options:
        status, printed = nbgrader_command.run(cwd, args)
        assert (status == 0) == ok, printed
        return printed
    done = subprocess.run(
        command(program, *args),
        cwd=cwd,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding=sys.getfilesystemencoding(),
        **options,
    )
    assert (done.returncode == 0) == ok, done.stdout
    return done.stdout
