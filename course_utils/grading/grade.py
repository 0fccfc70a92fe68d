"""From one student's files to results: find, repair, judge. Nothing here touches the gradebook."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from course_utils.course.errors import CourseError
from course_utils.course.notebook import Notebook
from course_utils.course.settings import Grader
from course_utils.grading.judge import Judge
from course_utils.grading.results import NotebookResult
from course_utils.grading.session import TooSlow
from course_utils.sandbox import confinement
from course_utils.sandbox.student_process import BORROWED
from course_utils.submissions import reading
from course_utils.submissions.recognition import resembles
from course_utils.submissions.repair import Work, choose, repair

# Only for telling the instructor: confinement is what makes such code fail.
_REACHES_OUT = re.compile(
    r"^[^#\n]*(course_utils\W+(import\b[^#\n]*\b)?(reference|grading|authoring)\b"
    r"|[\"'/\\]source[\"'/\\]|gradebook\.db)",
    re.M,
)


@dataclass
class Graded:
    """One notebook's result, with what the instructor's copy of the notebook shows besides."""

    result: NotebookResult
    work: Work
    outputs: dict[int, str] = field(default_factory=dict)  # By index into work.cells.
    details: dict[str, str] = field(default_factory=dict)  # By test cell.


def own_work_limits() -> Grader:
    """Return the limits for code of one's own, which needs no confinement where there is none."""
    return Grader(unconfined=bool(confinement.missing()))


def grade_folder(folder: Path, course: Sequence[Notebook], limits: Grader) -> list[Graded]:
    """Grade each notebook of the course against what `folder` holds."""
    found = reading.read(folder, limits)
    copies: dict[str, list[Work]] = {notebook.name: [] for notebook in course}
    for file in found.notebooks:
        if not (notebooks := resembles(file, course)):
            found.unread[file.name] = "is none of the course's notebooks"
        for notebook in notebooks:
            copies[notebook.name].append(repair(file, notebook))

    all_doubts = {notebook.name: found.doubts(notebook, course) for notebook in course}
    if not any(copies.values()) and not any(all_doubts.values()):
        all_doubts = dict.fromkeys(copies, ["The submission holds none of the course's notebooks."])
    documents = found.documents()

    graded = []
    for notebook in course:
        work = choose(copies[notebook.name], notebook) if copies[notebook.name] else Work("")
        doubts = all_doubts[notebook.name]
        if found.refused or (doubts and not work.answers):
            graded.append(_unreadable(notebook, found.refused or " ".join(doubts[:3]), work))
            continue
        work.flags += [f"{doubt} It may hold later work." for doubt in doubts if ".ipynb " in doubt]
        if not work.file:
            work.flags.append("Not submitted, so it scores 0.")
        blank = [cell.name for cell in notebook.having("written") if cell.name not in work.answers]
        if blank and documents:
            work.answers |= dict.fromkeys(blank, "")
            work.flags.append(f"Blank written answers are left to you: see {documents[0]}.")
        try:
            graded.append(_judged(notebook, course, work, found.modules, limits))
        except TooSlow:
            graded.append(_unreadable(notebook, "Its cells run too long (c.Grader.seconds).", work))
        except (CourseError, OSError):
            raise
        except Exception as error:  # One odd notebook must not stop the class.
            why = f"The grader failed on it with {type(error).__name__}, so mark it by hand."
            graded.append(_unreadable(notebook, why, work))
    return graded


def _unreadable(notebook: Notebook, why: str, work: Work) -> Graded:
    return Graded(NotebookResult(notebook.name, work.file, why, answers=work.answers), work)


def _judged(
    notebook: Notebook,
    course: Sequence[Notebook],
    work: Work,
    modules: dict[str, bytes],
    limits: Grader,
) -> Graded:
    judge = Judge(notebook, course, work, modules, limits)
    outcomes = judge.run()
    session, verdicts = judge.session, [outcome.verdict for outcome in outcomes]
    if not work.file:
        verdicts = [replace(verdict, message="Not submitted.") for verdict in verdicts]

    details = {outcome.verdict.cell: outcome.detail for outcome in outcomes}
    code = "\n".join(cell.source for cell in work.cells if cell.is_code)
    answers = "\n".join(work.answers.get(name, "") for name in notebook.exercises)
    if (
        _REACHES_OUT.search(code)
        or re.search(r"(?m)^[^#\n]*solve_structured", answers)
        or any(BORROWED in detail for detail in details.values())
    ):
        work.flags.append(
            "Its code reaches for the course's solutions or files, which it cannot use."
        )
    errors = "\n".join([*session.errors.values(), *details.values()])
    missing = re.search(r"No module named '([\w.]{1,50})'", errors)
    if missing and any(not v.passed and v.exercise in work.answers for v in verdicts):
        work.flags.append(
            f"It imports {missing[1]}, which is not installed here. If that cost points and you "
            "trust the library, install it and grade with --force."
        )

    result = NotebookResult(
        notebook.name,
        work.file,
        verdicts=verdicts,
        answers=work.answers,
        repairs=work.repairs + session.stops,
        flags=work.flags,
    )
    outputs = {
        index: reading.clean(session.outputs.get(index, "") + session.errors.get(index, ""))
        for index in range(len(work.cells))
    }
    return Graded(result, work, outputs, details)
