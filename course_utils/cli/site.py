"""The command for the course site."""

from argparse import Namespace
from pathlib import Path

from course_utils.cli.declaring import Commands, here


def site(args: Namespace) -> str:
    """Write the course as a static site, with explorers that need no Python."""
    from course_utils.site.publishing import publish

    return publish(here(), args.assignment, args.out)


def declare(commands: Commands) -> None:
    parser = commands.add("site", site)
    parser.add_argument(
        "--assignment",
        metavar="NAME",
        nargs="+",
        action="extend",
        default=[],
        help="only these assignments; any other is taken off the site",
    )
    parser.add_argument("-o", dest="out", metavar="DIR", type=Path, required=True)
