"""The commands that make course folders and what students get."""

from argparse import Namespace
from pathlib import Path

from course_utils.cli.declaring import Commands, here


def lab(args: Namespace) -> str:
    """Open your own copy of the notebooks; further options go to JupyterLab."""
    from course_utils.authoring import folders

    folders.lab(args.folder, args.extra)
    return ""


def score(args: Namespace) -> str:
    """Run the hidden tests on your own notebooks."""
    from course_utils.authoring import folders
    from course_utils.course.folder import Course
    from course_utils.grading.score import score

    return score(args.folder, Course.open(folders.nearest_course()))


def init(args: Namespace) -> str:
    """Make a course folder that is ready to grade."""
    from course_utils.authoring import folders

    return folders.init(args.folder)


def build(args: Namespace) -> str:
    """Make release/ and solutions/ from source/."""
    from course_utils.authoring.build import build

    return build(here(), args.assignment, args.check)


def handout(args: Namespace) -> str:
    """Write the zip that students get."""
    from course_utils.authoring import folders
    from course_utils.authoring.handout import handout

    return handout(folders.nearest_course(), args.out)


def declare(commands: Commands) -> None:
    for name, run in [("lab", lab), ("score", score)]:
        commands.add(name, run).add_argument(
            "folder", metavar="DIR", type=Path, nargs="?", default="work", help="default: work"
        )
    commands.add("init", init).add_argument("folder", metavar="DIR", type=Path)
    commands.add("build", build, narrowed=True).add_argument(
        "--check", action="store_true", help="change nothing, and fail if they are stale"
    )
    commands.add("handout", handout, narrowed=True).add_argument(
        "-o", dest="out", metavar="ZIP", type=Path, required=True
    )
