"""The commands for marking by hand, and for looking at a class."""

from argparse import Namespace
from pathlib import Path

from course_utils.cli.declaring import Commands, here


def report(args: Namespace) -> str:
    """Write the class at a glance, as one page."""
    from course_utils.grading import standings
    from course_utils.reports.report import write_report

    return write_report(list(standings.read(here().one(args.assignment))), args.out)


def declare(commands: Commands) -> None:
    commands.add("report", report, narrowed=True).add_argument(
        "-o",
        dest="out",
        metavar="HTML",
        type=Path,
        default="report.html",
        help="default: report.html",
    )
