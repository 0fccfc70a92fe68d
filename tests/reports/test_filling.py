"""Grades filled into each system's file."""

import csv
import io

import pytest
from school import School, gradebook, notebook, skip_grading, worksheet, write, zipped

from course_utils.course.errors import CourseError
from course_utils.lms import blackboard
from course_utils.lms.granting import excuse
from course_utils.reports.export import export_grades

# Braces stand where the first student's grade belongs.
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Week 1 (5501),Lab 2 (5502),Current Score
,,,,,Manual Posting,,
    Points Possible,,,,,20.00,10.00,(read only)
"A, ""Aé"" ",401,S001,aaa,OPT-1,{},EX,92.50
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
"Week 1 [Total Pts: 20 Score] |2"
"Aé"\t"Aa"\t"401"\t"0.00"\t"{}"
"D"\t"Dd"\t"ddd"\t""\t"Needs Grading"
"""
BRIGHTSPACE = """\
OrgDefinedId,Username,Last Name,First Name,Week 1 Points Grade <Numeric MaxPoints:20 Weight:5>,End
#001,#aaa,A,Aé,{},#
#004,#ddd,D,Dd,,#
"""
TEMPLATES = {
    "canvas": CANVAS,
    "moodle": MOODLE,
    "blackboard": BLACKBOARD,
    "brightspace": BRIGHTSPACE,
}
UPLOADS = {
    "canvas": "aaé_401_10_x.zip",
    "moodle": "Aé A_401_assignsubmission_file/x.zip",
    "blackboard": "Lab_401_attempt_2025-03-01-10-00-00_x.zip",
    "brightspace": "35001-46000 - Aé A - Sep 3, 2026 947 PM/x.zip",
}
FOURTEEN = zipped({"01.ipynb": notebook(1), "02.ipynb": notebook(2, 4)})
TEN, FOUR = notebook(1), notebook(1, 4)


@pytest.fixture
def school(tmp_path, monkeypatch):
    skip_grading(monkeypatch)
    return School(tmp_path)


def fill(school, kind, text, **options):
    """Fill in the grade of one student, who has 14 of 20, without Blackboard's feedback."""
    school.take({UPLOADS[kind]: FOURTEEN})
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(blackboard, "with_feedback", lambda sheet, *_: sheet)
        return school.fill(text, **options)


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
def test_only_the_grade_changes(school, kind, bom, encoding, ending):
    text = bom + TEMPLATES[kind].replace("\n", ending)
    if (kind, encoding) == ("brightspace", "mac-roman"):
        text = text.replace("é", "e")  # Only the name finds the row, so it must be legible.
    filled, _ = fill(school, kind, text.format(""), encoding=encoding)
    assert filled == text.format("14.00")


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
def test_files_as_people_save_them(school, kind, save):
    text = save(TEMPLATES[kind])
    assert fill(school, kind, text.format(""))[0] == text.format("14.00")


@pytest.mark.parametrize(
    ("kind", "text", "cell"),
    [
        (
            "canvas",
            "LastName;FirstName;ID;Section;Lab (1)\nMögliche Punkte;;;;7,5\nA;Aa;401;1;{}\n",
            "5,25",
        ),
        (
            "canvas",
            'Student,ID,Lab (1)\nPoints Possible,,"1,000.00"\nAa,401,{}\n',
            "700.00",
        ),
        (
            "moodle",
            "ID,Name,Status,Bewertung,Bestwertung,Geändert\n"
            'Teilnehmer/in401,Aé A,Abgegeben,{},"20,00",-\n',
            '"14,00"',
        ),
        (
            "blackboard",
            "Apellidos,Nombre,Usuario,Tarea [Puntos totales: 10 Puntuación] |7\nA,Aa,401,{}\n",
            "7.00",
        ),
    ],
)
def test_translations_and_decimal_marks(school, kind, text, cell):
    assert fill(school, kind, text.format(""))[0] == text.format(cell)


