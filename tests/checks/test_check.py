"""What a student meets when their code is unfinished, faulty or in another notebook."""

import time

import pytest

from course_utils import guard
from course_utils.checks import CheckFailed, progress


def run(code):
    exec(
        f"import numpy as np\nfrom course_utils.checks import check\n{code}",
        space := {"__name__": "__main__"},
    )
    return space


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("raise NotImplementedError()", "○ hinge_loss is not started."),
        ("pass", "Is a `return` missing?"),
        ("return list(x)", "is a list"),
        ("return x[:, None]", "A column (n, 1) is not a vector"),
        ("return x * np.nan", "is NaN"),
        ("return max(0, x)", "Which NumPy function works on every entry?"),
        ("return undefined", "NameError"),
        ("raise SystemExit", "SystemExit"),
    ],
)
def test_check_gives_its_diagnosis_in_the_first_line(body, words):
    with pytest.raises(CheckFailed) as failure:
        run(f"def hinge_loss(x):\n    {body}\ncheck(hinge_loss)")
    (text,) = failure.value._render_traceback_()
    assert words in text.partition("\n")[0]


def test_check_accepts_a_function_under_another_name(capsys):
    run("hinge_loss = np.vectorize(lambda t: max(t, 0.0))\ncheck(hinge_loss)")
    assert capsys.readouterr().out == "✓ hinge_loss passes.\n"


def test_check_points_to_the_faulty_function_that_is_called():
    with pytest.raises(CheckFailed, match="calls hinge_loss, which fails its own check"):
        run(
            "def hinge_loss(x): return x\ndef huber_loss(x, d, e): return "
            "hinge_loss(x)\ncheck(huber_loss)"
        )


@pytest.mark.parametrize(
    "loop",
    ["while True: pass", "while True:\n  try:\n    while True: pass\n  except: pass"],
)
def test_an_endless_loop_becomes_a_sentence(loop):
    with pytest.raises(guard.Setback, match="still running after 0.1 s"):
        guard.attempt(lambda: exec(loop), 0.1)
    assert guard.attempt(lambda: time.sleep(0.4) or "usable") == "usable"


def test_progress_tells_done_from_wrong_and_unstarted(capsys):
    progress(run("def hinge_loss(x): return np.maximum(x, 0)\ndef huber_loss(x, d, e): return x"))
    out = capsys.readouterr().out
    assert "1 of 5" in out and "✓ hinge_loss" in out and "✗ huber_loss" in out
    assert "○ huber_derivative" in out
