"""Answers to proximal_gradient."""

import numpy as np

from course_utils.reference.proximal import prox_l1


def proximal_gradient__right_listed(grad, prox, x0, alpha, max_iter=1000):
    path = [x0]
    for _ in range(max_iter):
        x = path[-1]
        path.append(prox(x - alpha * grad(x), alpha))
    return np.array(path)


def proximal_gradient__right_preallocated(grad, prox, x0, alpha, max_iter=1000):
    path = np.empty((max_iter + 1, len(x0)))
    path[0] = x0
    for k in range(max_iter):
        v = path[k] - alpha * grad(path[k])
        path[k + 1] = prox(v, alpha)
    return path


def proximal_gradient__wrong_no_prox(grad, prox, x0, alpha, max_iter=1000):
    """Never calls prox.

    Told: prox has no effect
    """
    path = [x0]
    for _ in range(max_iter):
        x = path[-1]
        path.append(x - alpha * grad(x))
    return np.array(path)


def proximal_gradient__wrong_unit_prox(grad, prox, x0, alpha, max_iter=1000):
    """Gives prox the weight 1.

    Told: given 1 in place of alpha
    """
    path = [x0]
    for _ in range(max_iter):
        x = path[-1]
        path.append(prox(x - alpha * grad(x), 1.0))
    return np.array(path)


def proximal_gradient__wrong_prox_first(grad, prox, x0, alpha, max_iter=1000):
    """Applies prox before the gradient step.

    Told: with a penalty, the first new point is wrong
    """
    path = [x0]
    for _ in range(max_iter):
        x = prox(path[-1], alpha)
        path.append(x - alpha * grad(x))
    return np.array(path)


def proximal_gradient__wrong_own_prox(grad, prox, x0, alpha, max_iter=1000):
    """Calls prox_l1 in place of its argument.

    Told: prox has no effect on the first new point
    """
    path = [x0]
    for _ in range(max_iter):
        x = path[-1]
        path.append(prox_l1(x - alpha * grad(x), alpha))
    return np.array(path)


def proximal_gradient__wrong_uphill(grad, prox, x0, alpha, max_iter=1000):
    """Adds the gradient.

    Told: the first step has the wrong sign
    """
    path = [x0]
    for _ in range(max_iter):
        x = path[-1]
        path.append(prox(x + alpha * grad(x), alpha))
    return np.array(path)


def proximal_gradient__wrong_no_start(grad, prox, x0, alpha, max_iter=1000):
    """Leaves x0 out.

    Told: the first row of the path is not x0
    """
    path = [x0]
    for _ in range(max_iter):
        x = path[-1]
        path.append(prox(x - alpha * grad(x), alpha))
    return np.array(path)[1:]


def proximal_gradient__wrong_one_short(grad, prox, x0, alpha, max_iter=1000):
    """Takes a step too few.

    Told: for 2 steps the path has 2 rows
    """
    path = [x0]
    for _ in range(1, max_iter):
        x = path[-1]
        path.append(prox(x - alpha * grad(x), alpha))
    return np.array(path)


def proximal_gradient__wrong_stops(grad, prox, x0, alpha, max_iter=1000):
    """Keeps the stopping rule of gradient descent.

    Told: stops early where the gradient is zero
    """
    path = [x0]
    for _ in range(max_iter):
        x = path[-1]
        if np.abs(grad(x)).max() < 1e-6:
            break
        path.append(prox(x - alpha * grad(x), alpha))
    return np.array(path)


def proximal_gradient__wrong_last_point(grad, prox, x0, alpha, max_iter=1000):
    """Returns the last point.

    Told: Return the whole path
    """
    path = [x0]
    for _ in range(max_iter):
        x = path[-1]
        path.append(prox(x - alpha * grad(x), alpha))
    return path[-1]


def proximal_gradient__wrong_unit_step(grad, prox, x0, alpha, max_iter=1000):
    """Leaves alpha out of the step. On a unit bowl its rows repeat, though no array is reused.

    Told: the first step is 4 times too large, a factor of alpha.
    """
    path = [x0]
    for _ in range(max_iter):
        path.append(prox(path[-1] - grad(path[-1]), alpha))
    return np.array(path)
