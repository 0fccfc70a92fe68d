"""Behind `nbgrader release_assignment`: only what the source would give goes to the exchange."""

from pathlib import Path

from nbgrader.exchange.default import ExchangeReleaseAssignment

from course_utils.authoring import release
from course_utils.authoring.history import note_given
from course_utils.course.errors import CourseError
from course_utils.course.folder import Assignment, Course


class Release(ExchangeReleaseAssignment):
    def copy_files(self) -> None:
        course = Course(self.coursedir, self.config)
        assignment = Assignment(course, self.coursedir.assignment_id)
        try:
            if is_ours := assignment in course.assignments:
                release.checked(assignment)
            elif assignment.name in release.built_assignments(course, "release"):
                raise CourseError(
                    f"{assignment.name} has no source any more. Run `optcourse build`."
                )
            super().copy_files()
            if is_ours:
                note_given(Path(self.coursedir.root), assignment.name)
        except CourseError as error:
            self.fail(str(error))
