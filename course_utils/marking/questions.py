"""The written questions of a course, and each student's answer as the grader found it."""

import difflib
import hashlib
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from course_utils.course.folder import Assignment
from course_utils.course.notebook import Cell, Notebook
from course_utils.grading import results
from course_utils.grading.results import NotebookResult, Result
from course_utils.marking.rubric import Scheme, read_scheme
from course_utils.pages import markup

_HEADING = re.compile(r"^#{1,6} +(.*)", re.M)


@dataclass(frozen=True, eq=False)
class Question:
    assignment: Assignment
    notebook: Notebook
    cell: Cell

    @cached_property
    def _asked(self) -> tuple[str, str]:
        """The last heading before the answer and the text below it, without the hints."""
        text = self.notebook.question(self.cell).released
        text = re.sub(r"(?s)<details\b.*?</details>", "", text)
        prose = re.sub(r"(?s)```.*?```", lambda code: " " * len(code[0]), text)
        if headings := list(_HEADING.finditer(prose)):
            return headings[-1][1], text[headings[-1].end() :].strip()
        return "", text.strip()

    @cached_property
    def title(self) -> str:
        """Such as "Question 1.A"."""
        return re.sub(r"\s*\([^()]*\b(point|mark)[^()]*\)", "", self._asked[0]) or self.cell.name

    @cached_property
    def html(self) -> str:
        return markup.to_html(
            self._asked[1], self.notebook.question(self.cell).stored.get("attachments")
        )

    @cached_property
    def scheme(self) -> Scheme:
        return read_scheme(self.cell.source, self.cell.points, self.cell.is_code)

    def render(self, text: str, pictures: dict[str, Any]) -> str:
        """Return an answer as HTML. In code, the lines that were not handed out are set off."""
        if not self.cell.is_code:
            return markup.to_html(text, pictures)
        given, lines = self.cell.released.splitlines(), text[: markup.MAX_MARKDOWN].splitlines()
        blocks = difflib.SequenceMatcher(None, given, lines).get_matching_blocks()
        kept = {block.b + offset for block in blocks for offset in range(block.size)}
        return markup.code(text, [n + 1 for n in range(len(lines)) if n not in kept])

    def found(self, result: Result | None) -> NotebookResult:
        """Return the part of a student's result that holds their answer."""
        ours = (
            each for each in (result.notebooks if result else ()) if each.name == self.notebook.name
        )
        return next(ours, NotebookResult(self.notebook.name, unreadable="It is not graded yet."))

    def answer(self, student: str) -> "Answer":
        folder = self.assignment.folder("autograded", student)
        found = self.found(Result.load(folder))
        text = found.answers.get(self.cell.name)
        shown = getattr(found, "outputs", {}).get(self.cell.name, "")
        has_pictures = re.search(r"!\[|<img", f"{text}{shown}", re.I)
        pictures = results.pictures(folder) if has_pictures else {}
        notes = [found.unreadable] if found.unreadable else found.flags
        return Answer(self, text, shown, pictures, notes, bool(found.unreadable))


@dataclass(frozen=True)
class Answer:
    question: Question
    text: str | None  # None if it was left blank, and "" if a person must look at the files.
    shown: str  # What the student's code under the question showed, as Markdown.
    pictures: dict[str, Any]
    notes: list[str]  # What the grader said about the notebook. They may name the student.
    is_doubtful: bool = False  # The notebook could not be graded.

    @cached_property
    def html(self) -> str:
        page = self.question.render(self.text, self.pictures) if self.text else ""
        return page + markup.to_html(self.shown, self.pictures)

    @property
    def digest(self) -> str:
        """Changes when the answer does. Only where there are pictures does that need rendering."""
        seen = [self.text, self.shown, self.pictures and re.findall(r'src="[^"]*"', self.html)]
        return hashlib.sha256(json.dumps([part or "" for part in seen]).encode()).hexdigest()


def questions(assignment: Assignment) -> list[Question]:
    return [
        Question(assignment, notebook, cell)
        for notebook in assignment.notebooks
        for cell in notebook.having("written")
    ]


def answers_of(question: Question, students: Iterable[str]) -> dict[str, str]:
    """Return the text of each student's answer."""
    folders = {each: question.assignment.folder("autograded", each) for each in students}
    return {
        student: question.found(Result.load(folder)).answers.get(question.cell.name, "")
        for student, folder in folders.items()
    }
