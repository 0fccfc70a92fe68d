"""The command that grades."""

from argparse import Namespace

from course_utils.cli.declaring import Commands, here


def grade(args: Namespace) -> str:
    """Grade what is new or changed, and write feedback."""
    from course_utils.classroom import commands

    return commands.grade(here().select(args.assignment), not args.no_feedback, args.force)


def declare(commands: Commands) -> None:
    parser = commands.add("grade", grade, narrowed=True)
    parser.add_argument("--no-feedback", action="store_true", help="write no feedback pages")
    parser.add_argument("--force", action="store_true", help="grade everyone again")
