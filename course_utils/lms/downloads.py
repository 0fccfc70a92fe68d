"""Which assignment a download is for, and which student and attempt each file belongs to."""

import io
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

from course_utils.course.errors import CourseError
from course_utils.course.folder import Assignment, Course
from course_utils.course.notebook import Notebook
from course_utils.lms import blackboard, brightspace, canvas, gradescope, moodle, plain
from course_utils.lms.forms import Claim
from course_utils.submissions.archives import Item, is_zip, unpack
from course_utils.submissions.attempts import Attempt, File

# What a system adds to its download.
INDEXES = ("index.html", gradescope.METADATA)
# What a student calls a folder of their own, and nobody calls a student.
PART = re.compile(r"(week|part|lab|notebook|hw|homework|assignment)[ _-]*\d+", re.IGNORECASE)
SAMPLE = 15  # Students whose notebooks are read in order to tell the assignment.


def notebooks_of(course: Course) -> list[Notebook]:
    return list({n.name: n for each in course.assignments for n in each.notebooks}.values())


def sort_out(
    items: list[Item], title: str, course: Course, assignment: str, known: Collection[str]
) -> tuple[list[list[Attempt]], list[str]]:
    """Return each student's attempts, oldest first, and the paths that belong to nobody.

    `title` is the name of the download, and `known` are the students who have a folder.
    """
    items, strays = _one_level_a_student(items, title, course, known)
    claims = _lms(items)
    named = {claim.item.path for claim in claims}
    if _explained(claims) < _explained(
        plain.claims([i for i in items if i.path not in named], assignment)
    ):
        claims = plain.claims(items, assignment)
    named = {*INDEXES, *(claim.item.path for claim in claims)}
    strays += [
        item.path for item in items if item.path not in named and (item.is_file or item.problem)
    ]

    students: dict[str, dict[str, list[Claim]]] = defaultdict(lambda: defaultdict(list))
    for claim in sorted(claims, key=lambda claim: claim.rank):
        students[claim.who.id][claim.attempt].append(claim)
    attempts = (map(_attempt, students[id].values()) for id in sorted(students))
    return [sorted(each, key=lambda attempt: attempt.rank) for each in attempts], strays


def assignment_for(students: list[list[Attempt]], course: Course, wanted: str | None) -> Assignment:
    """Return the assignment `wanted`, or the one whose notebooks the students have worked on."""
    if len(course.assignments) < 2:
        return course.one(wanted)
    notebooks = notebooks_of(course)
    copies: Counter[str] = Counter()  # How many students have a copy of each assignment.
    worked: Counter[str] = Counter()
    for attempts in students[:: len(students) // SAMPLE + 1]:
        held = [pair for attempt in attempts for pair in _holds(attempt.items, notebooks)]
        for each in course.assignments:
            own = [done for name, done in held if name in {n.name for n in each.notebooks}]
            copies[each.name] += bool(own)
            worked[each.name] += any(own)
    # Students hand in earlier weeks too, some work ahead, and a few send the wrong file.
    most = max(worked.values())
    likely = [name for name in worked if 2 * worked[name] > most or not most]
    candidates = [each for each in course.assignments if each.name in likely]
    chosen = course.one(wanted) if wanted else the_only(candidates)
    if most and (not worked[chosen.name] or 2 * copies[chosen.name] < most):
        raise CourseError(
            f"This download holds work on {', '.join(likely)}, and little or none on "
            f"{chosen.name}. Nothing was imported."
        )
    return chosen


def the_only(candidates: Sequence[Assignment]) -> Assignment:
    if len(candidates) > 1:
        choices = ", ".join(each.name for each in candidates)
        raise CourseError(f"Which assignment? Pass --assignment with one of {choices}.")
    return candidates[0]


def is_whole_class(paths: list[str]) -> bool:
    """Say whether these files, taken for one student's, are an LMS download of several."""
    items = [Item(path, 0, 0, io.BytesIO) for path in paths if path.endswith(".ipynb")]
    return any(path.endswith(gradescope.METADATA) for path in paths) or any(
        len({claim.who.name or claim.who.id for claim in system.claims(items)}) > 1
        for system in (moodle, blackboard, brightspace, canvas)
    )


def _lms(items: list[Item]) -> list[Claim]:
    """Read the names as those of the system that explains most; Canvas's are the least telling."""
    systems = (moodle, blackboard, brightspace, gradescope, canvas)
    return max((system.claims(items) for system in systems), key=_explained)


def _explained(claims: list[Claim]) -> int:
    """Return how many of the download's top files and folders these claims cover."""
    return len({claim.item.path.split("/")[0] for claim in claims})


def _attempt(claims: list[Claim]) -> Attempt:
    last = max(reversed(claims), key=lambda claim: (bool(claim.time), claim.rank))
    items = [replace(claim.item, path=claim.path) for claim in claims]
    return Attempt(last.who, items, last.rank, last.time)


def _holds(items: list[Item], notebooks: Sequence[Notebook]) -> list[tuple[str, int]]:
    """Return the course's notebooks among the items, and the answers in each copy."""
    files = (File(path, data, "") for path, data in unpack(items)[0])
    return [pair for file in files for pair in file.holds(notebooks).items()]


def _one_level_a_student(
    items: list[Item], title: str, course: Course, known: Collection[str]
) -> tuple[list[Item], list[str]]:
    """Take off a folder that wraps the class, or add one for a lone student.

    Return the items, and what lay beside that folder.
    """
    folders = {item.path.split("/")[0] for item in items if "/" in item.path}
    beside = [item for item in items if "/" not in item.path]
    if _lms(beside) or any(system.claims(items) for system in (moodle, brightspace, gradescope)):
        return items, []
    if _are_parts(items, course):
        return [replace(item, path=f"{title}/{item.path}") for item in items], []
    if len(folders) != 1 or plain.claims(beside, ""):
        return items, []
    inside = [replace(item, path=path) for item in items if (path := item.path.partition("/")[2])]
    if not _lms(inside) and (folders <= set(known) or _is_one_students(inside, course, known)):
        return items, []
    return inside, [item.path for item in beside]


def _work_by_folder(items: list[Item]) -> dict[str, list[Item]]:
    found = defaultdict(list)
    for claim in plain.claims(items, ""):
        if claim.item.path.endswith(".ipynb") or is_zip(claim.item.path):
            found[claim.who.id].append(claim.item)
    return found


def _are_parts(items: list[Item], course: Course) -> bool:
    ours = {each.name for each in course.assignments}
    folders = _work_by_folder(items)
    return bool(folders) and all(name in ours or PART.fullmatch(name) for name in folders)


def _is_one_students(items: list[Item], course: Course, known: Collection[str]) -> bool:
    """Tell one student's sub-folders from a class: in a class, two have worked on one notebook."""
    folders = _work_by_folder(items)
    loose = any("/" not in item.path and item.path.endswith(".ipynb") for item in items)
    if not folders or _are_parts(items, course) or (loose and len(folders) == 1):
        return True
    if folders.keys() & set(known):
        return False
    if len(folders) == 1:
        return all("/" not in item.path for item in items)  # As in aaa/homework.zip.
    notebooks, seen = notebooks_of(course), set[str]()
    for work in folders.values():
        done = {name for name, answers in _holds(work, notebooks) if answers}
        if done & seen or any(is_zip(item.path) for item in work):
            return False
        seen |= done
    return bool(seen)
