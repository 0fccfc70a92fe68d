"""Answers to adam."""

import numpy as np


def adam__right_listed(grad, x0, alpha, max_iter=1000, beta1=0.9, beta2=0.999):
    path, m, v = [x0], 0, 0
    for k in range(1, max_iter + 1):
        g = grad(path[-1])
        m, v = beta1 * m + (1 - beta1) * g, beta2 * v + (1 - beta2) * g**2
        mean, square = m / (1 - beta1**k), v / (1 - beta2**k)
        path.append(path[-1] - alpha * mean / (np.sqrt(square) + 1e-8))
    return np.array(path)


def adam__right_whole_history(grad, x0, alpha, max_iter=1000, beta1=0.9, beta2=0.999):
    path, seen = [x0], []
    for k in range(max_iter):
        seen.insert(0, grad(path[-1]))
        mean = np.average(seen, axis=0, weights=beta1 ** np.arange(k + 1))
        square = np.average(np.square(seen), axis=0, weights=beta2 ** np.arange(k + 1))
        path.append(path[-1] - alpha * mean / (square**0.5 + 1e-8))
    return np.array(path)


def adam__wrong_uncorrected(grad, x0, alpha, max_iter=1000, beta1=0.9, beta2=0.999):
    """Has no bias correction.

    Told: for a constant gradient and beta1 = 0.75, the step is wrong
    """
    path, m, v = [x0], 0, 0
    for _ in range(1, max_iter + 1):
        g = grad(path[-1])
        m, v = beta1 * m + (1 - beta1) * g, beta2 * v + (1 - beta2) * g**2
        mean, square = m, v
        path.append(path[-1] - alpha * mean / (np.sqrt(square) + 1e-8))
    return np.array(path)


def adam__wrong_v_uncorrected(grad, x0, alpha, max_iter=1000, beta1=0.9, beta2=0.999):
    """Corrects only m.

    Told: for a constant gradient and beta2 = 0.75, the step is wrong
    """
    path, m, v = [x0], 0, 0
    for k in range(1, max_iter + 1):
        g = grad(path[-1])
        m, v = beta1 * m + (1 - beta1) * g, beta2 * v + (1 - beta2) * g**2
        mean, square = m / (1 - beta1**k), v
        path.append(path[-1] - alpha * mean / (np.sqrt(square) + 1e-8))
    return np.array(path)


def adam__wrong_first_correction(grad, x0, alpha, max_iter=1000, beta1=0.9, beta2=0.999):
    """Uses the first step's correction throughout.

    Told: for a constant gradient and beta1 = 0.75, the step is wrong
    """
    path, m, v = [x0], 0, 0
    for _ in range(1, max_iter + 1):
        g = grad(path[-1])
        m, v = beta1 * m + (1 - beta1) * g, beta2 * v + (1 - beta2) * g**2
        mean, square = m / (1 - beta1), v / (1 - beta2)
        path.append(path[-1] - alpha * mean / (np.sqrt(square) + 1e-8))
    return np.array(path)


def adam__wrong_feeds_back(grad, x0, alpha, max_iter=1000, beta1=0.9, beta2=0.999):
    """Carries the corrected values on.

    Told: for a constant gradient and beta1 = 0.75, the step is wrong
    """
    path, m, v = [x0], 0, 0
    for k in range(1, max_iter + 1):
        g = grad(path[-1])
        m, v = beta1 * m + (1 - beta1) * g, beta2 * v + (1 - beta2) * g**2
        m, v = m / (1 - beta1**k), v / (1 - beta2**k)
        path.append(path[-1] - alpha * m / (np.sqrt(v) + 1e-8))
    return np.array(path)


def adam__wrong_from_zero(grad, x0, alpha, max_iter=1000, beta1=0.9, beta2=0.999):
    """Counts the steps from 0.

    Told: the count starts at 0
    """
    path, m, v = [x0], 0, 0
    for k in range(max_iter):
        g = grad(path[-1])
        m, v = beta1 * m + (1 - beta1) * g, beta2 * v + (1 - beta2) * g**2
        mean, square = m / (1 - beta1**k), v / (1 - beta2**k)
        path.append(path[-1] - alpha * mean / (np.sqrt(square) + 1e-8))
    return np.array(path)


