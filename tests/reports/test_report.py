"""The class report, read as a browser would read it."""

from dataclasses import replace
from html.parser import HTMLParser
from pathlib import Path

import pytest

from course_utils.grading.lateness import Lateness
from course_utils.grading.results import NotebookResult, Verdict
from course_utils.grading.standings import Mark, Standing
from course_utils.reports.report import write_report


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.words = set(), [], []
        self.feed(path.read_text(encoding="utf-8"))
        self.text = " ".join(self.words)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.words += data.split()

    def values(self, name):
        return [value for key, value in self.attributes if key == name]


def standing(student, score=80, written=None, mistakes=(), attention="", name="", **found):
    marks = [Mark("01", "huber_loss", False, 80, score), Mark("01", "why", True, 20, written)]
    verdicts = [Verdict("test", "huber_loss", "", 40, False, mistake=each) for each in mistakes]
    notebooks = [NotebookResult("01", verdicts=verdicts, **found)]
    return Standing(student, name, Path(student, "optimization"), marks, notebooks, attention)


@pytest.fixture
def report(tmp_path):
    def make(*standings):
        write_report({"week1": list(standings)}, tmp_path / "report.html", {("01", "why"): "1.A"})
        return Page(tmp_path / "report.html")

    return make


def test_rates_and_scores_leave_out_those_who_need_attention(report):
    page = report(
        standing("aaa", 80, written=15),
        standing("bbb", 40),
        standing("ccc", 0),
        standing("ddd", 80),
        standing("eee", 0, attention="01 is cut short."),
    )
    assert "5 submitted 1 with a total 3 with marks pending 1 in need of attention" in page.text
    assert "01 is cut short. eee" in page.text
    assert "4 students; median 60 and mean 50 of 80" in page.text
    assert "fully marked so far 1 student; median 95 " in page.text
    assert page.values("aria-label")[0].endswith(": 1, 0, 0, 0, 1, 0, 0, 2")
    assert "huber_loss 50% (2)" in page.text
    assert "1.A bbb , ccc , ddd 15 of 20" in page.text


def test_mistakes_count_once_a_student_and_the_commonest_is_first(report):
    page = report(
        standing("aaa", 0, mistakes=["wrong shape", "wrong shape"]),
        standing("bbb", 0, mistakes=["wrong sign", "wrong shape"]),
        standing("ccc", 0, mistakes=["", "wrong sign"]),
        standing("ddd"),
    )
    assert "huber_loss wrong sign 50% bbb , ccc huber_loss wrong shape 25% aaa Pass" in page.text


def test_an_exercise_that_many_leave_blank_comes_first(report):
    answered = {"file": "01.ipynb", "answers": {"huber_loss": "def", "why": "So."}}
    page = report(
        *(standing(f"b{n}", 0, file="01.ipynb", answers={"why": "So."}) for n in range(5)),
        *(standing(f"w{n}", 0, mistakes=["wrong sign"], **answered) for n in range(3)),
        standing("odd", 40, **answered),
        standing("right", **answered),
        standing("absent", 0),
    )
    assert "Who huber_loss Left blank. 45% 5 students" in page.text
    assert "wrong sign 27% w0 , w1 , w2 huber_loss Fails a test, with no diagnosis. 9%" in page.text


def test_each_assignment_has_its_own_report_without_those_excused(tmp_path):
    excused = replace(standing("bbb", 0), lateness=Lateness(excused=True))
    classes = {"week1": [standing("aaa", 80), excused], "week2": [standing("aaa", 40)]}
    assert "week2: 1 student" in write_report(classes, tmp_path / "report.html", {})
    page = Page(tmp_path / "report.html")
    first, second = page.text.split("Class report: week2")
    assert "mean 80 " in first and "mean 40 " in second
    assert len(set(page.values("id"))) == len(page.values("id"))


def test_a_large_class_is_folded_and_nobody_is_dropped(report):
    page = report(
        *(standing(f"s{n}", flags=[f"Flag {n}."], repairs=["Moved."]) for n in range(300))
    )
    assert "292 more" in page.text and "Flag 299. s299" in page.text
    assert "Moved. 300 students" in page.text


def test_users_text_stays_text_and_nothing_is_fetched(report):
    text = '"><script>alert(1)</script><img src=x>'
    page = report(
        standing("aaa", 0, name=text, mistakes=[text], flags=[text], repairs=[text]),
        standing("bbb", attention=text),
    )
    assert not page.tags & {"script", "img", "link"}
    assert all(link.startswith("#") for link in page.values("href"))
    assert page.text.count(text) == 8


def test_no_students_and_none_graded(report):
    assert "no submissions yet" in report().text
    page = report(standing("aaa", None, attention="Not graded yet."))
    assert "Not graded yet. aaa" in page.text and "svg" not in page.tags
