"""What a student is told, as a page or as text: made from results, never from a test's code."""

import hashlib
import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from course_utils import pages
from course_utils.course.errors import CourseError
from course_utils.course.folder import Assignment
from course_utils.course.notebook import Notebook
from course_utils.grading import results
from course_utils.grading.results import NotebookResult, Verdict
from course_utils.grading.standings import NO_RESULT, Mark, Standing
from course_utils.marking import questions
from course_utils.marking.applied import Applied, applied
from course_utils.marking.questions import Answer, Question
from course_utils.pages.look import points, templates

HERE = Path(__file__).parent


@dataclass(frozen=True)
class Part:
    """One exercise or written question."""

    mark: Mark
    verdicts: list[Verdict]
    question: Question | None
    items: list[tuple[float, str]]  # Of the rubric.

    @property
    def title(self) -> str:
        return self.question.title if self.question else self.mark.name

    @property
    def diagnoses(self) -> list[str]:
        return list(dict.fromkeys(each.message for each in self.verdicts if each.mistake))


@dataclass(frozen=True)
class Chapter:
    """One notebook."""

    title: str
    result: NotebookResult
    parts: list[Part]

    @property
    def marks(self) -> list[Mark]:
        return [part.mark for part in self.parts]


def withheld(standing: Standing) -> str:
    """Return why this student can have no feedback now, or "" if they can."""
    if standing.stale:
        return standing.attention
    return "" if standing.notebooks else NO_RESULT


@dataclass(frozen=True)
class Feedback:
    """One student's feedback on one assignment."""

    assignment: Assignment
    standing: Standing

    def page(self, notebooks: Collection[str] | None = None) -> str:
        """Return a page that needs no script or network, on these notebooks or else on all."""
        chapters = self._chapters
        template = templates(HERE).get_template("feedback.html.j2")
        return template.render(
            assignment=self.assignment.name,
            standing=self.standing,
            chapters=chapters,
            shown=[each for each in chapters if notebooks is None or each.result.name in notebooks],
            total=_total(self.standing),
            tally=_tally,
            signed=_signed,
            written=lambda question, result: Answer(question, result, self._autograded).html,
        )

    def text(self) -> str:
        """Return the feedback without the answers, as plain text that is also Markdown."""
        standing = self.standing
        lines = [f"{self.assignment.name}: {_total(standing)}.", standing.lateness.arithmetic]
        for chapter in self._chapters:
            result = chapter.result
            lines.append(f"\n{chapter.title}: {_tally(chapter.marks)}.")
            lines += [result.unreadable, *result.denials]
            if result.file:
                lines += map(_line, chapter.parts)
            elif not result.unreadable:
                lines.append("Not handed in.")
        return "\n".join(filter(None, lines))

    def digest(self, layout: Any) -> str:
        """Return a digest of `layout` and of all that pages are made from, without making one."""
        standing = self.standing
        return _digest(
            _version(self.assignment),
            hashlib.sha256((self._autograded / results.FILE_NAME).read_bytes()).hexdigest(),
            [standing.student, standing.name, standing.lateness, _total(standing), layout],
            [(mark.score, mark.comment) for mark in standing.marks],
            sorted(self._applied.items()),
        )

    @property
    def _autograded(self) -> Path:
        return self.assignment.folder("autograded", self.standing.student)

    @cached_property
    def _applied(self) -> Applied:
        marked = [m.name for m in self.standing.marks if m.written and m.score is not None]
        return applied(self.assignment, self.standing.student, marked) if marked else {}

    @cached_property
    def _chapters(self) -> list[Chapter]:
        if why := withheld(self.standing):
            raise CourseError(
                f"{self.standing.student} can have no feedback. {why} Run `optcourse grade`."
            )
        found = {result.name: result for result in self.standing.notebooks}
        return [
            self._chapter(notebook, found[notebook.name])
            for notebook in self.assignment.notebooks
            if notebook.name in found
        ]

    def _chapter(self, notebook: Notebook, result: NotebookResult) -> Chapter:
        parts = [
            Part(
                mark,
                [verdict for verdict in result.verdicts if verdict.exercise == mark.name],
                _questions(self.assignment).get((notebook.name, mark.name)),
                [] if mark.score is None else self._applied.get((notebook.name, mark.name), []),
            )
            for mark in self.standing.marks
            if mark.notebook == notebook.name
        ]
        return Chapter(_title(notebook), result, parts)


@lru_cache(maxsize=64)
def _questions(assignment: Assignment) -> dict[tuple[str, str], Question]:
    return {(q.notebook.name, q.cell.name): q for q in questions.questions(assignment)}


def _title(notebook: Notebook) -> str:
    prose = (cell.released for cell in notebook.cells if not cell.is_code)
    lines = (line for text in prose for line in text.splitlines())
    return next((line[2:] for line in lines if line.startswith("# ")), notebook.name)


def _line(part: Part) -> str:
    said = [each.partition("\n")[0] for each in part.diagnoses]
    said += [f"({_signed(amount)}) {words}" for amount, words in part.items]
    said += part.mark.comment.split()
    return " ".join([f"- {part.title}: {_tally([part.mark])}.", *said])


def _tally(marks: Sequence[Mark]) -> str:
    """Such as "10 of 20 points, with 4 still to be marked"."""
    pending = [mark.maximum for mark in marks if mark.score is None]
    if marks and len(pending) == len(marks):
        return "not marked yet"
    earned, maximum = sum(mark.score or 0 for mark in marks), sum(mark.maximum for mark in marks)
    waiting = f", with {points(sum(pending))} still to be marked" if pending else ""
    return f"{points(earned)} of {points(maximum)} point{'' if maximum == 1 else 's'}{waiting}"


def _total(standing: Standing) -> str:
    penalty = standing.lateness.penalty
    if not penalty or standing.total is None:
        return _tally(standing.marks)
    return (
        f"{points(sum(mark.score or 0 for mark in standing.marks))} − {points(penalty)} for "
        f"lateness = {points(standing.total)} of {points(standing.maximum)} points"
    )


def _signed(amount: float) -> str:
    return f"{'−' if amount < 0 else '+'}{points(abs(amount))}"


@lru_cache(maxsize=64)
def _version(assignment: Assignment) -> str:
    """Return a digest of the code and the notebooks that shape a page."""
    files = [
        *HERE.glob("feedback*"),
        *Path(pages.__file__).parent.glob("*.*"),
        Path(questions.__file__),
    ]
    code = [path.read_text("utf-8", "replace") for path in sorted(files)]
    return _digest(code, [[cell.stored for cell in each.cells] for each in assignment.notebooks])


def _digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, default=vars).encode()).hexdigest()[:32]
