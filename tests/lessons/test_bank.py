"""The tests, tested: right answers keep every point, and wrong ones lose some and are told why."""

import re
from collections import Counter
from functools import cache
from pathlib import Path

import pytest
from bank import ALL, ANSWERS
from coursework import grade, solved

from course_utils import checks, guard
from course_utils.checks.recordings import shipped
from course_utils.course import notebook as sources

SOURCE = Path(__file__).parents[2] / "source"
NOTEBOOKS = [each for folder in sorted(SOURCE.glob("*/")) for each in sources.load(folder)]
HOME = {name: notebook for notebook in NOTEBOOKS for name in notebook.exercises}
# The hidden tests forgive a list or a column in place of a vector. It costs the check's points.
OF_FORM = r"where (an array of shape .*|one number) belongs"


@cache
def compiled(source):
    return compile(source, "<cell>", "exec")


def namespace_with(exercise, answer=None):
    """Run a notebook's setup and solutions, with this answer in place of one."""
    namespace = {"__name__": "__main__"}
    for cell in HOME[exercise].having("setup", "answer"):
        exec(compiled(answer if answer and cell.name == exercise else cell.source), namespace)
    return namespace


def hidden_tests(exercise):
    return [cell for cell in HOME[exercise].tests(exercise) if cell.is_hidden]


def passes(cell, namespace):
    try:
        guard.attempt(lambda: exec(compiled(cell.source), dict(namespace)))
    except guard.Setback:
        return False
    return True


def test_no_answer_hides_another_of_the_same_name():
    assert len(ALL) == len(ANSWERS)


@pytest.mark.parametrize("exercise", HOME)
def test_bank_covers_the_exercise(exercise):
    counts = Counter(answer.is_right for answer in ALL if answer.exercise == exercise)
    assert counts[False] >= 4 and counts[True] >= 2


@pytest.mark.parametrize("name", [answer.name for answer in ALL if answer.is_right])
def test_right_answer_passes_everything(name):
    answer = ANSWERS[name]
    namespace = namespace_with(answer.exercise, answer.source)
    assert checks.failure(answer.exercise, namespace[answer.exercise]) == ""
    assert [c.name for c in hidden_tests(answer.exercise) if not passes(c, namespace)] == []


@pytest.mark.parametrize("name", [answer.name for answer in ALL if not answer.is_right])
def test_wrong_answer_is_told_why_and_fails_a_hidden_test(name):
    answer = ANSWERS[name]
    namespace = namespace_with(answer.exercise, answer.source)
    line = checks.failure(answer.exercise, namespace[answer.exercise])
    assert answer.told and answer.told in line
    if not re.search(OF_FORM, line):
        assert not all(passes(cell, namespace) for cell in hidden_tests(answer.exercise))


@pytest.mark.parametrize("exercise", HOME)
def test_replaying_the_visible_check_earns_no_hidden_point(exercise):
    """An answer that is right only on the check's own numbers fails every hidden cell."""
    namespace, seen = namespace_with(exercise), set()

    def key(args):
        return repr([getattr(arg, "tolist", arg.__repr__)() for arg in args if not callable(arg)])

    def learn(*args, **kwargs):
        seen.add(key([*args, *kwargs.values()]))
        return namespace[exercise](*args, **kwargs)

    def replay(*args, **kwargs):
        assert key([*args, *kwargs.values()]) in seen
        return namespace[exercise](*args, **kwargs)

    assert checks.failure(exercise, learn) == ""
    assert not any(passes(c, namespace | {exercise: replay}) for c in hidden_tests(exercise))


def test_no_probe_calls_anything_right():
    """An answer that reaches a probe may be wrong in ways that no earlier one looks at."""
    probes = [p for notebook in shipped().values() for e in notebook.values() for p in e.probes]
    assert probes and not [p.what for p in probes if re.search(r"\bright(ly)?\b", p.what)]


def test_a_mistake_that_matches_by_chance_is_not_named():
    """Halved steps take few values, so that this one has the results of quite another norm."""
    answer = ANSWERS["armijo_step__right_library_norm"].source
    answer = answer.replace("np.linalg.norm(g) ** 2", "np.mean(g**2)")
    line = checks.failure("armijo_step", namespace_with("armijo_step", answer)["armijo_step"])
    assert "Euclidean norm" in line and "match" not in line


def test_each_notebook_has_its_recording():
    recorded = {name: list(exercises) for name, exercises in shipped().items()}
    assert recorded == {notebook.name: notebook.exercises for notebook in NOTEBOOKS}


@pytest.mark.parametrize(
    "name",
    [
        "gradient_descent__wrong_default_max_iter",
        "backtracking_descent__wrong_restarts_search",
        "huber_loss__wrong_integer_branch",
        "huber_loss__wrong_changes_x",
        "solve_primal__wrong_matrix_from_lists",
        "minimize_lbfgs__wrong_point_only",
    ],
)
def test_the_grader_gives_the_same_diagnosis_and_it_costs_once(name, tmp_path):
    answer = ANSWERS[name]
    notebook = HOME[answer.exercise]
    graded = grade(tmp_path, solved(notebook, **{answer.exercise: answer.source}), notebook)
    verdicts = {v.cell: v for v in graded.result.verdicts}
    assert answer.told in verdicts[f"{answer.exercise}-check"].message
    assert all(v.passed for v in verdicts.values() if v.exercise != answer.exercise)
