"""`optcourse build`: make everything that derives from the source, and prove that it grades."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import nbformat
import numpy as np

from course_utils import checks, explorers, reference
from course_utils.authoring import editions, folders
from course_utils.authoring.likeness import alike
from course_utils.course.errors import CourseError
from course_utils.course.folder import Assignment
from course_utils.course.notebook import NAME
from course_utils.course.settings import CONFIG
from course_utils.grading.grade import grade_folder, own_work_limits


def build(course: Assignment, check: bool = False) -> str:
    """Replace the built files that are stale or, with `check`, fail if any is."""
    is_checkout = course.course.root == folders.CHECKOUT
    with tempfile.TemporaryDirectory() as temporary:
        draft = Path(temporary)
        # First, since the checks and explorers in the notebooks read them.
        stale = _record(draft / "recorded", check) if is_checkout else []

        release, solutions = draft / "release", draft / "solutions"
        for folder, edition in [(release, editions.release), (solutions, editions.solved)]:
            folder.mkdir()
            for notebook in course.notebooks:
                nbformat.write(edition(notebook), folder / f"{notebook.name}.ipynb")
        points = _prove(course, release, solutions)
        for path in sorted(solutions.iterdir()):
            editions.execute(path)

        stale += _update(release, course.folder("release"), check)
        stale += _update(solutions, course.course.root / "solutions" / NAME, check)
        for graded in _samples(course, draft / "course"):
            stale += _update(graded, course.folder("autograded", graded.parent.name), check)

    names = "".join(f"\n  {path.relative_to(course.course.root)}" for path in stale)
    if stale and check:
        raise CourseError(f"These files are stale. Run `optcourse build`.{names}")
    summary = f"The solutions score all {points:g} automatic points, and the stubs none."
    return f"{summary} Rebuilt:{names}" if stale else f"{summary} Everything is up to date."


def _update(built: Path, folder: Path, check: bool) -> list[Path]:
    """Return the files in `folder` that differ from those built, and replace them."""
    stale = [
        folder / path.name
        for path in sorted(built.iterdir())
        if not alike(folder / path.name, path)
    ]
    if not check:
        folder.mkdir(parents=True, exist_ok=True)
        for path in stale:
            shutil.copyfile(built / path.name, path)
    return stale


def _record(draft: Path, check: bool) -> list[Path]:
    stale = []
    for module in (checks, explorers):
        for file, arrays in module.recordings(vars(reference)).items():
            (folder := draft / file.parent.name / file.stem).mkdir(parents=True)
            np.savez_compressed(folder / file.name, **arrays)
            stale += _update(folder, file.parent, check)
    return stale


def _prove(course: Assignment, release: Path, solutions: Path) -> float:
    """Return the automatic points, once the solutions have earned all and the stubs none."""
    faults = []
    for folder, should_pass, fault in [
        (solutions, True, "fails on the solution"),
        (release, False, "passes on the stub"),
    ]:
        for graded in grade_folder(folder, course.notebooks, own_work_limits()):
            faults += [graded.result.unreadable] * bool(graded.result.unreadable)
            faults += [
                f"{verdict.cell} {fault}. {graded.details[verdict.cell] or verdict.message}"
                for verdict in graded.result.verdicts
                if verdict.passed != should_pass
            ]
    if faults:
        raise CourseError("\n".join(["No notebook was built. Mend these in the source:", *faults]))
    return sum(cell.points for notebook in course.notebooks for cell in notebook.having("test"))


def _samples(course: Assignment, root: Path) -> list[Path]:
    """Grade the answers in samples/ with nbgrader's own command, and return the graded folders."""
    modules = sorted((course.course.root / "samples").glob("*.py"))
    if not modules:
        return []
    shutil.copytree(course.folder("source"), root / "source" / NAME)
    config = (course.course.root / CONFIG).read_text(encoding="utf-8")
    config += f"\nc.Grader.unconfined = {own_work_limits().unconfined}\n"
    (root / CONFIG).write_text(config, encoding="utf-8")
    for module in modules:
        answers = editions.functions_in(module)
        (folder := root / "submitted" / module.stem.replace("_", "-") / NAME).mkdir(parents=True)
        for notebook in course.notebooks:
            if set(answers) & set(notebook.exercises):
                nbformat.write(
                    editions.release(notebook, answers), folder / f"{notebook.name}.ipynb"
                )
    command = [sys.executable, "-m", "nbgrader", "autograde", NAME]
    if (run := subprocess.run(command, cwd=root, capture_output=True, text=True)).returncode:
        raise CourseError(f"nbgrader could not grade the samples.\n{run.stderr}")
    graded = sorted(root.glob(f"autograded/*/{NAME}"))
    for path in [path for folder in graded for path in folder.iterdir()]:
        if not (root / "submitted" / path.relative_to(root / "autograded")).exists():
            path.unlink()  # Keep the samples small: only the notebooks that were handed in.
    return graded
