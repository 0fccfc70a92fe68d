"""Answers to fista."""

import numpy as np

from course_utils.reference.proximal import proximal_gradient


def fista__right_listed(grad, prox, x0, alpha, max_iter=1000, restart=False):
    path, y, t = [x0], x0, 1
    for _ in range(max_iter):
        x, new = path[-1], prox(y - alpha * grad(y), alpha)
        if restart and np.dot(y - new, new - x) > 0:
            t = 1
        s = (1 + np.sqrt(1 + 4 * t * t)) / 2
        y = new + (t - 1) / s * (new - x)
        t = s
        path.append(new)
    return np.array(path)


def fista__right_one_step_solver(grad, prox, x0, alpha, max_iter=1000, restart=False):
    path, y, t = [x0], x0, 1
    while len(path) <= max_iter:
        path.append(proximal_gradient(grad, prox, y, alpha, 1)[1])
        move = path[-1] - path[-2]
        old = 1 if restart and (y - path[-1]) @ move > 0 else t
        t = 0.5 + np.hypot(0.5, old)
        y = path[-1] + (old - 1) / t * move
    return np.vstack(path)


def fista__wrong_path_of_y(grad, prox, x0, alpha, max_iter=1000, restart=False):
    """Stores y.

    Told: the point after two steps is wrong
    """
    path, new, y, t = [x0], x0, x0, 1
    for _ in range(max_iter):
        x, new = new, prox(y - alpha * grad(y), alpha)
        if restart and np.dot(y - new, new - x) > 0:
            t = 1
        s = (1 + np.sqrt(1 + 4 * t * t)) / 2
        y = new + (t - 1) / s * (new - x)
        t = s
        path.append(y)
    return np.array(path)


def fista__wrong_gradient_at_x(grad, prox, x0, alpha, max_iter=1000, restart=False):
    """Takes the gradient at x, as the heavy ball does.

    Told: the point after three steps, the first that momentum moves, is wrong
    """
    path, y, t = [x0], x0, 1
    for _ in range(max_iter):
        x, new = path[-1], prox(y - alpha * grad(path[-1]), alpha)
        if restart and np.dot(y - new, new - x) > 0:
            t = 1
        s = (1 + np.sqrt(1 + 4 * t * t)) / 2
        y = new + (t - 1) / s * (new - x)
        t = s
        path.append(new)
    return np.array(path)


def fista__wrong_new_t_above(grad, prox, x0, alpha, max_iter=1000, restart=False):
    """Uses t⁺ in the numerator.

    Told: the point after two steps is wrong
    """
    path, y, t = [x0], x0, 1
    for _ in range(max_iter):
        x, new = path[-1], prox(y - alpha * grad(y), alpha)
        if restart and np.dot(y - new, new - x) > 0:
            t = 1
        s = (1 + np.sqrt(1 + 4 * t * t)) / 2
        y = new + (s - 1) / s * (new - x)
        t = s
        path.append(new)
    return np.array(path)


def fista__wrong_old_t_below(grad, prox, x0, alpha, max_iter=1000, restart=False):
    """Uses the old t in the denominator.

    Told: the point after three steps, the first that momentum moves, is wrong
    """
    path, y, t = [x0], x0, 1
    for _ in range(max_iter):
        x, new = path[-1], prox(y - alpha * grad(y), alpha)
        if restart and np.dot(y - new, new - x) > 0:
            t = 1
        s = (1 + np.sqrt(1 + 4 * t * t)) / 2
        y = new + (t - 1) / t * (new - x)
        t = s
        path.append(new)
    return np.array(path)


def fista__wrong_t_stays(grad, prox, x0, alpha, max_iter=1000, restart=False):
    """Never updates t.

    Told: the third step has no momentum: a fresh start would take the same
    """
    path, y, t = [x0], x0, 1
    for _ in range(max_iter):
        x, new = path[-1], prox(y - alpha * grad(y), alpha)
        if restart and np.dot(y - new, new - x) > 0:
            t = 1
        s = (1 + np.sqrt(1 + 4 * t * t)) / 2
        y = new + (t - 1) / s * (new - x)
        path.append(new)
    return np.array(path)


def fista__wrong_unsquared(grad, prox, x0, alpha, max_iter=1000, restart=False):
    """Leaves out the square of t.

    Told: the point after three steps, the first that momentum moves, is wrong
    """
    path, y, t = [x0], x0, 1
    for _ in range(max_iter):
        x, new = path[-1], prox(y - alpha * grad(y), alpha)
        if restart and np.dot(y - new, new - x) > 0:
            t = 1
        s = (1 + np.sqrt(1 + 4 * t)) / 2
        y = new + (t - 1) / s * (new - x)
        t = s
        path.append(new)
    return np.array(path)


