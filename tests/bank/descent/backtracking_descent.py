"""Right and wrong answers to backtracking_descent."""

import numpy as np

from course_utils.reference import armijo_step, gradient_descent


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


def backtracking_descent__right_one_loop(
    fun, grad, x0, alpha=1.0, gamma=1e-4, max_iter=1000, tol=1e-6
):
    """Has one loop, in which each pass either halves the step or takes it."""
    path = np.array([x0])
    g = grad(x0)
    while len(path) <= max_iter and np.linalg.norm(g, np.inf) >= tol:
        trial = path[-1] - alpha * g
        if fun(trial) <= fun(path[-1]) - gamma * alpha * np.dot(g, g):
            path, g = np.vstack([path, trial]), grad(trial)
        else:
            alpha = alpha / 2
    return path


def backtracking_descent__right_inline_cached(
    fun, grad, x0, alpha=1.0, gamma=1e-4, max_iter=1000, tol=1e-6
):
    """One flat loop with an inline search that caches f."""
    x, fx, rows = x0, fun(x0), [list(x0)]
    g = grad(x)
    while len(rows) <= max_iter and np.linalg.norm(g, np.inf) >= tol:
        z = x - alpha * g
        fz = fun(z)
        if fz <= fx - gamma * alpha * (g @ g):
            x, fx, g = z, fz, grad(z)
            rows.append(list(x))
        else:
            alpha /= 2
    return np.array(rows)


def backtracking_descent__wrong_restarts_search(
    fun, grad, x0, alpha=1.0, gamma=1e-4, max_iter=1000, tol=1e-6
):
    """Starts every search from the first alpha.

    Told: alpha goes back to its first value in every pass of the loop.
    """
    path = [x0]
    while len(path) <= max_iter and np.abs(g := grad(path[-1])).max() >= tol:
        step = armijo_step(fun, path[-1], g, alpha, gamma)
        path.append(path[-1] - step * g)
    return np.array(path)


def backtracking_descent__wrong_searches_once(
    fun, grad, x0, alpha=1.0, gamma=1e-4, max_iter=1000, tol=1e-6
):
    """Searches at x0 only, and keeps that step size.

    Told: alpha is computed only once, and not in every pass of the loop.
    """
    path = [x0]
    alpha = armijo_step(fun, x0, grad(x0), alpha, gamma)
    while len(path) <= max_iter and np.abs(g := grad(path[-1])).max() >= tol:
        path.append(path[-1] - alpha * g)
    return np.array(path)


def backtracking_descent__wrong_ignores_gamma(
    fun, grad, x0, alpha=1.0, gamma=1e-4, max_iter=1000, tol=1e-6
):
    """Hands the default gamma to the search.

    Told: gamma has no effect on the result, but should.
    """
    path = [x0]
    while len(path) <= max_iter and np.abs(g := grad(path[-1])).max() >= tol:
        alpha = armijo_step(fun, path[-1], g, alpha, 1e-4)
        path.append(path[-1] - alpha * g)
    return np.array(path)


def backtracking_descent__wrong_ignores_alpha(
    fun, grad, x0, alpha=1.0, gamma=1e-4, max_iter=1000, tol=1e-6
):
    """Starts the first search from 1, whatever alpha is.

    Told: alpha has no effect on the result, but should.
    """
    path, step = [x0], 1.0
    while len(path) <= max_iter and np.abs(g := grad(path[-1])).max() >= tol:
        step = armijo_step(fun, path[-1], g, step, gamma)
        path.append(path[-1] - step * g)
    return np.array(path)


def backtracking_descent__wrong_one_step_long(
    fun, grad, x0, alpha=1.0, gamma=1e-4, max_iter=1000, tol=1e-6
):
    """Takes max_iter + 1 steps.

    Told: the number of steps, where only max_iter should end the run, is too large by 1
    """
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
    """Stops on the 2-norm of the gradient.

    Told: the 2-norm is used where another norm belongs.
    """
    path = [x0]
    while len(path) <= max_iter and np.linalg.norm(g := grad(path[-1])) >= tol:
        alpha = armijo_step(fun, path[-1], g, alpha, gamma)
        path.append(path[-1] - alpha * g)
    return np.array(path)


