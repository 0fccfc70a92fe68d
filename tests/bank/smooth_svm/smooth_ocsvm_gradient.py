"""Right and wrong answers to smooth_ocsvm_gradient."""

import numpy as np

from course_utils.reference import huber_derivative, huber_loss


def smooth_ocsvm_gradient__right_augmented(params, X, nu, delta=0.0, epsilon=0.5):
    A = np.column_stack([np.ones(len(X)), -X])
    slopes = huber_derivative(A @ params, delta, epsilon)
    return np.r_[-1.0, params[1:]] + (slopes[:, None] * A).mean(axis=0) / nu


def smooth_ocsvm_gradient__right_python_loop(params, X, nu, delta=0.0, epsilon=0.5):
    n, d = X.shape
    gradient = [-1.0, *params[1:]]
    for i in range(n):
        t = params[0] - sum(params[j + 1] * X[i, j] for j in range(d)) - delta
        slope = min(1.0, max(0.0, (t + epsilon) / (2 * epsilon))) / (n * nu)
        gradient[0] += slope
        for j in range(d):
            gradient[j + 1] -= slope * X[i, j]
    return np.array(gradient)


def smooth_ocsvm_gradient__right_per_sample_mean(params, X, nu, delta=0.0, epsilon=0.5):
    """Averages one full gradient for each sample."""
    rows = []
    for row in X:
        a = np.insert(-row, 0, 1)
        s = min(1, max(0, 0.5 + (a @ params - delta) / (2 * epsilon)))
        rows.append(np.insert(params[1:], 0, -1) + s * a / nu)
    return np.mean(rows, axis=0)


def smooth_ocsvm_gradient__right_accumulate(params, X, nu, delta=0.0, epsilon=0.5):
    """Accumulates sample by sample."""
    g = np.r_[-1.0, params[1:]]
    for row in X:
        a = np.r_[1.0, -row]
        g += huber_derivative(np.array([a @ params]), delta, epsilon)[0] * a / nu / len(X)
    return g


def smooth_ocsvm_gradient__wrong_flipped_sign(params, X, nu, delta=0.0, epsilon=0.5):
    """Loses the minus of the inner derivative by w.

    Told: the loss term's w part has the wrong sign.
    """
    slopes = huber_derivative(params[0] - X @ params[1:], delta, epsilon) / (len(X) * nu)
    return np.r_[slopes.sum() - 1, params[1:] + X.T @ slopes]


def smooth_ocsvm_gradient__wrong_lost_minus_one(params, X, nu, delta=0.0, epsilon=0.5):
    """Forgets the derivative of −ρ.

    Told: with every sample safely normal, the result's first entry is zero, and should not be.
    """
    slopes = huber_derivative(params[0] - X @ params[1:], delta, epsilon) / (len(X) * nu)
    return np.r_[slopes.sum(), params[1:] - X.T @ slopes]


def smooth_ocsvm_gradient__wrong_rho_last(params, X, nu, delta=0.0, epsilon=0.5):
    """Puts the derivative by ρ last.

    Told: the entries for ρ come last in the result.
    """
    slopes = huber_derivative(params[0] - X @ params[1:], delta, epsilon) / (len(X) * nu)
    return np.append(params[1:] - X.T @ slopes, slopes.sum() - 1)


def smooth_ocsvm_gradient__wrong_rho_without_nu(params, X, nu, delta=0.0, epsilon=0.5):
    """Loses 1/ν in the derivative by ρ.

    Told: when nu goes from 1 to 0.25, the loss term's ρ entry is 4 times too small, a factor of nu
    """
    slopes = huber_derivative(params[0] - X @ params[1:], delta, epsilon)
    return np.r_[slopes.mean() - 1, params[1:] - X.T @ slopes / (len(X) * nu)]


def smooth_ocsvm_gradient__wrong_ignores_delta(params, X, nu, delta=0.0, epsilon=0.5):
    """Does not hand Δ on to the derivative.

    Told: delta has no effect on the result, but should.
    """
    slopes = huber_derivative(params[0] - X @ params[1:], epsilon=epsilon) / (len(X) * nu)
    return np.r_[slopes.sum() - 1, params[1:] - X.T @ slopes]


def smooth_ocsvm_gradient__wrong_ignores_epsilon(params, X, nu, delta=0.0, epsilon=0.5):
    """Does not hand ε on to the derivative.

    Told: epsilon has no effect on the result, but should.
    """
    slopes = huber_derivative(params[0] - X @ params[1:], delta) / (len(X) * nu)
    return np.r_[slopes.sum() - 1, params[1:] - X.T @ slopes]


def smooth_ocsvm_gradient__wrong_changes_params(params, X, nu, delta=0.0, epsilon=0.5):
    """Subtracts in place from w, which is a view of params.

    Told: it changes its argument params.
    """
    rho, w = params[0], params[1:]
    slopes = huber_derivative(rho - X @ w, delta, epsilon) / (len(X) * nu)
    w -= X.T @ slopes
    return np.r_[slopes.sum() - 1, w]


def smooth_ocsvm_gradient__wrong_loss_for_slope(params, X, nu, delta=0.0, epsilon=0.5):
    """Calls huber_loss where huber_derivative belongs.

    Told: huber_loss is called where huber_derivative belongs.
    """
    rho, w = params[0], params[1:]
    s = huber_loss(rho - X @ w, delta, epsilon) / (len(X) * nu)
    return np.r_[s.sum() - 1, w - X.T @ s]


