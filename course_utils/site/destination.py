"""The folder that a site is written to, which may hold other people's files as well."""

import json
import os
from collections.abc import Collection
from pathlib import Path

from course_utils.course.errors import CourseError
from course_utils.course.folder import Course
from course_utils.course.output import save

LIST = ".optcourse-site.json"
STEPS = ("source", "release", "solutions", "submitted", "autograded", "feedback")


class Destination:
    """A list in the folder names the files that are ours. No other is replaced or removed."""

    def __init__(self, folder: Path, course: Course) -> None:
        self.folder = folder
        _keep_apart(folder, course)
        try:
            self._ours = set(map(str, json.loads((folder / LIST).read_bytes())))
        except FileNotFoundError:
            self._ours = set()
        except ValueError, TypeError:
            raise CourseError(
                f"{folder / LIST}, the list of the site's files, is damaged. Restore it, or write "
                "the site to a new folder."
            ) from None

    def claim(self, names: Collection[str]) -> None:
        """List these files before they are written, so that an interrupted build can go on."""
        for name in sorted(set(names) - self._ours):
            if os.path.lexists(self.folder / name):
                raise CourseError(
                    f"{self.folder / name} is in the way, and `optcourse site` did not write it. "
                    f"Move it, or use a folder of its own, such as -o {self.folder / 'course'}."
                )
        self._list(self._ours | set(names))

    def keep_only(self, names: Collection[str]) -> None:
        """Remove our other files, such as those of a week that is no longer asked for."""
        root = self.folder.resolve()
        for name in self._ours - set(names):
            path = (root / name).parent.resolve() / Path(name).name
            if path.is_file() and path.is_relative_to(root):
                path.unlink()
                while (path := path.parent) != root and not any(path.iterdir()):
                    path.rmdir()
        self._list(set(names))

    def _list(self, names: set[str]) -> None:
        self._ours = names
        self.folder.mkdir(parents=True, exist_ok=True)
        save(self.folder / LIST, json.dumps(sorted(names), indent=0).encode())


def _keep_apart(folder: Path, course: Course) -> None:
    """Refuse a folder whose upload would publish solutions or students' work."""
    if folder.exists() and not folder.is_dir():
        raise CourseError(f"{folder} is a file. Give -o a folder, which need not exist yet.")
    site = folder.resolve()
    for step in STEPS:
        private = (course.root / getattr(course.directory, f"{step}_directory", step)).resolve()
        if private.is_relative_to(site) or site.is_relative_to(private):
            raise CourseError(
                f"A site is public, so it must lie apart from {private}. "
                "Give it a folder of its own, such as -o public."
            )
