"""Prove that an assignment grades: its solutions earn every automatic point, and its stubs none."""

import tempfile
from pathlib import Path

from course_utils.authoring import editions, release
from course_utils.authoring.release import Files
from course_utils.course.errors import CourseError
from course_utils.course.folder import Assignment
from course_utils.grading.grade import grade_own


def proven(assignment: Assignment) -> Files:
    """Return the release, or raise an error that names each test which is at fault."""
    released, faults = release.released(assignment), []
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
            release.write(Path(temporary), files)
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
