"""Probes for every form of the one-class SVM: objectives, gradients and the Hessian.

Samples are placed by their residual r = ρ − ⟨w, x⟩. Subtracting a call in which all of them are
safely normal leaves the loss term alone, provided that this call is right. So the probes on safely
normal samples come first.
"""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from course_utils.checks.probes import Function, Probe, Slip, finite, given

PARAMS = np.array([0.75, 1.0, -0.5, 2.0])
N = 5
SAFE = np.full(N, -9.0)
VIOLATING = np.array([2.0, 3.5, 1.75, 6.0, 4.25])
BENT = np.array([-0.9, -0.4, 0.1, 0.5, 0.8])  # In units of epsilon.

# The pieces of a result that are looked at one by one, by what a message calls them.
Parts = Mapping[str, Any]
OBJECTIVE: Parts = {"the loss term": ()}
GRADIENT: Parts = {"the loss term's ρ entry": 0, "the loss term's w part": np.s_[1:]}

_SPREAD = np.array([[1.0, 0.5], [-2.0, 1.0], [0.5, 0.25], [3.0, -1.0], [1.5, 2.0]])


def samples(residuals: np.ndarray, params: np.ndarray = PARAMS) -> np.ndarray:
    """Return five samples whose residuals are the given ones. The first weight must not be zero."""
    first = (params[0] - residuals - _SPREAD @ params[2:]) / params[1]
    return np.column_stack([first, _SPREAD])


def loss_probes(
    parts: Parts,
    prefix: str,
    residuals: np.ndarray,
    settings: tuple[float, ...],
    ask: str,
    factors: Mapping[str, float] | None = None,
) -> list[Probe]:
    """Return a probe on each part of the loss term, for a call f(params, X, *settings)."""

    # Two sets of samples, so that a constant factor can be told from a coincidence.
    sets, safe = [samples(residuals), samples(np.append(residuals[:3], SAFE[3:]))], samples(SAFE)

    def run(index: Any) -> Callable[[Function], list[np.ndarray]]:
        return lambda f: [
            np.asarray(finite(f(PARAMS, X, *settings)) - finite(f(PARAMS, safe, *settings)))[index]
            for X in sets
        ]

    named = {"n": N, "n/d, as if columns were samples": N / 3, **(factors or {})}
    return [Probe(f"{prefix}{part}", run(index), ask, named) for part, index in parts.items()]


def nu_probes(parts: Parts, residuals: np.ndarray, *before_nu: float) -> list[Probe]:
    return loss_probes(
        parts,
        "when nu goes from 1 to 0.25, ",
        residuals,
        (*before_nu, 0.25),
        "What is the sum divided by?",
        {"nu": 0.25, "nu squared": 0.0625},
    )


def huber_probes(parts: Parts) -> list[Probe]:
    """Return the probes on delta and epsilon, for a call f(params, X, nu, delta, epsilon)."""
    return [
        *loss_probes(
            parts,
            "when epsilon goes from 0.5 to 1.5, ",
            1.5 * BENT,
            (1.0, 0.0, 1.5),
            "This call's ε sets both the width of the bend and the curvature in it.",
            {"2 · epsilon": 3, "epsilon": 1.5},
        ),
        *loss_probes(
            parts,
            "when delta goes from 0 to 0.75, ",
            0.75 + 0.5 * BENT,
            (1.0, 0.75, 0.5),
            "This call's Δ is subtracted from each residual, just once, and enters in no "
            "other way.",
        ),
    ]


def _at_origin(f: Function, rho: float, scale: float, settings: tuple[float, ...]) -> float:
    """Return an objective for samples at the origin, which a ρ far below zero makes safe."""
    return finite(f(np.append(rho, scale * PARAMS[1:]), np.zeros((N, 3)), *settings))


def rho_probe(*settings: float) -> Probe:
    """Return the probe on an objective's term −ρ. It presumes that safe samples have no loss."""
    return Probe(
        "the term in ρ alone",
        lambda f: _at_origin(f, -4.0, 1, settings) - _at_origin(f, -7.3, 1, settings),
        "ρ is params[0]. It is subtracted once, outside the sum, and is no part of the norm.",
        {"n": N, "nu": 0.25},
    )


def penalty_probe(what: str, settings: tuple[float, ...], ask: str) -> Probe:
    """Return the probe on an objective's penalty. With X = 0, nothing else depends on w."""

    def run(f: Function) -> list[float]:
        first, *others = [_at_origin(f, -4.0, scale, settings) for scale in (0.5, 1, 3)]
        return [value - first for value in others]

    return Probe(what, run, ask, {"n": N})


def safe_probe(what: str, index: Any, settings: tuple[float, ...], ask: str) -> Probe:
    """Return the probe on a part of the result where no sample has any loss."""
    return Probe(
        f"with every sample safely normal, {what}",
        lambda f: np.asarray(f(PARAMS, samples(SAFE), *settings))[index],
        ask,
    )


def lossless_probes(rho: Probe, *before_nu: float) -> list[Probe]:
    """Return the probes on an objective where no sample has any loss, with `rho` in its place."""
    settings = *before_nu, 1.0

    def moved(f: Function) -> float:
        near, far = [finite(f(PARAMS, samples(c * SAFE), *settings)) for c in (1, 2)]
        return far - near

    return [
        Probe(
            "for safely normal samples, the loss term",
            moved,
            "The loss is taken at ρ − ⟨w, x⟩, with ρ = params[0], and is 0 far below zero.",
        ),
        rho,
        safe_probe(
            "the value",
            (),
            (*before_nu, 0.25),
            "No sample has any loss then. The penalty and −ρ are left, and ν scales neither.",
        ),
    ]


def rho_entry_probe(*settings: float) -> Probe:
    ask = (
        "The result is laid out like params, with ρ first. The loss has slope 0 at each ρ − ⟨w, x⟩ "
        "here, which leaves the derivative of −ρ, outside the sum and its 1/(nν)."
    )
    return safe_probe("the result's first entry", 0, settings, ask)


def _rho_last(right: Function, call: dict[str, Any]) -> Any:
    result = np.asarray(right(**call))
    return np.roll(result, -1, axis=tuple(range(result.ndim))) if result.ndim else result


SLIPS: dict[str, Slip] = {
    "⟨w, x⟩ has the wrong sign. The residual is ρ − ⟨w, x⟩.": given(X=np.negative),
    "ρ is read from the end of params. It is the first entry.": given(
        params=lambda p: np.roll(p, 1)
    ),
    "the entries for ρ come last in the result. They belong first, as in params.": _rho_last,
    "it unpacks and packs params with ρ last. ρ is the first entry.": lambda right, call: _rho_last(
        right, call | {"params": np.roll(call["params"], 1)}
    ),
}

HUBER_SLIPS: dict[str, Slip] = {
    "epsilon is handed on in the place of delta.": (
        lambda right, call: right(**call | {"delta": call["epsilon"], "epsilon": 0.5})
    ),
}


DATA = ">>> X = np.array([[1.0, 2.0], [-1.0, 0.5], [0.5, -1.5], [2.0, 1.0], [0.25, 0.75]])"


def smooth_examples(name: str) -> str:
    return f"""
    {DATA}
    >>> {name}(np.array([0.8, 0.5, 0.25]), X, 0.3)
    >>> {name}(np.array([1.5, -0.4, 1.2]), X, 0.7, 0.9, 1.25)
    >>> {name}(np.array([-0.6, 0.3, -0.9]), X[:4], 0.45, -0.5, 0.8)
    """
