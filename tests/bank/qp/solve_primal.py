"""Right and wrong answers to solve_primal."""

import numpy as np
from cvxopt import matrix, solvers

from course_utils.reference import primal_qp


def solve_primal__right_sparse_with_log(X, nu):
    from cvxopt import sparse

    n, d = X.shape
    P, q, G, h = map(matrix, primal_qp(X, nu))
    x = solvers.qp(P=sparse(P), q=q, G=sparse(G), h=h, options={"show_progress": True})["x"]
    return np.array(list(x[:d])), np.array(list(x[d : d + n])), x[d + n]


def solve_primal__right_lowest_rho(X, nu):
    import math

    n, d = X.shape
    w = np.array(solvers.qp(*map(matrix, primal_qp(X, nu)))["x"])[:d, 0]
    rho = np.sort(X @ w)[math.ceil(n * nu) - 1]
    return w, np.maximum(rho - X @ w, 0), rho


def solve_primal__right_highest_rho(X, nu):
    n, d = X.shape
    w = np.array(solvers.qp(*map(matrix, primal_qp(X, nu)))["x"])[:d, 0]
    # At ν = 1, every ρ from the highest score upwards is optimal.
    rho = np.sort(X @ w)[int(n * nu)] if nu < 1 else np.max(X @ w) + 1
    return w, np.maximum(rho - X @ w, 0), rho


def solve_primal__right_sparse_and_recomputed(X, nu):
    """Passes sparse matrices by keyword, and recomputes ξ from w and ρ."""
    from cvxopt import sparse

    P, q, G, h = map(matrix, primal_qp(X, nu))
    *head, rho = solvers.qp(P=sparse(P), q=q, G=sparse(G), h=h)["x"]
    w = np.array(head[: X.shape[1]])
    return w, np.clip(rho - X @ w, 0, None), rho


def solve_primal__right_sparse_recomputed(X, nu):
    """Sparse matrices, keyword arguments, and slacks recomputed from w and rho."""
    import cvxopt

    P, q, G, h = (cvxopt.matrix(a) for a in primal_qp(X, nu))
    x = list(
        cvxopt.solvers.qp(
            P=cvxopt.sparse(P), q=q, G=cvxopt.sparse(G), h=h, options={"show_progress": False}
        )["x"]
    )
    w = np.array(x[: X.shape[1]])
    return w, np.maximum(0, x[-1] - X @ w), x[-1]


def solve_primal__wrong_columns(X, nu):
    """Does not flatten the solution, so w and ξ are columns.

    Told: w has shape (2, 1), where an array of shape (2,) belongs.
    """
    d = X.shape[1]
    x = np.array(solvers.qp(*map(matrix, primal_qp(X, nu)))["x"])
    return x[:d], x[d:-1], x[-1, 0]


def solve_primal__wrong_rho_first(X, nu):
    """Unpacks the solution as (ρ, w, ξ).

    Told: w is wrong.
    """
    d = X.shape[1]
    x = np.ravel(solvers.qp(*map(matrix, primal_qp(X, nu)))["x"])
    return x[1 : d + 1], x[d + 1 :], x[0]


def solve_primal__wrong_xi_includes_rho(X, nu):
    """Slices ξ to the end of the solution.

    Told: xi has shape (8,), where an array of shape (7,) belongs.
    """
    d = X.shape[1]
    x = np.ravel(solvers.qp(*map(matrix, primal_qp(X, nu)))["x"])
    return x[:d], x[d:], x[-1]


def solve_primal__wrong_rho_is_last_slack(X, nu):
    """Reads ρ one position too early.

    Told: rho is zero, and should not be
    """
    n, d = X.shape
    x = np.ravel(solvers.qp(*map(matrix, primal_qp(X, nu)))["x"])
    return x[:d], x[d : d + n], x[d + n - 1]


def solve_primal__wrong_rho_in_array(X, nu):
    """Returns ρ in an array of shape (1,).

    Told: rho has shape (1,), where one number belongs.
    """
    n, d = X.shape
    x = np.ravel(solvers.qp(*map(matrix, primal_qp(X, nu)))["x"])
    return tuple(np.split(x, [d, d + n]))


def solve_primal__wrong_solver_slacks(X, nu):
    """Takes CVXOPT's own slacks, h − Gx, of the margin constraints for ξ.

    Told: xi is wrong
    """
    n, d = X.shape
    x = np.ravel(solvers.qp(*map(matrix, primal_qp(X, nu)))["x"])
    return x[:d], X @ x[:d] + x[d : d + n] - x[-1], x[-1]


def solve_primal__wrong_ignores_nu(X, nu):
    """Always solves for ν = 0.1.

    Told: w is too low.
    """
    d = X.shape[1]
    x = np.ravel(solvers.qp(*map(matrix, primal_qp(X, 0.1)))["x"])
    return x[:d], x[d:-1], x[-1]


