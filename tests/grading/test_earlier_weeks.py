"""An answer that calls the student's own helper from an earlier week, as their kernel lets it."""

import pytest
import tiny
from coursework import insert, limits, needs_confinement, own, points, save

from course_utils.course.folder import Course
from course_utils.grading import standings
from course_utils.grading.briefing import Briefing
from course_utils.grading.grade import grade_folder

CALLS = "def triple(x):\n    return earlier.times(x)"
TIMES = "def times(x):\n    return THREE * x"

# The cell that they added in week 1, its other files, and week 2's answer and other files.
CASES = {
    "a module": ("from mine import THREE", {"mine.py": "THREE = 3"}, CALLS, {}),
    "a package": ("from lib.mine import THREE", {"lib/mine.py": "THREE = 3"}, CALLS, {}),
    "a data file": ("THREE = np.loadtxt('data/n.txt')", {"data/n.txt": "3"}, CALLS, {}),
    "a notebook that runs a script": (
        "%run lib/all.ipynb",
        {"lib/all.ipynb": {"cells": [own("%run lib/mine")]}, "lib/mine.py": "THREE = 3"},
        CALLS,
        {},
    ),
    "a module of the same name in both weeks": (
        "from mine import THREE",
        {"mine.py": "THREE = 3"},
        "import mine\ndef triple(x):\n    y = earlier.times(x)\n    from mine import ONE\n"
        "    return ONE * mine.ONE * y",
        {"mine.py": "ONE = 1"},
    ),
    "imported by name": (
        "THREE = 3",
        {},
        "from course_utils.earlier import times\ndef triple(x):\n    return times(x)",
        {},
    ),
    "called from a module": (
        "THREE = 3",
        {},
        "from mine import triple",
        {"mine.py": f"from course_utils import earlier\n{CALLS}"},
    ),
}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return tiny.course(tmp_path_factory.mktemp("course"), week1=["one"], week2=["two"])


def first_week(root, added):
    return insert(tiny.worked(root, "one"), "setup", own(added), own(TIMES))


def second_weeks_points(root, folder, answer=CALLS, name="two.ipynb"):
    save(folder / "week2", tiny.worked(root, "two", answer), name)
    briefing = Briefing(Course.open(root).one("week2").notebooks, limits())
    return points(grade_folder(folder / "week2", briefing, [folder / "week1"])[0].result)


@pytest.mark.parametrize("case", CASES)
def test_the_helper_works_as_in_the_kernel(root, tmp_path, case):
    added, before, answer, now = CASES[case]
    for week, files in {"week1": before, "week2": now}.items():
        for name, content in files.items():
            save(tmp_path / week, content, name)
    save(tmp_path / "week1", first_week(root, added), "one.ipynb")
    assert second_weeks_points(root, tmp_path, answer) == 3


def test_an_old_copy_in_a_folder_does_not_take_the_notebooks_place(root, tmp_path):
    save(tmp_path / "week1", first_week(root, "THREE = 3"), "one.ipynb")
    save(tmp_path / "week1", first_week(root, "THREE = 0"), "old/one.ipynb")
    assert second_weeks_points(root, tmp_path) == 3


def test_an_earlier_weeks_module_does_not_hide_this_weeks(root, tmp_path):
    save(tmp_path / "week1", first_week(root, "THREE = 3"), "one.ipynb")
    save(tmp_path / "week1", "ONE = 0", "mine.py")
    save(tmp_path / "week2", "ONE = 1", "hw/lib/mine.py")
    answer = f"import sys\nsys.path.append('lib')\nfrom mine import ONE\n{CALLS} * ONE"
    assert second_weeks_points(root, tmp_path, answer, "hw/two.ipynb") == 3


@needs_confinement
def test_a_week_is_graded_again_once_its_helper_arrives(tmp_path, optcourse, monkeypatch):
    monkeypatch.chdir(root := tiny.course(tmp_path, week1=["one"], week2=["two"]))
    tiny.hand_in(root, "a", "week2", "two", CALLS)
    tiny.hand_in(root, "b", "week2", "two", "def triple(x):\n    return x")
    optcourse("grade")
    for student in "ab":
        save(root / "submitted" / student / "week1", first_week(root, "THREE = 3"), "one.ipynb")
    week = Course.open(root).one("week2")
    assert [each.total for each in standings.read(week)] == [None, 0]
    assert "a: 0 → 3, after a new submission for an earlier week" in optcourse("grade")
    assert [each.total for each in standings.read(week)] == [3, 0]
