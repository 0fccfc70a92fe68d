"""Keep the pages in feedback/ up to date, as nbgrader's exchange wants them."""

import os
import secrets
from pathlib import Path

from course_utils.course.folder import Assignment
from course_utils.course.output import counted, listing, save
from course_utils.grading.standings import Standing, read
from course_utils.reports.feedback_content import Feedback, withheld
from course_utils.submissions.identity import NO_TIME, TIMESTAMP

SECRET = "submission_secret.txt"
MAX_NAME = 200  # Bytes in the name of a page. With a suffix, longer ones fit in no file system.


def write(assignment: Assignment, standing: Standing) -> None:
    """Bring a student's pages up to date. If their result is stale, they have none."""
    folder = assignment.folder("feedback", standing.student)
    wanted = {} if withheld(standing) else _pages(standing)
    for old in folder.glob("*.html"):
        if old.stem not in wanted:
            old.unlink()
    if not wanted:
        return

    folder.mkdir(parents=True, exist_ok=True)
    # A page ends with a digest of all that it was made from, which is quicker than making it.
    feedback = Feedback(assignment, standing)
    seal = f"\n<!-- {feedback.digest(wanted)} -->\n".encode()
    for name, notebooks in wanted.items():
        if not _ends_with(path := folder / f"{name}.html", seal):
            save(path, feedback.page(notebooks).encode(errors="replace") + seal)

    # Work that did not come through the exchange has neither file, and would stop the release.
    stand_ins = {TIMESTAMP: f"{NO_TIME} 00:00:00 UTC", SECRET: secrets.token_hex(32)}
    for name, stand_in in stand_ins.items():
        given = standing.submitted / name
        if given.is_file() and not given.is_symlink():
            save(folder / name, given.read_bytes())
        elif not (folder / name).exists():
            save(folder / name, stand_in.encode())


def write_all(assignment: Assignment) -> str:
    """Write the pages of everyone who has been graded, and return a summary."""
    written, skipped = 0, []
    for standing in read(assignment):
        write(assignment, standing)
        if why := withheld(standing):
            skipped.append(f"{standing.student}: {why}")
        else:
            written += 1
    warning = listing("No feedback until `optcourse grade` has run", skipped, one_a_line=True)
    return "\n".join([f"Wrote feedback for {counted(written, 'student')}.", *warning])


def _ends_with(path: Path, seal: bytes) -> bool:
    try:
        with path.open("rb") as file:
            file.seek(-len(seal), os.SEEK_END)
            return file.read() == seal
    except OSError:
        return False


def _pages(standing: Standing) -> dict[str, list[str]]:
    """Return the notebooks that each page shows, by its name.

    The exchange delivers a page only under the name of a notebook at the top of the submitted
    folder, and links to none unless each of those has one.
    """
    found = standing.notebooks
    shown = {each.name: [each.name] for each in found}
    if not (standing.submitted / SECRET).exists():
        return shown
    stems = (path.stem for path in standing.submitted.glob("[!.]*.ipynb"))
    names = sorted(stem for stem in stems if len(stem.encode(errors="replace")) <= MAX_NAME)
    for name in names:
        shown[name] = [e.name for e in found if name == e.name or f"{name}.ipynb" == e.file]
    delivered = [notebook for name in names for notebook in shown[name]]
    if names:
        shown[names[0]] += [each.name for each in found if each.file and each.name not in delivered]
    return shown
