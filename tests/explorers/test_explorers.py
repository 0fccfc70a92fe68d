"""The widgets, without a browser: what they show for no answer, right ones and wrong ones."""

import base64
import html
import io
import re
import threading
import time

import numpy as np
import pytest
from jupyter_client.manager import start_new_kernel
from PIL import Image

from course_utils import explorers, guard, reference
from course_utils.explorers import ahead, live, slices, trials


def status(explorer):
    return html.unescape(re.sub("<.*?>", "", explorer.status.value))


def frame(explorer):
    return base64.b64decode(bytes(explorer.image.value).partition(b",")[2])


def stub(*arguments):
    raise NotImplementedError


def counted(function, calls):
    return lambda *arguments: calls.append(arguments) or function(*arguments)


@pytest.fixture
def rest(monkeypatch):
    """Return a function that does the steps which an explorer planned last, as a kernel would."""
    plans = {}
    monkeypatch.setattr(ahead, "plan", plans.__setitem__)
    return lambda explorer: list(plans[explorer])


def test_stubs_show_the_expected_result_at_twice_the_density_and_name_the_exercise():
    explorer = explorers.armijo(stub)
    assert explorer.image.value == explorers.armijo().image.value
    assert "expected result, from a recording. armijo_step is not started" in status(explorer)
    assert Image.open(io.BytesIO(frame(explorer))).size == (2 * 800, 2 * 300)


def test_the_picture_that_a_git_host_shows_has_its_keys(monkeypatch):
    shown = []
    monkeypatch.setattr(live, "display", lambda data, **_: shown.append(data))
    explorers.armijo()._ipython_display_()
    pixels = np.asarray(
        Image.open(io.BytesIO(base64.b64decode(shown[-1]["image/png"]))).convert("L")
    )
    below = pixels[2 * 300 :]
    assert (below < 128).any() and (below[:, -5:] == 255).all()  # No label runs off the edge.


def test_the_status_says_for_each_position_whether_the_result_agrees():
    def ignores_delta(x, delta, epsilon):
        return reference.huber_loss(x, 0.0, epsilon)

    explorer = explorers.huber(ignores_delta, huber_derivative=reference.huber_derivative)
    assert "✓ Your result agrees" in status(explorer) and "yours" not in status(explorer)
    explorer.sliders[1].value = 1
    assert "✗ Your result differs from the expected one here (loss)." in status(explorer)
    assert "largest gap to the hinge 0.25 expected, 1 yours" in status(explorer)


def test_a_half_finished_result_gets_no_tick():
    words = status(explorers.huber(reference.huber_loss, stub))
    assert "as far as it goes (loss). huber_derivative is not started" in words
    assert "✓" not in words


def test_divergence_is_a_fault_only_where_it_is_not_expected():
    def uphill(grad, x0, alpha, *rest):
        return reference.gradient_descent(grad, x0, -alpha, *rest)

    assert "✗ Your result diverges" in status(explorers.step_size(uphill))
    explorer = explorers.step_size(reference.gradient_descent)
    explorer.sliders[0].value = 0.6
    assert "✓" in status(explorer)


def test_a_typed_number_moves_the_slider_and_the_box_says_where_to():
    explorer = explorers.huber()
    shift, box = explorer.sliders[1], explorer.boxes[1]
    for typed, value, text in [
        ("0.5", 0.5, "0.5"),
        ("-0.3", -0.25, "−0.25"),
        (" 0,75 ", 0.75, "0.75"),
        ("−1", -1, "−1"),
        ("1e3", 1, "1"),
        *((nonsense, 1, "1") for nonsense in ("", "half", "nan", "-inf")),
    ]:
        box.value = typed
        assert (shift.value, box.value) == (value, text)
    shift.value = 0
    assert box.value == "0"
    method = explorers.Slider("method", ("plain", "FISTA"), "plain")
    assert (method.nearest("fista "), method.nearest("1")) == (1, None)


def test_an_endless_loop_is_waited_for_once(monkeypatch):
    monkeypatch.setattr(trials, "SECONDS", 0.2)
    calls = []

    def endless(*arguments):
        while True:
            pass

    explorer = explorers.step_rules(counted(endless, calls))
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


def test_after_a_rest_no_move_computes_or_draws_and_frames_do_not_pile_up(rest, monkeypatch):
    monkeypatch.setattr(slices, "LONGEST", 60)
    calls = []
    monkeypatch.setattr(live.canvas.Canvas, "draw", counted(live.canvas.Canvas.draw, calls))
    explorer = explorers.armijo(counted(reference.armijo_step, calls))
    for slider, index in zip(explorer.sliders, (0, 10), strict=True):
        rest(explorer)
        calls.clear()
        before, slider.index = explorer.image.value, index
        assert not calls and explorer.image.value != before
    rest(explorer)
    assert len(explorer._frames) == 20 + 11 - 1


