"""The smooth one-class SVM. Huber's loss is built by integrating its clipped slope."""

import numpy as np


def _score_matrix(X: np.ndarray) -> np.ndarray:
    """Return A = [1, −X], for which A @ params = ρ − Xw."""
    return np.hstack([np.ones((len(X), 1)), -X])


def hinge_loss(x: np.ndarray) -> np.ndarray:
    return (x + np.abs(x)) / 2


def huber_derivative(x: np.ndarray, delta: float = 0.0, epsilon: float = 0.5) -> np.ndarray:
    return np.minimum(hinge_loss((x - delta) / (2 * epsilon) + 0.5), 1.0)


def huber_loss(x: np.ndarray, delta: float = 0.0, epsilon: float = 0.5) -> np.ndarray:
    return epsilon * huber_derivative(x, delta, epsilon) ** 2 + hinge_loss(x - delta - epsilon)


def smooth_ocsvm_objective(
    params: np.ndarray, X: np.ndarray, nu: float, delta: float = 0.0, epsilon: float = 0.5
) -> float:
    rho, w = params[0], params[1:]
    return float(
        w @ w / 2 - rho + huber_loss(_score_matrix(X) @ params, delta, epsilon).mean() / nu
    )


def smooth_ocsvm_gradient(
    params: np.ndarray, X: np.ndarray, nu: float, delta: float = 0.0, epsilon: float = 0.5
) -> np.ndarray:
    A = _score_matrix(X)
    slopes = huber_derivative(A @ params, delta, epsilon)
    return np.append(-1.0, params[1:]) + slopes @ A / (len(X) * nu)
