"""`optcourse upgrade`: bring a course folder up to this package, and lose nothing of its own."""

import difflib
import json
import zipfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from nbgrader.api import MissingEntry

from course_utils.authoring import build, folders, shipped, wiring
from course_utils.authoring.cells import Fingerprint, as_text, cells_in, fingerprint
from course_utils.authoring.files import write_files
from course_utils.authoring.history import Record
from course_utils.course.errors import CourseError
from course_utils.course.folder import Assignment, Course
from course_utils.course.output import listing, save
from course_utils.grading import gradebook, registration

_AFTER_REPLACING = """\
Work in the old notebooks would be graded by the new points, and get 0 for a new exercise. So give
students a new handout, or copy the old ones back from upgrade/old/ and run `optcourse build`."""
_AFTER_HOLDING = """\
The new notebooks, and how they differ, are in upgrade/new/.
`optcourse upgrade --assignment NAME --force` upgrades them all the same. The next `optcourse grade`
then gives old work the new points, and 0 for a new exercise, and lists whose totals changed."""
_AFTER_EDITS = """\
To upgrade one, make your edits in its copy in upgrade/new/, move that into source/, and run
`optcourse build`."""


@dataclass(frozen=True)
class _Outdated:
    """A source notebook that descends from an older version of a shipped one."""

    path: Path
    newest: Path
    base: Fingerprint  # The version that it descends from.

    @property
    def is_edited(self) -> bool:
        return fingerprint(self.path) != self.base


def upgrade(
    course: Course, name: str | None = None, force: bool = False, further: bool = False
) -> str:
    """Replace the notebooks that are as shipped, unless students have them, and show the rest."""
    if course.root == shipped.ROOT:
        raise CourseError("This is the package's own course. Run this in a course folder.")
    assignments, record = course.select(name), Record.read(course.root)
    outdated = {each: _outdated(each, record) for each in assignments}
    wired = [path.name for path in wiring.complete(course.root)]
    added = _add_further(course, record) if further else []

    replaced, held, edited = [], [], []
    for assignment, notebooks in outdated.items():
        given = _given(assignment, record)
        for each in notebooks:
            label = f"{assignment.name}/{each.path.name}"
            if each.is_edited:
                edited += [f"{label}: see {_show(each, assignment, record)}", *_own_changes(each)]
                if given:
                    edited.append(f"  Since {given}, upgrading it can change grades.")
            elif given and not force:
                _show(each, assignment, record)
                held.append(f"{label}: {given}")
            else:
                _replace(each, assignment, record)
                replaced.append(label)
    record.write(course.root)

    lines = listing("Added the new settings to", wired) + listing("Added", added, one_a_line=True)
    if replaced:
        lines += [*listing("Upgraded", replaced, one_a_line=True), _AFTER_REPLACING]
    if held:
        lines += listing("Left as they are, so that no grade changes", held, one_a_line=True)
        lines.append(_AFTER_HOLDING)
    if edited:
        lines += ["", "Left as they are, since you have edited them:"]
        lines += [*(f"  {line}" for line in edited), _AFTER_EDITS]
    summary = "\n".join(lines).strip() or "Everything is up to date."
    try:
        for assignment in Course.open(course.root).assignments:
            if any(label.startswith(f"{assignment.name}/") for label in replaced):
                _release(assignment)
    except CourseError as error:
        raise CourseError(f"{summary}\n\n{error}\nThen run `optcourse build`.") from None
    return summary


def _release(assignment: Assignment) -> None:
    build.renew_release(assignment)
    if not _has_work(assignment):  # Grades change only in a regrade, which lists them.
        with gradebook.opened(assignment.course) as book:
            registration.register(book, assignment)


def _outdated(assignment: Assignment, record: Record) -> list[_Outdated]:
    """Return the notebooks that are behind. Cells decide, since a file may have been renamed."""
    newest = {path.name: path for path in shipped.notebooks(shipped.CORE, shipped.FURTHER)}
    now = {name: fingerprint(path) for name, path in newest.items()}
    versions = [*(item for item in record.versions() if item[0] in now), *now.items()]
    found = []
    for path in sorted(assignment.folder("source").glob("*.ipynb")):
        own = fingerprint(path)
        name, base = max(versions, key=lambda version: _closeness(own, version[1]))
        if _closeness(own, base) < 0.25:  # The instructor's own notebook.
            continue
        record.remember(name, base)
        if base != now[name]:
            found.append(_Outdated(path, newest[name], base))
    return found


