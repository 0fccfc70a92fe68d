"""Answers to prox_l1."""

import numpy as np


def prox_l1__right_concatenated(params, t):
    w = params[1:]
    return np.append(params[0], np.sign(w) * np.maximum(np.abs(w) - t, 0))


def prox_l1__right_cases(params, t):
    z = params.copy()
    for j in range(1, len(z)):
        z[j] = z[j] - t if z[j] > t else z[j] + t if z[j] < -t else 0.0
    return z


def prox_l1__right_two_hinges(params, t):
    return np.r_[params[:1], np.maximum(params[1:] - t, 0) - np.maximum(-params[1:] - t, 0)]


def prox_l1__wrong_shrinks_rho(params, t):
    """Shrinks ρ too.

    Told: the entry for ρ, which comes first, is wrong
    """
    return np.sign(params) * np.maximum(np.abs(params) - t, 0)


def prox_l1__wrong_hard_threshold(params, t):
    """Zeroes small weights, and leaves large ones alone.

    Told: the distance that a large positive weight in params[1] moves is zero, and should not be
    """
    w = params[1:]
    return np.append(params[0], np.where(np.abs(w) > t, w, 0))


def prox_l1__wrong_crosses_zero(params, t):
    """Takes a subgradient step.

    Told: smaller in size than t, the result should be zero
    """
    w = params[1:]
    return np.append(params[0], w - t * np.sign(w))


def prox_l1__wrong_loses_sign(params, t):
    """Forgets the sign.

    Told: for a large negative weight, the result has the wrong sign
    """
    w = params[1:]
    return np.append(params[0], np.maximum(np.abs(w) - t, 0))


def prox_l1__wrong_half_t(params, t):
    """Differentiates the square without its half.

    Told: moves is 2 times too small
    """
    w = params[1:]
    return np.append(params[0], np.sign(w) * np.maximum(np.abs(w) - t / 2, 0))


def prox_l1__wrong_one_sided(params, t):
    """Treats only positive weights.

    Told: for a large negative weight, the result is zero, and should not be
    """
    w = params[1:]
    return np.append(params[0], np.maximum(w - t, 0))


def prox_l1__wrong_whole_vector(params, t):
    """Shrinks the length of w, as the 2-norm would.

    Told: for several weights that are not zero, the result is wrong
    """
    w = params[1:]
    return np.append(params[0], w * max(1 - t / (np.linalg.norm(w) + 1e-300), 0))


def prox_l1__wrong_drops_rho(params, t):
    """Returns the weights alone.

    Told: Is a part left out
    """
    w = params[1:]
    return np.sign(w) * np.maximum(np.abs(w) - t, 0)


def prox_l1__wrong_in_place(params, t):
    """Writes into params.

    Told: changes its argument params
    """
    params[1:] = np.sign(params[1:]) * np.maximum(np.abs(params[1:]) - t, 0)
    return params


def prox_l1__wrong_numerical(params, t):
    """Calls a solver, which ends near zero.

    Told: small weights end near zero, where the minimizer's are exactly zero
    """
    from scipy.optimize import minimize

    def cost(z):
        return np.sum((z - params) ** 2) / 2 + t * np.abs(z[1:]).sum()

    return minimize(cost, params).x


def prox_l1__wrong_sequential_masks(params, t):
    """The dead zone is applied after the shrinking, so weights up to 2t become zero.

    Told: for a weight a little larger in size than t, the result is zero
    """
    w = params[1:].copy()
    w[w > t] -= t
    w[w < -t] += t
    w[np.abs(w) <= t] = 0
    return np.append(params[0], w)
