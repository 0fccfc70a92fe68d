"""An assistant's share goes out as one file, and comes back without overwriting anything."""

import json
import re

import pytest
from essays import ANSWERS, Marker, graded_class, in_formgrader, recorded

from course_utils.course.errors import CourseError
from course_utils.marking import shares
from course_utils.marking.desk import Desk


@pytest.fixture
def course(tmp_path):
    return graded_class(tmp_path)


def lend(course, name="Bb B", **options):
    out = course.course.root / "share.html"
    shares.lend([course], name, out, **options)
    return json.loads(re.search(r'id="share">(.*?)</script>', out.read_text("utf-8"))[1])


def hand_back(course, share, item="scheme-1", at=1.0, **changes):
    marks = [
        {key: answer[key] for key in ("id", "stamp", "digest")}
        | {"question": question["id"], "ticks": {item: 1}, "adjust": 0, "comment": "So.", "at": at}
        | changes
        for question in share["questions"]
        for answer in question["answers"]
    ]
    (path := course.course.root / "back.json").write_text(json.dumps(share | {"marks": marks}))
    return shares.merge([course], path)


def ids(share):
    return {answer["id"] for question in share["questions"] for answer in question["answers"]}


def test_shares_do_not_overlap_name_no_one_and_are_passed_over(course):
    first, second = lend(course, only=["a"], most=3), lend(course, "Cc C", only=["why"])
    assert (len(ids(first)), len(ids(second)), len(ids(first) | ids(second))) == (3, 1, 4)
    assert not re.search(r"\b(aaa|bbb|ccc|ddd|renamed)\b", json.dumps([first, second]))
    assert ids(lend(course, only=["Question A"])) == ids(first)  # A lost file is replaced.
    with pytest.raises(CourseError, match="Nothing is left"):
        lend(course, "Dd D", only=["a"])
    with pytest.raises(CourseError, match=r"Choose from why \(Question A\)"):
        lend(course, only=["z"])
    marker = Marker(Desk([course], "Aa A"))
    assert marker.answer["name"] == "fff" and marker.view["lent"] == 4
    assert marker.save()["answer"] is None


def test_merging_twice_is_harmless_and_the_latest_correction_counts(course):
    share = lend(course, only=["a"])
    assert hand_back(course, share) == "Took 4 marks by Bb B."
    assert "4 had been taken" in hand_back(course, share)
    hand_back(course, share, "scheme-2", at=2.0)
    hand_back(course, share)
    assert recorded(course, "aaa") == (0.5, False, "So.")


def test_conflicts_are_listed_and_the_rest_is_taken(course):
    share = lend(course, only=["a"])
    in_formgrader(course, "aaa", 2)
    result = course.folder("autograded", "ccc") / "result.json"
    result.write_text(result.read_text().replace(ANSWERS[7], "Anew."))
    with pytest.raises(CourseError) as refusal:
        hand_back(course, share)
    assert "Took 2 marks" in str(refusal.value)
    assert "(aaa): Bb B gave 1 (“So.”), but meanwhile Formgrader gave 2." in str(refusal.value)
    assert "(ccc): Bb B gave 1 (“So.”), but the answer has changed" in str(refusal.value)
    assert [recorded(course, each)[0] for each in ("aaa", "bbb", "ccc")] == [2, 1, None]
    assert Marker(Desk([course], "Aa A")).view["lent"] == 0


def test_a_wrong_file_changes_nothing(course):
    share = lend(course)
    with pytest.raises(CourseError, match="Hand back"):
        shares.merge([course], course.course.root / "share.html")
    with pytest.raises(CourseError, match="nothing was changed"):
        hand_back(course, share, ticks=5)
    with pytest.raises(CourseError, match="deleted"):
        hand_back(course, share, "no such item")
    assert recorded(course, "aaa")[0] is None
