"""Remember what each built file was made from, so that a build repeats only what has changed."""

import hashlib
import json
import os
from collections.abc import Mapping
from pathlib import Path

from course_utils.course.output import save


def digest(*folders: Mapping[str, bytes]) -> str:
    """Return a fingerprint of some files' names and contents."""
    parts = [{name: hashlib.sha256(data).hexdigest() for name, data in f.items()} for f in folders]
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


class Stamps:
    """For each job, a fingerprint of its inputs and of the files that it left. Safe to delete."""

    def __init__(self, root: Path) -> None:
        self._root, self._file = root, root / ".build_cache" / "stamps.json"
        self._noted: dict[str, tuple[str, list[str]]] = {}
        try:
            self._stamps = json.loads(self._file.read_bytes())
        except (FileNotFoundError, ValueError):
            self._stamps = {}

    def _stamp(self, inputs: str, names: list[str]) -> str:
        paths = {name: self._root / name for name in names}
        return inputs + digest({n: path.read_bytes() for n, path in paths.items() if path.exists()})

    def kept(self, job: str, inputs: str) -> dict[Path, bytes]:
        """Return the files that `job` made from these inputs, if they are still as it left them."""
        stamp, names = self._stamps.get(job, ("", []))
        if stamp != self._stamp(inputs, names):
            return {}
        return {self._root / name: (self._root / name).read_bytes() for name in names}

    def note(self, job: str, inputs: str, made: Mapping[Path, bytes]) -> None:
        self._noted[job] = inputs, [Path(os.path.relpath(p, self._root)).as_posix() for p in made]

    def save(self) -> None:
        """Stamp the jobs that were noted, once their files are in place."""
        for job, (inputs, names) in self._noted.items():
            self._stamps[job] = self._stamp(inputs, names), names
        self._file.parent.mkdir(exist_ok=True)
        save(self._file.with_name(".gitignore"), b"*\n")
        save(self._file, json.dumps(self._stamps).encode())
