"""Right and wrong answers to gradient_descent."""

import numpy as np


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


def gradient_descent__right_generator(grad, x0, alpha, max_iter=1000, tol=1e-6):
    """Slices an endless generator of points, which calls grad twice a step."""
    from itertools import islice

    def points(x):
        yield x
        while not all(abs(v) < tol for v in grad(x)):
            x = x - alpha * grad(x)
            yield x

    return np.stack(list(islice(points(x0), max_iter + 1)))


def gradient_descent__right_generator_otherwise(grad, x0, alpha, max_iter=1000, tol=1e-6):
    """A generator cut off with islice."""
    from itertools import islice

    def points(x):
        while True:
            yield x
            g = grad(x)
            if all(-tol < v < tol for v in g):
                return
            x = x - alpha * g

    return np.vstack(list(islice(points(x0), max_iter + 1)))


def gradient_descent__wrong_aliased_path(grad, x0, alpha, max_iter=1000, tol=1e-6):
    """Steps in place and appends the same array, so all later rows are the last point.

    Told: the rows of the path repeat one point, the last
    """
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
    """Steps in x0 itself.

    Told: it changes its argument x0.
    """
    path = [x0.copy()]
    for _ in range(max_iter):
        g = grad(x0)
        if np.abs(g).max() < tol:
            break
        x0 -= alpha * g
        path.append(x0.copy())
    return np.array(path)


def gradient_descent__wrong_one_step_short(grad, x0, alpha, max_iter=1000, tol=1e-6):
    """Limits the rows to max_iter, not the steps.

    Told: the number of steps, where only max_iter should end the run, is too small by 1
    """
    path = [x0]
    while len(path) < max_iter and np.abs(grad(path[-1])).max() >= tol:
        path.append(path[-1] - alpha * grad(path[-1]))
    return np.array(path)


def gradient_descent__wrong_tests_after_step(grad, x0, alpha, max_iter=1000, tol=1e-6):
    """Takes the step before it tests the gradient.

    Told: the number of steps until the gradient is below tol is too large by 1
    """
    path = [x0]
    for _ in range(max_iter):
        g = grad(path[-1])
        path.append(path[-1] - alpha * g)
        if np.abs(g).max() < tol:
            break
    return np.array(path)


def gradient_descent__wrong_euclidean_stop(grad, x0, alpha, max_iter=1000, tol=1e-6):
    """Stops on the 2-norm of the gradient.

    Told: the 2-norm is used where another norm belongs.
    """
    path = [x0]
    while len(path) <= max_iter and np.linalg.norm(grad(path[-1])) >= tol:
        path.append(path[-1] - alpha * grad(path[-1]))
    return np.array(path)


def gradient_descent__wrong_max_without_abs(grad, x0, alpha, max_iter=1000, tol=1e-6):
    """Stops on the largest entry of the gradient, without its absolute value.

    Told: for a negative gradient, the number of steps until it stops is zero, and should not be
    """
    path = [x0]
    while len(path) <= max_iter and grad(path[-1]).max() >= tol:
        path.append(path[-1] - alpha * grad(path[-1]))
    return np.array(path)


def gradient_descent__wrong_stops_at_tol(grad, x0, alpha, max_iter=1000, tol=1e-6):
    """Stops when the norm equals tol, too.

    Told: the number of steps, where ‖g‖∞ becomes exactly tol, is too low
    """
    path = [x0]
    while len(path) <= max_iter and np.abs(grad(path[-1])).max() > tol:
        path.append(path[-1] - alpha * grad(path[-1]))
    return np.array(path)


def gradient_descent__wrong_omits_x0(grad, x0, alpha, max_iter=1000, tol=1e-6):
    """Leaves x0 out of the path.

    Told: the first row of the path is not x0.
    """
    x, path = x0, []
    while len(path) < max_iter and np.abs(grad(x)).max() >= tol:
        x = x - alpha * grad(x)
        path.append(x)
    return np.array(path)


def gradient_descent__wrong_abs_of_max(grad, x0, alpha, max_iter=1000, tol=1e-6):
    """Tests abs(max(g)) instead of max(abs(g)).

    Told: in several dimensions, the number of steps until it stops is too low
    """
    path = [x0]
    for _ in range(max_iter):
        g = grad(path[-1])
        if abs(np.max(g)) < tol:
            break
        path.append(path[-1] - alpha * g)
    return np.array(path)


