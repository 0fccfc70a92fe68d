"""Live sliders over the student's own functions. docs/explorers.md says how to write one.

Each explorer shows the expected result, from a recording, and draws over it whatever the functions
that it is handed can already compute. A lesson describes its explorers as `Scene`s; `live` is the
one mechanism that runs them. The grader imports this package too, so matplotlib and ipywidgets are
imported only when something is drawn.
"""

from dataclasses import replace
from pathlib import Path
from types import ModuleType

from course_utils import lessons
from course_utils.explorers.answers import Answers
from course_utils.explorers.scene import Arrays, Comparison, Panel, Scene, Slider, Update, evenly

__all__ = ["Answers", "Arrays", "Comparison", "Panel", "Scene", "Slider", "Update", "evenly"]


def __getattr__(name: str) -> Scene:
    if name.startswith("_") or Path(__file__).with_name(f"{name}.py").exists():
        raise AttributeError(name)  # Such as a module of this package that is yet to be imported.
    known = {scene.name: scene for scene in reversed(scenes())}
    if name not in known:
        raise AttributeError(f"There is no explorer {name}. There are: {', '.join(sorted(known))}.")
    return known[name]


def scenes_in(module: ModuleType) -> list[Scene]:
    """Return the scenes of one lesson's explorers.py, each named after its variable."""
    folder = Path(str(module.__file__)).parent
    return [
        replace(value, name=name, folder=folder)
        for name, value in vars(module).items()
        if isinstance(value, Scene)
    ]


def scenes() -> list[Scene]:
    """Return the scenes of all lessons. An author's own comes first, and hides a shipped one."""
    return [scene for module in lessons.modules("explorers") for scene in scenes_in(module)]
