"""Answers to reconstruction_scores."""

import numpy as np


def reconstruction_scores__right_vectors(W1, W2, X, activation="tanh"):
    Z = X @ W1
    H = np.tanh(Z) if activation == "tanh" else Z
    return np.sum((H @ W2 - X) ** 2, axis=1)


def reconstruction_scores__right_loop(W1, W2, X, activation="tanh"):
    phi = {"tanh": np.tanh, "linear": lambda z: z}[activation]
    return np.array([np.linalg.norm(x - W2.T @ phi(W1.T @ x)) ** 2 for x in X])


def reconstruction_scores__wrong_unsquared(W1, W2, X, activation="tanh"):
    """Returns the lengths.

    Told: the squared length of a row
    """
    Z = X @ W1
    H = np.tanh(Z) if activation == "tanh" else Z
    return np.linalg.norm(H @ W2 - X, axis=1)


def reconstruction_scores__wrong_halved(W1, W2, X, activation="tanh"):
    """Brings in the loss's factor.

    Told: a factor of 2n
    """
    Z = X @ W1
    H = np.tanh(Z) if activation == "tanh" else Z
    return np.sum((H @ W2 - X) ** 2, axis=1) / (2 * len(X))


def reconstruction_scores__wrong_mean(W1, W2, X, activation="tanh"):
    """Averages over the pixels.

    Told: a factor of d
    """
    Z = X @ W1
    H = np.tanh(Z) if activation == "tanh" else Z
    return np.mean((H @ W2 - X) ** 2, axis=1)


def reconstruction_scores__wrong_columns(W1, W2, X, activation="tanh"):
    """Sums each column.

    Told: Each row of X has a score
    """
    Z = X @ W1
    H = np.tanh(Z) if activation == "tanh" else Z
    return np.sum((H @ W2 - X) ** 2, axis=0)


def reconstruction_scores__wrong_always_tanh(W1, W2, X, activation="tanh"):
    """Ignores the activation.

    Told: it uses tanh even when
    """
    Z = X @ W1
    H = np.tanh(Z)
    return np.sum((H @ W2 - X) ** 2, axis=1)


def reconstruction_scores__wrong_tanh_twice(W1, W2, X, activation="tanh"):
    """Applies tanh to the output too.

    Told: The activation acts once
    """
    Z = X @ W1
    H = np.tanh(Z) if activation == "tanh" else Z
    Y = np.tanh(H @ W2) if activation == "tanh" else H @ W2
    return np.sum((Y - X) ** 2, axis=1)


def reconstruction_scores__wrong_centres(W1, W2, X, activation="tanh"):
    """Centres the rows that it is given.

    Told: with X as it was given
    """
    X = X - X.mean(axis=0)
    Z = X @ W1
    H = np.tanh(Z) if activation == "tanh" else Z
    return np.sum((H @ W2 - X) ** 2, axis=1)
