"""LMS downloads, from the zip to submitted/."""

import errno
import json
import stat
import zipfile
from datetime import datetime
from pathlib import Path

import pytest
from school import School, notebook, tree, untouched, write, zipped

from course_utils.course.errors import CourseError
from course_utils.submissions import archives

ONE, TWO, THREE, ONE_AGAIN = notebook(1), notebook(2), notebook(3), notebook(1, 4)


@pytest.fixture
def course(tmp_path):
    return School(tmp_path, {"week1": (1, 2)})


def identity(course, student):
    who = course.record(student).identity
    return who.kind, who.id, who.name, who.late


GRADESCOPE = """\
---
submission_101:
  :submitters:
  - :name: Aa A
    :sid: '007'
    :email: a@example.org
  :created_at: 2025-03-03 14:05:09.123456000 -08:00
"""
BLACKBOARD = "Opt_HW_{}_attempt_2025-03-{:02}-14-05-09{}".format
DOWNLOADS = {
    "canvas": (
        {"aaa_40211_9900101_01.ipynb": ONE, "bbbé_LATE_40212_9900102_Copy of 02.ipynb": TWO},
        {"aaa-40211": {"01.ipynb": ONE}, "bbbe-40212": {"Copy of 02.ipynb": TWO}},
    ),
    "moodle": (
        {
            "Aa A_7001_assignsubmission_file/01.ipynb": ONE,
            "Aa A_7002_assignsubmission_file_/sub/02.ipynb": TWO,
            "Participant_7003_assignsubmission_file_01.ipynb": ONE,
        },
        {
            "aa-a-7001": {"01.ipynb": ONE},
            "aa-a-7002": {"02.ipynb": TWO},
            "participant-7003": {"01.ipynb": ONE},
        },
    ),
    "blackboard": (
        {BLACKBOARD("a_a", 3, "_01.ipynb"): ONE, BLACKBOARD("bbb", 3, "_02.ipynb"): TWO},
        {"a_a": {"01.ipynb": ONE}, "bbb": {"02.ipynb": TWO}},
    ),
    "plain": (
        {"aaa/week1/01.ipynb": ONE, "Bbb.zip": zipped({"hw/02.ipynb": TWO})},
        {"aaa": {"01.ipynb": ONE}, "Bbb": {"02.ipynb": TWO}},
    ),
    "brightspace": (
        {
            "35001-46000 - Aa A - Sep 3, 2026 947 PM/01.ipynb": ONE_AGAIN,
            "35001-46000 - Aa A - Sep 3, 2026 1047 AM/01.ipynb": ONE,
            "35002-46000 - Bb B - C - 3 September, 2026 1547 - 02 - copy.ipynb": TWO,
            "35003-46000 - Cc C - 03.09.2026 1547/02.ipynb": TWO,
            "index.html": b"",
        },
        {
            "aa-a-35001": {"01.ipynb": ONE_AGAIN},
            "bb-b-c-35002": {"02 - copy.ipynb": TWO},
            "cc-c-35003": {"02.ipynb": TWO},
        },
    ),
    "gradescope": (
        {"submission_101/01.ipynb": ONE, "submission_metadata.yml": GRADESCOPE},
        {"aa-a-3d632dbc": {"01.ipynb": ONE}},
    ),
    "one student": ({"aaa/week1/01.ipynb": ONE}, {"aaa": {"01.ipynb": ONE}}),
}


@pytest.mark.parametrize("wrapper", ["", "opt_2025_1_submissions/"])
@pytest.mark.parametrize("unzipped", [False, True])
@pytest.mark.parametrize("kind", DOWNLOADS)
def test_every_form_is_placed_and_a_second_run_changes_nothing(course, kind, unzipped, wrapper):
    files, expected = DOWNLOADS[kind]
    download = {wrapper + name: data for name, data in files.items()} | {"__MACOSX/._x": b""}
    if unzipped:
        download = write(course.desk / "download", download)
    assert course.take(download)[1]
    assert {student: course.work(student) for student in course.students()} == expected

    def state():
        return {path: path.stat().st_mtime_ns for path in course.root.rglob("*")}

    before = state()
    text, placed = course.take(download)
    assert placed and f"{len(expected)} unchanged" in text and state() == before


