"""The `optcourse` command. Each module here declares the commands of one part of the package.

A command imports what it needs when it runs, so that --help is instant.
"""

import argparse
import io
import sys

from course_utils.cli import authoring, grading, lms, marking, site
from course_utils.cli.declaring import Commands
from course_utils.course.errors import CourseError


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"optcourse {version('optcourse')}")
        parser.exit()


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="optcourse", description="Learn from, teach and grade the optimization course."
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = Commands(parser)
    for part in (authoring, site, grading, marking, lms):
        part.declare(commands)
    return parser


def main(argv: list[str] | None = None) -> int:
    parser = _parser()
    args, extra = parser.parse_known_args(argv)
    args.extra = extra
    if args.extra and args.command != "lab":
        parser.error(f"unrecognized arguments: {' '.join(args.extra)}")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Diagnoses hold Greek, and a console may not.
    try:
        print(_printable(args.run(args)))
    except CourseError as error:
        print(_printable(str(error)), file=sys.stderr)
        return 1
    except BrokenPipeError:  # The summary went to a reader such as `head`, which has seen enough.
        sys.stdout = None
    except OSError as error:
        print(f"{error}. Check the path, your rights to it and the free space.", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("Interrupted. Run the command again to go on.", file=sys.stderr)
        return 130
    return 0


def _printable(text: str) -> str:
    # A student's file name may hold anything, such as a terminal's escape codes.
    return "".join(c if c.isprintable() or c in "\n\t" else "?" for c in text)
