"""Grades as our own tables: one assignment by exercise, and the semester by person."""

from dataclasses import replace

import pytest
from school import School, notebook, skip_grading, worksheet, write

from course_utils.course.errors import CourseError
from course_utils.grading.lateness import Lateness
from course_utils.lms.granting import excuse, extend
from course_utils.reports import lines

TEN, FOUR, SECOND_WEEK = notebook(1), notebook(1, 4), notebook(3, 4)
MOODLE = "{}_{}_assignsubmission_file/x.ipynb".format


@pytest.fixture
def school(tmp_path, monkeypatch):
    skip_grading(monkeypatch)
    return School(tmp_path)


def change_standings(monkeypatch, **changes):
    read = lines.standings_of
    monkeypatch.setattr(lines, "standings_of", lambda w: [replace(s, **changes) for s in read(w)])


def cells(rows, *headings):
    return [tuple(row[heading] for heading in headings) for row in rows]


def test_the_table_never_shows_a_missing_score_as_zero(school):
    school.take({"aaa/x.ipynb": TEN})
    school.take({"bbb_402_10_x.ipynb": notebook(1, None), "ccc_LATE_403_11_x.zip": b"cut"})
    school.table("week1")
    assert (school.desk / "out.csv").read_text(encoding="utf-8-sig").splitlines() == [
        "student,name,lms_id,status,total,maximum,late,hours_late,late_penalty,"
        "answer_1,answer_2,note",
        "aaa,,,graded,10,20,,,0,10,0,",
        "bbb-402,bbb,'402,pending,pending,20,no,,0,pending,0,",
        "ccc-403,ccc,'403,needs attention,needs attention,20,yes,,0,needs attention,"
        "needs attention,Refused.",
    ]


def test_lateness_and_the_graders_notes_reach_the_table(school, monkeypatch):
    school.take({"aaa/x.ipynb": TEN})
    late = Lateness(5400, (("01_first", 2),), True)
    change_standings(monkeypatch, lateness=late, notes=("Two copies.", "A limit."))
    found = cells(school.table("week1"), "total", "late", "hours_late", "late_penalty", "note")
    assert found == [("8", "yes", "1.5", "2", "Two copies. A limit.")]
    assert cells(school.table(), "week1", "note") == [("8", "week1: Two copies. A limit.")]


@pytest.mark.parametrize("text", ["=1+1", "007", "-2", "@a", "\t=1", "1e5", "may-12", "TRUE"])
def test_names_stay_text(school, monkeypatch, text):
    school.take({"aaa/x.ipynb": TEN})
    change_standings(monkeypatch, name=text)
    assert school.table("week1")[0]["name"] == school.table()[0]["name"] == f"'{text}"


def test_nothing_to_export(school):
    with pytest.raises(CourseError, match="no grades yet"):
        school.table()


def test_the_semester_has_a_row_for_each_person(school):
    school.take({f"{n}_{401 + i}_1{i}_x.ipynb": TEN for i, n in enumerate(["aaa", "bbb", "ccc"])})
    school.take({"renamed_401_20_x.ipynb": SECOND_WEEK, "ddd_404_21_x.ipynb": notebook(3, None)})
    excuse(school.course.one("week2"), "402", True)
    assert cells(school.table(), "student", "week1", "week2", "total", "maximum") == [
        ("aaa-401", "10", "4", "14", "30"),
        ("bbb-402", "10", "excused", "10", "20"),
        ("ccc-403", "10", "missing", "10", "30"),
        ("ddd-404", "missing", "pending", "pending", "30"),
    ]
    assert cells(school.table("week2"), "status", "total")[1] == ("excused", "excused")
    excuse(school.course.one("week2"), "bbb-402", False)
    assert school.table()[1]["week2"] == "missing"


def test_mail_in_a_later_week_is_the_same_students(school):
    school.take({"aaa_401_10_x.ipynb": TEN})
    school.take({MOODLE("Bb B", 12): TEN}, table=worksheet(("12", "Bb B", "b@example.org")))
    school.take({"aaa-401/x.ipynb": SECOND_WEEK})
    write(school.folder("bb-b-12", "week2"), {"x.ipynb": SECOND_WEEK})
    assert cells(school.table(), "total") == [("14",), ("14",)]
    assert school.table("week2")[0]["lms_id"] == "'401"


