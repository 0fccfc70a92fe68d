"""The challenges: a plain answer earns part of the points, and several ideas earn them all."""

import re
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from bank import ALL

from course_utils import guard, lessons
from course_utils.checks import CheckFailed, check, failure
from course_utils.course.notebook import load
from course_utils.reference import solve_dual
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


def earned_levels(name, function):
    earned = []
    for level, cell in enumerate([cell for cell in HOME[name].tests(name) if cell.is_hidden], 1):
        try:
            exec(cell.source, solved(name) | {name: function})
        except AssertionError, ValueError:
            continue
        earned.append(level)
    return earned


@pytest.mark.parametrize("answer", [a for a in ANSWERS if not a.is_right], ids=lambda a: a.name)
def test_a_partial_answer_earns_just_its_levels(answer):
    function = defining(answer)[answer.exercise]
    assert earned_levels(answer.exercise, function) == listed_levels(answer)


@cache
def optimum(rows, nu):
    X = np.array(rows)
    return -np.sum((solve_dual(X / np.abs(X).max(), nu) @ X) ** 2) / 2


def breaches(X, nu, w, xi, rho, alpha):
    """Return by how much a claim breaks each condition, without units."""
    cap, room, slack = 1 / (len(X) * nu), (X @ w - rho + xi) / rho, xi / rho
    primal, dual = w @ w / 2 - rho + cap * xi.sum(), -np.sum((alpha @ X) ** 2) / 2
    best = optimum(tuple(map(tuple, X)), nu)
    return {
        "slack": -slack,
        "room": -room,
        "price": -alpha,
        "cap": alpha - cap,
        "low sum": 1 - alpha.sum(),
        "high sum": alpha.sum() - 1,
        "gap": abs(primal - dual) / rho,
        "primal value": abs(primal / best - 1),
        "dual value": abs(dual / best - 1),
        "w": np.linalg.norm(w - alpha @ X) / np.linalg.norm(w),
        "priced room": abs(alpha * room),
        "priced slack": abs((cap - alpha) * slack),
        "normal price": alpha * (room - slack > 1e-6),
        "normal slack": slack * (room - slack > 1e-6),
        "outlier's price": (cap - alpha) * (room - slack < -1e-6),
        "outlier's slack": room * (room - slack < -1e-6),
    }


FEASIBLE = ["slack", "room", "price", "cap", "low sum"]
TABLE = ["normal price", "normal slack", "outlier's price", "outlier's slack"]


@pytest.mark.parametrize(
    "conditions",
    [
        [*FEASIBLE, "gap"],  # A sum above 1 opens the gap.
        [*FEASIBLE, "primal value", "dual value"],
        [*FEASIBLE, "high sum", "w", "priced room", "priced slack"],
        [*FEASIBLE, "high sum", "w", *TABLE],
    ],
    ids=["gap", "values", "kkt", "table"],
)
def test_a_certificate_needs_each_of_its_conditions(conditions):
    for left_out in [None, *conditions]:

        def is_optimal(*claim, left_out=left_out):
            found = breaches(*claim)
            return all(np.max(found[name]) < 1e-4 for name in conditions if name != left_out)

        assert (failure("is_optimal", is_optimal) == "") == (left_out is None), left_out
        assert (earned_levels("is_optimal", is_optimal) == [1, 2, 3]) == (left_out is None)


@pytest.mark.parametrize("left_out", [None, 0, 1, 2])
def test_a_gradient_checker_needs_each_entry(left_out):
    def gradient_is_right(fun, grad, x):
        point, steps = 1.25 * x, np.diag(1e-5 * x)
        found = np.array([fun(point + step) - fun(point - step) for step in steps])
        errors = np.abs(found - 2 * steps @ grad(point)) / np.linalg.norm(found)
        return all(error < 1e-6 for j, error in enumerate(errors) if j != left_out)

    assert (failure("gradient_is_right", gradient_is_right) == "") == (left_out is None)
    assert (len(earned_levels("gradient_is_right", gradient_is_right)) == 4) == (left_out is None)


def test_an_answer_that_runs_out_of_evaluations_is_told_how_close_it_got():
    evaluate, x, target = CHALLENGES["reach_target"].arguments(1)
    values = []
    with pytest.raises(guard.Setback) as refusal:
        while True:
            value, g = evaluate(x)
            values.append(value)
            x = x - 0.001 * g
    said = f"{values[49]:.4g} halfway and {values[99]:.4g} at the end, where the target is"
    assert f"{said} {target:.3g}." in str(refusal.value)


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
    with pytest.raises(CheckFailed) as failed:
        check(namespace["reach_target"])
    call = re.search(r"(?s)reach_target\(.*\n    \)", str(failed.value))[0]
    assert (
        eval(call, namespace | {"reach_target": solved("reach_target")["reach_target"]}).size == 20
    )
    with pytest.raises(guard.Setback, match="more than its 100 evaluations"):
        eval(call, namespace)


@pytest.mark.parametrize(("level", "problem"), [(0, 1), (4, 1), (1, 0), (1, 2)])
def test_a_practice_problem_that_does_not_exist_is_refused(level, problem):
    with pytest.raises(ValueError, match="must be one of 1 to"):
        CHALLENGES["reach_target"].arguments(level, problem)
