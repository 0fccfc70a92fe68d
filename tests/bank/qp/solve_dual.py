"""Right and wrong answers to solve_dual."""

import numpy as np
from cvxopt import matrix, solvers


def solve_dual__right_upper_bounds_first(X, nu):
    n = len(X)
    kernel = matrix([[float(a @ b) for a in X] for b in X])
    G = matrix(np.vstack([n * nu * np.eye(n), -np.eye(n)]))
    h = matrix([1.0] * n + [0.0] * n)
    solution = solvers.qp(kernel, matrix(0.0, (n, 1)), G, h, A=matrix(1.0, (1, n)), b=matrix(1.0))
    print(solution["status"])
    return np.array(list(solution["x"]))


def solve_dual__right_libsvm_scale(X, nu):
    n = len(X)
    G, h = np.vstack([-np.eye(n), np.eye(n)]), np.r_[np.zeros(n), np.ones(n)]
    problem = X @ X.T, np.zeros(n), G, h, np.ones((1, n)), float(n * nu)
    return np.ravel(solvers.qp(*map(matrix, problem))["x"]) / (n * nu)


def solve_dual__right_imports_its_solver(X, nu):
    from cvxopt.solvers import qp

    n = len(X)
    G, h = np.vstack([-np.eye(n), np.eye(n)]), np.r_[np.zeros(n), np.full(n, 1 / (n * nu))]
    problem = X @ X.T, np.zeros(n), G, h, np.ones((1, n)), 1.0
    return np.clip(np.ravel(qp(*map(matrix, problem))["x"]), 0, 1 / (n * nu))


def solve_dual__right_keeps_w_as_unknown(X, nu):
    """Keeps w = Xᵀα as extra unknowns, and never forms the Gram matrix."""
    n, d = X.shape
    e = np.eye(n + d)
    G, h = np.r_[e[:n], -e[:n]], np.repeat([1 / (n * nu), 0], n)
    A = np.vstack([e[:n].sum(axis=0), np.c_[X.T, -np.eye(d)]])
    data = e[n:].T @ e[n:], np.zeros(n + d), G, h, A, np.eye(d + 1)[0]
    return np.array(list(solvers.qp(*map(matrix, data))["x"])[:n])


def solve_dual__right_lifted(X, nu):
    """Keeps w as extra unknowns, tied to alpha by equalities."""
    n, d = X.shape
    P = np.diag(np.r_[np.zeros(n), np.ones(d)])
    E = np.eye(n, n + d)
    A = np.vstack([np.r_[np.ones(n), np.zeros(d)], np.c_[X.T, -np.eye(d)]])
    h = np.r_[np.zeros(n), np.full(n, 1 / (n * nu))]
    sol = solvers.qp(
        *map(matrix, (P, np.zeros(n + d), np.vstack([-E, E]), h, A, np.r_[1.0, np.zeros(d)]))
    )
    return np.array(sol["x"]).ravel()[:n]


def solve_dual__wrong_no_cap(X, nu):
    """Leaves out the upper bounds.

    Told: a price exceeds its cap 1/(nν).
    """
    n = len(X)
    problem = X @ X.T, np.zeros(n), -np.eye(n), np.zeros(n), np.ones((1, n)), 1.0
    return np.ravel(solvers.qp(*map(matrix, problem))["x"])


def solve_dual__wrong_no_floor(X, nu):
    """Leaves out the lower bounds.

    Told: some prices are negative.
    """
    n = len(X)
    problem = X @ X.T, np.zeros(n), np.eye(n), np.full(n, 1 / (n * nu)), np.ones((1, n)), 1.0
    return np.ravel(solvers.qp(*map(matrix, problem))["x"])


def solve_dual__wrong_ignores_nu(X, nu):
    """Caps α at 1/n.

    Told: every price is 1/n, which is feasible but not optimal.
    """
    n = len(X)
    G, h = np.vstack([-np.eye(n), np.eye(n)]), np.r_[np.zeros(n), np.full(n, 1 / n)]
    problem = X @ X.T, np.zeros(n), G, h, np.ones((1, n)), 1.0
    return np.ravel(solvers.qp(*map(matrix, problem))["x"])


def solve_dual__wrong_libsvm_scale(X, nu):
    """Returns libsvm's duals, which are nν times too large.

    Told: the prices sum to nν, as in scikit-learn.
    """
    n = len(X)
    G, h = np.vstack([-np.eye(n), np.eye(n)]), np.r_[np.zeros(n), np.ones(n)]
    problem = X @ X.T, np.zeros(n), G, h, np.ones((1, n)), float(n * nu)
    return np.ravel(solvers.qp(*map(matrix, problem))["x"])