def test_the_download_is_kept_and_can_be_imported_from_there(course):
    files = DOWNLOADS["canvas"][0]
    course.take(files)
    (kept,) = (course.root / "imported" / "downloads").iterdir()
    assert kept.read_bytes() == zipped(files)
    assert "2 unchanged" in course.take(kept)[0]


@pytest.mark.parametrize(
    ("name", "who", "file"),
    [
        ("bb_2024_40212_9900102_01_x.ipynb", ("40212", "bb_2024", False), "01_x.ipynb"),
        ("bb_40212_9900102_12345678_1_x.ipynb", ("40212", "bb", False), "12345678_1_x.ipynb"),
        ("b_b_late_40212_9900102_1_x.ipynb", ("40212", "b_b", True), "1_x.ipynb"),
        ("LATE_anon_x7Kq2_9900102_01.ipynb", ("x7Kq2", "", True), "01.ipynb"),
        ("anon_40212_9900102_01.ipynb", ("40212", "", False), "01.ipynb"),
    ],
)
def test_canvas_names_with_numbers_in_them(course, name, who, file):
    course.take({"aaa_40211_9900101_01.ipynb": ONE, name: TWO})
    student = course.students()[1]
    assert identity(course, student) == ("canvas", *who)
    assert course.work(student) == {file: TWO}


def test_a_renamed_student_keeps_their_folder(course):
    course.take({"aaa_401_10_01.ipynb": ONE})
    course.take({"new_name_401_20_01.ipynb": ONE_AGAIN})
    assert course.students() == ["aaa-401"] and course.record("aaa-401").identity.name == "new_name"


def test_blackboard_attempts_receipts_and_a_late_comment(course):
    receipt = b"Name: Aa A (s_a)\r\nAssignment: Opt_HW\r\n"
    files = {BLACKBOARD("s_a", day, ".txt"): receipt for day in (3, 4, 9)}
    files[BLACKBOARD("s_a", 3, "_01.ipynb")] = ONE
    files[BLACKBOARD("s_a", 4, "_01.ipynb")] = ONE_AGAIN
    files[BLACKBOARD("s_b", 3, "_01.ipynb")] = ONE
    typed = b"Submission Field:\r\nThere is no student text.\r\nComments:\r\nSorry!\r\nFiles:"
    files[BLACKBOARD("s_a", 9, ".txt")] += typed
    assert course.take(files)[1]
    assert course.students() == ["s_a", "s_b"]
    assert identity(course, "s_a") == ("blackboard", "s_a", "Aa A", None)
    assert course.time("s_a") == datetime(2025, 3, 4, 14, 5, 9)
    assert course.work("s_a") == {"01.ipynb": ONE_AGAIN, "text.txt": b"Sorry!"}


@pytest.mark.parametrize("classmates", [[], ["bbb", "ccc"]])
def test_text_typed_into_blackboard_is_kept_in_any_language(course, classmates):
    receipt = (
        "Naam: N ({})\n\nInzending:\n{}\n\nOpmerkingen:\nGeen.\n\nBestanden:\n\tNaam: x".format
    )
    typed = dict.fromkeys(classmates, "Geen tekst.") | {"aaa": "Vraag 1:\nde stap is klein"}
    files = {BLACKBOARD(user, 3, ".txt"): receipt(user, text) for user, text in typed.items()}
    course.take(files | {BLACKBOARD(user, 3, "_01.ipynb"): ONE for user in typed})
    assert course.work("aaa")["text.txt"].startswith(typed["aaa"].encode())
    assert all(course.work(user) == {"01.ipynb": ONE} for user in classmates)


def test_a_late_upload_over_work_that_was_on_time_is_noted(course):
    course.take({"aaa_401_10_01.ipynb": ONE})
    assert "work that was on time" in course.take({"aaa_LATE_401_20_01.ipynb": ONE_AGAIN})[0]


def test_the_times_of_brightspace_and_gradescope(course):
    text, _ = course.take(DOWNLOADS["brightspace"][0])
    assert course.time("aa-a-35001") == datetime(2026, 9, 3, 21, 47)
    assert course.time("bb-b-c-35002") == datetime(2026, 9, 3, 15, 47)
    assert course.time("cc-c-35003") is None and "cc-c-35003: Its date cannot be read" in text
    course.take(DOWNLOADS["gradescope"][0])
    assert course.time(*DOWNLOADS["gradescope"][1]) == datetime(2025, 3, 3, 22, 5, 9)


