"""What a student gets back. It is made from results, never from a test's code."""

import hashlib
import json
import os
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from course_utils import pages
from course_utils.course.errors import CourseError
from course_utils.course.folder import Assignment
from course_utils.course.output import counted, listing, save
from course_utils.grading import results
from course_utils.grading.results import NotebookResult, Verdict
from course_utils.grading.standings import NO_RESULT, Mark, Standing, read
from course_utils.marking import questions, tables
from course_utils.marking.questions import Answer, Question
from course_utils.pages.look import points, templates
from course_utils.submissions.identity import NO_TIME, TIMESTAMP

HERE = Path(__file__).parent
SECRET = "submission_secret.txt"
MAX_NAME = 200  # Bytes in the name of a page. With a suffix, longer ones fit in no file system.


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


def page(assignment: Assignment, standing: Standing) -> str:
    """Return all of a student's feedback as one page, which needs no script or network."""
    chapters = _chapters(assignment, standing)
    return _render(assignment, standing, chapters, chapters)


def text(assignment: Assignment, standing: Standing) -> str:
    """Return a student's feedback without their answers, as plain text that is also Markdown."""
    chapters = _chapters(assignment, standing)
    lines = [f"{assignment.name}: {_total(standing)}.", standing.lateness.arithmetic]
    for chapter in chapters:
        result = chapter.result
        lines += [
            f"\n{chapter.title}: {_tally(chapter.marks)}.",
            result.unreadable,
            *result.denials,
        ]
        for part in chapter.parts if result.file else ():
            said = [each.partition("\n")[0] for each in part.diagnoses]
            said += [f"({_signed(amount)}) {words}" for amount, words in part.items]
            said += part.mark.comment.split()
            lines.append(" ".join([f"- {part.title}: {_tally([part.mark])}.", *said]))
        lines.append("" if result.file or result.unreadable else "Not handed in.")
    return "\n".join(filter(None, lines))


def write(assignment: Assignment, standing: Standing) -> None:
    """Bring a student's pages up to date. If their result is stale, they have none."""
    folder = assignment.folder("feedback", standing.student)
    wanted = {} if withheld(standing) else _pages(standing)
    for old in folder.glob("*.html"):
        if old.stem not in wanted:
            old.unlink()
    if not wanted:
        return

    folder.mkdir(parents=True, exist_ok=True)
    # A page ends with a digest of all that it was made from, which is quicker than making it.
    result = assignment.folder("autograded", standing.student) / results.FILE_NAME
    made_from = _digest(
        _version(assignment),
        hashlib.sha256(result.read_bytes()).hexdigest(),
        [standing.student, standing.name, standing.lateness, _total(standing), wanted],
        [(mark.score, mark.comment) for mark in standing.marks],
        sorted(_applied(assignment, standing).items()),
    )
    seal, chapters = f"\n<!-- {made_from} -->\n".encode(), None
    for name, notebooks in wanted.items():
        if not _ends_with(path := folder / f"{name}.html", seal):
            chapters = chapters or _chapters(assignment, standing)
            shown = [each for each in chapters if each.result.name in notebooks]
            html = _render(assignment, standing, chapters, shown)
            save(path, html.encode(errors="replace") + seal)

    # Work that did not come through the exchange has neither file, and would stop the release.
    for name, stand_in in {
        TIMESTAMP: f"{NO_TIME} 00:00:00 UTC",
        SECRET: secrets.token_hex(32),
    }.items():
        given = standing.submitted / name
        if given.is_file() and not given.is_symlink():
            save(folder / name, given.read_bytes())
        elif not (folder / name).exists():
            save(folder / name, stand_in.encode())


def write_all(assignment: Assignment) -> str:
    """Write the pages of everyone who has been graded, and return a summary."""
    written, skipped = 0, []
    for standing in read(assignment):
        write(assignment, standing)
        if why := withheld(standing):
            skipped.append(f"{standing.student}: {why}")
        else:
            written += 1
    warning = listing("No feedback until `optcourse grade` has run", skipped, one_a_line=True)
    return "\n".join([f"Wrote feedback for {counted(written, 'student')}.", *warning])


def _ends_with(path: Path, seal: bytes) -> bool:
    try:
        with path.open("rb") as file:
            file.seek(-len(seal), os.SEEK_END)
            return file.read() == seal
    except OSError:
        return False


def _pages(standing: Standing) -> dict[str, list[str]]:
    """Return the notebooks that each page shows, by its name.

    The exchange delivers a page only under the name of a notebook at the top of the submitted
    folder, and links to none unless each of those has one.
    """
    found = standing.notebooks
    shown = {each.name: [each.name] for each in found}
    if not (standing.submitted / SECRET).exists():
        return shown
    stems = (path.stem for path in standing.submitted.glob("[!.]*.ipynb"))
    names = sorted(stem for stem in stems if len(stem.encode(errors="replace")) <= MAX_NAME)
    for name in names:
        shown[name] = [e.name for e in found if name == e.name or f"{name}.ipynb" == e.file]
    delivered = [notebook for name in names for notebook in shown[name]]
    if names:
        shown[names[0]] += [each.name for each in found if each.file and each.name not in delivered]
    return shown


@lru_cache(maxsize=64)
def _questions(assignment: Assignment) -> dict[tuple[str, str], Question]:
    return {(q.notebook.name, q.cell.name): q for q in questions.questions(assignment)}


def _applied(assignment: Assignment, standing: Standing) -> tables.Applied:
    is_marked = any(mark.written and mark.score is not None for mark in standing.marks)
    return tables.applied(assignment, standing.student) if is_marked else {}


def _chapters(assignment: Assignment, standing: Standing) -> list[Chapter]:
    if why := withheld(standing):
        raise CourseError(f"{standing.student} can have no feedback. {why} Run `optcourse grade`.")
    applied = _applied(assignment, standing)
    found = {result.name: result for result in standing.notebooks}
    chapters = []
    for notebook in (each for each in assignment.notebooks if each.name in found):
        result = found[notebook.name]
        parts = [
            Part(
                mark,
                [verdict for verdict in result.verdicts if verdict.exercise == mark.name],
                _questions(assignment).get((notebook.name, mark.name)),
                [] if mark.score is None else applied.get((notebook.name, mark.name), []),
            )
            for mark in standing.marks
            if mark.notebook == notebook.name
        ]
        lines = (
            line
            for cell in notebook.cells
            if not cell.is_code
            for line in cell.released.splitlines()
        )
        title = next((line[2:] for line in lines if line.startswith("# ")), notebook.name)
        chapters.append(Chapter(title, result, parts))
    return chapters


def _render(
    assignment: Assignment, standing: Standing, chapters: list[Chapter], shown: list[Chapter]
) -> str:
    folder = assignment.folder("autograded", standing.student)
    return (
        templates(HERE)
        .get_template("feedback.html.j2")
        .render(
            assignment=assignment.name,
            standing=standing,
            chapters=chapters,
            shown=shown,
            total=_total(standing),
            tally=_tally,
            signed=_signed,
            written=lambda question, result: Answer(question, result, folder).html,
        )
    )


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
        *HERE.glob("feedback.*"),
        *Path(pages.__file__).parent.glob("*.*"),
        Path(questions.__file__),
    ]
    code = [path.read_text("utf-8", "replace") for path in sorted(files)]
    return _digest(code, [[cell.stored for cell in each.cells] for each in assignment.notebooks])


def _digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, default=vars).encode()).hexdigest()[:32]
