"""Right and wrong answers to smooth_ocsvm_hessian."""

import numpy as np


def smooth_ocsvm_hessian__right_joints_in_bend(params, X, nu, delta=0.0, epsilon=0.5):
    A = np.c_[np.ones(len(X)), -X]
    B = A[np.abs(A @ params - delta) <= epsilon]
    return np.diag([0] + [1] * X.shape[1]) + B.T @ B / (2 * epsilon * len(X) * nu)


def smooth_ocsvm_hessian__right_one_sided_loop(params, X, nu, delta=0.0, epsilon=0.5):
    H = np.eye(len(params))
    H[0, 0] = 0
    for row in X:
        a = np.r_[1.0, -row]
        if -epsilon <= a @ params - delta < epsilon:
            H += np.outer(a, a) / (2 * epsilon) / (len(X) * nu)
    return H


def smooth_ocsvm_hessian__right_half_open_bend(params, X, nu, delta=0.0, epsilon=0.5):
    """Counts one joint in and the other out, and sums outer products."""
    H = np.identity(len(params))
    H[0, 0] = 0
    for row in X:
        if -epsilon <= params[0] - row @ params[1:] - delta < epsilon:
            H = H + np.outer([-1, *row], [-1, *row]) / 2 / epsilon / len(X) / nu
    return H


def smooth_ocsvm_hessian__right_blocks_half_open(params, X, nu, delta=0.0, epsilon=0.5):
    """Block by block, with a half-open bend."""
    t = params[0] - X @ params[1:] - delta
    c = ((-epsilon <= t) & (t < epsilon)) / (2 * epsilon * nu * len(X))
    v = -(c @ X)[None]
    return np.block([[c.sum(), v], [v.T, np.eye(X.shape[1]) + np.einsum("i,ij,ik->jk", c, X, X)]])


def smooth_ocsvm_hessian__wrong_full_identity(params, X, nu, delta=0.0, epsilon=0.5):
    """Gives ρ the curvature of the penalty, too.

    Told: with every sample safely normal, the first row, which is for ρ, should be zero, and is
    not.
    """
    A = np.c_[np.ones(len(X)), -X]
    B = A[np.abs(A @ params - delta) < epsilon]
    return np.eye(len(params)) + B.T @ B / (2 * epsilon * len(X) * nu)


def smooth_ocsvm_hessian__wrong_mixed_sign(params, X, nu, delta=0.0, epsilon=0.5):
    """Loses the minus of the mixed derivatives.

    Told: the loss term's (ρ, w) block, the first row after its first entry, has the wrong sign.
    """
    B = np.c_[np.ones(len(X)), X][np.abs(params[0] - X @ params[1:] - delta) < epsilon]
    return np.diag([0] + [1] * X.shape[1]) + B.T @ B / (2 * epsilon * len(X) * nu)


def smooth_ocsvm_hessian__wrong_unit_curvature(params, X, nu, delta=0.0, epsilon=0.5):
    """Takes ℓ'' to be 1 in the bend, which holds only at the default ε.

    Told: when epsilon goes from 0.5 to 1.5, the loss term's (ρ, ρ) entry is 3 times too large, a
    factor of 2 · epsilon
    """
    A = np.c_[np.ones(len(X)), -X]
    B = A[np.abs(A @ params - delta) < epsilon]
    return np.diag([0] + [1] * X.shape[1]) + B.T @ B / (len(X) * nu)


def smooth_ocsvm_hessian__wrong_ignores_delta(params, X, nu, delta=0.0, epsilon=0.5):
    """Looks for the bend around 0, not around Δ.

    Told: delta has no effect on the result, but should.
    """
    A = np.c_[np.ones(len(X)), -X]
    B = A[np.abs(A @ params) < epsilon]
    return np.diag([0] + [1] * X.shape[1]) + B.T @ B / (2 * epsilon * len(X) * nu)


