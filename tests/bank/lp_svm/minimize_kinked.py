"""Answers to notebook 3's challenge. A wrong one's docstring lists the levels that it earns."""

import numpy as np

from course_utils.reference import subgradient_descent


def minimize_kinked__right_geometric_lengths(subgrad, x0, radius, budget):
    x = x0
    for k in range(budget):
        g = subgrad(x)
        x = x - radius / 2 * 0.8**k * g / np.linalg.norm(g)
    return x


def minimize_kinked__right_halves_on_turning_back(subgrad, x0, radius, budget):
    x, length, last = x0, radius / 2, 0 * x0
    for _ in range(budget):
        g = subgrad(x)
        length = length / 2 if g @ last < 0 else length
        x, last = x - length * g / np.linalg.norm(g), g
    return x


def minimize_kinked__right_restarts_from_the_average(subgrad, x0, radius, budget):
    x = x0
    for stage in range(budget // 10):
        path = subgradient_descent(subgrad, x, radius / 4 / 5**stage, "length", 10)
        x = path[-4:].mean(axis=0)
    return x


def minimize_kinked__wrong_textbook_rate(subgrad, x0, radius, budget):
    """The rate ignores the problem.

    Levels: 1
    Told: level 2 (any scale), problem 1, it leaves
    """
    return subgradient_descent(subgrad, x0, 0.5, "diminishing", budget)[-1]


def minimize_kinked__wrong_diminishing(subgrad, x0, radius, budget):
    """The last steps are too long for a precise answer.

    Levels: 1 2
    Told: level 3 (a precise answer), problem 1, it leaves
    """
    return subgradient_descent(subgrad, x0, radius / 5, "diminishing", budget)[-1]


def minimize_kinked__wrong_one_step_too_many(subgrad, x0, radius, budget):
    """Levels:
    Told: it needs more than its 20 subgradients
    """
    return subgradient_descent(subgrad, x0, radius / 5, "diminishing", budget + 1)[-1]


def minimize_kinked__wrong_stays(subgrad, x0, radius, budget):
    """Levels:
    Told: it leaves 1 of the first gap
    """
    return x0
