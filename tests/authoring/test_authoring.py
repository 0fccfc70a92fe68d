"""The build, the handout, the wheel and a student's working folder."""

import base64
import io
import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
import zipfile

import pytest
import yaml
from coursework import (
    BANK,
    NOTEBOOKS,
    ROOT,
    SVM,
    cell,
    needs_confinement,
    new_course,
    run,
    save,
    solved,
    submitted,
)
from PIL import Image

from course_utils.authoring import lab
from course_utils.authoring.handout import handout
from course_utils.authoring.likeness import alike
from course_utils.course.folder import Course
from course_utils.grading.results import Result


@pytest.fixture
def small_course(tmp_path):
    """A course folder with the first notebook alone, which builds quickly."""
    root = new_course(tmp_path / "course")
    for path in root.glob("*/optimization/0[2-5]*"):
        path.unlink()
    return root


def edit(root, old, new):
    path = root / "source/optimization/01_gradient_descent.ipynb"
    assert old in (text := path.read_text("utf-8"))
    path.write_text(text.replace(old, new), "utf-8")


def test_build_notices_what_is_stale(small_course):
    assert "score all 16 automatic points" in run(small_course, "optcourse", "build")
    edit(small_course, "How far should you step", "How far may you step")
    out = run(small_course, "optcourse", "build", "--check", ok=False)
    assert "release/optimization/01" in out and "solutions/optimization/01" in out
    assert "optcourse build" in run(small_course, "optcourse", "handout", "-o", "h.zip", ok=False)
    assert "should you step" in next(small_course.glob("release/*/01*")).read_text("utf-8")


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("alpha = alpha / 2", "alpha = alpha / 3", "armijo_step-hidden fails on the solution"),
        ("check(armijo_step)", "pass", "armijo_step-check passes on the stub"),
        ('"grade_id": "armijo_step-check"', '"grade_id": "oops"', "belongs to no answer cell"),
        ("HIDDEN TESTS", "TESTS", "students would see logistic_objective-hidden"),
        (" SOLUTION", "", "students would not get `def logistic_objective(`"),
    ],
)
def test_build_fails_unless_solutions_score_all_and_stubs_none(small_course, old, new, words):
    edit(small_course, old, new)
    assert words in run(small_course, "optcourse", "build", ok=False)
    assert not (small_course / "solutions").exists()


def test_likeness_forgives_digits_and_pixels_only(tmp_path):
    def notebook(name, text, dark):
        image, buffer = Image.new("L", (900, 360), 255), io.BytesIO()
        image.paste(0, (0, 0, dark, dark))
        image.save(buffer, "png")
        outputs = [
            {"text": text},
            {"data": {"image/png": base64.b64encode(buffer.getvalue()).decode()}},
        ]
        return save(tmp_path, {"cells": [{"metadata": {}, "outputs": outputs}]}, name)

    old = notebook("old", "f = 23.10870, error 2e-07", 0)
    assert alike(old, notebook("a", "f = 23.10871, error 9e-08", 2).read_bytes())
    assert not alike(old, notebook("b", "f = 33.10870, error 2e-07", 0).read_bytes())
    assert not alike(old, notebook("c", "g = 23.10870, error 2e-07", 0).read_bytes())
    assert not alike(old, notebook("d", "f = 23.10870, error 2e-07", 40).read_bytes())


def test_lab_never_overwrites_work(tmp_path):
    work = save(tmp_path, "my work")
    lab.working_copy(tmp_path)
    assert work.read_text() == "my work" and len(list(tmp_path.glob("*.ipynb"))) == 5


@pytest.fixture(scope="module")
def unzipped(tmp_path_factory):
    folder = tmp_path_factory.mktemp("handout")
    handout(Course.open(ROOT).one("optimization"), folder / "handout.zip")
    shutil.unpack_archive(folder / "handout.zip", folder)
    return folder / "optimization"


