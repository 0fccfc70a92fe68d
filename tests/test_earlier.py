"""`earlier`: which saved answer a later notebook gets, and what it is told."""

import importlib
import os
import sys

import numpy as np
import pytest
from coursework import SVM, blank, insert, own, save, solved

from course_utils import earlier, guard

FILE = f"{SVM.name}.ipynb"
WRONG = "def hinge_loss(x):\n    return np.abs(x)"


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    (folder := tmp_path / "downloads/course/week5").mkdir(parents=True)
    monkeypatch.chdir(folder)
    return folder


def signed(word, **answers):
    """Return a solved notebook whose hinge_loss says which copy it is from."""
    answer = f"def hinge_loss(x):\n    {word!r}\n    return np.maximum(x, 0.0)"
    return solved(hinge_loss=answer, **answers)


def complaint(name="hinge_loss"):
    function = getattr(earlier, name)
    with pytest.raises(guard.NotStarted) as caught:
        function(np.ones(1))
    return str(caught.value)


@pytest.mark.parametrize("place", [".", "../week2", "..", "week2", "../../handout (1)/week2"])
def test_an_answer_is_found_in_either_layout_and_its_file_is_named(here, place, capsys):
    save(here, blank(), "02 untouched.ipynb")
    save(here, "{ cut off", "other.ipynb")
    save(here / place, "", "course_utils/__init__.py")
    save(here / place, solved())
    assert [earlier.hinge_loss(np.array([x]))[0] for x in (-1.0, 2.0)] == [0, 2]
    assert (
        capsys.readouterr().out == f"Using your answers in {os.path.relpath(f'{place}/{FILE}')}.\n"
    )


def test_solutions_and_checkpoints_nearby_are_not_taken_for_work(here):
    for place in ["../../solutions/week2", "../solutions/week2", ".ipynb_checkpoints"]:
        save(here / place, solved())
    assert f"finish it in {FILE}" in complaint()


def test_the_better_copy_counts_and_on_a_tie_the_original(here):
    slip = {"huber_derivative": "def huber_derivative(x, delta=0.0, epsilon=0.5):\n    return x"}
    save(here, signed("original"))
    save(here, signed("scratch"), "02-Copy1.ipynb")
    assert earlier.load("hinge_loss").__doc__ == "original"

    save(other := here.parents[2] / "other/week5", signed("original", **slip))
    save(other, signed("corrected"), "02 (1).ipynb")
    os.chdir(other)
    assert earlier.load("hinge_loss").__doc__ == "corrected"


def test_an_answer_counts_as_at_its_check(here):
    save(here, insert(signed("checked"), "hinge_loss-check", own(f"{WRONG}\nnp = None")))
    assert earlier.load("hinge_loss").__doc__ == "checked"


def test_or_else_its_last_definition(here):
    mended = own("def hinge_loss(x):\n    'mended'\n    return x.clip(0)\nhinge_loss = 3")
    save(here, insert(solved(hinge_loss=WRONG), "hinge_loss-check", mended))
    assert earlier.load("hinge_loss").__doc__ == "mended"


def test_only_what_a_function_needs_is_run(here, monkeypatch):
    monkeypatch.delitem(sys.modules, "own_module", raising=False)
    provided = own("from math import tau\nheavy = open('ran', 'w')\n%run more.py")
    provided["metadata"]["tags"] = ["raises-exception"]
    helper = own(
        "from own_module import A\ndef helper():\n    return tau * A * B\nwhile True: pass"
    )
    save(week2 := here.parent / "week2", insert(solved(), "setup", provided, helper))
    save(week2, "A = 2", "own_module.py")
    save(week2, "B = 0.25", "more.py")
    save(here, insert(blank(), "setup", own("helper = earlier.helper")))
    assert earlier.helper() == np.pi and not list(here.parent.rglob("ran"))


def test_each_week_keeps_its_own_module_of_one_name(here, monkeypatch):
    monkeypatch.syspath_prepend("")  # As in a kernel.
    helper = own("import weekly\ndef week():\n    return weekly.WEEK")
    save(here.parent / "week2", insert(solved(), "setup", helper))
    save(here.parent / "week2", "WEEK = 2", "weekly.py")
    save(here, "WEEK = 5", "weekly.py")
    weekly = importlib.import_module("weekly")
    assert earlier.week() == 2 and sys.modules.pop("weekly") is weekly


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ("def hinge_loss(x):\n    raise NotImplementedError()", f"finish it in {FILE}"),
        ("def hinge_loss(x):\n    return max(x, 0", "syntax error at `return max(x, 0`"),
        (WRONG, f"in {FILE}, it does not pass its check. ✗ hinge_loss"),
    ],
)
def test_what_keeps_a_function_from_use_is_named(here, answer, words):
    save(here, solved(hinge_loss=answer))
    save(here, blank(), "a later, untouched copy.ipynb")
    assert words in complaint()