@pytest.mark.parametrize("upload", ["baa_401_10_x.ipynb", MOODLE("Aa B", 11)])
def test_a_student_whose_first_work_came_by_mail_has_one_row(school, upload):
    school.take({"Aa B/x.ipynb": TEN})
    school.take({upload: SECOND_WEEK})
    assert cells(school.table(), "total") == [("14",)]


def test_work_that_moved_in_from_another_week_keeps_its_row_in_the_lms(school, monkeypatch):
    school.take({"aaa_401_10_x.ipynb": TEN})
    write(school.folder("aaa-401", "week2"), {"x.ipynb": SECOND_WEEK})
    change_standings(monkeypatch, submitted=school.root / "absent")
    assert school.table("week2")[0]["lms_id"] == "'401"


def test_an_extension_for_one_member_is_the_teams(school):
    school.settings("c.LateWork.percent_per_day = 10")
    first = worksheet(("11", "Aa A", "a@x.org"), ("12", "Aa A", "b@x.org"))
    school.take({MOODLE("Aa A", 11): TEN, MOODLE("Aa A", 12): TEN}, table=first)
    extend(school.course.one("week2"), "a@x.org", 1)
    late = "Submitted for grading - 3 hours late"
    teams = worksheet(
        ("21", "Aa A", "a@x.org", late, "Red"), ("22", "Aa A", "b@x.org", late, "Tan")
    )
    school.take({MOODLE("Red", 1): SECOND_WEEK, MOODLE("Tan", 2): SECOND_WEEK}, table=teams)
    assert cells(school.table(), "lms_id", "week2") == [("a@x.org", "4"), ("b@x.org", "3")]


def test_a_moodle_student_keeps_their_folder_though_the_numbers_change(school):
    school.take({MOODLE("Aa A", 11): TEN, MOODLE("Bb B", 12): FOUR})
    school.take({MOODLE("Aa A", 12): SECOND_WEEK, MOODLE("Bb B", 11): notebook(3, 0)})
    rows = school.table()
    assert cells(rows, "student", "total") == [("aa-a-11", "14"), ("bb-b-12", "4")]
    assert school.students() == ["aa-a-11", "bb-b-12"] and "by name alone" in rows[0]["note"]


@pytest.mark.parametrize("together", [True, False])
def test_moodle_namesakes_and_a_new_name_are_settled_by_the_worksheets(school, together):
    weeks = [
        [("11", "Aa A", "a@x.org", TEN), ("12", "Aa A", "b@x.org", FOUR)],
        [("21", "Aa A", "b@x.org", notebook(3, 0)), ("22", "Aa Z", "A@x.org", SECOND_WEEK)],
    ]
    tables = [worksheet(*(row[:3] for row in rows)) for rows in weeks]
    for rows, table in zip(weeks, tables, strict=True):
        download = {MOODLE(name, number): data for number, name, _, data in rows}
        school.take(download, table=table if together else None)
    for table in [] if together else tables:
        school.take(table=table)
    found = cells(school.table(), "lms_id", "total", "note")
    assert sorted(found) == [("a@x.org", "14", ""), ("b@x.org", "4", "")]
    assert len(school.students()) == (2 if together else 4)


def test_a_teams_week_counts_for_each_member(school):
    school.take({MOODLE("Aa A", 11): TEN, MOODLE("Bb B", 12): FOUR})
    members = [("21", "Aa A", "a@x.org", "", "Red"), ("22", "Bb B", "b@x.org", "", "Red")]
    school.take({MOODLE("Red", 11): SECOND_WEEK}, table=worksheet(*members))
    assert cells(school.table(), "student", "name", "total") == [
        ("aa-a-11", "Aa A", "14"),
        ("bb-b-12", "Bb B", "8"),
    ]
    excuse(school.course.one("week2"), "Bb B", True)
    assert cells(school.table(), "week2") == [("4",), ("excused",)]


def test_another_weeks_worksheet_imports_nothing(school):
    with pytest.raises(CourseError, match="another assignment's. Nothing was imported"):
        school.take({MOODLE("Aa A", 11): TEN}, table=worksheet(("21", "Aa A")))
    assert not (school.root / "submitted").exists()
