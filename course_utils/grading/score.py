"""`optcourse score`: a self-learner's own notebooks against the hidden tests."""

import textwrap
from collections.abc import Iterator
from pathlib import Path

from course_utils.course.errors import CourseError
from course_utils.course.folder import Course
from course_utils.grading.grade import grade_own
from course_utils.grading.results import NotebookResult, Verdict


def score(folder: Path, course: Course) -> str:
    """Return the points and diagnoses for `folder`, in each assignment that has been begun."""
    if not any(folder.glob("*.[iI][pP][yY][nN][bB]")) and not any(folder.glob("*/*.ipynb")):
        raise CourseError(f"There are no notebooks in {folder}. Name the folder that holds yours.")
    found = {each: [g.result for g in grade_own(folder, each)] for each in course.select()}
    begun = [a for a, results in found.items() if any(any(r.answers.values()) for r in results)]
    present = [a for a, results in found.items() if any(r.file for r in results)]
    assignments = begun or present[:1] or list(found)[:1]
    lines = [line for each in assignments for result in found[each] for line in _lines(result)]
    for each in assignments:
        possible = sum(cell.points for n in each.notebooks for cell in n.having("test"))
        earned = sum(result.points for result in found[each])
        lines.append(f"{each.name}: {earned:g} of {possible:g} automatic points.")
    lines.append("Written answers are not scored.")
    if any(result.unreadable for each in assignments for result in found[each]):
        raise CourseError("\n".join([*lines, "Some notebooks could not be read: see above."]))
    return "\n".join(lines)


def _points(verdicts: list[Verdict]) -> str:
    return f"{sum(v.points for v in verdicts if v.passed):g} / {sum(v.points for v in verdicts):g}"


def _lines(result: NotebookResult) -> Iterator[str]:
    copy = f", from {result.file}" if result.file not in ("", f"{result.name}.ipynb") else ""
    yield f"{result.name}{copy}: {result.unreadable or _points(result.verdicts)}"
    yield from (
        f"  {flag}" for flag in result.flags + result.denials if "written answers" not in flag
    )
    for exercise in dict.fromkeys(verdict.exercise for verdict in result.verdicts):
        verdicts = [verdict for verdict in result.verdicts if verdict.exercise == exercise]
        if exercise not in result.answers and not any(verdict.passed for verdict in verdicts):
            yield f"  {exercise:26}not answered"
            continue
        yield f"  {exercise:26}{_points(verdicts)}"
        for verdict in (verdict for verdict in verdicts if not verdict.passed):
            yield textwrap.indent(f"Failed. {verdict.tested} {verdict.message}", " " * 6)
        for name in sorted({name for verdict in verdicts for name in verdict.lent}):
            yield f"      Tested with a right {name}, so that its mistake costs once."
    yield ""
