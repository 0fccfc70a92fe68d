"""Checks for notebook 5. Those on L-BFGS-B use no recording, since its steps vary with SciPy."""

import functools
from typing import Any

import numpy as np

from course_utils.checks.probes import Exercise, Function, Probe, formula, rule, shaped
from course_utils.guard import Setback
from course_utils.lessons.smooth_svm import one_class
from course_utils.lessons.smooth_svm.one_class import BENT, VIOLATING

START = np.array([2.5, -1.5, 1.0])
_NEAR = np.array([21.0, -10.0])


def _result(result: Any) -> Any:
    if type(result).__name__ != "OptimizeResult":
        raise Setback(
            f"the result has the type {type(result).__name__}. Return SciPy's whole OptimizeResult."
        )
    return result


def _arguments(f: Function) -> str | None:
    points, gradients = [], []

    @functools.wraps(formula("lambda x: np.sum((x - 1) ** 2)"))
    def fun(x: np.ndarray) -> float:
        points.append(x.copy())
        return np.sum((x - 1) ** 2)

    @functools.wraps(formula("lambda x: 2 * (x - 1)"))
    def grad(x: np.ndarray) -> np.ndarray:
        gradients.append(x.copy())
        return 2 * (x - 1)

    result = f(fun, START, grad)
    if not any(np.array_equal(x, START) for x in points):
        return "it does not start from x0."
    if not str(result.get("message")).startswith(("CONVERGENCE", "STOP", "ABNORMAL")):
        return "the result is not one of L-BFGS-B. `method` must name it: the default is BFGS."
    if not gradients:
        return (
            "grad is never called, so SciPy falls back on finite differences. Which argument "
            "takes it?"
        )
    if not np.allclose(result.x, 1, atol=1e-3):
        return (
            "with grad given, it misses the minimum of a plain bowl. Are fun and grad passed as "
            "they are, with no bounds?"
        )
    if not np.allclose(f(fun, START).x, 1, atol=1e-3):
        return "without grad, it misses the minimum of a plain bowl."
    return None


def _long_run(f: Function) -> str | None:
    c = np.geomspace(1, 1e4, 12)  # So narrow a bowl takes about 150 steps.
    fun, grad = formula("lambda x: c @ x**2 / 2", c=c), formula("lambda x: c * x", c=c)
    if str(f(fun, np.ones(12), grad).message).startswith("STOP"):
        return (
            "a limit on the steps or the evaluations ends the run early. Leave the other options "
            "at their defaults."
        )
    return None


def _tolerances(f: Function) -> str | None:
    grad = formula("lambda x: 4 * x**3 / 200**4")
    # On so flat a bowl gtol ends the run, and each step about halves the gradient.
    for where, x0, extra in [("with grad", 200 * START, [grad]), ("without grad", _NEAR, [])]:
        result = f(formula("lambda x: np.sum((x / 200) ** 4)"), x0, *extra)
        size = np.abs(grad(result.x)).max()
        if "REDUCTION" in str(result.message) and size > 1e-6:
            break
        if not 2e-7 < size < 1.1e-6:
            side = "above" if size > 1e-6 else "far below"
            return (
                f"{where}, it stops at a gradient of {size:.0e}, {side} 1e-6. Is the option gtol "
                "set to 1e-6?"
            )
    # Here the tolerance on f ends it.
    fun, grad = formula("lambda x: 500 + np.sum(x**4)"), formula("lambda x: 4 * x**3")
    result = f(fun, np.array([0.3, -0.2]), grad)
    if np.sum(result.x**4) > 2e-5:
        return (
            "it stops early where f barely falls, as with an ftol looser than its default. "
            "The argument tol sets that too: set gtol alone."
        )
    if "PGTOL" in str(result.message):
        return "it goes on where f barely falls, as with an ftol below its default. Set gtol alone."
    return None


_BLOCKS = {
    "the loss term's (ρ, ρ) entry": (0, 0),
    "the loss term's (w, w) block": np.s_[1:, 1:],
    "the loss term's (ρ, w) block, the first row after its first entry,": np.s_[0, 1:],
    "the loss term's (w, ρ) block, the first column below its first entry,": np.s_[1:, 0],
}


def _distance(right: Function, call: dict[str, Any]) -> np.ndarray:
    return right(**call) / np.linalg.norm(call["params"][1:])


EXERCISES = [
    Exercise(
        "minimize_lbfgs",
        _result,
        [rule(_arguments), rule(_long_run), rule(_tolerances)],
        examples="""
        >>> fun, grad = lambda x: np.sum((x - 1) ** 2), lambda x: 2 * (x - 1)
        >>> minimize_lbfgs(fun, np.array([3.0, -2.0]), grad).x  # tolerance 1e-4
        >>> minimize_lbfgs(fun, np.array([3.0, -2.0])).x  # tolerance 1e-4
        """,
    ),
    Exercise(
        "smooth_ocsvm_hessian",
        shaped(lambda params: (len(params), len(params))),
        [
            one_class.safe_probe(
                "the first row, which is for ρ,",
                0,
                (0.25,),
                "½‖w‖² − ρ is linear in ρ, and only samples in the bend add curvature.",
            ),
            one_class.safe_probe(
                "the (w, w) block",
                np.s_[1:, 1:],
                (0.25,),
                "No sample is in the bend then, so only the Hessian of ½‖w‖² is left, outside the "
                "sum and its 1/(nν).",
            ),
            *one_class.loss_probes(
                _BLOCKS,
                "",
                BENT / 2,
                (1.0,),
                "Each sample with |ρ − ⟨w, x⟩ − Δ| < ε adds ℓ'' · a aᵀ / (nν), with a = (1, −x), "
                "and no other sample adds anything.",
            ),
            *one_class.loss_probes(
                {"the loss term": ()},
                "for samples beyond the bend, ",
                np.append(0.55, VIOLATING[1:]),
                (1.0,),
                "The loss is straight there.",
            ),
            *one_class.nu_probes(_BLOCKS, BENT / 2),
            *one_class.huber_probes(_BLOCKS),
            *one_class.loss_probes(
                {"the loss term": ()},
                "at delta = 0.75, for samples on both sides of the bend, ",
                0.75 + 1.5 * BENT,
                (1.0, 0.75, 0.5),
                "A sample is in the bend if its residual is within epsilon of delta.",
            ),
        ],
        one_class.SLIPS | one_class.HUBER_SLIPS,
        examples=one_class.smooth_examples("smooth_ocsvm_hessian"),
    ),
    Exercise(
        "anomaly_scores",
        shaped(lambda params, X: (len(X),)),
        [
            Probe(
                "for a sample at the origin, where ⟨w, x⟩ = 0, the score",
                lambda f: f(one_class.PARAMS, np.zeros((1, 3))),
                "Is it ρ − ⟨w, x⟩, with ρ read from params[0] and counted once?",
                {"d": 3},
            )
        ],
        one_class.SLIPS | {"the score is divided by ‖w‖. Leave it unscaled.": _distance},
        examples="""
        >>> anomaly_scores(np.array([0.75, 2.0, -0.5]), np.array([[1, 2], [-1, 0.5], [3, 1.5]]))
        >>> anomaly_scores(np.array([-1.5, 0.25, 3.0, 1.0]), np.array([[2, -1, 0], [0.5, 4, 1]]))
        """,
    ),
]
