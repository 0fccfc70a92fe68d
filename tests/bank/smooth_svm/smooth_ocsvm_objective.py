"""Right and wrong answers to smooth_ocsvm_objective."""

import numpy as np

from course_utils.reference import huber_loss


def smooth_ocsvm_objective__right_mean_over_nu(params, X, nu, delta=0.0, epsilon=0.5):
    shortfall = np.column_stack([np.ones(len(X)), -X]) @ params
    loss = huber_loss(shortfall, delta=delta, epsilon=epsilon).mean() / nu
    return float(np.linalg.norm(params[1:]) ** 2 / 2 - params[0] + loss)


def smooth_ocsvm_objective__right_python_loop(params, X, nu, delta=0.0, epsilon=0.5):
    rho, *w = params
    total = 0.0
    for row in X:
        t = rho - sum(a * b for a, b in zip(w, row, strict=True)) - delta
        if t > epsilon:
            total += t
        elif t > -epsilon:
            total += (t + epsilon) ** 2 / (4 * epsilon)
    return sum(v * v for v in w) / 2 - rho + total / len(X) / nu


def smooth_ocsvm_objective__right_augmented_columns(params, X, nu, delta=0.0, epsilon=0.5):
    """Uses an augmented data matrix and a column of residuals."""
    r = np.c_[np.ones(len(X)), -X] @ params.reshape(-1, 1)
    loss = huber_loss(r - delta, epsilon=epsilon).mean(axis=0) / nu
    return (loss + (params @ params - params[0] ** 2) / 2 - params[0]).item()


def smooth_ocsvm_objective__right_augmented(params, X, nu, delta=0.0, epsilon=0.5):
    """Augmented matrix and a mean."""
    A = np.c_[np.ones(len(X)), -X]
    return float(
        np.average(huber_loss(A @ params, epsilon=epsilon, delta=delta)) / nu
        + np.square(params[1:]).sum() / 2
        - params[0]
    )


def smooth_ocsvm_objective__wrong_ignores_nu(params, X, nu, delta=0.0, epsilon=0.5):
    """Divides the losses by n, not by nν.

    Told: nu has no effect on the result, but should.
    """
    rho, w = params[0], params[1:]
    return w @ w / 2 - rho + huber_loss(rho - X @ w, delta, epsilon).mean()


def smooth_ocsvm_objective__wrong_times_nu(params, X, nu, delta=0.0, epsilon=0.5):
    """Writes 1 / n * nu for 1 / (n * nu).

    Told: when nu goes from 1 to 0.25, the loss term is 16 times too small, a factor of nu squared
    """
    rho, w = params[0], params[1:]
    return w @ w / 2 - rho + 1 / len(X) * nu * huber_loss(rho - X @ w, delta, epsilon).sum()


def smooth_ocsvm_objective__wrong_ignores_delta(params, X, nu, delta=0.0, epsilon=0.5):
    """Does not hand Δ on to the loss.

    Told: delta has no effect on the result, but should.
    """
    rho, w = params[0], params[1:]
    return w @ w / 2 - rho + huber_loss(rho - X @ w, epsilon=epsilon).mean() / nu


def smooth_ocsvm_objective__wrong_ignores_epsilon(params, X, nu, delta=0.0, epsilon=0.5):
    """Does not hand ε on to the loss.

    Told: epsilon has no effect on the result, but should.
    """
    rho, w = params[0], params[1:]
    return w @ w / 2 - rho + huber_loss(rho - X @ w, delta).mean() / nu


def smooth_ocsvm_objective__wrong_flipped_argument(params, X, nu, delta=0.0, epsilon=0.5):
    """Charges ⟨w, x⟩ − ρ instead of ρ − ⟨w, x⟩.

    Told: a subtraction is the wrong way round.
    """
    rho, w = params[0], params[1:]
    return w @ w / 2 - rho + huber_loss(X @ w - rho, delta, epsilon).mean() / nu


def smooth_ocsvm_objective__wrong_penalizes_rho(params, X, nu, delta=0.0, epsilon=0.5):
    """Includes ρ in the squared norm.

    Told: a norm covers all of params, where only a part of it belongs.
    """
    rho, w = params[0], params[1:]
    return params @ params / 2 - rho + huber_loss(rho - X @ w, delta, epsilon).mean() / nu


def smooth_ocsvm_objective__wrong_counts_features(params, X, nu, delta=0.0, epsilon=0.5):
    """Takes the number of columns for n.

    Told: the loss term is 1.67 times too large, a factor of n/d, as if columns were samples.
    """
    rho, w = params[0], params[1:]
    return w @ w / 2 - rho + huber_loss(rho - X @ w, delta, epsilon).sum() / (X.shape[1] * nu)


def smooth_ocsvm_objective__wrong_delta_twice(params, X, nu, delta=0.0, epsilon=0.5):
    """Subtracts delta itself, and hands it to huber_loss as well.

    Told: 2 · delta is used where delta belongs.
    """
    rho, w = params[0], params[1:]
    return w @ w / 2 - rho + huber_loss(rho - X @ w - delta, delta, epsilon).mean() / nu


