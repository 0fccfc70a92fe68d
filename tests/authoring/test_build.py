"""The build, and what it lets through to students."""

import base64
import io
import json
import re
import shutil

import nbformat
import numpy as np
import pytest
from coursework import cell, own, save
from PIL import Image

from course_utils.authoring import editions, execution, release
from course_utils.authoring.files import files_in
from course_utils.authoring.likeness import alike
from course_utils.authoring.solving import Run
from course_utils.course.errors import CourseError
from course_utils.course.folder import Course


def test_a_build_follows_the_source_and_repeats_nothing(course, optcourse, edit, monkeypatch):
    save(course, "1,2", "source/week1/data/points.csv")
    save(course, "def double(x): ...", "source/week1/reference/mine.py")
    assert "score all 6 automatic points" in optcourse("build")
    assert "42" in (course / "solutions/week2/02_triple.ipynb").read_text()
    given = {"01_double.ipynb", "data/points.csv", "lessons/01_double.json"}
    assert set(files_in(course / "release/week1")) == given

    with monkeypatch.context() as patch:
        patch.delattr(execution, "executed")
        assert "Everything is up to date" in optcourse("build", "--check")

    edit(course / "source/week1", "Read on", "Go on")
    (course / "source/week1/data/points.csv").unlink()
    shutil.rmtree(course / "source/week2")
    save(course, "of a plain nbgrader assignment", "release/essay/task.txt")
    before = files_in(course, ())
    stale, _, gone = optcourse("build", "--check", ok=False).partition("Without a source")
    assert "release/week1/01_double" in stale and "solutions/week1/01_double" in stale
    assert "release/week2/02_triple" in gone and "release/week1/data/points.csv" in gone
    assert files_in(course, ()) == before

    optcourse("build")
    assert set(files_in(course / "release")) == {
        "week1/01_double.ipynb",
        "week1/lessons/01_double.json",
        "essay/task.txt",
    }
    assert not (course / "solutions/week2").exists()


def test_a_notebook_is_run_only_if_code_that_it_runs_has_changed(
    course, package, optcourse, edit, monkeypatch
):
    ran = []

    def executed(path):
        ran.append(path.stem)
        notebook = nbformat.read(path, 4)
        cell(notebook, "run").outputs = [nbformat.v4.new_output("stream", text=f"run {len(ran)}")]
        return notebook

    def runs_after(old, new):
        edit(course / "source/week1", old, new)
        before = len(ran)
        optcourse("build")
        return sorted(ran[before:])

    monkeypatch.setattr(execution, "executed", executed)
    assert runs_after("Read on", "Look") == ["01_double", "02_triple"]
    assert runs_after("Look", "Go on") == runs_after("double(7) == 14", "double(8) == 16") == []
    solved = (course / "solutions/week1/01_double.ipynb").read_text()
    assert "Go on" in solved and re.search(r"run \d", solved)
    assert runs_after("double(4)", "double(5)") == ["01_double"]
    assert runs_after("2 * x", "x + x") == ["01_double", "02_triple"]  # Which borrows it.


def test_a_shipped_notebook_with_unedited_code_takes_the_shipped_outputs(
    course, package, edit, monkeypatch
):
    def outputs():
        assignment = Course.open(course).one("week2")
        run = Run(assignment, assignment.notebooks[0], {})
        return run.finished(run.job({}).make()[run.kept])

    solved = editions.solved(Course.open(course).one("week2").notebooks[0])
    cell(solved, "run").outputs = [nbformat.v4.new_output("stream", text="as shipped")]
    save(package, nbformat.writes(solved), "solutions/further/02_triple.ipynb")
    monkeypatch.setattr(execution, "executed", lambda path: nbformat.read(path, 4))
    edit(course / "source/week2", "Read on", "Go on")
    assert b"as shipped" in outputs() and b"Go on" in outputs()
    edit(course / "source/week1", "2 * x", "x + x")
    assert b"as shipped" not in outputs()


def test_a_copy_of_a_notebook_and_probes_for_no_exercise_stop_the_build(course, optcourse):
    week = course / "source/week1"
    shutil.copy(week / "01_double.ipynb", week / "01_double-Copy1.ipynb")
    probes = "from course_utils.checks.probes import Exercise\nEXERCISES = [Exercise('doubel')]"
    save(week, probes, "lessons/mine/checks.py")
    told = optcourse("build", ok=False)
    assert "would count twice" in told and "doubel, which is no exercise of week1" in told


