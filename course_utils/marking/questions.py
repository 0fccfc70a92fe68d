"""The written questions of a course, and each student's answer as the grader found it."""

import difflib
import hashlib
import re
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from course_utils.course.errors import CourseError
from course_utils.course.folder import Assignment, Course
from course_utils.course.notebook import Cell, Notebook
from course_utils.grading import results
from course_utils.grading.results import NotebookResult, Result
from course_utils.marking.rubric import Item, Scheme, read_scheme
from course_utils.pages import markup

_HEADING = re.compile(r"^#{1,6} +(.*)", re.M)
_SAVED = '<p class="quiet saved">Output as it was saved, and not run again:</p>'


@dataclass(frozen=True, eq=False)
class Question:
    assignment: Assignment
    notebook: Notebook
    cell: Cell

    @property
    def maximum(self) -> float:
        return self.cell.points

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
        scheme = read_scheme(self.cell.source, self.cell.points, self.cell.is_code)
        return replace(scheme, model="") if self.cell.is_task else scheme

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

    def answer(self, student: str) -> Answer:
        folder = self.assignment.folder("autograded", student)
        return Answer(self, self.found(Result.load(folder)), folder)


class Exercise(Question):
    """A function, as a question for a person: its tests could not run, or were overruled."""

    @cached_property
    def tests(self) -> list[Cell]:
        return self.notebook.tests(self.cell.name)

    @property
    def maximum(self) -> float:
        return sum(test.points for test in self.tests)

    @cached_property
    def title(self) -> str:
        return self.cell.name

    @cached_property
    def scheme(self) -> Scheme:
        return replace(
            read_scheme(self.cell.source, self.maximum, is_code=True),
            items=(Item("right", self.maximum, "The function is right."),),
        )


@dataclass(frozen=True)
class Answer:
    question: Question
    found: NotebookResult
    folder: Path  # Under autograded/.

    @property
    def text(self) -> str:
        """Empty if it was left blank, or if a person must look at the student's files."""
        return self.found.answers.get(self.question.cell.name, "")

    @cached_property
    def html(self) -> str:
        """The answer, and below it what the student's code under the question showed."""
        shown = self.found.outputs.get(self.question.cell.name, "")
        has_pictures = re.search(r"!\[|<img", self.text + shown, re.I)
        pictures = results.pictures(self.folder) if has_pictures else {}
        page = self.question.render(self.text, pictures) if self.text else ""
        return page + (shown and _SAVED + markup.to_html(shown, pictures))

    @property
    def digest(self) -> str:
        """Changes when the text does, or a picture or file that the grader found with it."""
        seen = self.text, self.found.digests.get(self.question.cell.name)
        return hashlib.sha256(ascii(seen).encode()).hexdigest()


def require_graded(course: Course) -> None:
    if not (course.root / course.directory.autograded_directory).is_dir():
        raise CourseError("Nothing has been graded yet. Run `optcourse grade` first.")


def questions(assignment: Assignment) -> list[Question]:
    return [
        Question(assignment, notebook, cell)
        for notebook in assignment.notebooks
        for cell in notebook.having("written")
    ]


def exercises(assignment: Assignment) -> list[Exercise]:
    return [
        Exercise(assignment, notebook, cell)
        for notebook in assignment.notebooks
        for cell in notebook.having("answer")
    ]