def adam__wrong_no_root(grad, x0, alpha, max_iter=1000, beta1=0.9, beta2=0.999):
    """Leaves out the square root.

    Told: divided by its own size
    """
    path, m, v = [x0], 0, 0
    for k in range(1, max_iter + 1):
        g = grad(path[-1])
        m, v = beta1 * m + (1 - beta1) * g, beta2 * v + (1 - beta2) * g**2
        mean, square = m / (1 - beta1**k), v / (1 - beta2**k)
        path.append(path[-1] - alpha * mean / (square + 1e-8))
    return np.array(path)


def adam__wrong_guard_inside(grad, x0, alpha, max_iter=1000, beta1=0.9, beta2=0.999):
    """Puts the 1e-8 under the root.

    Told: after the square root
    """
    path, m, v = [x0], 0, 0
    for k in range(1, max_iter + 1):
        g = grad(path[-1])
        m, v = beta1 * m + (1 - beta1) * g, beta2 * v + (1 - beta2) * g**2
        mean, square = m / (1 - beta1**k), v / (1 - beta2**k)
        path.append(path[-1] - alpha * mean / np.sqrt(square + 1e-8))
    return np.array(path)


def adam__wrong_no_guard(grad, x0, alpha, max_iter=1000, beta1=0.9, beta2=0.999):
    """Leaves out the 1e-8.

    Told: for a tiny or zero gradient, the step is NaN
    """
    path, m, v = [x0], 0, 0
    for k in range(1, max_iter + 1):
        g = grad(path[-1])
        m, v = beta1 * m + (1 - beta1) * g, beta2 * v + (1 - beta2) * g**2
        mean, square = m / (1 - beta1**k), v / (1 - beta2**k)
        path.append(path[-1] - alpha * mean / np.sqrt(square))
    return np.array(path)


def adam__wrong_one_scale(grad, x0, alpha, max_iter=1000, beta1=0.9, beta2=0.999):
    """Uses the squared norm of g for every entry.

    Told: with beta1 = beta2 = 0, where nothing is averaged, the step is wrong
    """
    path, m, v = [x0], 0, 0
    for k in range(1, max_iter + 1):
        g = grad(path[-1])
        m, v = beta1 * m + (1 - beta1) * g, beta2 * v + (1 - beta2) * (g @ g)
        mean, square = m / (1 - beta1**k), v / (1 - beta2**k)
        path.append(path[-1] - alpha * mean / (np.sqrt(square) + 1e-8))
    return np.array(path)


def adam__wrong_swapped(grad, x0, alpha, max_iter=1000, beta1=0.9, beta2=0.999):
    """Swaps the two betas.

    Told: for a gradient that changes, the path is wrong
    """
    beta1, beta2 = beta2, beta1
    path, m, v = [x0], 0, 0
    for k in range(1, max_iter + 1):
        g = grad(path[-1])
        m, v = beta1 * m + (1 - beta1) * g, beta2 * v + (1 - beta2) * g**2
        mean, square = m / (1 - beta1**k), v / (1 - beta2**k)
        path.append(path[-1] - alpha * mean / (np.sqrt(square) + 1e-8))
    return np.array(path)


def adam__wrong_epsilon_inside_and_beta1_twice(
    grad, x0, alpha, max_iter=1000, beta1=0.9, beta2=0.999
):
    """Two mistakes: 1e-8 is under the root, and v is corrected with beta1.

    Told: for a constant gradient and beta1 = 0.75, the step is wrong
    """
    m, v, path = 0, 0, [x0]
    for t in range(1, max_iter + 1):
        g = grad(path[-1])
        m = beta1 * m + (1 - beta1) * g
        v = beta2 * v + (1 - beta2) * g**2
        path.append(path[-1] - alpha * m / (1 - beta1**t) / np.sqrt(v / (1 - beta1**t) + 1e-8))
    return np.array(path)
