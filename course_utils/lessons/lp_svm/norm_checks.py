"""Checks of the p-norm. At a kink they test that a subgradient is valid, not which one it is."""

from typing import Any

import numpy as np

from course_utils.checks.probes import LIKE_FIRST, NUMBER, Exercise, Function, Probe, given, rule

W = np.array([[3.0, 1.0, 2.5], [0.5, 0.25, 0.125]])
CLOSE = np.array([1.0, -0.98, 0.5])  # At p = 100, the second entry still counts.
P_SLIPS = {"p is cut down to a whole number.": given(p=np.floor)}


def _norm_probes(noun: str, ask: str, signs: str, degree: int) -> list[Probe]:
    """Return the probes away from kinks. Scaling w by c scales the result by c**degree."""

    def scaled(scale: float) -> Function:
        return lambda f: f(scale * CLOSE, 100) / scale**degree

    return [
        Probe(f"at p = 2 {noun}", lambda f: [f(w, 2) for w in W], ask, {"d": 3, "√d": 3**0.5}),
        Probe(
            f"at p other than 2, {noun}",
            lambda f: [f(w, p) for w in W for p in (1, 1.5, 3)],
            ask,
        ),
        Probe(
            f"with negative entries in w, {noun}",
            lambda f: [f(w * [-1, 1, -1], p) for w in W for p in (1, 2, 3, 1.5)] + [f(-W[0], 3)],
            signs,
        ),
        Probe(
            f"at p = 100, for entries near 1, {noun}",
            scaled(1),
            "Every entry still counts there, and even a tiny constant that is added for "
            "safety shows.",
        ),
        Probe(
            f"at p = 100, for entries near 1e4, {noun}",
            scaled(1e4),
            "Their 100th powers overflow, so every power must be taken of entries scaled to "
            "at most 1.",
        ),
        Probe(
            f"at p = 100, for entries near 1e-6, {noun}",
            scaled(2e-6),
            "Their 100th powers underflow unless they are scaled up first, and no fixed "
            "constant or threshold is small beside them.",
        ),
    ]


def norm_kinks(subgradient: Function) -> str | None:
    """Judge `subgradient(w, p)` where w has zeros."""
    for p in (1, 1.5, 2, 3):
        g = subgradient(np.array([2.0, 0.0, 0.0]), p)
        if not np.isfinite(g).all():
            return (
                f"with a zero entry in w, at p = {p}, the result is not finite. Zero cannot be "
                "a divisor, nor have a negative power or a logarithm."
            )
        if not np.isclose(g[0], 1) or np.abs(g[1:]).max() > (p == 1) + 1e-9:
            return (
                f"with a zero entry in w, at p = {p}, the result is no subgradient. Which slopes "
                "are valid there?"
            )
    for p, q in [(1, np.inf), (1.5, 3), (2, 2)]:
        g = subgradient(np.zeros(3), p)
        if not np.isfinite(g).all():
            return "at w = 0 the result is not finite. The norm is zero there: do you divide by it?"
        if np.linalg.norm(g, q) > 1 + 1e-9:
            return (
                f"at w = 0 and p = {p} the result is too long to be a subgradient: its plane cuts "
                "through the norm."
            )
    return None


def _without_root(right: Function, call: dict[str, Any]) -> float:
    largest = np.abs(call["w"]).max() or 1
    return largest * (right(**call) / largest) ** call["p"]


EXERCISES = [
    Exercise(
        "lp_norm",
        NUMBER,
        [
            Probe(
                "for a w with just one entry, the norm",
                lambda f: f(np.array([3.0]), 2),
                "It is the size of that entry: the root undoes the power, and any scaling is "
                "undone too.",
            ),
            *_norm_probes(
                "the norm",
                "Take sizes, then powers, then the sum, then the root.",
                "Only the sizes of the entries count, in the powers and in any scaling.",
                1,
            ),
            Probe(
                "at w = 0 the norm",
                lambda f: [f(np.zeros(3), p) for p in (1, 3)],
                "It is exactly 0, and there is no size to divide by.",
                atol=0,
            ),
            Probe(
                "with a zero beside a positive or negative entry, the norm",
                lambda f: [f(np.array(w), 1.5) for w in ([0.0, 2.0], [-2.0, 0.0])],
                "The zero adds nothing, and the other entry counts by its size, in any scaling "
                "too.",
            ),
        ],
        P_SLIPS
        | {
            "that is the p-th power of the norm. Is the root missing?": lambda right, call: (
                right(**call) ** np.float64(call["p"])
            ),
            "the sum of the scaled powers is right, but its p-th root is missing.": _without_root,
            "the result is the norm of w scaled to a largest entry of 1. Multiply the scale "
            "back in.": given(w=lambda w: w / (np.abs(w).max() or 1)),
        },
        examples="""
        >>> lp_norm(np.array([3.0, -4.0]), 2.0)
        >>> lp_norm(np.array([-0.5, 0.0, -2.5]), 1.5)
        >>> lp_norm(np.array([-2.0, -1.5, -0.25]), 3.0)
        >>> lp_norm(np.array([9000.0, -8900.0]), 100.0)
        >>> lp_norm(np.array([2e-6, 1e-6]), 100.0)  # tolerance 0
        >>> lp_norm(np.zeros(2), 1.5)
        """,
    ),
    Exercise(
        "lp_norm_subgradient",
        LIKE_FIRST,
        [
            *_norm_probes(
                "the subgradient",
                "Each size is divided by the norm, and that ratio is raised to the power p − 1.",
                "The power acts on the size of an entry, and its sign stands outside.",
                0,
            ),
            rule(norm_kinks),
        ],
        P_SLIPS,
        examples="""
        >>> lp_norm_subgradient(np.array([3.0, -4.0]), 2.0)
        >>> lp_norm_subgradient(np.array([0.5, 0.0, -2.5]), 1.5)
        >>> lp_norm_subgradient(np.array([-2.0, -1.5, 0.25]), 3.0)
        >>> lp_norm_subgradient(np.array([9000.0, -8900.0]), 100.0)
        >>> lp_norm_subgradient(np.array([2e-6, 1e-6]), 4.0)
        >>> np.linalg.norm(lp_norm_subgradient(np.zeros(2), 2.0)) < 1.001
        """,
    ),
]
