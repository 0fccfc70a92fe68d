"""Right and wrong answers to armijo_step."""

import numpy as np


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


def armijo_step__right_recursive_otherwise(fun, x, g, alpha, gamma):
    """Recurses, and compares the drop with the drop that is asked for."""

    def search(a):
        drop = fun(x) - fun(x - a * g)
        return a if drop >= gamma * a * sum(v * v for v in g) else search(0.5 * a)

    return search(alpha)


def armijo_step__wrong_halves_first(fun, x, g, alpha, gamma):
    """Never tries alpha itself.

    Told: where alpha itself meets the condition, the step is 2 times too small.
    """
    alpha = alpha / 2
    while fun(x - alpha * g) > fun(x) - gamma * alpha * (g @ g):
        alpha = alpha / 2
    return alpha


def armijo_step__wrong_halves_once(fun, x, g, alpha, gamma):
    """Has an if where it needs a loop.

    Told: what a loop should repeat is done at most once.
    """
    if fun(x - alpha * g) > fun(x) - gamma * alpha * (g @ g):
        alpha = alpha / 2
    return alpha


def armijo_step__wrong_unsquared_norm(fun, x, g, alpha, gamma):
    """Forgets to square the norm of g.

    Told: a norm is not squared.
    """
    while fun(x - alpha * g) > fun(x) - gamma * alpha * np.linalg.norm(g):
        alpha = alpha / 2
    return alpha


def armijo_step__wrong_flipped_sign(fun, x, g, alpha, gamma):
    """Adds the required drop instead of subtracting it.

    Told: for a large gamma, where the size of the required drop matters, the step is too high
    """
    while fun(x - alpha * g) > fun(x) + gamma * alpha * (g @ g):
        alpha = alpha / 2
    return alpha


def armijo_step__wrong_ignores_gamma(fun, x, g, alpha, gamma):
    """Uses the customary 1e-4 in place of gamma.

    Told: gamma has no effect on the result, but should.
    """
    while fun(x - alpha * g) > fun(x) - 1e-4 * alpha * (g @ g):
        alpha = alpha / 2
    return alpha


def armijo_step__wrong_fixed_target(fun, x, g, alpha, gamma):
    """Computes the right-hand side once, for the first alpha.

    Told: for a large gamma, where the size of the required drop matters, the step is too low
    """
    target = fun(x) - gamma * alpha * (g @ g)
    for _ in range(200):
        if fun(x - alpha * g) <= target:
            break
        alpha = alpha / 2
    return alpha


def armijo_step__wrong_strict(fun, x, g, alpha, gamma):
    """Rejects a step that meets the condition with equality.

    Told: where the condition holds with equality, the step is 2 times too small.
    """
    for _ in range(200):
        if fun(x - alpha * g) < fun(x) - gamma * alpha * (g @ g):
            break
        alpha = alpha / 2
    return alpha


def armijo_step__wrong_gives_up(fun, x, g, alpha, gamma):
    """Gives up after twenty halvings.

    Told: where 30 halvings are needed, the step is too high.
    """
    for _ in range(20):
        if fun(x - alpha * g) <= fun(x) - gamma * alpha * (g @ g):
            break
        alpha = alpha / 2
    return alpha


def armijo_step__wrong_if_for_while(fun, x, g, alpha, gamma):
    """Halves at most once, with `if` in place of `while`.

    Told: what a loop should repeat is done at most once.
    """
    if fun(x - alpha * g) > fun(x) - gamma * alpha * (g @ g):
        alpha = alpha / 2
    return alpha


def armijo_step__wrong_stale_threshold(fun, x, g, alpha, gamma):
    """Computes the right-hand side once, with the first alpha.

    Told: for a large gamma, where the size of the required drop matters, the step is too low
    """
    target = fun(x) - gamma * alpha * (g @ g)
    for _ in range(100):
        if fun(x - alpha * g) <= target:
            break
        alpha /= 2
    return alpha


def armijo_step__wrong_ten_trials(fun, x, g, alpha, gamma):
    """Gives up after ten halvings.

    Told: where 30 halvings are needed, the step is too high.
    """
    for _ in range(10):
        if fun(x - alpha * g) <= fun(x) - gamma * alpha * (g @ g):
            break
        alpha /= 2
    return alpha


