"""Answers to backprop."""

import numpy as np


def backprop__right_matrices(W1, W2, X, activation="tanh"):
    Z = X @ W1
    H, slope = (np.tanh(Z), 1 - np.tanh(Z) ** 2) if activation == "tanh" else (Z, 1)
    R = (H @ W2 - X) / len(X)
    return X.T @ (R @ W2.T * slope), H.T @ R


def backprop__right_loop(W1, W2, X, activation="tanh"):
    G1, G2 = np.zeros_like(W1), np.zeros_like(W2)
    for x in X:
        h = np.tanh(x @ W1) if activation == "tanh" else x @ W1
        r = h @ W2 - x
        G1 += np.outer(x, W2 @ r * (1 - h * h if activation == "tanh" else 1))
        G2 += np.outer(h, r)
    return [G1 / len(X), G2 / len(X)]


def backprop__wrong_no_n(W1, W2, X, activation="tanh"):
    """Does not divide by n.

    Told: 5 times too large, a factor of n
    """
    Z = X @ W1
    H, slope = (np.tanh(Z), 1 - np.tanh(Z) ** 2) if activation == "tanh" else (Z, 1)
    R = H @ W2 - X
    return X.T @ (R @ W2.T * slope), H.T @ R


def backprop__wrong_keeps_half(W1, W2, X, activation="tanh"):
    """Keeps the half that the square cancels.

    Told: 2 times too small
    """
    Z = X @ W1
    H, slope = (np.tanh(Z), 1 - np.tanh(Z) ** 2) if activation == "tanh" else (Z, 1)
    R = (H @ W2 - X) / (2 * len(X))
    return X.T @ (R @ W2.T * slope), H.T @ R


def backprop__wrong_sign(W1, W2, X, activation="tanh"):
    """Has the error the wrong way round.

    Told: has the wrong sign
    """
    Z = X @ W1
    H, slope = (np.tanh(Z), 1 - np.tanh(Z) ** 2) if activation == "tanh" else (Z, 1)
    R = (X - H @ W2) / len(X)
    return X.T @ (R @ W2.T * slope), H.T @ R


def backprop__wrong_no_slope(W1, W2, X, activation="tanh"):
    """Leaves out the slope of tanh.

    Told: meets the slope of tanh
    """
    Z = X @ W1
    H, slope = (np.tanh(Z), 1) if activation == "tanh" else (Z, 1)
    R = (H @ W2 - X) / len(X)
    return X.T @ (R @ W2.T * slope), H.T @ R


def backprop__wrong_tanh_of_h(W1, W2, X, activation="tanh"):
    """Takes the slope at H.

    Told: with tanh, the gradient by W1 is wrong
    """
    Z = X @ W1
    H, slope = (np.tanh(Z), 1 - np.tanh(np.tanh(Z)) ** 2) if activation == "tanh" else (Z, 1)
    R = (H @ W2 - X) / len(X)
    return X.T @ (R @ W2.T * slope), H.T @ R


def backprop__wrong_slope_of_z(W1, W2, X, activation="tanh"):
    """Writes 1 − Z².

    Told: meets the slope of tanh
    """
    Z = X @ W1
    H, slope = (np.tanh(Z), 1 - Z**2) if activation == "tanh" else (Z, 1)
    R = (H @ W2 - X) / len(X)
    return X.T @ (R @ W2.T * slope), H.T @ R


def backprop__wrong_linear_slope(W1, W2, X, activation="tanh"):
    """Uses the slope of tanh for the linear network.

    Told: through no tanh
    """
    Z = X @ W1
    H, slope = (np.tanh(Z), 1 - np.tanh(Z) ** 2) if activation == "tanh" else (Z, 1 - Z**2)
    R = (H @ W2 - X) / len(X)
    return X.T @ (R @ W2.T * slope), H.T @ R


def backprop__wrong_z_for_h(W1, W2, X, activation="tanh"):
    """Uses Z in the gradient by W2.

    Told: with tanh, the gradient by W2 is wrong
    """
    Z = X @ W1
    H, slope = (np.tanh(Z), 1 - np.tanh(Z) ** 2) if activation == "tanh" else (Z, 1)
    R = (H @ W2 - X) / len(X)
    return X.T @ (R @ W2.T * slope), Z.T @ R


def backprop__wrong_tied(W1, W2, X, activation="tanh"):
    """Goes back through W1.

    Told: for the linear network, the gradient by W1 is wrong
    """
    Z = X @ W1
    H, slope = (np.tanh(Z), 1 - np.tanh(Z) ** 2) if activation == "tanh" else (Z, 1)
    R = (H @ W2 - X) / len(X)
    return X.T @ (R @ W1 * slope), H.T @ R


def backprop__wrong_swapped(W1, W2, X, activation="tanh"):
    """Returns the pair in the other order.

    Told: that by W1 comes first
    """
    Z = X @ W1
    H, slope = (np.tanh(Z), 1 - np.tanh(Z) ** 2) if activation == "tanh" else (Z, 1)
    R = (H @ W2 - X) / len(X)
    return H.T @ R, X.T @ (R @ W2.T * slope)
