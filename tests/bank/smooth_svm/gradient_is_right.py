"""Answers to notebook 2's challenge. A wrong one's docstring lists the levels that it earns."""

import numpy as np
from scipy.optimize import check_grad


def gradient_is_right__right_rescales_for_check_grad(fun, grad, x):
    z = np.array([1.3, 0.8, 1.1])
    error = check_grad(lambda z: fun(z * x), lambda z: grad(z * x) * x, z)
    return bool(error < 1e-4 * np.linalg.norm(grad(z * x) * x))


def gradient_is_right__right_random_directions(fun, grad, x):
    rng = np.random.default_rng(0)
    for _ in range(3):
        point, step = x * rng.uniform(0.5, 1.5, len(x)), 1e-5 * x * rng.normal(size=len(x))
        found, expected = fun(point + step) - fun(point - step), 2 * grad(point) @ step
        if abs(found - expected) > 1e-5 * abs(found):
            return False
    return True


def gradient_is_right__right_taylor_remainder(fun, grad, x):
    """With the right gradient, a tenth of the step leaves a hundredth of the remainder."""
    point = 1.25 * x
    value, g = fun(point), grad(point)
    for step in np.diag(x):
        long, short = (abs(fun(point + h * step) - value - h * g @ step) for h in (1e-4, 1e-5))
        if short > long / 30:
            return False
    return True


def gradient_is_right__right_integrates_the_gradient(fun, grad, x):
    nodes, weights = np.polynomial.legendre.leggauss(4)
    for step in np.diag(0.2 * x):
        rise = sum(
            c * grad(x + (t + 1) / 2 * step) @ step for t, c in zip(nodes, weights, strict=True)
        )
        if not np.isclose(rise / 2 / (fun(x + step) - fun(x)), 1, rtol=1e-3):
            return False
    return True


def gradient_is_right__wrong_textbook_threshold(fun, grad, x):
    """The error is absolute.

    Levels: 1
    Told: level 2 (a tiny or huge f)
    """
    return check_grad(fun, grad, x) < 1e-5


def gradient_is_right__wrong_relative_to_the_norm(fun, grad, x):
    """One step and one norm for unknowns of all sizes.

    Levels: 1 2
    Told: level 3 (tiny and huge unknowns too)
    """
    return check_grad(fun, grad, x) < 1e-5 * np.linalg.norm(grad(x))


def gradient_is_right__wrong_only_at_x(fun, grad, x):
    """At a minimum every multiple of the gradient is zero.

    Levels: 1 2 3
    Told: level 4 (x at a minimum too)
    """
    found = np.array([fun(x + step) - fun(x - step) for step in np.diag(1e-5 * x)])
    return np.allclose(found, 2e-5 * x * grad(x), rtol=1e-4, atol=0)


def gradient_is_right__wrong_compares_the_lengths(fun, grad, x):
    """A wrong sign leaves the length as it is.

    Levels: 1 3 4
    Told: it does not say False for a gradient with the wrong sign
    """
    found = [fun(1.25 * x + step) - fun(1.25 * x - step) for step in np.diag(1e-5 * x)]
    return abs(np.linalg.norm(2e-5 * x * grad(1.25 * x)) / np.linalg.norm(found) - 1) < 1e-6


def gradient_is_right__wrong_accepts_all(fun, grad, x):
    """Levels:
    Told: it does not say False for a gradient
    """
    return True


def gradient_is_right__wrong_rejects_all(fun, grad, x):
    """Levels:
    Told: it does not say True for a right gradient
    """
    return False


def gradient_is_right__wrong_returns_the_error(fun, grad, x):
    """Levels:
    Told: where True or False belongs
    """
    return check_grad(fun, grad, x)


def gradient_is_right__right_one_random_direction(fun, grad, x):
    """An error is almost never orthogonal to a random direction."""
    point, step = 1.25 * x, 1e-5 * x * np.random.default_rng(0).normal(size=len(x))
    found = fun(point + step) - fun(point - step)
    return bool(abs(found - 2 * grad(point) @ step) < 1e-5 * abs(found))