def smooth_ocsvm_objective__wrong_epsilon_as_delta(params, X, nu, delta=0.0, epsilon=0.5):
    """Passes epsilon as the second argument, where huber_loss expects delta.

    Told: epsilon is handed on in the place of delta.
    """
    rho, w = params[0], params[1:]
    return w @ w / 2 - rho + huber_loss(rho - X @ w, epsilon).mean() / nu


def smooth_ocsvm_objective__wrong_loss_of_sum(params, X, nu, delta=0.0, epsilon=0.5):
    """Applies the loss to the sum of the residuals.

    Told: the loss term is too low.
    """
    rho, w = params[0], params[1:]
    total = np.sum(rho - X @ w, keepdims=True)
    return w @ w / 2 - rho + huber_loss(total, delta, epsilon)[0] / (len(X) * nu)


def smooth_ocsvm_objective__wrong_size_as_n(params, X, nu, delta=0.0, epsilon=0.5):
    """Uses X.size for n.

    Told: the loss term is 3 times too small.
    """
    rho, w = params[0], params[1:]
    return w @ w / 2 - rho + huber_loss(rho - X @ w, delta, epsilon).sum() / (X.size * nu)


def smooth_ocsvm_objective__wrong_swapped_settings(params, X, nu, delta=0.0, epsilon=0.5):
    """Hands epsilon and delta to huber_loss in the wrong order.

    Told: delta and epsilon are swapped.
    """
    rho, w = params[0], params[1:]
    return w @ w / 2 - rho + huber_loss(rho - X @ w, epsilon, delta).sum() / (len(X) * nu)


def smooth_ocsvm_objective__wrong_price_precedence(params, X, nu, delta=0.0, epsilon=0.5):
    """Writes 1 / n * nu for 1 / (n * nu).

    Told: when nu goes from 1 to 0.25, the loss term is 16 times too small, a factor of nu squared
    """
    rho, *w = params
    w = np.array(w)
    n = len(X)
    losses = huber_loss(rho - X @ w, delta, epsilon)
    return 0.5 * np.sum(w**2) - rho + 1 / n * nu * np.sum(losses)


def smooth_ocsvm_objective__wrong_delta_subtracted_twice(params, X, nu, delta=0.0, epsilon=0.5):
    """Subtracts delta from the residuals, and huber_loss then subtracts it again.

    Told: 2 · delta is used where delta belongs.
    """
    rho, w = params[0], params[1:]
    t = rho - X.dot(w) - delta
    return w.dot(w) / 2 - rho + huber_loss(t, delta, epsilon).mean() / nu


def smooth_ocsvm_objective__wrong_epsilon_passed_as_delta(params, X, nu, delta=0.0, epsilon=0.5):
    """Calls huber_loss(r, epsilon): epsilon lands in delta's place, and delta is not passed.

    Told: epsilon is handed on in the place of delta.
    """
    rho = params[0]
    w = params[1:]
    r = np.array([rho - np.inner(w, row) for row in X])
    return np.linalg.norm(w) ** 2 / 2 - rho + sum(huber_loss(r, epsilon)) / (X.shape[0] * nu)


def smooth_ocsvm_objective__wrong_line_break_drops_loss(params, X, nu, delta=0.0, epsilon=0.5):
    """The sum is continued on a new line without brackets, so the loss term is discarded.

    Told: a term is missing.
    """
    rho, w = params[0], params[1:]
    losses = huber_loss(rho - X @ w, delta=delta, epsilon=epsilon)
    value = 0.5 * np.dot(w, w) - rho
    +np.sum(losses) / (len(X) * nu)
    return value


def smooth_ocsvm_objective__wrong_rho_in_norm_and_n_is_d(params, X, nu, delta=0.0, epsilon=0.5):
    """Two mistakes: the penalty takes the norm of all params, rho included; n is X.shape[1].

    Told: the term in ρ alone is wrong.
    """
    n = X.shape[1]
    penalty = 0.5 * params @ params
    residuals = params[0] - X @ params[1:]
    return penalty - params[0] + huber_loss(residuals, delta, epsilon).sum() / (n * nu)


def smooth_ocsvm_objective__wrong_rho_in_the_sum(params, X, nu, delta=0.0, epsilon=0.5):
    """Subtracts ρ under the sum and its 1/(nν).

    Told: the term in ρ alone is 4 times too large, a factor of nu.
    """
    rho, w = params[0], params[1:]
    return w @ w / 2 + np.mean(huber_loss(rho - X @ w, delta, epsilon) - rho) / nu


def smooth_ocsvm_objective__wrong_no_inner_product(params, X, nu, delta=0.0, epsilon=0.5):
    """Has X * w for X @ w, which is no fault of the term −ρ.

    Told: with every sample safely normal, the value is too high. No sample has any loss then.
    """
    rho, w = params[0], params[1:]
    return w @ w / 2 - rho + huber_loss(rho - X * w, delta, epsilon).sum() / (len(X) * nu)
