"""Right and wrong answers to lp_ocsvm_subgradient."""

import numpy as np

from course_utils.reference import lp_norm, lp_norm_subgradient


def lp_ocsvm_subgradient__right_slope_one_at_kink(params, X, p, nu, power=1):
    rho, w = params[0], params[1:]
    active = X[X @ w <= rho]
    penalty = lp_norm(w, p) ** (power - 1) * lp_norm_subgradient(w, p)
    return np.r_[len(active) / (len(X) * nu) - 1, penalty - active.sum(axis=0) / (len(X) * nu)]


def lp_ocsvm_subgradient__right_half_slope_loop(params, X, p, nu, power=1):
    rho, w = params[0], params[1:]
    g = np.r_[-1.0, lp_norm_subgradient(w, p)]
    if p == 1:
        g[1:][w == 0] = 1.0
    if power == 2:
        g[1:] *= lp_norm(w, p)
    for row in X:
        g += np.heaviside(rho - row @ w, 0.5) * np.r_[1.0, -row] / (len(X) * nu)
    return g


def lp_ocsvm_subgradient__right_nu_at_kinks(params, X, p, nu, power=1):
    """Takes the slope nu at a kink of the hinge."""
    s = np.heaviside(params[0] - X @ params[1:], nu)
    g = np.insert(lp_norm_subgradient(params[1:], p), 0, 0)
    if power == 2:
        g *= lp_norm(params[1:], p)
    g[0] = -1
    return g + s @ np.c_[np.ones(len(X)), -X] / (len(X) * nu)


def lp_ocsvm_subgradient__right_third_slope(params, X, p, nu, power=1):
    """Takes slope 1/3 on the hinge's kink."""
    rho, w = params[0], params[1:]
    s = np.heaviside(rho - X @ w, 1 / 3)
    c = 1 / (len(X) * nu)
    pen = lp_norm(w, p) ** (power - 1) * lp_norm_subgradient(w, p)
    return np.concatenate([[-1 + c * s.sum()], pen - c * (X.T @ s)])


def lp_ocsvm_subgradient__wrong_ignores_power(params, X, p, nu, power=1):
    """Forgets the outer derivative of the square.

    Told: power has no effect on the result, but should.
    """
    rho, w = params[0], params[1:]
    slopes = (rho > X @ w) / (len(X) * nu)
    return np.r_[slopes.sum() - 1, lp_norm_subgradient(w, p) - slopes @ X]


def lp_ocsvm_subgradient__wrong_w_for_square(params, X, p, nu, power=1):
    """Takes w for the gradient of the squared norm, which holds only at p = 2.

    Told: with every sample safely normal, at p = 1.5 and power = 2, the w part is wrong.
    """
    rho, w = params[0], params[1:]
    slopes = (rho > X @ w) / (len(X) * nu)
    penalty = w if power == 2 else lp_norm_subgradient(w, p)
    return np.r_[slopes.sum() - 1, penalty - slopes @ X]


def lp_ocsvm_subgradient__wrong_two_slopes_at_kink(params, X, p, nu, power=1):
    """Gives a sample on the boundary slope 1 for ρ, but 0 for w.

    Told: for a sample exactly on the boundary the result is no subgradient.
    """
    rho, w = params[0], params[1:]
    penalty = lp_norm(w, p) ** (power - 1) * lp_norm_subgradient(w, p)
    return np.r_[(rho >= X @ w).mean() / nu - 1, penalty - (rho > X @ w) @ X / (len(X) * nu)]


def lp_ocsvm_subgradient__wrong_nan_at_kink(params, X, p, nu, power=1):
    """Computes the hinge's slope as max(0, r) / r.

    Told: for a sample exactly on the boundary the result is no subgradient.
    """
    rho, w = params[0], params[1:]
    r = rho - X @ w
    slopes = np.maximum(r, 0) / r / (len(X) * nu)
    penalty = lp_norm(w, p) ** (power - 1) * lp_norm_subgradient(w, p)
    return np.r_[slopes.sum() - 1, penalty - slopes @ X]


