"""LMS downloads, from the zip to submitted/."""

import io
import json
import stat
import zipfile
from datetime import datetime
from pathlib import Path

import pytest
from nbgrader.utils import parse_utc

from course_utils.course.errors import CourseError
from course_utils.lms.importing import import_download
from course_utils.submissions import archives


def notebook(number, version="first"):
    cells = [{"metadata": {"nbgrader": {"grade_id": id}}} for id in ("setup", f"a{number}")]
    cells.append({"metadata": {"nbgrader": {"grade_id": f"b{number}"}}, "source": version})
    return json.dumps({"cells": cells}).encode()


ONE, TWO, ONE_AGAIN = notebook(1), notebook(2), notebook(1, "second")


def zipped(files, day=1, method=zipfile.ZIP_DEFLATED, mode=stat.S_IFREG):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, data in files.items():
            info = zipfile.ZipInfo(name, (2025, 3, day, 12, 0, 0))
            info.external_attr = mode << 16
            archive.writestr(info, data, method)
    return stream.getvalue()


def write(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def tree(folder):
    return {
        p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()
    }


class Course:
    def __init__(self, root):
        self.root = root
        self.submitted, self.originals = root / "course/submitted", root / "course/imported"

    def take(self, download, day=1):
        if not isinstance(download, Path):
            download = write(self.root, {"download.zip": zipped(download, day)}) / "download.zip"
        return import_download(download, self.submitted, self.originals, "optimization")

    def students(self):
        return sorted(folder.name for folder in self.submitted.iterdir())

    def folder(self, student):
        return self.submitted / student / "optimization"

    def work(self, student):
        files = tree(self.folder(student))
        return {name: files[name] for name in files.keys() - {"lms.json", "timestamp.txt"}}

    def identity(self, student):
        stored = json.loads((self.folder(student) / "lms.json").read_bytes())
        return stored["kind"], stored["id"], stored["name"], stored["late"]

    def time(self, student):
        return parse_utc((self.folder(student) / "timestamp.txt").read_text())


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)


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
            "aa-a-7002": {"sub/02.ipynb": TWO},
            "participant-7003": {"01.ipynb": ONE},
        },
    ),
    "blackboard": (
        {BLACKBOARD("a_a", 3, "_01.ipynb"): ONE, BLACKBOARD("bbb", 3, "_02.ipynb"): TWO},
        {"a_a": {"01.ipynb": ONE}, "bbb": {"02.ipynb": TWO}},
    ),
    "plain": (
        {"aaa/optimization/01.ipynb": ONE, "Bbb.zip": zipped({"hw/02.ipynb": TWO})},
        {"aaa": {"01.ipynb": ONE}, "Bbb": {"hw/02.ipynb": TWO}},
    ),
    "one student": ({"aaa/optimization/01.ipynb": ONE}, {"aaa": {"01.ipynb": ONE}}),
}


@pytest.mark.parametrize("wrapper", ["", "opt_2025_1_submissions/"])
@pytest.mark.parametrize("unzipped", [False, True])
@pytest.mark.parametrize("kind", DOWNLOADS)
def test_every_form_is_placed_and_a_second_run_changes_nothing(course, kind, unzipped, wrapper):
    files, expected = DOWNLOADS[kind]
    download = {wrapper + name: data for name, data in files.items()} | {"__MACOSX/._x": b""}
    if unzipped:
        download = write(course.root / "download", download)
    assert course.take(download)[1]
    assert {student: course.work(student) for student in course.students()} == expected

    def state():
        return {path: path.stat().st_mtime_ns for path in (course.root / "course").rglob("*")}

    before = state()
    text, placed = course.take(download)
    assert placed and f"{len(expected)} unchanged" in text and state() == before


def test_the_download_is_kept_and_can_be_imported_from_there(course):
    files = DOWNLOADS["canvas"][0]
    course.take(files)
    (kept,) = (course.originals / "downloads").iterdir()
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
    assert course.identity(student) == ("canvas", *who)
    assert course.work(student) == {file: TWO}


@pytest.mark.parametrize("order", [(0, 1), (1, 0), (0, 1, 0)])
@pytest.mark.parametrize(
    ("student", "first", "second"),
    [
        ("aaa-40211", "aaa_40211_100_{}", "aaa_LATE_40211_200_{}"),
        ("aa-7001", "Aa_7001_assignsubmission_file/{}", "Aa_7001_assignsubmission_file/{}"),
        ("aaa", "Opt_aaa_attempt_2025-03-01-10-00-00_{}", "Opt_aaa_attempt_2025-03-02-10-00-00_{}"),
        ("aaa", "class/aaa/{}", "aaa/{}"),
    ],
)
def test_one_notebook_sent_again_replaces_only_itself(course, student, first, second, order):
    downloads = [
        {first.format("hw.zip"): zipped({"hw/hw-1.ipynb": ONE, "hw/hw-2.ipynb": TWO})},
        {second.format("renamed.ipynb"): ONE_AGAIN},
    ]
    for index in order:
        text, _ = course.take(downloads[index], day=index + 1)
    assert course.work(student) == {"renamed.ipynb": ONE_AGAIN, "hw/hw-2.ipynb": TWO}
    assert ("1 older" in text) == (order[-1] == 0)
    assert bool(course.identity(student)[3]) == ("LATE" in second)


