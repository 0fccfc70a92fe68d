"""Put this package behind nbgrader's own commands. nbgrader_config.py names these classes.

nbgrader's preprocessors run after it has chosen files by name, parsed them and skipped students
whom it has seen before, which is too late to mend any of that. But a converter builds its exporter
just before its main loop, so each exporter here replaces that loop, for our assignments only.
"""

import fnmatch
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from nbconvert.exporters import HTMLExporter, NotebookExporter
from nbgrader.converters import NbGraderException
from nbgrader.plugins import ExportPlugin

from course_utils.classroom import commands
from course_utils.course.errors import CourseError
from course_utils.course.folder import Assignment, Course
from course_utils.course.settings import read_config
from course_utils.grading import results
from course_utils.grading.registration import DROPPED
from course_utils.reports import feedback
from course_utils.reports.export import export_grades


def _take_over(converter: Any, step: str, command: Callable[[Sequence[Assignment]], str]) -> None:
    """Give `command` our assignments, among those that the converter found at `step`."""
    stock = converter.convert_notebooks

    def convert_notebooks() -> None:
        course = Course(converter.coursedir, converter.config)
        wanted = course.directory.assignment_id
        try:
            ours = [each for each in course.assignments if fnmatch.fnmatchcase(each.name, wanted)]
            if ours:
                read_config(course.root)  # nbgrader would go on without a faulty one.
                converter.run_pre_convert_hook()
                converter.log.info("%s", command(ours))
                converter.run_post_convert_hook()
            for path in list(converter.assignments):
                student, name = course.locate(step, Path(path))
                if any(each.name == name for each in ours):
                    del converter.assignments[path]
                elif (course.folder("autograded", student, name) / results.FILE_NAME).exists():
                    # Stock nbgrader would run the code unconfined, or show the hidden tests.
                    raise CourseError(f"{name} has been graded, but is no longer in source/.")
        except CourseError as error:
            converter.log.error("%s", error)
            raise NbGraderException(str(error)) from None
        stock()

    converter.convert_notebooks = convert_notebooks


class GradeHook(NotebookExporter):
    def __init__(self, parent: Any, **kwargs: Any) -> None:
        super().__init__(parent=parent, **kwargs)
        _take_over(parent, "submitted", lambda ours: commands.grade(ours, False, parent.force))


class FeedbackHook(HTMLExporter):
    def __init__(self, parent: Any, **kwargs: Any) -> None:
        super().__init__(parent=parent, **kwargs)

        def write(ours: Sequence[Assignment]) -> str:
            return "\n".join(feedback.write_all(each) for each in ours if each.students())

        _take_over(parent, "autograded", write)


class ExportHook(ExportPlugin):
    """`nbgrader export` writes the table of `optcourse export`."""

    def export(self, gradebook: Any) -> None:
        course = Course(self.parent.coursedir, self.config)
        graded = [each.name for each in gradebook.assignments if each.num_submissions]
        wanted = set(self.assignment or (name for name in graded if not name.endswith(DROPPED)))
        try:
            ours = [each for each in course.select() if each.name in wanted or not wanted]
            if others := wanted - {each.name for each in ours}:
                raise CourseError(
                    f"This exports only assignments that use course_utils, and {min(others)} is "
                    "none. Pass --assignment, or --exporter nbgrader.plugins.CsvExportPlugin."
                )
            only = {str(student) for student in self.student}
            self.log.info("%s", export_grades(ours, Path(self.to or "grades.csv"), only=only))
        except CourseError as error:
            self.parent.fail("%s", error)
