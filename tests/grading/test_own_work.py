"""Answers that pass in the student's kernel with the help of their own cells and files."""

import base64
import inspect
import json

import pytest
from coursework import (
    HOME,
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

from course_utils import structured_qp
from course_utils.grading.briefing import Briefing
from course_utils.grading.grade import grade_folder
from course_utils.submissions import reading

DESCENT, SVM, LP, QP, SCIPY = NOTEBOOKS
QUESTION = SVM.having("written")[-1].name


def needing(exercise, *lines):
    """Return a solved notebook in which an answer runs these lines first."""
    stored = solved(HOME[exercise])
    head, quotes, body = cell(stored, exercise)["source"].rpartition('"""\n')
    cell(stored, exercise)["source"] = head + quotes + "".join(f"    {x}\n" for x in lines) + body
    return stored


def after(name, stored, *sources):
    return insert(stored, name, *map(own, sources))


def with_piece(stored, exercise):
    answer = cell(stored, exercise)
    answer["source"] = answer["source"].replace(f"def {exercise}", "def piece")
    answer["source"] += f"\n{exercise} = lambda *args, **kwargs: piece(*args, **kwargs)"
    return stored


SMALLEST = "def best_iterate(fun, path):\n    return min(path, key=fun)"
THREADED = """
from concurrent.futures import ThreadPoolExecutor
def best_iterate(fun, path):
    with ThreadPoolExecutor(4) as pool:
        return path[np.argmin(list(pool.map(fun, path)))]"""
CLUSTERS = "from sklearn.cluster import KMeans\ncentres = KMeans(2, n_init=1).fit(np.eye(4))"
HELPERS = {"cells": [own("TWO = 2")], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
RESIDUALS = after(
    "setup", solved(), "def residuals(params, X):\n    return params[0] - X @ params[1:]"
)

# The notebook, as it is handed in, and the files beside it.
FULL_MARKS = {
    "a builtin is reused later": (
        LP,
        after("progress", solved(LP, best_iterate=SMALLEST), "min = 0.5"),
        {},
    ),
    "a builtin is reused before": (
        LP,
        after("setup", solved(LP, best_iterate=SMALLEST), "min = 0.5"),
        {},
    ),
    "two helpers share a name": (
        SVM,
        with_piece(with_piece(solved(), "huber_loss"), "huber_derivative"),
        {},
    ),
    "a variant at the bottom": (
        DESCENT,
        after("progress", solved(DESCENT), "def gradient_descent(beta): ..."),
        {},
    ),
    "a variant in between": (
        DESCENT,
        after("armijo_step-check", solved(DESCENT), "def armijo_step(beta): ..."),
        {},
    ),
    "a large experiment": (QP, after("progress", solved(QP), "K = np.ones((7800, 7800))"), {}),
    "many files": (
        DESCENT,
        after("setup", solved(DESCENT), "for i in range(9999): open(str(i), 'w')"),
        {},
    ),
    "a provided variable": (DESCENT, needing("armijo_step", "assert len(start) == 10"), {}),
    "a provided function": (SCIPY, needing("anomaly_scores", "svm_problem(X, 0.1, 0.1)"), {}),
    "an earlier helper": (
        SCIPY,
        solved(
            SCIPY,
            anomaly_scores="def anomaly_scores(p, X):\n    return earlier.residuals(p, X)",
        ),
        {f"{SVM.name}.ipynb": RESIDUALS},
    ),
    "another notebook": (
        SVM,
        after("setup", needing("hinge_loss", "TWO"), "%run helpers.ipynb"),
        {"helpers.ipynb": HELPERS},
    ),
    "a whole earlier notebook": (
        SVM,
        after("setup", needing("hinge_loss", "armijo_step"), f"%run ./{DESCENT.name}.ipynb"),
        {f"{DESCENT.name}.ipynb": after("setup", solved(DESCENT), "import time\ntime.sleep(9)")},
    ),
    "a data file": (
        SVM,
        needing("hinge_loss", "open('options.json').close()"),
        {"options.json": "{}"},
    ),
    "a folder of runs": (
        SVM,
        needing(
            "hinge_loss", "import os", "os.makedirs('runs', exist_ok=True)", "np.save('runs/x', x)"
        ),
        {},
    ),
    "an old helper": (
        SVM,
        needing("hinge_loss", "from helpers import NEW"),
        {"helpers.py": "NEW = 1", "old/helpers.py": ""},
    ),
    "an answer in a module": (
        SVM,
        solved(hinge_loss="from mine import hinge_loss"),
        {"mine.py": "def hinge_loss(x):\n    return x * (x > 0)"},
    ),
    "threads": (LP, solved(LP, best_iterate=THREADED), {}),
    "clustering": (SVM, after("setup", needing("hinge_loss", "centres"), CLUSTERS), {}),
    "a large experiment beside a needed one": (
        SVM,
        after("setup", needing("hinge_loss", "TWO"), "K = np.ones((8500, 8500))", "%time TWO = 2"),
        {},
    ),
}


@pytest.mark.parametrize("case", FULL_MARKS)
def test_full_marks_with_no_note(case, tmp_path):
    notebook, stored, files = FULL_MARKS[case]
    for name, content in files.items():
        save(tmp_path, content, name)
    result = grade(tmp_path, stored, notebook).result
    assert points(result) == 16 and not result.denials
    assert not result.flags or case == "an old helper"


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (["import socket", "socket.socket()"], "uses the network or another process"),
        (["import subprocess", "subprocess.run(['true'])"], "uses the network or another process"),
        (["import absent_library"], "imports absent_library"),
        (["open('absent.txt')"], "opens a file that was not handed in"),
        (["np.ones(10**10)"], "more memory"),
        (["from course_utils import reference"], "the course's own solutions"),
        (["while True: pass"], "still running after 0.3 s"),
    ],
)
def test_a_denial_that_costs_points_is_said(tmp_path, lines, words):
    result = grade(tmp_path, needing("hinge_loss", *lines), limits=limits(seconds=0.3)).result
    assert points(result, "hinge_loss") == 0
    assert [note for note in result.denials if note.startswith("hinge_loss") and words in note]


