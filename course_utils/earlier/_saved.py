"""Find a student's saved notebooks, in one folder or in a folder a week, and read their code."""

import glob
import json
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from course_utils import needs


@dataclass(frozen=True)
class Saved:
    """A notebook as it was saved at one time."""

    path: Path
    saved_at: int
    size: int

    @property
    def name(self) -> str:
        """Its path from the working folder."""
        return os.path.relpath(self.path)


def near(folder: Path) -> Iterator[list[Saved]]:
    """Yield the notebooks in `folder`, then those around it, then those of other handouts."""
    yield _saved(_matching(folder, "*.ipynb"))
    around = [*_matching(folder, "*/*.ipynb"), *_matching(folder.parent, "*.ipynb")]
    around += _matching(folder.parent, "*/*.ipynb")
    yield _own(around, folder)
    # Unzipping often wraps a handout in one more folder, as in week1/week1/.
    tops = [folder, folder.parent, folder.parent.parent]
    halves = [half for top in tops for half in _matching(top, "*/*/course_utils")]
    halves += _matching(folder.parent.parent, "*/course_utils")
    yield _own([path for half in halves for path in _matching(half.parent, "*.ipynb")], folder)


def _matching(folder: Path, pattern: str) -> list[Path]:
    """Like `folder.glob`, but this passes over hidden folders, such as the checkpoints."""
    return [folder / name for name in sorted(glob.glob(pattern, root_dir=folder))]  # noqa: PTH207


def _saved(paths: Iterable[Path]) -> list[Saved]:
    found = []
    for path in paths:
        with suppress(OSError):
            status = path.stat()
            found.append(Saved(path, status.st_mtime_ns, status.st_size))
    return found


def _own(paths: Iterable[Path], folder: Path) -> list[Saved]:
    """Keep the course's notebooks that this user owns: a folder nearby may be someone else's."""
    return [
        each
        for each in _saved(path for path in paths if path.parent != folder)
        if each.path.stat().st_uid == folder.stat().st_uid and _is_of_the_course(each)
    ]


@lru_cache(maxsize=1024)
def _is_of_the_course(notebook: Saved) -> bool:
    return any("course_utils" in cell for cell in _cells(notebook.path))


def _cells(path: Path) -> list[str]:
    try:
        if path.suffix == ".py":
            return [path.read_text(encoding="utf-8-sig")]
        cells = json.loads(path.read_bytes())["cells"]
        return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except (OSError, ValueError, KeyError, TypeError, RecursionError):
        return []


@lru_cache(maxsize=64)
def script_of(notebook: Saved) -> tuple[needs.Statement, ...]:
    """Return a notebook's statements, with those of a file that it `%run`s in that line's place."""

    def cells_of(name: str) -> list[str]:
        return _cells(notebook.path.parent / name) or _cells(notebook.path.parent / f"{name}.py")

    cells = _cells(notebook.path)
    return tuple(statement for cell in cells for statement in needs.spelt_out(cell, cells_of))
