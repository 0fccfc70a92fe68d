"""Have the frames of a site's explorers drawn on all cores, unless the site has them already."""

from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from course_utils import explorers, lessons
from course_utils.authoring import handout, release
from course_utils.authoring.files import Files, digest, files_in
from course_utils.course.folder import Assignment
from course_utils.explorers.scene import Scene
from course_utils.site import frames

# Positions in one job. Setting an explorer up costs as much as twenty, so most are a single job.
_AT_A_TIME = 128


@dataclass(frozen=True)
class Film:
    """An explorer's files in `folder` of the site, and the data of its index."""

    scene: Scene
    folder: str
    data: dict[str, Any]
    files: Files


def scenes(assignment: Assignment) -> dict[str, Scene]:
    """Return the explorers that an assignment's notebooks can call, by name."""
    lessons.use(assignment.folder("source"))
    return {name: getattr(explorers, name) for name in {each.name for each in explorers.scenes()}}


class Studio:
    """Starts to draw each film when it is ordered. `order` returns a function that waits for it."""

    def __init__(self, site: Path, pool: Executor) -> None:
        self._site, self._pool = site, pool
        self._orders: dict[str, Callable[[], Film]] = {}
        drawing = {name: data for name, data in handout.student_half().items() if ".py" in name}
        self._code = drawing | {"frames": Path(frames.__file__).read_bytes()}

    def order(self, scene: Scene, assignment: Assignment) -> Callable[[], Film]:
        is_own = scene.folder.is_relative_to(assignment.folder("source").resolve())
        own = release.beside(assignment) if is_own else files_in(scene.folder)
        # The folder is named after all that the pictures depend on.
        folder = f"static/{scene.name}-{digest(self._code, own)[:10]}"
        if folder not in self._orders:
            source = frames.Source(scene.name, assignment.folder("source"))
            kept = self._kept(scene, folder)
            self._orders[folder] = (lambda: kept) if kept else self._start(scene, folder, source)
        return self._orders[folder]

    def _kept(self, scene: Scene, folder: str) -> Film | None:
        try:
            script = (self._site / folder / frames.INDEX).read_bytes()
            data = frames.read_index(script)
            files = {name: (self._site / folder / name).read_bytes() for name in _named_in(data)}
        except OSError, ValueError:
            return None
        return Film(scene, folder, data, files | {frames.INDEX: script})

    def _start(self, scene: Scene, folder: str, source: frames.Source) -> Callable[[], Film]:
        positions = scene.positions()
        jobs = [
            self._pool.submit(frames.draw, source, positions[first : first + _AT_A_TIME])
            for first in range(0, len(positions), _AT_A_TIME)
        ]

        def wait() -> Film:
            drawn = [job.result() for job in jobs]
            data = {key: value for some, _ in drawn for key, value in some.items()}
            data["frames"] = [frame for some, _ in drawn for frame in some["frames"]]
            files = {name: file for _, some in drawn for name, file in some.items()}
            return Film(scene, folder, data, files | {frames.INDEX: frames.index(data)})

        return wait


def _named_in(data: dict[str, Any]) -> set[str]:
    patches = [patch for frame in data["frames"] for patch in frame["patches"]]
    return {*data["backdrops"], *data["posters"], *(each[0] for each in data["keys"] + patches)}
