"""Checks for notebook 3. At a kink they test that a subgradient is valid, not which one it is."""

from typing import Any

import numpy as np

from course_utils.checks.probes import (
    LIKE_FIRST,
    NUMBER,
    Exercise,
    Function,
    Probe,
    formula,
    given,
    rule,
    shaped,
)
from course_utils.lessons.descent import paths
from course_utils.lessons.smooth_svm import one_class
from course_utils.lessons.smooth_svm.one_class import GRADIENT, OBJECTIVE, SAFE, VIOLATING, Parts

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
            f"right at p = 2, but at other p {noun}",
            lambda f: [f(w, p) for w in W for p in (1, 1.5, 3)],
            ask,
        ),
        Probe(
            f"right for positive entries, but with negative ones {noun}",
            lambda f: [f(w * [-1, 1, -1], p) for w in W for p in (1, 2, 3, 1.5)] + [f(-W[0], 3)],
            signs,
        ),
        Probe(
            f"at p = 100, for entries near 1, {noun}",
            scaled(1),
            "Does every entry still count? Even a tiny constant, added for safety, shows here.",
        ),
        Probe(
            f"at p = 100, for entries near 1e4, {noun}",
            scaled(1e4),
            "Do their powers overflow? Scale the entries before you take powers.",
        ),
        Probe(
            f"at p = 100, for entries near 1e-6, {noun}",
            scaled(2e-6),
            "Do their powers underflow? Or is a constant added for safety? It is not small here.",
        ),
    ]


