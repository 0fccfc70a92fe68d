"""Checks for notebook 4. Constraints may come in any order and at any positive scale."""

from typing import Any

import numpy as np

from course_utils.checks.probes import Exercise, Function, Probe, rule, shaped
from course_utils.guard import Setback, as_array

X = np.array([[2.0, 1], [1, 2.5], [3, 2], [0.5, 1.25], [2.5, 0.25], [1.5, 1.75], [-0.25, 3]])
N, D = X.shape
NU = 0.4  # nν is not a whole number, so ρ is unique.
W, XI, RHO = np.s_[:D], np.s_[D:-1], -1
FACTORS = {"n": N, "nu": NU, "nu squared": NU**2, "nν": N * NU}
SOLVED = 1e-3  # How far a solution may be off at CVXOPT's default accuracy.

Arrays = tuple[np.ndarray, ...]


def _unpack(result: Any, shapes: dict[str, tuple[int, ...]], hint: str) -> Arrays:
    if not isinstance(result, tuple | list) or len(result) != len(shapes):
        raise Setback(f"the result should be the {len(shapes)} values ({', '.join(shapes)}).")
    return tuple(
        as_array(value, shape, name, hint)
        for value, (name, shape) in zip(result, shapes.items(), strict=True)
    )


def _matrices(result: Any, X: np.ndarray, nu: float) -> Arrays:
    n, m = len(X), sum(X.shape) + 1
    arrays = _unpack(
        result,
        {"P": (m, m), "q": (m,), "G": (2 * n, m), "h": (2 * n,)},
        f"Here n = {n} and d = {X.shape[1]}. Use NumPy arrays, with d + n + 1 unknowns and "
        "two constraints for each sample.",
    )
    for name, array in zip("PqGh", result, strict=True):
        if array.dtype.kind != "f":
            raise Setback(f"{name} holds integers, which CVXOPT will refuse. It needs floats.")
    return arrays


def _solution(result: Any, X: np.ndarray, nu: float) -> Arrays:
    n, d = X.shape
    return _unpack(
        result,
        {"w": (d,), "xi": (n,), "rho": ()},
        f"Here n = {n} and d = {d}. The solution, as a flat NumPy vector, holds w, ξ and ρ, "
        "and they are returned in this order.",
    )


def _constraints(f: Function, margin: bool) -> np.ndarray:
    """Return one kind of the rows of G, in the samples' order, with ξ coefficients of size 1."""
    G = f(X, NU)[2]
    if (np.count_nonzero(G[:, XI], axis=1) != 1).any():
        raise Setback(
            "each constraint involves exactly one slack, but some row of G has none or "
            "several in the ξ columns. Those come after the columns of w, and before that of "
            "ρ."
        )
    rows = G[(np.count_nonzero(G, axis=1) > 1) == margin]
    slack = np.abs(rows[:, XI]).argmax(axis=1)
    if sorted(slack) != list(range(N)):
        raise Setback(
            "G lacks one of the two rows that each sample needs: one for its margin, and one "
            "for ξᵢ ≥ 0, which has zeros in the columns of w and ρ."
        )
    return (rows / np.abs(rows[:, XI]).max(axis=1, keepdims=True))[np.argsort(slack)]


def _outside_w(P: np.ndarray) -> np.ndarray:
    return np.append(P[D:], P[W, D:])


def _feasible_prices(f: Function) -> str | None:
    alpha, cap = f(X, NU), 1 / (N * NU)
    if np.isclose(alpha.sum(), N * NU, rtol=SOLVED):
        return "the prices sum to nν, as in scikit-learn. Ours sum to 1."
    if not abs(alpha.sum() - 1) < SOLVED:
        return (
            f"the prices sum to {round(alpha.sum(), 4) + 0:.3g}. Do A and b say that they sum "
            "to 1, and do you return them as found?"
        )
    if alpha.min() < -SOLVED:
        return "some prices are negative. G and h must say that α ≥ 0, turned into the form ≤."
    if alpha.max() > cap + SOLVED:
        return "a price exceeds its cap 1/(nν). Are the upper bounds in G, with that cap in h?"
    if np.ptp(alpha) < SOLVED:
        return (
            "every price is 1/n, which is feasible but not optimal. Do you return the solver's "
            "result, does X enter P, and does nu enter the cap?"
        )
    if alpha.max() < cap - 10 * SOLVED and np.sum(alpha > alpha.max() - SOLVED) > 1:
        return (
            f"several prices stop at {alpha.max():.3g}, and none reaches the cap 1/(nν) = "
            f"{cap:.3g}. Is that the cap in your h?"
        )
    return None


