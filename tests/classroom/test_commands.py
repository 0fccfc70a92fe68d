"""A course folder through its life, by the commands that an instructor types."""

import csv
import json
import os
import shutil
import signal
import subprocess
import time
import zipfile

import browser
import psutil
import pytest
import tiny
from coursework import (
    BANK,
    NOTEBOOKS,
    SVM,
    book,
    cell,
    command,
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

from course_utils.sandbox import confinement

pytestmark = needs_confinement

MARKUP = """<script>window.attacked = 1</script> <img src=x onerror="window.attacked = 1">
[link](javascript:window.attacked=1) $\\text{<script>window.attacked=1</script>}$
$\\href{javascript:window.attacked=1}{x}$ and $a<b_1 * c_2 * d$"""


@pytest.fixture(scope="module")
def empty_course(tmp_path_factory):
    return new_course(tmp_path_factory.mktemp("template"))


@pytest.fixture
def root(empty_course, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(empty_course, tmp_path / "course"))
    return tmp_path / "course"


def configure(root, line):
    with (root / "nbgrader_config.py").open("a") as config:
        config.write(f"\n{line}\n")


def scores(root):
    with book(root) as gradebook:
        return {s.student_id: s.score for s in gradebook.assignment_submissions("optimization")}


def with_essay(text="Because.", **answers):
    stored = solved(**answers)
    cell(stored, "choosing-epsilon")["source"] = text
    return stored


def mark(root, student, points, comment=None):
    with book(root) as gradebook:
        where = "choosing-epsilon", SVM.name, "optimization", student
        grade = gradebook.find_grade(*where)
        grade.manual_score, grade.needs_manual_grade = points, False
        gradebook.find_comment(*where).manual_comment = comment
        gradebook.db.commit()


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def page(root, student):
    return (root / "feedback" / student / "optimization" / f"{SVM.name}.html").read_text("utf-8")


def test_only_what_changed_is_graded_again_and_marks_are_kept(root, optcourse):
    for student in "ab":
        save(submitted(root, student), with_essay(hinge_loss="def hinge_loss(x): return -x"))
    assert "Graded 2 of 2" in optcourse("grade")
    mark(root, "a", 1)
    assert "Graded 0 of 2" in optcourse("grade")

    save(submitted(root, "a"), with_essay())  # A new file, and no new timestamp.
    summary = optcourse("grade")
    assert "Graded 1 of 2" in summary and "has changed since" not in summary
    assert scores(root) == {"a": 17, "b": 16 - worth("hinge_loss")}

    save(submitted(root, "a"), with_essay("Other words.", hinge_loss="import os; os._exit(1)"))
    optcourse("export", "-o", "grades.csv")
    assert rows(root / "grades.csv")[0]["total"] == "needs attention"
    assert "choosing-epsilon has changed since it was marked" in optcourse("grade")
    assert scores(root)["a"] == 17 - worth("hinge_loss")
    optcourse("grade", "--force")
    optcourse("export", "-o", "grades.csv")
    assert rows(root / "grades.csv")[0]["total"] == "pending"
    mark(root, "a", 0.5)
    optcourse("export", "-o", "grades.csv")
    assert rows(root / "grades.csv")[0]["total"] == f"{16.5 - worth('hinge_loss'):g}"


def test_changed_tests_and_a_lost_gradebook_are_noticed(root, optcourse):
    save(submitted(root, "a"), solved())
    optcourse("grade")
    path = root / f"source/optimization/{SVM.name}.ipynb"
    source = json.loads(path.read_bytes())
    more = 16 + SVM.tests("hinge_loss")[1].points
    added = json.loads(
        json.dumps(cell(source, "hinge_loss-hidden")).replace(
            "hinge_loss-hidden", "hinge_loss-hidden-9"
        )
    )
    save(path.parent, insert(source, "hinge_loss-hidden", added))
    assert "Graded 1 of 1" in optcourse("grade") and scores(root) == {"a": more}
    (root / "gradebook.db").unlink()
    assert "Graded 1 of 1" in optcourse("grade") and scores(root) == {"a": more}


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_grading_resumes_after_a_kill_and_leaves_no_process(tmp_path, monkeypatch, optcourse, how):
    monkeypatch.chdir(root := tiny.course(tmp_path, optimization=["one"]))
    slow = "import time\ndef double(x):\n    return time.sleep(0.1) or 2 * x"
    for student in range(14):
        tiny.hand_in(root, f"s{student}", "optimization", "one", slow)
    configure(root, "c.Grader.jobs = 2")
    grader = psutil.Popen(
        command("optcourse", "grade"), stderr=subprocess.PIPE, start_new_session=True
    )
    while not list(root.glob("autograded/*/*/result.json")) and grader.poll() is None:
        time.sleep(0.02)
    family = grader.children(recursive=True)
    grader.suspend()
    assert "Another grader is at work" in optcourse("grade", ok=False)
    grader.resume()
    os.kill(grader.pid, how) if how == signal.SIGKILL else os.killpg(grader.pid, how)
    assert b"Traceback" not in grader.communicate()[1] and grader.returncode != 0
    assert all(process.status() == "zombie" for process in psutil.wait_procs(family, timeout=3)[1])

    done = len(list(root.glob("autograded/*/*/result.json")))
    assert 0 < done < 14 and f"Graded {14 - done} of 14" in optcourse("grade")
    assert list(scores(root).values()) == [3] * 14


def test_feedback_explains_and_gives_nothing_away(root, optcourse):
    wrong = {name: BANK[f"{name}__wrong_symmetric"] for name in ("huber_loss", "huber_derivative")}
    save(submitted(root, "a"), with_essay(MARKUP, **wrong))
    optcourse("grade", "--no-feedback")
    assert not (root / "feedback").exists()
    mark(root, "a", 0.5, "Think of $L$.")
    run(root, "nbgrader", "generate_feedback", "optimization")
    text = page(root, "a")
    optcourse("grade")
    assert page(root, "a") == text

    for words in [
        f"{16.5 - worth('huber_loss') - worth('huber_derivative'):g} of 20 points",
        "symmetric Huber",
        "other values of delta and epsilon",
        "tested with a right <code>huber_loss",
        "Think of <math",
    ]:
        assert words in text
    for words in [
        "<script",
        "<img",
        'href="javascript',
        "reference",
        "assert",
        "off by up to",
        "hidden_test",
        "0.5 points:",
        "badly conditioned",
    ]:
        assert words not in text
    assert "&lt;script&gt;" in text and "<msub><mi>b</mi><mn>1</mn></msub>" in text


def test_both_exports_keep_text_as_text_and_pending_as_pending(root, optcourse):
    save(submitted(root, "=1+1"), with_essay())
    save(submitted(root, "cut"), "{")
    optcourse("grade")
    run(root, "nbgrader", "db", "student", "add", "cut", "--last-name=Bb, Jr.")
    optcourse("export", "-o", "ours.csv")
    run(root, "nbgrader", "export")
    assert (table := rows(root / "grades.csv")) == rows(root / "ours.csv")
    assert [(row["student"], row["name"], row["total"]) for row in table] == [
        ("'=1+1", "", "pending"),
        ("cut", "Bb, Jr.", "needs attention"),
    ]


def test_from_an_lms_zip_to_its_gradebook_file(root, optcourse):
    with zipfile.ZipFile("canvas.zip", "w") as archive:
        for number, notebook in enumerate(NOTEBOOKS):
            archive.writestr(
                f"aaa_40211_990{number}_Copy of {notebook.name}.ipynb", json.dumps(solved(notebook))
            )
    save(
        root,
        "Student,ID,SIS User ID,Section,Optimization (5501)\n    Points "
        "Possible,,,,20.00\nAa,40211,S1,X,\n",
        "lms.csv",
    )
    optcourse("import", "canvas.zip")
    optcourse("grade")
    optcourse("import", "canvas.zip")
    assert "Graded 0 of 1" in optcourse("grade")
    optcourse("export", "--template", "lms.csv", "-o", "upload.csv")
    assert float(rows(root / "upload.csv")[1]["Optimization (5501)"]) == 16
    optcourse("report")
    assert "aaa-40211" in (root / "report.html").read_text("utf-8")


def test_the_whole_exchange_cycle(root, tmp_path):
    for path in root.glob("*/optimization/0[1345]*"):
        path.unlink()
    student, exchange = tmp_path / "student", tmp_path / "exchange"
    exchange.mkdir()
    exchange.chmod(0o777)
    settings = (
        f"c.Exchange.root = {str(exchange)!r}\nc.Exchange.cache = {str(tmp_path / 'cache')!r}"
    )
    configure(root, settings)
    save(
        student,
        f"c.CourseDirectory.course_id = 'optimization-course'\n{settings}",
        "nbgrader_config.py",
    )

    run(root, "nbgrader", "generate_assignment", "optimization", "--force")
    run(root, "nbgrader", "release_assignment", "optimization")
    run(student, "nbgrader", "fetch_assignment", "optimization")
    assert "MARK SCHEME" not in (student / f"optimization/{SVM.name}.ipynb").read_text("utf-8")
    save(student / "optimization", with_essay())
    run(student, "nbgrader", "submit", "optimization")
    run(root, "nbgrader", "collect", "optimization")
    save(submitted(root, "by-hand"), solved())  # With no timestamp, it must not stop the release.
    run(root, "nbgrader", "autograde", "optimization")
    (name,) = set(scores(root)) - {"by-hand"}
    mark(root, name, 1, "Well put.")
    run(root, "nbgrader", "generate_feedback", "optimization")
    run(root, "nbgrader", "release_feedback", "optimization")
    run(student, "nbgrader", "fetch_feedback", "optimization")
    (fetched,) = student.glob(f"optimization/feedback/*/{SVM.name}.html")
    assert all(words in fetched.read_text("utf-8") for words in ["17 of 20 points", "Well put."])


@pytest.mark.skipif(not browser.CHROMIUM, reason=browser.NO_CHROMIUM)
def test_formgrader_saves_a_mark_that_survives_a_regrade(root, optcourse):
    stored = insert(with_essay(MARKUP), "setup", own(MARKUP, "markdown"), own(f"print({MARKUP!r})"))
    save(submitted(root, "a"), stored)
    optcourse("grade")
    with book(root) as gradebook:
        submission = gradebook.find_submission_notebook(SVM.name, "optimization", "a").id
    with browser.running(root) as lab:
        lab.page.route(lambda url: not url.startswith(lab.url), lambda route: route.abort())
        lab.page.goto(
            f"{lab.url}formgrader/submissions/{submission}/?index=0", wait_until="networkidle"
        )
        assert "<script>window.attacked" in lab.page.inner_text("body")
        assert "Model answer and rubric" in lab.page.inner_text("body")
        assert lab.page.evaluate("window.attacked") is None
        with lab.page.expect_response(lambda response: response.request.method == "PUT"):
            lab.page.fill("input#choosing-epsilon", "0.5")
            lab.page.keyboard.press("Tab")
        # The page's own button for grading again.
        answer = lab.page.evaluate(
            """async url => {
                const headers = {"X-XSRFToken": document.cookie.match(/_xsrf=([^;]*)/)[1]};
                return (await fetch(url, {method: "POST", headers})).json();
            }""",
            f"{lab.url}formgrader/api/submission/optimization/a/autograde",
        )
    assert answer["success"] and "Graded 1 of 1" in answer["log"]
    assert scores(root) == {"a": 16.5}


def test_without_confinement_grading_stops_until_it_is_allowed(root, optcourse, monkeypatch):
    save(submitted(root, "a"), solved())
    monkeypatch.setattr(confinement, "missing", lambda: "this is not Linux")
    message = optcourse("grade", ok=False)
    assert "this is not Linux" in message and "c.Grader.unconfined = True" in message
    assert scores(root) == {}
    assert "16 of 80" in optcourse("score", submitted(root, "a"))
    configure(root, "c.Grader.unconfined = True")
    optcourse("grade")
    assert scores(root) == {"a": 16}


def test_a_typo_in_the_config_never_falls_back_on_stock_grading(root):
    save(submitted(root, "a"), solved())
    configure(root, "c.Grader.unconfined = true")
    assert "Mend it" in run(root, "nbgrader", "autograde", "optimization", ok=False)
    assert scores(root) == {}


def test_nbgraders_student_option_is_respected(root):
    for student in "ab":
        save(submitted(root, student), solved())
    run(root, "nbgrader", "autograde", "optimization", "--student", "b")
    assert scores(root) == {"b": 16}


@pytest.mark.parametrize(
    ("args", "setting", "words"),
    [
        (["grade"], "", "Run `optcourse import`"),
        (["export", "-o", "x.csv"], "", "Run `optcourse grade` first"),
        (["report"], "", "Run `optcourse grade` first"),
        (["import", "missing.zip"], "", "missing.zip"),
        (["import", "nbgrader_config.py"], "", "nbgrader_config.py"),
        (["score", "nowhere"], "", "no notebooks in nowhere"),
        (["init", "."], "", "exists already"),
        (["lab", "gradebook.db"], "", "is a file"),
        (["handout", "-o", "gradebook.db"], "", "is a zip file"),
        (["handout", "-o", "nowhere/x.zip"], "", "Check the path"),
        (["grade"], "c.Grader.second = 1", "is no setting"),
        (["grade"], "c.Grader.unconfined = 'no'", "expected a boolean"),
    ],
)
def test_errors_are_a_sentence_or_two(root, optcourse, args, setting, words):
    if setting:
        configure(root, setting)
        save(submitted(root, "a"), solved())
    message = optcourse(*args, ok=False)
    assert words in message and message.count("\n") == 1


def test_a_wrong_folder_and_a_damaged_gradebook_are_named(root, optcourse, monkeypatch):
    save(submitted(root, "a"), solved())
    save(root, "not a database" * 20, "gradebook.db")
    assert "restore it from a backup" in optcourse("grade", ok=False)
    monkeypatch.chdir(root / "submitted")
    assert "is not a course folder" in optcourse("grade", ok=False)
