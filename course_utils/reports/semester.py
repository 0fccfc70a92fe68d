"""The table of a semester: a row for each person, and a column for each assignment."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from course_utils.course.folder import Assignment
from course_utils.lms import names
from course_utils.reports.lines import ATTENTION, EXCUSED, GRADED, PENDING, Line, counting
from course_utils.submissions.identity import Person

MISSING = "missing"
HEADINGS = ("student", "name", "lms_id", "status", "total", "maximum")


@dataclass(frozen=True)
class Part:
    """One person's part in a submission."""

    assignment: Assignment
    line: Line
    person: Person


def table(found: dict[Assignment, list[Line]]) -> list[list[str | float]]:
    maxima = {each: max(line.standing.maximum for line in lines) for each, lines in found.items()}
    people = _people(found)
    uses = Counter(names.key(parts[-1].person.name) for parts in people)
    rows = [_row(parts, maxima, uses) for parts in people]
    header: list[str | float] = [*HEADINGS, *(each.name for each in found), "note"]
    return [header, *sorted(rows, key=lambda row: row[:2])]


def _people(found: dict[Assignment, list[Line]]) -> list[list[Part]]:
    """Group the submissions by person: by a lasting id, else by account, else by folder."""
    parts = [
        Part(assignment, line, person)
        for assignment, lines in found.items()
        for line in lines
        for person in line.who.people
    ]
    # One worksheet that gives an account serves for the weeks without one, if the name is unique.
    accounts: dict[str, set[str]] = defaultdict(set)
    uses = Counter((part.assignment, names.key(part.person.name)) for part in parts)
    for part in parts:
        if part.person.account:
            accounts[names.key(part.person.name)].add(part.person.account)

    def key(part: Part) -> str:
        who, person = part.line.who, part.person
        if who.kind in ("canvas", "blackboard", "brightspace"):
            return f"{who.kind} {person.id}"
        name = names.key(person.name)
        if not person.account and name and len(accounts[name]) == uses[part.assignment, name] == 1:
            return min(accounts[name])
        return person.account or (name if who.members else part.line.student)

    # What was put into a student's folder by hand is theirs, whoever they are in the LMS.
    owners = {s.line.student: key(s) for s in parts if s.line.who.kind != "plain"}
    people: dict[str, list[Part]] = defaultdict(list)
    for part in parts:
        by_hand = part.line.who.kind == "plain"
        people[owners.get(part.line.student, key(part)) if by_hand else key(part)].append(part)
    return list(people.values())


def _row(
    parts: list[Part], maxima: dict[Assignment, float], uses: Counter[str]
) -> list[str | float]:
    cells: list[str | float] = []
    notes = []
    for assignment in maxima:
        match counting([part.line for part in parts if part.assignment == assignment]):
            case []:
                cells.append(MISSING)
                note = ""
            case [line]:
                cells.append((line.standing.total or 0.0) if line.status == GRADED else line.status)
                note = line.note
            case several:
                cells.append(ATTENTION)
                note = f"Both {' and '.join(each.student for each in several)} are theirs."
        if note:
            notes.append(f"{assignment.name}: {note}")

    # A person is named as in their latest submission with the fewest teammates.
    own = min(reversed(parts), key=lambda part: len(part.line.who.people))
    who, person = own.line.who, own.person
    by_name = [s for s in parts if s.line.who.kind == "moodle" and not s.person.account]
    if by_name and (len(parts) > 1 or uses[names.key(person.name)] > 1):
        weeks = ", ".join(part.assignment.name for part in by_name)
        notes.append(f"Known by name alone in {weeks}: import Moodle's worksheet to be sure.")
    status = next((each for each in (ATTENTION, PENDING) if each in cells), GRADED)
    total = sum(cell for cell in cells if not isinstance(cell, str))
    maximum = sum(m for m, cell in zip(maxima.values(), cells, strict=True) if cell != EXCUSED)
    name = person.name if who.members else own.line.standing.name or person.name
    lms_id = person.account or ("" if who.kind in ("plain", "moodle") else person.id)
    first = [own.line.student, name, lms_id, status]
    return [*first, total if status == GRADED else status, maximum, *cells, " ".join(notes)]
