"""Checks of the one-class SVM with a p-norm: its objective, and any valid subgradient."""

import numpy as np

from course_utils.checks.probes import LIKE_FIRST, NUMBER, Exercise, Function, Probe, rule
from course_utils.lessons.lp_svm.norm_checks import P_SLIPS, norm_kinks
from course_utils.lessons.smooth_svm import one_class
from course_utils.lessons.smooth_svm.one_class import GRADIENT, OBJECTIVE, SAFE, VIOLATING, Parts


def _svm_kinks(f: Function) -> str | None:
    # With X = 0 and a negative ρ there is no loss, and the w part is the norm's subgradient.
    if complaint := norm_kinks(lambda w, p: f(np.append(-1, w), np.zeros((2, 3)), p, 1.0, 1)[1:]):
        return complaint
    if not np.allclose(f(np.array([-1.0, 0, 0, 0]), np.zeros((2, 3)), 1.5, 1.0, 2)[1:], 0):
        return "with power = 2 the penalty is flat at w = 0, but your w part is not zero there."
    # For ρ > 0 every sample is an outlier at w = 0, whatever subgradient the norm contributes.
    if not np.allclose(f(np.array([1.0, 0]), np.ones((2, 1)), 2, 0.5, 2), [1, -2]):
        return (
            "at w = 0, where every sample is an outlier, the result is wrong. The loss term "
            "and −ρ count there as anywhere else."
        )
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
            "samples that are safely normal change the result. Only those with ρ − ⟨w, x⟩ > 0 "
            "count, picked by a slope of 1 or 0, or by a mask of booleans."
        )
    return None


def _hinge_term(parts: Parts, ask: str) -> list[Probe]:
    return [
        *one_class.loss_probes(parts, "", VIOLATING, (2, 1.0), ask),
        *one_class.nu_probes(parts, VIOLATING, 2),
        *one_class.loss_probes(
            parts,
            "for samples near the boundary, ",
            one_class.BENT / 4,
            (2, 1.0),
            "This notebook uses the plain hinge, with its kink where ρ − ⟨w, x⟩ = 0.",
        ),
    ]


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


EXERCISES = [
    Exercise(
        "lp_ocsvm_objective",
        NUMBER,
        [
            *[
                one_class.penalty_probe(
                    f"{where} the penalty on w",
                    settings,
                    "It should be the p-norm of w = params[1:] alone, raised to power and divided "
                    "by power.",
                )
                for where, settings in _PENALTIES.items()
            ],
            *one_class.lossless_probes(one_class.rho_probe(2, 0.25, 1), 2),
            *_hinge_term(
                OBJECTIVE,
                "Is it the sum of the hinge of each ρ − ⟨w, x⟩, divided by nν?",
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
            one_class.rho_entry_probe(2, 0.25),
            *_hinge_term(
                GRADIENT,
                "Each sample with ρ − ⟨w, x⟩ > 0 adds that residual's derivative, divided by nν.",
            ),
            *[
                one_class.safe_probe(
                    f"{where}, the w part",
                    np.s_[1:],
                    settings,
                    "Only the penalty is left then, outside the sum and its 1/(nν). Apply the "
                    "chain rule to the p-norm, raised to power and divided by power.",
                )
                for where, settings in _PENALTIES.items()
            ],
            rule(_svm_kinks),
        ],
        one_class.SLIPS | P_SLIPS,
        examples=_svm_examples("lp_ocsvm_subgradient"),
    ),
]
