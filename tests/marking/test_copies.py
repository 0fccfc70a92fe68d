"""Copies are named, and answers that are alike by nature are not."""

import random

import pytest
from coursework import BANK, NOTEBOOKS
from essays import ANSWERS, graded_class
from written import INDEPENDENT, reworded

from course_utils.marking import copies
from course_utils.marking.copies import MODEL
from course_utils.reports.copies import write_copies


def named(texts, quoted=frozenset(), teams=None):
    return [[(m.student, m.other) for m in group] for group in copies.groups(texts, quoted, teams)]


@pytest.mark.parametrize("answers", INDEPENDENT.values(), ids=INDEPENDENT)
def test_independent_answers_name_no_one_and_a_disguised_copy_is_found(answers):
    texts = {f"s{number}": text for number, text in enumerate(answers)}
    assert named(texts) == []
    assert named(texts | {"x": reworded(answers[0], 0.1, random.Random(0))}) == [[("s0", "x")]]


def test_a_copy_within_a_longer_answer_is_found():
    assert named({"a": ANSWERS[0], "b": f"{ANSWERS[2]} {ANSWERS[0].upper()}"}) == [[("a", "b")]]


def test_teammates_quotations_and_formulas_are_no_copies():
    same = dict.fromkeys("abc", ANSWERS[0])
    assert named(same, teams=dict.fromkeys("abc", "team")) == []
    assert named(same, teams=dict.fromkeys("ab", "team")) == [[("a", "c"), ("b", "c")]]
    assert named(same, set(copies.runs_of(copies.words(ANSWERS[0])))) == []
    assert named(dict.fromkeys("ab", f"$$\\text{{{ANSWERS[0]}}}$$")) == []


def test_those_with_the_model_answer_stand_beside_it():
    assert named(dict.fromkeys([MODEL, "a", "b"], ANSWERS[0])) == [[("a", MODEL), ("b", MODEL)]]


@pytest.mark.parametrize("notebook", NOTEBOOKS, ids=lambda each: each.name)
def test_published_code_is_named_and_other_right_code_is_not(notebook):
    ours = {cell.name: cell.source.replace(" = ", "=") for cell in notebook.having("answer")}
    assert len(copies.published(notebook, ours)) == len(ours)
    rng = random.Random(0)
    right = {name: [BANK[key] for key in BANK if key.startswith(f"{name}__right")] for name in ours}
    for _ in range(50):
        own = {name: rng.choice(choices) for name, choices in right.items() if choices}
        shortest = min(ours, key=lambda name: len(ours[name]))
        assert not copies.published(notebook, own | {shortest: ours[shortest]})


def test_the_command_shows_the_evidence_and_changes_no_grade(tmp_path):
    course = graded_class(tmp_path)
    result = course.folder("autograded", "ddd") / "result.json"
    result.write_text(result.read_text().replace("That is all.", "<script>"))
    before = (tmp_path / "gradebook.db").read_bytes()
    summary = write_copies([course], tmp_path / "copies.html")
    page = (tmp_path / "copies.html").read_text("utf-8")
    assert "aaa, ddd: week1 (Question A)" in summary and "bbb" not in summary + page
    assert page.count("<mark>Backtracking only ever") == 2 and "<script>" not in page
    assert (tmp_path / "gradebook.db").read_bytes() == before
