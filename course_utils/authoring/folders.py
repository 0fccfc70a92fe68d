"""Course folders: make one from the shipped course (`optcourse init`), or find the nearest."""

from pathlib import Path

from course_utils.authoring import release, shipped, wiring
from course_utils.authoring.cells import fingerprint
from course_utils.authoring.files import write_files
from course_utils.authoring.history import Record
from course_utils.course.errors import CourseError
from course_utils.course.folder import Assignment, Course
from course_utils.course.settings import CONFIG
from course_utils.grading import gradebook, registration

_IGNORED_BY_GIT = """\
__pycache__/
.ipynb_checkpoints/

# Students' work and grades never go into git.
/submitted/
/autograded/
/feedback/
/imported/
/gradebook.db*
/allowances.json
/.grading.lock
/*.csv
/*.html
/*.zip
/marks by *.json
/public/
"""


def init(folder: Path, weekly: bool = False, further: bool = False) -> str:
    """Make a course folder that is ready to grade."""
    names = [shipped.CORE, shipped.FURTHER] if weekly or further else [shipped.CORE]
    plan = {name: shipped.notebooks(name) for name in names}
    if weekly:
        plan = {f"week{n}": [path] for n, path in enumerate(shipped.notebooks(*names), 1)}
    if folder.exists() and not folder.is_dir():
        raise CourseError(f"{folder} is a file. Name a folder, which need not exist yet.")
    for part in [CONFIG, *(f"{step}/{name}" for step in ("source", "release") for name in plan)]:
        if (folder / part).exists():
            raise CourseError(f"{folder / part} exists already. Choose a new folder.")

    (folder / "submitted").mkdir(parents=True, exist_ok=True)
    wiring.complete(folder)
    if not (folder / ".gitignore").exists():
        write_files(folder, {".gitignore": _IGNORED_BY_GIT.encode()})
    course, record = Course.open(folder), Record()
    for name, paths in plan.items():
        add(Assignment(course, name), paths, record)
    record.write(folder)

    first = next(iter(plan))
    options = f"--assignment {first} -o {first}.zip" if len(plan) > 1 else "-o handout.zip"
    return (
        f"{folder} is ready, with {', '.join(plan)}.\n"
        f"Change to it, and run `optcourse handout {options}`."
    )


def add(assignment: Assignment, notebooks: list[Path], record: Record) -> None:
    """Make a new assignment of some shipped notebooks."""
    write_files(assignment.folder("source"), {path.name: path.read_bytes() for path in notebooks})
    write_files(assignment.folder("release"), release.released(assignment))
    for path in notebooks:
        record.remember(path.name, fingerprint(path))
    with gradebook.opened(assignment.course) as book:
        registration.register(book, assignment)


def nearest_course() -> Course:
    """Return the course folder that we are in, and else the course as shipped."""
    here = Path.cwd()
    for folder in (here, *here.parents):
        # A config file is code, and a folder above ours may be one in which anyone can write.
        is_ours = (config := folder / CONFIG).is_file() and (
            folder == here or config.stat().st_uid == here.stat().st_uid
        )
        if is_ours and (course := Course.open(folder)).assignments:
            return course
    return Course.open(shipped.ROOT)