def solve_primal__wrong_slack_slice_end(X, nu):
    """Slices the slacks as x[d:n] instead of x[d:d + n].

    Told: xi has shape (5,), where an array of shape (7,) belongs.
    """
    n, d = X.shape
    x = np.ravel(solvers.qp(*map(matrix, primal_qp(X, nu)))["x"])
    return x[:d], x[d:n], float(x[-1])


def solve_primal__wrong_rho_one_early(X, nu):
    """Reads ρ one place too early, which is the last slack.

    Told: rho is zero, and should not be
    """
    n, d = X.shape
    x = np.ravel(solvers.qp(*map(matrix, primal_qp(X, nu)))["x"])
    return x[:d], x[d : d + n], float(x[d + n - 1])


def solve_primal__wrong_matrix_from_lists(X, nu):
    """Wraps nested lists, which CVXOPT reads as columns, so G is transposed.

    Told: it raised TypeError
    """
    d = X.shape[1]
    x = np.ravel(solvers.qp(*[matrix(a.tolist()) for a in primal_qp(X, nu)])["x"])
    return x[:d], x[d:-1], float(x[-1])


def solve_primal__wrong_rho_after_w(X, nu):
    """Reads rho right after w, and the slacks after it.

    Told: rho is zero, and should not be
    """
    n, d = X.shape
    sol = solvers.qp(*map(matrix, primal_qp(X, nu)))
    x = np.array(sol["x"]).ravel()
    return x[:d], x[d + 1 :], float(x[d])


def solve_primal__wrong_clips_weights(X, nu):
    """Clips the whole solution at zero to clean up tiny negative slacks.

    Told: result[0] is zero wherever it should be negative.
    """
    n, d = X.shape
    sol = solvers.qp(*map(matrix, primal_qp(X, nu)))
    x = np.maximum(np.array(sol["x"]).ravel(), 0)
    return x[:d], x[d:-1], float(x[-1])


def solve_primal__wrong_unpacks_rho_first(X, nu):
    """Reads the solution as (rho, w, xi), like params, although it is (w, xi, rho).

    Told: w is wrong.
    """
    d = X.shape[1]
    answer = solvers.qp(*[matrix(a) for a in primal_qp(X, nu)])
    z = np.array(answer["x"]).flatten()
    return z[1 : d + 1], z[d + 1 :], float(z[0])


def solve_primal__wrong_slack_from_solver_s(X, nu):
    """Takes xi from solution["s"][-n:], CVXOPT's own constraint slacks, having assumed that they
    are the model's. Uses its own G, whose last n rows are the margin constraints.

    Told: xi is wrong
    """
    n, d = X.shape
    P, q, _, h = primal_qp(X, nu)
    G = np.block(
        [[np.zeros((n, d)), -np.eye(n), np.zeros((n, 1))], [-X, -np.eye(n), np.ones((n, 1))]]
    )
    sol = solvers.qp(matrix(P), matrix(q), matrix(G), matrix(h))
    x = np.array(sol["x"]).ravel()
    slack = np.array(sol["s"]).ravel()
    return x[:d], slack[-n:], float(x[-1])


def solve_primal__wrong_squeeze_loses_axis(X, nu):
    """Squeezes each slice, so w has shape () for one feature, and xi for one sample.

    Told: w is one number, where an array of shape (1,) belongs.
    """
    n, d = X.shape
    P, q, G, h = map(matrix, primal_qp(X, nu))
    x = solvers.qp(P, q, G, h)["x"]
    w = np.squeeze(np.array(x[:d]))
    xi = np.squeeze(np.array(x[d : d + n]))
    return w, xi, x[d + n]


def solve_primal__wrong_matrix_from_lists_is_transposed(X, nu):
    """Builds matrices from nested lists, which CVXOPT reads as columns, so G is transposed.

    Told: it raised TypeError
    """
    P, q, G, h = primal_qp(X, nu)
    result = solvers.qp(
        matrix(P.tolist()), matrix(q.tolist()), matrix(G.tolist()), matrix(h.tolist())
    )
    values = list(result["x"])
    d = len(X[0])
    return np.array(values[:d]), np.array(values[d:-1]), values[-1]


def solve_primal__wrong_xi_includes_rho_and_rho_negated(X, nu):
    """Two mistakes: the slice for xi runs to the end and includes rho; rho is negated, on the
    belief that the -1 in q flipped its sign.

    Told: xi has shape (8,), where an array of shape (7,) belongs.
    """
    n, d = X.shape
    P, q, G, h = primal_qp(X, nu)
    solution = solvers.qp(matrix(P), matrix(q), matrix(G), matrix(h))
    x = np.array(solution["x"]).ravel()
    w = x[:d]
    xi = x[d:]
    rho = -float(x[-1])
    return w, xi, rho
