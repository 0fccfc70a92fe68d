"""The latest attempt counts, but an untouched notebook never replaces a worked one."""

import json

import pytest
from coursework import SVM, blank, cell, own, solved
from school import School, notebook, untouched, write, zipped

ONE, TWO, ONE_AGAIN = notebook(1), notebook(2), notebook(1, 4)
# Each system's folder for the student, and its name for a file of the attempt on a given day.
SYSTEMS = {
    "canvas": ("aaa-401", "aaa_401_{day}00_{name}"),
    "moodle": ("aa-7001", "Aa_7001_assignsubmission_file/{name}"),
    "blackboard": ("aaa", "Opt_aaa_attempt_2025-03-0{day}-10-00-00_{name}"),
    "brightspace": ("aa-35", "35-46 - Aa - Mar {day}, 2025 947 PM/{name}"),
    "plain": ("aaa", "aaa/{name}"),
}
every_system = pytest.mark.parametrize("kind", SYSTEMS)


@pytest.fixture
def school(tmp_path):
    return School(tmp_path, {"week1": (1, 2)})


def hand_in(school, kind, *attempts, order=None):
    """Import a download of each attempt, and return the student's files and doubts."""
    student, pattern = SYSTEMS[kind]
    for index in order or range(len(attempts)):
        files = attempts[index].items()
        school.take({pattern.format(day=index + 1, name=n): data for n, data in files}, index + 1)
    assert school.students() == [student]
    return school.work(student), " ".join(school.record(student).doubts)


@every_system
@pytest.mark.parametrize("order", [(0, 1), (1, 0), (0, 1, 0)])
def test_one_notebook_sent_again_replaces_only_itself(school, kind, order):
    first = {"hw.zip": zipped({"hw/hw-1.ipynb": ONE, "hw/hw-2.ipynb": TWO})}
    work, _ = hand_in(school, kind, first, {"renamed.ipynb": ONE_AGAIN}, order=order)
    assert work == {"renamed.ipynb": ONE_AGAIN, "hw-2.ipynb": TWO}


@every_system
@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_an_untouched_notebook_never_replaces_work(school, kind, order):
    handout = {"all.zip": zipped({"01.ipynb": untouched(1), "02.ipynb": TWO})}
    work, doubts = hand_in(school, kind, {"01.ipynb": ONE}, handout, order=order)
    assert work == {"01.ipynb": ONE, "02.ipynb": TWO} and not doubts


@every_system
def test_going_back_to_earlier_work(school, kind):
    attempts = [{"01.ipynb": data} for data in (ONE, ONE_AGAIN, ONE)]
    assert hand_in(school, kind, *attempts)[0] == {"01.ipynb": ONE}
    assert hand_in(school, kind, *attempts, order=[1])[0] == {"01.ipynb": ONE}


@every_system
def test_copies_within_one_attempt_are_all_left_to_the_grader(school, kind):
    copies = {"01.ipynb": ONE_AGAIN, "01 (1).ipynb": ONE, "01-1.ipynb": notebook(1, 0)}
    assert hand_in(school, kind, {"old.ipynb": ONE}, copies)[0] == copies


@every_system
def test_a_later_document_joins_the_notebooks_and_is_noted(school, kind):
    work, doubts = hand_in(school, kind, {"01.ipynb": ONE}, {"answers.pdf": b"%PDF"})
    assert work == {"01.ipynb": ONE, "answers.pdf": b"%PDF"} and "'answers.pdf'" in doubts


def test_a_name_typed_into_a_notebook_is_no_work_and_fewer_answers_are_noted(school):
    source = {"cells": [each.stored for each in SVM.cells], "metadata": SVM.metadata}
    source |= {"nbformat": 4, "nbformat_minor": 5}
    write(school.root / "source/week1", {f"{SVM.name}.ipynb": json.dumps(source)})
    signed, begun, first = blank(), blank(), SVM.exercises[0]
    signed["cells"].insert(0, own("Handed in by Aa A, group two", "markdown"))
    cell(begun, first)["source"] = cell(solved(), first)["source"]
    full, signed, begun = ({"x.ipynb": json.dumps(n).encode()} for n in (solved(), signed, begun))
    assert hand_in(school, "moodle", full, signed) == (full, "")
    work, doubts = hand_in(school, "moodle", full, signed, begun)
    assert work == begun and "with 1 answer where an earlier one had" in doubts


def test_a_refusal_outlasts_an_upload_without_notebooks(school):
    attempts = [{"01.ipynb": ONE}, {"hw.zip": b"cut short"}, {"answers.pdf": b"%PDF"}]
    assert b"damaged" in hand_in(school, "canvas", *attempts)[0]["refused.txt"]


def test_two_notebooks_of_one_name_both_count(school):
    work, _ = hand_in(school, "moodle", {"hw.ipynb": ONE}, {"hw.ipynb": TWO})
    assert work == {"hw.ipynb": TWO, "hw (2).ipynb": ONE}