def test_handout_holds_no_solution_test_rubric_or_bank(unzipped):
    def squeezed(text):
        return "".join(text.split())

    texts = []
    for path in unzipped.rglob("*"):
        assert not re.search(
            "reference|grading|authoring|classroom|bank|cli", path.relative_to(unzipped).as_posix()
        )
        if path.suffix == ".ipynb":
            texts += ["".join(each["source"]) for each in json.loads(path.read_bytes())["cells"]]
        elif path.is_file() and path.suffix != ".npz":
            texts.append(path.read_text("utf-8"))
    everything = squeezed("".join(texts))

    secrets = [
        line
        for notebook in NOTEBOOKS
        for each in notebook.having("answer", "test", "written")
        for line in set(each.source.split("\n")) - set(each.released.split("\n"))
        if len(squeezed(line)) > 32 and "import" not in line
    ]
    assert len(secrets) > 200
    assert [line for line in secrets if squeezed(line) in everything] == []
    assert not any(squeezed(answer) in everything for answer in BANK.values())
    defined = re.findall(
        r"def (\w+)", "".join(p.read_text("utf-8") for p in unzipped.rglob("*.py"))
    )
    assert not set(defined) & {name for notebook in NOTEBOOKS for name in notebook.exercises}


@pytest.mark.parametrize("notebook", NOTEBOOKS, ids=lambda notebook: notebook.name)
def test_handout_alone_runs_each_solved_notebook(unzipped, notebook):
    """In an ASCII locale, without nbgrader, and except for notebook 4 without CVXOPT."""
    for each in NOTEBOOKS:
        save(unzipped, solved(each), f"{each.name}.ipynb")
    blocked = ["nbgrader"] + ["cvxopt"] * (notebook is not NOTEBOOKS[3])
    program = f"""
import json, pathlib, sys, course_utils
sys.modules.update(dict.fromkeys({blocked}))
assert pathlib.Path(course_utils.__file__).parents[1].samefile('.')
for cell in json.loads(pathlib.Path('{notebook.name}.ipynb').read_bytes())['cells']:
    if cell['cell_type'] == 'code' and cell['id'] != 'find-the-bug':
        exec(cell['source'])
"""
    locale = {
        "LC_ALL": "C",
        "PYTHONCOERCECLOCALE": "0",
        "PYTHONUTF8": "0",
        "PYTHONIOENCODING": "utf-8",
    }
    done = subprocess.run(
        [sys.executable, "-c", program],
        cwd=unzipped,
        env=os.environ | locale,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr
    assert f"{len(notebook.exercises)} of {len(notebook.exercises)} checks pass" in done.stdout


@pytest.mark.parametrize("folder", [ROOT, ROOT / "course_utils/authoring/handout_files"])
def test_pip_and_conda_install_the_same(folder):
    pip = tomllib.loads((folder / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    conda = yaml.safe_load((folder / "environment.yml").read_text("utf-8"))["dependencies"]
    assert set(pip) <= {re.sub("-base|-python", "", str(name).replace("_", "-")) for name in conda}


@needs_confinement
def test_a_wheel_carries_the_course_and_hides_it_from_students(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path],
        cwd=ROOT,
        check=True,
    )
    site, root = tmp_path / "site-packages", tmp_path / "course"
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)
    environment = os.environ | {"PYTHONPATH": str(site)}
    run(tmp_path, "optcourse", "init", root, env=environment)

    targets = [site / "course_utils/reference/smooth_svm.py", next(site.glob("**/source/*/02*"))]
    stored = solved()
    for name, target in zip(["hinge_loss", "huber_loss"], targets, strict=True):
        cell(stored, name)["source"] = f"def {name}(*args):\n    open({str(target)!r})"
    cell(stored, "huber_derivative")["source"] += "\nprint(datasets.__file__)"
    save(submitted(root, "a"), stored)
    run(root, "optcourse", "grade", env=environment)

    graded = root / "autograded/a/optimization"
    failed = {v.message for v in Result.load(graded).notebooks[1].verdicts if not v.passed}
    assert failed and all("PermissionError" in message for message in failed)
    assert str(site / "course_utils/datasets.py") in (graded / f"{SVM.name}.ipynb").read_text(
        "utf-8"
    )
