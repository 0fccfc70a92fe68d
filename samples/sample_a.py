"""Notebook 1, with an objective that overflows and the last two exercises not started."""

import numpy as np


def logistic_objective(w, X, y, lam):
    return 0.5 * lam * np.dot(w, w) + np.sum(np.log(1 + np.exp(-y * (X @ w))))


def logistic_gradient(w, X, y, lam):
    # This overflows too, with a warning, but 1 / inf is 0 and so the result is right.
    return lam * w - (y / (1 + np.exp(y * (X @ w)))) @ X


def gradient_descent(grad, x0, alpha, max_iter=1000, tol=1e-6):
    points = [x0]
    while len(points) <= max_iter and max(abs(grad(points[-1]))) >= tol:
        points.append(points[-1] - alpha * grad(points[-1]))
    return np.vstack(points)


def armijo_step(fun, x, g, alpha, gamma):
    if fun(x - alpha * g) <= fun(x) - gamma * alpha * np.sum(g**2):
        return alpha
    return armijo_step(fun, x, g, alpha / 2, gamma)