def smooth_ocsvm_gradient__wrong_scales_everything(params, X, nu, delta=0.0, epsilon=0.5):
    """Divides the whole gradient by n · nu, not only the sums.

    Told: with every sample safely normal, the result's first entry is wrong.
    """
    rho, w = params[0], params[1:]
    s = huber_derivative(rho - X @ w, delta, epsilon)
    return np.r_[s.sum() - 1, w - X.T @ s] / (len(X) * nu)


def smooth_ocsvm_gradient__wrong_product_of_means(params, X, nu, delta=0.0, epsilon=0.5):
    """Multiplies the mean slope by the mean sample in the w part.

    Told: the loss term's w part is wrong.
    """
    rho, w = params[0], params[1:]
    s = huber_derivative(rho - X @ w, delta, epsilon).mean() / nu
    return np.r_[s - 1, w - s * X.mean(axis=0)]


def smooth_ocsvm_gradient__wrong_accumulates_into_view(params, X, nu, delta=0.0, epsilon=0.5):
    """Accumulates into w, a view that changes params and later residuals.

    Told: it changes its argument params.
    """
    rho, w = params[0], params[1:]
    grad_rho, grad_w = -1.0, w
    for row in X:
        s = huber_derivative(np.array([rho - row @ w]), delta, epsilon)[0] / (len(X) * nu)
        grad_rho += s
        grad_w -= s * row
    return np.r_[grad_rho, grad_w]


def smooth_ocsvm_gradient__wrong_scales_everything_otherwise(params, X, nu, delta=0.0, epsilon=0.5):
    """The bracket puts w under the factor 1/(n nu).

    Told: with every sample safely normal, the w part is 1.25 times too small.
    """
    rho, w = params[0], params[1:]
    s = huber_derivative(rho - X @ w, delta, epsilon)
    c = 1 / (len(X) * nu)
    return np.concatenate([[-1 + c * s.sum()], c * (w - X.T @ s)])


def smooth_ocsvm_gradient__wrong_epsilon_as_delta(params, X, nu, delta=0.0, epsilon=0.5):
    """Calls huber_derivative(r, epsilon), so epsilon lands in delta.

    Told: epsilon is handed on in the place of delta.
    """
    rho, w = params[0], params[1:]
    s = huber_derivative(rho - X @ w, epsilon)
    c = 1 / (len(X) * nu)
    return np.concatenate([[-1 + c * s.sum()], w - c * (X.T @ s)])


def smooth_ocsvm_gradient__wrong_product_of_sums(params, X, nu, delta=0.0, epsilon=0.5):
    """Multiplies the sum of the slopes by the mean row.

    Told: the loss term's w part is wrong.
    """
    rho, w = params[0], params[1:]
    s = huber_derivative(rho - X @ w, delta, epsilon)
    c = 1 / (len(X) * nu)
    return np.concatenate([[-1 + c * s.sum()], w - c * s.sum() * X.mean(axis=0)])


def smooth_ocsvm_gradient__wrong_multiplies_by_loss(params, X, nu, delta=0.0, epsilon=0.5):
    """A false chain rule: uses ℓ(r)·ℓ'(r) in place of ℓ'(r).

    Told: the loss term's ρ entry is too high.
    """
    rho, w = params[0], params[1:]
    r = rho - X @ w
    chain = huber_loss(r, delta, epsilon) * huber_derivative(r, delta, epsilon)
    C = 1 / (X.shape[0] * nu)
    return np.hstack([C * chain.sum() - 1, w - C * chain @ X])


def smooth_ocsvm_gradient__wrong_list_plus_array(params, X, nu, delta=0.0, epsilon=0.5):
    """[d_rho] + d_w adds d_rho to every entry instead of joining, giving shape (d,).

    Told: the result has shape (3,), where an array of shape (4,) belongs.
    """
    n = len(X)
    rho, w = params[0], params[1:]
    s = huber_derivative(rho - X @ w, delta, epsilon)
    d_rho = -1 + s.sum() / (n * nu)
    d_w = w - X.T @ s / (n * nu)
    return np.array([d_rho] + d_w)


def smooth_ocsvm_gradient__wrong_no_minus_one_and_default_huber(
    params, X, nu, delta=0.0, epsilon=0.5
):
    """Two mistakes: the rho entry lacks the -1; delta and epsilon are not handed on.

    Told: with every sample safely normal, the result's first entry is zero, and should not be
    """
    rho, w = params[0], params[1:]
    slopes = huber_derivative(rho - X @ w)
    scale = 1 / (len(X) * nu)
    d_rho = scale * slopes.sum()
    d_w = w - scale * (X.T @ slopes)
    return np.concatenate([[d_rho], d_w])


def smooth_ocsvm_gradient__wrong_plus_sign_rho_last(params, X, nu, delta=0.0, epsilon=0.5):
    """Two: the data term of the w part has the wrong sign, and the rho entry is packed last.

    Told: The result is laid out like params, with ρ first.
    """
    rho, w = params[0], params[1:]
    s = huber_derivative(rho - X @ w, delta, epsilon) / (X.shape[0] * nu)
    return np.append(w + X.T @ s, s.sum() - 1)
