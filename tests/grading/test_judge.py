"""Fairness and limits: a mistake costs once, and scores do not depend on luck or load."""

import time

import pytest
from coursework import (
    BANK,
    NOTEBOOKS,
    blank,
    cell,
    grade,
    insert,
    limits,
    own,
    points,
    save,
    solved,
    worth,
)

from course_utils.course.settings import Grader
from course_utils.grading.briefing import Briefing
from course_utils.grading.grade import grade_folder
from course_utils.pages.markup import to_html
from course_utils.sandbox import launching
from course_utils.sandbox import process as sandbox

QUICK = limits(seconds=0.7)
WRONG_HUBER = BANK["huber_loss__wrong_symmetric"]


@pytest.fixture
def timeouts(monkeypatch):
    """Count the times that the judge waits for its whole limit."""
    count = []
    monkeypatch.setattr(sandbox.TimedOut, "__init__", lambda self, text: count.append(text))
    return count


def test_a_wrong_helper_is_lent_and_the_verdict_says_so(tmp_path):
    result = grade(tmp_path, solved(huber_loss=WRONG_HUBER)).result
    assert points(result, "huber_loss") == 0 and points(result, "smooth_ocsvm_objective") == worth(
        "smooth_ocsvm_objective"
    )
    lent = {v.exercise: v.lent for v in result.verdicts if v.lent}
    assert lent == {"smooth_ocsvm_objective": ["huber_loss"]}


def test_a_lent_function_cannot_earn_its_own_points(tmp_path):
    stored = solved(
        huber_loss="def huber_loss(*args):\n    return kept[0](*args)\nkept = []",
        huber_derivative="def huber_derivative(*args):\n    kept.append(huber_loss)",
    )
    assert points(grade(tmp_path, stored).result, "huber_loss") == 0


def test_a_function_that_makes_up_for_its_helper_keeps_its_points(tmp_path):
    right = cell(solved(), "huber_loss")["source"].replace("return np", "return -np")
    caller = cell(solved(), "smooth_ocsvm_objective")["source"].replace("= huber", "= -huber")
    result = grade(tmp_path, solved(huber_loss=right, smooth_ocsvm_objective=caller)).result
    assert points(result) == 16 - worth("huber_loss")


def test_an_answer_may_use_an_earlier_notebook_that_was_not_submitted(tmp_path):
    answer = """def anomaly_scores(params, X):
    r = params[0] - X @ params[1:]
    return earlier.hinge_loss(r) - earlier.hinge_loss(-r)"""
    assert (
        points(grade(tmp_path, solved(NOTEBOOKS[4], anomaly_scores=answer), NOTEBOOKS[4]).result)
        == 16
    )


def test_the_structured_solver_cannot_be_borrowed(tmp_path):
    answer = (
        "from course_utils.structured_qp import solve_structured\ndef solve_primal(X, nu):\n    "
        "return solve_structured(X, nu)"
    )
    result = grade(tmp_path, solved(NOTEBOOKS[3], solve_primal=answer), NOTEBOOKS[3]).result
    assert points(result) == 16 - worth("solve_primal") and "own solutions" in result.denials[0]


def test_an_endless_loop_is_waited_for_once(tmp_path, timeouts):
    endless = "def armijo_step(fun, x, g, alpha, gamma):\n    while True:\n        fun(x)"
    result = grade(tmp_path, solved(NOTEBOOKS[0], armijo_step=endless), NOTEBOOKS[0], QUICK).result
    assert sum("0.7 s" in text for text in timeouts) == 1
    assert points(result, "armijo_step") == 0 and points(result) == 16 - worth("armijo_step")


def test_an_endless_loop_gets_the_checks_diagnosis(tmp_path):
    endless = "def armijo_step(fun, x, g, alpha, gamma):\n    while True:\n        fun(x)"
    stored = solved(NOTEBOOKS[0], armijo_step=endless)
    result = grade(tmp_path, stored, NOTEBOOKS[0], limits(seconds=2)).result
    told = {verdict.cell: verdict.message for verdict in result.verdicts}
    assert "keeps calling fun at the same points" in told["armijo_step-check"]
    assert points(result, "armijo_step") == 0 and "still running" in told["armijo_step-hidden"]


def test_experiments_do_not_run_beside_right_answers(tmp_path, timeouts):
    stored = insert(solved(), "setup", *[own("while True: pass")] * 50)
    assert points(grade(tmp_path, stored, limits=QUICK).result) == 16 and not timeouts


def test_many_endless_cells_beside_a_wrong_answer_get_ever_less_time(tmp_path, timeouts):
    stored = insert(solved(huber_loss=WRONG_HUBER), "setup", *[own("while True: pass")] * 12)
    result = grade(tmp_path, stored, limits=limits(seconds=0.3)).result
    assert (
        points(result) == 16 - worth("huber_loss")
        and sum("0.3 s" in text for text in timeouts) <= 6
    )


