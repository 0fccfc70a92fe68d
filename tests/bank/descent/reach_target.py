"""Answers to notebook 1's challenge. A wrong one's docstring lists the levels that it earns."""

import numpy as np


def reach_target__right_signs(evaluate, x0, target):
    x, (value, g) = x0, evaluate(x0)
    lengths = np.full(len(x0), 0.1)
    while value > target:
        x = x - lengths * np.sign(g)
        value, new = evaluate(x)
        lengths, g = np.where(g * new > 0, 1.2 * lengths, 0.5 * lengths), new
    return x


def reach_target__right_secant_for_each_unknown(evaluate, x0, target):
    x, (value, g), alpha = x0, evaluate(x0), 1e-3
    while value > target:
        step = -alpha * g
        x = x + step
        value, new = evaluate(x)
        alpha, g = np.abs(step) / (np.abs(new - g) + 1e-30), new
    return x


def reach_target__right_measures_the_curvatures(evaluate, x0, target):
    x, (value, g), alpha = x0, evaluate(x0), 1.0
    curvatures = np.array([(evaluate(x0 + 1e-6 * e)[1] - g) @ e / 1e-6 for e in np.eye(len(x0))])
    while value > target:
        trial = x - alpha * g / curvatures
        new_value, new_g = evaluate(trial)
        if new_value <= value - 0.3 * alpha * g @ (g / curvatures):
            x, value, g = trial, new_value, new_g
        else:
            alpha /= 2
    return x


def reach_target__right_whole_hessian_once(evaluate, x0, target):
    x, (value, g), alpha = x0, evaluate(x0), 1.0
    H = np.array([(evaluate(x0 + 1e-6 * e)[1] - g) / 1e-6 for e in np.eye(len(x0))])
    while value > target:
        trial = x - alpha * np.linalg.solve(H, g)
        new_value, new_g = evaluate(trial)
        if new_value < value:
            x, value, g = trial, new_value, new_g
        else:
            alpha /= 2
    return x


def reach_target__wrong_textbook_backtracking(evaluate, x0, target):
    """The step never grows.

    Levels: 1
    Told: level 2 (one odd unit for all unknowns), problem 1, it needs more than its 100
    """
    x, (value, g), alpha = x0, evaluate(x0), 1.0
    while value > target:
        new_value, new_g = evaluate(x - alpha * g)
        if new_value <= value - 1e-4 * alpha * (g @ g):
            x, value, g = x - alpha * g, new_value, new_g
        else:
            alpha /= 2
    return x


def reach_target__wrong_doubling(evaluate, x0, target):
    """One step size for all unknowns.

    Levels: 1 2
    Told: level 3 (a unit of its own for each unknown), problem 1, it needs more than its 60
    """
    x, (value, g), alpha = x0, evaluate(x0), 1.0
    while value > target:
        new_value, new_g = evaluate(x - alpha * g)
        if new_value <= value - 1e-4 * alpha * (g @ g):
            x, value, g, alpha = x - alpha * g, new_value, new_g, 2 * alpha
        else:
            alpha /= 2
    return x


def reach_target__wrong_one_library_call(evaluate, x0, target):
    """L-BFGS-B does not learn twenty units in time.

    Levels: 1 2
    Told: level 3
    """
    from scipy.optimize import minimize

    def stop(intermediate_result):
        if intermediate_result.fun <= target:
            raise StopIteration

    return minimize(evaluate, x0, jac=True, method="L-BFGS-B", tol=1e-15, callback=stop).x


def reach_target__wrong_never_stops(evaluate, x0, target):
    """It goes on after it has reached the target.

    Levels:
    Told: met the target, but it did not stop
    """
    x = x0
    for _ in range(1000):
        x = x - 0.3 * evaluate(x)[1]
    return x


def reach_target__wrong_ignores_the_refusal(evaluate, x0, target):
    """Catching the error buys no further evaluation.

    Levels:
    Told: it returns a point with f =
    """
    x = x0
    for _ in range(300):
        try:
            x = x - 0.005 * evaluate(x)[1]
        except Exception:
            continue
    return x


def reach_target__wrong_many_points_at_once(evaluate, x0, target):
    """A matrix of points is not one evaluation.

    Levels:
    Told: the point that it asks about has shape (20, 20)
    """
    return x0 - evaluate(x0 + np.eye(len(x0)))[1][0]