def _norm_kinks(subgradient: Function) -> str | None:
    """Judge `subgradient(w, p)` where w has zeros."""
    for p in (1, 1.5, 2, 3):
        g = subgradient(np.array([2.0, 0.0, 0.0]), p)
        if not np.isfinite(g).all():
            return (
                f"with a zero entry in w, at p = {p}, the result is not finite. Do you divide by "
                "that entry?"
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


def _svm_kinks(f: Function) -> str | None:
    # With X = 0 and a negative ρ there is no loss, and the w part is the norm's subgradient.
    if complaint := _norm_kinks(lambda w, p: f(np.append(-1, w), np.zeros((2, 3)), p, 1.0, 1)[1:]):
        return complaint
    if not np.allclose(f(np.array([-1.0, 0, 0, 0]), np.zeros((2, 3)), 1.5, 1.0, 2)[1:], 0):
        return "with power = 2 the penalty is flat at w = 0, but your w part is not zero there."
    # For ρ > 0 every sample is an outlier at w = 0, whatever subgradient the norm contributes.
    if not np.allclose(f(np.array([1.0, 0]), np.ones((2, 1)), 2, 0.5, 2), [1, -2]):
        return "at w = 0 the loss term is wrong. Only the norm needs a case of its own there."
    params, on_boundary = one_class.PARAMS, one_class.samples(0 * SAFE)[:1]
    loss = f(params, on_boundary, 2, 1.0) - f(params, one_class.samples(SAFE)[:1], 2, 1.0)
    if not -1e-9 <= loss[0] <= 1 + 1e-9 or not np.allclose(loss[1:], -loss[0] * on_boundary[0]):
        return (
            "for a sample exactly on the boundary the result is no subgradient. Its slope must lie "
            "in [0, 1], and be the same for ρ and for w."
        )
    return None


def _safe_samples(f: Function) -> str | None:
    X, params = one_class.samples(SAFE), one_class.PARAMS
    if not np.allclose(
        f(params, X, 2, 1.0), f(params, one_class.samples(2 * SAFE), 2, 1.0), equal_nan=True
    ):
        return (
            "samples that are safely normal change the result. Their slope is 0. Do you leave "
            "them out, by that factor or by a mask of booleans?"
        )
    return None


def _hinge_term(parts: Parts, ask: str) -> list[Probe]:
    return [
        *one_class.loss_probes(parts, "", VIOLATING, (2, 1.0), ask),
        *one_class.nu_probes(parts, VIOLATING, 2),
        *one_class.loss_probes(
            parts,
            "right for clear outliers, but for samples near the boundary ",
            one_class.BENT / 4,
            (2, 1.0),
            "This notebook uses the plain hinge, with its kink at zero.",
        ),
    ]


def _without_root(right: Function, call: dict[str, Any]) -> float:
    largest = np.abs(call["w"]).max() or 1
    return largest * (right(**call) / largest) ** call["p"]


_PENALTIES = {
    "at p = 2 and power = 1": (2, 0.25, 1),
    "at p = 2 and power = 2": (2, 0.25, 2),
    "at p = 3 and power = 1": (3, 0.25, 1),
    "at p = 1.5 and power = 2": (1.5, 0.25, 2),
}


def _svm_examples(name: str) -> str:
    return f"""
    {one_class.DATA}
    >>> {name}(np.array([0.8, 0.5, 0.25]), X, 2.0, 0.3)
    >>> {name}(np.array([1.5, -0.4, 1.2]), X, 1.5, 0.7, 2)
    >>> {name}(np.array([-0.6, 0.3, -0.9]), X[:4], 3.0, 0.45, 1)
    >>> {name}(np.array([2.0, 9000.0, -8900.0]), X, 100.0, 0.6, 2)
    """


def _constant(f: Function, grad: Function, x0: np.ndarray, max_iter: int, tol: float) -> np.ndarray:
    return f(grad, x0, 0.125, "constant", max_iter)


def _rule_steps(name: str, which: slice) -> Function:
    return lambda f: paths.steps(
        f(paths.bowl_gradient(paths.CURVATURE), paths.START, 0.25, name, 4), 4
    )[which]


def _stops_at_zero(f: Function) -> str | None:
    for name in ("constant", "length", "diminishing"):
        path = f(formula("lambda x: 1.0 * (x > 0)"), np.array([0.25]), 0.5, name, 9)
        if len(path) != 2:
            return (
                f'under the rule "{name}" the path goes on after a subgradient of zero. '
                "Stop there, before you divide or append."
            )
        if len(f(formula("lambda x: np.array([-1e-10])"), np.ones(1), 0.5, name, 3)) != 4:
            return "it stops at a subgradient that is small or negative, but not zero."
        if len(f(formula("lambda x: np.array([0.0, 1.0, -1.0])"), np.ones(3), 0.5, name, 3)) != 4:
            return "it stops at a subgradient of which only an entry, or the sum, is zero."
    return None


def _lowest_row(f: Function) -> str | None:
    for values in (
        [5, 3, 4, 1, 6, 2],
        [1, 4, 3],
        [4, 3, 1],
        [-1, -7, 0.5, -2],
        [2e9, 3e9, 1e9, 4e9],
    ):
        path = np.column_stack([np.arange(len(values)), np.ones(len(values))])
        best = f(formula("lambda x: values[int(x[0])]", values=values), path)
        rows = np.flatnonzero((path == best).all(axis=1))
        if len(rows) == 0:
            return "the result is not a row of the path."
        row, lowest = rows[0], np.argmin(values)
        if row == lowest:
            continue
        causes = {
            "the row with the highest value.": row == np.argmax(values) and lowest == 3,
            "a wrong row when the first is the best. Is x0 a candidate?": lowest == 0,
            "the last row, although an earlier one is lower. Do you keep track of the lowest "
            "value so far?": row == len(values) - 1,
            "a wrong row when the last is the best. Is it a candidate?": lowest == len(values) - 1,
            "a wrong row when values are negative. Compare them as they are.": min(values) < 0,
            "the first row, although a later one is lower. What do you compare fun with?": row == 0,
            "a row that is not the lowest. Compare each with the best of all so far.": True,
        }
        return "it returns " + next(cause for cause, holds in causes.items() if holds)
    try:
        tied = f(formula("lambda x: abs(x[0])"), np.array([[3.0, 1], [-1, 2], [1, 0]]))
    except ValueError:
        return "it fails where two rows tie. Compare their values only, never the rows themselves."
    return None if tied.tolist() in ([-1, 2], [1, 0]) else "where two rows tie, it returns neither."


_FIRST_NORM = {"‖g‖₂": float(np.linalg.norm(paths.CURVATURE * paths.START)), "√2": 2**0.5}

EXERCISES = [
    Exercise(
        "lp_norm",
        NUMBER,
        [
            Probe(
                "for a w with just one entry, the norm",
                lambda f: f(np.array([3.0]), 2),
                "It is the size of that entry. Do you take the root, and undo any scaling of w?",
            ),
            *_norm_probes(
                "the norm",
                "Take sizes, then powers, then the sum, then the root.",
                "Is an absolute value missing?",
                1,
            ),
            Probe(
                "at w = 0 the norm",
                lambda f: [f(np.zeros(3), p) for p in (1, 3)],
                "It needs a case of its own if you divide by the largest entry.",
                atol=0,
            ),
            Probe(
                "with a zero entry the norm",
                lambda f: [f(np.array([size, 0.0]), 1.5) for size in (2, -2)],
                "Do you take its logarithm, or scale by the largest entry instead of the "
                "largest size?",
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
            rule(_norm_kinks),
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
    Exercise(
        "lp_ocsvm_objective",
        NUMBER,
        [
            one_class.rho_probe(2, 1.0),
            *[
                one_class.penalty_probe(
                    f"{where} the penalty on w",
                    settings,
                    "It should be the p-norm of w alone, raised to power and divided by power.",
                )
                for where, settings in _PENALTIES.items()
            ],
            *_hinge_term(
                OBJECTIVE,
                "Is it the sum of the hinge of each ρ − ⟨w, x⟩, divided by nν?",
            ),
            one_class.safe_probe(
                "the value", (), (2, 0.25), "Only the loss term is divided by nν."
            ),
        ],
        one_class.SLIPS | P_SLIPS,
        examples=_svm_examples("lp_ocsvm_objective"),
    ),
    Exercise(
        "lp_ocsvm_subgradient",
        LIKE_FIRST,
        [
            rule(_safe_samples),
            *_hinge_term(
                GRADIENT,
                "Each sample with ρ − ⟨w, x⟩ > 0 adds that residual's derivative, divided by nν.",
            ),
            one_class.safe_probe("the ρ entry", 0, (2, 0.25), "What is the derivative of −ρ?"),
            *[
                one_class.safe_probe(
                    f"{where}, the w part",
                    np.s_[1:],
                    settings,
                    "Apply the chain rule to the norm's power, divided by power.",
                )
                for where, settings in _PENALTIES.items()
            ],
            rule(_svm_kinks),
        ],
        one_class.SLIPS | P_SLIPS,
        examples=_svm_examples("lp_ocsvm_subgradient"),
    ),
    Exercise(
        "subgradient_descent",
        shaped(lambda x0: (None, len(x0)), paths.PATH_HINT),
        [
            *paths.stepping(_constant),
            Probe(
                'under the rule "length" the step',
                _rule_steps("length", np.s_[:]),
                "Its Euclidean length should be the rate.",
                _FIRST_NORM,
            ),
            Probe(
                'under the rule "diminishing" the first step',
                _rule_steps("diminishing", np.s_[:1]),
                "At k = 0 its Euclidean length should be the rate.",
                _FIRST_NORM,
            ),
            Probe(
                'under the rule "diminishing" the first step is right, but what follows',
                _rule_steps("diminishing", np.s_[1:]),
                "The length falls with the square root of k + 1.",
            ),
            rule(_stops_at_zero),
        ],
        examples="""
        >>> subgradient_descent(lambda x: 2 * x, np.array([3.0, -1.0]), 0.1, "constant", 3)
        >>> subgradient_descent(lambda x: 2 * x, np.array([3.0, -4.0]), 0.3, "length", 3)
        >>> subgradient_descent(lambda x: 2 * x, np.array([3.0, -4.0]), 0.7, "diminishing", 4)
        >>> subgradient_descent(lambda x: 2.0 * (x > 0), np.array([0.6, -1.0]), 0.25, "length", 9)
        """,
    ),
    Exercise(
        "best_iterate",
        shaped(
            lambda fun, path: path.shape[1:],
            "Return one row: not its index or value, and not a matrix that holds it.",
        ),
        [rule(_lowest_row)],
        examples="""
        >>> best_iterate(lambda x: x @ x, np.array([[3, 2], [0.5, -1], [2.5, 0], [-2, 1]]))
        >>> best_iterate(lambda x: x[0] - x[1], np.array([[1.0, 5.0], [0.0, 0.5], [4.0, 2.0]]))
        >>> best_iterate(lambda x: x @ x, np.array([[1.0, 5.0], [6.0, 2.0], [2.0, 1.5]]))
        """,
    ),
]
