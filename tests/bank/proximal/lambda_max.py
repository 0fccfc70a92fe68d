"""Answers to lambda_max."""

import numpy as np


def lambda_max__right_norm(X):
    return np.linalg.norm(X.mean(axis=0), np.inf)


def lambda_max__right_loop(X):
    return max(abs(sum(column)) for column in X.T) / len(X)


def lambda_max__wrong_no_abs(X):
    """Takes the largest mean, not the largest in size.

    Told: for one sample with one negative feature, the result has the wrong sign
    """
    return X.mean(axis=0).max()


def lambda_max__wrong_abs_first(X):
    """Takes sizes before the mean.

    Told: for samples of both signs
    """
    return np.abs(X).mean(axis=0).max()


def lambda_max__wrong_sum(X):
    """Sums the samples.

    Told: a factor of n
    """
    return np.linalg.norm(X.sum(axis=0), np.inf)


def lambda_max__wrong_two_norm(X):
    """Takes the Euclidean norm.

    Told: Each weight has a condition of its own
    """
    return np.linalg.norm(X.mean(axis=0), 2)


def lambda_max__wrong_one_norm(X):
    """Takes the 1-norm.

    Told: Each weight has a condition of its own
    """
    return np.linalg.norm(X.mean(axis=0), 1)


def lambda_max__wrong_rows(X):
    """Averages each row.

    Told: for one sample with several features, the result is too low
    """
    return np.linalg.norm(X.mean(axis=1), np.inf)


def lambda_max__wrong_largest_entry(X):
    """Takes the largest entry of X.

    Told: How much does each sample add
    """
    return np.abs(X).max()


def lambda_max__wrong_vector(X):
    """Returns a bound for each weight.

    Told: One λ has to serve all the weights
    """
    return np.abs(X.mean(axis=0))
