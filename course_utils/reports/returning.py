"""`optcourse feedback`: everyone's feedback in the zip that their LMS takes back."""

import io
import zipfile
from collections.abc import Sequence
from pathlib import Path

from course_utils.course.errors import CourseError
from course_utils.course.folder import Assignment
from course_utils.course.output import counted, listing, save
from course_utils.grading.standings import read
from course_utils.lms import brightspace, canvas, moodle, students
from course_utils.lms.downloads import the_only
from course_utils.reports.feedback_content import Feedback, withheld

SYSTEMS = {"canvas": canvas, "moodle": moodle, "brightspace": brightspace}
NEXT = {
    "canvas": 'On the assignment\'s page in Canvas, choose "Re-upload submissions".',
    "moodle": 'In Moodle\'s grading actions, choose "Upload multiple feedback files in a zip".',
    "brightspace": 'In Brightspace\'s list of submissions, choose "Add Feedback Files".',
}
NO_BULK = "The pages are named after the students, for you to send."
NO_PLACE = (
    "The LMS has no upload to attach it to. Send their page from feedback/; if they did upload a "
    "notebook, import the download again."
)


def write_zip(assignments: Sequence[Assignment], out: Path) -> str:
    """Write the zip of the one assignment that has submissions, and return a summary."""
    assignment = the_only([each for each in assignments if each.students()] or assignments[:1])
    standings = list(read(assignment))
    records = students.records_of(assignment, (each.student for each in standings))
    superseded = students.superseded(records)
    standings = [each for each in standings if each.student not in superseded]
    everyone = {student: record.identity for student, record in records.items()}
    kinds = [who.kind for who in everyone.values() if who.kind in SYSTEMS]
    kind = max(SYSTEMS, key=kinds.count) if kinds else ""

    written, left = [], []
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for each in standings:
            who, why = everyone[each.student], withheld(each)
            if why:
                left.append(f"{each.student}: {why}")
                continue
            feedback, parcel = Feedback(assignment, each), None
            if not kind:
                parcel = f"{each.student}.html", feedback.page().encode(errors="replace")
            elif who.kind == kind:
                parcel = SYSTEMS[kind].parcel(who, feedback.page(), feedback.text())
            if parcel:
                archive.writestr(*parcel)
                written.append(each)
            else:
                left.append(f"{each.student}: {NO_PLACE}")
    if not written:
        nothing = "There is no feedback to return. Run `optcourse import` and `optcourse grade`."
        raise CourseError("\n".join([nothing, *listing("Left out", left, one_a_line=True)]))
    save(out, stream.getvalue())
    pending = [each.student for each in written if each.total is None]
    return "\n".join(
        [
            f"Wrote {assignment.name}'s feedback for {counted(len(written), 'student')} to {out}.",
            NEXT.get(kind, NO_BULK),
            *listing("Marks are pending, and their feedback says so", pending),
            *listing("Left out", left, one_a_line=True),
        ]
    )