def smooth_ocsvm_hessian__wrong_curved_line(params, X, nu, delta=0.0, epsilon=0.5):
    """Counts the samples on the rising piece as curved.

    Told: for samples beyond the bend, the loss term should be zero, and is not.
    """
    A = np.c_[np.ones(len(X)), -X]
    B = A[A @ params - delta > -epsilon]
    return np.diag([0] + [1] * X.shape[1]) + B.T @ B / (2 * epsilon * len(X) * nu)


def smooth_ocsvm_hessian__wrong_counts_bend_only(params, X, nu, delta=0.0, epsilon=0.5):
    """Takes the number of samples in the bend for n.

    Told: the loss term's (ρ, ρ) entry is too high.
    """
    A = np.c_[np.ones(len(X)), -X]
    B = A[np.abs(A @ params - delta) < epsilon]
    return np.diag([0] + [1] * X.shape[1]) + B.T @ B / (2 * epsilon * max(len(B), 1) * nu)


def smooth_ocsvm_hessian__wrong_ignores_nu(params, X, nu, delta=0.0, epsilon=0.5):
    """Divides by n, not by nν.

    Told: nu has no effect on the result, but should.
    """
    A = np.c_[np.ones(len(X)), -X]
    B = A[np.abs(A @ params - delta) < epsilon]
    return np.diag([0] + [1] * X.shape[1]) + B.T @ B / (2 * epsilon * len(X))


def smooth_ocsvm_hessian__wrong_one_sided_bend(params, X, nu, delta=0.0, epsilon=0.5):
    """Counts every sample with t < epsilon as in the bend, the flat piece too.

    Told: with every sample safely normal, the first row, which is for ρ, should be zero, and is
    not.
    """
    A = np.c_[np.ones(len(X)), -X]
    B = A[A @ params - delta < epsilon]
    return np.diag(np.r_[0, np.ones(X.shape[1])]) + B.T @ B / (2 * epsilon * len(X) * nu)


def smooth_ocsvm_hessian__wrong_inner_for_outer(params, X, nu, delta=0.0, epsilon=0.5):
    """Writes a @ a.T for a vector, which adds one number to every entry.

    Told: the loss term's (ρ, ρ) entry is too high.
    """
    H = np.diag(np.r_[0, np.ones(X.shape[1])])
    for a in np.c_[np.ones(len(X)), -X]:
        if abs(a @ params - delta) < epsilon:
            H += a @ a.T / (2 * epsilon * len(X) * nu)
    return H


def smooth_ocsvm_hessian__wrong_curvature_squared(params, X, nu, delta=0.0, epsilon=0.5):
    """Weights both factors by the curvature, which squares it.

    Told: when epsilon goes from 0.5 to 1.5, the loss term's (ρ, ρ) entry is 3 times too small, a
    factor of 2 · epsilon
    """
    A = np.c_[np.ones(len(X)), -X]
    B = A * ((np.abs(A @ params - delta) < epsilon) / (2 * epsilon))[:, None]
    return np.diag(np.r_[0, np.ones(X.shape[1])]) + B.T @ B / (len(X) * nu)


def smooth_ocsvm_hessian__wrong_lower_block_missing(params, X, nu, delta=0.0, epsilon=0.5):
    """Fills the mixed derivatives in the first row, but not the first column.

    Told: the loss term's (w, ρ) block, the first column below its first entry, is zero, and should
    not be.
    """
    n, d = X.shape
    c = (np.abs(params[0] - X @ params[1:] - delta) < epsilon) / (2 * epsilon * n * nu)
    H = np.zeros((d + 1, d + 1))
    H[0, 0], H[0, 1:], H[1:, 1:] = c.sum(), -c @ X, np.eye(d) + (X.T * c) @ X
    return H