def backtracking_descent__wrong_changes_x0(
    fun, grad, x0, alpha=1.0, gamma=1e-4, max_iter=1000, tol=1e-6
):
    """Steps in x0 itself.

    Told: it changes its argument x0.
    """
    path = [x0.copy()]
    while len(path) <= max_iter and np.abs(g := grad(x0)).max() >= tol:
        alpha = armijo_step(fun, x0, g, alpha, gamma)
        x0 -= alpha * g
        path.append(x0.copy())
    return np.array(path)


def backtracking_descent__wrong_swapped_arguments(
    fun, grad, x0, alpha=1.0, gamma=1e-4, max_iter=1000, tol=1e-6
):
    """Hands gamma and alpha to armijo_step in the wrong order.

    Told: the first step is
    """
    path = [x0]
    for _ in range(max_iter):
        g = grad(path[-1])
        if np.abs(g).max() < tol:
            break
        alpha = armijo_step(fun, path[-1], g, gamma, alpha)
        path.append(path[-1] - alpha * g)
    return np.array(path)


def backtracking_descent__wrong_searches_at_start(
    fun, grad, x0, alpha=1.0, gamma=1e-4, max_iter=1000, tol=1e-6
):
    """Runs every line search at x0 instead of the current point.

    Told: x0 is still used where the latest value belongs.
    """
    x, path = x0, [x0]
    for _ in range(max_iter):
        g = grad(x)
        if np.abs(g).max() < tol:
            break
        alpha = armijo_step(fun, x0, g, alpha, gamma)
        x = x - alpha * g
        path.append(x)
    return np.array(path)


def backtracking_descent__wrong_stops_on_small_drop(
    fun, grad, x0, alpha=1.0, gamma=1e-4, max_iter=1000, tol=1e-6
):
    """Stops when fun falls by less than tol, not on a small gradient.

    Told: the number of steps until the gradient is below tol is zero
    """
    path = [x0]
    for _ in range(max_iter):
        g = grad(path[-1])
        alpha = armijo_step(fun, path[-1], g, alpha, gamma)
        x = path[-1] - alpha * g
        if fun(path[-1]) - fun(x) < tol:
            break
        path.append(x)
    return np.array(path)


def backtracking_descent__wrong_search_at_x0(
    fun, grad, x0, alpha=1.0, gamma=1e-4, max_iter=1000, tol=1e-6
):
    """Runs every line search at x0 instead of the current point.

    Told: alpha is computed only once, and not in every pass of the loop.
    """
    path = [x0.copy()]
    for _ in range(max_iter):
        g = grad(path[-1])
        if np.abs(g).max() < tol:
            break
        alpha = armijo_step(fun, x0, grad(x0), alpha, gamma)
        path.append(path[-1] - alpha * g)
    return np.array(path)


def backtracking_descent__wrong_tol_as_gamma(
    fun, grad, x0, alpha=1.0, gamma=1e-4, max_iter=1000, tol=1e-6
):
    """Passes tol to the line search in place of gamma.

    Told: gamma has no effect on the result, but should.
    """
    path = [x0.copy()]
    for _ in range(max_iter):
        g = grad(path[-1])
        if np.abs(g).max() < tol:
            break
        alpha = armijo_step(fun, path[-1], g, alpha, tol)
        path.append(path[-1] - alpha * g)
    return np.array(path)


def backtracking_descent__wrong_step_before_search(
    fun, grad, x0, alpha=1.0, gamma=1e-4, max_iter=1000, tol=1e-6
):
    """Steps with the old alpha, and only then stores the search result.

    Told: where alpha is too long, the first step size is too high.
    """
    path = [x0.copy()]
    for _ in range(max_iter):
        g = grad(path[-1])
        if np.abs(g).max() < tol:
            break
        path.append(path[-1] - alpha * g)
        alpha = armijo_step(fun, path[-2], g, alpha, gamma)
    return np.array(path)


