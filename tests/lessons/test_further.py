"""The three further notebooks: their layout, their provided problems, and their known results."""

import re
import shutil
from pathlib import Path

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from scipy.optimize import minimize
from sklearn.decomposition import PCA
from sklearn.metrics import roc_auc_score

from course_utils import datasets, explorers, reference
from course_utils.course.notebook import load
from course_utils.lessons.proximal import problem as sparse
from course_utils.lessons.stochastic import bowls
from course_utils.lessons.stochastic import problem as large

ROOT = Path(__file__).parents[2]
NOTEBOOKS = load(ROOT / "source/further")
each_notebook = pytest.mark.parametrize("notebook", NOTEBOOKS, ids=lambda notebook: notebook.name)


@each_notebook
def test_points_add_up(notebook):
    assert sum(cell.points for cell in notebook.having("test")) == 16
    assert sum(cell.points for cell in notebook.having("written")) == 4
    for cell in notebook.having("written"):
        assert (
            sum(map(float, re.findall(r"^- ([\d.]+) points?: ", cell.source, re.M))) == cell.points
        )
    for answer in notebook.having("answer"):
        task = notebook.question(answer).source
        assert task.count("<details>") == 2
        assert f"({sum(cell.points for cell in notebook.tests(answer.name)):g} points)" in task


@each_notebook
def test_untouched_release_runs_alone_without_a_traceback(notebook, tmp_path):
    path = shutil.copy(ROOT / f"release/further/{notebook.name}.ipynb", tmp_path)
    client = NotebookClient(nbformat.read(path, 4), resources={"metadata": {"path": tmp_path}})
    outputs = [output for cell in client.execute().cells for output in cell.get("outputs", [])]
    errors = [output.traceback for output in outputs if output.output_type == "error"]
    assert errors == [[f"○ {name} is not started."] for name in notebook.exercises]
    assert outputs[-1].text.startswith("0 of")


@each_notebook
def test_solved_edition_needs_no_other_notebook_and_shows_no_error(notebook):
    cells = nbformat.read(ROOT / f"solutions/further/{notebook.name}.ipynb", 4).cells
    assert not any("earlier" in cell.source for cell in cells if cell.cell_type == "code")
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    assert not [o for o in outputs if o.output_type == "error" or o.get("name") == "stderr"]


@pytest.mark.parametrize(
    ("number", "cell", "shown", "text", "said"),
    [
        (6, "ignore-the-kinks", "CONVERGENCE.*exact zeros: 0", "prox", "without a single zero"),
        (6, "plain-run", "2000 steps.*exact zeros: 6", "momentum", "there are six"),
        (6, "race-run", "step 687.*step 323", "ripples-question", "needs 687, and 323"),
        (6, "split-run", r" 6 +0 +0 +-0.2[45]", "certificate", "about $-0.25$"),
        (7, "order-run", "sorted.*98.9%", "order-question", "flags almost everything"),
        (7, "floor-run", "0.75 +0.0024 +0.009", "floor-question", "about four times"),
        (7, "race-run", r"1.\de-04 averaged.* 2\d passes", "schedule", "gap of $10^{-4}$"),
        (8, "saddle-run", "steps: 0", "critical_levels-task", "without a step"),
        (8, "stairs-run", "step 814.*step 361", "escape", "814 - 361"),
        (8, "detector-run", "mean +0.947 +0.986 +0.986", "rebuilt", "from 0.947 to 0.986"),
    ],
)
def test_the_prose_reports_what_the_cell_shows(number, cell, shown, text, said):
    path = ROOT / f"solutions/further/{NOTEBOOKS[number - 6].name}.ipynb"
    cells = {each.id: each for each in nbformat.read(path, 4).cells}
    assert re.search(shown, "".join(o.get("text", "") for o in cells[cell].outputs), re.S)
    assert said in cells[text].source


# Notebook 6.

FEW = datasets.fading_mean()


def gradient(params):
    return reference.smooth_ocsvm_gradient(params, FEW, 0.1, 0.0, 0.1)


def gap(params):
    return sparse.F(params) + 0.5 * np.abs(params[1:]).sum() - sparse.MINIMUM


def solve(solver, steps, *options, lam=0.5):
    def prox(v, alpha):
        return reference.prox_l1(v, alpha * lam)

    return solver(gradient, prox, np.zeros(11), 1 / sparse.L, steps, *options)


