"""Right and wrong answers to primal_qp."""

import numpy as np


def primal_qp__right_interleaved_loop(X, nu):
    n, d = X.shape
    m = d + n + 1
    P, q, G = np.zeros((m, m)), np.zeros(m), np.zeros((2 * n, m))
    for j in range(d):
        P[j, j] = 1
    for i in range(n):
        q[d + i] = 1 / n / nu
        G[2 * i, d + i] = -1
        G[2 * i + 1, :d] = -X[i]
        G[2 * i + 1, d + i] = -1
        G[2 * i + 1, -1] = 1
    q[-1] = -1
    return P, q, G, np.zeros(2 * n)


def primal_qp__right_rescaled_rows(X, nu):
    n, d = X.shape
    w, xi, rho = np.split(np.eye(d + n + 1), [d, d + n])
    margins = rho - X @ w - xi
    G = np.vstack([-xi / (n * nu), margins / np.linalg.norm(margins, axis=1, keepdims=True)])
    return w.T @ w, xi.mean(axis=0) / nu - rho[0], G, np.zeros(2 * n)


def primal_qp__right_interleaved_unit_rows(X, nu):
    """Interleaves the constraints, last sample first, at unit length."""
    n, d = X.shape
    e = np.eye(d + n + 1)
    rows = []
    for i in reversed(range(n)):
        margin = e[-1] - e[d + i] - X[i] @ e[:d]
        rows += [-e[d + i], margin / np.linalg.norm(margin)]
    return e[:d].T @ e[:d], e[d:-1].sum(axis=0) / (n * nu) - e[-1], np.array(rows), -np.zeros(2 * n)


def primal_qp__right_normalised_interleaved(X, nu):
    """Interleaved rows of unit length, in Fortran order."""
    n, d = X.shape
    P = np.diag(np.r_[np.ones(d), np.zeros(n + 1)])
    q = np.r_[np.zeros(d), np.ones(n) / (n * nu), -1.0]
    G = np.block(
        [[np.zeros((n, d)), -np.eye(n), np.zeros((n, 1))], [-X, -np.eye(n), np.ones((n, 1))]]
    )
    G = G[np.arange(2 * n).reshape(2, n).T.ravel()[::-1]]
    G = np.asfortranarray(G / np.linalg.norm(G, axis=1, keepdims=True))
    return P, q, G, np.zeros(2 * n)


def primal_qp__wrong_identity_p(X, nu):
    """Squares ξ and ρ as well as w.

    Told: P outside its w block should be zero, and is not.
    """
    n, d = X.shape
    q = np.r_[np.zeros(d), np.full(n, 1 / (n * nu)), -1]
    G = np.vstack([np.c_[-X, -np.eye(n), np.ones(n)], -np.eye(n, d + n + 1, d)])
    return np.eye(d + n + 1), q, G, np.zeros(2 * n)


def primal_qp__wrong_half_in_p(X, nu):
    """Puts the ½ into P, although the standard form has its own.

    Told: the w block of P is 2 times too small.
    """
    n, d = X.shape
    P = np.diag(np.r_[np.full(d, 0.5), np.zeros(n + 1)])
    q = np.r_[np.zeros(d), np.full(n, 1 / (n * nu)), -1]
    G = np.vstack([np.c_[-X, -np.eye(n), np.ones(n)], -np.eye(n, d + n + 1, d)])
    return P, q, G, np.zeros(2 * n)


def primal_qp__wrong_ignores_nu(X, nu):
    """Prices the slacks at 1/n.

    Told: nu has no effect on the result, but should.
    """
    n, d = X.shape
    P = np.diag(np.r_[np.ones(d), np.zeros(n + 1)])
    q = np.r_[np.zeros(d), np.full(n, 1 / n), -1]
    G = np.vstack([np.c_[-X, -np.eye(n), np.ones(n)], -np.eye(n, d + n + 1, d)])
    return P, q, G, np.zeros(2 * n)


def primal_qp__wrong_flipped_margins(X, nu):
    """Does not turn the ≥ of the margin constraints into ≤.

    Told: in the margin rows of G, the ξ block has the wrong sign.
    """
    n, d = X.shape
    P = np.diag(np.r_[np.ones(d), np.zeros(n + 1)])
    q = np.r_[np.zeros(d), np.full(n, 1 / (n * nu)), -1]
    G = np.vstack([np.c_[X, np.eye(n), -np.ones(n)], -np.eye(n, d + n + 1, d)])
    return P, q, G, np.zeros(2 * n)


