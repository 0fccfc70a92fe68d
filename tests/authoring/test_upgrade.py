"""`optcourse upgrade`, after the package's notebooks have changed."""

import json
import zipfile

import pytest
from coursework import book, cell, own, save

from course_utils.authoring.files import files_in
from course_utils.course.settings import read_config


@pytest.fixture
def newer(course, package, edit):
    for folder in package.glob("source/*"):
        edit(folder, "Read on", "Newly worded")
        edit(folder, '"points": 2', '"points": 5')


def text(course, folder):
    return next((course / folder).glob("*.ipynb")).read_text("utf-8")


def test_only_what_is_as_shipped_is_replaced(course, newer, optcourse, edit):
    # Running, renaming and choosing a kernel are no edits.
    stored = json.loads(text(course, "source/week1"))
    cell(stored, "run")["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "8"}]
    stored["cells"].append(own("") | {"id": "left-behind"})
    stored["metadata"]["kernelspec"]["name"] = "hub"
    (course / "source/week1/01_double.ipynb").unlink()
    save(course, stored, "source/week1/first.ipynb")
    edit(course / "source/week2", "Why?", "Why, in one line?")
    edited = text(course, "source/week2")

    out = optcourse("upgrade")
    assert "Newly worded" in text(course, "release/week1") and "hub" in text(course, "source/week1")
    assert "Read on" in text(course, "upgrade/old/week1")
    with book(course) as gradebook:
        assert gradebook.find_assignment("week1").max_score == 7
    assert text(course, "source/week2") == edited and "yours | Why, in one line?" in out
    assert "+Newly worded." in (course / "upgrade/new/week2/02_triple.diff").read_text()

    edit(course / "upgrade/new/week2", "Why?", "Why, in one line?")
    assert "week1" not in optcourse("upgrade", "--force")
    assert "in one line" in text(course, "upgrade/new/week2")
    save(course, text(course, "upgrade/new/week2"), "source/week2/02_triple.ipynb")
    assert optcourse("upgrade") == "Everything is up to date.\n"


def test_an_edit_alone_or_a_dropped_notebook_needs_no_upgrade(course, optcourse, edit):
    edit(course / "source/week1", "Why?", "How so?")
    (course / "source/week2/02_triple.ipynb").unlink()
    assert optcourse("upgrade") == "Everything is up to date.\n"
    assert "further/02_triple.ipynb" in optcourse("upgrade", "--further")
    assert (course / "release/further/02_triple.ipynb").exists()


@pytest.mark.parametrize("how", ["handout", "submission", "a handout of 1.0.0"])
def test_what_students_have_is_replaced_only_on_demand(course, newer, optcourse, how):
    if how == "handout":
        optcourse("handout", "--assignment", "week1", "-o", "../week1.zip")
    elif how == "submission":
        save(course, text(course, "release/week1"), "submitted/aa/week1/01_double.ipynb")
    else:
        with zipfile.ZipFile(course / "handout.zip", "w") as archive:
            archive.writestr("week1/course_utils/__init__.py", "")
    assert "so that no grade changes (1):\n  week1/" in optcourse("upgrade")
    assert "Read on" in text(course, "source/week1") and "Newly" in text(course, "source/week2")
    optcourse("upgrade", "--assignment", "week1", "--force")
    assert "Newly" in text(course, "release/week1")


def test_the_config_files_gain_what_they_lack_and_keep_every_setting(course, optcourse):
    own = 'c = get_config()\nc.CourseDirectory.course_id = "mine"\nc.Grader.seconds = 9  # kept'
    save(course, own, "nbgrader_config.py")
    save(course, {"Autograde": {"force": True}}, "nbgrader_config.json")
    assert "nbgrader_config.py, nbgrader_config.json" in optcourse("upgrade")
    config = read_config(course)
    assert (config.CourseDirectory.course_id, config.Grader.seconds) == ("mine", 9)
    assert (course / "nbgrader_config.py").read_text().startswith(own + "\n")
    twin = json.loads((course / "nbgrader_config.json").read_bytes())
    assert twin["Autograde"]["force"] and "GradeHook" in twin["Autograde"]["exporter_class"]

    before = files_in(course)
    assert optcourse("upgrade") == "Everything is up to date.\n"
    assert files_in(course) == before
