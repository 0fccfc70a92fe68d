"""Grades over a semester: weeks apart, notebooks that move, and nothing stale."""

import errno
import json
import shutil
from pathlib import Path

import pytest
import tiny
from coursework import book, cell, insert, needs_confinement, own, run, save
from tiny import hand_in

from course_utils import cli
from course_utils.course.folder import Course
from course_utils.grading import standings

pytestmark = needs_confinement

WRONG = "def double(x):\n    return x + 1"  # It passes the check, and earns 1 of 3.


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    """One assignment of two notebooks, graded, with a mark on each of a's written answers."""
    root = tiny.course(tmp_path_factory.mktemp("graded"), both=["one", "two"])
    for name in ("one", "two"):
        hand_in(root, "a", "both", name, essay="It is handy.")
    hand_in(root, "b", "both", "one", WRONG)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(root)
        assert cli.main(["grade"]) == 0
    mark(root, "why-double", "one", "both", 2)
    mark(root, "why-triple", "two", "both", 1.5)
    return root


@pytest.fixture
def root(graded, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(graded, tmp_path / "course"))
    return tmp_path / "course"


def mark(root, question, notebook, assignment, points):
    with book(root) as gradebook:
        grade = gradebook.find_grade(question, notebook, assignment, "a")
        grade.manual_score, grade.needs_manual_grade = points, False
        gradebook.db.commit()


def read(root, assignment=None):
    return {each.student: each for each in standings.read(Course.open(root).one(assignment))}


def totals(root, assignment=None):
    return {student: each.total for student, each in read(root, assignment).items()}


def edit(path, old, new):
    assert old in (text := path.read_text("utf-8"))
    path.write_text(text.replace(old, new), "utf-8")


def state(root):
    return {path: path.stat().st_mtime_ns for path in root.rglob("*") if path.is_file()}


def test_with_nothing_changed_nothing_is_written(root, optcourse):
    optcourse("grade")
    before = state(root)
    assert "Graded 0 of 2" in optcourse("grade") and state(root) == before
    hand_in(root, "b", "both", "one")
    summary = optcourse("grade")
    assert "b: 1 → 3, after a new submission (double 1 → 3)" in summary
    assert not [p for p, time in state(root).items() if "a" in p.parts and before[p] != time]


def test_a_score_is_withheld_once_its_test_has_changed(root, optcourse):
    edit(root / "source/both/one.ipynb", "Because.", "For this reason.")
    assert totals(root) == {"a": 9.5, "b": 1}
    edit(root / "source/both/one.ipynb", '"points": 1', '"points": 11')
    assert totals(root) == {"a": None, "b": None}
    assert "a: 9.5 → 19.5, after changed tests or points" in optcourse("grade")
    assert totals(root) == {"a": 19.5, "b": 11}


def test_a_mark_waits_once_its_question_is_worth_other_points(root, optcourse):
    stored = json.loads((path := root / "source/both/two.ipynb").read_bytes())
    cell(stored, "why-triple")["metadata"]["nbgrader"]["points"] = 1
    save(path.parent, stored, path.name)
    assert "why-triple has changed" in optcourse("grade") and totals(root)["a"] is None


def test_a_mark_on_an_answer_that_nobody_has_read_waits(root, optcourse):
    hand_in(root, "a", "both", "one", essay="Other words.")
    shutil.rmtree(root / "autograded")
    assert "why-double has changed since it was marked" in optcourse("grade")
    assert [m.score for m in read(root)["a"].marks if m.written] == [None, 1.5]
    mark(root, "why-double", "one", "both", 1)
    assert read(root)["a"].notes == () and totals(root)["a"] == 8.5


def test_a_dropped_notebook_keeps_its_marks_until_it_returns(root, optcourse):
    (root / "source/both/two.ipynb").rename(root / "two.ipynb")
    assert totals(root) == {"a": 5, "b": 1}
    assert "worth a look" not in optcourse("grade")
    with book(root) as gradebook:
        assert gradebook.find_submission("both", "a").score == 5
    (root / "two.ipynb").rename(root / "source/both/two.ipynb")
    optcourse("grade")
    assert totals(root) == {"a": 9.5, "b": 1}


def test_the_export_names_a_graded_week_whose_source_is_gone(root, optcourse):
    assert "left out" not in optcourse("export", "-o", "grades.csv")
    (root / "source/next").mkdir()
    (root / "source/both/two.ipynb").rename(root / "source/next/two.ipynb")
    optcourse("grade")
    shutil.rmtree(root / "source/both")
    assert "its source is gone (1):\n  both" in optcourse("export", "-o", "grades.csv")


def test_a_moved_notebook_takes_its_marks_along(root, optcourse):
    (root / "source/week2").mkdir()
    (root / "source/both/two.ipynb").rename(root / "source/week2/second.ipynb")
    save(root / "source/week2", tiny.source("negate", -1), "third.ipynb")
    assert "Run `optcourse grade`" in optcourse("report", "--assignment", "week2", ok=False)
    optcourse("grade")
    # b had not handed it in, and still can.
    assert (totals(root, "both"), totals(root, "week2")) == ({"a": 5, "b": 1}, {"a": 4.5})
    hand_in(root, "a", "week2", "second", essay="Second thoughts.")
    assert "why-triple has changed" in optcourse("grade", "--assignment", "week2")


