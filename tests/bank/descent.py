"""Right and wrong answers to notebook 1, gradient descent."""

import numpy as np

from course_utils.reference import armijo_step

# logistic_objective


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


def logistic_objective__wrong_overflow(w, X, y, lam):
    """Types the formula as it stands, so exp overflows."""
    return lam / 2 * (w @ w) + np.log(1 + np.exp(-y * (X @ w))).sum()


def logistic_objective__wrong_clipped_margins(w, X, y, lam):
    """Avoids the overflow by clipping the margins, which caps the loss."""
    margins = np.clip(y * (X @ w), -700, 700)
    return lam / 2 * (w @ w) + np.log1p(np.exp(-margins)).sum()


def logistic_objective__wrong_flipped_sign(w, X, y, lam):
    """Loses the minus in the exponent."""
    return lam / 2 * (w @ w) + np.logaddexp(0, y * (X @ w)).sum()


def logistic_objective__wrong_mean(w, X, y, lam):
    """Averages the losses instead of summing them."""
    return lam / 2 * (w @ w) + np.logaddexp(0, -y * (X @ w)).mean()


def logistic_objective__wrong_ignores_lambda(w, X, y, lam):
    """Leaves λ out of the penalty."""
    return w @ w / 2 + np.logaddexp(0, -y * (X @ w)).sum()


def logistic_objective__wrong_lost_half(w, X, y, lam):
    """Loses the ½ of the penalty."""
    return lam * (w @ w) + np.logaddexp(0, -y * (X @ w)).sum()


def logistic_objective__wrong_column_broadcast(w, X, y, lam):
    """Multiplies (n,) labels by (n, 1) scores, and sums n² losses."""
    return lam / 2 * (w @ w) + np.logaddexp(0, -y * (X @ w.reshape(-1, 1))).sum()


def logistic_objective__wrong_changes_data(w, X, y, lam):
    """Multiplies the labels into X in place."""
    X *= y[:, None]
    return lam / 2 * (w @ w) + np.logaddexp(0, -X @ w).sum()


# logistic_gradient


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


def logistic_gradient__wrong_inf_over_inf(w, X, y, lam):
    """Uses exp(−m) / (1 + exp(−m)), which is NaN at large negative margins."""
    e = np.exp(-y * (X @ w))
    return lam * w - X.T @ (y * e / (1 + e))


def logistic_gradient__wrong_flipped_sign(w, X, y, lam):
    """Adds the sum instead of subtracting it."""
    return lam * w + X.T @ (y * np.exp(-np.logaddexp(0, y * (X @ w))))


def logistic_gradient__wrong_expit_of_margin(w, X, y, lam):
    """Takes expit of the margin, not of its negative."""
    from scipy.special import expit

    return lam * w - X.T @ (y * expit(y * (X @ w)))


def logistic_gradient__wrong_mean(w, X, y, lam):
    """Averages over the samples instead of summing."""
    return lam * w - X.T @ (y * np.exp(-np.logaddexp(0, y * (X @ w)))) / len(y)


def logistic_gradient__wrong_ignores_lambda(w, X, y, lam):
    """Leaves λ out of the penalty."""
    return w - X.T @ (y * np.exp(-np.logaddexp(0, y * (X @ w))))


def logistic_gradient__wrong_column(w, X, y, lam):
    """Returns shape (d, 1) instead of (d,)."""
    pull = y * np.exp(-np.logaddexp(0, y * (X @ w)))
    return lam * w[:, None] - X.T @ pull[:, None]


def logistic_gradient__wrong_changes_w(w, X, y, lam):
    """Builds the gradient in w itself."""
    pull = y * np.exp(-np.logaddexp(0, y * (X @ w)))
    w *= lam
    w -= X.T @ pull
    return w


# gradient_descent


def gradient_descent__right_preallocated(grad, x0, alpha, max_iter=1000, tol=1e-6):
    path = np.empty((max_iter + 1, len(x0)))
    path[0] = x0
    for k in range(max_iter):
        g = grad(path[k])
        if np.all(np.abs(g) < tol):
            return path[: k + 1]
        path[k + 1] = path[k] - alpha * g
    return path


def gradient_descent__right_copies_and_prints(grad, x0, alpha, max_iter=1000, tol=1e-6):
    x = x0.copy()
    path = [x.copy()]
    while max(abs(grad(x))) >= tol and len(path) <= max_iter:
        x -= alpha * grad(x)
        path.append(x.copy())
        print(f"step {len(path) - 1}: {x}")
    return np.vstack(path)


def gradient_descent__wrong_aliased_path(grad, x0, alpha, max_iter=1000, tol=1e-6):
    """Steps in place and appends the same array, so all later rows are the last point."""
    x = x0.copy()
    path = [x0]
    for _ in range(max_iter):
        g = grad(x)
        if np.abs(g).max() < tol:
            break
        x -= alpha * g
        path.append(x)
    return np.array(path)


