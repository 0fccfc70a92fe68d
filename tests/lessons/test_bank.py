"""The tests, tested: right answers keep every point, and wrong ones lose some and are told why."""

import contextlib
from collections import Counter

import pytest
from coursework import BANK, HOME, ROOT, grade, points, solved

from course_utils import reference
from course_utils.checks import CheckFailed, check


def namespace_with(exercise, answer):
    """Run a notebook's setup and solutions, with this answer in place of one."""
    namespace = {"__name__": "__main__"}
    for cell in HOME[exercise].having("setup", "answer"):
        exec(answer if cell.name == exercise else cell.source, namespace)
    return namespace


def in_one_namespace(exercise, answer):
    """Return each test cell's verdict as an ordinary kernel finds it, with the answer in place."""
    namespace, verdicts = namespace_with(exercise, answer), {}
    for cell in HOME[exercise].tests(exercise):
        verdicts[cell.name] = False
        with contextlib.suppress(Exception):
            exec(cell.source, namespace)
            verdicts[cell.name] = True
    return verdicts


def test_no_answer_hides_another_of_the_same_name():
    modules = (ROOT / "tests/bank").glob("*.py")
    assert sum(module.read_text("utf-8").count("\ndef ") for module in modules) == len(BANK)


def test_bank_covers_all_22_functions():
    counts = Counter((name.partition("__")[0], "__right" in name) for name in BANK)
    assert sorted(HOME) == sorted(reference.__all__) and len(HOME) == 22
    assert all(counts[name, False] >= 4 and counts[name, True] >= 2 for name in HOME)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", BANK)
def test_answer(name, tmp_path):
    exercise = name.partition("__")[0]
    notebook = HOME[exercise]
    result = grade(tmp_path, solved(notebook, **{exercise: BANK[name]}), notebook).result
    verdicts = {v.cell: v for v in result.verdicts if v.exercise == exercise}

    assert {cell: v.passed for cell, v in verdicts.items()} == in_one_namespace(
        exercise, BANK[name]
    )
    if "__right" in name:
        assert points(result) == 16
        return
    visible = verdicts.pop(f"{exercise}-check")
    assert not all(verdict.passed for verdict in verdicts.values()), "no hidden test catches it"
    assert visible.mistake, "the check does not catch it"
    # A mistake costs once: all other exercises keep their points.
    assert all(v.passed for v in result.verdicts if v.exercise != exercise)


@pytest.mark.parametrize("exercise", HOME)
def test_replaying_the_visible_check_earns_no_hidden_point(exercise):
    """An answer that is right only on the check's own numbers fails every hidden cell."""
    seen = set()

    def key(args):
        return repr(
            [arg.tolist() if hasattr(arg, "tolist") else arg for arg in args if not callable(arg)]
        )

    def learn(*args):
        seen.add(key(args))
        return getattr(reference, exercise)(*args)

    def replay(*args):
        assert key(args) in seen
        return getattr(reference, exercise)(*args)

    for function in (learn, replay):
        function.__name__ = exercise
        check(function)
    namespace = {}
    exec(HOME[exercise].having("setup")[0].source, namespace)
    for cell in HOME[exercise].tests(exercise)[1:]:
        with pytest.raises(AssertionError):
            exec(cell.source, namespace | {exercise: replay})


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("logistic_objective__wrong_mean", "7 times too small, a factor of n"),
        ("logistic_objective__wrong_column_broadcast", "broadcasts to (n, n)"),
        ("logistic_objective__wrong_overflow", "overflow"),
        ("logistic_objective__wrong_ignores_lambda", "lam has no effect"),
        (
            "logistic_objective__wrong_lost_half",
            "penalty, the part that lam scales, is 2 times too",
        ),
        ("logistic_gradient__wrong_flipped_sign", "loss term has the wrong sign"),
        ("gradient_descent__wrong_aliased_path", "repeat one point"),
        ("gradient_descent__wrong_changes_x0", "changes its argument x0"),
        ("huber_loss__wrong_symmetric", "symmetric Huber"),
        ("huber_loss__wrong_gap_at_joint", "exactly at the joints"),
        ("huber_loss__wrong_ignores_delta", "delta has no effect"),
        (
            "smooth_ocsvm_objective__wrong_ignores_nu",
            "at nu = 0.25 the loss term is 4 times too small",
        ),
        ("lp_norm_subgradient__wrong_nan_at_zero_entry", "with a zero entry"),
        ("primal_qp__wrong_half_in_p", "the w block of P is 2 times too small"),
        ("primal_qp__wrong_mirrored_data", "G, the w block has the wrong sign"),
    ],
)
def test_diagnosis_names_the_mistake(name, words):
    exercise = name.partition("__")[0]
    namespace = namespace_with(exercise, BANK[name])
    with pytest.raises(CheckFailed) as failure:
        check(namespace[exercise])
    assert words in str(failure.value)
