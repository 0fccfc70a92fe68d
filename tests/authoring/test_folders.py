"""An instructor's new course folder and a self-learner's own, from a checkout and from a wheel."""

import os
import subprocess
import sys
import zipfile

from coursework import ROOT, cell, needs_confinement, run, save, solved

from course_utils.authoring import lab
from course_utils.authoring.files import files_in, package_files
from course_utils.course.folder import Course


def test_init_adds_the_further_notebooks_on_demand_and_overwrites_nothing(package, optcourse):
    told = optcourse("init", root := package.parent / "new", "--further")
    assert "`optcourse handout --assignment optimization -o optimization.zip`" in told
    assert [each.name for each in Course.open(root).assignments] == ["optimization", "further"]
    assert "exists already" in optcourse("init", root, ok=False)


def test_lab_never_overwrites_work_and_opens_where_it_was_left(course):
    assert lab.working_copy(folder := course / "work").name == "01_double.ipynb"
    (folder / "01_double.ipynb").unlink()
    work = save(folder, "my work", "02_triple.ipynb")
    assert lab.working_copy(folder) == work and work.read_text() == "my work"
    assert (folder / "01_double.ipynb").exists() and (folder / "lessons/01_double.json").exists()


def test_score_works_in_the_folder_of_the_notebooks(course, optcourse, monkeypatch):
    first = lab.working_copy(course / "work")
    first.write_text(first.read_text().replace("raise NotImplementedError()", "return x + x"))
    outside = optcourse("score")
    monkeypatch.chdir(first.parent)
    assert "01_double: 3 / 3" in outside and optcourse("score") == outside


@needs_confinement
def test_a_wheel_carries_the_course_and_hides_it_from_students(tmp_path):
    command = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(command, cwd=ROOT, check=True)
    site, root = tmp_path / "site-packages", tmp_path / "course"
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)
    carried = files_in(site / "course_utils")
    assert set(package_files()) <= set(carried)

    environment = os.environ | {"PYTHONPATH": str(site)}
    run(tmp_path, "optcourse", "init", root, "--weekly", env=environment)
    assert [path.name[:2] for path in sorted(root.glob("release/week?/*"))] == [
        f"0{week}" for week in range(1, 9)
    ]
    assert not any(bytes(tmp_path) in data for data in files_in(root).values())

    targets = [site / "course_utils/reference/smooth_svm.py", next(site.glob("**/source/*/02*"))]
    stored = solved()
    for name, target in zip(["hinge_loss", "huber_loss"], targets, strict=True):
        cell(stored, name)["source"] = f"def {name}(*args, **kwargs):\n    open({str(target)!r})"
    save(root / "submitted/a/week2", stored)
    run(root, "optcourse", "grade", env=environment)
    page = next(root.glob("feedback/a/week2/*.html")).read_text("utf-8")
    assert "PermissionError" in page and "BEGIN SOLUTION" not in page
