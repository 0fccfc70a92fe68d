"""Right and wrong answers to subgradient_descent."""

import numpy as np


def subgradient_descent__right_unit_directions(subgrad, x0, rate, rule="constant", max_iter=1000):
    path = [x0.copy()]
    for k in range(1, max_iter + 1):
        g = subgrad(path[-1])
        if not g.any():
            print("found a minimizer")
            break
        direction = g if rule == "constant" else g / np.sqrt(g @ g)
        size = rate * k**-0.5 if rule == "diminishing" else rate
        path.append(path[-1] - size * direction)
    return np.vstack(path)


def subgradient_descent__right_preallocated(subgrad, x0, rate, rule="constant", max_iter=1000):
    import math

    path = np.tile(x0, (max_iter + 1, 1))
    k = 0
    while k < max_iter and (norm := math.hypot(*(g := subgrad(path[k])))) > 0:
        alpha = rate
        if rule != "constant":
            alpha /= norm
        if rule == "diminishing":
            alpha /= math.sqrt(k + 1)
        path[k + 1] = path[k] - alpha * g
        k += 1
    return path[: k + 1]


def subgradient_descent__right_columns_then_transpose(
    subgrad, x0, rate, rule="constant", max_iter=1000
):
    """Fills the columns of a buffer, and returns a transposed view."""
    import math

    columns = np.full((len(x0), max_iter + 1), np.nan)
    columns[:, 0] = x0
    k = 0
    while k < max_iter and np.count_nonzero(g := subgrad(columns[:, k])):
        direction = g if rule[0] == "c" else g / math.hypot(*g)
        k += 1
        columns[:, k] = columns[:, k - 1] - rate * direction * k ** (-0.5 * (rule[0] == "d"))
    return columns[:, : k + 1].T


def subgradient_descent__right_table_hypot(subgrad, x0, rate, rule="constant", max_iter=1000):
    """A table of exponents, math.hypot and a growing array."""
    import math

    i, j = {"constant": (0, 0), "length": (1, 0), "diminishing": (1, 0.5)}[rule]
    path = np.array([x0])
    while len(path) <= max_iter and np.count_nonzero(g := subgrad(path[-1])):
        path = np.vstack([path, path[-1] - rate * g / math.hypot(*g) ** i / len(path) ** j])
    return path


def subgradient_descent__wrong_counts_from_one(subgrad, x0, rate, rule="constant", max_iter=1000):
    """Counts k from 1, so the first diminishing step is divided by √2.

    Told: under the rule "diminishing" the first step is 1.41 times too small, a factor of √2.
    """
    path = [x0]
    while (k := len(path)) <= max_iter and (g := subgrad(path[-1])).any():
        norm = np.linalg.norm(g)
        divisor = {"constant": 1, "length": norm, "diminishing": np.sqrt(k + 1) * norm}[rule]
        path.append(path[-1] - rate / divisor * g)
    return np.array(path)


def subgradient_descent__wrong_no_root(subgrad, x0, rate, rule="constant", max_iter=1000):
    """Divides by k + 1 instead of its square root.

    Told: a square root is missing.
    """
    path = [x0]
    while (k := len(path) - 1) < max_iter and (g := subgrad(path[-1])).any():
        norm = np.linalg.norm(g)
        divisor = {"constant": 1, "length": norm, "diminishing": (k + 1) * norm}[rule]
        path.append(path[-1] - rate / divisor * g)
    return np.array(path)


def subgradient_descent__wrong_maximum_norm(subgrad, x0, rate, rule="constant", max_iter=1000):
    """Keeps the ∞-norm of gradient_descent.

    Told: the maximum norm is used where another norm belongs.
    """
    path = [x0]
    while (k := len(path) - 1) < max_iter and (g := subgrad(path[-1])).any():
        norm = np.abs(g).max()
        divisor = {"constant": 1, "length": norm, "diminishing": np.sqrt(k + 1) * norm}[rule]
        path.append(path[-1] - rate / divisor * g)
    return np.array(path)


def subgradient_descent__wrong_constant_runs_on(subgrad, x0, rate, rule="constant", max_iter=1000):
    """Stops at g = 0 only under the rules that divide by its norm.

    Told: under the rule "constant" the path goes on after the point whose subgradient is zero
    """
    path = [x0]
    for k in range(max_iter):
        g = subgrad(path[-1])
        norm = np.linalg.norm(g)
        divisor = {"constant": 1, "length": norm, "diminishing": np.sqrt(k + 1) * norm}[rule]
        if divisor == 0:
            break
        path.append(path[-1] - rate / divisor * g)
    return np.array(path)


def subgradient_descent__wrong_stops_near_zero(subgrad, x0, rate, rule="constant", max_iter=1000):
    """Stops when g is close to zero, not exactly zero.

    Told: it stops at a subgradient that is tiny and nowhere positive, but not zero.
    """
    path = [x0]
    while (k := len(path) - 1) < max_iter and not np.allclose(g := subgrad(path[-1]), 0):
        norm = np.linalg.norm(g)
        divisor = {"constant": 1, "length": norm, "diminishing": np.sqrt(k + 1) * norm}[rule]
        path.append(path[-1] - rate / divisor * g)
    return np.array(path)


