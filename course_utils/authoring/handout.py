"""`optcourse handout`: one zip with all that a student needs, and nothing more."""

import zipfile
from pathlib import Path
from typing import Any

import nbformat

import course_utils
from course_utils.authoring import editions
from course_utils.authoring.folders import NAME
from course_utils.course import notebook as sources
from course_utils.course.errors import CourseError


def _texts(notebook: Any) -> list[str]:
    return [cell.source for cell in notebook.cells]


def handout(root: Path, out: Path) -> str:
    """Write the handout for the course in `root`, whose build must be up to date."""
    if out.suffix.lower() != ".zip" or out.is_dir():
        raise CourseError(
            f"The handout is a zip file. Give -o a name such as handout.zip, not {out}."
        )
    files = {}
    for notebook in sources.load(root / "source" / NAME):
        release, name = editions.release(notebook), f"{notebook.name}.ipynb"
        built = root / "release" / NAME / name
        if not built.exists() or _texts(nbformat.read(built, 4)) != _texts(release):
            raise CourseError(f"{name} has changed since the last build. Run `optcourse build`.")
        files[name] = nbformat.writes(release).encode()
    for path in Path(__file__).with_name("handout_files").iterdir():
        files[path.name] = path.read_bytes()
    package = Path(course_utils.__file__).parent
    for path in package.rglob("*"):
        inside = path.relative_to(package)
        student_half = inside.parts[0].removesuffix(".py") in (
            "__init__",
            *course_utils.STUDENT_HALF,
        )
        if student_half and path.suffix in (".py", ".npz"):
            files[f"{package.name}/{inside.as_posix()}"] = path.read_bytes()

    with zipfile.ZipFile(out, "w") as archive:
        for name in sorted(files):
            # With a fixed date, the same course gives the same zip.
            entry = zipfile.ZipInfo(f"{NAME}/{name}", (2027, 1, 1, 0, 0, 0))
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, files[name], zipfile.ZIP_DEFLATED)
    return f"Wrote {out}, with {len(files)} files."
