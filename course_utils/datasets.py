"""The course's data. Every function returns new arrays with the same values each time."""

from typing import NamedTuple

import numpy as np


def classic() -> tuple[np.ndarray, np.ndarray]:
    """Return 100 standard normal samples in 10 dimensions, and labels ±1 split by a hyperplane."""
    state = np.random.RandomState(42)
    X = state.randn(10, 100).T
    scores = X @ state.randn(10)
    return X, np.where(scores >= np.median(scores), 1.0, -1.0)


def centred(n: int = 1000) -> np.ndarray:
    """Return n standard normal samples in 10 dimensions."""
    return np.random.RandomState(42).randn(10, n).T


def cloud() -> np.ndarray:
    """Return 60 points in the plane, in a cloud that keeps clear of the origin."""
    return np.random.RandomState(7).randn(60, 2) * [0.55, 0.4] + [2.0, 1.5]


def fading_mean(n: int = 200) -> np.ndarray:
    """Return n samples in 10 dimensions whose mean falls from 2 in the first to 0 in the last."""
    mean = np.array([2, 1.8, 1.5, 1, 0.5, 0.2, 0, 0, 0, 0])
    return mean + 0.5 * np.random.RandomState(0).randn(n, 10)


class DigitTask(NamedTuple):
    """Images of one digit to train on, and held-out images of all ten. A row is 8 × 8 pixels."""

    train: np.ndarray
    test: np.ndarray
    is_anomaly: np.ndarray


def digits(digit: int, unit_length: bool = True) -> DigitTask:
    """Split scikit-learn's digits: the first 100 images of `digit` train, all others test.

    Pixels run from 0 to 1. With `unit_length`, each image is then divided by its Euclidean norm.
    """
    # Imported here because it takes half a second and most notebooks do not need it.
    from sklearn.datasets import load_digits

    if digit not in range(10):
        raise ValueError(f"digit must be one of 0 to 9, not {digit!r}")
    pixels, labels = load_digits(return_X_y=True)
    pixels = pixels / 16
    if unit_length:
        pixels /= np.linalg.norm(pixels, axis=1, keepdims=True)
    train = np.flatnonzero(labels == digit)[:100]
    return DigitTask(pixels[train], np.delete(pixels, train, 0), np.delete(labels, train) != digit)
