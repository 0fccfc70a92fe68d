"""Answers to notebook 5's challenge. A wrong one's docstring lists the levels that it earns."""

import numpy as np


def safe_newton_step__right_raises_the_damping(fun, x, g, H):
    value, damping = fun(x), 1e-3
    while not fun(trial := x - np.linalg.solve(H + damping * np.eye(len(x)), g)) < value:
        damping *= 10
    return trial


def safe_newton_step__right_lifts_the_eigenvalues(fun, x, g, H):
    curvatures, axes = np.linalg.eigh(H)
    step, value = -axes @ (g @ axes / np.maximum(curvatures, 1e-2)), fun(x)
    while fun(x + step) > value + 1e-4 * g @ step:
        step = step / 2
    return x + step


def safe_newton_step__right_caps_the_length(fun, x, g, H):
    step, value = -np.linalg.solve(H + 1e-8 * np.eye(len(x)), g), fun(x)
    step *= min(1, 10 / np.linalg.norm(step))
    while fun(x + step) >= value:
        step = step / 2
    return x + step


def safe_newton_step__right_tiny_ridge_and_halving(fun, x, g, H):
    step, value = -np.linalg.solve(H + 1e-6 * np.eye(len(x)), g), fun(x)
    while fun(x + step) > value + 1e-4 * g @ step:
        step = step / 2
    return x + step


def safe_newton_step__wrong_textbook_step(fun, x, g, H):
    """Far from the minimum the parabola misleads.

    Levels: 1
    Told: level 2 (a bad start), problem 1, step
    """
    return x - np.linalg.solve(H, g)


def safe_newton_step__wrong_pseudo_inverse(fun, x, g, H):
    """It never moves in a direction without curvature.

    Levels: 1 2
    Told: level 3 (a singular Hessian), problem 1, f is still
    """
    step, value = -np.linalg.pinv(H) @ g, fun(x)
    while fun(x + step) > value + 1e-4 * g @ step:
        step = step / 2
    return x + step


def safe_newton_step__wrong_gradient_step(fun, x, g, H):
    """Levels:
    Told: level 1 (a good start)
    """
    step, value = -g, fun(x)
    while fun(x + step) > value + 1e-4 * g @ step:
        step = step / 2
    return x + step


def safe_newton_step__wrong_returns_the_step(fun, x, g, H):
    """Levels:
    Told: level 1 (a good start)
    """
    return -np.linalg.solve(H, g)


def safe_newton_step__wrong_one_library_call(fun, x, g, H):
    """Finite differences use up the calls.

    Levels:
    Told: it needs more than its 50 calls of fun
    """
    from scipy.optimize import minimize

    return minimize(fun, x).x
