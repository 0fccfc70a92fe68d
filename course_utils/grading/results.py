"""What grading a submission found, as it is kept in autograded/<student>/<assignment>/."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from course_utils.course.errors import CourseError
from course_utils.course.output import save

FILE_NAME = "result.json"
PICTURES = "pictures.json"
FORMAT = 2
# Among a notebook's digests, that of the student's earlier weeks, if it lost points and uses them.
EARLIER_WEEKS = "earlier weeks"


@dataclass(frozen=True)
class Verdict:
    """The outcome of one test cell. Everything in it may be shown to the student."""

    cell: str
    exercise: str
    tested: str
    points: float
    passed: bool
    # Why it failed. A visible check's message is the diagnosis; a hidden test's holds no values.
    message: str = ""
    # The same cause without numbers or code, so that a class's mistakes can be counted.
    mistake: str = ""
    # Earlier exercises that were wrong, and were replaced by right ones for this test.
    lent: list[str] = field(default_factory=list)


@dataclass
class NotebookResult:
    """One notebook of one student."""

    name: str
    file: str = ""  # The submitted file that was graded; empty if there was none.
    unreadable: str = ""  # Why no score can be given; if set, there are no verdicts.
    verdicts: list[Verdict] = field(default_factory=list)
    answers: dict[str, str] = field(default_factory=dict)  # By cell; untouched ones are left out.
    changed: list[str] = field(default_factory=list)  # Marked by hand, and answered anew since.
    repairs: list[str] = field(default_factory=list)  # Mended without doubt: for the record.
    flags: list[str] = field(default_factory=list)  # The instructor should look.
    # Where a limit or a denial may have cost points. The student's feedback says these too.
    denials: list[str] = field(default_factory=list)
    # By written question, as Markdown: what the code under it showed when the student saved it.
    outputs: dict[str, str] = field(default_factory=dict)
    digests: dict[str, str] = field(default_factory=dict)  # Of all that a marker sees of an answer.

    @property
    def points(self) -> float:
        return sum(verdict.points for verdict in self.verdicts if verdict.passed)


@dataclass(frozen=True)
class Result:
    """One student's submission, with digests of its files and of all else that went into it."""

    submission: str
    grader: str
    notebooks: list[NotebookResult]
    format: int = FORMAT

    def save(self, folder: Path) -> None:
        save(folder / FILE_NAME, json.dumps(self, default=vars).encode())

    @classmethod
    def load(cls, folder: Path) -> Result | None:
        """Return the result kept in `folder`, or None if there is no whole one."""
        try:
            stored = json.loads((folder / FILE_NAME).read_bytes())
        except FileNotFoundError, ValueError:
            return None
        if stored["format"] > FORMAT:
            raise CourseError(f"{folder} was graded by a later release. Upgrade optcourse.")
        notebooks = [
            NotebookResult(**each | {"verdicts": [Verdict(**v) for v in each["verdicts"]]})
            for each in stored["notebooks"]
        ]
        if stored["format"] == 1:
            # Whether a changed answer still waits to be confirmed is for the gradebook to say.
            for each in notebooks:
                each.flags = [flag for flag in each.flags if "since it was marked" not in flag]
        return cls(stored["submission"], stored["grader"], notebooks, stored["format"])


def pictures(folder: Path) -> dict[str, Any]:
    """Return the pictures that the answers in `folder` refer to, as a notebook's attachments."""
    path = folder / PICTURES
    return json.loads(path.read_bytes()) if path.exists() else {}
