"""Two weeks with a second attempt, from each system's download to what goes back to it."""

import io
import zipfile

import nbformat
import pytest
from coursework import needs_confinement
from school import School, gradebook, notebook, worksheet, zipped

from course_utils.cli import main

pytestmark = needs_confinement

BRIGHTSPACE = "35003-46000 - Cc C - Mar {}, 2025 947 PM/x.ipynb".format


@pytest.fixture
def school(tmp_path, monkeypatch):
    school = School(tmp_path, {"week1": (1,), "week2": (3,)})
    school.settings(
        "c.Grader.jobs = 1", "c.LateWork.flat_percent = 10", "c.LateWork.percent_per_day = 20"
    )
    monkeypatch.chdir(school.root)
    return school


def returned(*options):
    assert main(["feedback", "-o", "back.zip", *options]) == 0
    with zipfile.ZipFile("back.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_canvas(school, capsys):
    first = {"aaa_401_10_x.ipynb": notebook(1, 0), "aaa_401_11_notes.pdf": b"%PDF"}
    second = {"b_2024_LATE_402_12_x.zip": zipped({"x.ipynb": notebook(1)})}
    school.take(first | second)
    school.take({"aaa_401_20_x-1.ipynb": notebook(1, 4)} | second)
    school.take({"aaa_LATE_401_30_x-2.ipynb": notebook(3)})
    assert main(["grade", "--no-feedback"]) == 0
    assert main(["feedback", "-o", "back.zip"]) == 1
    assert "one of week1, week2" in capsys.readouterr().err

    files = returned("--assignment", "week1")
    assert list(files) == ["aaa_401_20_feedback.ipynb", "b2024_402_12_feedback.zip"]
    opened = nbformat.reads(files["aaa_401_20_feedback.ipynb"].decode(), as_version=4)
    assert "4 of 10" in opened.cells[0].source and "late" not in opened.cells[0].source
    with zipfile.ZipFile(io.BytesIO(files["b2024_402_12_feedback.zip"])) as inner:
        page = inner.read("feedback.html").decode()
    assert "10% of 10 points is 1" in page and "aaa-401" not in page and "answer_3" not in page
    text = gradebook("Week 1", "Week 2")
    assert school.grades(text, "Week 1 (5501)") == ["8.00", "18.00", ""]
    assert school.grades(text, "Week 2 (5502)") == ["18.00", "", ""]

    assert main(["extend", "Aa A", "1", "--assignment", "week2"]) == 0
    assert main(["excuse", "402", "--assignment", "week2"]) == 0
    assert school.grades(text, "Week 2 (5502)") == ["20.00", "EX", ""]
    school.take({"aaa_401_40_x-3.ipynb": notebook(1)})
    assert list(returned("--assignment", "week1")) == ["b2024_402_12_feedback.zip"]
    assert "Left out (1):\n  aaa-401" in capsys.readouterr().out


def test_moodle_and_brightspace(school):
    late = "Submitted for grading - 2 hours late"
    table = worksheet(("11", "Aa A", "a@x.org", late, "Red"), ("12", "Bb B", "", late, "Red"))
    school.take({"Red_12_assignsubmission_file/x.ipynb": notebook(1)}, table=table)
    school.take({BRIGHTSPACE(3): notebook(3, 0), BRIGHTSPACE(4): notebook(3, 4)})
    assert main(["grade", "--no-feedback"]) == 0

    ((name, page),) = returned("--assignment", "week1").items()
    assert name == "Red_12_assignsubmission_file/feedback.html"
    assert "Handed in 2 hours late: 1 day begun × 20%" in page.decode()
    assert school.grades(table, "Grade") == ["16.00", "16.00"]

    assert list(returned("--assignment", "week2")) == ["35003-46000 - Cc C/feedback.html"]
    column = "Week 2 Points Grade <Numeric MaxPoints:5>"
    assert school.grades(f"Username,Last Name,First Name,{column}\n#c,C,Cc,\n", column) == ["2.00"]
    assert "week2 has no due date" in school.table("week2")[0]["note"]
