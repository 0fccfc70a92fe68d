"""What a student meets when their code is unfinished or faulty."""

import inspect
import linecache
import textwrap
import time

import numpy as np
import pytest

from course_utils import guard, reference
from course_utils.checks import CheckFailed, check, progress
from course_utils.checks.recordings import shipped


def run(code, namespace=None):
    """Run code as a cell is run, with its source at hand."""
    name = f"<cell {hash(code)}>"
    linecache.cache[name] = (len(code), None, code.splitlines(keepends=True), name)
    namespace = namespace or {"__name__": "__main__", "np": np, "check": check}
    exec(compile(code, name, "exec"), namespace)
    return namespace


def told(code, name="hinge_loss"):
    with pytest.raises(CheckFailed) as failure:
        run(f"check({name})", namespace := run(code))
    return str(failure.value), namespace


def pasted(text, namespace):
    """Return the value of the call that a failed check shows."""
    lines = text.partition("in a new cell:\n")[2].partition("\nReturned")[0]
    return eval(textwrap.dedent(lines), namespace)


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("raise NotImplementedError()", "○ hinge_loss is not started."),
        ('"""Task."""\n    # YOUR CODE HERE\n    raise NotImplementedError()', "is not started."),
        ("raise NotImplementedError()\n    return x", "Delete that line"),
        ("y = x\n    raise NotImplementedError()", "Delete that line"),
        ("pass", "Is a `return` missing?"),
        ("return list(x)", "is a list"),
        ("return x[:, None]", "(n, 1) is not a vector"),
        ("return x * np.nan", "is NaN"),
        ("return x + 1j", "where real numbers belong"),
        ("return max(0, x)", "Do you mean each entry by itself"),
        ("return undefined", "NameError at `return undefined`"),
        ("raise SystemExit", "SystemExit"),
    ],
)
def test_the_first_line_is_the_diagnosis(body, words):
    assert words in told(f"def hinge_loss(x):\n    {body}\n")[0].partition("\n")[0]


def test_a_failed_check_shows_one_call_with_its_result_and_its_prints(capsys):
    text, _ = told("def hinge_loss(x):\n    print('size', x.size)\n    return 3 * np.maximum(x, 0)")
    assert text.split("\n")[1:] == [
        "",
        "To see it, run this in a new cell:",
        "    hinge_loss(np.array([-1.5, 0.0, 0.25, 3.0]))",
        "Returned: array([0.  , 0.  , 0.75, 9.  ])",
        "Expected: array([0.  , 0.  , 0.25, 3.  ])",
        "Printed:",
        "    size 4",
    ]
    assert capsys.readouterr().out == ""


def test_a_notebook_shows_the_diagnosis_in_short_lines_and_the_call_as_it_is():
    call = "\n\n    f(" + 50 * "1, " + ")"
    (text,) = CheckFailed(30 * "word " + call)._render_traceback_()
    assert text == " ".join(18 * ["word"]) + "\n  " + " ".join(12 * ["word"]) + call


def test_prints_are_shown_before_an_error_and_are_cut():
    text, _ = told("def hinge_loss(x):\n    for i in range(9999): print(i)\n    1 / 0")
    assert "Printed:\n    0\n    1\n" in text and text.endswith("    19\n    …")


def test_a_call_with_a_callback_can_be_pasted():
    code = "def armijo_step(fun, x, g, alpha, gamma):\n    return alpha + 0 * fun(x)"
    text, namespace = told(code, "armijo_step")
    assert "lambda x:" in text and f"Returned: {pasted(text, namespace)}\n" in text


def test_an_argument_that_cannot_be_written_out_is_kept():
    from course_utils.checks.calls import Call

    call = Call("f", inspect.signature(lambda fun, X: 0).bind(np.sin, np.ones((99, 99))))
    assert eval(call.text(), {"check": check, "f": lambda fun, X: fun(X).shape}) == (99, 99)


@pytest.mark.parametrize(
    ("heading", "words"),
    [
        ("x, delta=0.0, epsilon=0.25", "the default of epsilon is 0.25, not 0.5"),
        ("x, delta, epsilon", "delta has lost its default"),
        ("x, epsilon=0.5, delta=0.0", "should be (x, delta, epsilon), in this order"),
    ],
)
def test_a_changed_heading_gets_no_tick(heading, words):
    code = "from course_utils import reference\n"
    code += f"def huber_loss({heading}): return reference.huber_loss(x, delta, epsilon)"
    assert words in told(code, "huber_loss")[0]


def test_check_accepts_a_function_under_another_name(capsys):
    run("hinge_loss = np.vectorize(lambda t: max(t, 0.0))\ncheck(hinge_loss)")
    assert capsys.readouterr().out == "✓ hinge_loss passes.\n"


def test_check_points_to_the_faulty_function_that_is_called():
    code = "def hinge_loss(x): return x\ndef huber_loss(x, d=0, e=0.5): return hinge_loss(x)"
    assert "calls hinge_loss, which fails its own check" in told(code, "huber_loss")[0]
    code += "\ndef huber_derivative(x, d=0, e=0.5): return huber_loss(x)"
    assert "huber_loss, which calls hinge_loss, which fails" in told(code, "huber_derivative")[0]


@pytest.mark.parametrize(
    "loop",
    ["while True: pass", "while True:\n  try:\n    while True: pass\n  except: pass"],
)
def test_an_endless_loop_becomes_a_sentence(loop):
    with pytest.raises(guard.Endless, match="still running after 0.1 s"):
        guard.attempt(lambda: exec(loop), 0.1)
    assert guard.attempt(lambda: time.sleep(0.4) or "usable") == "usable"


def test_the_watch_finds_changes_inside_lists_and_spares_the_originals():
    def careless(a, batches, *, b):
        batches[1][0] = b[0] = 5

    a, batches, b = np.array([np.nan]), [np.zeros(1), np.zeros(1)], np.zeros(1)
    assert guard.on_copies(careless, a, batches, b=b) == (None, [1, "b"])
    assert not batches[1].any() and not b.any()


def test_the_watch_goes_by_shape_and_value():
    def reshaping(a, b):
        a.resize(2, 1)
        b += 0.0

    assert guard.on_copies(reshaping, np.ones(2), np.array([-0.0, np.nan]))[1] == [0]


def test_progress_tells_done_from_wrong_and_unstarted(capsys):
    progress(run("def hinge_loss(x): return np.maximum(x, 0)\ndef huber_loss(x, d, e): return x"))
    out = capsys.readouterr().out
    assert "1 of 5" in out and "✓ hinge_loss" in out and "✗ huber_loss" in out
    assert "○ huber_derivative" in out


def test_progress_lists_a_challenge_only_in_a_notebook_that_has_it(capsys):
    *plain, challenge = shipped()["04_quadratic_programming"]
    namespace = {name: getattr(reference, name) for name in plain}
    progress(namespace)
    assert "3 of 3" in capsys.readouterr().out
    progress(namespace | {"In": [f"def {challenge}(:"]})
    assert f"○ {challenge}" in capsys.readouterr().out