def test_weeks_are_independent_behind_nbgraders_commands(tmp_path):
    root = tiny.course(tmp_path / "what?", week1=["one"], week2=["two"])
    hand_in(root, "a", "week1", "one")
    # The whole folder again, with week 1 spoilt. Week 2's answer does not depend on it.
    hand_in(root, "a", "week2", "one", WRONG)
    hand_in(root, "a", "week2", "two", "def triple(x):\n    return x + earlier.double(x)")
    with (root / "nbgrader_config.py").open("a") as config:
        config.write("c.Autograde.post_convert_hook = lambda **_: print('hook was run')\n")
    assert "hook was run" in run(root, "nbgrader", "autograde", "week*")
    assert (totals(root, "week1"), totals(root, "week2")) == ({"a": 3}, {"a": 3})
    assert read(root, "week2")["a"].notes == ()

    shutil.rmtree(root / "source/week1")
    assert "no longer in source/" in run(root, "nbgrader", "generate_feedback", "week1", ok=False)
    assert [path.name for path in tmp_path.iterdir()] == ["what?"]


def test_reading_follows_both_config_files_and_changes_nothing(root, optcourse):
    save(root, {"LateSubmissionPlugin": {"penalty_method": "zero"}}, "nbgrader_config.json")
    save(root / "submitted/b/both", "2027-01-03 12:00:00 UTC", "timestamp.txt")
    with book(root) as gradebook:
        gradebook.update_or_create_assignment("both", duedate="2027-01-02 00:00:00 UTC")
    optcourse("grade")
    before = (root / "gradebook.db").read_bytes()
    optcourse("report")
    optcourse("export", "-o", "grades.csv")
    assert (root / "gradebook.db").read_bytes() == before and totals(root)["b"] == 0
    with book(root) as gradebook:
        assert gradebook.find_submission("both", "b").late_submission_penalty == 1


def test_a_full_disk_is_named_and_leaves_whole_files(root, optcourse, monkeypatch):
    def fail(path, data):
        path.write_text("cut")
        raise OSError(errno.ENOSPC, "No space left on device")

    hand_in(root, "b", "both", "one")
    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", fail)
        assert "No space left on device" in optcourse("grade", ok=False)
    assert all(json.loads(path.read_bytes()) for path in root.glob("autograded/*/*/*"))
    assert totals(root)["b"] is None and "Graded 1 of 2" in optcourse("grade")


def test_nbgraders_own_settings_and_cells_hold(tmp_path, optcourse, monkeypatch):
    monkeypatch.chdir(root := tiny.course(tmp_path))
    with (root / "nbgrader_config.py").open("a") as config:
        config.write(
            "c.CourseDirectory.directory_structure = "
            "'{assignment_id}/{nbgrader_step}/{student_id}'\n"
            "c.ClearSolutions.text_stub = 'IHRE ANTWORT'\n"
        )
    source = json.loads(json.dumps(tiny.SOURCES["one"])) | {"nbformat_minor": 4}
    source["cells"].append(tiny.task("picture", 4))
    for each in source["cells"]:
        del each["id"]
    save(root / "week1/source", source, "one.ipynb")
    stored = tiny.worked(root, "one")
    assert cell(stored, "why-double")["source"] == "IHRE ANTWORT" and "secret" not in json.dumps(
        stored
    )
    save(root / "week1/submitted/a", insert(stored, "picture", own("o<", "markdown")), "one.ipynb")
    optcourse("grade")
    assert [mark.score for mark in read(root)["a"].marks] == [3, 0, None]
    mark(root, "picture", "one", "week1", 4)
    assert totals(root) == {"a": 7}


def test_an_imported_student_has_their_name_in_the_gradebook(root, optcourse):
    download = root.parent / "download/Aa <b>A_7001_assignsubmission_file"
    save(download, tiny.worked(root, "one"), "one.ipynb")
    optcourse("import", download.parent)
    optcourse("grade")
    with book(root) as gradebook:
        (student,) = (each for each in gradebook.students if each.id not in "ab")
        assert (student.first_name, student.last_name) == ("Aa", "bA")
        assert student.submissions[0].timestamp is None


def test_each_weeks_tests_find_the_files_beside_their_own_source(tmp_path, optcourse, monkeypatch):
    monkeypatch.chdir(root := tiny.course(tmp_path, week1=["one"], week2=["two"]))
    with (root / "nbgrader_config.py").open("a") as config:
        config.write("c.Grader.jobs = 1\n")
    for week, name, factor in [("week1", "one", 2), ("week2", "two", 3)]:
        save(root / "source" / week, "factor = int(open('factor.txt').read())", "truth.py")
        save(root / "source" / week, str(factor), "factor.txt")
        test = "== 71 * __import__('truth').factor"
        edit(root / "source" / week / f"{name}.ipynb", f"== {71 * factor}", test)
        hand_in(root, "a", week, name)
    optcourse("grade")
    assert (totals(root, "week1"), totals(root, "week2")) == ({"a": 3}, {"a": 3})
