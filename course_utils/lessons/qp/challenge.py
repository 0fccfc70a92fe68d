"""Notebook 4's challenge: say which claimed solutions are optimal.

The data is built around each claim, so that no solver is needed. An answer may test the gap or the
KKT conditions, or compare with the optimal value. Whichever it does, each condition that it needs
is the only one that some claim breaks.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from course_utils.lessons.levels import Challenge, Level, Problem, verdict

_DIM = 3
# How far eight samples lie along w: two outliers, three on the boundary, three safely normal.
_DEPTHS = (0.6, 0.8, 1, 1, 1, 1.2, 1.4, 1.7)


@dataclass(frozen=True)
class _Claim:
    words: str
    prices: tuple[float, ...] = (1, 1, 0.6, 0.3, 0.3, 0, 0, 0)  # As shares of the cap.
    slacks: tuple[float, ...] = (0.4, 0.2, 0, 0, 0, 0, 0, 0)  # In the units of the depths.
    boundary: float = 1.0  # The depth that ρ stands for.
    n_nu: float = 3.2
    sideways: float = 0.0  # How far w is from Xᵀα, as a share of its length.
    optimal: bool = False


_OPTIMAL = _Claim("an optimal claim", optimal=True)
_ANOTHER = _Claim("one of many optimal claims", (1, 1, 0, 0, 0, 0, 0, 0), n_nu=2, optimal=True)

# False claims that satisfy the constraints of both problems.
_SIDEWAYS = _Claim("a claim whose w is not Xᵀα", (1, 1, 0.1, 0.8, 0.3, 0, 0, 0), sideways=0.3)
_IDLE_PRICE = _Claim(
    "a claim with a price on a safely normal sample", (1, 1, 0.4, 0.2, 0.2, 0, 0, 0.4)
)
_LOW_PRICE = _Claim(
    "a claim with an outlier's price below the cap", (0.6, 1, 0.6, 0.5, 0.5, 0, 0, 0)
)
_SPARE_SLACK = _Claim(
    "a claim with more slack than an outlier needs", slacks=(0.4, 0.5, 0, 0, 0, 0, 0, 0)
)
_IDLE_SLACK = _Claim(
    "a claim with slack on a safely normal sample", slacks=(0.4, 0.2, 0, 0, 0, 0, 0.3, 0)
)

# False claims that break a constraint.
_HIGH_PRICE = _Claim("a claim with a price above the cap", (1, 1, 1.1, 0.05, 0.05, 0, 0, 0))
_NEGATIVE_PRICE = _Claim("a claim with a negative price", (1, 1, 0.8, 0.6, -0.2, 0, 0, 0))
_LOW_SUM = _Claim("a claim whose prices sum to less than 1", (1, 1, 0.3, 0.3, 0.3, 0, 0, 0))
_HIGH_SUM = _Claim("a claim whose prices sum to more than 1", (1, 1, 0.6, 0.5, 0.4, 0, 0, 0))
# The missing 0.2 lowers the gap by as much as the price of 0.5, at a depth of 1.4, raises it.
_LOW_SUM_NO_GAP = _Claim(
    "a claim with no gap, but prices that sum to less than 1", (1, 1, 0.3, 0.1, 0.1, 0, 0.5, 0)
)
_LOW_SLACK = _Claim(
    "a claim with a negative slack on a sample with no price",
    slacks=(0.4, 0.2, 0, 0, 0, 0, 0, -0.3),
)
_SHORT_SLACK = _Claim(
    "a claim with less slack than an outlier needs", slacks=(0.2, 0.2, 0, 0, 0, 0, 0, 0)
)
# With a whole nν the objective does not notice a ρ that has left its range of optimal values.
_NEGATIVE_SLACK = _Claim(
    "a claim with a negative slack", _ANOTHER.prices, (0.1, -0.1, 0, 0, 0, 0, 0, 0), 0.7, n_nu=2
)
_NO_SLACK = _Claim(
    "a claim with an outlier that has no slack",
    _ANOTHER.prices,
    (0.5, 0.3, 0, 0, 0, 0, 0, 0),
    1.1,
    n_nu=2,
)


def _problem(rng: np.random.Generator, claim: _Claim, size: float) -> Problem:
    n, depths, alpha = len(_DEPTHS), np.array(_DEPTHS), np.array(claim.prices) / claim.n_nu
    across = rng.normal(scale=0.4, size=(n, _DIM - 1))
    # Under the optimal prices the samples balance too, so that false prices can come with a true w.
    prices = np.array([alpha, _OPTIMAL.prices])
    wanted = np.array([[claim.sideways / np.sqrt(_DIM - 1)], [0.0]])
    across += np.linalg.lstsq(prices, wanted - prices @ across, rcond=1e-9)[0]
    axes = size * rng.uniform(1, 2) * np.linalg.qr(rng.normal(size=(_DIM, _DIM)))[0]
    X, w = np.column_stack([depths, across]) @ axes, (alpha @ depths) * axes[0]
    unit, order = float(w @ axes[0]), rng.permutation(n)
    rho, xi = unit * claim.boundary, unit * np.array(claim.slacks)
    # Rounding, as a solver would leave it: no equation holds exactly.
    xi += rho * rng.uniform(-1e-10, 1e-10, n)
    alpha += rng.uniform(-1e-10, 1e-10, n)
    arguments = X[order], claim.n_nu / n, w, xi[order], rho, alpha[order]
    return verdict(arguments, claim.optimal, f"{claim.words}, on samples of size {size:g}")


def _level(title: str, *groups: tuple[float, Sequence[_Claim]]) -> Level:
    """Return a level with these claims at these sizes of the samples, in random order."""
    cases = [(claim, size) for size, claims in groups for claim in claims]
    return Level(
        title, lambda rng: [_problem(rng, *cases[i]) for i in rng.permutation(len(cases)).tolist()]
    )


practice = Challenge(
    "is_optimal",
    [
        _level("feasible claims", (1, [_OPTIMAL, _ANOTHER, _SIDEWAYS, _LOW_PRICE, _SPARE_SLACK])),
        _level(
            "any claims",
            (1, [_ANOTHER, _HIGH_PRICE, _NEGATIVE_PRICE, _LOW_SUM, _LOW_SUM_NO_GAP]),
            (1, [_NEGATIVE_SLACK, _NO_SLACK]),
        ),
        _level(
            "any scale",
            (1e-5, [_OPTIMAL, _SIDEWAYS, _IDLE_PRICE, _IDLE_SLACK, _LOW_SLACK, _SHORT_SLACK]),
            (1e5, [_ANOTHER, _HIGH_PRICE, _HIGH_SUM]),
        ),
    ],
)
EXERCISES = [practice.exercise()]
