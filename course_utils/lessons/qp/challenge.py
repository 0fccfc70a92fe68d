"""Notebook 4's challenge: say which claimed solutions are optimal.

The data is built around each claim, so that no solver is needed and a false claim has one flaw.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from course_utils.lessons.levels import Challenge, Level, Problem, verdict

_DIM = 3
# How far eight samples lie along w, in units of ρ/‖w‖: two outliers, three on the boundary.
_DEPTHS = (0.6, 0.8, 1, 1, 1, 1.2, 1.4, 1.7)


@dataclass(frozen=True)
class _Claim:
    words: str
    prices: tuple[float, ...] = (1, 1, 0.6, 0.3, 0.3, 0, 0, 0)  # As shares of the cap.
    slacks: tuple[float, ...] = (0.4, 0.2, 0, 0, 0, 0, 0, 0)  # As shares of ρ.
    n_nu: float = 3.2
    sideways: float = 0.0  # How far w is from Xᵀα, as a share of its length.
    optimal: bool = False


_OPTIMAL = _Claim("an optimal claim", optimal=True)
_ANOTHER = _Claim("one of many optimal claims", (1, 1, 0, 0, 0, 0, 0, 0), n_nu=2, optimal=True)
_FEASIBLE = [
    _Claim("a claim whose w is not Xᵀα", sideways=0.3),
    _Claim("a claim with a price on a safely normal sample", (1, 1, 0.4, 0.2, 0.2, 0, 0, 0.4)),
    _Claim("a claim with an outlier's price below the cap", (0.6, 1, 0.6, 0.5, 0.5, 0, 0, 0)),
]
_INFEASIBLE = [
    _Claim("a claim with a price above the cap", (1, 1, 1.1, 0.05, 0.05, 0, 0, 0)),
    _Claim("a claim with a negative price", (1, 1, 0.8, 0.6, -0.2, 0, 0, 0)),
    _Claim("a claim whose prices sum to less than 1", (1, 1, 0.3, 0.3, 0.3, 0, 0, 0)),
    _Claim(
        "a claim with a negative slack",
        (1, 1, 0.1, 0.05, 0.05, 1, 0, 0),
        (0.4, 0.2, 0, 0, 0, -0.2, 0, 0),
    ),
    _Claim(
        "a claim with an outlier that has no slack",
        (0, 1, 0.9, 0.7, 0.6, 0, 0, 0),
        (0, 0.2, 0, 0, 0, 0, 0, 0),
    ),
]


def _problem(rng: np.random.Generator, claim: _Claim, size: float) -> Problem:
    n, depths, alpha = len(_DEPTHS), np.array(_DEPTHS), np.array(claim.prices) / claim.n_nu
    across = rng.normal(scale=0.4, size=(n, _DIM - 1))
    across += claim.sideways / np.sqrt(_DIM - 1) - alpha @ across / alpha.sum()
    axes = size * rng.uniform(1, 2) * np.linalg.qr(rng.normal(size=(_DIM, _DIM)))[0]
    X, w = np.column_stack([depths, across]) @ axes, (alpha @ depths) * axes[0]
    rho, order = float(w @ axes[0]), rng.permutation(n)
    xi = rho * np.array(claim.slacks)
    # Rounding, as a solver would leave it: no equation holds exactly.
    xi += rho * rng.uniform(-1e-10, 1e-10, n)
    alpha += rng.uniform(-1e-10, 1e-10, n)
    arguments = X[order], claim.n_nu / n, w, xi[order], rho, alpha[order]
    return verdict(arguments, claim.optimal, f"{claim.words}, on samples of size {size:g}")


def _level(title: str, cases: Sequence[tuple[_Claim, float]]) -> Level:
    return Level(
        title, lambda rng: [_problem(rng, *cases[i]) for i in rng.permutation(len(cases)).tolist()]
    )


practice = Challenge(
    "is_optimal",
    [
        _level("feasible claims", [(claim, 1) for claim in [_OPTIMAL, _ANOTHER, *_FEASIBLE]]),
        _level("any claims", [(claim, 1) for claim in [_OPTIMAL, _ANOTHER, *_INFEASIBLE]]),
        _level(
            "any scale",
            [(_OPTIMAL, 1e-5), (_OPTIMAL, 1e5), (_ANOTHER, 1e5)]
            + [(claim, 1e-5) for claim in _FEASIBLE[:2] + _INFEASIBLE[3:]]
            + [(claim, 1e5) for claim in _INFEASIBLE[:2]],
        ),
    ],
)
EXERCISES = [practice.exercise()]
