"""The commands between a course folder and an LMS."""

from argparse import Namespace
from pathlib import Path

from course_utils.cli.declaring import Commands, here
from course_utils.course.errors import CourseError


def import_(args: Namespace) -> str:
    """Put an LMS's download of submissions into submitted/."""
    from course_utils.lms.importing import import_files

    summary, complete = import_files(here(), args.files, args.assignment)
    if not complete:
        raise CourseError(summary)
    return summary


def export(args: Namespace) -> str:
    """Write the grades as CSV."""
    from course_utils.reports.export import export_grades

    return export_grades(here().select(args.assignment), args.out, args.template, args.column)


def feedback(args: Namespace) -> str:
    """Write everyone's feedback as one zip, for the LMS to hand out."""
    from course_utils.reports.returning import write_zip

    return write_zip(here().select(args.assignment), args.out)


def due(args: Namespace) -> str:
    """Set an assignment's due date, for an LMS that does not say who was late."""
    from course_utils.lms.deadlines import set_due

    return set_due(here().one(args.assignment), args.time, args.zone)


def extend(args: Namespace) -> str:
    """Give a student more time for an assignment."""
    from course_utils.lms.granting import extend

    return extend(here().one(args.assignment), args.student, args.days)


def excuse(args: Namespace) -> str:
    """Excuse a student from an assignment."""
    from course_utils.lms.granting import excuse

    return excuse(here().one(args.assignment), args.student, not args.undo)


def declare(commands: Commands) -> None:
    commands.add("import", import_, narrowed=True).add_argument(
        "files",
        metavar="FILE",
        type=Path,
        nargs="+",
        help="the zip or folder; Moodle's grading worksheet or Canvas's groups, as CSV; or both",
    )
    parser = commands.add("export", export, narrowed=True)
    parser.add_argument("-o", dest="out", metavar="CSV", type=Path, required=True)
    parser.add_argument(
        "--template", metavar="LMS_CSV", type=Path, help="the LMS's file to fill in"
    )
    parser.add_argument("--column", metavar="NAME", help="the template's column, if it is unclear")
    parser = commands.add("feedback", feedback, narrowed=True)
    parser.add_argument("-o", dest="out", metavar="ZIP", type=Path, required=True)

    parser = commands.add("due", due, narrowed=True)
    parser.add_argument("time", metavar="TIME", help='the local time, as in "2027-03-08 23:59"')
    parser.add_argument("--zone", help="such as America/New_York; by default, the last one given")

    student = "their folder under submitted/, their name, or their id or email address in the LMS"
    parser = commands.add("extend", extend, narrowed=True)
    parser.add_argument("student", metavar="STUDENT", help=student)
    parser.add_argument(
        "days", metavar="DAYS", type=float, help="such as 2 or 0.5; 0 takes it back"
    )
    parser = commands.add("excuse", excuse, narrowed=True)
    parser.add_argument("student", metavar="STUDENT", help=student)
    parser.add_argument("--undo", action="store_true", help="take the excuse back")
