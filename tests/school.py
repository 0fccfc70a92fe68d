"""A tiny course of two weeks and downloads for it, to test what goes to and from an LMS."""

import csv
import io
import json
import re
import stat
import zipfile
from pathlib import Path

from nbgrader.utils import parse_utc

from course_utils.course.folder import Course
from course_utils.grading import lateness
from course_utils.grading.standings import Mark, Standing
from course_utils.lms.importing import import_files
from course_utils.reports import lines
from course_utils.reports.export import export_grades
from course_utils.submissions.identity import Record

WEEKS = {"week1": (1, 2), "week2": (3,)}
NAMES = {1: "01_first", 2: "02_second", 3: "03_third"}


def _cell(id, source, **marks):
    marks = {"grade": False, "solution": False, "locked": False, "task": False} | marks
    metadata = {"nbgrader": marks | {"grade_id": id, "schema_version": 3}}
    cell = {"cell_type": "code", "id": id, "metadata": metadata, "source": source}
    return cell | {"outputs": [], "execution_count": None}


def _notebook(number, body, tests, extra=""):
    name = f"answer_{number}"
    title = {"cell_type": "markdown", "id": "title", "metadata": {}, "source": f"# {NAMES[number]}"}
    cells = [title, _cell("setup", "import course_utils", locked=True)]
    cells.append(_cell(name, f"{extra}def {name}():\n{body}", solution=True))
    for id, least, points in (("hidden", 4, 4), ("hidden-2", 10, 6)):
        test = tests.format(f"assert {name}() >= {least}")
        source = f"# {name} reaches {least}\n{test}".strip()
        cells.append(_cell(f"{name}-{id}", source, grade=True, locked=True, points=points))
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    stored = {"cells": cells, "metadata": {"kernelspec": kernel}}
    return json.dumps(stored | {"nbformat": 4, "nbformat_minor": 5}).encode()


def notebook(number, answer=10, extra=""):
    """Return a student's copy of a notebook, which is worth 10. It scores `answer`: 0, 4 or 10."""
    return _notebook(number, f"    return {answer}", "", extra)


def untouched(number):
    return _notebook(number, "    # YOUR CODE HERE\n    raise NotImplementedError()", "")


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
        (folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return folder


def tree(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def worksheet(*rows):
    """Return Moodle's worksheet for rows of number, name, email address, status and group."""
    head = (
        "Identifier,Full name,Email address,Status,Group,Grade,Maximum Grade,Grade can be changed"
    )
    body = [f"Participant {','.join((*row, '', '', '')[:5])},,20.00,Yes" for row in rows]
    return "\n".join([head, *body, ""])


def gradebook(*columns):
    """Return Canvas's gradebook of three students, with these columns of 20 points."""
    head = ",".join(f"{name} ({5501 + n})" for n, name in enumerate(columns))
    rows = [f'"{c}, {c}{c.lower()}",{401 + n},{c.lower() * 3}' for n, c in enumerate("ABC")]
    rows = [row + "," * len(columns) for row in rows]
    points = "Points Possible,," + ",20.00" * len(columns)
    return "\n".join([f"Student,ID,SIS Login ID,{head}", points, *rows, ""])


class School:
    """A course folder, used as an instructor would."""

    def __init__(self, root, weeks=WEEKS):
        self.desk, self.root = root, root / "course"
        self.settings()
        solution = "    ### BEGIN SOLUTION\n    return 10\n    ### END SOLUTION"
        hidden = "### BEGIN HIDDEN TESTS\n{}\n### END HIDDEN TESTS"
        for week, numbers in weeks.items():
            sources = {f"{NAMES[n]}.ipynb": _notebook(n, solution, hidden) for n in numbers}
            write(self.root / "source" / week, sources)

    def settings(self, *settings):
        write(self.root, {"nbgrader_config.py": "\n".join(["c = get_config()", *settings])})

    @property
    def course(self):
        return Course.open(self.root)

    def take(self, download=None, day=1, table=None, week=None):
        """Import a download (its path, or its files by name), a CSV, or both."""
        if isinstance(download, dict):
            download = write(self.desk, {"download.zip": zipped(download, day)}) / "download.zip"
        paths = [download] if download else []
        if table:
            paths.append(write(self.desk, {"table.csv": table}) / "table.csv")
        return import_files(self.course, paths, week)

    def students(self):
        return sorted(path.name for path in (self.root / "submitted").iterdir())

    def folder(self, student, week="week1"):
        return self.root / "submitted" / student / week

    def work(self, student, week="week1"):
        files = tree(self.folder(student, week))
        return {name: files[name] for name in files.keys() - {"lms.json", "timestamp.txt"}}

    def record(self, student, week="week1"):
        return Record.load(self.folder(student, week))

    def time(self, student):
        path = self.folder(student) / "timestamp.txt"
        return parse_utc(path.read_text()) if path.exists() else None

    def table(self, week=None):
        """Export, and return the rows."""
        export_grades(self.course.select(week), self.desk / "out.csv")
        with (self.desk / "out.csv").open(encoding="utf-8-sig", newline="") as stream:
            return list(csv.DictReader(stream))

    def fill(self, text, week=None, column=None, encoding="utf-8"):
        """Export into a template, and return the file and the summary."""
        template, out = self.desk / "template.csv", self.desk / "out.csv"
        template.write_bytes(text.encode(encoding))
        summary = export_grades(self.course.select(week), out, template, column)
        assert template.read_bytes() == text.encode(encoding)
        return out.read_bytes().decode(encoding), summary

    def grades(self, text, heading, **options):
        """Export into a template, and return the students' cells under `heading`."""
        rows = csv.DictReader(io.StringIO(self.fill(text, **options)[0]))
        return [row[heading] for row in rows if "Points Possible" not in row.values()]


def skip_grading(monkeypatch):
    """Let exports read each notebook's score from its `return`, which is quicker than grading."""

    def read(assignment):
        assess = lateness.policy(assignment)
        for student in assignment.students():
            folder = assignment.folder("submitted", student)
            text = "".join(path.read_text() for path in Path(folder).rglob("*.ipynb"))
            marks = []
            for each in assignment.notebooks:
                (name,) = each.exercises
                found = re.findall(rf"{name}\(\):\\n    return (\w+)", text) or ["0"]
                score = None if "None" in found else max(map(float, found))
                marks.append(Mark(each.name, name, False, 10, score))
            late = assess(student, 0, {mark.notebook: mark.score or 0 for mark in marks})
            refusal = "Refused." if (folder / "refused.txt").exists() else ""
            yield Standing(student, "", folder, marks, [], refusal, late)

    monkeypatch.setattr(lines, "standings_of", lambda assignment: list(read(assignment)))
    monkeypatch.setattr(
        "course_utils.reports.feedback_content.Feedback.text", lambda *_: 'Résumé:\n<b>"1, 2"'
    )