def smooth_ocsvm_hessian__wrong_n_in_bend(params, X, nu, delta=0.0, epsilon=0.5):
    """Takes n from the rows left in the bend.

    Told: the loss term's (ρ, ρ) entry is too high.
    """
    A = np.c_[np.ones(len(X)), -X]
    B = A[np.abs(A @ params - delta) < epsilon]
    H = np.diag(np.r_[0.0, np.ones(X.shape[1])])
    return H + B.T @ B / (2 * epsilon * max(len(B), 1) * nu)


def smooth_ocsvm_hessian__wrong_delta_outside_abs(params, X, nu, delta=0.0, epsilon=0.5):
    """Tests |r| - delta < epsilon.

    Told: at delta = 0.75, for samples on both sides of the bend, the loss term is wrong.
    """
    A = np.c_[np.ones(len(X)), -X]
    B = A[np.abs(A @ params) - delta < epsilon]
    H = np.diag(np.r_[0.0, np.ones(X.shape[1])])
    return H + B.T @ B / (2 * epsilon * len(X) * nu)


def smooth_ocsvm_hessian__wrong_inner_instead_of_outer(params, X, nu, delta=0.0, epsilon=0.5):
    """a @ a.T of a 1-D array is a number, which is added to every entry of H.

    Told: the loss term's (ρ, ρ) entry is too high.
    """
    n, d = X.shape
    H = np.eye(d + 1)
    H[0, 0] = 0
    for x in X:
        a = np.concatenate([[1], -x])
        if abs(a @ params - delta) < epsilon:
            H += a @ a.T / (2 * epsilon * n * nu)
    return H


def smooth_ocsvm_hessian__wrong_sign_of_cross_terms(params, X, nu, delta=0.0, epsilon=0.5):
    """Stacks (1, x_i) instead of (1, -x_i), so the rho-w entries have the wrong sign.

    Told: the loss term's (ρ, w) block, the first row after its first entry, has the wrong sign.
    """
    n, d = X.shape
    r = params[0] - X @ params[1:]
    B = np.column_stack([np.ones(n), X])[np.abs(r - delta) < epsilon]
    return np.diag([0.0] + [1.0] * d) + B.T @ B / (2 * epsilon) / (n * nu)


def smooth_ocsvm_hessian__wrong_n_counts_bend_only(params, X, nu, delta=0.0, epsilon=0.5):
    """Takes n after filtering X, so divides by the number of samples in the bend.

    Told: the loss term's (ρ, ρ) entry is too high.
    """
    t = params[0] - X.dot(params[1:]) - delta
    X = X[(t > -epsilon) & (t < epsilon)]
    n, d = X.shape
    H = np.zeros((d + 1, d + 1))
    H[1:, 1:] = np.identity(d)
    for x in X:
        a = np.append(1.0, -x)
        H += np.outer(a, a) / (2 * epsilon * n * nu)
    return H


def smooth_ocsvm_hessian__wrong_full_identity_and_one_sided_bend(
    params, X, nu, delta=0.0, epsilon=0.5
):
    """Two mistakes: the penalty's Hessian is the full identity, with a 1 for rho; the test for the
    bend lacks abs, so samples on the flat piece add curvature.

    Told: with every sample safely normal, the first row, which is for ρ, should be zero, and is
    not.
    """
    n, d = X.shape
    A = np.c_[np.ones(n), -X]
    in_bend = (A @ params - delta) < epsilon
    curvature = in_bend / (2 * epsilon)
    return np.eye(d + 1) + A.T @ np.diag(curvature) @ A / (n * nu)


def smooth_ocsvm_hessian__wrong_one_triangle(params, X, nu, delta=0.0, epsilon=0.5):
    """The mixed block is filled in the first row only.

    Told: the first column below its first entry, is zero
    """
    n, d = X.shape
    c = (np.abs(params[0] - X @ params[1:] - delta) < epsilon) / (2 * epsilon * n * nu)
    H = np.zeros((d + 1, d + 1))
    H[0, 0] = c.sum()
    H[0, 1:] = -c @ X
    H[1:, 1:] = np.eye(d) + X.T @ np.diag(c) @ X
    return H