def primal_qp__wrong_mirrored_data(X, nu):
    """Loses the minus of the X block, which mirrors w but keeps the optimal value.

    Told: in the margin rows of G, the w block has the wrong sign.
    """
    n, d = X.shape
    P = np.diag(np.r_[np.ones(d), np.zeros(n + 1)])
    q = np.r_[np.zeros(d), np.full(n, 1 / (n * nu)), -1]
    G = np.vstack([np.c_[X, -np.eye(n), np.ones(n)], -np.eye(n, d + n + 1, d)])
    return P, q, G, np.zeros(2 * n)


def primal_qp__wrong_bounds_in_first_block(X, nu):
    """Starts the block for ξ ≥ 0 in the columns of w.

    Told: each constraint involves exactly one slack, but some row of G has none or several in the
    ξ columns
    """
    n, d = X.shape
    P = np.diag(np.r_[np.ones(d), np.zeros(n + 1)])
    q = np.r_[np.zeros(d), np.full(n, 1 / (n * nu)), -1]
    G = np.vstack([np.c_[-X, -np.eye(n), np.ones(n)], -np.eye(n, d + n + 1)])
    return P, q, G, np.zeros(2 * n)


def primal_qp__wrong_rho_first(X, nu):
    """Orders the unknowns as (ρ, w, ξ).

    Told: the w block of P is too low.
    """
    n, d = X.shape
    P = np.diag(np.r_[0, np.ones(d), np.zeros(n)])
    q = np.r_[-1, np.zeros(d), np.full(n, 1 / (n * nu))]
    G = np.vstack([np.c_[np.ones(n), -X, -np.eye(n)], -np.eye(n, d + n + 1, d + 1)])
    return P, q, G, np.zeros(2 * n)


def primal_qp__wrong_integer_h(X, nu):
    """Returns h as integers, which CVXOPT refuses.

    Told: h holds integers, which CVXOPT will refuse.
    """
    n, d = X.shape
    P = np.diag(np.r_[np.ones(d), np.zeros(n + 1)])
    q = np.r_[np.zeros(d), np.full(n, 1 / (n * nu)), -1]
    G = np.vstack([np.c_[-X, -np.eye(n), np.ones(n)], -np.eye(n, d + n + 1, d)])
    return P, q, G, np.array([0] * (2 * n))


def primal_qp__wrong_changes_data(X, nu):
    """Negates X in place.

    Told: it changes its argument X.
    """
    n, d = X.shape
    X *= -1
    P = np.diag(np.r_[np.ones(d), np.zeros(n + 1)])
    q = np.r_[np.zeros(d), np.full(n, 1 / (n * nu)), -1]
    G = np.vstack([np.c_[X, -np.eye(n), np.ones(n)], -np.eye(n, d + n + 1, d)])
    return P, q, G, np.zeros(2 * n)


def primal_qp__wrong_ones_for_identity(X, nu):
    """Uses a block of ones for the slacks in the margin constraints.

    Told: each constraint involves exactly one slack, but some row of G has none or several in the
    ξ columns
    """
    n, d = X.shape
    P = np.diag(np.r_[np.ones(d), np.zeros(n + 1)])
    q = np.r_[np.zeros(d), np.full(n, 1 / (n * nu)), -1]
    G = np.block([[-X, -np.ones((n, n)), np.ones((n, 1))], [0 * X, -np.eye(n), np.zeros((n, 1))]])
    return P, q, G, np.zeros(2 * n)


def primal_qp__wrong_integer_q(X, nu):
    """Builds q as integers, which truncates the price of slack.

    Told: the ξ block of q is zero, and should not be.
    """
    n, d = X.shape
    P = np.diag(np.r_[np.ones(d), np.zeros(n + 1)])
    q = np.array([0] * (d + n) + [-1])
    q[d:-1] = 1 / (n * nu)
    G = np.block([[-X, -np.eye(n), np.ones((n, 1))], [0 * X, -np.eye(n), np.zeros((n, 1))]])
    return P, q.astype(float), G, np.zeros(2 * n)


def primal_qp__wrong_rho_in_every_row(X, nu):
    """Fills the whole last column of G, so ξ >= 0 becomes ξ >= ρ.

    Told: G lacks one of the two rows that each sample needs: one for its margin, and one for ξᵢ ≥
    0, which has zeros in the columns of w and ρ.
    """
    n, d = X.shape
    P = np.diag(np.r_[np.ones(d), np.zeros(n + 1)])
    q = np.r_[np.zeros(d), np.full(n, 1 / (n * nu)), -1]
    G = np.zeros((2 * n, d + n + 1))
    G[:n, :d] = -X
    G[:n, d:-1] = G[n:, d:-1] = -np.eye(n)
    G[:, -1] = 1
    return P, q, G, np.zeros(2 * n)


