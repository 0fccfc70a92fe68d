"""Right and wrong answers to logistic_objective."""

import numpy as np


def logistic_objective__right_identity(w, X, y, lam):
    z = -y * X.dot(w)
    losses = np.maximum(z, 0) + np.log(1 + np.exp(-np.abs(z)))
    return 0.5 * lam * np.linalg.norm(w) ** 2 + np.sum(losses)


def logistic_objective__right_python_loop(w, X, y, lam):
    import math

    total = lam * sum(float(v) ** 2 for v in w) / 2
    for row, label in zip(X.tolist(), y.tolist(), strict=True):
        margin = label * sum(a * float(b) for a, b in zip(row, w, strict=True))
        if margin > 0:
            total += math.log1p(math.exp(-margin))
        else:
            total += math.log1p(math.exp(margin)) - margin
    return total


def logistic_objective__right_warns_in_unused_branch(w, X, y, lam):
    margins = y * (X @ w)
    losses = np.where(margins < -40, -margins, np.log1p(np.exp(-margins)))
    return float(losses.sum() + lam * (w**2).sum() / 2)


def logistic_objective__right_scalar_branches(w, X, y, lam):
    """Loops over the samples with the math module and a branch on the sign."""
    import math

    terms = [lam * v * v / 2 for v in w]
    for row, label in zip(X, y, strict=True):
        m = float(label * sum(row * w))
        terms.append(math.log1p(math.exp(-m)) if m > 0 else math.log1p(math.exp(m)) - m)
    return math.fsum(terms)


def logistic_objective__right_fsum_loop(w, X, y, lam):
    """Pure Python loop with math.fsum."""
    import math

    terms = [lam * v * v / 2 for v in w]
    for row, label in zip(X, y, strict=False):
        m = float(label) * math.fsum(u * v for u, v in zip(row, w, strict=False))
        terms.append(math.log1p(math.exp(-m)) if m > 0 else math.log1p(math.exp(m)) - m)
    return math.fsum(terms)


def logistic_objective__wrong_overflow(w, X, y, lam):
    """Types the formula as it stands, so exp overflows.

    Told: for margins in the thousands, the result is infinite
    """
    return lam / 2 * (w @ w) + np.log(1 + np.exp(-y * (X @ w))).sum()


def logistic_objective__wrong_clipped_margins(w, X, y, lam):
    """Avoids the overflow by clipping the margins, which caps the loss.

    Told: for margins in the thousands, the result is too low
    """
    margins = np.clip(y * (X @ w), -700, 700)
    return lam / 2 * (w @ w) + np.log1p(np.exp(-margins)).sum()


def logistic_objective__wrong_flipped_sign(w, X, y, lam):
    """Loses the minus in the exponent.

    Told: the margins have the wrong sign: a sample on the right side is treated as one on the wrong
    side.
    """
    return lam / 2 * (w @ w) + np.logaddexp(0, y * (X @ w)).sum()


def logistic_objective__wrong_mean(w, X, y, lam):
    """Averages the losses instead of summing them.

    Told: the loss term, which is all that is left at lam = 0, is 7 times too small, a factor of n
    """
    return lam / 2 * (w @ w) + np.logaddexp(0, -y * (X @ w)).mean()


def logistic_objective__wrong_ignores_lambda(w, X, y, lam):
    """Leaves λ out of the penalty.

    Told: lam has no effect on the result, but should.
    """
    return w @ w / 2 + np.logaddexp(0, -y * (X @ w)).sum()


def logistic_objective__wrong_lost_half(w, X, y, lam):
    """Loses the ½ of the penalty.

    Told: the penalty, taken as what lam = 1 adds to lam = 0, is 2 times too large
    """
    return lam * (w @ w) + np.logaddexp(0, -y * (X @ w)).sum()


def logistic_objective__wrong_column_broadcast(w, X, y, lam):
    """Multiplies (n,) labels by (n, 1) scores, and sums n² losses.

    Told: every label meets every sample.
    """
    return lam / 2 * (w @ w) + np.logaddexp(0, -y * (X @ w.reshape(-1, 1))).sum()


def logistic_objective__wrong_changes_data(w, X, y, lam):
    """Multiplies the labels into X in place.

    Told: it changes its argument X.
    """
    X *= y[:, None]
    return lam / 2 * (w @ w) + np.logaddexp(0, -X @ w).sum()


