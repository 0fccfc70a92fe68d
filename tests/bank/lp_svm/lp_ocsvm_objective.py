"""Right and wrong answers to lp_ocsvm_objective."""

import numpy as np

from course_utils.reference import lp_norm


def lp_ocsvm_objective__right_two_cases(params, X, p, nu, power=1):
    norm = lp_norm(params[1:], p)
    penalty = norm if power == 1 else 0.5 * norm * norm
    return penalty - params[0] + np.clip(params[0] - X @ params[1:], 0, None).mean() / nu


def lp_ocsvm_objective__right_python_loop(params, X, p, nu, power=1):
    rho, w = params[0], params[1:]
    total = lp_norm(w, p) ** power / power - rho
    for row in X:
        total += max(0, rho - sum(row * w)) / (nu * len(X))
    return float(total)


def lp_ocsvm_objective__right_violators_only(params, X, p, nu, power=1):
    """Sums over the violators alone, and looks the penalty up in a table."""
    rho, *w = params
    norm = lp_norm(np.array(w), p)
    short = [rho - score for score in X.dot(w) if score < rho]
    return {1: norm, 2: norm * norm / 2}[power] - rho + sum(short) / nu / len(X)


def lp_ocsvm_objective__right_min_form(params, X, p, nu, power=1):
    """Writes the hinge as rho - min(rho, score)."""
    rho, w = params[0], params[1:]
    n = lp_norm(w, p)
    return {1: n, 2: n * n / 2}[power] + rho * (1 / nu - 1) - np.minimum(X @ w, rho).mean() / nu


def lp_ocsvm_objective__wrong_ignores_power(params, X, p, nu, power=1):
    """Uses the plain norm for both powers.

    Told: power has no effect on the result, but should.
    """
    rho, w = params[0], params[1:]
    return lp_norm(w, p) - rho + np.maximum(rho - X @ w, 0).mean() / nu


def lp_ocsvm_objective__wrong_lost_half(params, X, p, nu, power=1):
    """Does not divide by the power.

    Told: at p = 2 and power = 2 the penalty on w is 2 times too large.
    """
    rho, w = params[0], params[1:]
    return lp_norm(w, p) ** power - rho + np.maximum(rho - X @ w, 0).mean() / nu


def lp_ocsvm_objective__wrong_penalizes_rho(params, X, p, nu, power=1):
    """Includes ρ in the norm.

    Told: at p = 2 and power = 1 the penalty on w is too low
    """
    rho, w = params[0], params[1:]
    return lp_norm(params, p) ** power / power - rho + np.maximum(rho - X @ w, 0).mean() / nu


def lp_ocsvm_objective__wrong_ignores_nu(params, X, p, nu, power=1):
    """Divides the slacks by n, not by nν.

    Told: nu has no effect on the result, but should.
    """
    rho, w = params[0], params[1:]
    return lp_norm(w, p) ** power / power - rho + np.maximum(rho - X @ w, 0).mean()


def lp_ocsvm_objective__wrong_hinge_of_sum(params, X, p, nu, power=1):
    """Applies the hinge to the sum, not to each sample.

    Told: the loss term is too low.
    """
    rho, w = params[0], params[1:]
    return lp_norm(w, p) ** power / power - rho + max((rho - X @ w).mean(), 0) / nu


def lp_ocsvm_objective__wrong_overflow(params, X, p, nu, power=1):
    """Calls np.linalg.norm, which overflows at p = 100.

    Told: right on ordinary input, but where params has large entries, the result is infinite
    """
    rho, w = params[0], params[1:]
    return np.linalg.norm(w, p) ** power / power - rho + np.maximum(rho - X @ w, 0).mean() / nu


def lp_ocsvm_objective__wrong_always_half(params, X, p, nu, power=1):
    """Divides the penalty by 2, whatever the power is.

    Told: at p = 2 and power = 1 the penalty on w is 2 times too small.
    """
    rho, w = params[0], params[1:]
    return lp_norm(w, p) ** power / 2 - rho + np.maximum(0, rho - X @ w).mean() / nu


def lp_ocsvm_objective__wrong_p_for_power(params, X, p, nu, power=1):
    """Raises the norm to p and divides by p, instead of using power.

    Told: at p = 2 and power = 1 the penalty on w is too high.
    """
    rho, w = params[0], params[1:]
    return lp_norm(w, p) ** p / p - rho + np.maximum(0, rho - X @ w).mean() / nu


def lp_ocsvm_objective__wrong_max_with_axis(params, X, p, nu, power=1):
    """Calls np.max(r, 0), which takes the largest residual along axis 0.

    Told: np.max is used where np.maximum belongs.
    """
    rho, w = params[0], params[1:]
    return lp_norm(w, p) ** power / power - rho + np.sum(np.max(rho - X @ w, 0)) / (len(X) * nu)