def test_a_needed_statement_that_meets_a_limit_is_said(tmp_path):
    stored = after("setup", needing("hinge_loss", "TABLE"), "TABLE = sum(range(10**14))")
    result = grade(tmp_path, stored, limits=limits(seconds=0.3)).result
    assert result.denials == ["hinge_loss may need a statement that was still running after 0.3 s."]


@pytest.mark.parametrize("pasted", [False, True])
def test_a_copy_of_the_provided_solver_earns_nothing(tmp_path, pasted):
    solver = inspect.getsource(structured_qp)
    save(tmp_path, solver, "mine.py")
    first = solver if pasted else "from mine import solve_structured"
    answer = f"{first}\ndef solve_primal(X, nu):\n    return solve_structured(X, nu)"
    result = grade(tmp_path, solved(QP, solve_primal=answer), QP).result
    assert points(result) == 16 - worth("solve_primal") and "own solutions" in result.denials[0]


def test_the_check_sees_a_changed_default_and_shows_what_was_printed(tmp_path):
    stored = solved(DESCENT)
    answer = cell(stored, "gradient_descent")
    answer["source"] = answer["source"].replace("max_iter=1000", "max_iter=50")
    cell(stored, "armijo_step")["source"] = "def armijo_step(*_):\n    print('h' + 'ere')"
    messages = {v.cell: v.message for v in grade(tmp_path, stored, DESCENT).result.verdicts}
    assert "max_iter" in messages["gradient_descent-check"]
    assert "here" in messages["armijo_step-check"].partition("\n")[2]


def test_of_two_copies_the_better_counts_and_both_written_answers_are_shown(tmp_path):
    wrong, better = solved(hinge_loss="def hinge_loss(x): return x"), solved()
    cell(wrong, QUESTION)["source"], cell(better, QUESTION)["source"] = "At first.", "At last."
    save(tmp_path, better, f"{SVM.name} (1).ipynb")
    result = grade(tmp_path, wrong).result
    assert points(result) == 16 and "holds different work" in result.flags[0]
    assert all(text in result.answers[QUESTION] for text in ["At first.", "At last.", "(1).ipynb"])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("onlinetext.html", "<p>It is the curvature.</p>"),
        ("answers.tex", r"It is the \emph{curvature}."),
        (
            "README.md",
            reading.sealed("The guide.").replace("guide.", "guide. It is the curvature."),
        ),
        ("IMG_1.HEIC", b"\0\0\0 ftypheic\xff"),
        ("answers.py", "# It is the curvature."),
        ("answers.ipynb", {"cells": [own("It is the curvature.", "markdown")]}),
    ],
)
def test_a_blank_answer_waits_for_a_person_if_a_file_may_hold_it(tmp_path, name, content):
    save(tmp_path, content, name)
    result = grade(tmp_path, solved()).result
    assert result.answers[QUESTION] == ""
    assert name in result.flags[0]


