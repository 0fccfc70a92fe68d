"""What lateness costs. It is worked out on reading, since due dates and marks change."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from nbgrader.preprocessors import AssignLatePenalties

from course_utils.course.folder import Assignment


@dataclass(frozen=True)
class Lateness:
    seconds: float = 0.0
    penalties: tuple[tuple[str, float], ...] = ()  # By notebook, as the gradebook keeps them.

    @property
    def penalty(self) -> float:
        return sum(points for _, points in self.penalties)


def policy(assignment: Assignment) -> Callable[[str, float, Mapping[str, float]], Lateness]:
    """Return a function of the student, their seconds late and their points in each notebook."""
    penalties = AssignLatePenalties(config=assignment.course.config)
    penalties.init_plugin()

    def assess(student: str, seconds: float, scores: Mapping[str, float]) -> Lateness:
        ask = penalties.plugin_inst.late_submission_penalty
        taken = [
            (name, min(max(ask(student, score, seconds) or 0, 0), score))
            for name, score in (scores.items() if seconds else ())
        ]
        return Lateness(seconds, tuple(taken))

    return assess
