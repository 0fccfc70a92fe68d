"""What right answers return for the explorers' inputs. `optcourse build` makes it."""

from functools import cache
from pathlib import Path

import numpy as np


@cache
def load(file: Path) -> dict[str, np.ndarray]:
    """Return the arrays of one recording."""
    with np.load(file) as arrays:
        return dict(arrays)