def test_a_row_whose_empty_cells_were_dropped(school):
    text = "Student,ID,Section,Lab (1)\nPoints Possible,,,20\nAa,401"
    assert fill(school, "canvas", text)[0] == text + ",,14.00"


def test_everyone_without_a_new_grade_keeps_their_cell_and_is_listed(school):
    school.take({"bbb_402_11_x.ipynb": TEN, "ccc_403_12_x.ipynb": notebook(1, None)})
    school.take({"eee_405_13_x.ipynb": TEN})
    school.take({"Dd D_404_assignsubmission_file/x.ipynb": TEN})
    filled, summary = fill(school, "canvas", CANVAS.format("1.00"))
    assert filled == CANVAS.format("14.00")
    assert "aae-401: 1.00 is now 14.00" in summary and "EX (1):\n  bbb" in summary
    assert "pending (1):\n  ccc-403" in summary
    assert "dd-d-404: no row matches\n  eee-405: no row matches" in summary
    assert "no submission (1):\n  D, Dd (404)" in summary


def test_plain_folders_are_found_by_login_or_name_unless_two_claim_it(school):
    school.take({f"{name}/x.ipynb": TEN for name in ("AAA", "Cc C", "ddd", "S004")})
    filled, summary = school.fill(CANVAS.format(""))
    assert filled == CANVAS.format("10.00").replace("3.00", "10.00")
    assert "S004 and ddd" in summary


def test_extra_credit_is_cut_for_moodle(school):
    school.take({"Aé A_401_assignsubmission_file/x.ipynb": notebook(1, 22)})
    assert school.fill(MOODLE.format(""))[0] == MOODLE.format("20.00")


def test_an_ambiguous_column_names_the_choices(school):
    school.take({"ddd_404_10_x.ipynb": TEN})
    text = CANVAS.format("").replace("Week 1", "Lab 1")
    with pytest.raises(CourseError, match=r'--column .*"Lab 1 \(5501\)", "Lab 2 \(5502\)"'):
        school.fill(text)
    for name in ("lab 2", "Lab 2 (5502)"):
        assert school.fill(text, column=name)[0].endswith("ddd,OPT-1,,5.00,\n")


def test_each_week_gets_its_column_and_never_anothers(school):
    school.take({"aaa_401_10_x.ipynb": TEN, "bbb_402_11_x.ipynb": FOUR})
    with pytest.raises(CourseError, match='No column of grades is called "week1"'):
        school.fill(gradebook("Week 2"))
    school.take({"aaa_401_20_x.ipynb": notebook(3, 4)})
    excuse(school.course.one("week2"), "Bb B", True)
    text = gradebook("Week 2", "Quiz", "Week 1")
    assert school.fill(text)[0].splitlines()[2:] == [
        '"A, Aa",401,aaa,8.00,,10.00',
        '"B, Bb",402,bbb,EX,,4.00',
        '"C, Cc",403,ccc,,,',
    ]
    assert "for each (1):\n  week2" in school.fill(gradebook("Quiz", "Week 1"))[1]


def test_a_moodle_worksheet_finds_its_week_by_the_numbers(school):
    school.take({"Aa A_11_assignsubmission_file/x.ipynb": TEN})
    school.take({"Aa A_21_assignsubmission_file/x.ipynb": notebook(3, 4)})
    assert school.grades(worksheet(("11", "Aa A")), "Grade") == ["10.00"]
    assert school.grades(worksheet(("21", "Aa A")), "Grade") == ["8.00"]
    with pytest.raises(CourseError, match="No row of this Moodle file"):
        school.fill(worksheet(("21", "Aa A")), week="week1")


TEAMS = {
    "Team Red_11_assignsubmission_file/x.ipynb": TEN,
    "Team Blue_12_assignsubmission_file/x.ipynb": FOUR,
}
MEMBERS = [
    ("11", "Aa A", "a@example.org", "Submitted", "Team Blue"),
    ("12", "Bb B", "b@example.org", "Submitted", "Team Red"),
    ("13", "Cc C", "c@example.org", "Submitted", "Team Red"),
]


