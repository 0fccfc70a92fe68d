"""Answers to gradient_variance."""

import numpy as np

from course_utils.reference.stochastic import minibatch_gradient


def gradient_variance__right_loop(params, X, nu, epsilon):
    G = np.array([minibatch_gradient(params, x[None], nu, epsilon) for x in X])
    return np.mean(np.sum((G - G.mean(axis=0)) ** 2, axis=1))


def gradient_variance__right_moments(params, X, nu, epsilon):
    squares = [np.sum(minibatch_gradient(params, x[None], nu, epsilon) ** 2) for x in X]
    mean = minibatch_gradient(params, X, nu, epsilon)
    return np.mean(squares) - mean @ mean


def gradient_variance__wrong_uncentred(params, X, nu, epsilon):
    """Does not subtract the mean.

    Told: for equal samples, the variance should be zero, and is not
    """
    G = np.array([minibatch_gradient(params, x[None], nu, epsilon) for x in X])
    return np.mean(np.sum(G**2, axis=1))


def gradient_variance__wrong_grand_mean(params, X, nu, epsilon):
    """Subtracts the mean of all the entries.

    Told: entry by entry
    """
    G = np.array([minibatch_gradient(params, x[None], nu, epsilon) for x in X])
    return np.mean(np.sum((G - G.mean()) ** 2, axis=1))


def gradient_variance__wrong_sample_variance(params, X, nu, epsilon):
    """Divides by n − 1.

    Told: a factor of n/(n − 1)
    """
    G = np.array([minibatch_gradient(params, x[None], nu, epsilon) for x in X])
    return G.var(axis=0, ddof=1).sum()


def gradient_variance__wrong_mean_of_entries(params, X, nu, epsilon):
    """Averages over the entries too.

    Told: 2 times too small
    """
    G = np.array([minibatch_gradient(params, x[None], nu, epsilon) for x in X])
    return G.var(axis=0).mean()


def gradient_variance__wrong_sum(params, X, nu, epsilon):
    """Sums over the samples.

    Told: 5 times too large, a factor of n
    """
    G = np.array([minibatch_gradient(params, x[None], nu, epsilon) for x in X])
    return np.sum(np.sum((G - G.mean(axis=0)) ** 2, axis=1))


def gradient_variance__wrong_unsquared(params, X, nu, epsilon):
    """Averages the distances, not their squares.

    Told: a mean of squares
    """
    G = np.array([minibatch_gradient(params, x[None], nu, epsilon) for x in X])
    return np.mean(np.linalg.norm(G - G.mean(axis=0), axis=1))


def gradient_variance__wrong_no_rho(params, X, nu, epsilon):
    """Leaves out the derivative by ρ.

    Told: where the samples differ in their slopes ℓ', the variance is too small by 0.222
    """
    G = np.array([minibatch_gradient(params, x[None], nu, epsilon) for x in X])[:, 1:]
    return np.mean(np.sum((G - G.mean(axis=0)) ** 2, axis=1))


def gradient_variance__wrong_over_n(params, X, nu, epsilon):
    """Uses each sample's share of the full gradient.

    Told: a factor of n²
    """
    G = np.array([minibatch_gradient(params, x[None], nu, epsilon) for x in X]) / len(X)
    return np.mean(np.sum((G - G.mean(axis=0)) ** 2, axis=1))


def gradient_variance__wrong_variance_of_norms(params, X, nu, epsilon):
    """The variance of the lengths ‖g_i‖.

    Told: for two samples whose gradients differ in direction only, the variance is zero
    """
    G = np.array([minibatch_gradient(params, X[i : i + 1], nu, epsilon) for i in range(len(X))])
    return np.var(np.linalg.norm(G, axis=1))