def backtracking_descent__wrong_doubles_after_each_step(
    fun, grad, x0, alpha=1.0, gamma=1e-4, max_iter=1000, tol=1e-6
):
    """Keeps the change from Question 1.B: each search starts at twice the last accepted step.

    Told: where each search should accept alpha at once, what follows the first step is wrong
    """
    x = x0.copy()
    path = [x]
    for _ in range(max_iter):
        g = grad(x)
        if np.abs(g).max() < tol:
            break
        alpha = armijo_step(fun, x, g, alpha, gamma)
        x = x - alpha * g
        path.append(x)
        alpha *= 2
    return np.array(path)


def backtracking_descent__wrong_searches_only_once(
    fun, grad, x0, alpha=1.0, gamma=1e-4, max_iter=1000, tol=1e-6
):
    """Runs one line search at x0, then plain gradient descent with that step for ever.

    Told: alpha is computed only once, and not in every pass of the loop.
    """
    step = armijo_step(fun, x0, grad(x0), alpha, gamma)
    return gradient_descent(grad, x0, step, max_iter, tol)


def backtracking_descent__wrong_halvings_use_up_iterations(
    fun, grad, x0, alpha=1.0, gamma=1e-4, max_iter=1000, tol=1e-6
):
    """A rejected trial counts against max_iter, so too few steps are taken.

    Told: it stops after 0 steps, short of max_iter and far from any minimum.
    """
    path = [x0.copy()]
    for _ in range(max_iter):
        x = path[-1]
        g = grad(x)
        if np.max(np.abs(g)) < tol:
            break
        trial = x - alpha * g
        if fun(trial) <= fun(x) - gamma * alpha * (g @ g):
            path.append(trial)
        else:
            alpha /= 2
    return np.array(path)


def backtracking_descent__wrong_searches_from_x0(
    fun, grad, x0, alpha=1.0, gamma=1e-4, max_iter=1000, tol=1e-6
):
    """Hands x0 instead of the current point to armijo_step, with the current gradient.

    Told: x0 is still used where the latest value belongs.
    """
    x = x0
    visited = [x0]
    while len(visited) <= max_iter:
        g = grad(x)
        if np.linalg.norm(g, ord=np.inf) < tol:
            break
        alpha = armijo_step(fun, x0, g, alpha, gamma)
        x = x - alpha * g
        visited.append(x)
    return np.stack(visited)


def backtracking_descent__wrong_restarts_search_and_omits_start(
    fun, grad, x0, alpha=1.0, gamma=1e-4, max_iter=1000, tol=1e-6
):
    """Two mistakes: every search restarts from the original alpha; the path lacks x0.

    Told: the first row of the path is not x0.
    """
    x = np.array(x0, dtype=float)
    path = []
    for i in range(max_iter):  # noqa: B007
        g = grad(x)
        if max(abs(g)) < tol:
            break
        a = armijo_step(fun, x, g, alpha, gamma)
        x = x - a * g
        path.append(x)
    return np.array(path)


def backtracking_descent__wrong_endless_search(
    fun, grad, x0, alpha=1.0, gamma=1e-4, max_iter=1000, tol=1e-6
):
    """Halves while the condition holds. It is fun that it keeps calling, not the gradient.

    Told: it keeps calling fun
    """
    path = [x := x0]
    while len(path) <= max_iter and np.abs(g := grad(x)).max() >= tol:
        while fun(x - alpha * g) <= fun(x) - gamma * alpha * (g @ g):
            alpha = alpha / 2
        path.append(x := x - alpha * g)
    return np.array(path)


def backtracking_descent__wrong_discards_the_search(
    fun, grad, x0, alpha=1.0, gamma=1e-4, max_iter=1000, tol=1e-6
):
    """Drops what armijo_step returns. That gamma has no effect is only a consequence.

    Told: where alpha is too long, the first step size is too high.
    """
    path = [x := x0]
    while len(path) <= max_iter and np.abs(g := grad(x)).max() >= tol:
        armijo_step(fun, x, g, alpha, gamma)
        path.append(x := x - alpha * g)
    return np.array(path)