def logistic_objective__wrong_norm_not_squared(w, X, y, lam):
    """Penalizes the norm of w instead of its square.

    Told: a norm is not squared.
    """
    return lam / 2 * np.linalg.norm(w) + np.logaddexp(0, -y * (X @ w)).sum()


def logistic_objective__wrong_identity_half_flipped(w, X, y, lam):
    """Uses max(m, 0) in the stable identity, where max(−m, 0) belongs.

    Told: the margins have the wrong sign: a sample on the right side is treated as one on the wrong
    side.
    """
    m = y * (X @ w)
    return lam / 2 * w @ w + np.sum(np.maximum(m, 0) + np.log1p(np.exp(-np.abs(m))))


def logistic_objective__wrong_penalty_inside_sum(w, X, y, lam):
    """Adds the penalty inside the sum, so once for every sample.

    Told: the penalty, taken as what lam = 1 adds to lam = 0, is 7 times too large, a factor of n
    """
    return np.sum(lam / 2 * w @ w + np.logaddexp(0, -y * (X @ w)))


def logistic_objective__wrong_max_of_margin(w, X, y, lam):
    """Uses max(m, 0) in the identity instead of max(-m, 0).

    Told: the margins have the wrong sign: a sample on the right side is treated as one on the wrong
    side.
    """
    m = y * (X @ w)
    return lam / 2 * (w @ w) + np.sum(np.maximum(m, 0) + np.log1p(np.exp(-np.abs(m))))


def logistic_objective__wrong_clips_margins(w, X, y, lam):
    """Clips the margins to ±500 against overflow, so no sample's loss can exceed 500.

    Told: for margins in the thousands, the result is too low
    """
    margins = np.clip(y * X.dot(w), -500, 500)
    losses = np.log1p(np.exp(-margins))
    return lam / 2 * w.dot(w) + losses.sum()


def logistic_objective__wrong_identity_with_positive_part_of_margin(w, X, y, lam):
    """Uses max(m, 0) instead of max(-m, 0) in the stable identity, giving log(1 + e^m).

    Told: the margins have the wrong sign: a sample on the right side is treated as one on the wrong
    side.
    """
    total = 0.5 * lam * np.sum(w**2)
    for xi, yi in zip(X, y, strict=False):
        m = yi * np.dot(w, xi)
        total += max(m, 0) + np.log(1 + np.exp(-abs(m)))
    return total


def logistic_objective__wrong_penalty_added_for_each_sample(w, X, y, lam):
    """The penalty is inside np.sum, where it is broadcast and counted n times.

    Told: the penalty, taken as what lam = 1 adds to lam = 0, is 7 times too large, a factor of n
    """
    z = -y * (X @ w)
    return np.sum(lam / 2 * np.linalg.norm(w) ** 2 + np.logaddexp(0, z))


def logistic_objective__wrong_vectorize_truncates_to_int(w, X, y, lam):
    """The vectorized helper returns the int 0 for a margin above 30. If the first sample has such a
    margin, np.vectorize truncates every loss to an integer.

    Told: where one margin is far larger than the others, the result is too low
    """

    def loss(m):
        if m > 30:
            return 0
        if m < -30:
            return -m
        return np.log(1 + np.exp(-m))

    return lam * (w @ w) / 2 + np.vectorize(loss)(y * (X @ w)).sum()


def logistic_objective__wrong_unsquared_norm_and_mean_loss(w, X, y, lam):
    """Two mistakes: the norm in the penalty is not squared; the losses are averaged, not summed.

    Told: the penalty, taken as what lam = 1 adds to lam = 0, is wrong
    """
    reg = 0.5 * lam * np.linalg.norm(w)
    data_term = np.mean(np.logaddexp(0, -y * (X @ w)))
    return float(reg + data_term)


def logistic_objective__wrong_minus_in_the_log(w, X, y, lam):
    """Has 1 − exp for 1 + exp. The NaN is no fault of the penalty.

    Told: on ordinary input, the result is NaN
    """
    return lam / 2 * (w @ w) + np.log(1 - np.exp(-y * (X @ w))).sum()


def logistic_objective__wrong_cutoff_at_ten(w, X, y, lam):
    """Uses the asymptotes -m and 0 as soon as |m| > 10, which is off by up to 4.5e-5 a sample.

    Told: for margins between 5 and 20
    """
    total = 0.0
    for i in range(len(y)):
        m = y[i] * np.dot(w, X[i])
        if m < -10:
            total += -m
        elif m <= 10:
            total += np.log(1 + np.exp(-m))
    return lam / 2 * np.dot(w, w) + total
