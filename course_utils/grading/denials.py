"""What a student's own kernel allows and the grader does not, told from an error's words."""

import re
from functools import cache, lru_cache
from pathlib import Path

import course_utils
from course_utils.sandbox.wire import BORROWED, SKIPPED
from course_utils.submissions.recognition import telling_lines

_REASONS = {
    re.escape(BORROWED): "uses one of the course's own solutions, which graded code cannot",
    SKIPPED: "may need a shell command, which graded code cannot run",
    "UsageError": "may need a magic command that the grader does not have",
    "No module named": "imports a module that was neither handed in nor is installed here",
    "Operation not permitted|name resolution|service not known|URLError|ConnectionError|gaierror": (
        "uses the network or another process, which graded code cannot"
    ),
    "PermissionError": "opens a file outside the submitted folder, which graded code cannot",
    "FileNotFoundError|File .* not found": "opens a file that was not handed in",
    "MemoryError|can't start new thread": "needs more memory than the grader allows",
    "File too large|Too many open files": "writes more to files than the grader allows",
}


def why_denied(error: str, code: str) -> str:
    """Return the end of a sentence on the denial behind an error, or nothing if there is none.

    An error may quote a hidden input, so no word is taken from it that `code` does not hold.
    """
    if (missing := re.search(r"No module named '(\w{1,50})", error)) and missing[1] in code:
        return f"imports {missing[1]}, which was neither handed in nor is installed here"
    return next((why for words, why in _REASONS.items() if re.search(words, error)), "")


@lru_cache(maxsize=512)
def is_borrowed(code: str) -> bool:
    """Say whether a file or a statement is, for the most part, a copy of the provided solver."""
    if code.count("\n") < 8:
        return False
    lines = telling_lines(code)
    shared = len(lines & _solver())
    return shared >= 8 and shared > min(len(lines), len(_solver())) / 2


@cache
def _solver() -> frozenset[str]:
    path = Path(course_utils.__file__).with_name(f"{course_utils.PROVIDED_SOLVER}.py")
    return telling_lines(path.read_text(encoding="utf-8"))
