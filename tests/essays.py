"""A course of one small notebook with two written questions, and classes that answer them."""

import atexit
import json
import shutil
import tempfile
from functools import cache
from pathlib import Path

from written import INDEPENDENT

from course_utils.authoring import editions
from course_utils.course.folder import Course
from course_utils.grading import batch, gradebook, standings
from course_utils.sandbox import confinement

ANSWERS = INDEPENDENT["never-grows"]
PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="  # noqa: E501
MODEL = (
    "Every trial after the first is shorter than the one before, and the following search takes "
    "over whatever was accepted. Nothing can therefore undo a timid start. Offering twice the old "
    "length first repairs this, for one further value of the objective a step."
)
SCHEME = """=== BEGIN MARK SCHEME ===

- 1 point: the step $\\alpha$ can only shrink. Give half for a vague hint.
- 0.5 points: a change that lets it grow.
- 0.5 points: its cost.

=== END MARK SCHEME ==="""


def _cell(name, source, kind="markdown", **marks):
    known = {"grade": False, "solution": False, "locked": False, "task": False}
    nbgrader = {"nbgrader": known | marks | {"grade_id": name, "schema_version": 3}}
    extra = {"outputs": [], "execution_count": None} if kind == "code" else {}
    metadata = nbgrader if marks else {}
    return {"cell_type": kind, "id": name, "source": source, "metadata": metadata} | extra


def source(scheme=SCHEME):
    function = "def double(x):\n    ### BEGIN SOLUTION\n    return 2 * x\n    ### END SOLUTION"
    test = (
        "# Other numbers.\n### BEGIN HIDDEN TESTS\nassert double(73) == 146\n### END HIDDEN TESTS"
    )
    cells = [
        _cell("title", "# Short steps"),
        _cell("setup", "import course_utils", "code", locked=True),
        _cell("double", function, "code", solution=True),
        _cell("double-hidden", test, "code", grade=True, locked=True, points=2),
        _cell("ask", "### Question A (2 points)\n\nWhy does the line search not rescue it?"),
        _cell("why", f"{MODEL}\n\n{scheme}", grade=True, solution=True, points=2),
        _cell("ask-more", "### Question B (1 point)\n\nDraw it."),
        _cell("drawing", "A line.", grade=True, solution=True, points=1),
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return {"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 5}


def new_course(root):
    (root / "source/week1").mkdir(parents=True)
    (root / "source/week1/steps.ipynb").write_text(json.dumps(source()))
    settings = [
        'CourseDirectory.course_id = "course"',
        f"Grader.unconfined = {bool(confinement.missing())}",
    ]
    (root / "nbgrader_config.py").write_text("".join(f"c.{line}\n" for line in settings))
    return week(root)


def week(root):
    return Course.open(root).one()


def hand_in(assignment, student, name="steps.ipynb", **answers):
    stored = json.loads(json.dumps(editions.release(assignment.notebooks[0])))
    answers = {"double": "def double(x):\n    return x + x"} | answers
    for cell in stored["cells"]:
        cell["source"] = answers.get(cell["id"], cell["source"])
        if "attachment:a.png" in cell["source"]:
            cell["attachments"] = {"a.png": {"image/png": PIXEL}}
    path = assignment.folder("submitted", student) / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(stored))


def standing(assignment, student):
    return next(each for each in standings.read(assignment) if each.student == student)


@cache
def _graded():
    root = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, root, ignore_errors=True)
    assignment = new_course(root)
    hand_in(assignment, "aaa", why=ANSWERS[0], drawing="![](attachment:a.png) x<sub>1</sub>")
    hand_in(
        assignment, "bbb", why=ANSWERS[10], drawing="<img src=x onerror='window.ran = 1'> </script>"
    )
    hand_in(assignment, "ccc", why=ANSWERS[7], name="renamed.ipynb")
    hand_in(assignment, "ddd", why=ANSWERS[0] + " That is all.")
    hand_in(assignment, "eee")
    hand_in(assignment, "fff", drawing="See the scan.")
    (assignment.folder("submitted", "fff") / "scan.pdf").write_bytes(b"%PDF-1.4")
    list(batch.grade([assignment]))
    return root


def graded_class(root):
    """Copy a graded class into `root`. Question A has four answers, a blank, and one in a PDF."""
    shutil.copytree(_graded(), root, dirs_exist_ok=True)
    return week(root)


def in_formgrader(assignment, student, score, comment=None, cell="why"):
    """Do what Formgrader's two handlers do."""
    with gradebook.opened(assignment.course) as book:
        grade = book.find_grade(cell, "steps", assignment.name, student)
        grade.manual_score, grade.needs_manual_grade = score, score is None
        if comment is not None:
            book.find_comment(cell, "steps", assignment.name, student).manual_comment = comment
        book.db.commit()


def recorded(assignment, student, cell="why"):
    """Return the score, the need for a mark and the comment, as Formgrader reads them."""
    with gradebook.opened(assignment.course) as book:
        grade = book.find_grade(cell, "steps", assignment.name, student)
        comment = book.find_comment(cell, "steps", assignment.name, student)
        return grade.manual_score, grade.needs_manual_grade, comment.manual_comment


class Marker:
    """Asks a desk what the page would."""

    def __init__(self, desk, name="Aa A", question=0):
        self.desk, self.view = desk, {"answer": None}
        self.common = {
            "page": name,
            "marker": name,
            "question": desk.overview({})["questions"][question]["id"],
        }
        self.ask("go")

    @property
    def answer(self):
        return self.view["answer"]

    @property
    def rubric(self):
        return [
            {key: item[key] for key in ("id", "points", "text")} for item in self.view["rubric"]
        ]

    def ask(self, verb, **more):
        seen = {key: self.answer[key] for key in ("id", "stamp", "digest")} if self.answer else {}
        self.view = getattr(self.desk, verb)(self.common | seen | more)
        return self.view

    def find(self, student):
        for _ in range(self.view["total"] + 1):
            if self.ask("go", step=1)["answer"]["name"] == student:
                return self
        raise LookupError(student)

    def save(self, *numbers, adjust=0, comment=""):
        ticks = {self.rubric[number - 1]["id"]: 1 for number in numbers}
        return self.ask("save", rubric=self.rubric, ticks=ticks, adjust=adjust, comment=comment)