def fista__wrong_never_restarts(grad, prox, x0, alpha, max_iter=1000, restart=False):
    """Ignores restart.

    Told: it never restarts
    """
    path, y, t = [x0], x0, 1
    for _ in range(max_iter):
        x, new = path[-1], prox(y - alpha * grad(y), alpha)
        s = (1 + np.sqrt(1 + 4 * t * t)) / 2
        y = new + (t - 1) / s * (new - x)
        t = s
        path.append(new)
    return np.array(path)


def fista__wrong_always_restarts(grad, prox, x0, alpha, max_iter=1000, restart=False):
    """Restarts whatever it is told.

    Told: even when restart is false
    """
    path, y, t = [x0], x0, 1
    for _ in range(max_iter):
        x, new = path[-1], prox(y - alpha * grad(y), alpha)
        if np.dot(y - new, new - x) > 0:
            t = 1
        s = (1 + np.sqrt(1 + 4 * t * t)) / 2
        y = new + (t - 1) / s * (new - x)
        t = s
        path.append(new)
    return np.array(path)


def fista__wrong_restart_reversed(grad, prox, x0, alpha, max_iter=1000, restart=False):
    """Restarts on moves downhill.

    Told: with restarts, the point after six steps is wrong
    """
    path, y, t = [x0], x0, 1
    for _ in range(max_iter):
        x, new = path[-1], prox(y - alpha * grad(y), alpha)
        if restart and np.dot(y - new, new - x) < 0:
            t = 1
        s = (1 + np.sqrt(1 + 4 * t * t)) / 2
        y = new + (t - 1) / s * (new - x)
        t = s
        path.append(new)
    return np.array(path)


def fista__wrong_late_restart(grad, prox, x0, alpha, max_iter=1000, restart=False):
    """Resets t after the new y is made.

    Told: with restarts, the point after six steps is wrong
    """
    path, y, t = [x0], x0, 1
    for _ in range(max_iter):
        x, new = path[-1], prox(y - alpha * grad(y), alpha)
        uphill = restart and np.dot(y - new, new - x) > 0
        s = (1 + np.sqrt(1 + 4 * t * t)) / 2
        y = new + (t - 1) / s * (new - x)
        t = 1 if uphill else s
        path.append(new)
    return np.array(path)


def fista__wrong_restart_on_gradient(grad, prox, x0, alpha, max_iter=1000, restart=False):
    """Tests with the gradient of the smooth part.

    Told: The test uses y − x⁺
    """
    path, y, t = [x0], x0, 1
    for _ in range(max_iter):
        x, new = path[-1], prox(y - alpha * grad(y), alpha)
        if restart and np.dot(grad(y), new - x) > 0:
            t = 1
        s = (1 + np.sqrt(1 + 4 * t * t)) / 2
        y = new + (t - 1) / s * (new - x)
        t = s
        path.append(new)
    return np.array(path)


def fista__wrong_restart_discards(grad, prox, x0, alpha, max_iter=1000, restart=False):
    """Throws the step away at a restart.

    Told: with restarts, the point after six steps is wrong
    """
    path, y, t = [x0], x0, 1
    for _ in range(max_iter):
        x, new = path[-1], prox(y - alpha * grad(y), alpha)
        if restart and np.dot(y - new, new - x) > 0:
            t, new = 1, x
        s = (1 + np.sqrt(1 + 4 * t * t)) / 2
        y = new + (t - 1) / s * (new - x)
        t = s
        path.append(new)
    return np.array(path)


def fista__wrong_step_from_x(grad, prox, x0, alpha, max_iter=1000, restart=False):
    """Steps from x with the gradient at y.

    Told: the point after three steps, the first that momentum moves, is wrong
    """
    x = y = x0
    t, path = 1.0, [x0]
    for _ in range(max_iter):
        xp = prox(x - alpha * grad(y), alpha)
        if restart and np.dot(y - xp, xp - x) > 0:
            t = 1.0
        tp = (1 + np.sqrt(1 + 4 * t**2)) / 2
        y = xp + (t - 1) / tp * (xp - x)
        x, t = xp, tp
        path.append(x)
    return np.array(path)


def fista__wrong_restart_entrywise(grad, prox, x0, alpha, max_iter=1000, restart=False):
    """Restarts if any entry of the product is positive.

    Told: The restart test is on one number
    """
    path, y, t = [x0], x0, 1
    for _ in range(max_iter):
        path.append(prox(y - alpha * grad(y), alpha))
        move = path[-1] - path[-2]
        if restart and np.any((y - path[-1]) * move > 0):
            t = 1
        t, old = (1 + (1 + 4 * t**2) ** 0.5) / 2, t
        y = path[-1] + (old - 1) / t * move
    return np.array(path)
