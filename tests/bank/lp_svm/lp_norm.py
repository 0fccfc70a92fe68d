"""Right and wrong answers to lp_norm."""

import numpy as np


def lp_norm__right_scaled_library_norm(w, p):
    scale = np.linalg.norm(w, np.inf) or 1.0
    return scale * np.linalg.norm(w / scale, p)


def lp_norm__right_logarithms(w, p):
    # log(0) warns, but its −inf is the right value.
    return np.exp(np.logaddexp.reduce(p * np.log(np.abs(w))) / p)


def lp_norm__right_python_loop(w, p):
    sizes = [abs(float(v)) for v in w if v != 0]
    if not sizes:
        return 0
    return max(sizes) * sum((size / max(sizes)) ** p for size in sizes) ** (1 / p)


def lp_norm__right_decimal(w, p):
    """Computes the plain formula in decimal arithmetic, which has the range for it."""
    from decimal import Decimal

    q = Decimal(float(p))
    return float(sum(abs(Decimal(float(v))) ** q for v in w) ** (1 / q))


def lp_norm__right_logsumexp(w, p):
    """Works with logarithms."""
    from scipy.special import logsumexp

    v = np.abs(w[w != 0])
    return float(np.exp(logsumexp(p * np.log(v)) / p)) if v.size else 0.0


def lp_norm__wrong_overflow(w, p):
    """Trusts np.linalg.norm, which overflows and underflows at p = 100.

    Told: at p = 100, for entries near 1e4, the norm is infinite
    """
    return np.linalg.norm(w, p)


def lp_norm__wrong_underflow(w, p):
    """Scales large vectors down, but never small ones up.

    Told: at p = 100, for entries near
    """
    scale = max(np.abs(w).max(), 1.0)
    return scale * np.linalg.norm(w / scale, p)


def lp_norm__wrong_nan_at_zero(w, p):
    """Divides by the largest entry at w = 0, too.

    Told: at w = 0 the norm is NaN
    """
    scale = np.abs(w).max()
    return scale * np.linalg.norm(w / scale, p)


def lp_norm__wrong_powers_without_abs(w, p):
    """Raises the entries to the power p with their signs.

    Told: with negative entries in w, the norm is NaN
    """
    scale = np.abs(w).max() or 1.0
    return scale * np.sum((w / scale) ** p) ** (1 / p)


def lp_norm__wrong_scale_without_abs(w, p):
    """Scales by the largest entry, not by the largest absolute value.

    Told: with negative entries in w, the norm is too low
    """
    scale = w.max()
    return scale * np.linalg.norm(w / scale, p) if scale != 0 else 0.0


def lp_norm__wrong_no_root(w, p):
    """Forgets the p-th root.

    Told: the sum of the scaled powers is right, but its p-th root is missing.
    """
    scale = np.abs(w).max() or 1.0
    return scale * np.sum(np.abs(w / scale) ** p)


def lp_norm__wrong_padded_scale(w, p):
    """Avoids 0/0 by adding 1e-8 to the divisor alone, which spoils small vectors.

    Told: at p = 100, for entries near
    """
    scale = np.abs(w).max()
    return scale * np.linalg.norm(w / (scale + 1e-8), p)


def lp_norm__wrong_changes_w(w, p):
    """Scales w in place.

    Told: it changes its argument w.
    """
    scale = np.abs(w).max() or 1.0
    w /= scale
    return scale * np.linalg.norm(w, p)


def lp_norm__wrong_scale_not_restored(w, p):
    """Divides by the largest size, and never multiplies by it again.

    Told: the result is the norm of w scaled to a largest entry of 1.
    """
    s = np.abs(w).max()
    return np.sum((np.abs(w) / s) ** p) ** (1 / p) if s else 0.0


def lp_norm__wrong_root_without_brackets(w, p):
    """Writes ** 1 / p, which divides by p instead of taking the root.

    Told: an exponent lacks its parentheses, as in a ** b / c for a ** (b / c).
    """
    s = np.abs(w).max()
    return s * np.sum((np.abs(w) / s) ** p) ** 1 / p if s else 0.0


def lp_norm__wrong_signed_scale(w, p):
    """Scales by abs(max(w)) instead of max(abs(w)).

    Told: with a zero beside a positive or negative entry, the norm is too low
    """
    s = abs(w.max())
    return s * np.sum(np.abs(w / s) ** p) ** (1 / p) if s else 0.0


def lp_norm__wrong_max_for_large_p(w, p):
    """Avoids the overflow by returning the largest size when p is above 30.

    Told: at p = 100, for entries near 1, the norm is too small, by less than 1%.
    """
    return np.abs(w).max() if p > 30 else np.sum(np.abs(w) ** p) ** (1 / p)


def lp_norm__wrong_scale_inside_root(w, p):
    """Puts the scale back inside the root.

    Told: for a w with just one entry, the norm is too low.
    """
    s = np.abs(w).max()
    if s == 0:
        return 0.0
    return (s * np.sum((np.abs(w) / s) ** p)) ** (1 / p)


def lp_norm__wrong_epsilon_guard(w, p):
    """Adds 1e-8 to the divisor to avoid dividing by zero.

    Told: at p = 100, for entries near
    """
    s = np.abs(w).max()
    return s * np.sum((np.abs(w) / (s + 1e-8)) ** p) ** (1 / p)


def lp_norm__wrong_scales_by_signed_max(w, p):
    """Scales by abs(max(w)) instead of max(abs(w)): returns 0 if the largest entry is 0, and
    overflows if a negative entry is far larger in size.

    Told: with a zero beside a positive or negative entry, the norm is too low
    """
    s = abs(w.max())
    if s == 0:
        return 0.0
    return s * np.sum(np.abs(w / s) ** p) ** (1 / p)


def lp_norm__wrong_rescales_only_large_entries(w, p):
    """The scale is at least 1, which prevents overflow but not underflow of tiny entries.

    Told: at p = 100, for entries near
    """
    s = max(np.abs(w).max(), 1.0)
    return s * np.linalg.norm(w / s, p)


def lp_norm__wrong_large_p_treated_as_infinity(w, p):
    """Returns the largest size for p >= 50, although the p-norm can be a few percent larger.

    Told: at p = 100, for entries near 1, the norm is too small, by less than 1%.
    """
    sizes = np.abs(w)
    if p >= 50 or not sizes.any():
        return float(sizes.max())
    s = sizes.max()
    return float(s * np.power(np.power(sizes / s, p).sum(), 1 / p))


def lp_norm__wrong_no_abs_and_no_zero_guard(w, p):
    """Two mistakes: raises signed entries to the power p; w = 0 gives 0 / 0 = nan.

    Told: with negative entries in w, the norm is NaN
    """
    s = np.max(np.abs(w))
    scaled = w / s
    return s * np.sum(scaled**p) ** (1 / p)


def lp_norm__wrong_no_rescale_and_no_zero(w, p):
    """Two mistakes: never multiplies back by s, and divides by zero at w = 0.

    Told: for a w with just one entry, the norm is too low
    """
    a = np.abs(w)
    return ((a / a.max()) ** p).sum() ** (1 / p)
