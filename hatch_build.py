"""Put the course into the wheel, so that `lab` and `init` work without a checkout."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

STEPS = "source", "release", "solutions"


class BundleCourse(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # That reads the checkout itself, and a copy would go stale.
            return
        root = Path(self.root)
        for pattern in (*(f"{step}/*/*.ipynb" for step in STEPS), "nbgrader_config.py"):
            for path in root.glob(pattern):
                inside = f"course_utils/authoring/bundled/{path.relative_to(root).as_posix()}"
                build_data["force_include"][str(path)] = inside
