"""The notebooks' layout, and each edition in an ordinary kernel."""

import json
import re
import shutil

import nbformat
import pytest
from coursework import NOTEBOOKS, ROOT, run
from nbclient import NotebookClient

from course_utils.authoring import editions

each_notebook = pytest.mark.parametrize("notebook", NOTEBOOKS, ids=lambda notebook: notebook.name)


def execute(edition, notebook, folder, **options):
    shutil.copytree(ROOT / edition / "optimization", folder, dirs_exist_ok=True)
    stored = nbformat.read(folder / f"{notebook.name}.ipynb", 4)
    return NotebookClient(stored, resources={"metadata": {"path": folder}}, **options).execute()


@each_notebook
def test_layout(notebook):
    assert sum(cell.points for cell in notebook.having("test")) == 16
    assert sum(cell.points for cell in notebook.having("written")) == 4
    assert all("BEGIN MARK SCHEME" in cell.source for cell in notebook.having("written"))
    assert not any(cell.stored.get("outputs") for cell in notebook.cells)
    for answer in notebook.having("answer"):
        tests, task = notebook.tests(answer.name), notebook.question(answer).source
        assert [cell.name for cell in tests[:2]] == [
            f"{answer.name}-check",
            f"{answer.name}-hidden",
        ]
        assert task.count("<details>") == 2
        assert f"({sum(cell.points for cell in tests):g} points)" in task


@each_notebook
def test_release_is_current_and_gives_nothing_away(notebook):
    text = (ROOT / f"release/optimization/{notebook.name}.ipynb").read_text("utf-8")
    assert nbformat.reads(text, 4) == editions.release(notebook)
    assert not re.search("SOLUTION|HIDDEN TESTS|MARK SCHEME|course_utils.reference", text)


@each_notebook
def test_source_runs_with_its_hidden_tests(notebook, tmp_path):
    stored = execute("source", notebook, tmp_path, force_raise_errors=True)
    outputs = [output for cell in stored.cells for output in cell.get("outputs", [])]
    assert not [output for output in outputs if output.get("name") == "stderr"]
    assert f"{len(notebook.exercises)} of {len(notebook.exercises)} checks pass" in outputs[-1].text


@each_notebook
def test_untouched_release_runs_to_the_end_without_a_traceback(notebook, tmp_path):
    stored = execute("release", notebook, tmp_path)
    outputs = [output for cell in stored.cells for output in cell.get("outputs", [])]
    errors = [output.traceback for output in outputs if output.output_type == "error"]
    assert errors == [[f"○ {name} is not started."] for name in notebook.exercises]
    assert outputs[-1].text.startswith("0 of")


@each_notebook
def test_solutions_show_each_explorer_as_a_picture(notebook):
    cells = json.loads((ROOT / f"solutions/optimization/{notebook.name}.ipynb").read_bytes())[
        "cells"
    ]
    shown = [
        c["outputs"][0]["data"] for c in cells if "".join(c["source"]).startswith("explorers.")
    ]
    assert shown and all(set(data) == {"image/png", "text/plain"} for data in shown)


def test_validate_reports_unstarted_exercises(tmp_path):
    shutil.copy(ROOT / "release/optimization/01_gradient_descent.ipynb", tmp_path)
    out = run(tmp_path, "nbgrader", "validate", "01_gradient_descent.ipynb")
    assert "VALIDATION FAILED" in out
    assert all(f"{name} is not started" in out for name in NOTEBOOKS[0].exercises)
