"""The Colab edition: one file that runs alone, and is graded like any other."""

import json
import random
from functools import cache

import coursework
import nbformat
from nbclient import NotebookClient

from course_utils.authoring import colab, handout
from course_utils.course.folder import Course

FIRST, SECOND = coursework.NOTEBOOKS[:2]


@cache
def files(assignment="optimization"):
    return handout.files(Course.open(coursework.ROOT).one(assignment))


def worked(notebook, edition=None):
    stored = json.loads(edition or files()[f"colab/{notebook.name}.ipynb"])
    right = coursework.solved(notebook)
    for answer in notebook.exercises:
        coursework.cell(stored, answer)["source"] = coursework.cell(right, answer)["source"]
    return stored


def as_colab_saves(stored):
    """Colab writes format 4.0, with each cell's id in its metadata."""
    for cell in stored["cells"]:
        cell["metadata"]["id"] = cell.pop("id")
    return stored | {"nbformat_minor": 0}


def with_data(**data):
    name = f"{SECOND.name}.ipynb"
    made = colab.editions_of({name: files()[name]} | data, handout.student_half())
    return made[f"colab/{name}"]


def test_a_worked_edition_scores_all_points_with_no_flag(tmp_path):
    stored = as_colab_saves(worked(SECOND))
    result = coursework.grade(tmp_path, stored, SECOND).result
    assert coursework.points(result) == sum(test.points for test in SECOND.having("test"))
    assert not result.flags


def test_each_notebook_has_an_edition_that_leaves_room_for_answers():
    for assignment in Course.open(coursework.ROOT).assignments:
        held = files(assignment.name)
        for notebook in assignment.notebooks:
            cells = json.loads(held[f"colab/{notebook.name}.ipynb"])["cells"]
            assert cells[2:] == json.loads(held[f"{notebook.name}.ipynb"])["cells"]
            assert sum(len("".join(cell["source"])) for cell in cells) < 900_000


def test_an_edition_runs_alone_with_its_data_and_an_uploaded_earlier_notebook(tmp_path):
    edition = with_data(small=b"small data", large=random.Random(0).randbytes(10**6))
    notebook = nbformat.reads(json.dumps(worked(SECOND, edition)), 4)
    assert "Too large to be packed here: `large`." in notebook.cells[0].source
    coursework.save(tmp_path, as_colab_saves(worked(FIRST)), f"{FIRST.name}.ipynb")
    kept = ["colab-unpack", "setup", "huber_loss", "huber_loss-check"]
    notebook.cells = [cell for cell in notebook.cells if cell.id in kept]
    last = """\
import importlib.util
assert not importlib.util.find_spec("course_utils.reference"), "This is the full package."
assert open("small").read() == "small data"
print(earlier.gradient_descent(lambda x: x, np.ones(1), 0.5, max_iter=2)[-1])
explorers.huber(huber_loss)"""
    notebook.cells.append(nbformat.v4.new_code_cell(last))
    resources = {"metadata": {"path": tmp_path}}
    NotebookClient(notebook, force_raise_errors=True, resources=resources).execute()
    shown = str([cell.outputs for cell in notebook.cells])
    for words in ["✓ huber_loss", "[0.25]", "widget-view", "agrees"]:
        assert words in shown
