"""Find lessons. A lesson is a folder with one notebook's checks, explorers and figures.

The shipped ones are here. An author's own are in `lessons/` beside their notebook, and come first.
"""

import importlib
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

SHIPPED = Path(__file__).resolve().parent
own: Path | None = None


def use(folder: Path) -> None:
    """Find the lessons beside the notebooks in `folder` too, and no longer those of another."""
    global own
    own = folder.resolve() / "lessons"


def homes() -> list[Path]:
    """Return the folders that hold lessons and their notebooks' recordings."""
    return [own, SHIPPED] if own else [SHIPPED]


def load(path: Path) -> ModuleType:
    """Import the file `<home>/<lesson>/<part>.py`."""
    home, package = path.parents[1], __name__
    if home != SHIPPED:
        # Each home is a package of its own, so that lessons of the same name stay apart.
        package += f"._{zlib.crc32(bytes(home)):08x}"
        sys.modules.setdefault(package, ModuleType(package)).__path__ = [str(home)]
    return importlib.import_module(f"{package}.{path.parent.name}.{path.stem}")


def modules(part: str) -> Iterator[ModuleType]:
    """Yield the module `part`, such as "explorers", of each lesson that has one."""
    for home in homes():
        yield from map(load, sorted(home.glob(f"*/{part}.py")))


def find(part: str, name: str) -> Any:
    """Return the function `name` that some lesson defines in its module `part`."""
    for module in () if name.startswith("_") else modules(part):
        if getattr(found := getattr(module, name, None), "__module__", "") == module.__name__:
            return found
    raise AttributeError(f"No lesson has {name} among its {part}.")
