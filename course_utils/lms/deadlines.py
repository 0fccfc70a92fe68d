"""`optcourse due`: a due date, and the time zone of the assignment's times that state none.

Blackboard and Brightspace give the local time alone, which nbgrader would take for UTC. So the zone
is written into timestamp.txt, whether the work or the due date comes first.
"""

import json
import re
from contextlib import suppress
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from course_utils.course.errors import CourseError
from course_utils.course.folder import Assignment, Course
from course_utils.course.output import save
from course_utils.grading import gradebook
from course_utils.submissions.identity import TIMESTAMP, text_in

FILE_NAME = "time_zones.json"
NEXT = "Run `optcourse grade` if work has been imported already."
LOCAL_TIME = re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d(:\d\d(\.\d+)?)?")


def set_due(assignment: Assignment, time: str, zone: str | None) -> str:
    """Set the due date to a local time. The zone is by default the one that was last given."""
    zones = _zones(assignment.course)
    earlier = zones.pop(assignment.name, "")
    zone = zone or earlier or next(reversed(zones.values()), "")
    # Gradescope and the exchange write "UTC". Under another name, ours can be corrected later.
    zone = "Etc/UTC" if zone == "UTC" else zone
    due = _moment(time, zone)
    with gradebook.opened(assignment.course) as book:
        in_utc = due.astimezone(UTC).replace(tzinfo=None)
        book.update_or_create_assignment(assignment.name, duedate=in_utc)
    _write_zone(assignment, zone, earlier)
    save(assignment.course.root / FILE_NAME, json.dumps(zones | {assignment.name: zone}).encode())
    return f"{assignment.name} is due on {due:%A, %Y-%m-%d at %H:%M:%S} in {zone}.\n{NEXT}"


def add_zone(assignment: Assignment) -> bool:
    """Give the assignment's zone to the times that have none, and say whether it has one."""
    if zone := _zones(assignment.course).get(assignment.name, ""):
        _write_zone(assignment, zone)
    return bool(zone)


def _moment(time: str, zone: str) -> datetime:
    try:
        place = ZoneInfo(zone)
    except KeyError, ValueError, OSError:
        raise CourseError(
            "Pass --zone with the time zone that your LMS shows, such as America/New_York."
        ) from None
    # Work handed in at 23:59:30 meets a due date of 23:59.
    whole = f"{time}:59" if time.count(":") == 1 else time
    with suppress(ValueError):
        if LOCAL_TIME.fullmatch(time):
            return datetime.fromisoformat(whole).replace(tzinfo=place)
    raise CourseError(f'"{time}" is not a date and a time, as in "2027-03-08 23:59".')


def _write_zone(assignment: Assignment, zone: str, earlier: str = "") -> None:
    for student in assignment.students():
        folder = assignment.folder("submitted", student)
        time = text_in(folder, TIMESTAMP)
        local = time.removesuffix(f" {earlier}")
        if LOCAL_TIME.fullmatch(local) and time != f"{local} {zone}":
            save(folder / TIMESTAMP, f"{local} {zone}".encode())


def _zones(course: Course) -> dict[str, str]:
    path = course.root / FILE_NAME
    try:
        return dict(json.loads(path.read_bytes())) if path.is_file() else {}
    except ValueError, TypeError:
        raise CourseError(f"{path} is damaged. Delete it, and set the due dates again.") from None