def test_a_collected_time_is_carried_over_but_a_student_cannot_supply_one(course):
    stamp = b"2025-03-03 14:05:09.5 UTC"
    course.take({"aaa/01.ipynb": ONE, "aaa/timestamp.txt": stamp})
    assert course.time("aaa") == datetime(2025, 3, 3, 14, 5, 9, 500000)
    course.take({"b_402_10_hw.zip": zipped({"1.ipynb": ONE, "timestamp.txt": stamp})})
    assert course.time("b-402") is None
    assert course.work("b-402") == {"1.ipynb": ONE, "student-timestamp.txt": stamp}


def test_a_submission_put_there_by_hand_is_kept(course):
    by_hand = {"01.ipynb": ONE, "02.ipynb": TWO, "timestamp.txt": b"2025-03-09 00:00:00 UTC"}
    write(course.folder("aaa"), by_hand)
    course.take({"aaa/01.ipynb": ONE_AGAIN})
    assert course.work("aaa") == {"01.ipynb": ONE_AGAIN, "02.ipynb": TWO}
    assert course.time("aaa") == datetime(2025, 3, 9)
    assert tree(course.root / "imported" / "replaced/aaa/week1/1") == by_hand


def test_mending_by_hand_survives_the_same_download(course):
    download = {"aaa_401_10_hw.zip": b"cut short"}
    course.take(download)
    write(course.folder("aaa-401"), {"01.ipynb": ONE})
    (course.folder("aaa-401") / "refused.txt").unlink()
    assert course.take(download)[1]
    assert course.work("aaa-401") == {"01.ipynb": ONE}


def test_mailed_work_keeps_the_identity_and_ends_a_refusal(course):
    course.take({"aaa_LATE_401_text.html": b"<p>See my mail</p>"})
    assert course.work("aaa-401")["refused.txt"].endswith(b"only 'text.html'.\n")
    assert course.take({"aaa-401/01.ipynb": ONE})[1]
    assert identity(course, "aaa-401") == ("canvas", "401", "aaa", True)


def test_an_import_stopped_between_its_moves_is_finished(course):
    course.take({"aaa/01.ipynb": ONE})
    course.folder("aaa").rename(course.root / "submitted" / "aaa/.week1.part")
    course.take({"aaa/02.ipynb": TWO}, day=2)
    assert course.work("aaa") == {"01.ipynb": ONE, "02.ipynb": TWO}


def test_ids_are_safe_and_distinct_on_every_system(course):
    names = ["aaa", "AAA", "a a", "a+a", "a*[a]", "<b>", "con", "甲", "乙", "=1+1", "x" * 200]
    course.take({f"{name}/01.ipynb": ONE for name in names})
    students = course.students()
    assert len({student.lower() for student in students}) == len(names)
    assert all(s.isascii() and s.replace("-", "").isalnum() and len(s) < 65 for s in students)
    assert "con" not in students
    course.take({f"{name}/01.ipynb": ONE for name in names[1:]})
    assert course.students() == students


def test_litter_is_dropped_and_clashing_names_are_all_kept(course):
    inner = {"a.ipynb": ONE, "A.ipynb": TWO, "x": b"file", "x/y?": b"", "win\\02.ipynb": TWO}
    litter = dict.fromkeys([".ipynb_checkpoints/a.ipynb", "__MACOSX/a", "hw/.venv/lib"], b"")
    course.take({"aaa.zip": zipped(inner | litter)})
    assert set(course.work("aaa")) == {"a.ipynb", "A (2).ipynb", "x (2)", "x/y_", "win/02.ipynb"}


def with_password(data):
    flags = data.index(b"PK\x01\x02") + 8
    return data[:flags] + b"\x01" + data[flags + 1 :]