def lp_ocsvm_subgradient__wrong_flipped_sign(params, X, p, nu, power=1):
    """Loses the minus of the inner derivative by w.

    Told: the loss term's w part has the wrong sign.
    """
    rho, w = params[0], params[1:]
    slopes = (rho > X @ w) / (len(X) * nu)
    penalty = lp_norm(w, p) ** (power - 1) * lp_norm_subgradient(w, p)
    return np.r_[slopes.sum() - 1, penalty + slopes @ X]


def lp_ocsvm_subgradient__wrong_ignores_nu(params, X, p, nu, power=1):
    """Divides the slopes by n, not by nν.

    Told: nu has no effect on the result, but should.
    """
    rho, w = params[0], params[1:]
    slopes = (rho > X @ w) / len(X)
    penalty = lp_norm(w, p) ** (power - 1) * lp_norm_subgradient(w, p)
    return np.r_[slopes.sum() - 1, penalty - slopes @ X]


def lp_ocsvm_subgradient__wrong_overflow(params, X, p, nu, power=1):
    """Takes the outer derivative from np.linalg.norm, which overflows at p = 100.

    Told: right on ordinary input, but where params has large entries, the result is infinite
    """
    rho, w = params[0], params[1:]
    slopes = (rho > X @ w) / (len(X) * nu)
    penalty = np.linalg.norm(w, p) ** (power - 1) * lp_norm_subgradient(w, p)
    return np.r_[slopes.sum() - 1, penalty - slopes @ X]


def lp_ocsvm_subgradient__wrong_mean_over_violators(params, X, p, nu, power=1):
    """Averages the violating rows over their own number, instead of n.

    Told: the loss term's w part is wrong.
    """
    rho, w = params[0], params[1:]
    on = rho - X @ w > 0
    pull = X[on].mean(axis=0) / nu if on.any() else 0
    penalty = lp_norm(w, p) ** (power - 1) * lp_norm_subgradient(w, p)
    return np.r_[on.mean() / nu - 1, penalty - pull]


def lp_ocsvm_subgradient__wrong_sign_as_slope(params, X, p, nu, power=1):
    """Takes sign(r) for the hinge's slope, which is −1 on the flat piece.

    Told: samples that are safely normal change the result.
    """
    rho, w = params[0], params[1:]
    s = np.sign(rho - X @ w) / (len(X) * nu)
    penalty = lp_norm(w, p) ** (power - 1) * lp_norm_subgradient(w, p)
    return np.r_[s.sum() - 1, penalty - X.T @ s]


def lp_ocsvm_subgradient__wrong_power_not_cancelled(params, X, p, nu, power=1):
    """Keeps the factor `power` that the division by power cancels.

    Told: with every sample safely normal, at p = 2 and power = 2, the w part is 2 times too large.
    """
    rho, w = params[0], params[1:]
    s = (rho - X @ w > 0) / (len(X) * nu)
    penalty = power * lp_norm(w, p) ** (power - 1) * lp_norm_subgradient(w, p)
    return np.r_[s.sum() - 1, penalty - X.T @ s]


def lp_ocsvm_subgradient__wrong_zero_at_origin(params, X, p, nu, power=1):
    """Returns all zeros at w = 0, as if F were the norm alone.

    Told: at w = 0, where every sample is an outlier, the result is wrong
    """
    rho, w = params[0], params[1:]
    if not w.any():
        return np.zeros_like(params)
    s = (rho - X @ w > 0) / (len(X) * nu)
    penalty = lp_norm(w, p) ** (power - 1) * lp_norm_subgradient(w, p)
    return np.r_[s.sum() - 1, penalty - X.T @ s]


def lp_ocsvm_subgradient__wrong_euclidean_outer(params, X, p, nu, power=1):
    """The outer derivative uses the 2-norm.

    Told: with every sample safely normal, at p = 1.5 and power = 2, the w part is 1.13 times too
    small.
    """
    rho, w = params[0], params[1:]
    s = (rho - X @ w > 0) * 1.0
    c = 1 / (len(X) * nu)
    pen = np.linalg.norm(w) ** (power - 1) * lp_norm_subgradient(w, p)
    return np.concatenate([[-1 + c * s.sum()], pen - c * (X.T @ s)])


