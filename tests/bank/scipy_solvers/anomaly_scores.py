"""Right and wrong answers to anomaly_scores."""

import numpy as np


def anomaly_scores__right_augmented(params, X):
    return np.column_stack([np.ones(len(X)), -X]).dot(params)


def anomaly_scores__right_python_loop(params, X):
    rho, *w = params
    return np.array([rho - sum(a * b for a, b in zip(w, row, strict=True)) for row in X])


def anomaly_scores__right_column_by_column(params, X):
    """Subtracts one feature at a time."""
    scores = np.repeat(params[0], len(X))
    for weight, column in zip(params[1:], X.T, strict=True):
        scores -= weight * column
    return scores


def anomaly_scores__right_insert_column(params, X):
    """One product with an inserted column."""
    return np.inner(np.insert(-X, 0, 1.0, axis=1), params)


def anomaly_scores__wrong_flipped_sign(params, X):
    """Gives normal samples the positive scores, as scikit-learn does.

    Told: for a sample at the origin, where ⟨w, x⟩ = 0, the score has the wrong sign.
    """
    return X @ params[1:] - params[0]


def anomaly_scores__wrong_clipped(params, X):
    """Returns the slacks, so negative scores become 0.

    Told: the result is zero wherever it should be negative.
    """
    return np.maximum(params[0] - X @ params[1:], 0)


def anomaly_scores__wrong_rho_last(params, X):
    """Reads ρ from the end of params, as in the QP.

    Told: ρ is read from the end of params.
    """
    return params[-1] - X @ params[:-1]


def anomaly_scores__wrong_column(params, X):
    """Returns shape (n, 1) instead of (n,).

    Told: the result has shape (1, 1), where an array of shape (1,) belongs.
    """
    return params[0] - X @ params[1:, None]


def anomaly_scores__wrong_distance(params, X):
    """Divides by ‖w‖ to get a distance.

    Told: the score is divided by ‖w‖.
    """
    return (params[0] - X @ params[1:]) / np.linalg.norm(params[1:])


def anomaly_scores__wrong_changes_data(params, X):
    """Multiplies the weights into X in place.

    Told: it changes its argument X.
    """
    X *= params[1:]
    return params[0] - X.sum(axis=1)


def anomaly_scores__wrong_absolute_value(params, X):
    """Returns the size of the shortfall, without its sign.

    Told: the result has the right sizes, but is never negative.
    """
    return np.abs(params[0] - X @ params[1:])


def anomaly_scores__wrong_sums_columns(params, X):
    """Sums X * w down the columns instead of along the rows.

    Told: the result has shape (3,), where an array of shape (1,) belongs.
    """
    return params[0] - (X * params[1:]).sum(axis=0)


def anomaly_scores__wrong_bias_form(params, X):
    """Treats ρ as the bias of a linear model, and adds the inner product.

    Told: ⟨w, x⟩ has the wrong sign.
    """
    return np.c_[np.ones(len(X)), X] @ params


def anomaly_scores__wrong_rho_inside_sum(params, X):
    """Subtracts before summing over features, so rho counts d times.

    Told: for a sample at the origin, where ⟨w, x⟩ = 0, the score is 3 times too large, a factor of
    d.
    """
    rho, w = params[0], params[1:]
    return np.sum(rho - X * w, axis=1)


def anomaly_scores__wrong_sorted(params, X):
    """Returns the scores sorted, as a ranking.

    Told: the result has the right numbers in the wrong order.
    """
    rho, w = params[0], params[1:]
    return np.sort(rho - X @ w)[::-1]


def anomaly_scores__wrong_distance_to_boundary(params, X):
    """Divides by ‖w‖, returning the signed distance to the boundary instead of the score.

    Told: the score is divided by ‖w‖.
    """
    rho, w = params[0], params[1:]
    return (rho - X @ w) / np.linalg.norm(w)


def anomaly_scores__wrong_bias_column_sign(params, X):
    """Prepends a column of ones but does not negate X, giving rho + ⟨w, x⟩.

    Told: ⟨w, x⟩ has the wrong sign.
    """
    design = np.column_stack([np.ones(len(X)), X])
    return design @ params


def anomaly_scores__wrong_rho_inside_row_sum(params, X):
    """rho is inside the sum over the features, so it is counted d times.

    Told: for a sample at the origin, where ⟨w, x⟩ = 0, the score is 3 times too large, a factor of
    d.
    """
    return np.sum(params[0] - X * params[1:], axis=1)


def anomaly_scores__wrong_return_inside_loop(params, X):
    """The return is indented into the loop, so only the first score is filled in.

    Told: the result is wrong only after its first entry. There it is zero, and should not be.
    """
    scores = np.zeros(X.shape[0])
    for i, x in enumerate(X):
        scores[i] = params[0] - np.dot(params[1:], x)
        return scores


def anomaly_scores__wrong_rho_last_and_clipped(params, X):
    """Two mistakes: takes rho from the end of params, as in notebook 4; clips negative scores to 0.

    Told: for a sample at the origin, where ⟨w, x⟩ = 0, the score is too high.
    """
    w, rho = params[:-1], params[-1]
    shortfall = rho - X.dot(w)
    return np.maximum(shortfall, 0)
