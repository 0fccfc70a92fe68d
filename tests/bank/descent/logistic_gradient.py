"""Right and wrong answers to logistic_gradient."""

import numpy as np


def logistic_gradient__right_expit(w, X, y, lam):
    from scipy.special import expit

    signed = y[:, None] * X
    return lam * w - expit(-signed @ w) @ signed


def logistic_gradient__right_harmless_overflow(w, X, y, lam):
    # exp overflows with a warning, but 1 / inf is the right limit.
    return lam * w - X.T @ (y / (1 + np.exp(y * (X @ w))))


def logistic_gradient__right_tanh_loop(w, X, y, lam):
    gradient = lam * w
    for i in range(len(y)):
        gradient = gradient - y[i] * X[i] * (1 - np.tanh(y[i] * np.dot(w, X[i]) / 2)) / 2
    return gradient


def logistic_gradient__right_tanh(w, X, y, lam):
    """Writes the sigmoid with tanh, and sums with einsum."""
    return lam * w + np.einsum("i,i,ij->j", (np.tanh(y * (X @ w) / 2) - 1) / 2, y, X)


def logistic_gradient__right_tanh_otherwise(w, X, y, lam):
    """Writes the sigmoid with tanh and 0/1 labels."""
    return lam * w + np.einsum("ij,i->j", X, (np.tanh(X @ w / 2) - y) / 2)


def logistic_gradient__wrong_inf_over_inf(w, X, y, lam):
    """Uses exp(−m) / (1 + exp(−m)), which is NaN at large negative margins.

    Told: for margins in the thousands, the result is NaN
    """
    e = np.exp(-y * (X @ w))
    return lam * w - X.T @ (y * e / (1 + e))


def logistic_gradient__wrong_flipped_sign(w, X, y, lam):
    """Adds the sum instead of subtracting it.

    Told: the gradient of the loss term, which is all that is left at lam = 0, has the wrong sign
    """
    return lam * w + X.T @ (y * np.exp(-np.logaddexp(0, y * (X @ w))))


def logistic_gradient__wrong_expit_of_margin(w, X, y, lam):
    """Takes expit of the margin, not of its negative.

    Told: a value that depends on w, X and y has the wrong sign.
    """
    from scipy.special import expit

    return lam * w - X.T @ (y * expit(y * (X @ w)))


def logistic_gradient__wrong_mean(w, X, y, lam):
    """Averages over the samples instead of summing.

    Told: the gradient of the loss term, which is all that is left at lam = 0, is 7 times too
    small, a factor of n
    """
    return lam * w - X.T @ (y * np.exp(-np.logaddexp(0, y * (X @ w)))) / len(y)


def logistic_gradient__wrong_ignores_lambda(w, X, y, lam):
    """Leaves λ out of the penalty.

    Told: lam has no effect on the result, but should.
    """
    return w - X.T @ (y * np.exp(-np.logaddexp(0, y * (X @ w))))


def logistic_gradient__wrong_column(w, X, y, lam):
    """Returns shape (d, 1) instead of (d,).

    Told: the result has shape (3, 1), where an array of shape (3,) belongs.
    """
    pull = y * np.exp(-np.logaddexp(0, y * (X @ w)))
    return lam * w[:, None] - X.T @ pull[:, None]


def logistic_gradient__wrong_changes_w(w, X, y, lam):
    """Builds the gradient in w itself.

    Told: it changes its argument w.
    """
    pull = y * np.exp(-np.logaddexp(0, y * (X @ w)))
    w *= lam
    w -= X.T @ pull
    return w


def logistic_gradient__wrong_zero_one_formula(w, X, y, lam):
    """Uses the textbook formula for labels 0 and 1 on labels ±1.

    Told: the gradient of the loss term, which is all that is left at lam = 0, is wrong
    """
    from scipy.special import expit

    return lam * w + X.T @ (expit(X @ w) - y)


def logistic_gradient__wrong_label_missing_in_exponent(w, X, y, lam):
    """Leaves the label out of the exponent.

    Told: the factor y is missing in one place.
    """
    from scipy.special import expit

    return lam * w - X.T @ (y * expit(-(X @ w)))


def logistic_gradient__wrong_exp_ratio(w, X, y, lam):
    """Computes exp(−m) / (1 + exp(−m)), which is nan for very negative margins.

    Told: for margins in the thousands, the result is NaN
    """
    e = np.exp(-y * (X @ w))
    return lam * w - X.T @ (y * e / (1 + e))


def logistic_gradient__wrong_sum_without_axis(w, X, y, lam):
    """Sums the samples' terms over both axes, and broadcasts that number.

    Told: every entry gets the same loss term.
    """
    from scipy.special import expit

    return lam * w - np.sum((y * expit(-y * (X @ w)))[:, None] * X)


def logistic_gradient__wrong_exp_ratio_gives_nan(w, X, y, lam):
    """Uses e^-m / (1 + e^-m), which is inf / inf = nan for margins below about -710.

    Told: for margins in the thousands, the result is NaN
    """
    e = np.exp(-y * (X @ w))
    return lam * w - X.T @ (y * e / (1 + e))


def logistic_gradient__wrong_zero_one_label_formula(w, X, y, lam):
    """Uses Xᵀ(sigmoid(Xw) - y), the formula for 0/1 labels, with labels of ±1.

    Told: the gradient of the loss term, which is all that is left at lam = 0, is wrong
    """
    prob = np.exp(-np.logaddexp(0, -(X @ w)))
    error = prob - y
    return X.T @ error + lam * w


def logistic_gradient__wrong_stable_branches_skip_zero_margin(w, X, y, lam):
    """The stable sigmoid has masks for m > 0 and m < 0 only, so m = 0 gets 0 instead of 1/2.

    Told: at w = 0, where every margin is exactly zero, the result is zero, and should not be
    """
    m = y * (X @ w)
    s = np.zeros(len(m))
    pos, neg = m > 0, m < 0
    s[pos] = np.exp(-m[pos]) / (1 + np.exp(-m[pos]))
    s[neg] = 1 / (1 + np.exp(m[neg]))
    return lam * w - (s * y) @ X


def logistic_gradient__wrong_no_lam_and_no_label_in_exponent(w, X, y, lam):
    """Two mistakes: the penalty's gradient is w without lam; the exponent lacks the label y_i.

    Told: the gradient of the penalty, taken as what lam = 1 adds to lam = 0, is zero, and should
    not be
    """
    g = w.copy()
    for i in range(X.shape[0]):
        g = g - y[i] * X[i] / (1 + np.exp(w @ X[i]))
    return g