def armijo_step__wrong_shrinks_by_gamma(fun, x, g, alpha, gamma):
    """Multiplies the step by gamma instead of halving it.

    Told: the result is none of alpha, alpha/2, alpha/4, ...
    """
    while fun(x - alpha * g) > fun(x) - gamma * alpha * (g @ g):
        alpha *= gamma
    return alpha


def armijo_step__wrong_infinity_norm(fun, x, g, alpha, gamma):
    """Uses the squared infinity norm of g.

    Told: for gradients with several entries and ‖g‖ ≠ 1, the step is too high
    """
    fx = fun(x)
    while fun(x - alpha * g) > fx - gamma * alpha * np.abs(g).max() ** 2:
        alpha /= 2
    return alpha


def armijo_step__wrong_floor_on_step(fun, x, g, alpha, gamma):
    """Gives up halving once the step is below 1e-8.

    Told: where 30 halvings are needed, the step is too high.
    """
    fx = fun(x)
    while alpha > 1e-8 and fun(x - alpha * g) > fx - gamma * alpha * (g @ g):
        alpha /= 2
    return alpha


def armijo_step__wrong_halves_another_variable(fun, x, g, alpha, gamma):
    """Halves into a variable that the loop's test never reads.

    Told: it keeps calling fun at the same points.
    """
    step = alpha
    while fun(x - alpha * g) > fun(x) - gamma * alpha * (g @ g):
        step = alpha / 2
    return step


def armijo_step__wrong_any_drop(fun, x, g, alpha, gamma):
    """Only asks that fun does not rise.

    Told: gamma has no effect on the result, but should.
    """
    while not fun(x - alpha * g) <= fun(x):
        alpha /= 2
    return alpha


def armijo_step__wrong_right_side_computed_once(fun, x, g, alpha, gamma):
    """The whole right-hand side is computed once with the first alpha, so the required drop never
    shrinks. Returns too short a step, or never ends.

    Told: it keeps calling fun, and does not end.
    """
    target = fun(x) - gamma * alpha * (g @ g)
    while fun(x - alpha * g) > target:
        alpha = alpha / 2
    return alpha


def armijo_step__wrong_gives_up_after_twenty_halvings(fun, x, g, alpha, gamma):
    """Halves at most 20 times, then returns a step that may not meet the condition.

    Told: where 30 halvings are needed, the step is too high.
    """
    fx = fun(x)
    slope = np.sum(g * g)
    a = alpha
    for _ in range(20):
        if fun(x - a * g) <= fx - gamma * a * slope:
            break
        a *= 0.5
    return a


def armijo_step__wrong_divides_by_counter(fun, x, g, alpha, gamma):
    """Tries alpha / (2 * k) instead of alpha / 2**k: alpha, alpha/2, alpha/4, alpha/6, ...

    Told: the result is none of alpha, alpha/2, alpha/4, ...
    """
    f0 = fun(x)
    a, k = alpha, 0
    while fun(x - a * g) > f0 - gamma * a * np.dot(g, g):
        k += 1
        a = alpha / (2 * k)
    return a


def armijo_step__wrong_textbook_sign_without_direction(fun, x, g, alpha, gamma):
    """Copies the textbook's f(x) + gamma·a·gᵀd with d = g, so uphill steps can be accepted.

    Told: for a large gamma, where the size of the required drop matters, the step is too high
    """
    if fun(x - alpha * g) <= fun(x) + gamma * alpha * g.dot(g):
        return alpha
    step = alpha / 2
    while fun(x - step * g) > fun(x) + gamma * step * g.dot(g):
        step /= 2
    return step


def armijo_step__wrong_unsquared_norm_and_halves_first(fun, x, g, alpha, gamma):
    """Two mistakes: uses ‖g‖ instead of ‖g‖²; halves before the first test, so alpha itself is
    never tried. The first can make the loop endless.

    Told: where alpha itself meets the condition, the step is 2 times too small.
    """
    size = np.linalg.norm(g)
    current = fun(x)
    while True:
        alpha /= 2
        if fun(x - alpha * g) <= current - gamma * alpha * size:
            return alpha


def armijo_step__wrong_norm_of_x(fun, x, g, alpha, gamma):
    """Takes the norm of x for that of g.

    Told: where the size of the required drop matters, the step is too high.
    """
    while fun(x - alpha * g) > fun(x) - gamma * alpha * (x @ x):
        alpha = alpha / 2
    return alpha
