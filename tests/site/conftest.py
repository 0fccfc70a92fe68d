"""An instructor's own course of two small weeks, and its site."""

import base64
import io

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from PIL import Image

from course_utils.authoring.build import build
from course_utils.course.folder import Course
from course_utils.site.publishing import publish

LESSON = """\
import numpy as np

from course_utils.explorers import Panel, Scene, Slider, drawing

X = np.linspace(-3, 3, 13)


def graph(axes):
    axes.set(xlabel="x", ylabel="y", xlim=(-3, 3), ylim=(-3, 3))
    axes.plot(X, X, label="x <itself>")
    curve = drawing.Overlay(axes, "shrunk")
    return lambda both, t, side: curve.show(both, lambda y: (X, y if side == "up" else -y))


shrinkage = Scene(
    functions=["shrink"],
    sliders=[Slider("threshold", [0, 1, 2], 1), Slider("side", ["up", "down"], "up", solves=False)],
    parts={"shrunk": lambda answers, t: answers.array("shrink", X.shape, X, t)},
    panels=[Panel(graph, "The graph."), Panel(graph, "The graph again.")],
    numbers={"zeros": lambda found, t, side: f"{np.sum(found['shrunk'] == 0)} {side}"},
)
"""
SETUP = """\
import inspect
import numpy as np
from course_utils import explorers, plots
from course_utils.checks import begin, check, progress
begin()"""
SHRINK = '''\
def shrink(x, t):
    """Move each entry of x towards zero by t.

    >>> shrink(np.array([2.0, -3.0, 0.5]), 0.75)
    """
    ### BEGIN SOLUTION
    return np.sign(x) * np.maximum(np.abs(x) - t, 0)  # SECRET solution
    ### END SOLUTION'''
HIDDEN = """\
# Hidden test.
### BEGIN HIDDEN TESTS
assert shrink(np.array([5.0]), 2.0)[0] == 3, "SECRET test"
print("SECRET print")
### END HIDDEN TESTS"""
OPENING = r"""# 1. Shrinking <b>&</b> $\ell_1$

**Where do zeros come from?**

$\newcommand{\soft}{\mathrm{soft}}$ You will

- shrink a vector,
- count its zeros.
"""
PROSE = r"""## The $\soft$ rule

![a sketch](sketch.png) ![pasted](attachment:pasted.png) <script>document.title = "ran"</script>
See [the data](data/table.csv), [next week](../week2/b_later.ipynb) and [the rule](#The-soft-rule).

$$\soft(x, t) = x - t \text{ if } x > t, \qquad \soft(x, t) = {x + t \qquad \text{if } x < -t}$$
"""
WRITTEN = "SECRET model answer\n\n=== BEGIN MARK SCHEME ===\nSECRET rubric\n=== END MARK SCHEME ==="


def png(colour):
    Image.new("RGB", (40, 20), colour).save(buffer := io.BytesIO(), "png")
    return buffer.getvalue()


def graded(make, name, source, **marks):
    marks = {"grade_id": name, "grade": False, "solution": False, "locked": False} | marks
    return make(source, id=name, metadata={"nbgrader": marks | {"schema_version": 3}})


def notebook(*cells):
    exercise = [
        graded(new_code_cell, "setup", SETUP, locked=True),
        graded(new_code_cell, "shrink", SHRINK, solution=True),
        graded(new_code_cell, "shrink-check", "check(shrink)", grade=True, points=1),
        graded(new_code_cell, "shrink-hidden", HIDDEN, grade=True, points=2),
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    made = new_notebook(cells=[cells[0], *exercise, *cells[1:]], metadata={"kernelspec": kernel})
    return nbformat.writes(made).encode()


@pytest.fixture(scope="session")
def course(tmp_path_factory):
    pasted = {"pasted.png": {"image/png": base64.b64encode(png("red")).decode()}}
    files = {
        "nbgrader_config.py": b"c.Site.title = 'Zeros & <ones>'\nc.Site.prerequisites = 'Sums.'",
        "source/week1/lessons/shrinking/explorers.py": LESSON.encode(),
        "source/week1/sketch.png": png("blue"),
        "source/week1/data/table.csv": b"1,2\n",
        "source/week1/a shrinking.ipynb": notebook(
            new_markdown_cell(OPENING),
            new_markdown_cell(PROSE, attachments=pasted),
            new_code_cell("explorers.shrinkage(shrink)"),
            new_code_cell("print('shrunk to', shrink(7.5, 2))"),
            new_code_cell("print('withheld', shrink(9, 2))", metadata={"tags": ["remove-output"]}),
            new_code_cell("print(inspect.getsource(shrink))"),
            new_markdown_cell("### Question\n\nWhy?"),
            graded(new_markdown_cell, "why", WRITTEN, solution=True, grade=True, points=1),
            new_code_cell("progress(globals())"),
        ),
        "source/week2/b_later.ipynb": notebook(new_markdown_cell("A LATER topic, with no title.")),
    }
    root = tmp_path_factory.mktemp("course")
    for name, data in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(data)
    build(Course.open(root))
    return Course.open(root)


@pytest.fixture(scope="session")
def site(course, tmp_path_factory):
    publish(course, [], folder := tmp_path_factory.mktemp("site"))
    return folder
