"""From one student's files to results: find, repair, judge. Nothing here touches the gradebook."""

import hashlib
import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from course_utils import lessons
from course_utils.course.errors import CourseError
from course_utils.course.notebook import Notebook
from course_utils.course.output import first_of
from course_utils.course.settings import Grader, values
from course_utils.grading import surroundings
from course_utils.grading.author_code import solutions
from course_utils.grading.briefing import Briefing, digest, points_key, weeks_digest
from course_utils.grading.judge import Judge
from course_utils.grading.results import EARLIER_WEEKS, NotebookResult
from course_utils.grading.session import Session, TooSlow
from course_utils.sandbox import confinement
from course_utils.submissions import reading, written
from course_utils.submissions.reading import Submission
from course_utils.submissions.recognition import is_another_lesson, resembles
from course_utils.submissions.repair import Work, repair
from course_utils.submissions.script import Script

if TYPE_CHECKING:
    from course_utils.course.folder import Assignment

MAX_COPIES = 10  # Of one notebook, with different code.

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
    details: dict[str, str] = field(default_factory=dict)  # By test cell.
    pictures: dict[str, Any] = field(default_factory=dict)


def own_work_limits(**limits: Any) -> Grader:
    """Return the limits for code of one's own, which needs no confinement where there is none."""
    return Grader(**limits | {"unconfined": bool(confinement.missing())})


def grade_own(folder: Path, assignment: Assignment) -> list[Graded]:
    """Grade a folder of one's own, such as the solutions."""
    briefing = Briefing.of(assignment)
    limits = own_work_limits(**values(briefing.limits))
    return grade_folder(folder, replace(briefing, limits=limits))


def grade_folder(folder: Path, briefing: Briefing, before: Sequence[Path] = ()) -> list[Graded]:
    """Grade each notebook against what `folder` holds. `before` has the student's earlier weeks."""
    assigned = briefing.notebooks
    if briefing.source:
        lessons.use(briefing.source)
    found = reading.read(folder, briefing.limits, briefing.handed_out)
    doubts = {notebook.name: found.doubts(notebook, assigned) for notebook in assigned}
    copies: dict[str, list[Work]] = {notebook.name: [] for notebook in assigned}
    for file in found.notebooks:
        for notebook in (originals := resembles(file, assigned)):
            copies[notebook.name].append(repair(file, notebook))
        has_text = any(cell.source.strip() for cell in file.cells)
        if has_text and not originals and not is_another_lesson(file, assigned):
            found.unread[file.name] = "is none of this assignment's notebooks"
    if folder.exists() and not any(copies.values()) and not any(doubts.values()):
        doubts = dict.fromkeys(
            copies, ["The submission holds none of this assignment's notebooks."]
        )

    everything = [work for works in copies.values() for work in works]
    runnable = replace(found, files=surroundings.files(found, everything, briefing, before))
    graded = []
    for notebook in assigned:
        works, unsure = copies[notebook.name], doubts[notebook.name]
        if found.refused or (unsure and not any(work.answers for work in works)):
            best = _unreadable(notebook, found.refused or " ".join(unsure[:3]), Work(""))
        else:
            best = _best(notebook, works, runnable, briefing)
            best.result.flags += [f"{d} It may hold later work." for d in unsure if ".ipynb " in d]
        has_lost = not all(verdict.passed for verdict in best.result.verdicts)
        if has_lost and any(surroundings.uses_earlier(work, found) for work in works):
            best.result.digests[EARLIER_WEEKS] = weeks_digest(before, briefing.limits)
        others = [work for work in works if work is not best.work]
        _add_written(best, notebook, [best.work, *others], found, briefing.limits)
        graded.append(best)
    _add_documents(graded, briefing, found)
    return graded


def _best(notebook: Notebook, copies: list[Work], found: Submission, briefing: Briefing) -> Graded:
    """Judge each copy whose code differs. The better score counts, and then the original name."""
    if not copies:
        nothing = Work("", flags=["Not submitted, so it scores 0."])
        missing = _judged(notebook, nothing, found, briefing)
        result = missing.result
        result.verdicts = [replace(each, message="Not submitted.") for each in result.verdicts]
        return missing

    def rank(work: Work) -> tuple[bool, bool, int]:
        is_renamed = posixpath.basename(work.file) != f"{notebook.name}.ipynb"
        return not work.answers, is_renamed, work.file.count("/")

    distinct: dict[tuple[str, ...], Work] = {}
    for work in sorted(copies, key=rank):
        distinct.setdefault((posixpath.dirname(work.file), *work.code), work)
    if len(distinct) > MAX_COPIES:
        return _unreadable(notebook, f"It comes in over {MAX_COPIES} different copies.", copies[0])
    judged = [_judged(notebook, work, found, briefing) for work in distinct.values()]
    # A copy that could not be graded beats one that scores 0: the doubt goes to a person.
    best = max(judged, key=lambda each: (each.result.points, bool(each.result.unreadable)))
    for other in (work for work in copies if work is not best.work):
        if any(text and text != best.work.answers.get(n) for n, text in other.answers.items()):
            best.result.flags.append(
                f"{other.file} holds different work. {best.work.file} counts: none scores more."
            )
        else:
            best.result.repairs.append(f"Left aside {other.file}, which adds nothing.")
    best.result.flags += [
        f"{each.work.file} could not be graded. {each.result.unreadable}"
        for each in judged
        if each.result.unreadable and each is not best
    ]
    return best


