"""The autoencoder. Its square is multiplied out, so that the error R is never formed."""

from collections.abc import Callable

import numpy as np

# By name: the activation and its derivative.
_ACTIVATIONS: dict[str, tuple[Callable, Callable]] = {
    "tanh": (np.tanh, lambda Z: np.cosh(Z) ** -2),
    "linear": (np.positive, np.ones_like),
}


def reconstruction_scores(
    W1: np.ndarray, W2: np.ndarray, X: np.ndarray, activation: str = "tanh"
) -> np.ndarray:
    H = _ACTIVATIONS[activation][0](X @ W1)
    return np.einsum("ik,ik->i", H, H @ (W2 @ W2.T) - 2 * X @ W2.T) + np.einsum("ij,ij->i", X, X)


def backprop(
    W1: np.ndarray, W2: np.ndarray, X: np.ndarray, activation: str = "tanh"
) -> tuple[np.ndarray, np.ndarray]:
    phi, slope = _ACTIVATIONS[activation]
    Z = X @ W1
    H = phi(Z)
    by_features = H @ (W2 @ W2.T) - X @ W2.T
    return X.T @ (slope(Z) * by_features) / len(X), (H.T @ H @ W2 - H.T @ X) / len(X)


def critical_levels(X: np.ndarray, k: int) -> np.ndarray:
    """Take the covariance's largest eigenvalues off its trace."""
    covariance = X.T @ X / len(X)
    explained = np.cumsum(np.append(0.0, np.linalg.eigvalsh(covariance)[::-1][:k]))
    return (np.trace(covariance) - explained) / 2


def adam(
    grad: Callable[[np.ndarray], np.ndarray],
    x0: np.ndarray,
    alpha: float,
    max_iter: int = 1000,
    beta1: float = 0.9,
    beta2: float = 0.999,
) -> np.ndarray:
    """Keep the two averages as running weighted means, which need no correction."""
    path = np.tile(x0, (max_iter + 1, 1))
    mean, square, weight1, weight2 = np.zeros(len(x0)), np.zeros(len(x0)), 0.0, 0.0
    for k in range(max_iter):
        g = grad(path[k])
        weight1, weight2 = beta1 * weight1 + 1, beta2 * weight2 + 1
        mean = mean + (g - mean) / weight1
        square = square * (1 - 1 / weight2) + g * g / weight2
        path[k + 1] = path[k] - alpha * mean / (square**0.5 + 1e-8)
    return path
