"""The commands that make course folders and what students get."""

from argparse import Namespace
from pathlib import Path

from course_utils.cli.declaring import Commands, here


def _own_folder(args: Namespace) -> Path:
    """Return the folder that is named, or else this one if it has notebooks, or else work/."""
    is_here = any(Path().glob("*.ipynb")) and not Path("work").is_dir()
    return args.folder or Path("." if is_here else "work")


def lab(args: Namespace) -> str:
    """Open your own copy of the notebooks; options such as --port=8889 go to JupyterLab."""
    from course_utils.authoring.lab import lab

    lab(args.folder, args.extra)
    return ""


def score(args: Namespace) -> str:
    """Run the hidden tests on your own notebooks."""
    from course_utils.authoring.folders import nearest_course
    from course_utils.grading.score import score

    return score(_own_folder(args), nearest_course())


def init(args: Namespace) -> str:
    """Make a course folder that is ready to grade."""
    from course_utils.authoring.folders import init

    return init(args.folder, args.weekly, args.further)


def build(args: Namespace) -> str:
    """Make release/ and solutions/ from source/."""
    from course_utils.authoring.build import build

    return build(here(), args.assignment, args.check)


def handout(args: Namespace) -> str:
    """Write the zip that students get."""
    from course_utils.authoring import shipped
    from course_utils.authoring.folders import nearest_course
    from course_utils.authoring.handout import handout

    course = nearest_course()
    default = shipped.CORE if course.root == shipped.ROOT else None
    return handout(course.one(args.assignment or default), args.out)


def upgrade(args: Namespace) -> str:
    """Bring the notebooks that you have not edited, and the config files, up to date."""
    from course_utils.authoring.upgrade import upgrade

    return upgrade(here(), args.assignment, args.force, args.further)


def declare(commands: Commands) -> None:
    commands.add("lab", lab).add_argument(
        "folder", metavar="DIR", type=Path, nargs="?", default="work", help="default: work"
    )
    commands.add("score", score).add_argument(
        "folder", metavar="DIR", type=Path, nargs="?", help="default: work, or else this folder"
    )

    further = "add the three optional notebooks, as the assignment `further`"
    parser = commands.add("init", init)
    parser.add_argument("folder", metavar="DIR", type=Path)
    parser.add_argument("--weekly", action="store_true", help="week1 to week8, a notebook each")
    parser.add_argument("--further", action="store_true", help=further)

    commands.add("build", build, narrowed=True).add_argument(
        "--check", action="store_true", help="change nothing, and fail if they are stale"
    )
    commands.add("handout", handout, narrowed=True).add_argument(
        "-o", dest="out", metavar="ZIP", type=Path, required=True
    )

    parser = commands.add("upgrade", upgrade, narrowed=True)
    parser.add_argument("--force", action="store_true", help="also those that students have")
    parser.add_argument("--further", action="store_true", help=further)
