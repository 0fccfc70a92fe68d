"""Right and wrong answers to lp_norm_subgradient."""

import numpy as np

from course_utils.reference import lp_norm


def lp_norm_subgradient__right_extreme_at_kinks(w, p):
    if not w.any():
        return np.eye(len(w))[0]
    if p == 1:
        return np.where(w >= 0, 1.0, -1.0)
    u = w / np.abs(w).max()
    return np.sign(u) * np.abs(u) ** (p - 1) / np.sum(np.abs(u) ** p) ** (1 - 1 / p)


def lp_norm_subgradient__right_python_loop(w, p):
    g = np.zeros(len(w))
    for j, value in enumerate(w):
        if value != 0:
            g[j] = value / abs(value) * (abs(value) / lp_norm(w, p)) ** (p - 1)
        elif p == 1:
            g[j] = -0.5
    return g


def lp_norm_subgradient__right_cleans_up_nan(w, p):
    return np.nan_to_num(np.sign(w) * (np.abs(w) / lp_norm(w, p)) ** (p - 1))


def lp_norm_subgradient__right_extreme_choices(w, p):
    """Takes the slope −1 at zero entries, and a unit vector at w = 0."""
    if not w.any():
        return -np.eye(len(w))[-1]
    return np.where(w > 0, 1, -1) * (np.abs(w) / lp_norm(w, p)) ** (p - 1)


def lp_norm_subgradient__right_extreme_choice(w, p):
    """Picks -e_1 at zero and slope +1 for zero entries at p = 1."""
    if not w.any():
        return -np.eye(len(w))[0]
    return np.where(w < 0, -1.0, 1.0) * (np.abs(w) / lp_norm(w, p)) ** (p - 1)


def lp_norm_subgradient__wrong_nan_at_zero_entry(w, p):
    """Computes the sign as w / |w|.

    Told: with a zero entry in w, at p = 1, the result is not finite.
    """
    if not w.any():
        return np.zeros(len(w))
    return w / np.abs(w) * (np.abs(w) / lp_norm(w, p)) ** (p - 1)


def lp_norm_subgradient__wrong_nan_at_origin(w, p):
    """Divides by the norm at w = 0, too.

    Told: at w = 0 the result is not finite.
    """
    return np.sign(w) * (np.abs(w) / lp_norm(w, p)) ** (p - 1)


def lp_norm_subgradient__wrong_ones_at_origin(w, p):
    """Returns all ones at w = 0, which is valid only for p = 1.

    Told: at w = 0 and p = 1.5 the result is too long to be a subgradient: its plane cuts through
    the norm.
    """
    if not w.any():
        return np.ones(len(w))
    return np.sign(w) * (np.abs(w) / lp_norm(w, p)) ** (p - 1)


def lp_norm_subgradient__wrong_overflow(w, p):
    """Takes the powers before it divides.

    Told: at p = 100, for entries near 1e4, the subgradient is NaN
    """
    if not w.any():
        return np.zeros(len(w))
    return np.sign(w) * np.abs(w) ** (p - 1) / lp_norm(w, p) ** (p - 1)


def lp_norm_subgradient__wrong_lost_sign(w, p):
    """Forgets the signs of the entries.

    Told: with negative entries in w, the subgradient has the right sizes, but is never negative
    """
    return (np.abs(w) / (lp_norm(w, p) or 1.0)) ** (p - 1)


def lp_norm_subgradient__wrong_euclidean_norm(w, p):
    """Divides by the 2-norm for every p.

    Told: in one place, 2 is used where p belongs.
    """
    return np.sign(w) * (np.abs(w) / (np.linalg.norm(w) or 1.0)) ** (p - 1)


def lp_norm_subgradient__wrong_padded_norm(w, p):
    """Avoids 0/0 by adding 1e-8 to the norm, which spoils small vectors.

    Told: at p = 100, for entries near 1, the subgradient is too small, by less than 1%.
    """
    return np.sign(w) * (np.abs(w) / (lp_norm(w, p) + 1e-8)) ** (p - 1)


def lp_norm_subgradient__wrong_changes_w(w, p):
    """Normalizes w in place.

    Told: it changes its argument w.
    """
    w /= lp_norm(w, p) or 1.0
    return np.sign(w) * np.abs(w) ** (p - 1)


