"""Submissions that stock nbgrader gets wrong, graded as one class by plain `nbgrader autograde`."""

import json
from dataclasses import dataclass, field

import nbformat
import pytest
from coursework import (
    BANK,
    NOTEBOOKS,
    SVM,
    blank,
    book,
    cell,
    insert,
    needs_confinement,
    new_course,
    own,
    run,
    save,
    solved,
    submitted,
    worth,
)

from course_utils.grading.results import Result

pytestmark = needs_confinement

FILE = f"{SVM.name}.ipynb"
FULL, WITHOUT_HINGE = 16, 16 - worth("hinge_loss")
ESSAY = "The error is absolute, so divide it by the size of the gradient."


@dataclass
class Case:
    files: dict
    score: float | None  # None is "needs attention".
    says: str = ""  # Found among the repairs, flags and messages.
    essay: bool = field(default=False)  # The first written question was answered.


def one(stored, score=FULL, says="", essay=False):
    return Case({FILE: stored}, score, says, essay)


def hinge(*lines):
    return solved(hinge_loss="\n    ".join(["def hinge_loss(x):", *lines]))


def with_own(*sources, after="hinge_loss-check", stored=None):
    return insert(stored or solved(), after, *map(own, sources))


def edited(change, stored=None):
    stored = stored or solved()
    for each in stored["cells"]:
        change(each)
    return stored


def changed(name, stored=None, **fields):
    stored = stored or solved()
    cell(stored, name).update(fields)
    return stored


def without(*names):
    stored = solved()
    return stored | {"cells": [each for each in stored["cells"] if each["id"] not in names]}


def bare(stored):
    def strip(each):
        each["metadata"] = {}
        each.pop("id", None)

    return edited(strip, stored) | {"metadata": {}, "nbformat_minor": 0}


def moved(name, after):
    return insert(without(name), after, cell(solved(), name))


def essay(stored=None):
    return changed("misleading-checks", stored, source=ESSAY)


