"""Find lessons. A lesson is a folder with one notebook's checks, explorers, figures and recordings.

The shipped ones are here. An author's own are in `lessons/` beside their notebook.
"""

import importlib
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any


def use(folder: Path) -> None:
    """Find the lessons beside the notebooks in `folder` too."""
    if (own := str(folder.resolve() / "lessons")) not in __path__:
        __path__.append(own)


def modules(part: str) -> Iterator[ModuleType]:
    """Yield the module `part`, such as "explorers", of each lesson that has one."""
    for folder in __path__:
        for path in sorted(Path(folder).glob(f"*/{part}.py")):
            yield importlib.import_module(f"{__name__}.{path.parent.name}.{part}")


def find(part: str, name: str) -> Any:
    """Return the function `name` that some lesson defines in its module `part`."""
    for module in () if name.startswith("_") else modules(part):
        if getattr(found := getattr(module, name, None), "__module__", "") == module.__name__:
            return found
    raise AttributeError(f"No lesson has {name} among its {part}.")