def lp_norm_subgradient__wrong_euclidean_denominator(w, p):
    """Divides by the Euclidean norm, whatever p is.

    Told: in one place, 2 is used where p belongs.
    """
    if not w.any():
        return np.zeros_like(w)
    return np.sign(w) * (np.abs(w) / np.linalg.norm(w)) ** (p - 1)


def lp_norm_subgradient__wrong_any_zero_entry(w, p):
    """Returns zeros as soon as any one entry is zero.

    Told: with a zero entry in w, at p = 1, the result is no subgradient.
    """
    if not w.all():
        return np.zeros_like(w)
    return np.sign(w) * (np.abs(w) / lp_norm(w, p)) ** (p - 1)


def lp_norm_subgradient__wrong_padded_denominator(w, p):
    """Adds 1e-8 to the norm, which distorts the result for small w.

    Told: at p = 100, for entries near 1, the subgradient is too small, by less than 1%.
    """
    return np.sign(w) * (np.abs(w) / (lp_norm(w, p) + 1e-8)) ** (p - 1)


def lp_norm_subgradient__wrong_power_p_minus_two(w, p):
    """Uses u · |u|^(p − 2), which is nan at a zero entry when p < 2.

    Told: with a zero entry in w, at p = 1, the result is not finite.
    """
    if not w.any():
        return np.zeros_like(w)
    u = w / lp_norm(w, p)
    return u * np.abs(u) ** (p - 2)


def lp_norm_subgradient__wrong_any_zero(w, p):
    """Returns zero as soon as any entry is zero.

    Told: with a zero entry in w, at p = 1, the result is no subgradient.
    """
    n = lp_norm(w, p)
    if not w.all():
        return np.zeros(len(w))
    return np.sign(w) * (np.abs(w) / n) ** (p - 1)


def lp_norm_subgradient__wrong_max_for_norm(w, p):
    """Divides by the largest entry instead of the norm.

    Told: at p = 2 the subgradient is too high.
    """
    n = np.abs(w).max()
    if n == 0:
        return np.zeros(len(w))
    return np.sign(w) * (np.abs(w) / n) ** (p - 1)


def lp_norm_subgradient__wrong_numpy_norm(w, p):
    """Uses np.linalg.norm, which overflows at p = 100.

    Told: at p = 100, for entries near 1e4, the subgradient is zero throughout, and should not be.
    """
    n = np.linalg.norm(w, p)
    if n == 0:
        return np.zeros(len(w))
    return np.sign(w) * (np.abs(w) / n) ** (p - 1)


def lp_norm_subgradient__wrong_powers_before_ratio(w, p):
    """Raises |w| and the norm to p - 1 separately, which overflows or underflows at p = 100.

    Told: at p = 100, for entries near 1e4, the subgradient is NaN
    """
    norm = lp_norm(w, p)
    if norm == 0:
        return np.zeros(len(w))
    numerator = np.sign(w) * np.abs(w) ** (p - 1)
    return numerator / norm ** (p - 1)


def lp_norm_subgradient__wrong_any_zero_entry_gives_zero(w, p):
    """Tests `not w.all()` for w = 0, so one zero entry makes the whole result zero.

    Told: with a zero entry in w, at p = 1, the result is no subgradient.
    """
    if not w.all():
        return np.zeros_like(w)
    return np.sign(w) * (np.abs(w) / lp_norm(w, p)) ** (p - 1)


def lp_norm_subgradient__wrong_divides_by_largest_entry(w, p):
    """Divides by the scale max|w_j| from the previous exercise instead of by the p-norm.

    Told: at p = 2 the subgradient is too high.
    """
    s = np.abs(w).max()
    if s == 0:
        return np.zeros_like(w)
    u = w / s
    return np.sign(u) * np.abs(u) ** (p - 1)


def lp_norm_subgradient__wrong_exponent_p_and_sign_by_division(w, p):
    """Two mistakes: the exponent is p instead of p - 1; the sign is w / |w|, nan at a zero entry.

    Told: at p = 2 the subgradient is too low.
    """
    if np.all(w == 0):
        return np.zeros(w.size)
    signs = w / np.abs(w)
    ratio = np.abs(w) / lp_norm(w, p)
    return signs * ratio**p