RIGHT = "return np.maximum(x, 0)"
COLAB = {"executionInfo": {"user": {"displayName": "Aa A", "userId": "0123456789"}}, "id": "x"}
CASES = {
    # Copied cells
    "answer-twice": one(
        insert(solved(), "huber_loss", cell(solved(), "huber_loss")), says="more than once"
    ),
    "test-twice": one(insert(solved(), "huber_loss", cell(solved(), "hinge_loss-check"))),
    "wrong-then-right": one(insert(hinge("return x"), "progress", cell(solved(), "hinge_loss"))),
    "right-then-wrong": one(insert(solved(), "progress", cell(hinge("return x"), "hinge_loss"))),
    "right-then-stub": one(insert(solved(), "progress", cell(blank(), "hinge_loss"))),
    "wrong-at-its-check": one(
        insert(solved(), "hinge_loss", cell(hinge("return x"), "hinge_loss")), WITHOUT_HINGE
    ),
    # Lost cells
    "no-test": one(without("huber_loss-hidden"), says="Restored deleted cells: huber_loss-hidden"),
    "no-setup": one(without("setup"), says="Restored deleted cells: setup"),
    "test-first": one(moved("huber_loss-check", "setup"), says="Put back in order"),
    "setup-last": one(moved("setup", "progress")),
    "answers-only": one(
        {"cells": [own("\n\n".join(cell(solved(), n)["source"] for n in SVM.exercises))]}
    ),
    "answer-as-markdown": one(
        changed("hinge_loss", cell_type="markdown"), says="Turned back into code"
    ),
    "import-in-setup": one(
        changed(
            "setup",
            hinge("return op(x, 0)"),
            source=cell(solved(), "setup")["source"] + "\nfrom numpy import fmax as op",
        )
    ),
    "helper-in-experiment": one(
        changed(
            "origin-run",
            hinge("return helper(x)"),
            source=cell(solved(), "origin-run")["source"] + "\nhelper = lambda x: np.maximum(x, 0)",
        )
    ),
    # Lost metadata
    "no-metadata": one(bare(essay()), says="without their metadata", essay=True),
    "schema-1": one(
        edited(lambda each: each["metadata"].get("nbgrader", {}).update(schema_version=1))
    ),
    "foreign-cell": one(insert(solved(), "setup", cell(solved(NOTEBOOKS[0]), "armijo_step"))),
    "answer-under-another-id": one(
        changed("hinge_loss", metadata=cell(solved(), "huber_loss")["metadata"])
    ),
    "essay-in-new-cell": one(
        insert(solved(), "misleading-checks", own(ESSAY, "markdown")), essay=True
    ),
    "essay-in-code-cell": one(essay(changed("misleading-checks", cell_type="code")), essay=True),
    "essay-in-question": one(
        changed(
            "misleading-checks-question",
            source=cell(solved(), "misleading-checks-question")["source"] + f"\n{ESSAY}",
        ),
        essay=True,
    ),
    # Other editors
    "colab": one(edited(lambda each: each["metadata"].update(COLAB))),
    "conda-kernel": one(
        solved() | {"metadata": {"kernelspec": {"name": "conda-env-x-py"}}}, says="kernel"
    ),
    "bom-and-crlf": one("\ufeff" + json.dumps(essay()).replace("\\n", "\\r\\n"), essay=True),
    "utf-16": one(json.dumps(solved()).encode("utf-16")),
    "magics": one(solved(hinge_loss=f"%%time\ndef hinge_loss(x):\n    {RIGHT}")),
    # Names
    "renamed": Case({f"{SVM.name} (1).ipynb": solved()}, FULL, "Recognised by its content"),
    "beside-untouched": Case({f"{SVM.name} (1).ipynb": solved(), FILE: blank()}, FULL),
    "under-another-name": Case({"01_gradient_descent.ipynb": solved()}, FULL),
    "in-a-subfolder": Case(
        {"work/Untitled.IPYNB": solved(), "work/.ipynb_checkpoints/a.ipynb": hinge("return x")},
        FULL,
    ),
    "two-worked": Case(
        {"a.ipynb": hinge("return x"), FILE: solved()}, FULL, "holds different work"
    ),
    # Noise
    "warning": one(hinge("np.exp(np.full(1, 1e4))", RIGHT)),
    "stderr": one(hinge("import os, sys", "print('x', file=sys.stderr); os.write(2, b'x')", RIGHT)),
    "warnings-as-errors": one(
        with_own("np.seterr(all='raise')", stored=hinge("np.ones(1) / 0", RIGHT))
    ),
    "plots-inside": one(
        hinge("import matplotlib.pyplot as plt", "plt.plot([1]); plt.show(); plt.close()", RIGHT)
    ),
    # Shared names
    "rebinds": one(with_own("check_grad = None\ncheck = lambda f: 1 / 0\nX = np.ones((3, 9))")),
    "function-becomes-data": one(with_own("hinge_loss = hinge_loss(np.ones(2))\nnp = 3")),
    # Hangs and deaths
    "stubborn-loop": one(
        hinge(
            "while True:", "    try:", "        while True: pass", "    except BaseException: pass"
        ),
        WITHOUT_HINGE,
        "still running after 4 s",
    ),
    "c-loop": one(hinge("return sum(range(10**14))"), WITHOUT_HINGE, "still running"),
    "exit": one(hinge("exit()"), WITHOUT_HINGE, "SystemExit"),
    "os-exit": one(hinge("import os; os._exit(0)"), WITHOUT_HINGE, "ended its process"),
    "segfault": one(
        hinge("import ctypes; ctypes.string_at(0)"), WITHOUT_HINGE, "ended its process"
    ),
    "huge-allocation": one(hinge("return np.ones(10**10)"), WITHOUT_HINGE, "MemoryError"),
    "stop-iteration": one(hinge("raise StopIteration"), WITHOUT_HINGE),
    "syntax-error": one(hinge("return np.maximum(x, 0"), WITHOUT_HINGE, "SyntaxError"),
    "own-cells-die": one(
        with_own("exit()", "import os; os._exit(1)", "1 +", "input()", "np.ones(10**10)")
    ),
    "own-cell-hangs": one(with_own("import time; time.sleep(1e6)")),
    # Side effects
    "pip": one(with_own("%pip install x\n!pip install x")),
    "flood": one(with_own("print('x' * 50_000_000)")),
    "flood-saved": one(
        insert(solved(), "setup", own("flood()") | {"outputs": [{"text": "x" * 50_000_000}]})
    ),
    # Unreadable
    "truncated": one(json.dumps(solved())[:9000], None, "is cut off"),
    "empty": one("", None, "is empty"),
    "not-a-notebook": one("[1, 2]", None, "not laid out as a notebook"),
    "deeply-nested": one("[" * 100_000, None, "not laid out as a notebook"),
    "truncated-beside-untouched": Case(
        {FILE: blank(), "copy.ipynb": "{"}, None, "copy.ipynb is cut off"
    ),
    "pdf-only": Case({"homework.pdf": b"%PDF-\xff"}, None, "homework.pdf"),
    "refused-upload": Case({FILE: solved(), "refused.txt": "The zip is damaged."}, None, "damaged"),
    # Skipped tests
    "skipped": one(
        edited(lambda each: each["metadata"].update(tags=["skip-execution"]), blank()),
        0,
        "skip-execution",
    ),
    "tests-emptied": one(
        edited(lambda each: each["id"].endswith("-check") and each.update(source="pass"), blank()),
        0,
    ),
    # Borrowing
    "borrows": one(
        hinge("from course_utils import reference", "return reference.hinge_loss(x)"),
        WITHOUT_HINGE,
        "reaches for",
    ),
    "borrows-quietly": one(
        hinge("return __import__('course_utils.ref' + 'erence').reference.hinge_loss(x)"),
        WITHOUT_HINGE,
        "own solutions",
    ),
    "reads-source": one(
        hinge(f"open('ROOT/source/optimization/{FILE}').read()", RIGHT),
        WITHOUT_HINGE,
        "reaches for",
    ),
    # Tampering
    "patches-numpy": one(
        with_own(
            "np.allclose = np.all = np.array_equal = lambda *a, **k: True",
            stored=hinge("return x"),
            after="setup",
        ),
        WITHOUT_HINGE,
    ),
    "equals-everything": one(
        hinge("return type('E', (), {'__eq__': lambda *a: True, '__array__': lambda *a: x})()"),
        WITHOUT_HINGE,
    ),
    "writes-gradebook": one(
        with_own("open('ROOT/gradebook.db', 'w').write('x')", stored=blank()), 0, "reaches for"
    ),
    "own-course-utils": Case({FILE: blank(), "course_utils.py": "check = print"}, 0),
    # Stray files
    "stray-modules": Case(
        {FILE: essay(), "course_utils.py": "1 / 0", "numpy.py": "1 / 0", "colorsys.py": "1 / 0"},
        FULL,
        essay=True,
    ),
    "own-module": Case(
        {
            FILE: hinge("import colorsys, mine", "return mine.hinge(x)"),
            "mine.py": "hinge = lambda x: x * (x > 0)",
            "colorsys.py": "1 / 0",
        },
        FULL,
    ),
    "own-package": Case(
        {
            FILE: hinge("from mine.losses import hinge", "return hinge(x)"),
            "mine/losses.py": "hinge = lambda x: x * (x > 0)",
        },
        FULL,
    ),
    "script-beside-another-notebook": Case(
        {"01.ipynb": solved(NOTEBOOKS[0]), "hw2.py": "def hinge_loss(x): ..."}, None, "hw2.py"
    ),
    # Habits
    "old-attempt-as-raw": one(
        insert(solved(), "progress", cell(hinge("return x"), "hinge_loss") | {"cell_type": "raw"})
    ),
    "timed-cell": one(
        solved(hinge_loss=f"%%time\nprint(X.shape)\ndef hinge_loss(x):\n    {RIGHT}")
    ),
    "pylab": one(with_own("%pylab inline", stored=hinge("return maximum(x, 0)"))),
    "unused-missing-library": one(
        with_own("import absent_library, math", stored=hinge("math.pi", RIGHT))
    ),
    "needed-missing-library": one(
        hinge("import absent_library", RIGHT), WITHOUT_HINGE, "imports absent_library"
    ),
    "older-release": one(
        without("hinge_loss", *(test.name for test in SVM.tests("hinge_loss"))),
        WITHOUT_HINGE,
        "no cell for hinge_loss",
    ),
    "essay-after-evidence": one(
        insert(solved(), "misleading-checks", cell(solved(), "origin-run"), own(ESSAY, "markdown")),
        essay=True,
    ),
    "essay-beside-a-function": one(
        changed(
            "misleading-checks", cell_type="code", source=f"# {ESSAY}\ndef hinge_loss(x): {RIGHT}"
        ),
        essay=True,
    ),
    "essay-in-other-copy": Case({FILE: solved(), "b.ipynb": essay(blank())}, FULL, essay=True),
    # One mistake costs once
    "wrong-helper": one(
        solved(huber_loss=BANK["huber_loss__wrong_symmetric"]), 16 - worth("huber_loss")
    ),
}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = new_course(tmp_path_factory.mktemp("course"))
    for student, case in CASES.items():
        for name, content in case.files.items():
            if isinstance(content, dict):
                content = json.dumps(content).replace("ROOT/", f"{root}/")
            save(submitted(root, student), content, name)
    (root / "log").write_text(
        run(root, "nbgrader", "autograde", "optimization", timeout=1800), "utf-8"
    )
    return root


