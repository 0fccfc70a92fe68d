"""The notebooks in solutions/. Running one is the build's slowest step, so only new code is run."""

import json
import re
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any

import nbformat

from course_utils import needs
from course_utils.authoring import editions, execution, shipped
from course_utils.authoring.cells import code_in
from course_utils.authoring.files import Files, digest, files_in, write_files
from course_utils.authoring.stamps import Job
from course_utils.course.folder import Assignment
from course_utils.course.notebook import Notebook


@dataclass(frozen=True)
class Run:
    """One notebook with its solutions, and all that its outputs depend on."""

    assignment: Assignment
    notebook: Notebook
    beside: Files

    def job(self, package: Files) -> Job:
        """Return the job that leaves the outputs in `kept`."""
        inputs = digest(package, {"code": _code(self._solved).encode()}, self._read, self._borrowed)
        return Job(f"outputs of {self._name}", inputs, lambda: {self.kept: self._outputs()})

    @property
    def kept(self) -> Path:
        return self.assignment.course.root / ".build_cache" / f"{self._name}.outputs"

    def finished(self, outputs: bytes) -> bytes:
        """Return the solved notebook as it now reads, with these outputs."""
        for cell, ran in zip(_running(self._solved), json.loads(outputs), strict=True):
            cell.update(nbformat.from_dict(ran))
        return editions.as_bytes(self._solved)

    @property
    def _name(self) -> str:
        return f"{self.assignment.name}/{self.notebook.name}.ipynb"

    @cached_property
    def _solved(self) -> Any:
        return editions.solved(self.notebook, self.assignment.course.config)

    @property
    def _read(self) -> Files:
        """The files beside the notebook, without the other notebooks' recordings."""
        others = {f"lessons/{n.name}.json" for n in self.assignment.notebooks if n != self.notebook}
        return {name: data for name, data in self.beside.items() if name not in others}

    @cached_property
    def _wanted(self) -> list[str]:
        """The names that the notebook takes from `earlier`."""
        code = "\n".join(cell.source for cell in _running(self._solved))
        found = re.findall(r"\bearlier(?:\.| import )(\([^)]*|\w+(?:, \w+)*)", code)
        return re.findall(r"\w+", " ".join(found))

    @cached_property
    def _around(self) -> Files:
        """What `earlier` may need: every assignment, and the shipped notebooks that none has."""
        if not any("earlier" in cell.source for cell in _running(self._solved)):
            return {}
        files = {
            f"{each.name}/{name}": data
            for each in self.assignment.course.assignments
            for name, data in files_in(each.folder("source")).items()
        }
        names = {Path(name).name for name in files}
        return files | {f"not-in-this-course/{n}": d for n, d in _shipped() if n not in names}

    @cached_property
    def _borrowed(self) -> Files:
        """The statements that `earlier` will run, and the data files beside their notebooks."""
        lent = _defining(self._wanted, self._around)
        folders = {name.partition("/")[0] for name in lent}
        return {PurePosixPath(name).name: code for name, code in lent.items()} | {
            name: data
            for name, data in self._around.items()
            if name.partition("/")[0] in folders and not re.search(r"/lessons/|\.ipynb$", name)
        }

    def _outputs(self) -> bytes:
        ran = self._as_shipped() or self._executed()
        fields = ("outputs", "execution_count")
        return json.dumps([{key: cell[key] for key in fields} for cell in _running(ran)]).encode()

    def _as_shipped(self) -> Any:
        """Return the package's own solved notebook, if a run would only repeat it."""
        if self.assignment.course.root == shipped.ROOT or self._read:
            return None
        for path in shipped.ROOT.glob("solutions/*/*.ipynb"):
            if path.stem == self.notebook.name:
                ran = nbformat.read(path, as_version=4)
                lent = _defining(self._wanted, dict(_shipped()))
                return ran if (_code(ran), lent) == (_code(self._solved), self._borrowed) else None
        return None

    def _executed(self) -> Any:
        beside = {f"{self.assignment.name}/{name}": data for name, data in self.beside.items()}
        files = self._around | beside | {self._name: editions.as_bytes(self._solved)}
        with tempfile.TemporaryDirectory() as temporary:
            # Two folders deep, so that `earlier` sees nothing else nearby.
            write_files(folder := Path(temporary, "course"), files)
            return execution.executed(folder / self._name)


def _running(notebook: Any) -> list[Any]:
    return [cell for cell in notebook.cells if cell.cell_type == "code" and cell.source.strip()]


def _code(notebook: Any) -> str:
    return json.dumps([(cell.source, cell.metadata.get("tags")) for cell in _running(notebook)])


def _shipped() -> Iterator[tuple[str, bytes]]:
    return ((p.name, p.read_bytes()) for p in shipped.notebooks(shipped.CORE, shipped.FURTHER))


def _defining(names: list[str], files: Files) -> Files:
    """Return the code that `names` need, from each of the notebooks that has any."""
    if not names:
        return {}
    found = {}
    for file, data in files.items():
        cells = code_in(data) if file.endswith(".ipynb") else []
        script = [statement for cell in cells for statement in needs.statements(cell)]
        if places := needs.needed(script, names):
            found[file] = "\n".join(script[place].text for place in places).encode()
    return found