def test_copies_within_one_attempt_are_all_left_to_the_grader(course):
    course.take({"aaa_401_10_01.ipynb": ONE, "aaa_401_11_01-1.ipynb": ONE_AGAIN})
    assert course.work("aaa-401") == {"01.ipynb": ONE, "01-1.ipynb": ONE_AGAIN}


def test_canvas_takes_the_higher_attachment_id_of_one_name(course):
    course.take({"aaa_401_100_01.ipynb": ONE_AGAIN, "aaa_401_99_01.ipynb": ONE})
    assert course.work("aaa-401") == {"01.ipynb": ONE_AGAIN}


def test_an_unknown_time_is_never_late_and_grows_with_each_attempt(course):
    course.take({"aaa_401_10_01.ipynb": ONE})
    assert course.time("aaa-401") == datetime(1970, 1, 1)
    course.take({"new_name_401_20_01.ipynb": ONE_AGAIN})
    assert course.students() == ["aaa-401"]
    assert course.time("aaa-401") == datetime(1970, 1, 1, 0, 0, 1)


def test_blackboard_attempts_receipts_and_a_late_comment(course):
    receipt = b"Name: Aa A (s_a)\r\nAssignment: Opt_HW\r\n"
    files = {BLACKBOARD("s_a", day, ".txt"): receipt for day in (3, 4, 9)}
    files[BLACKBOARD("s_a", 3, "_01.ipynb")] = ONE
    files[BLACKBOARD("s_a", 4, "_01.ipynb")] = ONE_AGAIN
    files[BLACKBOARD("s_b", 3, "_01.ipynb")] = ONE
    assert not course.take(files)[1]
    assert course.students() == ["s_a", "s_b"]
    assert course.identity("s_a") == ("blackboard", "s_a", "Aa A", None)
    assert course.time("s_a") == datetime(2025, 3, 4, 14, 5, 9)
    assert course.work("s_a") == {
        "01.ipynb": ONE_AGAIN,
        "receipt.txt": receipt,
        "refused.txt": b"The upload holds no notebook, only 'receipt.txt'.\n",
    }


def test_a_collected_time_is_carried_over_but_a_student_cannot_supply_one(course):
    stamp = b"2025-03-03 14:05:09.5 UTC"
    course.take({"aaa/01.ipynb": ONE, "aaa/timestamp.txt": stamp})
    assert course.time("aaa") == datetime(2025, 3, 3, 14, 5, 9, 500000)
    course.take({"b_402_10_hw.zip": zipped({"1.ipynb": ONE, "timestamp.txt": stamp})})
    assert course.time("b-402").year == 1970
    assert course.work("b-402") == {"1.ipynb": ONE, "student-timestamp.txt": stamp}


def test_a_submission_put_there_by_hand_is_kept(course):
    by_hand = {"01.ipynb": ONE, "02.ipynb": TWO, "timestamp.txt": b"2025-03-09 00:00:00 UTC"}
    write(course.folder("aaa"), by_hand)
    course.take({"aaa/01.ipynb": ONE_AGAIN})
    assert course.work("aaa") == {"01.ipynb": ONE_AGAIN, "02.ipynb": TWO}
    assert course.time("aaa") == datetime(2025, 3, 9)
    assert tree(course.originals / "replaced/aaa/optimization/1") == by_hand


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
    assert course.identity("aaa-401") == ("canvas", "401", "aaa", True)


def test_an_import_stopped_between_its_moves_is_finished(course):
    course.take({"aaa/01.ipynb": ONE})
    course.folder("aaa").rename(course.submitted / "aaa/.optimization.part")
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
    assert list(course.root.rglob("*.ipynb")) == [course.folder("aaa-401") / "01.ipynb"]


def test_links_and_empty_folders_in_a_plain_folder(course):
    download = write(course.root / "download", {"aaa/01.ipynb": ONE})
    (download / "bbb").symlink_to(download / "aaa")
    (download / "ccc").mkdir()
    assert not course.take(download)[1]
    assert course.work("bbb") == {"refused.txt": b"The student's folder is a link.\n"}
    assert course.work("ccc") == {"refused.txt": b"The upload holds no notebook.\n"}


def test_a_download_inside_a_folder_is_not_graded_as_one_student(course):
    text, placed = course.take({"submissions.zip": zipped(DOWNLOADS["canvas"][0])})
    assert not placed and "whole class" in text


def test_a_lone_student_with_sub_folders_is_not_taken_for_a_class(course):
    course.take({"aaa/01.ipynb": ONE, "aaa/data/x.csv": b"", "aaa/plots/x.png": b""})
    assert course.students() == ["aaa"]


def test_strays_are_listed(course):
    text, placed = course.take(DOWNLOADS["moodle"][0] | {"notes.txt": b"", "old/01.ipynb": ONE})
    assert not placed and "'notes.txt'" in text and "'old/01.ipynb'" in text
    assert len(course.students()) == 3


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("missing.zip", "There is no"),
        ("grades.csv", "is not a zip"),
        ("loose", "Found no student's work"),
        (".", "the course's own submissions"),
    ],
)
def test_the_wrong_thing_to_import(course, name, message):
    write(course.root, {"grades.csv": b"a,b", "loose/01.ipynb": ONE})
    with pytest.raises(CourseError, match=message):
        course.take(course.root / name)
    assert not (course.root / "course").exists()
