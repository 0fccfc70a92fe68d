"""Checks for notebook 7."""

import numpy as np

from course_utils.checks.probes import (
    LIKE_FIRST,
    NUMBER,
    Exercise,
    Function,
    Probe,
    finite,
    formula,
    given,
    rule,
    shaped,
)
from course_utils.lessons.proximal import fixed_steps
from course_utils.lessons.proximal.fixed_steps import PATH

_ROW = np.array([[2.0, -3.0]])
_ROWS = np.array([[2.0, -3.0], [0.5, 1.0], [-1.0, 4.0]])
_SAFE, _SHORT = -40.0, 40.0  # Values of ρ that put every row on the flat or the straight piece.


def _at(rho: float) -> np.ndarray:
    return np.array([rho, 1.5, 1.0])  # For _ROW, ⟨w, x⟩ = 0.


def _loss_term(rho: float, batch: np.ndarray, nu: float, epsilon: float = 0.5) -> Function:
    """Return the measurement of what the samples add: the rest does not depend on ρ."""
    return lambda f: f(_at(rho), batch, nu, epsilon) - f(_at(_SAFE), batch, nu, epsilon)


def _safe_sample(f: Function) -> str | None:
    first, second = (f(_at(_SAFE), row, 1.0, 0.5) for row in (_ROW, _ROW + 1))
    if not np.allclose(first, second, equal_nan=True):
        return (
            "a sample that is safely normal changes the result. Is ℓ taken at ρ − ⟨w, x⟩, "
            "and is its slope 0 below −ε?"
        )
    return None


_PULL = formula("lambda x, batch: x - batch.mean(axis=0)")
_BATCHES = [np.array([[1.0, 2.0]]), np.array([[3.0, 0.0], [-2.0, 5.0]]), np.array([[0.5, -4.0]])]


def _on_a_bowl(f: Function, x0: np.ndarray, steps: int) -> np.ndarray:
    return f(_PULL, x0, [np.zeros((1, 2))] * steps, np.full(steps, 0.25))


def _moves(alphas: list[float], beta: float) -> Function:
    start, batches = np.array([4.0, -1.0]), _BATCHES[: len(alphas)]
    return lambda f: np.diff(f(_PULL, start, batches, np.array(alphas), beta), axis=0)


def _spread(rho: float, X: list[list[float]], nu: float) -> Function:
    return lambda f: [
        f(np.append(rho, np.ones(len(X[0]))), c * np.array(X), nu, 0.5) for c in (1, 3)
    ]


def _opposite_gradients(f: Function) -> str | None:
    if abs(f(np.array([_SHORT, 0.0]), np.array([[2.0], [-2.0]]), 1.0, 0.5)) < 1e-8:
        return (
            "for two samples whose gradients differ in direction only, the variance is zero. "
            "Each gᵢ comes from row i alone, with the slope ℓ'(ρ − ⟨w, xᵢ⟩). ḡ is subtracted "
            "from it, then comes the squared norm, and the mean is last."
        )
    return None


def _rows_that_count(f: Function) -> str | None:
    for length, wanted in [(4, [2, 3]), (5, [2, 3, 4]), (3, [1, 2])]:
        # On rows of the identity matrix, an average gives the weight of each row.
        if (used := np.flatnonzero(finite(f(np.eye(length, 7)))).tolist()) and used != wanted:
            return f"on a path of {length} rows it takes in the rows {used}, where {wanted} belong."
    return None


_EPSILON = {
    "epsilon has no effect on the result: it acts as if it were always 0.5.": given(epsilon=0.5)
}
_SAMPLES = """
>>> rows = np.array([[2.0, 0.5], [0.5, -1.5], [3.0, 4.0], [0.75, 0.25], [-2.0, 1.5]])
"""