@pytest.mark.parametrize("imported", [False, True])
@pytest.mark.parametrize("heading", ["Grade", "Bewertung"])
def test_each_member_of_a_moodle_team_gets_its_grade(school, imported, heading):
    text = worksheet(*MEMBERS)
    if heading != "Grade":
        head = "ID,Name,E-Mail,Status,Gruppe,Bewertung,Bestwertung,Änderbar"
        text = head + text[text.index("\n") :]
    school.take(TEAMS, table=text if imported else None)
    assert school.grades(text, heading) == ["4.00", "10.00", "10.00"]


def test_a_moodle_number_never_beats_a_name_that_disagrees(school):
    names = {11: "Team Red", 12: "B, Bb", 13: "Participant", 14: "Team Red-Dd D"}
    school.take({f"{name}_{n}_assignsubmission_file/x.ipynb": TEN for n, name in names.items()})
    text = worksheet(("11", "Aa A"), ("12", "Bb B"), ("13", "Cc C"), ("14", "Dd D"))
    assert school.grades(text, "Grade") == ["", "10.00", "10.00", "10.00"]
    assert "team-red-11: the number 11 is that of Aa A" in school.fill(text)[1]


def test_a_canvas_id_never_beats_another_students_name(school):
    school.take({"bbb_401_10_x.ipynb": TEN, "ccc_403_11_x.ipynb": TEN})
    assert school.grades(gradebook("Week 1"), "Week 1 (5501)") == ["", "", "10.00"]


GROUPS = """\
name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id
"A, Aa",401,,aaa,OPT-1,Team 1,7,
"B, Bb",402,,bbb,OPT-1,Team 1,7,
"C, Cc",403,,ccc,OPT-1,Team 1,7,
"""


@pytest.mark.parametrize("together", [False, True])
def test_canvas_teammates_who_upload_in_turn_get_one_grade(school, together):
    first, second = {"team1_402_10_x.ipynb": FOUR}, {"team1_401_20_x-1.ipynb": TEN}
    for download in [first | second] if together else [first, second, first]:
        school.take(download)
    assert school.grades(gradebook("Week 1"), "Week 1 (5501)") == ["10.00", "10.00", ""]
    assert "import the group set's CSV" in school.fill(gradebook("Week 1"))[1]
    assert "If they are a team" in school.table("week1")[0]["note"]
    school.take(table=GROUPS)
    assert [(row["total"], row["note"]) for row in school.table("week1")] == [("10", "")]
    assert school.grades(gradebook("Week 1"), "Week 1 (5501)") == ["10.00"] * 3


@pytest.mark.parametrize("listed", [0, 1])
def test_a_listed_canvas_team_keeps_one_folder_whoever_uploads(school, listed):
    for n, download in enumerate([{"team1_402_10_x.ipynb": FOUR}, {"team1_401_20_x.ipynb": TEN}]):
        school.take(download, table=GROUPS if n == listed else None)
    assert school.students() == ["team1-402"]
    assert school.grades(gradebook("Week 1"), "Week 1 (5501)") == ["10.00"] * 3


def test_canvas_namesakes_in_separate_downloads_keep_their_own_work(school):
    school.take({"aaa_401_10_x.ipynb": FOUR})
    school.take({"aaa_402_20_x.ipynb": TEN})
    text = gradebook("Week 1").replace("B, Bb", "A, Aa")
    assert school.grades(text, "Week 1 (5501)") == ["4.00", "10.00", ""]


def test_a_moodle_number_and_name_never_beat_an_email_address_that_disagrees(school):
    download = {"Aa A_11_assignsubmission_file/x.ipynb": TEN}
    school.take(download, table=worksheet(("11", "Aa A", "a@x.org")))
    with pytest.raises(CourseError, match="11 is that of b@x.org"):
        school.fill(worksheet(("11", "Aa A", "b@x.org")))


