"""Mark schemes as authors write them."""

import pytest
from coursework import ROOT

from course_utils.course import notebook
from course_utils.marking.rubric import Item, read_scheme, score


def read(lines, maximum=2, is_code=False):
    source = f"The model.\n\n=== BEGIN MARK SCHEME ===\n{lines}\n=== END MARK SCHEME ==="
    return read_scheme(source, maximum, is_code)


@pytest.mark.parametrize(
    "lines",
    [
        "- 1.5 points: first\n- 0.5 points: second",
        "* **1.5 pts** - first\n* **½ pt:** second",
        "1. (1,5 marks) first\n2. [1/2 mark] second",
        "1.5 Points for first\n\n+.5 point for second",
        "- first (1.5 points)\n- second: 0.5 points",
        "- 1.5 points: first\n- second",
        "  - 1.5 points: first\r\n  - 0.5 points: second\r",
        "-1.5 points: first\n-0.5 points: second",
    ],
)
def test_each_way_of_writing_gives_the_same_items(lines):
    scheme = read(lines)
    assert [(item.points, item.text) for item in scheme.items] == [(1.5, "first"), (0.5, "second")]
    assert scheme.model == "The model."


def test_further_lines_belong_to_their_item_or_are_remarks():
    scheme = read(
        "Be kind.\n\n- 2 points: a proof\n  that holds.\n  - Also by cases.\n- No essays."
    )
    assert [item.text for item in scheme.items] == ["a proof that holds. Also by cases."]
    assert scheme.items[0].told == "a proof that holds."
    assert "Be kind." in scheme.remarks and "No essays." in scheme.remarks


def test_items_within_an_item_that_have_points_take_its_place():
    items = read("- 2 points: both\n  - 1.5 points: first\n  - 0.5 points: second").items
    assert [item.points for item in items] == [1.5, 0.5]


def test_without_items_or_with_deductions_alone_one_item_gives_all():
    assert [item.points for item in read_scheme("The model.", 3).items] == [3]
    assert [item.points for item in read("- -0.5 points: a\n- Deduct 1 point for b").items] == [
        2,
        -0.5,
        -1,
    ]


def test_a_scheme_in_comments():
    scheme = "# === BEGIN MARK SCHEME ===\n# 1 point: b.\n# 1 point: c.\n# === END MARK SCHEME ==="
    scheme = read_scheme(f"a = 1\n### BEGIN SOLUTION\nb = 2\n{scheme}\n### END SOLUTION", 2, True)
    assert scheme.model == "b = 2" and [item.text for item in scheme.items] == ["b.", "c."]


def test_a_score_stays_between_nothing_and_all():
    items = [Item("a", 2, ""), Item("b", -1, "")]
    assert score(items, {"a": 0.5, "gone": 1}, 0.25, 2) == 1.25
    assert (score(items, {"b": 1}, 0, 2), score(items, {"a": 1}, 1, 2)) == (0, 2)


def test_the_shipped_schemes_add_up_and_fit_the_digit_keys():
    notebooks = [each for folder in (ROOT / "source").iterdir() for each in notebook.load(folder)]
    for cell in (cell for each in notebooks for cell in each.having("written")):
        items = read_scheme(cell.source, cell.points, cell.is_code).items
        assert 1 <= len(items) <= 9 and sum(item.points for item in items) == cell.points, cell.name
