"""Checks for notebook 2."""

import numpy as np

from course_utils.checks.probes import LIKE_FIRST, NUMBER, Exercise, Probe, given
from course_utils.lessons.smooth_svm import one_class
from course_utils.lessons.smooth_svm.one_class import BENT, GRADIENT, OBJECTIVE, VIOLATING, Parts

MIRRORED = {
    "the curve is mirrored: it is flat on the right instead of the left.": given(x=np.negative)
}


def _huber(name: str, noun: str, middle: str) -> Exercise:
    # Points in units of epsilon. Those close to a joint show a joint in the wrong place.
    pieces = {
        "for t < −ε": ([-6, -2, -1.0625], "Our Huber loss is flat on this side, up to t = −ε."),
        "for t > ε": ([1.0625, 2, 6], f"What is {noun} there, and from which t on?"),
        "between the joints": ([-0.9375, -0.5, 0, 0.25, 0.9375], middle),
        "exactly at the joints t = ±ε": (
            [-1, 1],
            "The pieces meet there, and each joint must get the value of exactly one.",
        ),
    }
    settings = {
        "": (0.0, 0.5),
        "when epsilon goes from 0.5 to 3, ": (0.0, 3.0),
        "when delta goes from 0 to 0.75, ": (0.75, 0.5),
    }

    def probe(prefix: str, where: str) -> Probe:
        (delta, epsilon), (points, ask) = settings[prefix], pieces[where]
        return Probe(
            f"{prefix}{noun} {where}",
            lambda f: f(delta + epsilon * np.array(points, dtype=float), delta, epsilon),
            "Δ only shifts the curve: the conditions and all three pieces depend on t = x − Δ "
            "alone."
            if delta
            else ask,
            {"2 · epsilon": 2 * epsilon, "epsilon": epsilon} if prefix and not delta else {},
        )

    probes = [probe(prefix, where) for prefix in settings for where in pieces]
    return Exercise(
        name,
        LIKE_FIRST,
        probes,
        MIRRORED,
        examples=f"""
        >>> {name}(np.array([-2.0, -0.5, -0.25, 0.0, 0.4, 0.5, 1.75]))
        >>> {name}(np.array([-1.0, 0.6, 0.8, 1.0, 2.5]), 0.75, 0.3)
        >>> {name}(np.array([[-6.0, -3.0, -2.5], [-0.75, 0.2, 4.0]]), -2.0, 1.5)
        """,
    )


def _loss_term(parts: Parts, ask: str, in_bend: str) -> list[Probe]:
    return [
        *one_class.loss_probes(parts, "", VIOLATING, (1.0,), ask),
        *one_class.loss_probes(parts, "for samples in the bend, ", BENT / 2, (1.0,), in_bend),
        *one_class.nu_probes(parts, VIOLATING),
        *one_class.huber_probes(parts),
    ]


EXERCISES = [
    Exercise(
        "hinge_loss",
        LIKE_FIRST,
        slips=MIRRORED
        | {
            "that is the classifier's hinge, with its kink at 1. Ours has it at 0, and rises to "
            "the right.": given(x=lambda x: 1 - x),
            "that is the smaller of 0 and x, not the larger.": lambda right, call: (
                -right(-call["x"])
            ),
        },
        examples="""
        >>> hinge_loss(np.array([-1.5, 0.0, 0.25, 3.0]))
        >>> hinge_loss(np.array([[2.5, -3.0, 0.75], [-0.125, 40.0, 1.0]]))
        """,
    ),
    _huber(
        "huber_loss", "the loss", "Check the parabola's numerator, its denominator and its range."
    ),
    _huber(
        "huber_derivative", "the slope", "Differentiate the parabola again, and check its range."
    ),
    Exercise(
        "smooth_ocsvm_objective",
        NUMBER,
        [
            one_class.penalty_probe(
                "the penalty on w",
                (0.25,),
                "It is ½‖w‖² for w = params[1:], added once, with no ρ, n or ν in it.",
            ),
            *one_class.lossless_probes(one_class.rho_probe(0.25)),
            *_loss_term(
                OBJECTIVE,
                "Is it the sum of ℓ(ρ − ⟨w, x⟩), with this call's Δ and ε, divided by nν?",
                "Where ρ − ⟨w, x⟩ is within ε of Δ, the Huber loss is a parabola, unlike the "
                "hinge.",
            ),
        ],
        one_class.SLIPS | one_class.HUBER_SLIPS,
        examples=one_class.smooth_examples("smooth_ocsvm_objective"),
    ),
    Exercise(
        "smooth_ocsvm_gradient",
        LIKE_FIRST,
        [
            one_class.rho_entry_probe(0.25),
            one_class.safe_probe(
                "the w part",
                np.s_[1:],
                (0.25,),
                "No sample adds anything then. The gradient of ½‖w‖² is left, which stands "
                "outside the sum and its 1/(nν).",
            ),
            *_loss_term(
                GRADIENT,
                "Each sample adds the slope ℓ' at ρ − ⟨w, x⟩, with this call's Δ and ε, times "
                "that residual's derivative, divided by nν.",
                "Where ρ − ⟨w, x⟩ is within ε of Δ, ℓ' rises from 0 to 1, unlike the hinge's "
                "slope.",
            ),
        ],
        one_class.SLIPS | one_class.HUBER_SLIPS,
        examples=one_class.smooth_examples("smooth_ocsvm_gradient"),
    ),
]
