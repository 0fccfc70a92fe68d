"""What lateness costs. It is worked out on reading, since due dates and marks change."""

import math
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from nbgrader.plugins import LateSubmissionPlugin
from nbgrader.preprocessors import AssignLatePenalties
from traitlets import Float, TraitError
from traitlets.config import Configurable

from course_utils.course.errors import CourseError
from course_utils.course.folder import Assignment, Course
from course_utils.course.output import counted
from course_utils.course.settings import CONFIG, read_section
from course_utils.submissions import allowances
from course_utils.submissions.allowances import Allowance
from course_utils.submissions.identity import identity_in

HOUR, DAY = 3600, 86400

Scores = Mapping[str, float]  # A student's points in each notebook.
Plugin = Callable[[str, float, float], float | None]


class LateWork(Configurable):
    """The penalty for late work, in percent of the assignment's maximum."""

    percent_per_day = Float(0, min=0, max=100, help="For each day begun.").tag(config=True)
    grace_hours = Float(0, min=0, help="The first day begins after these.").tag(config=True)
    cap_percent = Float(100, min=0, max=100, help="The most that is taken.").tag(config=True)
    flat_percent = Float(0, min=0, max=100, help="Where only a late mark is known.").tag(
        config=True
    )


@dataclass(frozen=True)
class Lateness:
    seconds: float = 0.0  # After any extension; 0 if on time or not known.
    penalties: tuple[tuple[str, float], ...] = ()  # By notebook, as the gradebook keeps them.
    late: bool | None = None  # None where neither the LMS nor a missed due date says.
    arithmetic: str = ""  # For the student: how late, and what that cost.
    excused: bool = False

    @property
    def penalty(self) -> float:
        return sum(points for _, points in self.penalties)


def policy(assignment: Assignment) -> Callable[[str, float, Scores], Lateness]:
    """Return a function of the student, nbgrader's `total_seconds_late` and their scores."""
    rules, plugin = _settings(assignment.course)
    allowed, extended = allowances.read(assignment), allowances.extended(assignment)
    maximum = sum(cell.points for notebook in assignment.notebooks for cell in notebook.cells)

    def assess(student: str, seconds: float, scores: Scores) -> Lateness:
        allowance = allowed.get(student, Allowance())
        if allowance.excused:
            return Lateness(arithmetic="Excused from this assignment.", excused=True)
        who = identity_in(assignment.folder("submitted", student), student)
        seconds = seconds if who.seconds_late is None else who.seconds_late
        if not seconds and not who.late:
            return Lateness(late=who.late)

        said = f"Handed in {duration(seconds)} late" if seconds else "Marked late"
        # An extension for one member is the team's.
        of_members = [days for other, days in extended if who.has_member(other)]
        extension = max([allowance.days, *of_members]) * DAY
        if extension:
            if extension >= seconds:
                return Lateness(late=False, arithmetic=f"{said}, which the extension covers.")
            seconds -= extension
            said = f"Handed in {duration(seconds)} after the extension of {duration(extension)}"
        if seconds and plugin:
            return _by_plugin(plugin, student, seconds, scores, said)
        percent, reason = _percent(rules, seconds)
        found = _deduct(percent, maximum, scores, said + reason)
        return replace(found, seconds=seconds)

    return assess


def needs_times(course: Course) -> bool:
    """Say whether the course has a penalty that depends on when work was handed in."""
    rules, plugin = _settings(course)
    return bool(rules.percent_per_day or plugin)


def has_penalty(course: Course) -> bool:
    return needs_times(course) or bool(read_section(LateWork, course.config).flat_percent)


def duration(seconds: float) -> str:
    """Return a length of time in words, rounded up to a minute."""
    hours, minutes = divmod(math.ceil(seconds / 60), 60)
    parts = {"day": hours // 24, "hour": hours % 24, "minute": minutes}
    return " ".join(counted(number, unit) for unit, number in parts.items() if number)


def _percent(rules: LateWork, seconds: float) -> tuple[float, str]:
    """Return the penalty, and its reason as the middle of a sentence."""
    grace = rules.grace_hours * HOUR
    if 0 < seconds <= grace:
        return 0, f", within the grace period of {duration(grace)}"
    if seconds and rules.percent_per_day:
        days = math.ceil((seconds - grace) / DAY)
        percent = days * rules.percent_per_day
        after = f" after the grace period of {duration(grace)}" if grace else ""
        reason = (
            f": {counted(days, 'day')} begun{after} × {rules.percent_per_day:g}% = {percent:g}%"
        )
    else:
        percent = rules.flat_percent
        reason = f": a flat {percent:g}%" if percent else ""
    if percent > rules.cap_percent:
        return rules.cap_percent, f"{reason}, capped at {rules.cap_percent:g}%"
    return percent, reason


def _deduct(percent: float, maximum: float, scores: Scores, said: str) -> Lateness:
    if not percent:
        return Lateness(late=True, arithmetic=f"{said}. Nothing is taken off.")
    due, earned = percent * maximum / 100, sum(scores.values())
    said += f". {percent:g}% of {maximum:g} points is {round(due, 2):g}"
    said += ", which is taken off." if due <= earned else ", which leaves no points."
    share = min(due / earned, 1) if earned > 0 else 0
    penalties = tuple((name, score * share) for name, score in scores.items())
    return Lateness(penalties=penalties, late=True, arithmetic=said)


def _by_plugin(plugin: Plugin, student: str, seconds: float, scores: Scores, said: str) -> Lateness:
    try:
        taken = {
            name: min(max(plugin(student, score, seconds) or 0, 0), score)
            for name, score in scores.items()
        }
    except Exception as error:
        raise CourseError(f"The late plugin fails for {student} with {error!r}.") from None
    cost = f"{round(sum(taken.values()), 2):g} of {round(sum(scores.values()), 2):g} points"
    return Lateness(seconds, tuple(taken.items()), True, f"{said}, which costs {cost}.")


def _settings(course: Course) -> tuple[LateWork, Plugin | None]:
    """Return our settings, and nbgrader's plugin if the course has set one that takes points."""
    rules = read_section(LateWork, course.config)
    sys.path.insert(0, str(course.root))  # nbgrader finds a plugin that lies there.
    try:
        step = AssignLatePenalties(config=course.config)
        step.init_plugin()
    except (ImportError, SyntaxError, TraitError) as error:
        raise CourseError(f"The late plugin in {CONFIG} cannot be loaded: {error}") from None
    finally:
        sys.path.remove(str(course.root))
    plugin = step.plugin_inst
    if type(plugin) is LateSubmissionPlugin and plugin.penalty_method == "none":
        return rules, None
    if rules.percent_per_day or rules.grace_hours or rules.cap_percent < 100:
        raise CourseError(
            f"{CONFIG} sets both nbgrader's late plugin and a penalty by the day in c.LateWork. "
            "Remove one of them."
        )
    return rules, plugin.late_submission_penalty
