"""The commands for marking by hand, and for looking at a class."""

import getpass
from argparse import Namespace
from pathlib import Path

from course_utils.cli.declaring import Commands, here
from course_utils.course.errors import CourseError


def mark(args: Namespace) -> str:
    """Mark the written answers in a browser, question by question."""
    from course_utils.marking import desk, server, shares

    assignments = here().select(args.assignment)
    if args.share is not None:
        if args.at_most is not None and args.at_most < 1:
            raise CourseError("--at-most must be 1 or more.")
        out = args.out or Path("share.html")
        return shares.lend(assignments, args.share, out, args.question, args.at_most)
    if args.out or args.question or args.at_most is not None:
        raise CourseError("-o, --question and --at-most go with --share NAME.")
    if args.merge:
        return shares.merge(assignments, args.merge)
    opened = desk.Desk(assignments, args.marker or getpass.getuser())
    server.serve(opened, args.port, not args.no_browser)
    left = sum(question["left"] for question in opened.overview({})["questions"])
    return f"\nAnswers left to mark: {left}. `optcourse grade` puts the marks into the feedback."


def copies(args: Namespace) -> str:
    """Find answers that are nearly the same, and show them side by side. No grade changes."""
    from course_utils.reports.copies import write_copies

    return write_copies(here().select(args.assignment), args.out)


def report(args: Namespace) -> str:
    """Write the class at a glance, as one page."""
    from course_utils.grading import standings
    from course_utils.marking.questions import questions
    from course_utils.reports.report import write_report

    assignments = here().select(args.assignment)
    handed_in = [each for each in assignments if each.students()] or assignments[:1]
    classes = {each.name: list(standings.read(each)) for each in handed_in}
    titles = {(q.notebook.name, q.cell.name): q.title for a in handed_in for q in questions(a)}
    return write_report(classes, args.out, titles)


def declare(commands: Commands) -> None:
    parser = commands.add("mark", mark, narrowed=True)
    add = parser.add_argument
    add("--marker", metavar="NAME", help="recorded with each mark; default: your account's name")
    add("--port", type=int, default=0, help="default: any free one")
    add("--no-browser", action="store_true", help="only print the address")
    either = parser.add_mutually_exclusive_group().add_argument
    either("--share", metavar="NAME", help="write unmarked answers as one file, for this assistant")
    either("--merge", metavar="JSON", type=Path, help="take the marks that an assistant hands back")
    add("-o", dest="out", metavar="HTML", type=Path, help="the share; default: share.html")
    add(
        "--question",
        nargs="+",
        action="extend",
        default=[],
        help="share only these: a number such as 1.A, a cell's id or a notebook's name",
    )
    add("--at-most", metavar="N", type=int, help="share at most N answers to each question")

    for name, run in [("copies", copies), ("report", report)]:
        default = f"{name}.html"
        commands.add(name, run, narrowed=True).add_argument(
            "-o", dest="out", metavar="HTML", type=Path, default=default, help=f"default: {default}"
        )