_MARGIN = (
    "Each margin constraint is ⟨w, xᵢ⟩ ≥ ρ − ξᵢ. Bring it into the form ... ≤ 0, and "
    "read off the coefficients of w, ξ and ρ."
)
_ORDER = 'solution["x"] holds w, ξ and ρ in this order, and each is returned as it is.'


def _margin_block(name: str, block: slice | int) -> Probe:
    what = f"in the margin rows of G, the {name} block"
    return Probe(what, lambda f: _constraints(f, True)[:, block], _MARGIN)


EXERCISES = [
    Exercise(
        "primal_qp",
        _matrices,
        [
            Probe(
                "the w block of P",
                lambda f: f(X, NU)[0][W, W],
                "w comes first, and the standard form already has the ½.",
            ),
            Probe(
                "P outside its w block",
                lambda f: _outside_w(f(X, NU)[0]),
                "Only w appears squared in the objective, and the unknowns are in the order w, ξ, "
                "ρ.",
            ),
            Probe(
                "the ρ entry of q",
                lambda f: f(X, NU)[1][RHO],
                "ρ is the last unknown. How does it appear in the objective?",
                FACTORS,
            ),
            Probe(
                "the ξ block of q",
                lambda f: f(X, NU)[1][XI],
                "What does a unit of slack cost?",
                FACTORS,
            ),
            Probe(
                "the w block of q",
                lambda f: f(X, NU)[1][W],
                "Does the objective have a term that is linear in w?",
            ),
            Probe(
                "h",
                lambda f: f(X, NU)[3],
                "With every unknown on the left, ρ too, is any constant left in a constraint?",
            ),
            Probe(
                "in the rows of G for ξ ≥ 0, the ξ block",
                lambda f: _constraints(f, False)[:, XI],
                "Bring the constraint into the form ... ≤ 0 before you read off its coefficients.",
            ),
            _margin_block("ξ", XI),
            _margin_block("w", W),
            _margin_block("ρ", RHO),
        ],
        examples="""
        >>> X = np.array([[2.0, 1.0], [1.0, 2.5], [3.0, 2.0], [0.5, 1.25], [2.5, 0.25]])
        >>> scaled = lambda G: G / np.abs(G).max(axis=1, keepdims=True)
        >>> tidy = lambda P, q, G, h: (P, q, np.unique(scaled(G).round(9), axis=0), h)
        >>> tidy(*primal_qp(X[:3], 0.8))
        >>> tidy(*primal_qp(X[1:], 0.3))
        """,
    ),
    Exercise(
        "solve_primal",
        _solution,
        [
            Probe(
                "w",
                lambda f: f(X, NU)[0],
                f"The problem is that of primal_qp(X, nu). {_ORDER}",
                FACTORS,
                SOLVED,
            ),
            Probe("rho", lambda f: f(X, NU)[2], _ORDER, FACTORS, SOLVED),
            Probe(
                "xi",
                lambda f: f(X, NU)[1],
                _ORDER,
                FACTORS,
                SOLVED,
            ),
        ],
        examples="""
        >>> X = np.array([[2.0, 1.0], [1.0, 2.5], [3.0, 2.0], [0.5, 1.25], [2.5, 0.25]])
        >>> solve_primal(X[:, :1], 0.3)  # tolerance 1e-3
        >>> solve_primal(X[:4] * [1, -1], 0.7)  # tolerance 1e-3
        """,
    ),
    Exercise(
        "solve_dual",
        shaped(
            lambda X, nu: (len(X),),
            'Flatten solution["x"] to a NumPy vector, with a price for each sample.',
        ),
        [
            rule(_feasible_prices),
            Probe(
                "the prices are feasible, but not optimal: Xᵀα",
                lambda f: X.T @ f(X, NU),
                "The objective ½αᵀPα + qᵀα must equal ½‖Xᵀα‖² for X as given, with 0 ≤ α ≤ 1/(nν) "
                "and no tighter bounds.",
                atol=SOLVED,
            ),
            Probe(
                "on data a fiftieth of the size, ‖Xᵀα‖²",
                lambda f: np.sum((X.T @ f(X / 50, NU) / 50) ** 2),
                "Even a small constant in P or q outweighs such data.",
                atol=1e-5,
            ),
        ],
        examples="""
        >>> X = np.array([[2.0, 1.0], [1.0, 2.5], [3.0, 2.0], [0.5, 1.25], [2.5, 0.25]])
        >>> solve_dual(X, 0.3)  # tolerance 1e-3
        >>> solve_dual(X[:4] * [1, -1], 0.7)  # tolerance 1e-3
        """,
    ),
]
