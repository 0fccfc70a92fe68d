"""How a command is declared."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from course_utils.course.folder import Course


class Commands:
    def __init__(self, parser: ArgumentParser) -> None:
        self._parsers = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def add(
        self, name: str, run: Callable[[Namespace], str], narrowed: bool = False
    ) -> ArgumentParser:
        """Add a command. `run` returns its summary, and the docstring of `run` is its help."""
        text = run.__doc__
        parser = self._parsers.add_parser(name, help=text, description=text, allow_abbrev=False)
        parser.set_defaults(run=run)
        if narrowed:
            parser.add_argument("--assignment", metavar="NAME", help="only this assignment")
        return parser


def here() -> Course:
    """Return the course in the current folder."""
    from course_utils.course.folder import Course

    return Course.open(Path())
