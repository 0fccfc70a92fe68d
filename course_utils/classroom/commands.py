"""Grading and feedback, for `optcourse` and nbgrader alike. Each returns its summary."""

from collections import defaultdict
from collections.abc import Sequence

from course_utils.course.errors import CourseError
from course_utils.course.folder import Assignment
from course_utils.grading import batch, standings
from course_utils.reports import feedback as pages


def grade(assignments: Sequence[Assignment], feedback: bool = True, force: bool = False) -> str:
    if not (handed_in := [each for each in assignments if each.students()]):
        raise CourseError(
            f"There is nothing in {assignments[0].folder('submitted', '<student>')}. "
            "Run `optcourse import` or `nbgrader collect` first."
        )
    return "\n\n".join(_grade(each, feedback, force) for each in handed_in)


def _grade(assignment: Assignment, feedback: bool, force: bool) -> str:
    graded = batch.grade_class(assignment, force)
    students = pending = repairs = 0
    attention, flags = [], []
    for standing in standings.read(assignment):
        if feedback and standing.notebooks:
            pages.write(assignment, standing)
        students += 1
        pending += sum(mark.written and mark.score is None for mark in standing.marks)
        attention += [f"  {standing.student}: {standing.attention}"] * bool(standing.attention)
        flagged = defaultdict(list)
        for notebook in standing.notebooks:
            repairs += len(notebook.repairs)
            for flag in notebook.flags:
                flagged[flag].append(notebook.name)
        flags += [f"  {standing.student}, {', '.join(at)}: {flag}" for flag, at in flagged.items()]

    lines = [f"Graded {graded} of {students} students; {students - graded} were up to date."]
    if repairs:
        lines.append(f"Repairs to the notebooks, in all: {repairs}. `optcourse report` lists them.")
    if pending:
        lines.append(f"Written answers waiting in Formgrader: {pending}.")
    if flags:
        lines += ["Graded, but worth a look:", *flags]
    if attention:
        lines += ["Needs attention, and has no total until then:", *attention]
    return "\n".join(lines)
