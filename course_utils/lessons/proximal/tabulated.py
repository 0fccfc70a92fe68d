"""An objective that is given by numbers alone.

The further notebooks train notebook 2's model, whose objective and gradient are exercises there.
So each provides its one problem in this general form, which answers neither.
"""

from collections.abc import Callable, Sequence

import numpy as np


def objective(
    curvatures: np.ndarray, tilt: np.ndarray, columns: np.ndarray, table: Sequence[Sequence[float]]
) -> Callable[[np.ndarray], np.ndarray]:
    """Return the function of a point, or of a stack of points, that adds a bowl and a mean cost.

    Each column's product with the point has a cost. Each row of `table` is an argument of the
    cost, its value and its slope, and a spline joins them.
    """
    from scipy.interpolate import CubicHermiteSpline

    cost = CubicHermiteSpline(*np.transpose(table))
    return lambda x: x**2 @ curvatures / 2 + x @ tilt + cost(x @ columns).mean(axis=-1)
