"""Which folder is whose: a student keeps one through attempts, assignments and changes of name."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace

from course_utils.course.folder import Assignment, Course
from course_utils.lms import names
from course_utils.submissions.identity import Identity, Record

# Systems whose id for a student is the same in every assignment.
LASTING = ("canvas", "blackboard", "brightspace", "gradescope")

Known = dict[str, dict[str, Identity]]  # By assignment, and then by folder name.
Sign = tuple[str, ...]


def record_of(assignment: Assignment, student: str) -> Record:
    folder = assignment.folder("submitted", student)
    return Record.load(folder) or Record(Identity("plain", student))


def records_of(assignment: Assignment, students: Iterable[str]) -> dict[str, Record]:
    return {student: record_of(assignment, student) for student in students}


def known(course: Course) -> Known:
    return {
        each.name: {student: record_of(each, student).identity for student in each.students()}
        for each in course.assignments
    }


def superseded(records: dict[str, Record]) -> set[str]:
    """Return the folders of Canvas teams that have a later upload in another folder."""
    teams = {s: r for s, r in records.items() if r.identity.kind == "canvas" and r.identity.members}
    in_turn = sorted(
        teams,
        key=lambda s: max((u.rank for u in teams[s].uploads if u.source == "canvas"), default=0),
    )
    last = {teams[student].identity.team: student for student in in_turn}
    return teams.keys() - last.values()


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
        named = {s for each in everyone.values() for s, who in each.items() if who.kind != "plain"}
        self.only_mailed: dict[Sign, set[str]] = defaultdict(set)
        for student in self.anywhere.keys() - named:
            for alias in _typed_as(self.anywhere[student].id):
                self.only_mailed[alias].add(student)

    def called(self, text: str) -> list[str]:
        """Return the folders that an instructor may mean by a folder's name, an id or a name."""
        if text in self.anywhere:
            return [text]
        return sorted({student for alias in _typed_as(text) for student in self.by_sign[alias]})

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
        folders = {(old.kind, old.id): student for student, old in self.here.items()}
        found = {w.id: (folders[w.kind, w.id], w) for w in download if (w.kind, w.id) in folders}
        # Canvas sends one copy for a team, under any member's id. Only the group set's CSV can
        # tell a teammate from a namesake.
        taken = {student for student, _ in found.values()}
        for who in (each for each in download if each.kind == "canvas" and each.id not in found):
            for student, old in self.here.items():
                members = who.members or old.members
                is_team = old.kind == "canvas" and {who.id, old.id} <= {m.id for m in members}
                if is_team and student not in taken:
                    found[who.id] = student, replace(who, members=members, team=who.name)
                    taken.add(student)
                    break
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
        # Their first work may have come by mail, before the LMS had named them.
        mailed = {student for alias in _aliases(who) for student in self.only_mailed[alias]}
        return min(mailed) if len(mailed) == 1 and has_unique_name else None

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


def _typed_as(text: str) -> list[Sign]:
    """Return the aliases that `text` may be: an id, or a name with its parts in any turn."""
    words = names.words(text)
    turns = ["".join(words[start:] + words[:start]) for start in range(len(words))]
    return [("alias", alias) for alias in (text.casefold(), *turns)]


def _aliases(who: Identity) -> list[Sign]:
    """Return what an instructor may call a student."""
    id = who.id.casefold() if who.kind in LASTING else ""
    return [("alias", text) for text in (id, who.account, names.squashed(who.name)) if text]
