"""Which folder is whose: a student keeps one through attempts, assignments and changes of name."""

from collections import Counter, defaultdict
from dataclasses import replace

from course_utils.course.folder import Assignment, Course
from course_utils.lms import names
from course_utils.submissions.identity import Identity, Person, Record

# Systems whose id for a student is the same in every assignment.
LASTING = ("canvas", "blackboard", "brightspace", "gradescope")

Known = dict[str, dict[str, Identity]]  # By assignment, and then by folder name.
Sign = tuple[str, ...]


def record_of(assignment: Assignment, student: str) -> Record:
    folder = assignment.folder("submitted", student)
    return Record.load(folder) or Record(Identity("plain", student))


def known(course: Course) -> Known:
    return {
        each.name: {student: record_of(each, student).identity for student in each.students()}
        for each in course.assignments
    }


class Register:
    """The students of the course, to whom those of a download are matched."""

    def __init__(self, everyone: Known, assignment: str) -> None:
        self.here = everyone[assignment]
        self.anywhere = {s: who for students in everyone.values() for s, who in students.items()}
        self.by_sign: dict[Sign, dict[str, Identity]] = defaultdict(dict)
        for students in everyone.values():
            for student, who in students.items():
                for sign in _signs(who) + _aliases(who):
                    self.by_sign[sign][student] = who

    def called(self, text: str) -> list[str]:
        """Return the folders that an instructor may mean by a folder's name, an id or a name."""
        if text in self.anywhere:
            return [text]
        words = names.words(text)
        turns = ["".join(words[start:] + words[:start]) for start in range(len(words))]
        aliases = [("alias", alias) for alias in (text.casefold(), *turns)]
        return sorted({student for alias in aliases for student in self.by_sign[alias]})

    def folders_for(self, download: list[Identity]) -> list[tuple[str, Identity]]:
        """Return the folder of each student of a download, and who they are in the light of it."""
        found = self._with_a_submission(download)
        namesakes = Counter(names.key(who.name) for who in download)
        used = {student for student, who in self.here.items() if who.kind != "plain"}
        spelling = {student.lower(): student for student in self.anywhere}
        for who in (each for each in download if each.id not in found):
            if who.kind == "plain" and (owner := self._by_hand(who)):
                found[who.id] = owner
                continue
            student = self._from_another_week(who, namesakes[names.key(who.name)] == 1)
            if not student or student in used:
                student = who.folder_name()
                # Names that differ only in case are one folder on macOS and Windows.
                if spelling.setdefault(student.lower(), student) != student or student in used:
                    student = who.folder_name(tagged=True)
            found[who.id] = student, who
            used.add(student)
        return [found[who.id] for who in download]

    def _with_a_submission(self, download: list[Identity]) -> dict[str, tuple[str, Identity]]:
        present = {(who.kind, who.id): who for who in download}
        found, vanished = {}, defaultdict(list)
        for student, old in self.here.items():
            # Where namesakes were taken for a team, the folder stays with the first of them.
            ids = [member.id for member in old.members if not member.name] or [old.id]
            if who := next(
                (present[old.kind, id] for id in ids if (old.kind, id) in present), None
            ):
                found[who.id] = student, who
            elif old.kind == "canvas" and old.name:
                vanished[old.name].append(student)
        # Canvas sends one copy for a team, under any member's id. Two of one name are two people.
        namesakes = Counter(who.name for who in download)
        for who in (each for each in download if each.kind == "canvas" and each.id not in found):
            if namesakes[who.name] == 1 == len(vanished[who.name]):
                old = self.here[student := vanished[who.name][0]]
                ids = [person.id for person in old.people]
                members = old.members if who.id in ids else tuple(map(Person, [*ids, who.id]))
                found[who.id] = student, replace(who, members=who.members or members, team=who.name)
        return found

    def _from_another_week(self, who: Identity, has_unique_name: bool) -> str | None:
        for sign in (each for each in _signs(who) if has_unique_name or each[0] != "name"):
            found = [
                student
                for student, old in self.by_sign[sign].items()
                if not (who.account and old.account) or who.account == old.account
            ]
            if len(found) == 1:
                return found[0]
        return None

    def _by_hand(self, who: Identity) -> tuple[str, Identity] | None:
        """Return the known student whose work has come by mail, so that it reaches their row."""
        if len(found := self.called(who.id)) != 1:
            return None
        was = self.anywhere[found[0]]
        if was.kind in LASTING:
            return found[0], replace(was, late=None, address="")
        return found[0], replace(who, name=was.name, account=was.account)


def _signs(who: Identity) -> list[Sign]:
    """Return what a download may know a student by in another assignment, the surest first."""
    if who.kind == "moodle":
        account = [("account", who.account)] if who.account else []
        return [*account, ("moodle", who.id, who.name), ("name", names.key(who.name))]
    if who.kind == "canvas":
        team: list[Sign] = [("canvas", person.id, who.name) for person in who.people]
        return team if who.members else [*team, ("canvas", who.id)]
    return [(who.kind, who.id)]


def _aliases(who: Identity) -> list[Sign]:
    """Return what an instructor may call a student."""
    id = who.id.casefold() if who.kind in LASTING else ""
    return [("alias", text) for text in (id, who.account, names.squashed(who.name)) if text]