def subgradient_descent__wrong_any_zero_entry(subgrad, x0, rate, rule="constant", max_iter=1000):
    """Stops as soon as one entry of g is zero.

    Told: it stops at a subgradient of which only an entry, or the sum, is zero.
    """
    path = [x0]
    while (k := len(path) - 1) < max_iter and np.all((g := subgrad(path[-1])) != 0):
        norm = np.linalg.norm(g)
        divisor = {"constant": 1, "length": norm, "diminishing": np.sqrt(k + 1) * norm}[rule]
        path.append(path[-1] - rate / divisor * g)
    return np.array(path)


def subgradient_descent__wrong_aliased_path(subgrad, x0, rate, rule="constant", max_iter=1000):
    """Steps in place and appends the same array, so all later rows are the last point.

    Told: the rows of the path repeat one point, the last
    """
    x, path = x0.copy(), [x0]
    while (k := len(path) - 1) < max_iter and (g := subgrad(x)).any():
        norm = np.linalg.norm(g)
        divisor = {"constant": 1, "length": norm, "diminishing": np.sqrt(k + 1) * norm}[rule]
        x -= rate / divisor * g
        path.append(x)
    return np.array(path)


def subgradient_descent__wrong_changes_x0(subgrad, x0, rate, rule="constant", max_iter=1000):
    """Steps in x0 itself.

    Told: it changes its argument x0.
    """
    path = [x0.copy()]
    while (k := len(path) - 1) < max_iter and (g := subgrad(x0)).any():
        norm = np.linalg.norm(g)
        divisor = {"constant": 1, "length": norm, "diminishing": np.sqrt(k + 1) * norm}[rule]
        x0 -= rate / divisor * g
        path.append(x0.copy())
    return np.array(path)


def subgradient_descent__wrong_compounding_rate(subgrad, x0, rate, rule="constant", max_iter=1000):
    """Overwrites rate in each diminishing step, so the divisions pile up.

    Told: under the rule "diminishing", what follows the first step is wrong
    """
    path = [x0]
    for k in range(max_iter):
        g = subgrad(path[-1])
        if not g.any():
            break
        if rule == "diminishing":
            rate = rate / np.sqrt(k + 1)
        path.append(path[-1] - rate * (g if rule == "constant" else g / np.linalg.norm(g)))
    return np.array(path)


def subgradient_descent__wrong_stops_on_one_zero(subgrad, x0, rate, rule="constant", max_iter=1000):
    """Tests g.all() == 0, which stops when any one entry is zero.

    Told: it stops at a subgradient of which only an entry, or the sum, is zero.
    """
    path = [x0]
    for k in range(max_iter):
        g = subgrad(path[-1])
        if g.all() == 0:
            break
        size = np.linalg.norm(g)
        divisor = {"constant": 1, "length": size, "diminishing": np.sqrt(k + 1) * size}[rule]
        path.append(path[-1] - rate / divisor * g)
    return np.array(path)


def subgradient_descent__wrong_norm_under_root(subgrad, x0, rate, rule="constant", max_iter=1000):
    """Puts the norm of g under the square root in the diminishing rule.

    Told: under the rule "diminishing" the first step is 2.74 times too large.
    """
    path = [x0]
    for k in range(max_iter):
        g = subgrad(path[-1])
        if not g.any():
            break
        size = np.linalg.norm(g)
        divisor = {"constant": 1, "length": size, "diminishing": np.sqrt((k + 1) * size)}[rule]
        path.append(path[-1] - rate / divisor * g)
    return np.array(path)


def subgradient_descent__wrong_allclose_to_zero(subgrad, x0, rate, rule="constant", max_iter=1000):
    """Stops when g is close to zero, instead of exactly zero.

    Told: it stops at a subgradient that is tiny and nowhere positive, but not zero.
    """
    path = [x0]
    for k in range(max_iter):
        g = subgrad(path[-1])
        if np.allclose(g, 0):
            break
        size = np.linalg.norm(g)
        divisor = {"constant": 1, "length": size, "diminishing": np.sqrt(k + 1) * size}[rule]
        path.append(path[-1] - rate / divisor * g)
    return np.array(path)


def subgradient_descent__wrong_sum_is_zero(subgrad, x0, rate, rule="constant", max_iter=1000):
    """Stops when the entries of g sum to zero.

    Told: it stops at a subgradient of which only an entry, or the sum, is zero.
    """
    path = [x0.copy()]
    for k in range(max_iter):
        g = subgrad(path[-1])
        if g.sum() == 0:
            break
        a = rate
        if rule == "length":
            a = rate / np.linalg.norm(g)
        if rule == "diminishing":
            a = rate / (np.sqrt(k + 1) * np.linalg.norm(g))
        path.append(path[-1] - a * g)
    return np.array(path)


