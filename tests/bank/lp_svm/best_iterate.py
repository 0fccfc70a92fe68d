"""Right and wrong answers to best_iterate."""

import numpy as np


def best_iterate__right_builtin_min(fun, path):
    return min(path, key=fun)


def best_iterate__right_last_of_ties(fun, path):
    best = path[0]
    for row in path[1:]:
        if fun(row) <= fun(best):
            best = row
    return best.copy()


def best_iterate__right_dictionary(fun, path):
    """Keys the rows by their values, so the last of several ties wins."""
    rows = {float(fun(row)): row.tolist() for row in path}
    return np.array(rows[min(rows)])


def best_iterate__right_last_tie(fun, path):
    """Sorts in reverse and takes the last of tied rows."""
    return np.array(sorted(path, key=fun, reverse=True)[-1])


def best_iterate__wrong_last_row(fun, path):
    """Assumes that the last point is the best.

    Told: on every path tried, it returns the last row, even where an earlier one is lower.
    """
    return path[-1]


def best_iterate__wrong_index(fun, path):
    """Returns the position of the best row, not the row.

    Told: the result is one number, where an array of shape (2,) belongs.
    """
    return np.argmin([fun(row) for row in path])


def best_iterate__wrong_highest(fun, path):
    """Returns the row with the highest value.

    Told: it returns the row with the highest value.
    """
    return max(path, key=fun)


def best_iterate__wrong_skips_first_row(fun, path):
    """Never considers the starting point.

    Told: it returns a wrong row where the first row is the best
    """
    return min(path[1:], key=fun)


def best_iterate__wrong_skips_last_row(fun, path):
    """Loops over the steps, and so misses the last row.

    Told: it returns a wrong row where the last row is the best
    """
    return path[np.argmin([fun(path[k]) for k in range(len(path) - 1)])]


def best_iterate__wrong_nearest_zero(fun, path):
    """Takes the value nearest to zero for the lowest.

    Told: it returns a wrong row where values are negative
    """
    return min(path, key=lambda row: abs(fun(row)))


def best_iterate__wrong_changes_path(fun, path):
    """Keeps the best row so far in a view of the first row.

    Told: it changes its argument path.
    """
    best = path[0]
    for row in path:
        if fun(row) < fun(best):
            best[:] = row
    return best


def best_iterate__wrong_best_value_not_updated(fun, path):
    """Never updates the best value, so takes the last row below the first.

    Told: on every path tried, it returns the last row that is lower than the first.
    """
    best, lowest = path[0], fun(path[0])
    for row in path:
        if fun(row) < lowest:
            best = row
    return best


def best_iterate__wrong_starts_from_zero(fun, path):
    """Starts the lowest value at 0, so it misses minima that are positive.

    Told: on every path tried, it returns the first row unless some value is negative.
    """
    best, lowest = path[0], 0
    for row in path:
        if fun(row) < lowest:
            best, lowest = row, fun(row)
    return best


def best_iterate__wrong_first_rise(fun, path):
    """Returns the row before the first step that goes uphill.

    Told: on every path tried, it returns the row before the first rise.
    """
    for k in range(len(path) - 1):
        if fun(path[k + 1]) > fun(path[k]):
            return path[k]
    return path[-1]


def best_iterate__wrong_mask_keeps_axis(fun, path):
    """Selects with a mask, which keeps the first axis and every tied row.

    Told: the result has shape (1, 2), where an array of shape (2,) belongs.
    """
    values = np.array([fun(row) for row in path])
    return path[values == values.min()]


def best_iterate__wrong_best_not_updated(fun, path):
    """Never updates the best value, so returns the last row that beats the first.

    Told: on every path tried, it returns the last row that is lower than the first.
    """
    best, value = path[0], fun(path[0])
    for x in path:
        if fun(x) < value:
            best = x
    return best


def best_iterate__wrong_first_local_minimum(fun, path):
    """Stops at the first uphill step.

    Told: on every path tried, it returns the row before the first rise.
    """
    for k in range(len(path) - 1):
        if fun(path[k + 1]) > fun(path[k]):
            return path[k]
    return path[-1]


def best_iterate__wrong_tuple_ties(fun, path):
    """Takes min of (value, row) tuples, which raises on ties.

    Told: it fails where two rows tie.
    """
    return min((fun(x), x) for x in path)[1]


def best_iterate__wrong_best_value_never_updated(fun, path):
    """Never updates the best value, so returns the last row that beats the first one.

    Told: on every path tried, it returns the last row that is lower than the first.
    """
    best, best_value = path[0], fun(path[0])
    for row in path[1:]:
        if fun(row) < best_value:
            best = row
    return best


def best_iterate__wrong_argmin_of_generator(fun, path):
    """np.argmin is given a generator, sees one object and gives 0: always the first row.

    Told: on every path tried, it returns the first row, even where a later one is lower.
    """
    index = np.argmin(fun(x) for x in path)
    return path[index]


def best_iterate__wrong_boolean_mask_keeps_axis(fun, path):
    """Selects with a boolean mask, which returns shape (ties, dim) instead of (dim,).

    Told: the result has shape (2, 2), where an array of shape (2,) belongs
    """
    values = np.apply_along_axis(fun, 1, path)
    return path[values == values.min()]


def best_iterate__wrong_sorts_tuples_with_ties(fun, path):
    """Takes min of (value, row) tuples: a tie compares arrays and raises ValueError.

    Told: it fails where two rows tie.
    """
    value, row = min((fun(row), row) for row in path)
    return row


def best_iterate__wrong_starts_at_zero_and_skips_last(fun, path):
    """Two mistakes: the lowest value starts at 0 instead of infinity, so positive values never win;
    the loop leaves out the last row.

    Told: on every path tried, it returns the first row unless some value is negative.
    """
    lowest = 0
    where = 0
    steps = len(path) - 1
    for i in range(steps):
        value = fun(path[i])
        if value < lowest:
            lowest, where = value, i
    return path[where].copy()
