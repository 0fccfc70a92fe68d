"""Grading with its summary, for `optcourse grade` and `nbgrader autograde` alike."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from course_utils.course.errors import CourseError
from course_utils.course.folder import Assignment
from course_utils.course.output import listing
from course_utils.grading import batch, standings
from course_utils.grading.standings import Standing

_REASONS = {
    standings.NEW_FILES: "a new submission",
    standings.NEW_EARLIER: "a new submission for an earlier week",
    standings.NEW_TESTS: "changed tests or points",
    standings.NO_RESULT: "results that were missing",
}


@dataclass
class _Tally:
    students: int = 0
    graded: int = 0
    pending: int = 0
    repairs: int = 0
    changes: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    attention: list[str] = field(default_factory=list)

    def add(self, step: batch.Step) -> None:
        now = step.standing
        self.students += 1
        self.repairs += sum(len(notebook.repairs) for notebook in now.notebooks)
        self.notes += [f"{now.student}: {note}" for note in now.notes]
        if now.attention:
            self.attention.append(f"{now.student}: {now.attention}")
        else:
            self.pending += sum(mark.written and mark.score is None for mark in now.marks)
        if step.before:
            self.graded += 1
            if change := _change(step.before, now):
                self.changes.append(f"{now.student}: {change}")

    def lines(self) -> list[str]:
        current = self.students - self.graded
        lines = [f"Graded {self.graded} of {self.students} students; {current} were up to date."]
        if self.repairs:
            lines.append(f"Repairs, at no cost: {self.repairs}. `optcourse report` lists them.")
        if self.pending:
            lines.append(f"Written answers waiting for `optcourse mark`: {self.pending}.")
        return [
            *lines,
            *listing("Totals that changed", sorted(self.changes), True),
            *listing("Graded, but worth a look", sorted(self.notes), True),
            *listing(
                "Needs attention: no total until you mend the files, or mark them by hand",
                sorted(self.attention),
                True,
            ),
        ]


def grade(assignments: Sequence[Assignment], feedback: bool = True, force: bool = False) -> str:
    tallies: dict[Assignment, _Tally] = defaultdict(_Tally)
    for step in batch.grade(assignments, force):
        tallies[step.assignment].add(step)
        if feedback:
            from course_utils.reports.feedback import write

            write(step.assignment, step.standing)
    if not tallies:
        name = "<assignment>" if assignments[1:] else assignments[0].name
        raise CourseError(
            f"There is nothing in {assignments[0].course.folder('submitted', '<student>', name)}. "
            "Run `optcourse import` or `nbgrader collect` first."
        )
    several = len(assignments) > 1
    return "\n\n".join(
        (f"{each.name}: " if several else "") + "\n".join(tallies[each].lines())
        for each in assignments
        if each in tallies
    )


def _change(before: Standing, now: Standing) -> str:
    """Say how a regrade has changed a student's points, and why."""
    moved = [
        f"{new.name} {_points(old.score)} → {_points(new.score)}"
        for old, new in zip(before.marks, now.marks, strict=True)
        if old.score != new.score
    ]
    if not moved or before.attention == standings.NOT_GRADED:
        return ""
    old, new = (_earned(each) for each in (before, now))
    why = _REASONS.get(before.attention, "changed limits, sources or grader")
    return f"{old:g} → {new:g}, after {why} ({', '.join(moved[:4])}{', …' if moved[4:] else ''})"


def _earned(standing: Standing) -> float:
    return round(sum(mark.score or 0 for mark in standing.marks) - standing.lateness.penalty, 2)


def _points(score: float | None) -> str:
    return "pending" if score is None else f"{score:g}"