def gradient_descent__wrong_stops_on_step_length(grad, x0, alpha, max_iter=1000, tol=1e-6):
    """Compares the step alpha · g with tol, instead of the gradient.

    Told: the number of steps until the gradient is below tol is too low.
    """
    path = [x0]
    for _ in range(max_iter):
        step = alpha * grad(path[-1])
        if np.abs(step).max() < tol:
            break
        path.append(path[-1] - step)
    return np.array(path)


def gradient_descent__wrong_untrimmed_buffer(grad, x0, alpha, max_iter=1000, tol=1e-6):
    """Preallocates the path, and leaves rows of zeros after an early stop.

    Told: the path ends in rows of zeros.
    """
    path = np.zeros((max_iter + 1, len(x0)))
    path[0] = x0
    for k in range(max_iter):
        g = grad(path[k])
        if np.abs(g).max() < tol:
            break
        path[k + 1] = path[k] - alpha * g
    return path


def gradient_descent__wrong_gradient_computed_once(grad, x0, alpha, max_iter=1000, tol=1e-6):
    """Computes the gradient before the loop, and never again.

    Told: a value is computed only once, and not in every pass of the loop
    """
    path, g = [x0], grad(x0)
    for _ in range(max_iter):
        if np.abs(g).max() < tol:
            break
        path.append(path[-1] - alpha * g)
    return np.array(path)


def gradient_descent__wrong_any_small(grad, x0, alpha, max_iter=1000, tol=1e-6):
    """Stops when any entry of the gradient is small.

    Told: the entry nearest to zero is used where a norm belongs.
    """
    path = [x0.copy()]
    for _ in range(max_iter):
        g = grad(path[-1])
        if np.any(np.abs(g) < tol):
            break
        path.append(path[-1] - alpha * g)
    return np.array(path)


def gradient_descent__wrong_untrimmed(grad, x0, alpha, max_iter=1000, tol=1e-6):
    """Preallocates the path and does not trim it after an early stop.

    Told: the path ends in rows of zeros.
    """
    path = np.zeros((max_iter + 1, len(x0)))
    path[0] = x0
    for k in range(max_iter):
        g = grad(path[k])
        if np.abs(g).max() < tol:
            break
        path[k + 1] = path[k] - alpha * g
    return path


def gradient_descent__wrong_default_max_iter(grad, x0, alpha, max_iter=100, tol=1e-6):
    """Changes the default of max_iter.

    Told: the default of max_iter is 100, not 1000.
    """
    path = [x0]
    while len(path) <= max_iter and np.abs(grad(path[-1])).max() >= tol:
        path.append(path[-1] - alpha * grad(path[-1]))
    return np.array(path)


def gradient_descent__wrong_preallocated_slice_drops_last(grad, x0, alpha, max_iter=1000, tol=1e-6):
    """On convergence returns path[:k] instead of path[:k + 1], losing the converged point.

    Told: the number of steps until the gradient is below tol is too small by 1
    """
    path = np.zeros((max_iter + 1, len(x0)))
    path[0] = x0
    for k in range(max_iter):
        g = grad(path[k])
        if np.linalg.norm(g, np.inf) < tol:
            return path[:k]
        path[k + 1] = path[k] - alpha * g
    return path


def gradient_descent__wrong_stale_gradient_in_loop_test(grad, x0, alpha, max_iter=1000, tol=1e-6):
    """The while test sees the previous point's gradient, so one step too many is taken.

    Told: the number of steps until the gradient is below tol is too high.
    """
    x, path, steps = x0, [x0], 0
    g = grad(x)
    while steps < max_iter and np.max(np.abs(g)) >= tol:
        g = grad(x)
        x = x - alpha * g
        path.append(x)
        steps += 1
    return np.array(path)


def gradient_descent__wrong_two_norm_and_extra_step(grad, x0, alpha, max_iter=1000, tol=1e-6):
    """Two mistakes: stops on the 2-norm of g; `k <= max_iter` allows max_iter + 1 steps.

    Told: the number of steps, where only max_iter should end the run, is too large by 1
    """
    x = np.copy(x0)
    path = [x]
    k = 0
    while k <= max_iter:
        g = grad(x)
        if np.linalg.norm(g) < tol:
            break
        x = x - alpha * g
        path.append(x)
        k += 1
    return np.array(path)