def test_a_notebook_builds_without_its_kernel_or_a_deleted_week_which_is_named(
    course, optcourse, edit
):
    (course / "source/week1/01_double.ipynb").unlink()
    edit(course / "source/week2", '"python3"', '"on-my-laptop"')
    save(course, "{}", "submitted/aa/week1/01_double.ipynb")
    narrowed = optcourse("build", "--assignment", "week2")
    assert "solutions/week2/02_triple.ipynb" in narrowed and (course / "release/week1").exists()
    for told in narrowed, optcourse("build"):
        assert "week1 is no assignment any more" in told and "The work of 1 student" in told
    assert not (course / "source/week1").exists()  # Its recording has gone too.


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("== 14", "== 15", "double-hidden fails on the solution"),
        ("assert double(1) == 2", "pass", "double-check passes on the stub"),
        ("HIDDEN TESTS", "TESTS", "students would see double-hidden"),
        (" SOLUTION", "", "students would not get `def double(`"),
        ("Why?", "BEGIN MARK SCHEME\\nx\\nEND MARK SCHEME", "MARK SCHEME` would show its rubric"),
        ("print(double(4))", "def double(x): return x + x", "a second definition of double"),
        (
            "print(double(4))",
            "x = 4\\nprint(double(None))",
            "begins `x = 4`.\n  a cell, line 2: print(double(None))\n"
            "  a cell, line 2: return 2 * x\nTypeError: unsupported",
        ),
    ],
)
def test_a_faulty_source_changes_nothing(course, optcourse, edit, old, new, words):
    before = files_in(course / "release")
    edit(course / "source/week1", old, new)
    assert words in optcourse("build", ok=False)
    assert files_in(course / "release") == before and not (course / "solutions").exists()


@pytest.mark.parametrize("name", ["answers.py", "01_double.ipynb.bak", "lessons/mine/notes.md"])
def test_a_solution_beside_the_notebook_is_never_released(course, name):
    text = (course / "source/week1/01_double.ipynb").read_text()
    save(course / "source/week1", "def double (x): ..." if name == "answers.py" else text, name)
    with pytest.raises(CourseError, match=f"Students would get .*{name}"):
        release.released(Course.open(course).one("week1"))


def test_the_release_follows_nbgraders_settings_and_keeps_no_secret(course):
    with (course / "nbgrader_config.py").open("a") as config:
        config.write('c.ClearSolutions.text_stub = "IHRE ANTWORT"\n')
        config.write('c.ClearMarkScheme.begin_mark_scheme_delimeter = "RUBRIK"\n')
        config.write('c.CourseDirectory.directory_structure = "{assignment_id}/{nbgrader_step}"\n')
    stored = json.loads((course / "source/week1/01_double.ipynb").read_bytes())
    cell(stored, "why")["source"] = "![sketch](attachment:secret.png)"
    cell(stored, "why")["attachments"] = {"secret.png": {"image/png": "AAAA"}}
    cell(stored, "run")["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "secret"}]
    stored["metadata"]["widgets"] = {"state": "secret"}
    stored["cells"].append(task := own("Prove it.\nRUBRIK\nsecret\nEND MARK SCHEME", "markdown"))
    task["metadata"]["nbgrader"] = {"grade_id": "proof", "task": True, "points": 1, "locked": True}
    stored["nbformat_minor"] = 4
    for each in stored["cells"]:
        each.pop("id", None)
    save(course, stored, "week1/source/01_double.ipynb")

    (text,) = release.released(Course.open(course).one()).values()
    assert b"IHRE ANTWORT" in text and b"Prove it." in text and b"secret" not in text
    assert [text] == list(release.released(Course.open(course).one()).values())


def test_likeness_forgives_digits_and_pixels_only(tmp_path):
    def notebook(text, dark):
        image, buffer = Image.new("L", (900, 360), 255), io.BytesIO()
        image.paste(0, (0, 0, dark, dark))
        image.save(buffer, "png")
        outputs = [
            {"text": text},
            {"data": {"image/png": base64.b64encode(buffer.getvalue()).decode()}},
        ]
        return json.dumps({"cells": [{"metadata": {}, "outputs": outputs}]}).encode()

    old = save(tmp_path, notebook("f = 23.10870, error 2e-07", 0))
    assert alike(old, notebook("f = 23.10871, error 9e-08", 2))
    assert not alike(old, notebook("f = 33.10870, error 2e-07", 0))
    assert not alike(old, notebook("g = 23.10870, error 2e-07", 0))
    assert not alike(old, notebook("f = 23.10870, error 2e-07", 40))
    assert not alike(save(tmp_path, '{"cells": [{"meta'), notebook("", 0))


def test_an_explorers_recording_is_kept_after_rounding_and_replaced_if_damaged(tmp_path):
    def recording(value):
        np.savez_compressed(buffer := io.BytesIO(), path=np.full(3, value))
        return buffer.getvalue()

    (old := tmp_path / "explorer_path.npz").write_bytes(recording(1.0))
    assert alike(old, recording(1.00001)) and not alike(old, recording(1.1))
    old.write_bytes(recording(1.0)[:40])
    assert not alike(old, recording(1.0))
