"""Checks for notebook 8."""

from typing import Any

import numpy as np

from course_utils.checks.probes import Exercise, Function, Probe, formula, given, rule, shaped
from course_utils.guard import Setback, as_array
from course_utils.lessons.proximal import fixed_steps
from course_utils.lessons.proximal.fixed_steps import PATH, SLOPE

# n = 5, d = 3 and k = 2, so that a product in the wrong arrangement fails.
_X = np.array([[1, -2, 0.5], [0.5, 1, 2], [-1.5, 0.5, 1], [2, 1, -1], [0.5, -1, -0.5]])
_W1 = np.array([[0.5, -0.25], [0.25, 0.75], [-0.5, 0.5]])
_W2 = np.array([[1.5, -0.5, 0.25], [0.5, 2.0, -1.0]])
_NETWORK = """
>>> W1, W2 = np.array([[0.5], [-0.75]]), np.array([[1.5, -0.25]])
>>> X = np.array([[2.0, 0.5], [-0.5, 1.5], [3.0, -2.0]])
"""
_ACTIVATIONS = {
    'it uses tanh even when activation is "linear".': given(activation="tanh"),
    'it is linear even when activation is "tanh".': given(activation="linear"),
}


def _pair(result: Any, W1: np.ndarray, W2: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    if not isinstance(result, tuple | list) or len(result) != 2:
        raise Setback("the result is not a pair. Return the gradient by W1, and then that by W2.")
    hint = "Each gradient has the shape of its matrix, and that by W1 comes first."
    return (
        as_array(result[0], W1.shape, "the gradient by W1", hint),
        as_array(result[1], W2.shape, "the gradient by W2", hint),
    )


def _gradient(layer: int, activation: str) -> Function:
    return lambda f: f(_W1, _W2, _X, activation)[layer - 1]


def _cross(*arms: float) -> np.ndarray:
    """Return 7 centred rows, whose singular values are √2 times the arms."""
    return np.vstack([np.diag(arms), -np.diag(arms), np.zeros(3)])


_CROSS = _cross(4.0, 6.0, 2.0)

_START = np.array([4.0, -1.0])
_BOWL = formula("lambda x: np.array([2.5, 6.0]) * (x - 1)")
_CONSTANT = formula("lambda x: np.array([3.0, -0.5])")
_FAINT = formula("lambda x: np.array([3e-8, 0.0])")


def _moves(grad: Function, steps: int, beta1: float, beta2: float) -> Function:
    return lambda f: np.diff(f(grad, _START, 0.25, steps, beta1, beta2), axis=0)


def _starts_finite(f: Function) -> str | None:
    if not np.isfinite(f(_CONSTANT, _START, 0.25, 1)).all():
        return (
            "the first step gives NaN or inf, for an ordinary gradient. Is a correction zero "
            "because the count starts at 0, or is the root taken of something negative?"
        )
    return None


EXERCISES = [
    Exercise(
        "reconstruction_scores",
        shaped(lambda X: (len(X),), "Each row of X has a score of its own."),
        [
            Probe(
                "with zero weights, where R = −X, the score",
                lambda f: f(0 * _W1, 0 * _W2, _X, "linear"),
                "It is the squared length of a row of R, with X as it was given.",
                {"n": 5, "2n": 10, "d": 3},
            ),
            Probe(
                "for the linear network, the score",
                lambda f: f(_W1, _W2, _X, "linear"),
                "R is the reconstruction minus X, and here the reconstruction is just the two "
                "products.",
            ),
            Probe(
                "with tanh, the score",
                lambda f: f(_W1, _W2, _X, "tanh"),
                "The activation acts once, between the two products.",
            ),
        ],
        _ACTIVATIONS,
        _NETWORK
        + """
>>> reconstruction_scores(W1, W2, X)
>>> reconstruction_scores(W1, W2, X[:1], "linear")
""",
    ),
    Exercise(
        "backprop",
        _pair,
        [
            Probe(
                "for the linear network, the gradient by W2",
                _gradient(2, "linear"),
                "It joins what W2 multiplies with the derivative of the loss by R, which has the "
                "loss's factor in front.",
                {"n": 5, "2n": 10, "d": 3, "n·d": 15},
            ),
            Probe(
                "for the linear network, the gradient by W1",
                _gradient(1, "linear"),
                "The derivative by R, with the loss's factor, goes back through W2 and X, and "
                "here through no tanh.",
                {"n": 5, "2n": 10},
            ),
            Probe(
                "with tanh, the gradient by W2",
                _gradient(2, "tanh"),
                "H = tanh(Z) is what W2 multiplies, both in R and in this gradient, and no slope "
                "of tanh lies between W2 and R.",
            ),
            Probe(
                "with tanh, the gradient by W1",
                _gradient(1, "tanh"),
                "From H back to Z, each entry meets the slope of tanh at Z, which can be written "
                "with Z or with H = tanh(Z).",
            ),
        ],
        _ACTIVATIONS,
        _NETWORK
        + """
>>> backprop(W1, W2, X)
>>> backprop(W1, W2, X[:1], "linear")
""",
    ),
    Exercise(
        "critical_levels",
        shaped(lambda k: (k + 1,), "There is a level for each number of units from 0 to k."),
        [
            Probe(
                "the first entry, the level with no units,",
                lambda f: [f(X, 2)[0] for X in (_CROSS, _cross(0.5, 0.25, 3.0))],
                "With no units R = −X. What is the sum of its squared entries, and which factor "
                "stands in front of it in f?",
                {"n": 7, "2n": 14, "n/(n − 1)": 7 / 6, "n/d": 7 / 3},
            ),
            Probe(
                "the drop from one level to the next",
                lambda f: -np.diff(f(_CROSS, 2)),
                "Each unit takes over the largest singular value that is left. "
                "What did that one add to the loss?",
                {"n": 7},
            ),
            Probe(
                "with as many units as features, the last level",
                lambda f: f(_CROSS, 3)[-1],
                "What is left to rebuild?",
            ),
        ],
        examples="""
        >>> X = np.array([[3, 0.5, 1], [-2.5, 1.5, 0], [1.5, 2, -2], [-2.5, -3, -1], [0.5, -1, 2]])
        >>> critical_levels(X, 2)
        >>> critical_levels(X, 0)
        >>> critical_levels(np.array([[2.0, -0.5, 3.0, 1.5], [-2.0, 0.5, -3.0, -1.5]]), 4)
        """,
    ),
    Exercise(
        "adam",
        PATH,
        [
            *fixed_steps.layout(lambda f, x0, steps: f(SLOPE, x0, 0.25, steps)),
            rule(_starts_finite),
            Probe(
                "with beta1 = beta2 = 0, where nothing is averaged, the step",
                _moves(_BOWL, 2, 0.0, 0.0),
                "Each entry then moves by alpha against its gradient, which is divided by its own "
                "size.",
                {"alpha": 0.25},
                atol=1e-6,
            ),
            Probe(
                "for a constant gradient and beta1 = 0.75, the step",
                _moves(_CONSTANT, 3, 0.75, 0.0),
                "m̂ should then equal that gradient in every step t = 1, 2, …: the correction "
                "divides by the sum of the weights in m, and is not carried on. beta1 is for m "
                "alone.",
                atol=1e-6,
            ),
            Probe(
                "for a constant gradient and beta2 = 0.75, the step",
                _moves(_CONSTANT, 3, 0.0, 0.75),
                "v̂ should then equal its square in every step t = 1, 2, …: the correction "
                "divides by the sum of the weights in v, and is not carried on. beta2 is for v "
                "alone.",
                atol=1e-6,
            ),
            Probe(
                "for a gradient that changes, the path",
                _moves(_BOWL, 4, 0.5, 0.75),
                "m averages the gradients and fades by beta1, v averages their squares and fades "
                "by beta2, and each step adds the gradient at the latest point.",
                atol=1e-6,
            ),
            Probe(
                "for a tiny or zero gradient, the step",
                _moves(_FAINT, 2, 0.5, 0.75),
                "The 1e-8 is added after the correction and after the square root.",
            ),
        ],
        examples="""
        >>> grad = lambda x: np.array([1.5, 20.0, 0.75]) * (x - [2.0, -3.0, 0.5])
        >>> adam(grad, np.array([4.0, 1.5, -2.0]), 0.4, 4)  # tolerance: 1e-6
        >>> adam(grad, np.array([2.5, -2.0, 3.0]), 0.7, 3, 0.3, 0.6)  # tolerance: 1e-6
        """,
    ),
]
