"""Marks reach nbgrader's gradebook at once, and nothing is overwritten unseen."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from essays import (
    SCHEME,
    Marker,
    graded_class,
    hand_in,
    in_formgrader,
    new_course,
    recorded,
    source,
    standing,
    week,
)

from course_utils.course.errors import CourseError
from course_utils.grading import batch, gradebook
from course_utils.marking.desk import Desk

UNMARKED = None, True, None


@pytest.fixture
def course(tmp_path):
    return graded_class(tmp_path)


def sit(course, name="Aa A", **options):
    return Marker(Desk([course], name), name, **options)


def test_like_answers_come_in_a_row_and_looking_marks_nothing(course):
    marker = sit(course)
    names = [marker.answer["name"], *(marker.ask("go", step=1)["answer"]["name"] for _ in range(4))]
    assert abs(names.index("aaa") - names.index("ddd")) == 1
    assert names[-1] == "fff" and "eee" not in names
    assert marker.view["left"] == 5 and recorded(course, "aaa") == UNMARKED


def test_a_mark_is_in_the_gradebook_with_its_marker(course):
    view = sit(course).find("aaa").save(1, 3, comment="Think of $L$.")
    assert recorded(course, "aaa") == (1.5, False, "Think of $L$.")
    assert (view["left"], view["comments"]) == (4, ["Think of $L$."])
    assert sit(course, "Bb B").find("aaa").answer["made"]["marker"] == "Aa A"


def test_a_change_to_the_rubric_updates_each_answer_that_has_the_item(course):
    marker = sit(course)
    for student, items in {"aaa": (1, 2), "bbb": (2,), "ccc": (1,)}.items():
        marker.find(student).save(*items)
    in_formgrader(course, "ccc", 0.25)
    first, *rest = before = marker.rubric
    items = [first | {"points": 0.75}, *rest, {"id": "new", "points": -0.5, "text": "Too long."}]
    assert "1 score changed" in marker.ask("edit", rubric=before, items=items)["said"]
    marker.find("ddd").save(1, 4)
    assert [recorded(course, s)[0] for s in ("aaa", "bbb", "ccc", "ddd")] == [1.25, 0.5, 0.25, 0.25]

    marker.ask("edit", rubric=items, items=rest)
    assert recorded(course, "aaa")[0] == 0.5
    marker.ask("edit", rubric=rest, items=before)  # Undo brings back the item's ticks.
    assert recorded(course, "aaa")[0] == 1.5


def test_undo_goes_back_step_by_step_also_to_formgraders_mark(course):
    in_formgrader(course, "aaa", 0.25, "Hm.")
    marker = sit(course).find("aaa")
    id, stamps = marker.answer["id"], [marker.save(1)["saved"], marker.find("aaa").save(2)["saved"]]
    marker.ask("undo", id=id, stamp=stamps.pop())
    assert recorded(course, "aaa") == (1, False, None)
    marker.ask("undo", id=id, stamp=stamps.pop())
    assert recorded(course, "aaa") == (0.25, False, "Hm.")


def test_two_markers_are_led_to_different_answers_and_all_get_marked(course):
    def work(marker):
        saved = 0
        while marker.answer:
            saved += "saved" in marker.save(1) if marker.answer["pending"] else not marker.ask("go")
        return saved

    markers = sit(course), sit(course, "Bb B")
    assert markers[0].answer["id"] != markers[1].answer["id"]
    with ThreadPoolExecutor() as pool:
        assert sum(pool.map(work, markers)) == 5


def test_what_changed_meanwhile_is_shown_and_not_overwritten(course):
    first, second = sit(course).find("aaa"), sit(course, "Bb B").find("aaa")
    assert second.answer["held"] == {"marker": "Aa A", "lent": False}
    id, stamp = first.answer["id"], first.save(1)["saved"]
    assert second.save(2)["conflict"] == "mark" and recorded(course, "aaa")[0] == 1
    assert "saved" in second.save(2) and recorded(course, "aaa")[0] == 0.5
    assert first.ask("undo", id=id, stamp=stamp)["conflict"] and recorded(course, "aaa")[0] == 0.5

    first.find("bbb")
    in_formgrader(course, "bbb", 2)
    assert first.save(1)["conflict"] == "mark"
    assert (first.answer["score"], first.answer["made"]) == (2, None)

    stale = second.rubric
    first.ask("edit", rubric=first.rubric, items=first.rubric[:2])
    assert second.save(1)["conflict"] == "rubric"
    assert second.ask("edit", rubric=stale, items=[])["conflict"] == "edit"


def test_marks_survive_a_regrade_and_a_changed_answer_comes_back(course):
    marker = sit(course)
    marker.find("aaa").save(1, comment="Good.")
    marker.find("bbb").save(1, 2)
    marker.find("ccc")
    for student in ("bbb", "ccc", "late"):
        hand_in(
            course, student, "renamed.ipynb" if student == "ccc" else "steps.ipynb", why="Anew."
        )
    list(batch.grade([course], force=True))

    assert marker.save(1)["conflict"] == "answer" and recorded(course, "ccc") == UNMARKED
    assert recorded(course, "aaa") == (1, False, "Good.") and marker.find("late")
    assert marker.find("bbb").answer["pending"] and marker.answer["score"] == 1.5
    assert standing(course, "bbb").total is None
    marker.save(1, 2)
    assert standing(course, "bbb").total == 3.5


@pytest.fixture
def two_tests(tmp_path):
    """An exercise whose two tests are worth 2 points and 1, and a student with only a PDF."""
    course, stored = new_course(tmp_path), source()
    second = json.loads(json.dumps(stored["cells"][3]).replace("double-hidden", "double-hidden-2"))
    second["metadata"]["nbgrader"]["points"] = 1
    stored["cells"].insert(4, second)
    (course.folder("source") / "steps.ipynb").write_text(json.dumps(stored))
    course.folder("submitted", "aaa").mkdir(parents=True)
    (course.folder("submitted", "aaa") / "scan.pdf").write_bytes(b"%PDF-1.4")
    return week(tmp_path)


def test_code_is_marked_by_hand_then_confirmed_or_left_to_the_tests(two_tests):
    def by_hand(student="aaa"):
        with gradebook.opened(course.course) as book:
            cells = "double-hidden", "double-hidden-2"
            return [book.find_grade(c, "steps", "week1", student).manual_score for c in cells]

    course = two_tests
    hand_in(course, "bbb")
    list(batch.grade([course]))
    for question in (0, 1):
        sit(course, question=question).save()
    marker = sit(course, question=2)
    id, stamp = marker.answer["id"], marker.save(adjust=1.5, comment="By eye.")["saved"]
    assert by_hand() == [1, 0.5] and standing(course, "aaa").total == 1.5
    assert standing(course, "aaa").marks[0].comment == "By eye."
    marker.ask("undo", id=id, stamp=stamp)
    assert marker.view["left"] == 1 and standing(course, "aaa").total is None
    marker.save(adjust=1.5)

    (course.folder("submitted", "aaa") / "scan.pdf").unlink()
    hand_in(course, "aaa")
    in_formgrader(course, "bbb", 0.25, cell="double-hidden-2")
    hand_in(course, "bbb", double="def double(x):\n    return x * 2")
    list(batch.grade([course]))
    for question in (0, 1):
        sit(course, question=question).find("aaa").save()
    assert standing(course, "bbb").total is None
    marker = sit(course, question=2)
    marker.find("bbb").save(adjust=2.25)
    assert by_hand("bbb") == [None, 0.25] and standing(course, "bbb").total == 2.25

    marker.find("aaa")
    assert (marker.answer["score"], marker.answer["tested"]) == (1.5, 3)
    assert standing(course, "aaa").total is None
    stamp = marker.save(adjust=3)["saved"]
    assert by_hand() == [None, None] and standing(course, "aaa").total == 3
    marker.ask("undo", id=id, stamp=stamp)
    assert marker.answer["score"] == 1.5 and standing(course, "aaa").total is None


def test_marks_and_rubric_follow_a_notebook_to_another_assignment(course):
    marker = sit(course).find("aaa")
    marker.ask("edit", rubric=marker.rubric, items=marker.rubric[1:])
    marker.save(1)
    course.folder("source").rename(course.folder("source").with_name("week2"))
    moved = week(course.course.root)
    list(batch.grade([moved]))
    marker = sit(moved).find("aaa")
    assert len(marker.rubric) == 2 and marker.answer["made"]["ticks"] == {"scheme-2": 1}


def test_an_answer_in_another_file_is_offered_and_no_other_file_is(course):
    (course.folder("submitted", "fff") / "link.txt").symlink_to(course.course.root / "gradebook.db")
    marker = sit(course).find("fff")
    asked = marker.common | {"id": marker.answer["id"]}
    assert marker.answer["files"] == ["scan.pdf", "steps.ipynb"]
    assert "scan.pdf" in " ".join(marker.answer["notes"])
    assert marker.desk.file(asked | {"name": "scan.pdf"}) == b"%PDF-1.4"
    with pytest.raises(CourseError):
        marker.desk.file(asked | {"name": "../../../gradebook.db"})


def test_the_rubric_follows_the_source_until_marking_begins(course):
    def rewrite(words):
        path = course.folder("source") / "steps.ipynb"
        path.write_text(json.dumps(source(SCHEME.replace("its cost", words))))
        return sit(week(course.course.root))

    sit(course)
    marker = rewrite("its price")
    assert marker.rubric[2]["text"] == "its price." and not marker.save(3)["outdated"]
    marker = rewrite("something else")
    assert marker.rubric[2]["text"] == "its price." and marker.view["outdated"]


def test_bad_marks_are_refused(course):
    marker = sit(course).find("aaa")
    good = {"rubric": marker.rubric, "ticks": {}, "adjust": 0, "comment": ""}
    for bad in [
        {"ticks": {"none": 1}},
        {"ticks": {"scheme-1": 7}},
        {"adjust": float("nan")},
        {"comment": "x" * 20_000},
        {"marker": " "},
    ]:
        with pytest.raises(CourseError):
            marker.ask("save", **good | bad)
    assert recorded(course, "aaa") == UNMARKED


def test_before_grading_there_is_nothing_to_mark(tmp_path):
    with pytest.raises(CourseError, match="optcourse grade"):
        Desk([new_course(tmp_path)], "Aa A")
    assert not (tmp_path / "gradebook.db").exists()