def lp_ocsvm_objective__wrong_divides_by_dimension(params, X, p, nu, power=1):
    """Takes n from the number of columns.

    Told: the loss term is 1.67 times too large, a factor of n/d, as if columns were samples.
    """
    rho, w = params[0], params[1:]
    loss = np.maximum(0, rho - X @ w).sum()
    return lp_norm(w, p) ** power / power - rho + loss / (X.shape[1] * nu)


def lp_ocsvm_objective__wrong_divides_by_p(params, X, p, nu, power=1):
    """Divides the penalty by p instead of power.

    Told: at p = 2 and power = 1 the penalty on w is 2 times too small.
    """
    rho, w = params[0], params[1:]
    return lp_norm(w, p) ** power / p - rho + np.maximum(0, rho - X @ w).sum() / (len(X) * nu)


def lp_ocsvm_objective__wrong_np_max_axis(params, X, p, nu, power=1):
    """np.max(r, 0) takes the largest residual instead of the hinge.

    Told: np.max is used where np.maximum belongs.
    """
    rho, w = params[0], params[1:]
    return lp_norm(w, p) ** power / power - rho + np.max(rho - X @ w, 0).sum() / (len(X) * nu)


def lp_ocsvm_objective__wrong_halved_before_power(params, X, p, nu, power=1):
    """Divides by power before raising to it.

    Told: at p = 2 and power = 2 the penalty on w is 2 times too small.
    """
    rho, w = params[0], params[1:]
    return (lp_norm(w, p) / power) ** power - rho + np.maximum(0, rho - X @ w).sum() / (len(X) * nu)


def lp_ocsvm_objective__wrong_always_halves_penalty(params, X, p, nu, power=1):
    """Divides the penalty by 2, as in notebook 2, instead of by power.

    Told: at p = 2 and power = 1 the penalty on w is 2 times too small.
    """
    rho, w = params[0], params[1:]
    hinge = np.maximum(0, rho - X @ w)
    return 0.5 * lp_norm(w, p) ** power - rho + hinge.sum() / (len(X) * nu)


def lp_ocsvm_objective__wrong_hinge_of_the_sum(params, X, p, nu, power=1):
    """Sums the residuals first and takes the hinge of the total.

    Told: the loss term is too low.
    """
    rho, w = params[0], params[1:]
    shortfall = 0.0
    for x in X:
        shortfall += rho - w @ x
    return lp_norm(w, p) ** power / power - rho + max(0.0, shortfall) / (len(X) * nu)


def lp_ocsvm_objective__wrong_np_max_with_axis_zero(params, X, p, nu, power=1):
    """np.max(r, 0) reads 0 as the axis, so the largest residual replaces the sum of hinges.

    Told: np.max is used where np.maximum belongs.
    """
    n, d = X.shape
    rho, w = params[0], params[1:]
    regulariser = lp_norm(w, p) ** power / power
    loss = np.sum(np.max(rho - np.dot(X, w), 0))
    return regulariser - rho + loss / (n * nu)


def lp_ocsvm_objective__wrong_column_broadcast(params, X, p, nu, power=1):
    """np.maximum broadcasts (n,) zeros against an (n, 1) column, so every hinge counts n times.

    Told: the loss term is 5 times too large, a factor of n.
    """
    n = X.shape[0]
    rho, w = params[0], params[1:]
    scores = X @ w.reshape(-1, 1)
    slack = np.maximum(np.zeros(n), rho - scores)
    return float(lp_norm(w, p) ** power / power - rho + np.sum(slack) / (n * nu))


def lp_ocsvm_objective__wrong_numpy_norm_and_flipped_residual(params, X, p, nu, power=1):
    """Two mistakes: np.linalg.norm overflows or underflows at p = 100; the hinge is taken of ⟨w, x⟩
    - rho instead of rho - ⟨w, x⟩.

    Told: for safely normal samples, the loss term should be zero, and is not
    """
    rho, w = params[0], params[1:]
    size = np.linalg.norm(w, ord=p)
    violations = (X @ w - rho).clip(min=0)
    return size**power / power - rho + violations.mean() / nu


def lp_ocsvm_objective__wrong_absolute_residuals(params, X, p, nu, power=1):
    """Charges both sides. Beside the safely normal samples, its outliers seem too cheap.

    Told: for safely normal samples, the loss term should be zero
    """
    rho, w = params[0], params[1:]
    return lp_norm(w, p) ** power / power - rho + np.abs(rho - X @ w).mean() / nu