REFUSALS = [
    ("leads out", zipped({"../../x.ipynb": ONE})),
    ("leads out", zipped({"/x.ipynb": ONE})),
    ("leads out", zipped({"C:\\x.ipynb": ONE})),
    ("is a link", zipped({"x.ipynb": b"../other"}, mode=stat.S_IFLNK)),
    ("password", with_password(zipped({"x.ipynb": ONE}))),
    ("damaged", zipped({"x.ipynb": ONE})[:60]),
    ("damaged", zipped({"x.ipynb": ONE}, method=zipfile.ZIP_STORED).replace(b"first", b"wrong")),
    ("Deflate", zipped({"x.ipynb": ONE}, method=zipfile.ZIP_BZIP2)),
    ("larger than", zipped({"x.ipynb": bytes(200_000)})),
    ("more than 20 files", zipped({f"{n}.ipynb": b"" for n in range(21)})),
    ("nested", zipped({"b.zip": zipped({"c.zip": zipped({"d.zip": zipped({"x.ipynb": ONE})})})})),
    ("longer than", zipped({"x" * 300: b""})),
    ("no notebook, only 'report.pdf'", zipped({"report.pdf": b"%PDF"})),
    ("no notebook.", zipped({})),
]


@pytest.mark.parametrize(("cause", "upload"), REFUSALS, ids=[cause for cause, _ in REFUSALS])
def test_a_bad_upload_is_refused_for_that_student_alone(course, monkeypatch, cause, upload):
    monkeypatch.setattr(archives, "MAX_BYTES", 100_000)
    monkeypatch.setattr(archives, "MAX_FILES", 20)
    text, placed = course.take({"aaa_401_10_01.ipynb": ONE, "bbb_402_11_hw.zip": upload})
    assert not placed and cause in text
    assert cause in course.work("bbb-402")["refused.txt"].decode()
    assert list(course.root.glob("submitted/**/*.ipynb")) == [course.folder("aaa-401") / "01.ipynb"]


def test_links_and_empty_folders_in_a_plain_folder(course):
    download = write(course.desk / "download", {"aaa/01.ipynb": ONE})
    (download / "bbb").symlink_to(download / "aaa")
    (download / "ccc").mkdir()
    assert not course.take(download)[1]
    assert course.work("bbb") == {"refused.txt": b"The student's folder is a link.\n"}
    assert course.work("ccc") == {"refused.txt": b"The upload holds no notebook.\n"}


def test_a_download_inside_a_folder_is_not_graded_as_one_student(course):
    text, placed = course.take({"submissions.zip": zipped(DOWNLOADS["canvas"][0])})
    assert not placed and "whole class" in text


def test_strays_are_listed(course):
    text, placed = course.take(DOWNLOADS["moodle"][0] | {"notes.txt": b"", "old/01.ipynb": ONE})
    assert not placed and "'notes.txt'" in text and "'old/01.ipynb'" in text
    assert len(course.students()) == 3


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("missing.zip", "There is no"),
        ("grades.csv", "neither a Moodle grading worksheet"),
        ("cut.zip", "is not a zip"),
        ("export", "Gradescope's export, but submission_metadata.yml"),
        ("loose", "Found no student's work"),
        (".", "the course's own submissions"),
    ],
)
def test_the_wrong_thing_to_import(course, name, message):
    write(
        course.desk,
        {
            "grades.csv": b"a,b",
            "cut.zip": b"PK",
            "export/submission_1/01.ipynb": ONE,
            "loose/01.ipynb": ONE,
        },
    )
    with pytest.raises(CourseError, match=message):
        course.take(course.desk / name)
    assert not (course.root / "submitted").exists()


@pytest.mark.parametrize(
    ("files", "students"),
    [
        ({"aaa/01.ipynb": ONE, "aaa/data/x.csv": b"", "aaa/plots/x.png": b""}, ["aaa"]),
        ({"aaa/week1/01.ipynb": ONE, "aaa/week2/02.ipynb": TWO}, ["aaa"]),
        ({"aaa/Part 1/01.ipynb": ONE, "aaa/Part 2/01.ipynb": ONE_AGAIN}, ["aaa"]),
        ({"aaa/x/01.ipynb": ONE, "aaa/x/02.ipynb": untouched(2), "aaa/y/02.ipynb": TWO}, ["aaa"]),
        ({"week1/01.ipynb": ONE, "week2/02.ipynb": TWO}, ["download"]),
        ({"class/aaa/01.ipynb": ONE, "class/bbb/01.ipynb": ONE_AGAIN}, ["aaa", "bbb"]),
    ],
)
def test_a_students_sub_folders_are_not_taken_for_a_class(course, files, students):
    course.take(files)
    assert course.students() == students
    assert sum(len(course.work(student)) for student in students) == len(files)


