"""The five notebooks: their layout, their prose against their outputs, and each one on its own."""

import json
import re
from pathlib import Path

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from nbgrader.validator import Validator
from scipy.optimize import linprog

from course_utils import datasets, reference
from course_utils.authoring import editions
from course_utils.course.notebook import load
from course_utils.guard import NotStarted
from course_utils.lessons.scipy_solvers.stand_ins import stand_in

ROOT = Path(__file__).parents[2]
NOTEBOOKS = load(ROOT / "source/optimization")
each_notebook = pytest.mark.parametrize("notebook", NOTEBOOKS, ids=lambda notebook: notebook.name)


def built(edition, notebook):
    return nbformat.read(ROOT / edition / "optimization" / f"{notebook.name}.ipynb", 4)


def run_alone(stored, tmp_path):
    """Run a notebook in a kernel, with no other notebook in or beside its folder."""
    (folder := tmp_path / "week").mkdir()
    return NotebookClient(stored, resources={"metadata": {"path": folder}}).execute()


def outputs(stored):
    return [output for cell in stored.cells for output in cell.get("outputs", [])]


def printed(stored, name):
    (cell,) = [cell for cell in stored.cells if cell.id == name]
    return "".join(output.get("text", "") for output in cell.outputs)


@each_notebook
def test_layout(notebook):
    assert sum(cell.points for cell in notebook.having("test")) == 16
    assert sum(cell.points for cell in notebook.having("written")) == 4
    assert not any(cell.stored.get("outputs") for cell in notebook.cells)
    for answer in notebook.having("answer"):
        tests, task = notebook.tests(answer.name), notebook.question(answer).source
        assert [cell.name for cell in tests[:2]] == [
            f"{answer.name}-check",
            f"{answer.name}-hidden",
        ]
        assert task.count("<details>") == 2
        assert f"({sum(cell.points for cell in tests):g} point" in task


@each_notebook
def test_each_mark_scheme_is_a_list_whose_points_add_up(notebook):
    for cell in notebook.having("written"):
        scheme = re.search(r"(?s)BEGIN MARK SCHEME ===(.*)=== END MARK SCHEME", cell.source)[1]
        lines = list(filter(None, (line.lstrip("# ") for line in scheme.splitlines())))
        items = [re.fullmatch(r"- ([\d.]+) points?: .+", line) for line in lines]
        assert all(items) and sum(float(item[1]) for item in items) == cell.points


@each_notebook
def test_release_is_current_and_gives_nothing_away(notebook):
    stored = built("release", notebook)
    assert stored == editions.release(notebook)
    assert not re.search("SOLUTION|HIDDEN TESTS|MARK SCHEME|utils.reference", json.dumps(stored))


@each_notebook
def test_solutions_pass_quietly_and_show_each_figure(notebook):
    stored, count = built("solutions", notebook), len(notebook.exercises)
    assert f"{count} of {count} checks pass" in printed(stored, "progress")
    assert not [output for output in outputs(stored) if output.get("name") == "stderr"]
    text = "".join(output.get("text", "") for output in outputs(stored))
    assert not re.search(r"✗ \d|stands? in for", text)
    for cell in stored.cells:
        if cell.cell_type == "code" and re.search(r"(?m)^(explorers|plots)\.", cell.source):
            assert any("image/png" in output.get("data", {}) for output in cell.outputs)


@pytest.mark.parametrize(
    ("number", "cell", "shown", "text", "said"),
    [
        (1, "cost-run", r" 92 steps.* 27 steps.*0\.0625", "never-grows-question", "27 steps where"),
        (2, "origin-run", r"= 0\.0000\nnearly centred: ‖w‖ = 0\.04", "epsilon", "a tiny $w$"),
        (2, "epsilon-run", r" 43\d .* 165\d .* 130\d\d ", "choosing-epsilon-question", "1,650"),
        (3, "luck-run", r"step  92 with F = 0\.965", "collapse", "0.965"),
        (3, "five-norms-run", r"-12\.0\d\d after 1000 steps, +-12\.0", "five-norms-slide", "1%"),
        (5, "race-run", r" 3[89]\d\d ev.* 1[34]\d\d ev.*: \d\d\d steps", "race-slide", "1,400"),
        (5, "race-run", r"0\.12 to 27, and L = 583", "which-solver-question", "0.12 to 27"),
        (5, "digits-run", r"on 21% of the held-out", "digits-slide", "a fifth"),
        (5, "splits-run", r"12% ± 4%", "shift", "two standard deviations"),
        (5, "all-digits-run", r"0\.936.*0\.947.*0\.983.*0\.986", "unit-length-question", "beat"),
        (5, "sparse-detector-run", r"10 pixels, AUC 0\.91 .* 0\.85 ", "summary", "0.85"),
    ],
)
def test_the_prose_reports_what_the_cell_shows(number, cell, shown, text, said):
    stored = built("solutions", NOTEBOOKS[number - 1])
    assert re.search(shown, printed(stored, cell), re.DOTALL)
    assert said in next(each.source for each in stored.cells if each.id == text)


