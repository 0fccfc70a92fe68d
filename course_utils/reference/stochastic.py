"""Stochastic gradients. An estimate is the exact gradient of the batch's own objective."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from course_utils.reference.smooth_svm import huber_derivative, smooth_ocsvm_gradient
from course_utils.reference.testing import as_floats


def minibatch_gradient(
    params: np.ndarray, batch: np.ndarray, nu: float, epsilon: float
) -> np.ndarray:
    return smooth_ocsvm_gradient(params, batch, nu, 0.0, epsilon)


def sgd(
    grad: Callable[[np.ndarray, np.ndarray], np.ndarray],
    x0: np.ndarray,
    batches: Sequence[np.ndarray],
    alphas: np.ndarray,
    beta: float = 0.0,
) -> np.ndarray:
    path, carried = np.tile(x0, (len(batches) + 1, 1)), np.zeros(len(x0))
    for k, batch in enumerate(batches):
        direction = grad(path[k], batch) + carried
        path[k + 1], carried = path[k] - alphas[k] * direction, beta * direction
    return path


def gradient_variance(params: np.ndarray, X: np.ndarray, nu: float, epsilon: float) -> float:
    """Return the mean square minus the squared mean, of the loss term's gradients."""
    slopes = huber_derivative(params[0] - X @ params[1:], 0.0, epsilon) / nu
    mean_square = np.mean(slopes**2 * (1 + np.sum(X**2, axis=1)))
    return float(mean_square - slopes.mean() ** 2 - np.sum((slopes @ X / len(X)) ** 2))


def tail_average(path: np.ndarray) -> np.ndarray:
    return np.average(path, axis=0, weights=2 * np.arange(len(path)) + 1 >= len(path))


def one_pass_schedule(steps: int, mu: float, L: float) -> np.ndarray:
    """Return three times the textbook's late steps, faded out towards the end of the pass."""
    k = np.arange(steps)
    return (1 - k / steps) / (L + mu * k / 3)


def gap_in_limits(alphas: Any, steps: int, mu: float, L: float, start: float) -> float:
    """Judge a schedule on the challenge's bowl, whose gap is `start` limits at first.

    A step maps an axis's mean gap g to a·g + b. Neighbouring maps are composed until one is left.
    """
    alphas = as_floats(alphas, (steps,))
    assert np.all(alphas >= 0), "a step size is negative"
    # Steps of size zero change nothing, and fill the pass up to a power of two.
    padded = np.append(alphas, np.zeros(2 ** steps.bit_length() - steps))
    scaled = np.outer(mu * (L / mu) ** (np.arange(8) / 7), padded)
    a, b = (1 - scaled) ** 2, steps * scaled**2
    with np.errstate(all="ignore"):  # Steps that are too long overflow.
        while a.shape[1] > 1:
            a, b = a[:, 1::2] * a[:, ::2], a[:, 1::2] * b[:, ::2] + b[:, 1::2]
        return float(np.mean(a * start + b))