def gradient_descent__wrong_changes_x0(grad, x0, alpha, max_iter=1000, tol=1e-6):
    """Steps in x0 itself."""
    path = [x0.copy()]
    for _ in range(max_iter):
        g = grad(x0)
        if np.abs(g).max() < tol:
            break
        x0 -= alpha * g
        path.append(x0.copy())
    return np.array(path)


def gradient_descent__wrong_one_step_short(grad, x0, alpha, max_iter=1000, tol=1e-6):
    """Grader the rows to max_iter, not the steps."""
    path = [x0]
    while len(path) < max_iter and np.abs(grad(path[-1])).max() >= tol:
        path.append(path[-1] - alpha * grad(path[-1]))
    return np.array(path)


def gradient_descent__wrong_tests_after_step(grad, x0, alpha, max_iter=1000, tol=1e-6):
    """Takes the step before it tests the gradient."""
    path = [x0]
    for _ in range(max_iter):
        g = grad(path[-1])
        path.append(path[-1] - alpha * g)
        if np.abs(g).max() < tol:
            break
    return np.array(path)


def gradient_descent__wrong_euclidean_stop(grad, x0, alpha, max_iter=1000, tol=1e-6):
    """Stops on the 2-norm of the gradient."""
    path = [x0]
    while len(path) <= max_iter and np.linalg.norm(grad(path[-1])) >= tol:
        path.append(path[-1] - alpha * grad(path[-1]))
    return np.array(path)


def gradient_descent__wrong_max_without_abs(grad, x0, alpha, max_iter=1000, tol=1e-6):
    """Stops on the largest entry of the gradient, without its absolute value."""
    path = [x0]
    while len(path) <= max_iter and grad(path[-1]).max() >= tol:
        path.append(path[-1] - alpha * grad(path[-1]))
    return np.array(path)


def gradient_descent__wrong_stops_at_tol(grad, x0, alpha, max_iter=1000, tol=1e-6):
    """Stops when the norm equals tol, too."""
    path = [x0]
    while len(path) <= max_iter and np.abs(grad(path[-1])).max() > tol:
        path.append(path[-1] - alpha * grad(path[-1]))
    return np.array(path)


def gradient_descent__wrong_omits_x0(grad, x0, alpha, max_iter=1000, tol=1e-6):
    """Leaves x0 out of the path."""
    x, path = x0, []
    while len(path) < max_iter and np.abs(grad(x)).max() >= tol:
        x = x - alpha * grad(x)
        path.append(x)
    return np.array(path)


# armijo_step


def armijo_step__right_powers_of_two(fun, x, g, alpha, gamma):
    for k in range(1100):
        a = alpha * 0.5**k
        if fun(x - a * g) <= fun(x) - gamma * a * np.sum(g**2):
            break
    return a


def armijo_step__right_recursive(fun, x, g, alpha, gamma):
    def search(a):
        drop = fun(x) - fun(x - a * g)
        return a if drop >= gamma * a * sum(v * v for v in g) else search(a / 2)

    return search(alpha)


def armijo_step__right_library_norm(fun, x, g, alpha, gamma):
    while fun(x - alpha * g) > fun(x) - gamma * alpha * np.linalg.norm(g) ** 2:
        alpha *= 0.5
    return alpha


def armijo_step__wrong_halves_first(fun, x, g, alpha, gamma):
    """Never tries alpha itself."""
    alpha = alpha / 2
    while fun(x - alpha * g) > fun(x) - gamma * alpha * (g @ g):
        alpha = alpha / 2
    return alpha


def armijo_step__wrong_halves_once(fun, x, g, alpha, gamma):
    """Has an if where it needs a loop."""
    if fun(x - alpha * g) > fun(x) - gamma * alpha * (g @ g):
        alpha = alpha / 2
    return alpha


def armijo_step__wrong_unsquared_norm(fun, x, g, alpha, gamma):
    """Forgets to square the norm of g."""
    while fun(x - alpha * g) > fun(x) - gamma * alpha * np.linalg.norm(g):
        alpha = alpha / 2
    return alpha


def armijo_step__wrong_flipped_sign(fun, x, g, alpha, gamma):
    """Adds the required drop instead of subtracting it."""
    while fun(x - alpha * g) > fun(x) + gamma * alpha * (g @ g):
        alpha = alpha / 2
    return alpha


def armijo_step__wrong_ignores_gamma(fun, x, g, alpha, gamma):
    """Uses the customary 1e-4 in place of gamma."""
    while fun(x - alpha * g) > fun(x) - 1e-4 * alpha * (g @ g):
        alpha = alpha / 2
    return alpha


def armijo_step__wrong_fixed_target(fun, x, g, alpha, gamma):
    """Computes the right-hand side once, for the first alpha."""
    target = fun(x) - gamma * alpha * (g @ g)
    for _ in range(200):
        if fun(x - alpha * g) <= target:
            break
        alpha = alpha / 2
    return alpha


