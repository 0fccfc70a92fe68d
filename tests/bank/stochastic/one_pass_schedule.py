"""Answers to one_pass_schedule."""

import numpy as np


def one_pass_schedule__right_geometric(steps, mu, L):
    return np.geomspace(1.5 / L, 2 / (L * steps), steps)


def one_pass_schedule__right_halving(steps, mu, L):
    phase = np.arange(steps) * int(np.log2(steps)) // steps
    return 0.5**phase / L


def one_pass_schedule__right_cubic(steps, mu, L):
    return 1.2 * np.linspace(1, 0, steps) ** 3 / L


def one_pass_schedule__right_cosine(steps, mu, L):
    peak = min(1 / L, 10 / (mu * steps))
    return peak * (1 + np.cos(np.linspace(0, np.pi, steps))) / 2


def one_pass_schedule__right_faded_textbook(steps, mu, L):
    k = np.arange(steps)
    return (1 - k / steps) * 2 / (2 * L + mu * k)


def one_pass_schedule__wrong_textbook(steps, mu, L):
    """The textbook's schedule, which earns the round bowls.

    Told: meets the goal on the round bowls, but on a narrow bowl
    """
    return 1 / (L + mu * np.arange(steps))


def one_pass_schedule__wrong_constant(steps, mu, L):
    """Stays on the noise floor.

    Told: Most of it is noise
    """
    return np.full(steps, 1 / L)


def one_pass_schedule__wrong_harmonic(steps, mu, L):
    """Falls too early for the flattest axis.

    Told: left of the start
    """
    return 1 / (L * np.arange(1, steps + 1))


def one_pass_schedule__wrong_linear(steps, mu, L):
    """Falls too late for a round bowl.

    Told: on a round bowl the gap is 5.41 times
    """
    return np.linspace(1 / L, 0, steps)


def one_pass_schedule__wrong_sudden_drop(steps, mu, L):
    """Ends on steps that are short enough, but too few to undo the noise of the others.

    Told: only 0.0008/L. Are there enough short steps
    """
    return np.where(np.arange(steps) < 0.9 * steps, 1, 0.0008) / L


def one_pass_schedule__wrong_no_cap(steps, mu, L):
    """Starts at 1/μ, far beyond 2/L.

    Told: beyond 2/L
    """
    return np.geomspace(1 / mu, 1 / (L * steps), steps)


def one_pass_schedule__wrong_no_units(steps, mu, L):
    """Ignores the curvatures.

    Told: even the last step is 0.08/L
    """
    return np.geomspace(0.4, 0.001, steps)


def one_pass_schedule__wrong_from_zero(steps, mu, L):
    """Divides by k = 0.

    Told: negative, infinite or NaN
    """
    return 1 / (L * np.sqrt(np.arange(steps)))
