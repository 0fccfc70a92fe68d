"""Notebook 6's problem: the smooth one-class SVM on `datasets.fading_mean()`, at ν = ε = 0.1."""

from collections.abc import Callable
from functools import cache

import numpy as np

from course_utils import datasets
from course_utils.lessons.proximal import tabulated

L = 582.735271548  # No curvature of F is larger.
MINIMUM = -0.980176620266953  # Of Φ, at λ = 0.5.

_H = 1e-6
_NUDGES = _H * np.vstack([np.eye(11), -np.eye(11)])


@cache
def _objective() -> Callable[[np.ndarray], np.ndarray]:
    first, columns = np.eye(11)[0], np.insert(-datasets.fading_mean().T, 0, 1.0, axis=0)
    table = [(-9, 0, 0), (-0.1, 0, 0), (0.1, 1, 10), (9, 90, 10)]
    return tabulated.objective(1 - first, -first, columns, table)


def F(params: np.ndarray) -> float:
    """Return the smooth objective at [ρ, w_1, ..., w_10]."""
    return float(_objective()(params))


def grad_F(params: np.ndarray) -> np.ndarray:
    """Return the gradient of F by central differences, which are exact on its quadratic pieces."""
    values = _objective()(params + _NUDGES)
    return (values[:11] - values[11:]) / (2 * _H)
