"""`optcourse score`: a self-learner's own notebooks against the hidden tests."""

from collections.abc import Iterator
from pathlib import Path

from course_utils.course.errors import CourseError
from course_utils.course.folder import Course
from course_utils.grading.grade import grade_folder, own_work_limits
from course_utils.grading.results import NotebookResult, Verdict


def score(folder: Path, course: Course) -> str:
    """Return the points and diagnoses for `folder`, by the tests of `course`."""
    if not any(folder.glob("*.[iI][pP][yY][nN][bB]")):
        raise CourseError(f"There are no notebooks in {folder}. Name the folder that holds yours.")
    notebooks = [notebook for each in course.select() for notebook in each.notebooks]
    results = [graded.result for graded in grade_folder(folder, notebooks, own_work_limits())]
    lines = [line for result in results for line in _lines(result)]
    earned = sum(v.points * v.passed for result in results for v in result.verdicts)
    possible = sum(cell.points for notebook in notebooks for cell in notebook.having("test"))
    lines.append(f"{earned:g} of {possible:g} automatic points. Written answers are not scored.")
    if any(result.unreadable for result in results):
        raise CourseError("\n".join([*lines, "Some notebooks could not be read: see above."]))
    return "\n".join(lines)


def _points(verdicts: list[Verdict]) -> str:
    return f"{sum(v.points * v.passed for v in verdicts):g} / {sum(v.points for v in verdicts):g}"


def _lines(result: NotebookResult) -> Iterator[str]:
    yield f"{result.name}: {result.unreadable or _points(result.verdicts)}"
    yield from (f"  {flag}" for flag in result.flags)
    for exercise in dict.fromkeys(verdict.exercise for verdict in result.verdicts):
        verdicts = [verdict for verdict in result.verdicts if verdict.exercise == exercise]
        if exercise not in result.answers and not any(verdict.passed for verdict in verdicts):
            yield f"  {exercise:26}not answered"
            continue
        yield f"  {exercise:26}{_points(verdicts)}"
        yield from (f"      Failed. {v.tested} {v.message}" for v in verdicts if not v.passed)
        for name in sorted({name for verdict in verdicts for name in verdict.lent}):
            yield f"      Tested with a right {name}, so that its mistake costs once."
    yield ""