def test_a_prepared_frame_is_the_same_picture_in_fewer_bytes(rest):
    rested, hurried = explorers.step_rules(), explorers.step_rules()
    rest(rested)
    rested.sliders[0].index = hurried.sliders[0].index = 0
    small, large = frame(rested), frame(hurried)
    one, other = (np.array(Image.open(io.BytesIO(f)).convert("L"), int) for f in (small, large))
    assert len(small) < 0.7 * len(large)
    assert np.abs(one - other).max() < 60 and rested.status.value == hurried.status.value


def test_code_that_never_pauses_is_not_run_in_advance_and_is_not_blamed(rest, monkeypatch):
    monkeypatch.setattr(slices, "LONGEST", 0.01)
    calls = []

    def slow(*arguments):
        for _ in range(100):
            time.sleep(0.002)
        return reference.armijo_step(*arguments)

    explorer = explorers.armijo(counted(slow, calls))
    rest(explorer)
    assert len(calls) <= 1 + 3
    explorer.sliders[0].index -= 1
    assert "✓" in status(explorer)


def test_a_long_solve_gives_way_between_steps_and_ends_as_it_would_have(monkeypatch, capsys):
    monkeypatch.setattr(slices, "SLICE", 0.001)
    monkeypatch.setattr(slices, "LONGEST", 60)
    calls, scene = [], explorers.sparsity

    def chatty(*arguments):
        print("from the student")
        return reference.lp_ocsvm_subgradient(*arguments)

    functions = vars(reference) | {"lp_ocsvm_subgradient": counted(chatty, calls)}
    known, progress = trials.Trials(scene, functions), []
    for _ in known.prepare(scene.start):
        progress.append(len(calls))
        print("from a cell")
    assert len(set(progress)) > 3 and set(capsys.readouterr().out.splitlines()) == {"from a cell"}
    assert not known.at(scene.start).differing and len(calls) == 1000

    faulty = trials.Trials(scene, functions | {"best_iterate": lambda *_: 1 / 0})
    list(faulty.prepare(scene.start))
    assert "best_iterate: it raised ZeroDivisionError" in str(faulty.at(scene.start).setbacks[0])


@pytest.mark.parametrize("pauses", [True, False])
def test_an_endless_solve_leaves_no_thread_behind(pauses):
    def endless(pause):
        while True:
            if pauses:
                pause()

    before = set(threading.enumerate())
    with pytest.raises(TimeoutError):
        list(slices.sliced(endless, 0.05))
    for thread in set(threading.enumerate()) - before:
        thread.join(60)
        assert not thread.is_alive()


def test_a_position_is_solved_once_and_a_threshold_needs_no_solving():
    calls, scene = [], explorers.detector
    functions = vars(reference) | {"minimize_lbfgs": counted(reference.minimize_lbfgs, calls)}
    known = trials.Trials(scene, functions)
    scores = [known.at(position).both.yours["scores"] for position in [(6, 0), (2, 5), (6, 9)]]
    assert len(calls) == 2 and np.array_equal(scores[0], scores[2])


def test_a_kernel_prepares_between_cells_and_closes_the_explorer_of_a_cell_that_runs_again():
    manager, client = start_new_kernel()

    def run(cell, code):
        request = client.session.msg("execute_request", {"code": code, "silent": False})
        request["metadata"] = {"cellId": cell}
        client.shell_channel.send(request)
        reply = client.get_shell_msg(timeout=90)["content"]
        assert reply["status"] == "ok", reply

    try:
        run("setup", "from course_utils import explorers; import asyncio, ipywidgets, time")
        run("setup", "count = lambda: len(ipywidgets.widgets.widget._instances); made = []")
        run(
            "preview",
            "made.append(explorers.nu_property()); time.sleep(0.5)\n"
            "assert len(made[0]._frames) == 1",
        )
        run("wait", "while explorers.ahead.busy(): await asyncio.sleep(0.05)")
        run("check", "assert len(made[0]._frames) == 20")
        run("later", "made.append(explorers.nu_property()); before = count()")
        run("later", "made.append(explorers.nu_property())")
        run("check", "assert [e.image.comm is not None for e in made] == [True, False, True]")
        run("check", "assert count() == before")
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