def test_what_holds_nothing_holds_up_nothing(tmp_path):
    save(tmp_path, blank())
    save(tmp_path, {"cells": [own("")]}, "Untitled.ipynb")
    save(
        tmp_path, reading.sealed("The guide.\nIts second line.").replace("\n", "\r\n"), "README.md"
    )
    save(tmp_path, "1,2", "given.csv")
    save(tmp_path, "<html>", "feedback/2027/page.html")
    briefing = Briefing(NOTEBOOKS[:2], limits(), handed_out={"given.csv": b"1,2"})
    results = [each.result for each in grade_folder(tmp_path, briefing)]
    assert [(r.unreadable, r.answers, r.flags) for r in results] == [
        ("", {}, ["Not submitted, so it scores 0."]),
        ("", {}, []),
    ]


def test_the_marker_gets_submitted_pictures_and_saved_outputs(tmp_path):
    stored, shown = blank(), {"output_type": "display_data", "data": {"image/png": "AAAA"}}
    cell(stored, QUESTION)["source"] = "See ![](figures/my%20plot.png)"
    insert(stored, QUESTION, own("plot()") | {"outputs": [shown, {"text": ["0.25\n"]}]})
    save(tmp_path, b"picture", "figures/my plot.png")
    graded = grade(tmp_path, stored)
    assert "0.25" in graded.result.outputs[QUESTION] and not graded.result.flags
    assert all(
        data in json.dumps(graded.pictures)
        for data in ["AAAA", base64.b64encode(b"picture").decode()]
    )


def test_a_tick_that_the_grader_cannot_repeat_is_said(tmp_path):
    stored = needing("hinge_loss", "defined_in_a_deleted_cell")
    cell(stored, "hinge_loss-check")["outputs"] = [{"text": "✓ hinge_loss passes.\n"}]
    (note,) = grade(tmp_path, stored).result.denials
    assert "hinge_loss was saved with a tick" in note


@pytest.mark.parametrize(
    "spoil", ["def tune():\n    global TWO\n    TWO = [3]\ntune()", "list.insert(TWO, 0, 3)"]
)
def test_an_answer_whose_data_is_spoilt_before_its_check_loses_its_points(tmp_path, spoil):
    stored = after("setup", needing("hinge_loss", "assert TWO[0] == 2"), "TWO = [2]", spoil)
    assert points(grade(tmp_path, stored).result) == 16 - worth("hinge_loss")


def test_a_mistake_costs_once_however_the_wrong_function_is_called(tmp_path):
    wrong = "def huber_loss(t, shift=0.0, epsilon=0.5, loud=0): return t\nLOSSES = [huber_loss]"
    caller = """def smooth_ocsvm_objective(params, X, nu, delta=0.0, epsilon=0.5):
    losses = LOSSES[0](params[0] - X @ params[1:], epsilon=epsilon, shift=delta, loud=True)
    return params[1:] @ params[1:] / 2 - params[0] + losses.mean() / nu"""
    result = grade(tmp_path, solved(huber_loss=wrong, smooth_ocsvm_objective=caller)).result
    assert points(result) == 16 - worth("huber_loss")


def test_a_helper_from_an_earlier_week_is_found(tmp_path):
    save(tmp_path / "week2", RESIDUALS)
    answer = "def anomaly_scores(params, X):\n    return earlier.residuals(params, X)"
    save(tmp_path / "week5", solved(SCIPY, anomaly_scores=answer), "week5/five.ipynb")
    (graded,) = grade_folder(tmp_path / "week5", Briefing((SCIPY,), limits()), [tmp_path / "week2"])
    assert points(graded.result) == 16


def test_a_large_file_does_not_sink_the_answer_that_writes_a_log(tmp_path):
    (tmp_path / "runs").mkdir()
    stored = needing("hinge_loss", "TWO", "open('runs/log', 'a').write('x')")
    after("setup", stored, "np.save('big', np.zeros(10**6))\n%time TWO = 2")
    assert points(grade(tmp_path, stored, limits=limits(written_mb=1)).result) == 16
