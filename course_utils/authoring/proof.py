"""Prove that an assignment grades: its solutions earn every automatic point, and its stubs none."""

import tempfile
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path

from course_utils import lessons
from course_utils.authoring import editions, release
from course_utils.authoring.files import Files, write_files
from course_utils.course.errors import CourseError
from course_utils.course.folder import Assignment
from course_utils.grading.grade import grade_own


def proven(assignment: Assignment) -> Files:
    """Return the release, or raise an error that names each test which is at fault."""
    released = release.released(assignment)
    faults = [*_copies(assignment), *_unused_probes(assignment)]
    config = assignment.course.config
    for should_pass, fault in [(True, "fails on the solution"), (False, "passes on the stub")]:
        files = dict(released)
        for notebook in assignment.notebooks:
            # The grader does not test an untouched stub, so a test that cannot fail would hide.
            stubs = {
                name: f"def {name}(*args, **kwargs):\n    1 / 0" for name in notebook.exercises
            }
            files[f"{notebook.name}.ipynb"] = editions.as_bytes(
                editions.solved(notebook, config)
                if should_pass
                else editions.release(notebook, stubs, config)
            )
        with tempfile.TemporaryDirectory() as temporary:
            write_files(Path(temporary), files)
            for graded in grade_own(Path(temporary), assignment):
                if graded.result.unreadable:
                    faults.append(graded.result.unreadable)
                faults += [
                    f"{verdict.cell} {fault}. {graded.details[verdict.cell] or verdict.message}"
                    for verdict in graded.result.verdicts
                    if verdict.passed != should_pass
                ]
    if faults:
        raise CourseError("\n".join(["No notebook was built. Mend these in the source:", *faults]))
    return released


def _copies(assignment: Assignment) -> Iterator[str]:
    """A backup beside a notebook would be handed out too, and double the points."""
    for a, b in combinations(assignment.notebooks, 2):
        if a.exercises and a.exercises == b.exercises:
            yield (
                f"{a.name}.ipynb and {b.name}.ipynb have the same exercises, which would count "
                f"twice. Move one out of {assignment.folder('source')}."
            )


def _unused_probes(assignment: Assignment) -> Iterator[str]:
    """After a typo or a move, an exercise would lose its probes without a word."""
    names = {name for notebook in assignment.notebooks for name in notebook.exercises}
    for path in sorted(assignment.folder("source").resolve().glob("lessons/*/checks.py")):
        for exercise in lessons.load(path).EXERCISES:
            if exercise.name not in names:
                yield (
                    f"{path} has probes for {exercise.name}, which is no exercise of "
                    f"{assignment.name}. Mend the name, or move or delete them with their notebook."
                )
