"""A package that ships two tiny notebooks, so that whole builds and upgrades take moments."""

import shutil

import nbformat
import pytest
from coursework import ROOT
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from course_utils import cli
from course_utils.authoring import build, folders, shipped
from course_utils.course.folder import Course


def graded(make, name, source, points=None, solution=False):
    marks = {"grade_id": name, "schema_version": 3, "solution": solution, "locked": not solution}
    marks |= {"grade": False} if points is None else {"grade": True, "points": points}
    return make(source, id=name, metadata={"nbgrader": marks | {"task": False}})


def notebook(title, function, factor, experiment):
    solution = f"    ### BEGIN SOLUTION\n    return {factor} * x\n    ### END SOLUTION"
    hidden = f"### BEGIN HIDDEN TESTS\nassert {function}(7) == {7 * factor}\n### END HIDDEN TESTS"
    rubric = "=== BEGIN MARK SCHEME ===\n- 1 point: says linear\n=== END MARK SCHEME ==="
    cells = [
        new_markdown_cell(f"# {title}\n\nRead on.", id="title"),
        graded(new_code_cell, "setup", "import course_utils"),
        graded(new_code_cell, function, f"def {function}(x):\n{solution}", solution=True),
        graded(new_code_cell, f"{function}-check", f"assert {function}(1) == {factor}", 1),
        graded(new_code_cell, f"{function}-hidden", f"# Hidden test.\n{hidden}", 2),
        new_code_cell(experiment, id="run"),
        new_markdown_cell("Why?", id="question"),
        graded(new_markdown_cell, "why", f"It is linear.\n\n{rubric}", 1, solution=True),
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return new_notebook(cells=cells, metadata={"kernelspec": kernel})


def ship(root):
    borrows = "from course_utils import earlier\nprint(triple(earlier.double(7)))"
    for name, content in [
        ("optimization/01_double", notebook("1. Doubling", "double", 2, "print(double(4))")),
        ("further/02_triple", notebook("2. Tripling", "triple", 3, borrows)),
    ]:
        (path := root / "source" / f"{name}.ipynb").parent.mkdir(parents=True)
        nbformat.write(content, path)
    shutil.copy(ROOT / "nbgrader_config.py", root)
    return root


@pytest.fixture
def package(tmp_path, monkeypatch):
    monkeypatch.setattr(shipped, "ROOT", ship(tmp_path / "package"))
    return shipped.ROOT


@pytest.fixture(scope="session")
def _weekly(tmp_path_factory):
    folder = tmp_path_factory.mktemp("weekly")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(shipped, "ROOT", ship(folder / "package"))
        folders.init(folder / "course", weekly=True)
        for assignment in Course.open(folder / "course").assignments:
            build.renew_release(assignment)  # The real package holds no recordings of these.
    return folder / "course"


@pytest.fixture
def course(_weekly, package, tmp_path, monkeypatch):
    """A new course folder with week1 and week2, which is the working folder."""
    monkeypatch.chdir(shutil.copytree(_weekly, tmp_path / "course"))
    return tmp_path / "course"


@pytest.fixture
def optcourse(capsys):
    def run(*args, ok=True):
        status = cli.main([*map(str, args)])
        printed = "".join(capsys.readouterr())
        assert (status == 0) == ok, printed
        return printed

    return run


@pytest.fixture
def edit():
    def replace(folder, old, new):
        (path,) = folder.glob("*.ipynb")
        assert old in (text := path.read_text("utf-8"))
        path.write_text(text.replace(old, new), "utf-8")

    return replace
