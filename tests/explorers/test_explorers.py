"""The explorers, without a browser: what they show for no answer, right ones and wrong ones."""

import html
import re

import numpy as np
import pytest
from cvxopt import matrix, solvers
from jupyter_client.manager import start_new_kernel

from course_utils import datasets, explorers, guard, recorded, reference
from course_utils.explorers import trials
from course_utils.lessons.qp import explorers as qp

every_scene = pytest.mark.parametrize("scene", explorers.scenes(), ids=lambda scene: scene.name)


def names(scene):
    return scene.functions


def solved(scene, **replaced):
    functions = {name: getattr(reference, name) for name in names(scene)}
    return getattr(explorers, scene.name)(**functions | replaced)


def status(explorer):
    return html.unescape(re.sub("<.*?>", "", explorer.status.value))


def stub(*arguments):
    raise NotImplementedError


def test_the_recordings_are_current_and_small():
    for file, arrays in explorers.recordings(vars(reference)).items():
        assert arrays.keys() == recorded.load(file).keys()
        for name, array in arrays.items():
            assert np.isfinite(array).all()
            np.testing.assert_allclose(array, recorded.load(file)[name], rtol=1e-3, atol=1e-6)
    assert sum(scene.file.stat().st_size for scene in explorers.scenes()) < 1_500_000


@every_scene
@pytest.mark.filterwarnings("error")
def test_every_slider_position_has_its_own_picture_without_any_answer(scene):
    explorer = getattr(explorers, scene.name)()
    assert "expected result" in status(explorer)
    for widget, slider in zip(explorer.sliders, scene.sliders, strict=True):
        frames = set()
        for widget.value in slider.values:
            frames.add(bytes(explorer.image.value))
        assert len(frames) == len(slider.values)


@every_scene
def test_stubs_show_the_expected_result_and_name_an_exercise(scene):
    explorer = solved(scene, **dict.fromkeys(names(scene), stub))
    assert explorer.image.value == getattr(explorers, scene.name)().image.value
    assert any(f"{name} is not started" in status(explorer) for name in names(scene))


@every_scene
def test_right_answers_are_drawn_without_complaint_at_both_ends(scene):
    explorer = solved(scene)
    assert explorer.image.value != getattr(explorers, scene.name)().image.value
    for widget, slider in zip(explorer.sliders, scene.sliders, strict=True):
        for widget.value in slider.values[0], slider.values[-1]:
            assert status(explorer).endswith("✓ Your result agrees with the expected one here.")


def spoiled(name, spoil):
    def function(*arguments):
        result = getattr(reference, name)(*arguments)
        if name == "minimize_lbfgs":
            result.x = spoil(result.x)
            return result
        return tuple(map(spoil, result)) if name == "solve_primal" else spoil(result)

    return function


@every_scene
@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda result: result * np.nan, "NaN"),
        (lambda result: np.array([result, result]), "shape"),
        (lambda result: None, "None"),
        (lambda result: 1 / 0, "ZeroDivisionError"),
    ],
)
def test_a_fault_in_any_function_is_a_sentence_that_names_it(scene, spoil, words):
    for name in names(scene):
        functions = vars(reference) | {name: spoiled(name, spoil)}
        setbacks = trials.Trials(scene, functions).at(scene.start).setbacks
        assert str(setbacks[0]).startswith(name) and words in str(setbacks[0])


@every_scene
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("factor", [0, -1, 1e300])
def test_wrong_numbers_of_any_size_can_be_drawn(scene, factor, monkeypatch):
    monkeypatch.setattr(trials, "SECONDS", 1.0)
    name = names(scene)[-1]
    explorer = solved(scene, **{name: spoiled(name, lambda result: factor * result)})
    assert "✗" in status(explorer)


def test_divergence_is_a_fault_only_where_it_is_not_expected():
    def uphill(grad, x0, alpha, *rest):
        return reference.gradient_descent(grad, x0, -alpha, *rest)

    assert "diverges" in status(explorers.step_size(uphill))
    explorer = explorers.step_size(reference.gradient_descent)
    explorer.sliders[0].value = 0.6
    assert "✗" not in status(explorer)


def test_an_endless_loop_is_waited_for_once(monkeypatch):
    monkeypatch.setattr(trials, "SECONDS", 0.2)
    calls = []

    def endless(*arguments):
        calls.append(arguments)
        while True:
            pass

    explorer = explorers.step_rules(endless)
    before = explorer.image.value
    explorer.sliders[0].index = 0
    assert "still running" in status(explorer)
    assert len(calls) == 1 and explorer.image.value != before


def test_messages_are_escaped_and_a_sentence_of_not_started_is_kept():
    def hostile(*arguments):
        raise ValueError("<img src=x>")

    def elsewhere(*arguments):
        raise guard.NotStarted("armijo_step", "Finish armijo_step in notebook 1.")

    assert "&lt;img src=x&gt;" in explorers.armijo(hostile).status.value
    assert "Finish armijo_step in notebook 1." in status(explorers.armijo(elsewhere))


def test_the_race_shows_whichever_solvers_exist():
    functions = vars(reference) | {"gradient_descent": stub, "smooth_ocsvm_hessian": None}
    scene = explorers.race
    both = trials.Trials(scene, functions).at(scene.start).both
    assert set(both.yours) == {"backtracking", "with doubling", "L-BFGS-B"}


def test_a_position_is_solved_once_and_a_threshold_needs_no_solving():
    calls = []

    def counted(*arguments):
        calls.append(arguments)
        return reference.minimize_lbfgs(*arguments)

    nu, threshold = solved(explorers.detector, minimize_lbfgs=counted).sliders
    for nu.value, threshold.value in (0.5, 0.1), (0.1, 0.2), (0.5, 0.3):
        pass
    assert len(calls) == 2


def test_the_nu_property_is_counted_right_at_cvxopts_default_tolerance():
    X = datasets.cloud()
    n, quiet = len(X), {"show_progress": False}
    for nu in qp.nu_property.sliders[0].values:
        x = np.ravel(solvers.qp(*map(matrix, reference.primal_qp(X, nu)), options=quiet)["x"])
        bounds = np.vstack([-np.eye(n), np.eye(n)]), np.repeat([0, 1 / (n * nu)], n)
        dual = X @ X.T, np.zeros(n), *bounds, np.ones((1, n)), np.ones(1)
        alpha = np.ravel(solvers.qp(*map(matrix, dual), options=quiet)["x"])
        outliers, support = qp.outliers(x[2:-1]), qp.support(alpha, nu)
        assert n * nu - 3 < outliers.sum() <= n * nu <= support.sum() < n * nu + 3
        assert support[outliers].all()


def test_running_a_cell_again_closes_its_explorer_and_no_other():
    manager, client = start_new_kernel()

    def run(cell, code):
        request = client.session.msg("execute_request", {"code": code, "silent": False})
        request["metadata"] = {"cellId": cell}
        client.shell_channel.send(request)
        reply = client.get_shell_msg(timeout=90)["content"]
        assert reply["status"] == "ok", reply

    try:
        run("setup", "from course_utils import explorers; import ipywidgets; made = []")
        run("setup", "count = lambda: len(ipywidgets.widgets.widget._instances)")
        run("preview", "made.append(explorers.huber())")
        run("later", "made.append(explorers.huber()); before = count()")
        run("later", "made.append(explorers.huber())")
        run("check", "assert [e.image.comm is not None for e in made] == [True, False, True]")
        run("check", "assert count() == before")
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
