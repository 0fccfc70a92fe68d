"""Grades as our own table, and filled into each system's file."""

import csv
from dataclasses import replace

import pytest

from course_utils.course.errors import CourseError
from course_utils.grading.lateness import Lateness
from course_utils.grading.standings import Mark, Standing
from course_utils.reports.export import export
from course_utils.submissions.identity import Identity, Record

# Braces stand where the first student's grade belongs.
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Optimization (5501),Lab 2 (5502),Current Score
,,,,,Manual Posting,,
    Points Possible,,,,,20.00,10.00,(read only)
"A, ""Aé"" Aa",401,S001,aaa,OPT-1,{},EX,92.50
"B, Bb",402,S002,bbb,OPT-1,EX,7.00,70.00
"C, Cc",403,S003,ccc,OPT-1,3.00,,
"D, Dd",404,S004,ddd,OPT-1,,,
"""
MOODLE = """\
Identifier,"Full name",Status,Grade,"Maximum Grade","Last modified (grade)","Feedback comments"
"Participant 401","Aé A","Submitted for grading",{},20.00,-,"One line,
and another"
"Participant 404","Dd D","No submission",,20.00,-,
"""
BLACKBOARD = """\
"Last Name"\t"First Name"\t"Username"\t"Total [Total Pts: up to 20 Score] |1"\t\
"Optimization [Total Pts: 20 Score] |2"
"Aé"\t"Aa"\t"401"\t"0.00"\t"{}"
"D"\t"Dd"\t"ddd"\t""\t"Needs Grading"
"""
TEMPLATES = {"canvas": CANVAS, "moodle": MOODLE, "blackboard": BLACKBOARD}


@pytest.fixture
def standing(tmp_path):
    def make(student, kind=None, id="", written=12.5, late=None, **changes):
        folder = tmp_path / "submitted" / student / "optimization"
        if kind:
            folder.mkdir(parents=True, exist_ok=True)
            Record(Identity(kind, id, late=late)).save(folder)
        marks = [Mark("01", "huber_loss", False, 80, 70), Mark("01", "why", True, 20, written)]
        return replace(Standing(student, "", folder, marks, [], ""), **changes)

    return make


@pytest.fixture
def fill(tmp_path):
    def run(standings, text, column=None, encoding="utf-8"):
        template, out = tmp_path / "template.csv", tmp_path / "out.csv"
        template.write_bytes(text.encode(encoding))
        summary = export(standings, out, template, column)
        assert template.read_bytes() == text.encode(encoding)
        return out.read_bytes().decode(encoding), summary

    return run


def test_the_table_never_shows_a_missing_score_as_zero(standing, tmp_path):
    standings = [
        standing("aaa", name="Smith, Jr.", lateness=Lateness(5400, (("01", 2),))),
        standing("bbb", "canvas", "402", written=None, late=False),
        standing("ccc", "canvas", "403", late=True, attention="01 is cut short."),
    ]
    summary = export(standings, tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text(encoding="utf-8-sig").splitlines() == [
        "student,name,lms_id,status,total,maximum,late,hours_late,late_penalty,huber_loss,why,note",
        'aaa,"Smith, Jr.",,graded,80.5,100,yes,1.5,2,70,12.5,',
        "bbb,,'402,pending,pending,100,no,,0,70,pending,",
        "ccc,,'403,needs attention,needs attention,100,yes,,0,needs attention,needs attention,"
        "'01 is cut short.",
    ]
    assert "pending (1):\n  bbb" in summary and "ccc: 01 is cut short." in summary


@pytest.mark.parametrize("text", ["=1+1", "007", "-2", "@a", "\t=1", "1e5", "may-12", "TRUE"])
def test_names_and_ids_stay_text(standing, tmp_path, text):
    export([standing(text, name=text)], tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as stream:
        assert list(csv.reader(stream))[1][:2] == [f"'{text}"] * 2


@pytest.mark.parametrize(
    ("bom", "encoding", "ending"),
    [
        ("", "utf-8", "\n"),
        ("\ufeff", "utf-8", "\r\n"),
        ("\ufeff", "utf-16-le", "\r\n"),
        ("\ufeff", "utf-16-be", "\n"),
        ("", "cp1252", "\r\n"),
        ("", "mac-roman", "\r"),
    ],
)
@pytest.mark.parametrize("kind", TEMPLATES)
def test_only_the_grade_changes(standing, fill, kind, bom, encoding, ending):
    text = bom + TEMPLATES[kind].replace("\n", ending)
    filled, _ = fill([standing("aaa", kind, "401")], text.format(""), encoding=encoding)
    assert filled == text.format("16.50")


@pytest.mark.parametrize(
    "save",
    [
        lambda text: "Grades, spring term\n\n" + text,
        lambda text: text.replace("\n", "\n\n", 1) + ",,,\n",
        lambda text: text.upper(),
        lambda text: text.replace(",401,", ",401.0,"),
        lambda text: text.rstrip("\n"),
        lambda text: text.replace(",", "|").replace("\t", "|"),
    ],
)
@pytest.mark.parametrize("kind", TEMPLATES)
def test_files_as_people_save_them(standing, fill, kind, save):
    text = save(TEMPLATES[kind])
    assert fill([standing("aaa", kind, "401")], text.format(""))[0] == text.format("16.50")


@pytest.mark.parametrize(
    ("kind", "text", "cell"),
    [
        (
            "canvas",
            "LastName;FirstName;ID;Section;Lab (1)\nMögliche Punkte;;;;7,5\nA;Aa;401;1;{}\n",
            "6,19",
        ),
        (
            "canvas",
            'Student,ID,Lab (1)\nPoints Possible,,"1,000.00"\nAa,401,{}\n',
            "825.00",
        ),
        (
            "moodle",
            "ID,Name,Status,Bewertung,Bestwertung,Geändert\n"
            'Teilnehmer/in401,Aa A,Abgegeben,{},"20,00",-\n',
            '"16,50"',
        ),
        (
            "blackboard",
            "Apellidos,Nombre,Usuario,Tarea [Puntos totales: 10 Puntuación] |7\nA,Aa,401,{}\n",
            "8.25",
        ),
    ],
)
def test_translations_and_decimal_marks(standing, fill, kind, text, cell):
    assert fill([standing("aaa", kind, "401")], text.format(""))[0] == text.format(cell)


def test_a_row_whose_empty_cells_were_dropped(standing, fill):
    text = "Student,ID,Section,Lab (1)\nPoints Possible,,,20\nAa,401"
    assert fill([standing("aaa", "canvas", "401")], text)[0] == text + ",,16.50"


def test_everyone_without_a_new_grade_keeps_their_cell_and_is_listed(standing, fill):
    standings = [
        standing("aaa", "canvas", "401"),
        standing("bbb", "canvas", "402"),
        standing("ccc", "canvas", "403", written=None),
        standing("eee", "canvas", "405"),
        standing("fff", "moodle", "404"),
    ]
    filled, summary = fill(standings, CANVAS.format("1.00"))
    assert filled == CANVAS.format("16.50")
    for part in ("aaa: 1.00 is now 16.50", "so (1):\n  bbb", "pending (1):\n  ccc", "eee, fff"):
        assert part in summary
    assert "no submission (1):\n  D, Dd (404)" in summary


def test_students_from_plain_folders_are_found_by_login_unless_two_claim_it(standing, fill):
    filled, summary = fill([standing(s) for s in ("AAA", "ddd", "S004")], CANVAS.format(""))
    assert filled == CANVAS.format("16.50")
    assert "ddd and S004" in summary


def test_extra_credit_is_cut_for_moodle_only(standing, fill):
    for kind, cell in (("moodle", "20.00"), ("canvas", "22.00")):
        filled, _ = fill([standing("aaa", kind, "401", written=40)], TEMPLATES[kind].format(""))
        assert filled == TEMPLATES[kind].format(cell)


def test_an_ambiguous_column_names_the_choices(standing, fill):
    standings = [standing("ddd", "canvas", "404")]
    text = CANVAS.format("").replace("Optimization", "Lab 1")
    with pytest.raises(CourseError, match=r'--column .*"Lab 1 \(5501\)", "Lab 2 \(5502\)"'):
        fill(standings, text)
    for name in ("lab 2", "Lab 2 (5502)"):
        assert fill(standings, text, name)[0].endswith("ddd,OPT-1,,8.25,\n")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is not a Canvas gradebook"),
        ("a,b,c\n1,2,3\n", "is not a Canvas gradebook"),
        ("PK\x03\x04", "is a workbook"),
        (
            CANVAS.replace("    Points Possible,,,,,20.00,10.00,(read only)\n", ""),
            "Points Possible",
        ),
        (CANVAS.replace("20.00", "0.00"), 'reads "0.00"'),
        (CANVAS.replace("20.00", "1.000"), 'reads "1.000"'),
        ("Student,ID,Quiz (1)\nPoints Possible,,5\nAa,401,4\n", "Pass --column"),
        (MOODLE, "No row of this Moodle file"),
    ],
)
def test_a_template_that_cannot_be_filled(standing, fill, tmp_path, text, message):
    with pytest.raises(CourseError, match=message):
        fill([standing("aaa", "canvas", "401")], text)
    assert not (tmp_path / "out.csv").exists()


def test_wrong_paths_leave_nothing_behind(standing, tmp_path):
    template = tmp_path / "template.csv"
    template.write_text(CANVAS, encoding="utf-8")
    (tmp_path / "folder").mkdir()
    for out, given, message in [
        (template, template, "would replace the template"),
        (tmp_path / "out.csv", tmp_path / "missing.csv", "Cannot read"),
        (tmp_path / "missing/out.csv", None, "Cannot write"),
        (tmp_path / "folder", None, "Cannot write"),
    ]:
        with pytest.raises(CourseError, match=message):
            export([standing("aaa")], out, given)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["folder", "template.csv"]
    assert template.read_text(encoding="utf-8") == CANVAS
