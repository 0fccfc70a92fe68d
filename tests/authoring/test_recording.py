"""From an author's notebook to a student's check, with no change to the package."""

import shutil
import textwrap

import nbformat
import numpy as np
import pytest

from course_utils import checks, lessons
from course_utils.authoring import recording
from course_utils.course import notebook as sources
from course_utils.course.errors import CourseError

RIDGE = '''
def ridge(w, X, y, lam=0.5):
    """Return the mean squared error plus lam/2 times the squared norm of w.

    >>> X = np.array([[1.0, 2.0], [-1.0, 0.5], [0.5, -1.5]])
    >>> ridge(np.array([0.5, -2.0]), X, np.array([1.0, 3.0, -2.0]), 0.3)
    >>> ridge(np.array([1.5, 0.25]), X[:2], np.array([0.5, -4.0]), 2.5)
    """
    ### BEGIN SOLUTION
    secret_errors = X @ w - y
    return np.mean(secret_errors**2) + lam / 2 * (w @ w)
    ### END SOLUTION
'''
PROBES = """
import numpy as np
from course_utils.checks.probes import NUMBER, Exercise, Probe

def penalty(f):
    return [f(np.full(2, size), np.zeros((3, 2)), np.zeros(3), lam=3.0) for size in (1.0, 2.0)]

EXERCISES = [Exercise("ridge", NUMBER, [Probe("{}", penalty, "Mind the half.")])]
"""


def answer(name, body, docstring="Do it.", parameters="x"):
    solution = f"### BEGIN SOLUTION\n{body}\n### END SOLUTION"
    return f"def {name}({parameters}):\n" + textwrap.indent(
        f'"""{docstring}\n"""\n{solution}', "    "
    )


@pytest.fixture(autouse=True)
def no_lessons_left_behind(monkeypatch):
    monkeypatch.setattr(lessons, "own", None)


def build(folder, name="ridge", test="check({})", **answers):
    """Write a notebook with these answers into `folder`, and record it."""

    def cell(grade_id, source, **marks):
        marks = {"grade_id": grade_id, "schema_version": 3, "locked": False} | marks
        return nbformat.v4.new_code_cell(source, metadata={"nbgrader": marks})

    cells = [cell("setup", "import numpy as np\nfrom course_utils.checks import check")]
    for exercise, source in answers.items():
        cells.append(cell(exercise, source.strip(), solution=True))
        cells.append(cell(f"{exercise}-check", test.format(exercise), grade=True, points=1))
    folder.mkdir(parents=True, exist_ok=True)
    nbformat.write(nbformat.v4.new_notebook(cells=cells), folder / f"{name}.ipynb")
    made = recording.files(folder, sources.load(folder))
    for path, content in made.items():
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content)
    return made


def told(name, body, parameters="w, X, y, lam=0.5"):
    exec(f"def {name}({parameters}): {body}", namespace := {"np": np, "__name__": "__main__"})
    return checks.failure(name, namespace[name])


@pytest.fixture(scope="module")
def week(tmp_path_factory):
    build(folder := tmp_path_factory.mktemp("source") / "week1", ridge=RIDGE)
    lessons.own = None
    return folder


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return [1.0]", "is a list, where one number belongs"),
        ("w *= 2; return 1.0", "changes its argument w"),
        ("return np.mean((X @ w - y) ** 2) + w @ w / 2", "lam has no effect"),
        ("return -np.mean((X @ w - y) ** 2) - lam / 2 * w @ w", "has the wrong sign"),
        ("return np.sum((X @ w - y) ** 2) + len(X) * lam / 2 * w @ w", "multiplied by len(X)"),
        ("return np.mean((X @ w - y) ** 2) + lam * w @ w", "lam adds is 2 times too large"),
        ("return np.sum((X @ w - y) ** 2) + lam / 2 * w @ w", "a sum is used where a mean belongs"),
        ("return np.mean((X @ w + y) ** 2) + lam / 2 * w @ w", "the term y has the wrong sign"),
    ],
)
def test_examples_alone_give_diagnoses(week, body, words):
    lessons.use(week)
    assert words in told("ridge", body)


def test_another_right_answer_passes_and_is_listed(week, capsys):
    lessons.use(week)
    right = "return np.linalg.norm(y - X @ w) ** 2 / len(y) + lam * np.sum(w**2) / 2"
    exec(f"def ridge(w, X, y, lam=0.5): {right}", namespace := {"np": np})
    checks.progress(namespace)
    assert capsys.readouterr().out.split("\n")[1:-2] == ["  ✓ ridge"]


def test_a_recording_quotes_no_solution_and_keeps_its_bytes(week):
    (file,) = week.glob("lessons/*")
    assert not any(part in file.read_text("utf-8") for part in ("secret", "X @ w", "np.mean"))
    assert recording.files(week, sources.load(week)) == {file.resolve(): file.read_bytes()}


def test_lessons_and_exercises_of_the_same_name_stay_apart(tmp_path):
    for name in ("week1", "week2"):
        (lesson := tmp_path / name / "lessons/ridge").mkdir(parents=True)
        (lesson / "checks.py").write_text(PROBES.format(f"the penalty of {name}"))
        build(tmp_path / name, ridge=RIDGE)
    shutil.copytree(tmp_path / "week1", tmp_path / "student")
    for folder, name in [("week2", "week2"), ("student", "week1")]:
        lessons.use(tmp_path / folder)
        line = told("ridge", "return lam * w @ w")
        assert f"the penalty of {name} is 2 times too large. Mind the half." in line
    (tmp_path / "student/lessons/ridge/checks.py").unlink()
    assert "needs lessons/ridge/checks.py" in told("ridge", "return 0.0")