@pytest.mark.parametrize(("heading", "no"), [("Maximum Grade", "No"), ("Bestwertung", "Nein")])
def test_a_locked_moodle_row_is_listed_and_not_counted(school, heading, no):
    school.take({"Aa A_11_assignsubmission_file/x.ipynb": TEN})
    text = worksheet(("11", "Aa A")).replace("Maximum Grade", heading).replace("Yes", no)
    filled, summary = school.fill(text)
    assert filled == text
    assert "Wrote 0 grades" in summary and "locked in Moodle (1):\n  Aa A" in summary


def test_brightspace_namesakes_are_left_to_a_person(school):
    text = BRIGHTSPACE.format("").replace("D,Dd", "A,Aé") + "#005,#eee,E,Ee,,#\n"
    school.take({"35005-46000 - Ee E - Sep 3, 2026 947 PM/x.ipynb": TEN})
    filled, summary = fill(school, "brightspace", text)
    assert filled == text.replace("Ee,,", "Ee,10.00,") and "two students have this name" in summary


def test_a_gradescope_team_is_found_by_student_number_or_name(school):
    listing = """submission_101:
  :created_at: 2025-03-03 14:05:09 Z
  :submitters:
  - {":name": Aé A, ":sid": S001, ":email": a@example.org}
  - {":name": Dd D, ":sid": "403", ":email": d@example.org}
"""
    school.take({"submission_101/x.ipynb": TEN, "submission_metadata.yml": listing})
    assert school.grades(CANVAS.format(""), "Week 1 (5501)")[2:] == ["10.00", "EX", "3.00", "10.00"]


def test_blackboard_gets_a_summary_that_stays_text_and_keeps_the_instructors_words(school):
    school.take({UPLOADS["blackboard"]: FOURTEEN})
    filled, _ = school.fill(BLACKBOARD.format(""))
    head, first, second = csv.reader(io.StringIO(filled), delimiter="\t")
    assert head[5:] == ["Grading Notes", "Notes Format", "Feedback to Learner", "Feedback Format"]
    summary = blackboard.OURS + "R&#233;sum&#233;:<br>&lt;b&gt;&quot;1, 2&quot;"
    assert first[4:] == ["14.00", "", "", summary, "HTML"] and second[5:] == [""] * 4
    edited = filled.replace(blackboard.OURS, "Well done." + blackboard.OURS)
    assert school.fill(edited)[0] == edited


def test_notes_are_listed_with_the_template(school):
    school.take({"aaa_401_10_x.ipynb": TEN})
    school.take({"aaa_LATE_401_20_answers.pdf": b"%PDF"}, week="week1")
    assert "aaa-401: The latest upload, marked late," in school.fill(gradebook("Week 1"))[1]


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
        (BRIGHTSPACE.replace("Last Name", "Email"), "Last Name and First Name ticked"),
        (MOODLE, "No row of this Moodle file"),
    ],
)
def test_a_template_that_cannot_be_filled(school, text, message):
    with pytest.raises(CourseError, match=message):
        fill(school, "canvas", text)
    assert not (school.desk / "out.csv").exists()


def test_wrong_paths_leave_nothing_behind(school):
    school.take({"aaa/x.ipynb": TEN})
    desk = write(school.desk / "desk", {"template.csv": CANVAS, "folder/x": ""})
    template = desk / "template.csv"
    for out, given, message in [
        (template, template, "would replace the template"),
        (desk / "out.csv", desk / "missing.csv", "Cannot read"),
        (desk / "missing/out.csv", None, "Cannot write"),
        (desk / "folder", None, "Cannot write"),
    ]:
        with pytest.raises(CourseError, match=message):
            export_grades(school.course.select(), out, given)
    assert sorted(path.name for path in desk.iterdir()) == ["folder", "template.csv"]
    assert template.read_text(encoding="utf-8") == CANVAS