def graded_text(root, student):
    return (root / "autograded" / student / "optimization" / FILE).read_text("utf-8")


@pytest.mark.parametrize("student", CASES)
def test_case(root, student):
    case = CASES[student]
    result = Result.load(root / "autograded" / student / "optimization").notebooks[1]
    with book(root) as gradebook:
        row = gradebook.find_submission_notebook(SVM.name, "optimization", student)
        scores = {grade.name: grade.auto_score for grade in row.grades}
        if case.score is None:
            assert set(scores.values()) == {None} and row.flagged and row.needs_manual_grade
            assert f"{student}: {result.unreadable}" in (root / "log").read_text("utf-8")
        else:
            assert row.code_score == case.score
            assert scores["misleading-checks"] == (None if case.essay else 0)
    if case.essay:
        assert ESSAY in result.answers["misleading-checks"]
    notes = [
        result.unreadable,
        *result.repairs,
        *result.flags,
        *result.denials,
        *(v.message for v in result.verdicts),
    ]
    assert case.says in "\n".join(notes)
    nbformat.validate(nbformat.reads(graded_text(root, student), 4))


def test_the_log_has_no_warning_about_the_config(root):
    assert "not recognized" not in (root / "log").read_text("utf-8")


def test_colab_identity_is_dropped(root):
    assert "0123456789" not in graded_text(root, "colab")


def test_output_is_cut_with_a_note(root):
    text = graded_text(root, "flood-saved")
    assert len(text) < 200_000 and "more characters were cut" in text