@pytest.mark.parametrize("scale", [0.01, 1, 30])
def test_provided_problems_are_the_smooth_svm(scale):
    params = scale * np.random.default_rng(6).normal(size=11)
    assert sparse.F(params) == pytest.approx(
        reference.smooth_ocsvm_objective(params, FEW, 0.1, 0, 0.1)
    )
    assert sparse.grad_F(params) == pytest.approx(gradient(params), abs=1e-5)
    value = reference.smooth_ocsvm_objective(params, MANY, 0.1)
    assert large.gap(params) + large.MINIMUM == pytest.approx(value)


def test_curvature_bound_is_that_with_every_sample_in_the_bend():
    hessian = reference.smooth_ocsvm_hessian(np.zeros(11), FEW, 0.1, 0.0, 0.1)
    assert sparse.L - 1 <= np.linalg.eigvalsh(hessian)[-1] <= sparse.L


@pytest.mark.parametrize(
    ("solver", "options", "steps"),
    [
        (reference.proximal_gradient, (), 31_868),
        (reference.fista, (), 687),
        (reference.fista, (True,), 323),
    ],
)
def test_steps_to_a_gap_of_a_millionth(solver, options, steps):
    path = solve(solver, steps, *options)
    assert gap(path[-1]) < 1e-6 < min(map(gap, path[-700:-1]))
    assert np.sum(path[-1] == 0) == 5


def test_split_problem_has_the_same_minimum():
    split = np.hstack([np.eye(11), -np.eye(11)[:, 1:]])
    charge = np.append(0, np.full(20, 0.5))
    found = minimize(
        lambda z: sparse.F(split @ z) + charge @ z,
        np.zeros(21),
        jac=lambda z: gradient(split @ z) @ split + charge,
        bounds=[(None, None)] + [(0, None)] * 20,
        tol=1e-14,
    )
    assert found.fun == pytest.approx(sparse.MINIMUM, abs=1e-9)
    assert split @ found.x == pytest.approx(solve(reference.fista, 600, True)[-1], abs=1e-4)


def test_features_left_by_each_penalty():
    scene = explorers.shrinkage
    left = {
        scene.values(p)[0]: np.count_nonzero(scene.expected(p)["weights"])
        for p in scene.positions()
    }
    assert [left[lam] for lam in (0, 0.25, 0.5, 1, 1.8, 1.95)] == [10, 6, 5, 3, 1, 0]
    largest = reference.lambda_max(FEW)
    assert largest == pytest.approx(1.941, abs=5e-4)
    for share, count in [(0.99, 1), (1.01, 0)]:
        weights = solve(reference.fista, 600, True, lam=share * largest)[-1, 1:]
        assert np.count_nonzero(weights) == count


# Notebook 7.

MANY = datasets.fading_mean(100_000)
SHUFFLED = np.random.default_rng(0).permutation(MANY)


def one_pass(rows, alpha, x0):
    def grad(params, batch):
        return reference.minibatch_gradient(params, batch, 0.1, 0.5)

    return reference.sgd(grad, x0, np.split(rows, 3125), np.full(3125, alpha))


def test_provided_minimizer_is_one():
    assert np.abs(reference.minibatch_gradient(large.MINIMIZER, MANY, 0.1, 0.5)).max() < 1e-6
    assert large.gap(large.MINIMIZER) == pytest.approx(0, abs=1e-12)
    curvatures = np.linalg.eigvalsh(reference.smooth_ocsvm_hessian(large.MINIMIZER, MANY, 0.1))
    assert curvatures[[0, -1]] == pytest.approx([0.117, 12.2], rel=2e-3)


@pytest.mark.parametrize(("alpha", "floor"), [(0.02, 0.0108), (0.01, 0.0051), (0.005, 0.0025)])
def test_noise_floor(alpha, floor):
    variance = reference.gradient_variance(large.MINIMIZER, MANY, 0.1, 0.5)
    assert variance == pytest.approx(61.26, abs=0.005)
    measured = np.mean([large.gap(x) for x in one_pass(SHUFFLED, alpha, large.MINIMIZER)[625::15]])
    assert measured == pytest.approx(floor, rel=0.15)
    assert measured == pytest.approx(alpha * variance / (4 * 32), rel=0.25)


