"""Logistic regression, and descent: one iteration x ← x − αg under different rules for α."""

from collections.abc import Callable
from itertools import count

import numpy as np
from scipy.special import log_expit

Objective = Callable[[np.ndarray], float]
Gradient = Callable[[np.ndarray], np.ndarray]


def logistic_objective(w: np.ndarray, X: np.ndarray, y: np.ndarray, lam: float) -> float:
    return float(lam / 2 * (w @ w) - log_expit(y * (X @ w)).sum())


def logistic_gradient(w: np.ndarray, X: np.ndarray, y: np.ndarray, lam: float) -> np.ndarray:
    # With targets (y + 1)/2 in {0, 1}, this is Xᵀ(prediction − target), and the sigmoid is a tanh.
    return lam * w + X.T @ (np.tanh(X @ w / 2) - y) / 2


def _descend(
    grad: Gradient,
    x0: np.ndarray,
    step_size: Callable[[int, np.ndarray, np.ndarray], float],
    max_iter: int,
    tol: float,
) -> np.ndarray:
    path = [np.array(x0, dtype=float)]
    for k in range(max_iter):
        g = grad(path[k])
        if np.abs(g).max() < tol:
            break
        path.append(path[k] - step_size(k, path[k], g) * g)
    return np.array(path)


def gradient_descent(
    grad: Gradient, x0: np.ndarray, alpha: float, max_iter: int = 1000, tol: float = 1e-6
) -> np.ndarray:
    return _descend(grad, x0, lambda k, x, g: alpha, max_iter, tol)


def armijo_step(fun: Objective, x: np.ndarray, g: np.ndarray, alpha: float, gamma: float) -> float:
    start, slope = fun(x), gamma * (g @ g)
    trials = (alpha * 0.5**halvings for halvings in count())
    return next(a for a in trials if a == 0 or fun(x - a * g) <= start - a * slope)


def backtracking_descent(
    fun: Objective,
    grad: Gradient,
    x0: np.ndarray,
    alpha: float = 1.0,
    gamma: float = 1e-4,
    max_iter: int = 1000,
    tol: float = 1e-6,
) -> np.ndarray:
    def search(k: int, x: np.ndarray, g: np.ndarray) -> float:
        nonlocal alpha
        alpha = armijo_step(fun, x, g, alpha, gamma)
        return alpha

    return _descend(grad, x0, search, max_iter, tol)
