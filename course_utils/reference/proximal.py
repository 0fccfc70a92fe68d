"""Proximal methods. The operator comes from Moreau's identity, and FISTA from its leading point."""

from collections.abc import Callable

import numpy as np

from course_utils.reference.smooth_svm import smooth_ocsvm_gradient

_Gradient = Callable[[np.ndarray], np.ndarray]
_Prox = Callable[[np.ndarray, float], np.ndarray]


def prox_l1(params: np.ndarray, t: float) -> np.ndarray:
    """Subtract the projection onto the dual ball, a box that is flat along ρ."""
    box = np.append(0.0, np.full(len(params) - 1, t))
    return params - np.clip(params, -box, box)


def lambda_max(X: np.ndarray) -> float:
    """Return the steepest slope of F at the origin, where ρ = 0 is optimal for ν = ½."""
    slopes = smooth_ocsvm_gradient(np.zeros(X.shape[1] + 1), X, 0.5)
    return float(np.linalg.norm(slopes, np.inf))


def proximal_gradient(
    grad: _Gradient, prox: _Prox, x0: np.ndarray, alpha: float, max_iter: int = 1000
) -> np.ndarray:
    path = np.tile(x0, (max_iter + 1, 1))
    for k in range(max_iter):
        path[k + 1] = prox(path[k] - alpha * grad(path[k]), alpha)
    return path


def fista(
    grad: _Gradient,
    prox: _Prox,
    x0: np.ndarray,
    alpha: float,
    max_iter: int = 1000,
    restart: bool = False,
) -> np.ndarray:
    """Step from a mixture of x and a leading point, whose share is θ = 1/t."""
    path, leader, theta = np.tile(x0, (max_iter + 1, 1)), x0, 1.0
    for k in range(max_iter):
        y = path[k] + theta * (leader - path[k])
        path[k + 1] = prox(y - alpha * grad(y), alpha)
        move = path[k + 1] - path[k]
        if restart and (path[k + 1] - y) @ move < 0:
            theta = 1.0
        leader = path[k] + move / theta
        theta *= ((theta**2 + 4) ** 0.5 - theta) / 2  # The root of θ⁺² = (1 − θ⁺) θ².
    return path
