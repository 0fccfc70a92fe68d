"""Put this package behind nbgrader's own commands. nbgrader_config.py names these classes.

nbgrader's preprocessors run after it has chosen files by name, parsed them and skipped students
whom it has seen before, which is too late to mend any of that. But a converter builds its exporter
just before its main loop, so each exporter here replaces that loop, for this assignment only.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from nbconvert.exporters import HTMLExporter, NotebookExporter
from nbgrader.converters import NbGraderException
from nbgrader.plugins import ExportPlugin

from course_utils.classroom import commands
from course_utils.course.errors import CourseError
from course_utils.course.folder import Course
from course_utils.course.settings import read_config
from course_utils.reports import feedback
from course_utils.reports.export import export_grades


def _take_over(converter: Any, command: Callable[[Course], str]) -> None:
    directory, stock = converter.coursedir, converter.convert_notebooks

    def convert_notebooks() -> None:
        ours = [
            path
            for path in converter.assignments
            if "optimization" in Path(path).relative_to(directory.root).parts
        ]
        try:
            if ours:
                read_config(Path(directory.root))  # nbgrader would go on without a faulty one.
                converter.log.info("%s", command(Course(directory, converter.config)))
        except CourseError as error:
            converter.log.error("%s", error)
            raise NbGraderException(str(error)) from None
        for path in ours:
            del converter.assignments[path]
        stock()

    converter.convert_notebooks = convert_notebooks


class GradeHook(NotebookExporter):
    def __init__(self, parent: Any, **kwargs: Any) -> None:
        super().__init__(parent=parent, **kwargs)
        _take_over(
            parent,
            lambda course: commands.grade(course.select(), feedback=False, force=parent.force),
        )


class FeedbackHook(HTMLExporter):
    def __init__(self, parent: Any, **kwargs: Any) -> None:
        super().__init__(parent=parent, **kwargs)
        _take_over(parent, lambda course: feedback.write_all(course.one()))


class ExportHook(ExportPlugin):
    """`nbgrader export` writes the table of `optcourse export`."""

    def export(self, gradebook: Any) -> None:
        if set(self.assignment or [each.name for each in gradebook.assignments]) - {"optimization"}:
            self.parent.fail(
                "This exports optimization alone: pass --assignment optimization, or for other "
                "assignments --exporter nbgrader.plugins.CsvExportPlugin."
            )
        try:
            course = Course(self.parent.coursedir, self.config)
            only = {str(student) for student in self.student}
            self.log.info(
                "%s", export_grades(course.select(), Path(self.to or "grades.csv"), only=only)
            )
        except CourseError as error:
            self.parent.fail("%s", error)
