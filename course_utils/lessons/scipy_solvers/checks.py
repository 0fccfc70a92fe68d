"""Checks for notebook 5. Those on L-BFGS-B use no recording, since its steps vary with SciPy."""

from typing import Any

import numpy as np

from course_utils.checks.probes import Exercise, Function, Probe, given, rule, shaped
from course_utils.guard import Setback
from course_utils.lessons.smooth_svm import one_class
from course_utils.lessons.smooth_svm.one_class import BENT, PARAMS, VIOLATING

START = np.array([2.5, -1.5, 1.0])


def _result(result: Any) -> Any:
    if type(result).__name__ != "OptimizeResult":
        raise Setback(
            f"the result is a {type(result).__name__}. Return SciPy's whole OptimizeResult."
        )
    return result


def _arguments(f: Function) -> str | None:
    points, gradients = [], []

    def fun(x: np.ndarray) -> float:
        points.append(x.copy())
        return np.sum((x - 1) ** 2)

    def grad(x: np.ndarray) -> np.ndarray:
        gradients.append(x.copy())
        return 2 * (x - 1)

    result = f(fun, START, grad)
    if not any(np.array_equal(x, START) for x in points):
        return "it does not start from x0."
    if not str(result.get("message")).startswith(("CONVERGENCE", "STOP", "ABNORMAL")):
        return "the result comes from another method. Without being told, minimize chooses BFGS."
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


def _tolerances(f: Function) -> str | None:
    def grad(x: np.ndarray) -> np.ndarray:
        return 4 * x**3 / 200**4

    # On so flat a bowl gtol ends the run, and each step about halves the gradient.
    for where, extra in [("with grad", [grad]), ("without grad", [])]:
        result = f(lambda x: np.sum((x / 200) ** 4), 200 * START, *extra)
        size = np.abs(grad(result.x)).max()
        if str(result.message).startswith("STOP"):
            return (
                "a limit on the steps ends the run early. Leave the other options at their "
                "defaults."
            )
        if "REDUCTION" in str(result.message) and size > 1e-6:
            break
        if not 2e-7 < size < 1.1e-6:
            side = "above" if size > 1e-6 else "far below"
            return (
                f"{where}, it stops at a gradient of {size:.0e}, {side} 1e-6. Is the option gtol "
                "set to 1e-6?"
            )
    # Here the tolerance on f ends it.
    if np.sum(f(lambda x: 500 + np.sum(x**4), START, lambda x: 4 * x**3).x ** 4) > 2e-5:
        return (
            "it stops early, because ftol is looser than its default. The argument tol sets that "
            "too: set gtol alone."
        )
    return None


_BLOCKS = {
    "the loss term's (ρ, ρ) entry": (0, 0),
    "the loss term's (w, w) block": np.s_[1:, 1:],
    "the loss term's row for ρ": np.s_[0, 1:],
    "the loss term's column for ρ": np.s_[1:, 0],
}


def _scores(residuals: np.ndarray) -> Function:
    return lambda f: f(PARAMS, one_class.samples(residuals))


EXERCISES = [
    Exercise("minimize_lbfgs", _result, [rule(_arguments), rule(_tolerances)]),
    Exercise(
        "smooth_ocsvm_hessian",
        shaped(lambda params: (len(params), len(params))),
        [
            one_class.safe_probe(
                "the row for ρ",
                0,
                (0.25,),
                "½‖w‖² − ρ is linear in ρ, and only samples in the bend add curvature.",
            ),
            one_class.safe_probe(
                "the (w, w) block", np.s_[1:, 1:], (0.25,), "What is the Hessian of ½‖w‖²?"
            ),
            *one_class.loss_probes(
                _BLOCKS,
                "",
                BENT / 2,
                (1.0,),
                "Each sample in the bend adds ℓ'' · a aᵀ / (nν), with a = (1, −x).",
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
    ),
    Exercise(
        "anomaly_scores",
        shaped(lambda params, X: (len(X),)),
        [
            Probe(
                "for anomalies the score",
                _scores(VIOLATING),
                "It should be ρ, the first entry of params, minus the inner product with the rest.",
                {"‖w‖": float(np.linalg.norm(PARAMS[1:]))},
            ),
            Probe(
                "for normal samples the score",
                _scores(-VIOLATING),
                "It should be negative: do not cut it off or take its size.",
            ),
        ],
        one_class.SLIPS
        | {"ρ is missing from the score.": given(params=lambda p: np.append(0, p[1:]))},
    ),
]
