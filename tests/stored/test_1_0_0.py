"""A course folder that version 1.0.0 made, imported, graded and marked: see make_1_0_0.py."""

import csv
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from coursework import book, needs_confinement

from course_utils import cli
from course_utils.authoring import build, files
from course_utils.course.folder import Course

pytestmark = needs_confinement


@pytest.fixture
def course(tmp_path, monkeypatch):
    shutil.unpack_archive(Path(__file__).with_name("course-1.0.0.tar.xz"), tmp_path, filter="data")
    monkeypatch.chdir(tmp_path / "course")
    return tmp_path / "course"


def optcourse(*args):
    assert cli.main([*args]) == 0


def totals(name):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return {row["student"]: (row["total"], row["late"]) for row in csv.DictReader(file)}


def test_it_keeps_its_totals_marks_and_notebooks_through_an_upgrade_and_a_regrade(course, capsys):
    sources = files.files_in(course / "source")
    optcourse("upgrade")
    assert "so that no grade changes (5)" in capsys.readouterr().out
    assert files.files_in(course / "source") == sources
    assert Course.open(course).limits.seconds == 6

    optcourse("import", str(next(course.glob("imported/downloads/*.zip"))))
    optcourse("grade")
    optcourse("export", "-o", "now.csv")
    assert totals("now.csv") == totals("grades.csv") and totals("now.csv")["bbb-102"][0] == "20.75"
    assert "Say what" in next(course.glob("feedback/bbb-102/optimization/01*")).read_text("utf-8")
    with book(course) as gradebook:
        assert gradebook.find_submission("optimization", "bbb-102").score == 20.75


def test_its_source_is_released_and_its_worked_notebooks_run_on_the_new_handout(course):
    """In an ASCII locale, without nbgrader, and with CVXOPT for notebook 4 alone."""
    build.renew_release(Course.open(course).one())
    optcourse("handout", "-o", "handout.zip")
    shutil.unpack_archive("handout.zip", course.parent / "home")
    folder = course.parent / "home/optimization"
    shutil.copytree(course / "submitted/aaa-101/optimization", folder, dirs_exist_ok=True)
    program = """
import json, pathlib, sys, course_utils
sys.modules.update(nbgrader=None, cvxopt=None)
assert pathlib.Path(course_utils.__file__).parents[1].samefile('.')
for number in '12354':
    if number == '4':
        del sys.modules['cvxopt']
    namespace = {'__name__': '__main__'}
    for cell in json.loads(next(pathlib.Path().glob(f'0{number}*')).read_bytes())['cells']:
        if cell['cell_type'] == 'code' and cell['id'] != 'find-the-bug':
            exec(''.join(cell['source']), namespace)
"""
    locale = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    done = subprocess.run(
        [sys.executable, "-c", program],
        cwd=folder,
        env=os.environ | locale | {"PYTHONIOENCODING": "utf-8"},
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("passes.") == 22 and done.stdout.count("checks pass") == 5
    assert not any(line.strip()[:1] in ("✗", "○") for line in done.stdout.split("\n"))
