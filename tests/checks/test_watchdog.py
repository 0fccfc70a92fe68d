"""In a real kernel, an endless answer stops its experiment, and a long experiment goes on."""

import nbformat
from nbclient import NotebookClient

SETUP = """
import time
import numpy as np
from course_utils import guard
from course_utils.checks import begin, watchdog

watchdog._SECONDS = 0.05
begin()

def slow(x):
    time.sleep(0.1)
    return x
"""
DESCENT = """
def gradient_descent(grad, x0, alpha, max_iter=1000, tol=1e-6):
    path, k = [x0], 0
    while k < max_iter and np.abs(g := grad(path[-1])).max() >= tol:
        path.append(path[-1] - alpha * g)
        k += {}
    return np.array(path)
"""
ENDLESS = """
def gradient_descent(grad, x0, alpha, max_iter=1000, tol=1e-6):
    path = [x0]
    while np.abs(grad(x0)).max() >= tol:
        path.append(x0 - alpha * grad(x0))
    return np.array(path)
"""
LONG = "print(len(gradient_descent(slow, np.ones(1), 0.5, 6, 0.01)))"
LEFTOVER = "def hinge_loss(x):\n    raise NotImplementedError()\n    return x\n\nhinge_loss(1)"


def test_only_an_answer_that_does_not_end_is_stopped(tmp_path):
    sources = [
        SETUP + DESCENT.format(1),
        LONG,
        DESCENT.format(2) + LONG,
        ENDLESS,
        "gradient_descent(np.sign, np.ones(1), 0.3)",
        LEFTOVER,
        "guard.timed = False",
        "print(watchdog._WATCHDOG.finished.is_set())",
    ]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(s) for s in sources])
    place = {"metadata": {"path": str(tmp_path)}}
    NotebookClient(notebook, timeout=60, allow_errors=True, resources=place).execute()
    shown = [
        "".join(out.get("text") or "".join(out["traceback"]) for out in cell.outputs)
        for cell in notebook.cells
    ]
    assert shown[1:3] == ["7\n", "4\n"]  # A right answer, and a wrong one that ends.
    assert shown[4].startswith("✗ This cell was stopped, since gradient_descent does not end.")
    assert shown[5].startswith("○ hinge_loss stops at its line `raise NotImplementedError()`")
    assert shown[7] == "True\n"