@each_notebook
def test_untouched_release_runs_to_the_end_without_a_traceback(notebook, tmp_path):
    stored = run_alone(built("release", notebook), tmp_path)
    errors = [output.traceback for output in outputs(stored) if output.output_type == "error"]
    assert errors == [[f"○ {name} is not started."] for name in notebook.exercises]
    assert printed(stored, "progress").startswith("0 of")


def solved_alone(notebook, tmp_path):
    stored = editions.solved(notebook)
    stored.cells = [cell for cell in stored.cells if not cell.id.endswith("-explorer")]
    stored = run_alone(stored, tmp_path)
    assert not [output for output in outputs(stored) if output.output_type == "error"]
    return stored


def test_notebook_2_trains_without_notebook_1_and_says_so(tmp_path):
    stored = solved_alone(NOTEBOOKS[1], tmp_path)
    assert "F = -0.04851" in printed(stored, "known-case-run")
    table = printed(stored, "epsilon-run")
    assert table.count("stand in for your solver") == 1 and "backtracking_descent" in table
    assert "-1.7377" in table


def test_notebook_5_shows_what_its_text_discusses_without_1_and_2_and_says_so(tmp_path):
    stored = solved_alone(NOTEBOOKS[4], tmp_path)
    for name in "jac-run", "callback-run", "race-run":
        assert printed(stored, name).count("A provided F stands in") == 1
    assert "fun:     -0.04851" in printed(stored, "jac-run")
    assert "F = -1.73757" in printed(stored, "callback-run")
    race = printed(stored, "race-run")
    assert race.count("stays out") == 3 and race.count("reaches the target") == 2
    assert "0.12 to 27" in race
    for name in "digits-run", "all-digits-run":
        assert printed(stored, name).count("solve_structured stands in") == 1
    assert "AUC 0.995" in printed(stored, "digits-run")
    assert re.search(
        r"raw pixels .* 0\.826\n.*length .* 0\.933\n", printed(stored, "all-digits-run")
    )
    assert "10 pixels" in printed(stored, "sparse-detector-run")


def test_a_stand_in_is_the_smooth_svm_and_exists_for_no_other_problem():
    missing, classic = NotStarted("smooth_ocsvm_objective"), datasets.classic()[0]
    for X, nu, epsilon in [
        (classic, 1.0, 0.5),
        (datasets.cloud(), 0.21, 0.01),
        (datasets.fading_mean(), 0.1, 0.1),
    ]:
        fun, grad = stand_in(X, nu, epsilon, missing)
        for scale in 0.003, 0.3, 10:
            x = scale * np.random.default_rng(5).normal(size=X.shape[1] + 1)
            problem = x, X, nu, 0.0, epsilon
            assert fun(x) == pytest.approx(reference.smooth_ocsvm_objective(*problem))
            assert grad(x) == pytest.approx(reference.smooth_ocsvm_gradient(*problem), abs=1e-5)
    for other in (classic, 0.5, 0.5), (classic + 1, 1.0, 0.5):
        with pytest.raises(NotStarted):
            stand_in(*other, missing)


def test_the_minima_that_notebook_3_quotes_for_p_1_and_2_are_those_of_the_dual():
    X, stored = datasets.fading_mean(), built("solutions", NOTEBOOKS[2])
    (text,) = [cell.source for cell in stored.cells if cell.id == "five-norms-slide"]
    (n, d), cap = X.shape, 1 / (0.1 * len(X))
    # At p = 1 the dual minimizes the largest entry of Xᵀα, whose prices are the weights.
    program = linprog(
        np.append(np.zeros(n), 1),
        np.column_stack([np.vstack([X.T, -X.T]), -np.ones(2 * d)]),
        np.zeros(2 * d),
        [np.append(np.ones(n), 0)],
        [1],
        [(0, cap)] * n + [(None, None)],
    )
    assert np.flatnonzero(program.ineqlin.marginals).tolist() == [0, 1, 2]
    w = reference.solve_dual(X, 0.1) @ X
    assert f"${-(program.fun**2) / 2:.3f}$" in text and f"${-w @ w / 2:.3f}$" in text


def test_nbgraders_validate_reports_unstarted_exercises(tmp_path):
    notebook = NOTEBOOKS[0]
    stored = built("release", notebook)
    stored.cells = [cell for cell in stored.cells if "nbgrader" in cell.metadata]
    nbformat.write(stored, path := tmp_path / f"{notebook.name}.ipynb")
    report = Validator().validate(str(path))
    failures = "".join(each["raw_error"] for each in report["failed"])
    assert all(f"{name} is not started" in failures for name in notebook.exercises)
