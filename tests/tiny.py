"""A course of two small notebooks, on which the machinery is tested whatever the lessons hold."""

import copy
import json
import shutil

from coursework import ROOT, cell, save

from course_utils.authoring import editions
from course_utils.course.folder import Course


def _cell(name, source, kind="code", **marks):
    flags = {"grade": False, "solution": False, "locked": False, "task": False} | marks
    metadata = {"nbgrader": {"grade_id": name, "schema_version": 3} | flags} if marks else {}
    extra = {"outputs": [], "execution_count": None} if kind == "code" else {}
    return {"cell_type": kind, "id": name, "metadata": metadata, "source": source} | extra


def task(name, points):
    scheme = "=== BEGIN MARK SCHEME ===\n- 1 point: a secret.\n=== END MARK SCHEME ==="
    return _cell(
        name, f"Draw a picture.\n\n{scheme}", "markdown", task=True, locked=True, points=points
    )


def source(function, factor):
    """Return a notebook with 3 automatic points for `function`, and 2 for `why-<function>`."""
    test = {"grade": True, "locked": True}
    solution = f"    ### BEGIN SOLUTION\n    return {factor} * x\n    ### END SOLUTION"
    hidden = f"### BEGIN HIDDEN TESTS\nassert {function}(71) == {factor * 71}\n### END HIDDEN TESTS"
    scheme = "=== BEGIN MARK SCHEME ===\n- 2 points: says so.\n=== END MARK SCHEME ==="
    cells = [
        _cell("title", f"# How to {function} a number", "markdown"),
        _cell("setup", "import numpy as np\n\nfrom course_utils import earlier", locked=True),
        _cell(function, f"def {function}(x):\n{solution}", solution=True),
        _cell(f"{function}-check", f"assert {function}(1) == {factor}", points=1, **test),
        _cell(f"{function}-hidden", f"# Hidden test: a larger number.\n{hidden}", points=2, **test),
        _cell("question", f"### Question {factor}.A\nWhy would you {function} it?", "markdown"),
        _cell(
            f"why-{function}",
            f"Because.\n\n{scheme}",
            "markdown",
            grade=True,
            solution=True,
            points=2,
        ),
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return {"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 5}


SOURCES = {"one": source("double", 2), "two": source("triple", 3)}


def course(root, **assignments):
    """Make a course folder, as in `course(root, week1=["one"], week2=["two"])`."""
    root.mkdir(parents=True, exist_ok=True)
    shutil.copy(ROOT / "nbgrader_config.py", root)
    for assignment, names in assignments.items():
        for name in names:
            save(root / "source" / assignment, copy.deepcopy(SOURCES[name]), f"{name}.ipynb")
    return root


def worked(root, name, code=None, essay=None):
    """Return a released notebook, answered rightly unless `code` is given."""
    opened = Course.open(root)
    notebook = next(n for each in opened.assignments for n in each.notebooks if n.name == name)
    stored = json.loads(json.dumps(editions.release(notebook, config=opened.config)))
    (answer,) = notebook.having("answer")
    cell(stored, answer.name)["source"] = code or answer.source
    if essay:
        cell(stored, f"why-{answer.name}")["source"] = essay
    return stored


def hand_in(root, student, assignment, name, code=None, essay=None):
    stored = worked(root, name, code, essay)
    return save(root / "submitted" / student / assignment, stored, f"{name}.ipynb")
