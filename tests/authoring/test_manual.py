"""The code in docs/authoring.md and docs/explorers.md, from a new notebook to a graded answer."""

import re
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
import pytest
from coursework import needs_confinement

from course_utils import cli, lessons
from course_utils.authoring import folders

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page, language="python"):
    return re.findall(rf"(?s)```{language}\n(.*?)\n```", (DOCS / page).read_text(encoding="utf-8"))


def run(folder, *args):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.setattr(lessons, "own", None)
        assert cli.main([*map(str, args)]) == 0


def cell(source, name, **marks):
    marks = {"solution": False, "grade": False, "locked": True, "task": False} | marks
    metadata = {"nbgrader": marks | {"grade_id": name, "schema_version": 3}}
    return nbformat.v4.new_code_cell(source, metadata=metadata | {"tags": ["raises-exception"]})


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folders.init(root := tmp_path_factory.mktemp("course"))
    answer, hidden, probes, setup = blocks("authoring.md")
    scene, explorer = blocks("explorers.md")[:2]
    cells = [
        cell(f"{setup}\npoints = np.loadtxt('points.csv')", "setup"),
        cell(answer, "soft_threshold", solution=True, locked=False),
        cell("check(soft_threshold)", "soft_threshold-check", grade=True, points=0.5),
        cell(hidden, "soft_threshold-hidden", grade=True, points=2),
        nbformat.v4.new_code_cell(explorer),
        nbformat.v4.new_code_cell("progress(globals())"),
    ]
    (lesson := root / "source/week9/lessons/shrinking").mkdir(parents=True)
    (root / "source/week9/points.csv").write_text("1.5\n2.5\n", encoding="utf-8")
    (lesson / "checks.py").write_text(probes, encoding="utf-8")
    (lesson / "explorers.py").write_text(scene, encoding="utf-8")
    nbformat.write(nbformat.v4.new_notebook(cells=cells), root / "source/week9/shrinking.ipynb")
    run(root, "build", "--assignment", "week9")
    return root


def test_the_solved_notebook_lists_its_own_exercise(course):
    assert "1 of 1 checks pass" in (course / "solutions/week9/shrinking.ipynb").read_text("utf-8")


HARD = "def soft_threshold(x, t):\n    print('at', t)\n    return np.where(abs(x) > t, x, 0.0)"


def test_the_handout_alone_gives_the_authors_diagnosis(course, tmp_path):
    run(course, "handout", "--assignment", "week9", "-o", tmp_path / "handout.zip")
    with zipfile.ZipFile(tmp_path / "handout.zip") as archive:
        archive.extractall(tmp_path)
        assert not any(b"np.sign(x) * np.max" in archive.read(n) for n in archive.namelist())
    (folder,) = {path.parent for path in tmp_path.glob("*/shrinking.ipynb")}
    code = f"{blocks('authoring.md')[3]}\n{HARD}\ncheck(soft_threshold)"
    command = [sys.executable, "-m", "IPython", "--HistoryManager.enabled=False", "-c", code]
    shown = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8").stdout
    assert "✗ soft_threshold: that is hard thresholding." in shown


@needs_confinement
def test_the_feedback_has_the_diagnosis_and_the_students_prints(course):
    notebook = nbformat.read(course / "release/week9/shrinking.ipynb", 4)
    notebook.cells[1].source = HARD
    (folder := course / "submitted/aa/week9").mkdir(parents=True)
    nbformat.write(notebook, folder / "shrinking.ipynb")
    run(course, "grade", "--assignment", "week9")
    page = "".join(path.read_text("utf-8") for path in course.glob("feedback/aa/week9/*.html"))
    assert "that is hard thresholding" in page and "at 0.75" in page