def solve_dual__wrong_linear_term(X, nu):
    """Adds the linear term of the enclosing ball's dual.

    Told: the prices are feasible, but not optimal: Xᵀα is too high.
    """
    n = len(X)
    G, h = np.vstack([-np.eye(n), np.eye(n)]), np.r_[np.zeros(n), np.full(n, 1 / (n * nu))]
    problem = X @ X.T, -(X**2).sum(axis=1) / 2, G, h, np.ones((1, n)), 1.0
    return np.ravel(solvers.qp(*map(matrix, problem))["x"])


def solve_dual__wrong_sum_as_inequality(X, nu):
    """Puts Σα ≤ 1 into G, instead of Σα = 1 into A.

    Told: the prices sum to 0
    """
    n = len(X)
    G = np.vstack([-np.eye(n), np.eye(n), np.ones(n)])
    h = np.r_[np.zeros(n), np.full(n, 1 / (n * nu)), 1]
    return np.ravel(solvers.qp(*map(matrix, (X @ X.T, np.zeros(n), G, h)))["x"])


def solve_dual__wrong_column(X, nu):
    """Returns shape (n, 1) instead of (n,).

    Told: the result has shape (7, 1), where an array of shape (7,) belongs.
    """
    n = len(X)
    G, h = np.vstack([-np.eye(n), np.eye(n)]), np.r_[np.zeros(n), np.full(n, 1 / (n * nu))]
    problem = X @ X.T, np.zeros(n), G, h, np.ones((1, n)), 1.0
    return np.array(solvers.qp(*map(matrix, problem))["x"])


def solve_dual__wrong_classifier_linear_term(X, nu):
    """Keeps q = −1 and the right-hand side b = 0 of the two-class dual.

    Told: the prices sum to 0.
    """
    n = len(X)
    G, h = np.r_[-np.eye(n), np.eye(n)], np.r_[np.zeros(n), np.full(n, 1 / (n * nu))]
    data = X @ X.T, -np.ones(n), G, h, np.ones((1, n)), np.zeros(1)
    return np.ravel(solvers.qp(*map(matrix, data))["x"])


def solve_dual__wrong_bound_without_n(X, nu):
    """Bounds α by 1 / nu instead of 1 / (n · nu).

    Told: a price exceeds its cap 1/(nν).
    """
    n = len(X)
    G, h = np.r_[-np.eye(n), np.eye(n)], np.r_[np.zeros(n), np.full(n, 1 / nu)]
    data = X @ X.T, np.zeros(n), G, h, np.ones((1, n)), np.ones(1)
    return np.ravel(solvers.qp(*map(matrix, data))["x"])


def solve_dual__wrong_halves_of_h_swapped(X, nu):
    """Stacks h in the opposite order to G, which gives −C <= α <= 0.

    Told: it raised ValueError
    """
    n = len(X)
    G, h = np.r_[np.eye(n), -np.eye(n)], np.r_[np.zeros(n), np.full(n, 1 / (n * nu))]
    data = X @ X.T, np.zeros(n), G, h, np.ones((1, n)), np.ones(1)
    return np.ravel(solvers.qp(*map(matrix, data))["x"])


def solve_dual__wrong_rounded_prices(X, nu):
    """Tidies α by rounding to two decimals, which breaks Σα = 1.

    Told: the prices sum to 1.01.
    """
    n = len(X)
    G, h = np.r_[-np.eye(n), np.eye(n)], np.r_[np.zeros(n), np.full(n, 1 / (n * nu))]
    data = X @ X.T, np.zeros(n), G, h, np.ones((1, n)), np.ones(1)
    return np.ravel(solvers.qp(*map(matrix, data))["x"]).round(2)


def solve_dual__wrong_cap_precedence(X, nu):
    """Writes the cap as 1 / n * nu.

    Told: it raised ValueError
    """
    n = len(X)
    G = np.vstack([-np.eye(n), np.eye(n)])
    h = np.r_[np.zeros(n), np.ones(n) / n * nu]
    sol = solvers.qp(
        matrix(X @ X.T),
        matrix(np.zeros(n)),
        matrix(G),
        matrix(h),
        matrix(np.ones((1, n))),
        matrix(1.0),
    )
    return np.array(sol["x"]).ravel()


def solve_dual__wrong_bounds_swapped(X, nu):
    """The two halves of h do not match those of G.

    Told: it raised ValueError
    """
    n = len(X)
    G = np.vstack([np.eye(n), -np.eye(n)])
    h = np.r_[np.zeros(n), np.ones(n) / (n * nu)]
    sol = solvers.qp(
        matrix(X @ X.T),
        matrix(np.zeros(n)),
        matrix(G),
        matrix(h),
        matrix(np.ones((1, n))),
        matrix(1.0),
    )
    return np.array(sol["x"]).ravel()


