"""The table of a semester: a row for each person, and a column for each assignment."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from course_utils.course.folder import Assignment
from course_utils.lms import names
from course_utils.reports.lines import ATTENTION, EXCUSED, GRADED, PENDING, Line
from course_utils.submissions.identity import Person

MISSING = "missing"


@dataclass(frozen=True)
class Share:
    """One person's part in a submission."""

    assignment: Assignment
    line: Line
    person: Person


def table(found: dict[Assignment, list[Line]]) -> list[list[str | float]]:
    maxima = {each: max(line.standing.maximum for line in lines) for each, lines in found.items()}
    people = _people(found)
    uses = Counter(names.key(shares[-1].person.name) for shares in people)
    rows = [_row(shares, maxima, uses) for shares in people]
    header = ["student", "name", "lms_id", "status", "total", "maximum"]
    return [[*header, *(each.name for each in found), "note"], *sorted(rows, key=lambda r: r[:2])]


def _people(found: dict[Assignment, list[Line]]) -> list[list[Share]]:
    """Group the submissions by person: by a lasting id, else by account, else by folder."""
    shares = [
        Share(assignment, line, person)
        for assignment, lines in found.items()
        for line in lines
        for person in line.who.people
    ]
    # One worksheet that gives an account serves for the weeks without one, if the name is unique.
    accounts: dict[str, set[str]] = defaultdict(set)
    uses = Counter((share.assignment, names.key(share.person.name)) for share in shares)
    for share in shares:
        if share.person.account:
            accounts[names.key(share.person.name)].add(share.person.account)

    def key(share: Share) -> str:
        who, person = share.line.who, share.person
        if who.kind in ("canvas", "blackboard", "brightspace"):
            return f"{who.kind} {person.id}"
        name = names.key(person.name)
        if not person.account and name and len(accounts[name]) == uses[share.assignment, name] == 1:
            return min(accounts[name])
        return person.account or (name if who.members else share.line.student)

    # What was put into a student's folder by hand is theirs, whoever they are in the LMS.
    owners = {s.line.student: key(s) for s in shares if s.line.who.kind != "plain"}
    people: dict[str, list[Share]] = defaultdict(list)
    for share in shares:
        by_hand = share.line.who.kind == "plain"
        people[owners.get(share.line.student, key(share)) if by_hand else key(share)].append(share)
    return list(people.values())


def _row(
    shares: list[Share], maxima: dict[Assignment, float], uses: Counter[str]
) -> list[str | float]:
    cells: list[str | float] = []
    notes = []
    for assignment in maxima:
        lines = [share.line for share in shares if share.assignment == assignment]
        # One member of a team can be excused under their own name.
        lines = [line for line in lines if line.status == EXCUSED][:1] or lines
        if len(lines) != 1:
            cells.append(ATTENTION if lines else MISSING)
            said = [f"Both {' and '.join(n.student for n in lines)} are theirs."] if lines else []
        else:
            (line,) = lines
            cells.append(line.standing.total or 0.0 if line.status == GRADED else line.status)
            said = (
                [line.standing.attention, *line.notes] if line.status == ATTENTION else line.notes
            )
        notes += [f"{assignment.name}: {' '.join(dict.fromkeys(said))}"] if said else []

    own = min(reversed(shares), key=lambda share: len(share.line.who.people))
    who, person = own.line.who, own.person
    by_name = [s for s in shares if s.line.who.kind == "moodle" and not s.person.account]
    if by_name and (len(shares) > 1 or uses[names.key(person.name)] > 1):
        weeks = ", ".join(share.assignment.name for share in by_name)
        notes.append(f"Known by name alone in {weeks}: import Moodle's worksheet to be sure.")
    status = next((each for each in (ATTENTION, PENDING) if each in cells), GRADED)
    total = sum(cell for cell in cells if not isinstance(cell, str))
    maximum = sum(m for m, cell in zip(maxima.values(), cells, strict=True) if cell != EXCUSED)
    name = person.name if who.members else own.line.standing.name or person.name
    lms_id = person.account or ("" if who.kind in ("plain", "moodle") else person.id)
    first = [own.line.student, name, lms_id, status]
    return [*first, total if status == GRADED else status, maximum, *cells, " ".join(notes)]