def test_a_damaged_notebook_replaces_no_work_and_is_replaced(school):
    attempts = [{"01.ipynb": ONE[:-50]}, {"01-1.ipynb": ONE}, {"01-2.ipynb": ONE_AGAIN[:-50]}]
    work, doubts = hand_in(school, "canvas", *attempts)
    assert work == {"01-1.ipynb": ONE} and "'01-2.ipynb' cannot be read" in doubts


def test_only_an_upload_with_work_makes_it_late(school):
    school.take({"aaa_401_10_01.ipynb": ONE})
    school.take({"aaa_LATE_401_20_01-1.ipynb": untouched(1)})
    assert school.record("aaa-401").identity.late is False
    school.take({"aaa_LATE_401_30_02.ipynb": TWO})
    assert school.record("aaa-401").identity.late is True


def test_text_typed_into_the_lms_neither_blocks_nor_erases_notebooks(school):
    school.take({"aaa_401_10_01.ipynb": ONE})
    assert school.take({"aaa_LATE_401_text.html": b"<p>1.A: it diverges.</p>"})[1]
    assert set(school.work("aaa-401")) == {"01.ipynb", "text.html"}
    assert "marked late, holds no worked notebook" in school.record("aaa-401").doubts[0]
    files = {}
    for name, text in (("Bb_2", b"<p>1.A: it diverges.</p>"), ("Cc_3", b"<p>&nbsp;</p>")):
        files[f"{name}_assignsubmission_file/hw.zip"] = zipped({"hw/01.ipynb": ONE})
        files[f"{name}_assignsubmission_onlinetext/onlinetext.html"] = text
    assert school.take(files)[1]
    assert set(school.work("bb-2")) == {"01.ipynb", "onlinetext.html"}
    assert set(school.work("cc-3")) == {"01.ipynb"}


@pytest.mark.parametrize("name", ["aaa-401", "401", "Aa A"])
def test_of_mail_and_an_upload_the_later_one_counts(school, name):
    first = {"aaa_401_10_01.ipynb": notebook(1, 0)}
    for download in (first, {f"{name}/01.ipynb": ONE_AGAIN}, first):
        school.take(download)
    assert school.work("aaa-401") == {"01.ipynb": ONE_AGAIN}
    school.take({"aaa_401_20_01-1.ipynb": ONE})
    assert school.work("aaa-401") == {"01-1.ipynb": ONE}
    assert "The upload counts" in school.record("aaa-401").doubts[0]


def test_known_times_decide_between_mail_and_an_upload(school):
    school.take({"aaa/01.ipynb": ONE, "aaa/timestamp.txt": "2025-03-05 10:00:00"})
    assert hand_in(school, "blackboard", {"01.ipynb": ONE_AGAIN}) == ({"01.ipynb": ONE}, "")


def test_two_imports_under_one_name_are_said_plainly(school):
    school.take({"Aa A/01.ipynb": ONE})
    text, _ = school.take({"Aa A/01.ipynb": ONE_AGAIN})
    assert "If they are two students" in text
    assert "If they are two students" in school.record(*school.students()).doubts[0]


USES = notebook(1, extra="import helpers\nopen('data.csv')\nopen('run-1.csv'), f'part-{1}.csv'\n")
UUID = "0f8fad5b-d9cb-469f-a165-70867728950e"


@pytest.mark.parametrize(
    ("uploaded", "placed"),
    [
        ("helpers-1.py", "helpers.py"),
        (f"helpers-{UUID}.py", "helpers.py"),
        ("data-3.csv", "data.csv"),
        ("run-1-1.csv", "run-1.csv"),
        ("run-1.csv", "run-1.csv"),
        ("part-1.csv", "part-1.csv"),
        ("figure-1.png", "figure-1.png"),
    ],
)
def test_canvas_numbering_is_undone_where_the_code_expects_the_name(school, uploaded, placed):
    work, _ = hand_in(school, "canvas", {"01-1.ipynb": USES, uploaded: b"new"})
    assert work == {"01-1.ipynb": USES, placed: b"new"}


def test_a_helper_sent_again_replaces_the_one_beside_the_notebook(school):
    first = {"hw.zip": zipped({"README.md": b"", "hw/01.ipynb": USES, "hw/helpers.py": b"old"})}
    work, _ = hand_in(school, "canvas", first, {"helpers-1.py": b"new"})
    assert work == {"README.md": b"", "hw/01.ipynb": USES, "hw/helpers.py": b"new"}


def test_the_last_helper_of_one_canvas_attempt_gets_the_name(school):
    files = {"9_01.ipynb": USES, "10_helpers.py": b"old", "11_helpers-1.py": b"new"}
    school.take({f"aaa_401_{name}": data for name, data in files.items()})
    expected = {"01.ipynb": USES, "helpers.py": b"new", "helpers (2).py": b"old"}
    assert school.work("aaa-401") == expected


def test_canvas_takes_the_higher_attachment_id_of_one_name(school):
    school.take({"aaa_401_100_01.ipynb": ONE_AGAIN, "aaa_401_99_01.ipynb": ONE})
    assert school.work("aaa-401") == {"01.ipynb": ONE_AGAIN}
