"""What the build has recorded for each notebook, and which notebook a namespace belongs to.

A recording is `lessons/<notebook>.json`. It holds inputs, results and sentences, and no solution.
"""

import inspect
import json
import os
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np

from course_utils import lessons
from course_utils.checks.examples import Example, Parts
from course_utils.checks.probes import Exercise, Probe

# A few numbers that stand for many: their count, and a weighted sum. None stands for an error.
Digest = list[float] | None


class Likelihood(IntEnum):
    """Of the mistakes that fit an answer, only the likeliest are named."""

    NAMED = 0  # A slip that the author has described.
    COMMON = 1
    REMOTE = 2


@dataclass(frozen=True)
class Mistake:
    """What a known wrong function gives, where it differs, by the place of the probe or example."""

    sentence: str
    likelihood: Likelihood
    digests: dict[str, Digest]


@dataclass(frozen=True)
class Setting:
    """The solution's results on the examples, with one argument changed by `trials.setting`."""

    argument: str
    value: Any
    results: list[Parts | None]


@dataclass(frozen=True)
class Recorded:
    """One exercise. Without `parameters`, it has no check but its author's own assertions."""

    name: str
    home: Path
    docstring: int = 0  # Its checksum, which tells exercises of the same name apart.
    module: str = ""  # The file with its probes, such as descent/checks.py.
    made_from: int = 0  # A checksum of all that was measured, so that it is measured only once.
    parameters: str | None = None
    examples: list[Example] = field(default_factory=list)
    results: list[Parts] = field(default_factory=list)
    measures: list[list[float]] = field(default_factory=list)  # For each probe.
    calls: list[list[Parts | None]] = field(default_factory=list)  # Each probe's, where small.
    survey: list[Digest] = field(default_factory=list)
    settings: list[Setting] = field(default_factory=list)
    mistakes: list[Mistake] = field(default_factory=list)

    @cached_property
    def signature(self) -> inspect.Signature:
        return inspect.signature(eval(f"lambda {self.parameters}: None"))

    @cached_property
    def exercise(self) -> Exercise:
        declared = lessons.load(self.home / self.module).EXERCISES if self.module else []
        return next((each for each in declared if each.name == self.name), Exercise(self.name))

    @cached_property
    def probes(self) -> list[Probe]:
        return [probe for probe in self.exercise.probes if isinstance(probe, Probe)]

    @property
    def is_challenge(self) -> bool:
        return self.module.endswith("/challenge.py")


Notebook = dict[str, Recorded]


def checksum(function: Any) -> int:
    docstring = getattr(function, "__doc__", None)
    return zlib.crc32("".join(str(docstring).split()).encode(errors="replace"))


@cache
def _weights(count: int) -> np.ndarray:
    return 1.5 + np.sin(np.arange(count) ** 2 + 1.0)


def digest(numbers: np.ndarray | None) -> Digest:
    with np.errstate(all="ignore"):
        return None if numbers is None else [len(numbers), float(numbers @ _weights(len(numbers)))]


def fits(numbers: np.ndarray | None, known: Digest, atol: float) -> bool:
    """Say whether `known` is the digest of numbers like these."""
    if numbers is None or known is None:
        return numbers is None and known is None
    if len(numbers) != known[0]:
        return False
    if not np.isfinite(numbers).all():
        return str(digest(numbers)) == str(known)
    total = numbers @ _weights(len(numbers))
    return bool(abs(total - known[1]) <= (atol + 1e-7 * np.abs(numbers)) @ _weights(len(numbers)))


def parse(name: str, entry: dict[str, Any], home: Path, setup: str) -> Recorded:
    if "shipped" in entry:  # By reference, so that it improves with the package.
        return shipped()[entry["shipped"]][name]
    lists: dict[str, Any] = {
        "examples": [Example(name, setup=setup, **each) for each in entry.get("examples", [])],
        "settings": [Setting(*each) for each in entry.get("settings", [])],
        "mistakes": [Mistake(*each) for each in entry.get("mistakes", [])],
    }
    return Recorded(name, home, **entry | lists)


@cache
def _read(home: Path, file: str, saved_at: int) -> Notebook:
    try:
        stored = json.loads((home / file).read_bytes())
        entries = stored["exercises"].items()
        return {name: parse(name, entry, home, stored["setup"]) for name, entry in entries}
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return {}  # Not a recording. A check that it lacks says what to do.


def _in(home: Path) -> dict[str, Notebook]:
    # Every check comes here, and pathlib would take ten times as long.
    try:
        with os.scandir(home) as entries:
            files = [each for each in entries if each.name.endswith(".json") and each.is_file()]
    except OSError:
        return {}
    saved = sorted((file.name, file.stat().st_mtime_ns) for file in files)
    return {name.removesuffix(".json"): _read(home, name, time) for name, time in saved}


def shipped() -> dict[str, Notebook]:
    return _in(lessons.SHIPPED)


def notebooks() -> dict[str, Notebook]:
    """Return the recordings by their notebooks' names, an author's own first."""
    own = _in(lessons.own) if lessons.own else {}
    return own | {name: each for name, each in shipped().items() if name not in own}


def notebook_of(
    namespace: Mapping[str, Any], name: str = "", among: dict[str, Notebook] | None = None
) -> Notebook:
    """Return the notebook that these globals are most like, of those with the exercise `name`."""

    def likeness(notebook: Notebook) -> tuple[int, int]:
        defined = [each for each in notebook.values() if each.name in namespace]
        return len(defined), sum(checksum(namespace[e.name]) == e.docstring for e in defined)

    found = [each for each in (among or notebooks()).values() if not name or name in each]
    return found[0] if len(found) == 1 else max(found, key=likeness, default={})
