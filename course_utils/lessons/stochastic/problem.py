"""Notebook 7's problem: the smooth one-class SVM on 100,000 samples, at ν = 0.1 and ε = 0.5."""

from collections.abc import Callable
from functools import cache

import numpy as np

from course_utils import datasets
from course_utils.lessons.proximal import tabulated

MINIMUM = -2.834710718778844
MINIMIZER = np.array(
    [6.37359264, 1.47930015, 1.3352853, 1.10510145, 0.73723572, 0.3750679, 0.15529083]
    + [0.00310334, -0.0015839, 0.00059698, 0.00589208]
)
# A student's solver may change its x0 in place, which must not move the minimizer for later cells.
MINIMIZER.flags.writeable = False


@cache
def _objective() -> Callable[[np.ndarray], np.ndarray]:
    first, columns = np.eye(11)[0], np.insert(-datasets.fading_mean(100_000).T, 0, 1.0, axis=0)
    table = [(-9, 0, 0), (-0.5, 0, 0), (0.5, 5, 10), (9, 90, 10)]
    return tabulated.objective(1 - first, -first, columns, table)


def gap(params: np.ndarray) -> float:
    """Return F − F* at [ρ, w_1, ..., w_10]."""
    return float(_objective()(params)) - MINIMUM