def subgradient_descent__wrong_missing_brackets(subgrad, x0, rate, rule="constant", max_iter=1000):
    """The diminishing rule multiplies by the norm for want of brackets.

    Told: under the rule "diminishing" the first step is 56 times too large.
    """
    path = [x0.copy()]
    for k in range(max_iter):
        g = subgrad(path[-1])
        if not g.any():
            break
        a = rate
        if rule == "length":
            a = rate / np.linalg.norm(g)
        if rule == "diminishing":
            a = rate / np.sqrt(k + 1) * np.linalg.norm(g)
        path.append(path[-1] - a * g)
    return np.array(path)


def subgradient_descent__wrong_overwrites_rate(subgrad, x0, rate, rule="constant", max_iter=1000):
    """Stores each step size back in rate, so the divisions compound from step to step.

    Told: under the rule "length" the step is wrong.
    """
    x = x0.copy()
    path = [x]
    for k in range(max_iter):
        g = subgrad(x)
        norm = np.linalg.norm(g)
        if norm == 0:
            break
        if rule == "length":
            rate = rate / norm
        elif rule == "diminishing":
            rate = rate / (np.sqrt(k + 1) * norm)
        x = x - rate * g
        path.append(x)
    return np.array(path)


def subgradient_descent__wrong_allclose_stop(subgrad, x0, rate, rule="constant", max_iter=1000):
    """Stops when np.allclose(g, 0), so a tiny subgradient that is not zero ends the run.

    Told: it stops at a subgradient that is tiny and nowhere positive, but not zero.
    """
    path = [x0]
    for k in range(max_iter):
        g = subgrad(path[-1])
        if np.allclose(g, 0):
            break
        length = np.sqrt(g @ g)
        sizes = {
            "constant": rate,
            "length": rate / length,
            "diminishing": rate / ((k + 1) ** 0.5 * length),
        }
        path.append(path[-1] - sizes[rule] * g)
    return np.array(path)


def subgradient_descent__wrong_or_string_always_true(
    subgrad, x0, rate, rule="constant", max_iter=1000
):
    """`rule == "length" or "diminishing"` is always true, so the constant rule is normalized too.

    Told: the first step is 7.48 times too small, a factor of the gradient's norm.
    """
    x = np.array(x0)
    rows = [x]
    for k in range(max_iter):
        g = subgrad(x)
        if not g.any():
            break
        step = rate
        if rule == "length" or "diminishing":  # noqa: SIM222
            step /= np.linalg.norm(g)
        if rule == "diminishing":
            step /= np.sqrt(k + 1)
        x = x - step * g
        rows.append(x)
    return np.vstack(rows)


def subgradient_descent__wrong_counter_from_one(subgrad, x0, rate, rule="constant", max_iter=1000):
    """k runs from 1 but the formula still has k + 1, so diminishing starts at rate / √2.

    Told: under the rule "diminishing" the first step is 1.41 times too small, a factor of √2.
    """
    path = np.empty((max_iter + 1, x0.size))
    path[0] = x0
    for k in range(1, max_iter + 1):
        g = subgrad(path[k - 1])
        if np.all(g == 0):
            return path[:k]
        if rule == "constant":
            a = rate
        elif rule == "length":
            a = rate / np.linalg.norm(g)
        else:
            a = rate / np.sqrt(k + 1) / np.linalg.norm(g)
        path[k] = path[k - 1] - a * g
    return path


def subgradient_descent__wrong_sum_as_zero_test_and_norm_under_root(
    subgrad, x0, rate, rule="constant", max_iter=1000
):
    """Two mistakes: stops when the entries of g sum to zero, as for (1, -1); the diminishing rule
    has ‖g‖ under the square root.

    Told: under the rule "diminishing" the first step is 2.74 times too large.
    """
    x = x0
    path = [x0]
    for k in range(max_iter):
        g = subgrad(x)
        if np.sum(g) == 0:
            break
        size = np.linalg.norm(g, 2)
        alpha = rate
        if rule == "length":
            alpha = rate / size
        if rule == "diminishing":
            alpha = rate / np.sqrt((k + 1) * size)
        x = x - alpha * g
        path.append(x)
    return np.asarray(path)


def subgradient_descent__wrong_largest_entry_is_zero(
    subgrad, x0, rate, rule="constant", max_iter=1000
):
    """Stops when the largest entry of g is zero, whatever the negative ones are.

    Told: it stops at a subgradient that is tiny and nowhere positive
    """
    path = [x := x0]
    for k in range(max_iter):
        if (g := subgrad(x)).max() == 0:
            break
        norm = np.linalg.norm(g)
        divisor = {"constant": 1.0, "length": norm, "diminishing": np.sqrt(k + 1) * norm}[rule]
        path.append(x := x - rate / divisor * g)
    return np.array(path)