EXERCISES = [
    Exercise(
        "minibatch_gradient",
        LIKE_FIRST,
        [
            rule(_safe_sample),
            Probe(
                "for one sample with no loss, at nu = 1, the result",
                lambda f: f(_at(_SAFE), _ROW, 1.0, 0.5),
                "Only the gradient of the two terms outside the sum is left then, with ρ first.",
            ),
            Probe(
                "for one sample far below the threshold, the ρ entry of the loss term",
                lambda f: _loss_term(_SHORT, _ROW, 1.0)(f)[0],
                "It is the slope of ℓ there, times the derivative of its argument by ρ, divided "
                "by ν and by the number of rows in the batch, which is 1 here.",
            ),
            Probe(
                "for one sample far below the threshold, the w part of the loss term",
                lambda f: _loss_term(_SHORT, _ROW, 1.0)(f)[1:],
                "What is the gradient of ℓ's argument by w?",
            ),
            Probe(
                "when the batch grows from one sample to three, the loss term",
                _loss_term(_SHORT, _ROWS, 1.0),
                "It is the mean of what each row would give alone.",
                {"b": 3},
            ),
            Probe(
                "when the batch grows from one sample to three, the part from outside the sum",
                lambda f: f(_at(_SAFE), _ROWS, 1.0, 0.5),
                "Those terms are known exactly, whatever the batch.",
                {"b": 3},
            ),
            Probe(
                "when nu goes from 1 to 0.25, the loss term",
                _loss_term(_SHORT, _ROWS, 0.25),
                "What is the sum in F divided by?",
                {"nu": 0.25, "nu²": 0.0625},
            ),
            Probe(
                "for a sample in the bend of ℓ or on a joint, the loss term",
                lambda f: [_loss_term(t, _ROW, 1.0, 2.0)(f) for t in (-1.5, 0.5, 2.0)],
                "Differentiate the parabola, with its range and with epsilon as given.",
                {"epsilon": 2.0, "2 · epsilon": 4.0},
            ),
            Probe(
                "for a batch whose rows lie on different pieces of ℓ, the result",
                lambda f: f(_at(1.9), _ROWS, 1.0, 0.5),
                "Each row has its own slope ℓ'(ρ − ⟨w, x⟩), and every row counts in the mean, "
                "even one with slope 0.",
            ),
        ],
        _EPSILON,
        _SAMPLES
        + """
>>> minibatch_gradient(np.array([1.25, 1.5, -0.25]), rows, 0.3, 0.8)
>>> minibatch_gradient(np.array([-0.5, 0.25, 0.75]), rows[1:4], 0.6, 1.5)
""",
    ),
    Exercise(
        "sgd",
        PATH,
        [
            *fixed_steps.layout(_on_a_bowl),
            Probe(
                "without momentum, the first step",
                _moves([0.25], 0.0),
                "It goes against the gradient of the first batch, scaled by the first step size.",
                {"the step size": 0.25},
            ),
            Probe(
                "without momentum, what follows the first step",
                _moves([0.25, 0.25, 0.25], 0.0),
                "At beta = 0, each step uses just what grad returns for the next batch in the "
                "order given, at the latest point.",
            ),
            Probe(
                "with step sizes that change, the path",
                _moves([0.5, 0.25, 0.125], 0.0),
                "Step k uses alphas[k].",
            ),
            Probe(
                "when beta goes from 0 to 0.75, the first step",
                _moves([0.25], 0.75),
                "The velocity starts at zero, and takes in the whole gradient.",
                {"1 − beta": 0.25},
            ),
            Probe(
                "with momentum, what follows the first step",
                _moves([0.25, 0.25, 0.25], 0.75),
                "The new velocity is beta times the last one, plus the gradient at x itself.",
            ),
            Probe(
                "with both momentum and step sizes that change, the path",
                _moves([0.5, 0.25, 0.125], 0.75),
                "The current step size scales the whole velocity, which holds gradients only.",
            ),
        ],
        {
            "beta has no effect on the path. Is v carried on, and the step taken with it?": given(
                beta=0.0
            )
        },
        """
        >>> grad = lambda x, batch: x - batch.mean(axis=0)
        >>> batches = [np.array([[2.0, 3.0], [-1.5, 0.5]]), np.array([[0.5, -4.0]])] * 2
        >>> sgd(grad, np.array([4.0, -2.0]), batches, np.array([0.6, 0.3, 0.2, 0.4]))
        >>> sgd(grad, np.array([0.5, 3.0]), batches, np.array([0.3, 0.7, 0.0, 0.2]), 0.4)
        """,
    ),
    Exercise(
        "gradient_variance",
        NUMBER,
        [
            Probe(
                "for equal samples, the variance",
                _spread(_SHORT, [[2.0], [2.0], [2.0]], 1.0),
                "Every gᵢ then equals their mean ḡ, entry by entry.",
            ),
            rule(_opposite_gradients),
            Probe(
                "with one feature and every sample far below the threshold, the variance",
                _spread(_SHORT, [[2.0], [-1.0], [0.5], [3.0], [1.0]], 1.0),
                "It is a mean of squares over n, and each gradient is that of a batch of one.",
                {"n": 5, "n²": 25, "n/(n − 1)": 1.25},
            ),
            Probe(
                "with two features, the variance",
                _spread(_SHORT, _ROWS.tolist(), 1.0),
                "A squared norm adds up the squares of all the entries.",
            ),
            Probe(
                "when nu goes from 1 to 0.25, the variance",
                _spread(_SHORT, _ROWS.tolist(), 0.25),
                "How does nu enter each gradient, and so its square?",
                {"nu": 0.25, "nu²": 0.0625},
            ),
            Probe(
                "where the samples differ in their slopes ℓ', the variance",
                _spread(0.0, [[2.0], [-1.0], [3.0]], 1.0),
                "Each gᵢ has its own slope ℓ'(ρ − ⟨w, xᵢ⟩), in its ρ entry as well as in its w "
                "part.",
            ),
        ],
        _EPSILON,
        _SAMPLES
        + """
>>> gradient_variance(np.array([1.25, 1.5, -0.25]), rows, 0.3, 0.8)
>>> gradient_variance(np.array([-0.5, 0.25, 0.75]), rows[1:4], 0.6, 1.5)
""",
    ),
    Exercise(
        "tail_average",
        shaped(lambda path: path.shape[1:], "The mean of several rows is one row."),
        [
            rule(_rows_that_count),
            Probe(
                "the weight of the rows that count",
                lambda f: [*f(np.eye(4)), *f(np.eye(5))],
                "In a mean they all weigh the same, and the weights add up to 1.",
            ),
        ],
        examples="""
        >>> tail_average(np.array([[9.0, 2.0], [4.0, -3.0], [2.5, 8.0]]))
        >>> tail_average(np.array([[3.0, -2.0, 0.5]]))
        """,
    ),
]