def solve_dual__wrong_ridge(X, nu):
    """Adds 0.01 I to the Gram matrix to make it definite.

    Told: on data a fiftieth of the size, ‖Xᵀα‖² is too high
    """
    n = len(X)
    G = np.vstack([-np.eye(n), np.eye(n)])
    h = np.r_[np.zeros(n), np.ones(n) / (n * nu)]
    sol = solvers.qp(
        matrix(X @ X.T + 0.01 * np.eye(n)),
        matrix(np.zeros(n)),
        matrix(G),
        matrix(h),
        matrix(np.ones((1, n))),
        matrix(1.0),
    )
    return np.array(sol["x"]).ravel()


def solve_dual__wrong_uniform(X, nu):
    """Returns 1/n everywhere, and solves nothing.

    Told: every price is 1/n, which is feasible but not optimal.
    """
    return np.full(len(X), 1 / len(X))


def solve_dual__wrong_alphas_sum_to_zero(X, nu):
    """Keeps pieces of the two-class SVM's dual: q = -1 (harmless here) and the equality constraint
    Σα = 0 instead of Σα = 1, so α is zero.

    Told: the prices sum to 0.
    """
    n = len(X)
    K = X @ X.T
    G = np.vstack([-np.eye(n), np.eye(n)])
    h = np.hstack([np.zeros(n), np.ones(n) / (n * nu)])
    sol = solvers.qp(
        matrix(K), matrix(-np.ones(n)), matrix(G), matrix(h), matrix(1.0, (1, n)), matrix(0.0)
    )
    return np.ravel(sol["x"])


def solve_dual__wrong_bounds_in_other_order(X, nu):
    """G has the upper bounds first but h has the zeros first, demanding -cap <= α <= 0.

    Told: it raised ValueError
    """
    n = X.shape[0]
    cap = 1.0 / (n * nu)
    G = matrix(np.concatenate([np.identity(n), -np.identity(n)]))
    h = matrix([0.0] * n + [cap] * n)
    A = matrix(np.ones((1, n)))
    sol = solvers.qp(matrix(X.dot(X.T)), matrix(np.zeros(n)), G, h, A, matrix(1.0))
    return np.array(sol["x"]).reshape(n)


def solve_dual__wrong_large_ridge_on_gram(X, nu):
    """Adds 0.01·I to XXᵀ to make it positive definite, which changes the optimum, most of all for
    small data.

    Told: on data a fiftieth of the size, ‖Xᵀα‖² is too high
    """
    n = len(X)
    eye = np.eye(n)
    P = X @ X.T + 0.01 * eye
    h = np.r_[np.zeros(n), np.full(n, 1 / (n * nu))]
    arrays = P, np.zeros(n), np.r_[-eye, eye], h, np.ones((1, n)), np.ones(1)
    return np.array(solvers.qp(*map(matrix, arrays))["x"])[:, 0]


def solve_dual__wrong_gram_from_outer_products(X, nu):
    """Fills the Gram matrix with the sum of the outer product, not with the inner product.

    Told: the prices are feasible, but not optimal: Xᵀα is wrong.
    """
    n = len(X)
    P = np.zeros((n, n))
    for i in range(n):
        for j in range(n):
            P[i, j] = np.sum(np.outer(X[i], X[j]))
    G = np.vstack((np.eye(n), -np.eye(n)))
    h = np.append(np.repeat(1 / (n * nu), n), np.zeros(n))
    solution = solvers.qp(
        matrix(P), matrix(np.zeros(n)), matrix(G), matrix(h), matrix(np.ones((1, n))), matrix(1.0)
    )
    return np.array(solution["x"]).flatten()


def solve_dual__wrong_cap_without_n_and_column_result(X, nu):
    """Two mistakes: the cap is 1 / nu instead of 1 / (n·nu); α is returned with shape (n, 1).

    Told: the result has shape (7, 1), where an array of shape (7,) belongs.
    """
    n, d = X.shape
    P = matrix(np.matmul(X, X.T))
    q = matrix(0.0, (n, 1))
    G = matrix(np.vstack([-np.eye(n), np.eye(n)]))
    h = matrix(np.concatenate([np.zeros(n), np.full(n, 1 / nu)]))
    solution = solvers.qp(P, q, G, h, matrix(1.0, (1, n)), matrix(1.0))
    return np.array(solution["x"])
