"""Live sliders over the student's own functions.

Each explorer shows the expected result, from a recording, and draws over it whatever the functions
that it is handed can already compute. A lesson describes its explorers as `Scene`s; `live` is the
one mechanism that runs them.
"""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from course_utils import lessons
from course_utils.explorers.scene import Arrays, Scene


def __getattr__(name: str) -> Any:
    if Path(__file__).with_name(f"{name}.py").exists():
        raise AttributeError(name)  # A module of this package, which is yet to be imported.
    return lessons.find("explorers", name)


def scenes() -> list[Scene]:
    """Return the scenes of all lessons."""
    values = [value for module in lessons.modules("explorers") for value in vars(module).values()]
    return [value for value in values if isinstance(value, Scene)]


def recordings(functions: Mapping[str, Callable]) -> dict[Path, Arrays]:
    """Return what right answers give at every slider position, by the file that keeps it."""
    return {scene.file: scene.record(functions) for scene in scenes()}
