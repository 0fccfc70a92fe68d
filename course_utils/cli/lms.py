"""The commands between a course folder and an LMS."""

from argparse import Namespace
from pathlib import Path

from course_utils.cli.declaring import Commands, here
from course_utils.course.errors import CourseError


def import_(args: Namespace) -> str:
    """Put a Canvas, Moodle or Blackboard download into submitted/."""
    from course_utils.lms.importing import import_download

    assignment = here().one(args.assignment)
    root = assignment.course.root
    submitted = root / assignment.course.directory.submitted_directory
    summary, complete = import_download(
        args.download, submitted, root / "imported", assignment.name
    )
    if not complete:
        raise CourseError(summary)
    return summary


def export(args: Namespace) -> str:
    """Write the grades as CSV."""
    from course_utils.reports.export import export_grades

    return export_grades(here().select(args.assignment), args.out, args.template, args.column)


def declare(commands: Commands) -> None:
    commands.add("import", import_, narrowed=True).add_argument(
        "download", metavar="ZIP_OR_DIR", type=Path
    )
    parser = commands.add("export", export, narrowed=True)
    parser.add_argument("-o", dest="out", metavar="CSV", type=Path, required=True)
    parser.add_argument(
        "--template", metavar="LMS_CSV", type=Path, help="the LMS's file to fill in"
    )
    parser.add_argument("--column", metavar="NAME", help="the template's column, if it is unclear")