def _unreadable(notebook: Notebook, why: str, work: Work) -> Graded:
    return Graded(NotebookResult(notebook.name, work.file, why, answers=dict(work.answers)), work)


def _judged(notebook: Notebook, work: Work, found: Submission, briefing: Briefing) -> Graded:
    before = briefing.earlier + briefing.notebooks[: briefing.notebooks.index(notebook)]
    earlier = {
        name: function
        for other in before
        for name, function in solutions(other).items()
        if name not in notebook.exercises
    }
    try:
        session = Session(
            Script(notebook, work.code, surroundings.notebooks(work, found)),
            work.file,
            found.files,
            briefing.limits,
            earlier,
        )
        judgements = Judge(notebook, session).run()
    except TooSlow:
        return _unreadable(notebook, "Its cells run too long (c.Grader.seconds).", work)
    except CourseError, OSError:
        raise
    except Exception as error:  # One odd notebook must not stop the class.
        why = f"The grader failed on it with {type(error).__name__}, so mark it by hand."
        return _unreadable(notebook, why, work)

    result = NotebookResult(
        notebook.name, work.file, answers=dict(work.answers), repairs=work.repairs, flags=work.flags
    )
    graded = Graded(result, work)
    for name, judgement in judgements.items():
        result.verdicts += judgement.verdicts
        result.denials += judgement.denials
        fails = any(not v.passed for v in judgement.verdicts if v.cell == f"{name}-check")
        if name in work.ticked and fails and not judgement.denials:
            result.denials.append(
                f"{name} was saved with a tick, but fails the present check in a new run."
            )
        graded.details |= judgement.details
        if judgement.answer:
            result.answers[name] = judgement.answer
        elif name not in result.answers and any(each.passed for each in judgement.verdicts):
            result.answers[name] = f"# {name} comes from another file."
    result.repairs += [f"Left out a statement that {why}." for why in session.stopped.values()]
    if _REACHES_OUT.search("\n".join(cell.source for cell in work.cells if cell.is_code)):
        result.flags.append(
            "Its code reaches for the course's solutions or files, which it cannot use."
        )
    return graded


def _add_written(
    graded: Graded, notebook: Notebook, copies: list[Work], found: Submission, limits: Grader
) -> None:
    result = graded.result
    for question in notebook.having("written"):
        if (text := written.answer(question, copies)) is not None:
            result.answers[question.name] = text
        output, pictures = written.output(question, copies, limits.output_characters)
        if output:
            result.outputs[question.name] = output
        graded.pictures |= pictures
    for work in copies:
        for cell in (cell for cell in work.cells if not cell.is_code):
            graded.pictures |= written.pictures(cell.source, work, found.files)


def _add_documents(graded: list[Graded], briefing: Briefing, found: Submission) -> None:
    """Leave blank answers to a person if an unread file may hold them, and seal what is seen."""
    shown = {posixpath.basename(name) for each in graded for name in each.pictures}
    documents = written.documents(found, shown)
    contents = [hashlib.sha256(found.files.get(name, b"")).digest() for name in documents]
    for notebook, each in zip(briefing.notebooks, graded, strict=True):
        result = each.result
        if documents and not result.unreadable:
            result.flags.append(
                f"Not read, and may hold written answers: {first_of(documents, 5)}."
            )
        for cell in notebook.having("written"):
            if documents:
                result.answers.setdefault(cell.name, "")
            text = result.answers.get(cell.name)
            seen = [picture for name, picture in each.pictures.items() if name in (text or "")]
            result.digests[cell.name] = digest(text, seen, contents)
        result.digests |= {points_key(c): str(c.points) for c in notebook.having("test", "written")}
        result.digests |= {name: digest(result.answers.get(name)) for name in notebook.exercises}
