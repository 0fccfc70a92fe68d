"""What a student gets back, and when they get nothing."""

import shutil
from dataclasses import replace

import pytest
from essays import PIXEL, Marker, graded_class, hand_in, in_formgrader, standing
from nbgrader.auth import Authenticator
from nbgrader.exchange import default as exchange

from course_utils.course.errors import CourseError
from course_utils.grading.lateness import Lateness
from course_utils.grading.results import Verdict
from course_utils.marking.desk import Desk
from course_utils.reports import feedback
from course_utils.reports.feedback_content import Feedback


@pytest.fixture
def course(tmp_path):
    return graded_class(tmp_path)


def pages(course, student):
    return {p.stem: p.read_text("utf-8") for p in course.folder("feedback", student).glob("*.html")}


def test_the_items_that_applied_are_shown_and_no_others(course):
    Marker(Desk([course], "Aa A")).find("aaa").save(1, adjust=-0.25, comment="Think of $L$.")
    told = Feedback(course, standing(course, "aaa"))
    page, text = told.page(), told.text()
    assert "can only shrink" in page and "Think of <math" in page and PIXEL in page
    assert "2.75 of 5 points, with 1 still to be marked" in page
    assert "(+1) the step $\\alpha$ can only shrink. (−0.25) Adjusted by the marker. Think" in text
    for secret in ["vague hint", "lets it grow", "timid start", "double(73)", "<script"]:
        assert secret not in page + text

    in_formgrader(course, "aaa", 2)
    assert "can only shrink" not in Feedback(course, standing(course, "aaa")).page()


def test_denials_diagnoses_and_lateness_are_spelt_out(course):
    found = standing(course, "eee")
    message = "double: the sign is wrong.\nTry it:\n    double(3) < 0"
    verdict = Verdict("double-check", "double", "", 2, False, message, "the sign")
    found.notebooks[0] = replace(found.notebooks[0], verdicts=[verdict], denials=["No network."])
    late = Lateness(60, (("steps", 0.5),), True, "One day at 10% is 0.5 points.")
    page = Feedback(course, replace(found, lateness=late)).page()
    assert "the sign is wrong.<pre>Try it:\n    double(3) &lt; 0</pre>" in page
    assert "No network." in page and "One day at 10%" in page
    assert "2 − 0.5 for lateness = 1.5 of 5 points" in page


def test_only_a_page_that_would_change_is_rendered(course, monkeypatch):
    feedback.write_all(course)
    rendered, render = [], Feedback.page
    monkeypatch.setattr(
        Feedback, "page", lambda *a: rendered.append(a[0].standing.student) or render(*a)
    )
    times = {path: path.stat().st_mtime_ns for path in course.course.root.glob("feedback/*/*/*")}
    feedback.write_all(course)
    assert not rendered and times == {path: path.stat().st_mtime_ns for path in times}
    in_formgrader(course, "bbb", 1)
    feedback.write_all(course)
    assert rendered == ["bbb"]

    marker = Marker(Desk([course], "Aa A")).find("aaa")
    marker.save(1)
    feedback.write_all(course)
    reworded = [item | {"text": "Other words."} for item in marker.rubric]
    marker.ask("edit", rubric=marker.rubric, items=reworded)
    feedback.write_all(course)
    assert rendered == ["bbb", "aaa", "aaa"] and "Other words." in pages(course, "aaa")["steps"]


def test_a_stale_result_loses_its_page(course):
    feedback.write_all(course)
    hand_in(course, "aaa", why="Anew.")
    assert "aaa: " in feedback.write_all(course)
    assert not pages(course, "aaa") and pages(course, "bbb")
    with pytest.raises(CourseError, match="optcourse grade"):
        Feedback(course, standing(course, "aaa")).page()


@pytest.mark.parametrize("graded", ["renamed.ipynb", "work/steps.ipynb"])
def test_all_pages_arrive_through_the_exchange(course, tmp_path, graded):
    found = standing(course, "ccc")
    found.notebooks[0].file = graded
    (found.submitted / "work").mkdir()
    (found.submitted / "renamed.ipynb").rename(found.submitted / graded)
    (found.submitted / "Untitled.ipynb").write_text("{}")
    (found.submitted / "submission_secret.txt").write_text("5ec2e7")
    feedback.write(course, found)

    time = "2027-01-01 12:00:00.000000 UTC"
    shutil.copytree(found.submitted, tmp_path / f"cache/course/ccc+week1+{time}")
    (tmp_path / "exchange/course").mkdir(parents=True)
    directory = course.course.directory
    directory.assignment_id, directory.student_id = "week1", "ccc"
    places = {name: str(tmp_path / name) for name in ("cache", "assignment_dir")}
    settings = {"coursedir": directory, "root": str(tmp_path / "exchange"), **places}
    exchange.ExchangeReleaseFeedback(**settings).start()
    exchange.ExchangeFetchFeedback(**settings).start()

    fetched = [p.read_text("utf-8") for p in tmp_path.glob("assignment_dir/week1/feedback/*/*")]
    assert len(fetched) == len(list(found.submitted.glob("*.ipynb")))
    assert sum("Adding momentum" in page for page in fetched) == 1
    (listed,) = exchange.ExchangeList(
        cached=True, authenticator=Authenticator(), **settings
    ).start()
    assert listed["submissions"][0]["has_local_feedback"]