def test_the_week_is_told_from_the_notebooks(tmp_path):
    course = School(tmp_path)
    course.take({"aaa_401_10_x.zip": zipped({"01.ipynb": ONE, "03.ipynb": untouched(3)})})
    before = tree(course.folder("aaa-401"))
    second = {"aaa_LATE_401_20_x.ipynb": THREE, "bbb_402_21_x.ipynb": THREE}
    with pytest.raises(CourseError, match="work on week2, and little or none on week1. Nothing"):
        course.take(second, week="week1")
    assert "into week2" in course.take(second)[0]
    both = {"aaa_LATE_401_30_x.zip": zipped({"01.ipynb": ONE_AGAIN, "03.ipynb": THREE})}
    with pytest.raises(CourseError, match="--assignment with one of week1, week2"):
        course.take(both)
    course.take(both, week="week2")
    assert tree(course.folder("aaa-401")) == before


def test_one_student_who_sends_another_weeks_notebook_needs_attention(tmp_path):
    course = School(tmp_path)
    files = {f"{name}/03.ipynb": THREE for name in ("aaa", "bbb", "ccc")} | {"ddd/01.ipynb": ONE}
    with pytest.raises(CourseError, match="Nothing was imported"):
        course.take(files, week="week1")
    text, placed = course.take(files)
    assert not placed and "ddd: The upload holds no notebook of week2, only '01.ipynb'" in text
    assert course.take({"ddd/03.ipynb": THREE}, day=2)[1]


def test_nbgraders_directory_structure(course):
    course.settings(
        'c.CourseDirectory.directory_structure = "{nbgrader_step}/{assignment_id}/{student_id}"'
    )
    course.take({"aaa_401_10_01.ipynb": ONE})
    assert "1 updated" in course.take({"aaa_401_20_01-1.ipynb": ONE_AGAIN})[0]
    assert set(tree(course.root / "submitted")) == {
        f"week1/aaa-401/{name}" for name in ("01-1.ipynb", "lms.json")
    }


@pytest.mark.parametrize("name", ["02.ipynb", ".lms.json"])
def test_a_full_disk_leaves_the_earlier_work_whole(course, monkeypatch, name):
    course.take({"aaa/01.ipynb": ONE})
    before, write_bytes = tree(course.root / "submitted"), Path.write_bytes

    def fail(path, data):
        if path.name.startswith(name):
            write_bytes(path, data[:5])
            raise OSError(errno.ENOSPC, "No space left on device")
        return write_bytes(path, data)

    with monkeypatch.context() as patch, pytest.raises(CourseError, match="No space left"):
        patch.setattr(Path, "write_bytes", fail)
        course.take({"aaa/02.ipynb": TWO}, day=2)
    assert tree(course.root / "submitted") == before
    assert "1 updated" in course.take({"aaa/02.ipynb": TWO}, day=2)[0]


def test_a_record_of_format_1_opens_and_later_uploads_join_it(course):
    # Canvas's attachment 10 brought notebook 1, and a mail brought notebook 2.
    stored = {"kind": "canvas", "id": "401", "name": "aaa", "late": True}
    stored["attempts"] = {"0123456789abcdef": 10, "fedcba9876543210": 20250301120000}
    stored["files"] = {"01.ipynb": 10, "02.ipynb": 20250301120000}
    files = {"01.ipynb": ONE, "02.ipynb": TWO, "lms.json": json.dumps(stored)}
    write(course.folder("aaa-401"), files)
    assert identity(course, "aaa-401") == ("canvas", "401", "aaa", True)
    assert "1 older" in course.take({"aaa_401_5_01.ipynb": ONE_AGAIN})[0]
    course.take({"aaa_401_20_02.ipynb": notebook(2, 4)})
    assert course.work("aaa-401") == {"01.ipynb": ONE, "02.ipynb": notebook(2, 4)}
