"""What lateness costs, under the course's settings and under nbgrader's."""

import pytest
from school import School, notebook, skip_grading, worksheet, write

from course_utils.course.errors import CourseError
from course_utils.grading import lateness
from course_utils.lms.granting import excuse, extend

HOUR = 3600
SCORES = {"01_first": 10.0, "02_second": 4.0}  # Of 20.
BY_DAY = "c.LateWork.percent_per_day = 10"
FULL = (BY_DAY, "c.LateWork.grace_hours = 1", "c.LateWork.cap_percent = 25")


@pytest.fixture
def school(tmp_path, monkeypatch):
    skip_grading(monkeypatch)
    return School(tmp_path, {"week1": (1, 2)})


def assess(school, hours, student="aaa"):
    return lateness.policy(school.course.one())(student, hours * HOUR, SCORES)


@pytest.mark.parametrize(
    ("settings", "hours", "penalty", "words"),
    [
        ((), 30, 0, "Handed in 1 day 6 hours late. Nothing is taken off."),
        (FULL, 0, 0, ""),
        (FULL, 1, 0, "1 hour late, within the grace period of 1 hour. Nothing is taken off."),
        (FULL, 25, 2, "1 day begun after the grace period of 1 hour × 10% = 10%. 10% of 20"),
        (FULL, 25.1, 4, "20% of 20 points is 4, which is taken off."),
        (FULL, 100, 5, "= 50%, capped at 25%. 25% of 20 points is 5"),
        ((BY_DAY,), 24 * 9, 14, "90% of 20 points is 18, which leaves no points."),
        (("c.LateWork.flat_percent = 5",), 100, 1, "a flat 5%"),
        (('c.LateSubmissionPlugin.penalty_method = "zero"',), 1, 14, "costs 14 of 14 points"),
    ],
)
def test_the_penalty_and_its_arithmetic(school, settings, hours, penalty, words):
    school.settings(*settings)
    found = assess(school, hours)
    assert found.penalty == pytest.approx(penalty) and words in found.arithmetic
    assert all(points <= SCORES[name] for name, points in found.penalties)


def test_a_plugin_in_the_course_folder(school):
    plugin = """from nbgrader.plugins import BasePlugin
class Hourly(BasePlugin):
    def late_submission_penalty(self, student_id, score, total_seconds_late):
        return total_seconds_late / 3600
"""
    write(school.root, {"hourly_penalty.py": plugin})
    school.settings('c.AssignLatePenalties.plugin_class = "hourly_penalty.Hourly"')
    assert dict(assess(school, 5).penalties) == {"01_first": 5, "02_second": 4}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (["c.LateWork.per_day = 10"], "is no setting"),
        (["c.LateWork.percent_per_day = -1"], "Mend c.LateWork"),
        (['c.AssignLatePenalties.plugin_class = "absent.Plugin"'], "cannot be loaded"),
        ([BY_DAY, 'c.LateSubmissionPlugin.penalty_method = "zero"'], "Remove one"),
    ],
)
def test_faulty_settings_stop_the_command(school, settings, message):
    school.settings(*settings)
    with pytest.raises(CourseError, match=message):
        assess(school, 0)


def test_an_extension_and_an_excuse(school):
    school.settings(BY_DAY)
    school.take({"aaa/x.ipynb": notebook(1), "bbb/x.ipynb": notebook(1)})
    week = school.course.one()
    for days, penalty in ((1, 4), (2.5, 0), (0, 6)):
        extend(week, "aaa", days)
        assert assess(school, 60).penalty == pytest.approx(penalty)
    excuse(week, "aaa", True)
    assert assess(school, 60).excused and not assess(school, 60, "bbb").excused
    for student, days in (("nobody", 1), ("aaa", -1), ("aaa", float("nan"))):
        with pytest.raises(CourseError):
            extend(week, student, days)


def test_canvas_late_mark_costs_the_flat_penalty_only(school):
    school.take({"aaa_LATE_401_10_x.ipynb": notebook(1), "bbb_402_11_x.ipynb": notebook(1)})

    def totals():
        return [(row["total"], row["late"], bool(row["note"])) for row in school.table()]

    assert totals() == [("10", "yes", False), ("10", "no", False)]
    school.settings(BY_DAY)
    assert totals()[0] == ("10", "yes", True)
    school.settings(BY_DAY, "c.LateWork.flat_percent = 15")
    assert totals() == [("7", "yes", False), ("10", "no", False)]
    extend(school.course.one(), "Aa A", 1)
    assert totals()[0] == ("10", "no", False)


@pytest.mark.parametrize(
    ("status", "total", "noted"),
    [
        ("Submitted for grading", "10", False),
        ("Submitted for grading - 2 hours 5 mins late", "8", False),
        ("Submitted for grading - 1 day 1 hour late - Graded", "6", False),
        ("Submitted for grading - Extension granted until: 3 March 2025", "10", False),
        ("Zur Bewertung abgegeben", "10", False),
        ("Zur Bewertung abgegeben - 2 Stunden zu spät", "10", True),
    ],
)
def test_moodles_lateness_comes_from_its_worksheet(school, status, total, noted):
    school.settings(BY_DAY)
    school.take({"Aa A_11_assignsubmission_file/x.ipynb": notebook(1)})
    assert "import Moodle's worksheet" in school.table()[0]["note"]
    table = worksheet(("11", "Aa A", "a@example.org", status))
    if total != "10":
        with pytest.raises(CourseError, match="has not been imported"):
            school.fill(table)
    school.take(table=table)
    (row,) = school.table()
    assert (row["total"], bool(row["note"])) == (total, noted)
    assert school.grades(table, "Grade") == [f"{total}.00"]