def armijo_step__wrong_strict(fun, x, g, alpha, gamma):
    """Rejects a step that meets the condition with equality."""
    for _ in range(200):
        if fun(x - alpha * g) < fun(x) - gamma * alpha * (g @ g):
            break
        alpha = alpha / 2
    return alpha


def armijo_step__wrong_gives_up(fun, x, g, alpha, gamma):
    """Gives up after twenty halvings."""
    for _ in range(20):
        if fun(x - alpha * g) <= fun(x) - gamma * alpha * (g @ g):
            break
        alpha = alpha / 2
    return alpha


# backtracking_descent


def backtracking_descent__right_inline_search(
    fun, grad, x0, alpha=1.0, gamma=1e-4, max_iter=1000, tol=1e-6
):
    x = np.array(x0)
    path = [x.tolist()]
    for _ in range(max_iter):
        g = grad(x)
        if all(abs(v) < tol for v in g):
            break
        while fun(x - alpha * g) > fun(x) - gamma * alpha * np.sum(g * g):
            alpha *= 0.5
        x -= alpha * g
        path.append(x.tolist())
    return np.array(path)


def backtracking_descent__right_list_of_steps(
    fun, grad, x0, alpha=1.0, gamma=1e-4, max_iter=1000, tol=1e-6
):
    path, steps = [x0], [alpha]
    g = grad(x0)
    while len(path) <= max_iter and np.abs(g).max() >= tol:
        steps.append(armijo_step(fun, path[-1], g, alpha=steps[-1], gamma=gamma))
        path.append(path[-1] - steps[-1] * g)
        g = grad(path[-1])
    print("last step size:", steps[-1])
    return np.stack(path)


def backtracking_descent__wrong_restarts_search(
    fun, grad, x0, alpha=1.0, gamma=1e-4, max_iter=1000, tol=1e-6
):
    """Starts every search from the first alpha."""
    path = [x0]
    while len(path) <= max_iter and np.abs(g := grad(path[-1])).max() >= tol:
        step = armijo_step(fun, path[-1], g, alpha, gamma)
        path.append(path[-1] - step * g)
    return np.array(path)


def backtracking_descent__wrong_searches_once(
    fun, grad, x0, alpha=1.0, gamma=1e-4, max_iter=1000, tol=1e-6
):
    """Searches at x0 only, and keeps that step size."""
    path = [x0]
    alpha = armijo_step(fun, x0, grad(x0), alpha, gamma)
    while len(path) <= max_iter and np.abs(g := grad(path[-1])).max() >= tol:
        path.append(path[-1] - alpha * g)
    return np.array(path)


def backtracking_descent__wrong_ignores_gamma(
    fun, grad, x0, alpha=1.0, gamma=1e-4, max_iter=1000, tol=1e-6
):
    """Hands the default gamma to the search."""
    path = [x0]
    while len(path) <= max_iter and np.abs(g := grad(path[-1])).max() >= tol:
        alpha = armijo_step(fun, path[-1], g, alpha, 1e-4)
        path.append(path[-1] - alpha * g)
    return np.array(path)


def backtracking_descent__wrong_ignores_alpha(
    fun, grad, x0, alpha=1.0, gamma=1e-4, max_iter=1000, tol=1e-6
):
    """Starts the first search from 1, whatever alpha is."""
    path, step = [x0], 1.0
    while len(path) <= max_iter and np.abs(g := grad(path[-1])).max() >= tol:
        step = armijo_step(fun, path[-1], g, step, gamma)
        path.append(path[-1] - step * g)
    return np.array(path)


def backtracking_descent__wrong_one_step_long(
    fun, grad, x0, alpha=1.0, gamma=1e-4, max_iter=1000, tol=1e-6
):
    """Takes max_iter + 1 steps."""
    path = [x0]
    for _ in range(max_iter + 1):
        g = grad(path[-1])
        if np.abs(g).max() < tol:
            break
        alpha = armijo_step(fun, path[-1], g, alpha, gamma)
        path.append(path[-1] - alpha * g)
    return np.array(path)


def backtracking_descent__wrong_euclidean_stop(
    fun, grad, x0, alpha=1.0, gamma=1e-4, max_iter=1000, tol=1e-6
):
    """Stops on the 2-norm of the gradient."""
    path = [x0]
    while len(path) <= max_iter and np.linalg.norm(g := grad(path[-1])) >= tol:
        alpha = armijo_step(fun, path[-1], g, alpha, gamma)
        path.append(path[-1] - alpha * g)
    return np.array(path)


def backtracking_descent__wrong_changes_x0(
    fun, grad, x0, alpha=1.0, gamma=1e-4, max_iter=1000, tol=1e-6
):
    """Steps in x0 itself."""
    path = [x0.copy()]
    while len(path) <= max_iter and np.abs(g := grad(x0)).max() >= tol:
        alpha = armijo_step(fun, x0, g, alpha, gamma)
        x0 -= alpha * g
        path.append(x0.copy())
    return np.array(path)
