"""The challenges: a plain answer earns part of the points, and several ideas earn them all."""

import re
from functools import cache
from pathlib import Path

import pytest
from bank import ALL

from course_utils import guard, lessons
from course_utils.checks import CheckFailed, check
from course_utils.course.notebook import load
from course_utils.reference.testing import assert_level

pytestmark = pytest.mark.filterwarnings("ignore")

NOTEBOOKS = load(Path(__file__).parents[2] / "source/optimization")
HOME = {name: notebook for notebook in NOTEBOOKS for name in notebook.exercises}
CHALLENGES = {
    module.practice.name: module.practice
    for module in lessons.modules("challenge")
    if module.EXERCISES[0].name in HOME
}
ANSWERS = [answer for answer in ALL if answer.exercise in CHALLENGES]
each_challenge = pytest.mark.parametrize("name", CHALLENGES)


@cache
def solved(name):
    namespace = {"__name__": "__main__"}
    for cell in HOME[name].having("setup", "answer"):
        exec(cell.source, namespace)
    return namespace


def defining(answer):
    exec(answer.source, namespace := dict(solved(answer.exercise)))
    return namespace


def textbook(name):
    (answer,) = [each for each in ANSWERS if each.name.startswith(f"{name}__wrong_textbook")]
    return answer


def listed_levels(answer):
    return [int(level) for level in re.search(r"Levels:([ \d]*)", answer.mistake)[1].split()]


def test_each_notebook_has_one():
    assert sorted(HOME[name].name for name in CHALLENGES) == [each.name for each in NOTEBOOKS]


@each_challenge
def test_the_bank_has_a_textbook_answer_with_part_of_the_points_and_three_ideas_with_all(name):
    assert listed_levels(textbook(name)) == [1]
    assert sum(each.is_right for each in ANSWERS if each.exercise == name) >= 3


@pytest.mark.parametrize("answer", [a for a in ANSWERS if not a.is_right], ids=lambda a: a.name)
def test_a_partial_answer_earns_just_its_levels(answer):
    namespace, earned = defining(answer), []
    hidden = [cell for cell in HOME[answer.exercise].tests(answer.exercise) if cell.is_hidden]
    for level, cell in enumerate(hidden, 1):
        try:
            exec(cell.source, dict(namespace))
        except AssertionError, ValueError:
            continue
        earned.append(level)
    assert earned == listed_levels(answer)


@pytest.mark.parametrize("answer", [a for a in ANSWERS if a.is_right], ids=lambda a: a.name)
def test_a_good_idea_does_not_owe_its_points_to_the_seed(answer):
    challenge, function = CHALLENGES[answer.exercise], defining(answer)[answer.exercise]
    for seed in (1, 2):
        for level in range(1, len(challenge.levels) + 1):
            assert_level(function, challenge, level, seed)


@each_challenge
def test_the_task_lists_the_levels_with_their_points(name):
    notebook = HOME[name]
    (task,) = [notebook.question(cell) for cell in notebook.having("answer") if cell.name == name]
    listed = re.findall(r"(?m)^\| \d .* ([\d.]+) \|$", task.source)
    assert list(map(float, listed)) == [c.points for c in notebook.tests(name) if c.is_hidden]
    assert len(listed) == len(CHALLENGES[name].levels)


@each_challenge
def test_the_scoreboard_goes_on_after_a_failure(name, capsys):
    CHALLENGES[name].scoreboard(defining(textbook(name))[name])
    _, first, second, *rest = capsys.readouterr().out.split("Level ")
    assert "✓" in first and "✗" not in first and "✗" in second and rest


def test_the_call_that_a_failed_check_shows_starts_with_a_whole_budget():
    namespace = defining(textbook("reach_target"))
    with pytest.raises(CheckFailed) as failure:
        check(namespace["reach_target"])
    call = re.search(r"(?s)reach_target\(.*\n    \)", str(failure.value))[0]
    assert (
        eval(call, namespace | {"reach_target": solved("reach_target")["reach_target"]}).size == 20
    )
    with pytest.raises(guard.Setback, match="more than its 100 evaluations"):
        eval(call, namespace)


@pytest.mark.parametrize(("level", "problem"), [(0, 1), (4, 1), (1, 0), (1, 2)])
def test_a_practice_problem_that_does_not_exist_is_refused(level, problem):
    with pytest.raises(ValueError, match="must be one of 1 to"):
        CHALLENGES["reach_target"].arguments(level, problem)
