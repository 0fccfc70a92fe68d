"""Remember what each built file was made from, so that a build repeats only what has changed."""

import json
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from course_utils.authoring.files import digest
from course_utils.course.output import save

Built = dict[Path, bytes]


@dataclass(frozen=True)
class Job:
    """A slow step of the build."""

    name: str
    inputs: str  # A digest of all that it reads.
    make: Callable[[], Built]


class Stamps:
    """For each job, a fingerprint of its inputs and of the files that it left. Safe to delete."""

    def __init__(self, root: Path) -> None:
        self._root, self._file = root, root / ".build_cache" / "stamps.json"
        self._noted: dict[str, tuple[str, list[str]]] = {}
        try:
            self._stamps = json.loads(self._file.read_bytes())
        except FileNotFoundError, ValueError:
            self._stamps = {}

    def _stamp(self, inputs: str, names: list[str]) -> str:
        paths = {name: self._root / name for name in names}
        return inputs + digest({n: path.read_bytes() for n, path in paths.items() if path.exists()})

    def run(self, job: Job) -> Built:
        """Return what a job makes: its files as they are, if nothing has changed since it ran."""
        stamp, names = self._stamps.get(job.name, ("", []))
        if stamp == self._stamp(job.inputs, names):
            paths = [Path(os.path.normpath(self._root / name)) for name in names]
            return {path: path.read_bytes() for path in paths}
        made = job.make()
        self._noted[job.name] = job.inputs, [os.path.relpath(path, self._root) for path in made]
        return made

    def save(self) -> None:
        """Stamp the jobs that ran, once their files are in place."""
        for job, (inputs, names) in self._noted.items():
            self._stamps[job] = self._stamp(inputs, names), names
        self._file.parent.mkdir(exist_ok=True)
        save(self._file.with_name(".gitignore"), b"*\n")
        save(self._file, json.dumps(self._stamps).encode())