HALVES = """
>>> halves(np.array([8.0, 3.0]), 9)
>>> halves(np.array([5.0, -6.0]), 3)"""
LOOP = "\n    path = [x]\n    while {}: path.append(path[-1] / 2)\n    return {}"
STOP = "len(path) <= steps and abs(path[-1]).max() > 0.7"
STEPS = """
from course_utils.checks.probes import Exercise, rule

EXERCISES = [Exercise("halves", probes=[rule(lambda f: f(np.ones(1), 1)[0][1] > 1 and "up")])]
"""


@pytest.fixture(scope="module")
def pairs(tmp_path_factory):
    (lesson := tmp_path_factory.mktemp("source") / "week2/lessons/halves").mkdir(parents=True)
    (lesson / "checks.py").write_text("import numpy as np" + STEPS)
    body = textwrap.dedent(LOOP.format(STOP, "np.array(path), x[::-1] + 1"))
    build(lesson.parents[1], halves=answer("halves", body, HALVES, "x, steps"))
    lessons.own = None
    return lesson.parents[1]


@pytest.mark.parametrize(
    ("stop", "result", "words"),
    [
        (STOP, "np.array(path)", "is one array, where a tuple of 2 values belongs"),
        (STOP, "np.array(path), np.cos(x)", "result[0] is right, but result[1] is wrong"),
        (STOP, "np.array(path[1:]), x[::-1] + 1", "result[0] has the wrong number of rows"),
        ("len(path) <= steps", "np.array(path), x[::-1] + 1", "ends too late"),
        (STOP.replace("steps", "steps + 1"), "np.array(path), x[::-1] + 1", "ends too late"),
    ],
)
def test_the_wrong_part_is_named_and_a_probes_own_error_is_not_blamed(pairs, stop, result, words):
    lessons.use(pairs)
    assert words in told("halves", LOOP.format(stop, result), "x, steps")


def test_a_swapped_pair_is_named(tmp_path):
    build(tmp_path, f=answer("f", "return x + 3, x**2", "\n>>> f(np.array([2.0, 5.0]))"))
    assert "result[0] holds what belongs in result[1]" in told("f", "return x**2, x + 3", "x")


def test_a_solution_finds_the_data_and_modules_beside_its_notebook(tmp_path):
    (tmp_path / "rate.txt").write_text("2.5")
    (tmp_path / "units.py").write_text("METRE = 1")
    body = "import units; return x * np.loadtxt('rate.txt') * units.METRE"
    build(tmp_path, f=answer("f", body, "\n>>> f(3.0)"))
    assert told("f", "return 2.5 * x", "x") == ""


def test_a_changed_shipped_exercise_is_checked_by_its_new_contract(tmp_path):
    changed = "return np.maximum(1 - x, 0)"
    with pytest.raises(CourseError, match="differs from the shipped exercise.*>>> hinge_loss"):
        build(tmp_path, hinge_loss=answer("hinge_loss", changed))
    example = "\n>>> hinge_loss(np.array([-2.0, 0.5, 3.0]))"
    build(tmp_path, hinge_loss=answer("hinge_loss", changed, example))
    assert told("hinge_loss", changed, "x") == ""
    assert told("hinge_loss", "return np.maximum(x, 0)", "x").startswith("✗")


def test_a_shipped_exercise_keeps_its_check_in_another_notebook(tmp_path):
    build(tmp_path, hinge_loss=answer("hinge_loss", "return np.maximum(x, 0.0)"))
    assert "the classifier's hinge" in told("hinge_loss", "return np.maximum(1 - x, 0)", "x")
    assert checks.home("hinge_loss") == ("ridge", ["hinge_loss"])


def test_a_shipped_notebook_needs_no_recording_wherever_it_is_moved(tmp_path):
    (folder := tmp_path / "week9").mkdir()
    shipped = lessons.SHIPPED.parents[1] / "source/optimization/04_quadratic_programming.ipynb"
    shutil.copy(shipped, folder / "renamed.ipynb")
    assert recording.files(folder, sources.load(folder)) == {}


def test_an_exercise_with_only_assertions_still_builds(tmp_path, capsys):
    build(tmp_path, test="assert {}(1) == 2", double=answer("double", "return 2 * x"))
    checks.progress({"double": abs})
    assert "? double" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("body", "example", "words"),
    [
        ("return x", "f(undefined)", "NameError"),
        ("return helper(x)", "f(1.0)", "A solution sees only the setup cell and the answers"),
        ("return x", "f(1.0", "SyntaxError"),
        ("return x", "y = f(1.0)", "as an expression"),
        ("return np.random.rand()", "f(1.0)", "draws random numbers"),
        ("return {1, 2}", "f(1.0)", "An example gives numbers"),
        ("return np.ones(9999)", "f(1.0)", "Make it small"),
    ],
)
def test_a_faulty_example_is_named(tmp_path, body, example, words):
    with pytest.raises(CourseError, match=f"In ridge, the check of f .*{words}"):
        build(tmp_path, f=answer("f", body, f"\n>>> {example}"))