def test_no_process_is_left_behind(tmp_path, monkeypatch):
    started, launch = [], launching.launch
    monkeypatch.setattr(launching, "launch", lambda *a: started.append(launch(*a)) or started[-1])
    grade(tmp_path, solved(hinge_loss="def hinge_loss(x):\n    while True: pass"), limits=QUICK)

    def running(pid):
        try:
            return sandbox.psutil.Process(pid).status() != "zombie"
        except sandbox.psutil.NoSuchProcess:
            return False

    deadline = time.monotonic() + 20
    while any(map(running, started)) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert len(started) > 1 and not any(map(running, started))


def test_random_answers_get_the_same_messages_each_time(tmp_path):
    draws = "np.random.rand(), np.random.default_rng().random(), __import__('random').random()"
    stored = solved(hinge_loss=f"def hinge_loss(x):\n    raise ValueError({draws})")
    first, second = (grade(tmp_path, stored).result for _ in range(2))
    assert first == second and "ValueError" in first.verdicts[0].message


def test_hidden_inputs_cannot_be_smuggled_into_a_message(tmp_path):
    answer = "seen = []\ndef hinge_loss(x):\n    seen.append(x.shape)\n    raise ValueError(seen)"
    messages = [v.message for v in grade(tmp_path, solved(hinge_loss=answer)).result.verdicts[:3]]
    assert "[(4,)]" in messages[0] and messages[1:] == ["It raised ValueError."] * 2


@pytest.mark.parametrize(
    ("after", "note"),
    [
        ("reading", own("The curvature grows without bound.", "markdown")),
        ("reading", own("# The curvature grows without bound, and so the steps get very short.")),
        ("misleading-checks", own("2A: it is absolute. 2B: curvature.", "markdown")),
    ],
)
def test_a_blank_answer_is_left_to_a_person_if_it_may_stand_elsewhere(tmp_path, after, note):
    assert grade(tmp_path, insert(blank(), after, note)).result.answers["choosing-epsilon"] == ""


def test_a_blank_answer_is_left_to_a_person_if_a_document_came_with_it(tmp_path):
    assert "choosing-epsilon" not in grade(tmp_path, solved()).result.answers
    save(tmp_path, b"%PDF", "answers.pdf")
    result = grade(tmp_path, solved()).result
    assert result.answers["choosing-epsilon"] == "" and "answers.pdf" in result.flags[0]


def test_pasted_pictures_of_one_name_stay_apart(tmp_path):
    stored, pictures = solved(), {"misleading-checks": "AAAA", "choosing-epsilon": "BBBB"}
    for name, data in pictures.items():
        attachments = {"image.png": {"image/png": data}}
        cell(stored, name).update(source="![](attachment:image.png)", attachments=attachments)
    graded = grade(tmp_path, stored)
    shown = {name: to_html(graded.result.answers[name], graded.pictures) for name in pictures}
    assert all(data in shown[name] for name, data in pictures.items())


def test_solver_options_left_by_an_experiment_cost_nothing(tmp_path):
    stored = insert(solved(NOTEBOOKS[3]), "reading", own("solvers.options['maxiters'] = 2"))
    assert points(grade(tmp_path, stored, NOTEBOOKS[3]).result) == 16


def test_a_link_to_the_source_is_not_followed(tmp_path):
    (tmp_path / "student").mkdir()
    (tmp_path / "student/02.ipynb").symlink_to(save(tmp_path, solved()))
    assert (
        "is a link"
        in grade_folder(tmp_path / "student", Briefing(NOTEBOOKS, QUICK))[1].result.unreadable
    )


def test_files_past_the_limit_are_refused(tmp_path):
    stored = insert(solved(), "setup", own("x" * 2**21, "markdown"))
    assert (
        "larger than 1 MB"
        in grade(tmp_path, stored, limits=limits(notebook_mb=1)).result.unreadable
    )


def test_the_unconfined_path_spawns_and_gives_the_same_scores(tmp_path):
    stored = solved(huber_loss=WRONG_HUBER, hinge_loss="def hinge_loss(x):\n    while True: pass")
    insert(stored, "setup", own("%pip install x"))
    save(tmp_path, stored)
    (graded,) = grade_folder(tmp_path, Briefing(NOTEBOOKS[1:2], Grader(seconds=3, unconfined=True)))
    assert points(graded.result) == 16 - worth("huber_loss") - worth("hinge_loss")


def test_a_lent_solver_cannot_be_made_to_loop_in_the_judge(tmp_path):
    answer = "def hinge_loss(x):\n    earlier.gradient_descent(np.sign, x, 1e-9, 10**12, 0)"
    result = grade(tmp_path, solved(hinge_loss=answer), limits=QUICK).result
    assert "still running" in result.verdicts[0].message and points(result) == 16 - worth(
        "hinge_loss"
    )


def test_a_fault_in_the_grader_costs_one_notebook_and_is_no_zero(tmp_path, monkeypatch):
    monkeypatch.setattr("course_utils.grading.judge.Judge.run", lambda self: {}[0])
    result = grade(tmp_path, solved()).result
    assert "KeyError" in result.unreadable and not result.verdicts