def primal_qp__wrong_rho_in_slack_rows(X, nu):
    """The rows for xi >= 0 also get a 1 in the rho column.

    Told: G lacks one of the two rows that each sample needs: one for its margin, and one for ξᵢ ≥
    0, which has zeros in the columns of w and ρ.
    """
    n, d = X.shape
    P = np.diag(np.r_[np.ones(d), np.zeros(n + 1)])
    q = np.r_[np.zeros(d), np.ones(n) / (n * nu), -1.0]
    G = np.block(
        [[np.zeros((n, d)), -np.eye(n), np.ones((n, 1))], [-X, -np.eye(n), np.ones((n, 1))]]
    )
    return P, q, G, np.zeros(2 * n)


def primal_qp__wrong_half_inside_P(X, nu):
    """Puts the 1/2 into P although the standard form has it already, giving ‖w‖² / 4.

    Told: the w block of P is 2 times too small.
    """
    n, d = X.shape
    P = np.diag([0.5] * d + [0.0] * (n + 1))
    q = np.array([0.0] * d + [1 / (n * nu)] * n + [-1.0])
    G = np.block(
        [[np.zeros((n, d)), -np.eye(n), np.zeros((n, 1))], [-X, -np.eye(n), np.ones((n, 1))]]
    )
    return P, q, G, np.zeros(2 * n)


def primal_qp__wrong_slack_slice_fills_block(X, nu):
    """Assigns -1 to the whole slack block of the margin rows instead of to its diagonal.

    Told: each constraint involves exactly one slack, but some row of G has none or several in the
    ξ columns
    """
    n, d = X.shape
    m = d + n + 1
    P, q, G, h = np.zeros((m, m)), np.zeros(m), np.zeros((2 * n, m)), np.zeros(2 * n)
    P[:d, :d] = np.identity(d)
    q[d:-1] = 1 / (n * nu)
    q[-1] = -1
    G[:n, :d] = -X
    G[:n, d:-1] = -1
    G[:n, -1] = 1
    G[n:, d:-1] = -np.identity(n)
    return P, q, G, h


def primal_qp__wrong_integer_q_truncates_price(X, nu):
    """q is made by np.full(m, 0), an integer array, so the price 1 / (n·nu) is truncated.

    Told: q holds integers, which CVXOPT will refuse.
    """
    n, d = X.shape
    m = n + d + 1
    P = np.pad(np.eye(d), (0, n + 1))
    q = np.full(m, 0)
    q[d : d + n] = 1 / (n * nu)
    q[m - 1] = -1
    margins = np.hstack([-X, -np.eye(n), np.ones((n, 1))])
    signs = -np.eye(n, m, k=d)
    return P, q, np.vstack([margins, signs]), np.zeros(2 * n)


def primal_qp__wrong_slack_sign_in_margin_rows(X, nu):
    """The slack has +1 instead of -1 in the margin rows, demanding ⟨w, x⟩ >= rho + xi.

    Told: in the margin rows of G, the ξ block has the wrong sign.
    """
    n, d = X.shape
    m = d + n + 1
    rows = []
    for i in range(n):
        e = np.zeros(n)
        e[i] = 1
        rows.append(np.concatenate([-X[i], e, [1]]))
        rows.append(np.concatenate([np.zeros(d), -e, [0]]))
    P = np.zeros((m, m))
    for j in range(d):
        P[j, j] = 1
    q = np.concatenate([np.zeros(d), np.ones(n) / (n * nu), [-1]])
    return P, q, np.array(rows), np.zeros(len(rows))


def primal_qp__wrong_identity_P_and_column_h(X, nu):
    """Two mistakes: P is the full identity, squaring xi and rho too; h has shape (2n, 1).

    Told: h has shape (14, 1), where an array of shape (14,) belongs.
    """
    n, d = X.shape
    P = np.eye(d + n + 1)
    q = np.r_[np.zeros(d), np.full(n, 1 / (n * nu)), -1.0]
    top = np.c_[np.zeros((n, d)), -np.eye(n), np.zeros(n)]
    bottom = np.c_[-X, -np.eye(n), np.ones(n)]
    h = np.zeros((2 * n, 1))
    return P, q, np.r_[top, bottom], h
