"""Due dates, against times with and without a zone."""

from datetime import datetime

import pytest
from school import School, notebook, skip_grading

from course_utils.course.errors import CourseError
from course_utils.grading import gradebook
from course_utils.lms.deadlines import set_due

DOWNLOAD = {"Opt_aaa_attempt_2027-03-01-23-30-00_x.ipynb": notebook(1)}
NEW_YORK = "America/New_York"


@pytest.fixture
def school(tmp_path, monkeypatch):
    skip_grading(monkeypatch)
    return School(tmp_path)


def due_date(school, week="week1"):
    with gradebook.opened(school.course) as book:
        return book.find_assignment(week).duedate


def test_local_times_take_the_zone_of_the_due_date_whichever_comes_first(school):
    school.settings("c.LateWork.percent_per_day = 10")
    school.take(DOWNLOAD)
    with gradebook.opened(school.course) as book:
        book.update_or_create_assignment("week1", duedate="2027-03-02 04:59:00 UTC")
    assert "may be hours off" in school.table("week1")[0]["note"]

    school.take({"bbb/x.ipynb": notebook(1), "bbb/timestamp.txt": "2027-03-01 12:00:00 UTC"})
    for zone in ("UTC", NEW_YORK):  # The first is a mistake.
        set_due(school.course.one("week1"), "2027-03-01 23:59", zone)
    assert due_date(school) == datetime(2027, 3, 2, 4, 59, 59)
    assert school.table("week1")[0]["note"] == ""
    assert (
        "no zone"
        not in school.take({"Opt_ccc_attempt_2027-03-01-23-30-00_x.ipynb": notebook(1)})[0]
    )
    assert school.time("aaa") == school.time("ccc") == datetime(2027, 3, 2, 4, 30)
    assert school.time("bbb") == datetime(2027, 3, 1, 12)

    set_due(school.course.one("week2"), "2027-03-15 12:00:00", None)
    assert due_date(school, "week2") == datetime(2027, 3, 15, 16)  # In summer time.


@pytest.mark.parametrize(
    ("time", "zone", "message"),
    [
        ("2027-03-01 23:59", None, "Pass --zone"),
        ("2027-03-01 23:59", "America", "Pass --zone"),
        ("2027-03-01 23:59", "-0500", "Pass --zone"),
        ("2027-03-01", NEW_YORK, "not a date and a time"),
        ("2027-02-30 23:59", NEW_YORK, "not a date and a time"),
        ("2027-03-01 23:59:00 UTC", NEW_YORK, "not a date and a time"),
    ],
)
def test_what_is_no_due_date(school, time, zone, message):
    with pytest.raises(CourseError, match=message):
        set_due(school.course.one("week1"), time, zone)