def _closeness(a: Fingerprint, b: Fingerprint) -> float:
    return difflib.SequenceMatcher(None, a, b, autojunk=False).ratio()


def _has_work(assignment: Assignment) -> bool:
    with gradebook.opened(assignment.course) as book, suppress(MissingEntry):
        if book.find_assignment(assignment.name).num_submissions:
            return True
    return bool(assignment.students())


def _given(assignment: Assignment, record: Record) -> str:
    """Say why students seem to have this assignment, or nothing if they do not."""
    course = assignment.course
    if _has_work(assignment):
        return "it has submissions"
    if assignment.name in record.given:
        return "it has been handed out"
    # Version 1.0.0 noted nothing, but its handout or its release may still be there.
    for path in sorted(course.root.glob("*.zip")):
        with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
            if f"{assignment.name}/course_utils/__init__.py" in archive.namelist():
                return f"it has been handed out as {path.name}"
    exchange = Path(course.config.Exchange.get("root", "/usr/local/share/nbgrader/exchange"))
    if (exchange / course.directory.course_id / "outbound" / assignment.name).exists():
        return "it is in the exchange"
    return ""


def _newest(outdated: _Outdated) -> bytes:
    """Return the shipped notebook, with the kernel that the instructor has chosen."""
    own, new = (json.loads(path.read_bytes()) for path in (outdated.path, outdated.newest))
    new["metadata"] |= own.get("metadata", {})
    return f"{json.dumps(new, indent=1, ensure_ascii=False)}\n".encode()


def _replace(outdated: _Outdated, assignment: Assignment, record: Record) -> None:
    folder, name = assignment.course.root / "upgrade", outdated.path.name
    write_files(folder / "old" / assignment.name, {name: outdated.path.read_bytes()})
    save(outdated.path, _newest(outdated))
    record.remember(outdated.newest.name, fingerprint(outdated.newest))
    (folder / "new" / assignment.name / name).with_suffix(".diff").unlink(missing_ok=True)


def _lines(notebook: Path) -> list[str]:
    return "\n".join(map(as_text, cells_in(notebook))).split("\n")


def _show(outdated: _Outdated, assignment: Assignment, record: Record) -> str:
    """Put the new notebook and its difference into upgrade/new/, and return the latter's path."""
    copy = Path("upgrade", "new", assignment.name, outdated.path.name)
    root, difference = assignment.course.root, copy.with_suffix(".diff").as_posix()
    lines = difflib.unified_diff(
        _lines(outdated.path), _lines(outdated.newest), "yours", "new", lineterm=""
    )
    write_files(root, {difference: "".join(f"{line}\n" for line in lines).encode()})
    # The instructor may be making their edits in the copy.
    known = record.notebooks.get(outdated.newest.name, [])
    if not (root / copy).exists() or fingerprint(root / copy) in known:
        write_files(root, {copy.as_posix(): _newest(outdated)})
    record.remember(outdated.newest.name, fingerprint(outdated.newest))
    return difference


def _own_changes(outdated: _Outdated, most: int = 30) -> list[str]:
    """Return how each cell that the instructor wrote or changed differs from the new notebook."""
    new = {cell.get("id"): as_text(cell) for cell in cells_in(outdated.newest)}
    lines = []
    for cell, digest in zip(cells_in(outdated.path), fingerprint(outdated.path), strict=True):
        if digest not in outdated.base:
            pair = as_text(cell).splitlines(), new.get(cell.get("id"), "").splitlines()
            lines.append(f"  Your cell {cell.get('id', '')}")
            lines += [
                f"    {'yours' if line[0] == '-' else 'new':5} | {line[2:]}"
                for line in difflib.ndiff(*pair)
                if line[0] in "-+"
            ]
    lines = lines or ["  You have removed or moved cells."]
    return lines if len(lines) <= most else [*lines[:most], "    ..."]


def _add_further(course: Course, record: Record) -> list[str]:
    """Add the optional notebooks that the course lacks, as an assignment of their own."""
    have = {path.name for a in course.assignments for path in a.folder("source").glob("*.ipynb")}
    if lacking := [path for path in shipped.notebooks(shipped.FURTHER) if path.name not in have]:
        assignment = Assignment(course, shipped.FURTHER)
        if assignment.folder("source").exists():
            raise CourseError(f"{assignment.folder('source')} exists already. Rename it first.")
        folders.add(assignment, lacking, record)
    return [f"{shipped.FURTHER}/{path.name}" for path in lacking]