def lp_ocsvm_subgradient__wrong_integer_mask(params, X, p, nu, power=1):
    """Indexes X with a 0/1 integer array instead of a boolean mask.

    Told: samples that are safely normal change the result.
    """
    rho, w = params[0], params[1:]
    s = (rho - X @ w > 0) * 1
    c = 1 / (len(X) * nu)
    pen = lp_norm(w, p) ** (power - 1) * lp_norm_subgradient(w, p)
    return np.concatenate([[-1 + c * s.sum()], pen - c * X[s].sum(axis=0)])


def lp_ocsvm_subgradient__wrong_w_for_power_two(params, X, p, nu, power=1):
    """Uses w as the gradient of the squared penalty, which holds only at p = 2.

    Told: with every sample safely normal, at p = 1.5 and power = 2, the w part is wrong.
    """
    rho, w = params[0], params[1:]
    active = rho - X @ w > 0
    if power == 2:  # noqa: SIM108
        penalty = w
    else:
        penalty = lp_norm_subgradient(w, p)
    c = 1 / (len(X) * nu)
    return np.append(c * active.sum() - 1, penalty - c * X[active].sum(axis=0))


def lp_ocsvm_subgradient__wrong_integer_mask_as_index(params, X, p, nu, power=1):
    """Indexes X with 0/1 integers, which picks rows 0 and 1 instead of the active rows.

    Told: samples that are safely normal change the result.
    """
    rho, w = params[0], params[1:]
    slopes = (rho - X @ w > 0).astype(int)
    g_rho = -1 + np.sum(slopes) / (len(X) * nu)
    g_w = lp_norm(w, p) ** (power - 1) * lp_norm_subgradient(w, p)
    g_w = g_w - np.sum(X[slopes], axis=0) / (len(X) * nu)
    return np.concatenate(([g_rho], g_w))


def lp_ocsvm_subgradient__wrong_different_slopes_at_kink(params, X, p, nu, power=1):
    """A sample with r = 0 has slope 1 in the rho entry but slope 0 in the w entries.

    Told: for a sample exactly on the boundary the result is no subgradient.
    """
    rho, w = params[0], params[1:]
    price = 1 / (nu * len(X))
    g = np.zeros(len(params))
    g[0] = price * np.count_nonzero(X @ w <= rho) - 1
    g[1:] = lp_norm_subgradient(w, p) * lp_norm(w, p) ** (power - 1)
    for x in X:
        if x @ w < rho:
            g[1:] -= price * x
    return g


def lp_ocsvm_subgradient__wrong_sign_as_hinge_slope(params, X, p, nu, power=1):
    """Uses np.sign(r) as the hinge's slope, so safe samples count -1 instead of 0.

    Told: samples that are safely normal change the result.
    """
    rho, w = params[0], params[1:]
    s = np.sign(rho - X @ w) / (X.shape[0] * nu)
    outer = lp_norm(w, p) if power == 2 else 1.0
    return np.insert(outer * lp_norm_subgradient(w, p) - s @ X, 0, s.sum() - 1)


def lp_ocsvm_subgradient__wrong_extra_power_factor_and_no_nu(params, X, p, nu, power=1):
    """Two mistakes: the penalty's derivative keeps a factor `power` that should cancel; the w part
    of the hinge term is not divided by nu.

    Told: when nu goes from 1 to 0.25, the loss term's w part is 4 times too small, a factor of nu
    """
    rho, w = params[0], params[1:]
    below = (X @ w < rho) * 1.0
    d_norm = power * lp_norm(w, p) ** (power - 1) * lp_norm_subgradient(w, p)
    d_w = d_norm - (below[:, None] * X).mean(axis=0)
    d_rho = below.mean() / nu - 1
    return np.array([d_rho, *d_w])
