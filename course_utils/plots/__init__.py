"""The course's still figures: arrays in, a picture out.

Those that several notebooks use are here. Any other `plots.<name>` is found in a lesson's
`figures.py`. Matplotlib is imported when the first figure is made, because the grader imports this
package for every notebook and draws nothing.
"""

from pathlib import Path
from typing import Any

from course_utils import lessons
from course_utils.plots.digits import detector, images, roc
from course_utils.plots.lines import curves, panels
from course_utils.plots.picture import Picture

__all__ = ["Picture", "curves", "detector", "images", "panels", "roc"]


def __getattr__(name: str) -> Any:
    if Path(__file__).with_name(f"{name}.py").exists():
        raise AttributeError(name)  # A module of this package, which is yet to be imported.
    return lessons.find("figures", name)