def test_one_pass_is_enough_only_if_shuffled():
    assert 1e-4 < large.gap(reference.tail_average(one_pass(SHUFFLED, 0.02, np.zeros(11)))) < 2e-4
    ascending = MANY[np.argsort(MANY.sum(axis=1))]
    for rows, share in [(ascending, 0.989), (ascending[::-1], 0.003)]:
        rho, *w = one_pass(rows, 0.02, np.zeros(11))[-1]
        assert np.mean(MANY @ w < rho) == pytest.approx(share, abs=5e-4)


@pytest.mark.parametrize("bowl", bowls.BOWLS, ids=lambda bowl: f"{bowl.kind}-{bowl.steps}")
def test_check_and_hidden_tests_judge_a_schedule_alike(bowl):
    problem = (bowl.steps, bowl.mu, bowl.L)
    textbook = 1 / (bowl.L + bowl.mu * np.arange(bowl.steps))
    for alphas, passes in [
        (textbook, bowl.kind == "round"),
        (reference.one_pass_schedule(*problem), True),
    ]:
        judged = reference.gap_in_limits(alphas, *problem, bowl.start)
        assert judged == pytest.approx(sum(bowl.gap(alphas)))
        assert (judged <= bowls.GOAL) == passes


def test_exact_mean_gap_is_that_of_real_runs():
    bowl, runs, rng = bowls.BOWLS[0], 400, np.random.default_rng(7)
    c = np.tile(np.geomspace(bowl.mu, bowl.L, 8), runs)  # All the runs side by side.
    alphas = 1 / (bowl.L * np.arange(1, bowl.steps + 1) ** 0.85)
    noise = np.sqrt(c) * rng.normal(size=(bowl.steps, len(c)))
    limit = np.mean(noise.mean(axis=0) ** 2 / c / 2)  # Of one axis, at the batches' own minimizer.
    x0 = np.sqrt(bowl.start / bowl.steps / c)
    last = reference.sgd(lambda x, batch: c * x + batch, x0, noise, alphas)[-1]
    assert np.mean(c * last**2 / 2) / limit == pytest.approx(sum(bowl.gap(alphas)), rel=0.1)


# Notebook 8.


def unpack(weights):
    return weights[: len(weights) // 2].reshape(64, -1), weights[len(weights) // 2 :].reshape(
        -1, 64
    )


def centred(digit):
    task = datasets.digits(digit)
    mean = task.train.mean(axis=0)
    return task.train - mean, task.test - mean, task.is_anomaly


def slopes(X, activation):
    return lambda weights: np.append(*reference.backprop(*unpack(weights), X, activation))


def test_levels_are_those_of_pca():
    X = centred(0)[0]
    levels = reference.critical_levels(X, 3)
    assert levels == pytest.approx([0.04620, 0.03577, 0.02831, 0.02294], abs=5e-6)
    for k in (1, 2, 3):
        V = PCA(k, svd_solver="full").fit(X).components_
        assert reference.reconstruction_scores(V.T, V, X, "linear").mean() / 2 == pytest.approx(
            levels[k]
        )


@pytest.mark.parametrize(("sigma", "steps"), [(1e-8, 814), (1e-4, 361), (0.1, 18)])
def test_steps_to_leave_the_first_level(sigma, steps):
    X, start = centred(0)[0], sigma * np.random.default_rng(0).normal(size=384)
    path = reference.gradient_descent(slopes(X, "linear"), start, 1.0, steps, 0.0)
    before, after = (
        reference.reconstruction_scores(*unpack(x), X, "linear").mean() / 2 for x in path[-2:]
    )
    assert after < reference.critical_levels(X, 0)[0] - 1e-4 < before


def test_tanh_network_detects_no_better_than_pca():
    start, aucs = 0.1 * np.random.default_rng(0).normal(size=1024), []
    for X, unseen, is_anomaly in map(centred, range(10)):
        W1, W2 = unpack(reference.adam(slopes(X, "tanh"), start, 0.01, 2000)[-1])
        V = PCA(8, svd_solver="full").fit(X).components_
        networks = [(W1, W2, unseen, "tanh"), (V.T, V, unseen, "linear")]
        aucs.append(
            [roc_auc_score(is_anomaly, reference.reconstruction_scores(*n)) for n in networks]
        )
    assert np.mean(aucs, axis=0) == pytest.approx([0.986, 0.986], abs=5e-4)
