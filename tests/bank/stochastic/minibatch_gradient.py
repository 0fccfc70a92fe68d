"""Answers to minibatch_gradient."""

import numpy as np


def minibatch_gradient__right_vectors(params, batch, nu, epsilon):
    rho, w, b = params[0], params[1:], len(batch)
    t = rho - batch @ w
    s = np.where(t >= epsilon, 1, np.where(t > -epsilon, (t + epsilon) / (2 * epsilon), 0))
    return np.append(-1 + s.sum() / (b * nu), w - batch.T @ s / (b * nu))


def minibatch_gradient__right_loop(params, batch, nu, epsilon):
    total = np.zeros(len(params))
    for x in batch:
        slope = min(max((params[0] - x @ params[1:]) / (2 * epsilon) + 0.5, 0), 1)
        total += np.append(slope / nu - 1, params[1:] - slope * x / nu)
    return total / len(batch)


def minibatch_gradient__wrong_sum(params, batch, nu, epsilon):
    """Does not divide by the size of the batch.

    Told: 3 times too large, a factor of b
    """
    rho, w = params[0], params[1:]
    t = rho - batch @ w
    s = np.where(t >= epsilon, 1, np.where(t > -epsilon, (t + epsilon) / (2 * epsilon), 0))
    return np.append(-1 + s.sum() / nu, w - batch.T @ s / nu)


def minibatch_gradient__wrong_fixed_n(params, batch, nu, epsilon):
    """Divides by the size of the whole data set.

    Told: divided by ν and by the number of rows in the batch
    """
    rho, w = params[0], params[1:]
    t = rho - batch @ w
    s = np.where(t >= epsilon, 1, np.where(t > -epsilon, (t + epsilon) / (2 * epsilon), 0))
    return np.append(-1 + s.sum() / (100_000 * nu), w - batch.T @ s / (100_000 * nu))


def minibatch_gradient__wrong_all_divided(params, batch, nu, epsilon):
    """Divides the exact terms by b too.

    Told: outside the sum is 3 times too small
    """
    rho, w, b = params[0], params[1:], len(batch)
    t = rho - batch @ w
    s = np.where(t >= epsilon, 1, np.where(t > -epsilon, (t + epsilon) / (2 * epsilon), 0))
    return np.append(-1 / b + s.sum() / (b * nu), w / b - batch.T @ s / (b * nu))


def minibatch_gradient__wrong_no_nu(params, batch, nu, epsilon):
    """Leaves out ν.

    Told: nu has no effect
    """
    rho, w, b = params[0], params[1:], len(batch)
    t = rho - batch @ w
    s = np.where(t >= epsilon, 1, np.where(t > -epsilon, (t + epsilon) / (2 * epsilon), 0))
    return np.append(-1 + s.sum() / b, w - batch.T @ s / b)


def minibatch_gradient__wrong_times_nu(params, batch, nu, epsilon):
    """Lacks the parentheses around the divisor.

    Told: the loss term is 16 times too small
    """
    rho, w, b = params[0], params[1:], len(batch)
    t = rho - batch @ w
    s = np.where(t >= epsilon, 1, np.where(t > -epsilon, (t + epsilon) / (2 * epsilon), 0))
    return np.append(-1 + s.sum() / b * nu, w - batch.T @ s / b * nu)


def minibatch_gradient__wrong_hinge(params, batch, nu, epsilon):
    """Uses the slope of the hinge.

    Told: for a sample in the bend of ℓ or on a joint, the loss term is wrong
    """
    rho, w, b = params[0], params[1:], len(batch)
    t = rho - batch @ w
    s = 1.0 * (t > 0)
    return np.append(-1 + s.sum() / (b * nu), w - batch.T @ s / (b * nu))


def minibatch_gradient__wrong_parabola(params, batch, nu, epsilon):
    """Forgets the 2 from the square.

    Told: Differentiate the parabola
    """
    rho, w, b = params[0], params[1:], len(batch)
    t = rho - batch @ w
    s = np.where(t >= epsilon, 1, np.where(t > -epsilon, (t + epsilon) / (4 * epsilon), 0))
    return np.append(-1 + s.sum() / (b * nu), w - batch.T @ s / (b * nu))


def minibatch_gradient__wrong_w_sign(params, batch, nu, epsilon):
    """Has the wrong sign on the samples.

    Told: w part of the loss term has the wrong sign
    """
    rho, w, b = params[0], params[1:], len(batch)
    t = rho - batch @ w
    s = np.where(t >= epsilon, 1, np.where(t > -epsilon, (t + epsilon) / (2 * epsilon), 0))
    return np.append(-1 + s.sum() / (b * nu), w + batch.T @ s / (b * nu))


def minibatch_gradient__wrong_no_minus_one(params, batch, nu, epsilon):
    """Forgets the derivative of −ρ.

    Told: the two terms outside the sum
    """
    rho, w, b = params[0], params[1:], len(batch)
    t = rho - batch @ w
    s = np.where(t >= epsilon, 1, np.where(t > -epsilon, (t + epsilon) / (2 * epsilon), 0))
    return np.append(s.sum() / (b * nu), w - batch.T @ s / (b * nu))


def minibatch_gradient__wrong_first_row(params, batch, nu, epsilon):
    """Uses one row of the batch.

    Told: when the batch grows from one sample to three, the loss term is wrong
    """
    batch = batch[:1]
    rho, w, b = params[0], params[1:], len(batch)
    t = rho - batch @ w
    s = np.where(t >= epsilon, 1, np.where(t > -epsilon, (t + epsilon) / (2 * epsilon), 0))
    return np.append(-1 + s.sum() / (b * nu), w - batch.T @ s / (b * nu))


def minibatch_gradient__wrong_only_upper_clip(params, batch, nu, epsilon):
    """The slope is capped at 1 but goes negative.

    Told: is its slope 0 below −ε?
    """
    rho, w = params[0], params[1:]
    s = np.minimum((rho - batch @ w + epsilon) / (2 * epsilon), 1)
    return np.r_[-1 + np.mean(s) / nu, w - np.mean(s[:, None] * batch, axis=0) / nu]
