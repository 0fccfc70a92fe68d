"""Answers to critical_levels."""

import numpy as np


def critical_levels__right_singular_values(X, k):
    s = np.linalg.svd(X)[1]
    return np.array([np.sum(s[j:] ** 2) / (2 * len(X)) for j in range(k + 1)])


def critical_levels__right_projections(X, k):
    V = np.linalg.svd(X)[2]
    return np.array([np.sum((X - X @ V[:j].T @ V[:j]) ** 2) for j in range(k + 1)]) / (2 * len(X))


def critical_levels__wrong_no_half(X, k):
    """Leaves out the half.

    Told: 2 times too large
    """
    s = np.linalg.svd(X)[1]
    return np.array([np.sum(s[j:] ** 2) / len(X) for j in range(k + 1)])


def critical_levels__wrong_no_n(X, k):
    """Does not divide by n.

    Told: a factor of n
    """
    s = np.linalg.svd(X)[1]
    return np.array([np.sum(s[j:] ** 2) / 2 for j in range(k + 1)])


def critical_levels__wrong_unsquared(X, k):
    """Sums the singular values themselves.

    Told: the level with no units, is too low
    """
    s = np.linalg.svd(X)[1]
    return np.array([np.sum(s[j:]) / (2 * len(X)) for j in range(k + 1)])


def critical_levels__wrong_kept(X, k):
    """Sums what the units explain.

    Told: the level with no units, is zero
    """
    s = np.linalg.svd(X)[1]
    return np.array([np.sum(s[:j] ** 2) / (2 * len(X)) for j in range(k + 1)])


def critical_levels__wrong_smallest_first(X, k):
    """Removes the smallest values first.

    Told: the largest singular value that is left
    """
    s = np.linalg.svd(X)[1][::-1]
    return np.array([np.sum(s[j:] ** 2) / (2 * len(X)) for j in range(k + 1)])


def critical_levels__wrong_from_one(X, k):
    """Starts with one unit.

    Told: a counter starts at 1 instead of 0.
    """
    s = np.linalg.svd(X)[1]
    return np.array([np.sum(s[j + 1 :] ** 2) / (2 * len(X)) for j in range(k + 1)])


def critical_levels__wrong_covariance(X, k):
    """Uses np.cov, which divides by n − 1.

    Told: a factor of n/(n − 1)
    """
    e = np.linalg.eigvalsh(np.cov(X.T))[::-1]
    return np.array([e[j:].sum() / 2 for j in range(k + 1)])


def critical_levels__wrong_runs_out(X, k):
    """Has too few levels when n < k.

    Told: a level for each number of units
    """
    s = np.linalg.svd(X)[1] ** 2
    return (s.sum() - np.append(0, np.cumsum(s[:k]))) / (2 * len(X))


def critical_levels__wrong_square_of_sum(X, k):
    """Squares the sum of the remaining singular values.

    Told: the level with no units, is too high.
    """
    s = np.linalg.svd(X)[1]
    return np.array([np.sum(s[j:]) ** 2 / (2 * len(X)) for j in range(k + 1)])


def critical_levels__wrong_len_s_for_n(X, k):
    """Divides by the number of singular values, not by n.

    Told: a factor of n/d
    """
    s = np.linalg.svd(X, compute_uv=False)
    return np.array([(s[j:] ** 2).sum() for j in range(k + 1)]) / (2 * len(s))
