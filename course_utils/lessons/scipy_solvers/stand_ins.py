"""Notebook 5's three small problems, for a student who has not done notebook 2.

Each is given by numbers alone, and so answers none of that notebook's exercises.
"""

from collections.abc import Callable

import numpy as np

from course_utils import datasets
from course_utils.guard import NotStarted
from course_utils.lessons.proximal import tabulated

_H = 1e-6
# The data, ν and ε, and then the cost's value and slope at the bend's end, and its value at 9.
_PROBLEMS: list[tuple[Callable[[], np.ndarray], float, float, tuple[float, float, float]]] = [
    (lambda: datasets.classic()[0], 1.0, 0.5, (0.5, 1, 9)),
    (datasets.cloud, 0.21, 0.01, (1 / 21, 100 / 21, 300 / 7)),
    (datasets.fading_mean, 0.1, 0.1, (1, 10, 90)),
]


def stand_in(
    X: np.ndarray, nu: float, epsilon: float, missing: NotStarted
) -> tuple[Callable[[np.ndarray], float], Callable[[np.ndarray], np.ndarray]]:
    """Return F and its gradient, and say so. For any other problem, raise `missing`."""
    known = [
        numbers
        for data, *settings, numbers in _PROBLEMS
        if settings == [nu, epsilon] and np.array_equal(data(), X)
    ]
    if not known:
        raise missing
    print(f"A provided F stands in for yours. {missing}")
    (value, slope, far), axes = known[0], np.eye(X.shape[1] + 1)
    table = [(-9, 0, 0), (-epsilon, 0, 0), (epsilon, value, slope), (9, far, slope)]
    F = tabulated.objective(1 - axes[0], -axes[0], np.insert(-X.T, 0, 1.0, axis=0), table)
    return lambda x: float(F(x)), lambda x: (F(x + _H * axes) - F(x - _H * axes)) / (2 * _H)
