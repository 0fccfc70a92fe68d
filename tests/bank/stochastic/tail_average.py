"""Answers to tail_average."""

import numpy as np


def tail_average__right_sliced(path):
    return np.mean(path[len(path) // 2 :], axis=0)


def tail_average__right_summed(path):
    rows = range(len(path) // 2, len(path))
    return sum(path[k] for k in rows) / len(rows)


def tail_average__wrong_whole(path):
    """Averages the whole path.

    Told: the rows [0, 1, 2, 3], where
    """
    return path.mean(axis=0)


def tail_average__wrong_head(path):
    """Averages the first half.

    Told: the rows [0, 1], where
    """
    return np.mean(path[: len(path) // 2], axis=0)


def tail_average__wrong_rounds_up(path):
    """Starts a row late on a path of odd length.

    Told: the rows [3, 4], where
    """
    return np.mean(path[(len(path) + 1) // 2 :], axis=0)


def tail_average__wrong_half(path):
    """Divides by half the length.

    Told: the weight of the rows that count is too high
    """
    return path[len(path) // 2 :].sum(axis=0) / (len(path) / 2)


def tail_average__wrong_no_axis(path):
    """Averages all the entries.

    Told: The mean of several rows is one row
    """
    return np.mean(path[len(path) // 2 :])


def tail_average__wrong_round(path):
    """round(len/2) for len // 2.

    Told: on a path of 3 rows it takes in the rows [2]
    """
    return np.mean(path[round(len(path) / 2) :], axis=0)
