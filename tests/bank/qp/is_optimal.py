"""Answers to notebook 4's challenge. A wrong one's docstring lists the levels that it earns."""

import numpy as np

from course_utils.reference import solve_dual, solve_primal


def is_optimal__right_kkt(X, nu, w, xi, rho, alpha):
    size, cap = np.abs(X).max(), 1 / (len(X) * nu)
    room, slack = (X @ w - rho + xi) / size**2, xi / size**2
    signs = np.concatenate([room, slack, alpha, cap - alpha])
    zeros = [*(alpha * room), *((cap - alpha) * slack), alpha.sum() - 1, *((w - alpha @ X) / size)]
    return signs.min() > -1e-6 and np.abs(zeros).max() < 1e-6


def is_optimal__right_sorts_the_samples(X, nu, w, xi, rho, alpha):
    cap, tol = 1 / (len(X) * nu), 1e-6 * abs(rho)
    for shortfall, slack, price in zip(rho - X @ w, xi, alpha, strict=True):
        low, high = (cap if shortfall > tol else 0), (0 if shortfall < -tol else cap)
        if abs(slack - max(shortfall, 0)) > tol or not low - 1e-6 <= price <= high + 1e-6:
            return False
    balanced = np.linalg.norm(w - alpha @ X) <= 1e-6 * np.linalg.norm(w)
    return balanced and abs(alpha.sum() - 1) < 1e-6


def is_optimal__right_solves_it_again(X, nu, w, xi, rho, alpha):
    size, cap = np.abs(X).max(), 1 / (len(X) * nu)
    X, w, xi, rho = X / size, w / size, xi / size**2, rho / size**2
    least = np.sum((solve_dual(X, nu) @ X) ** 2) / 2
    if min(xi.min(), (X @ w - rho + xi).min(), alpha.min(), cap - alpha.max()) < -1e-6:
        return False
    values = [rho - w @ w / 2 - cap * xi.sum(), np.sum((alpha @ X) ** 2) / 2, least * alpha.sum()]
    return np.allclose(values, least, rtol=1e-4)


def is_optimal__wrong_textbook_gap(X, nu, w, xi, rho, alpha):
    """A gap proves nothing about an infeasible claim.

    Levels: 1
    Told: level 2 (any claims)
    """
    return abs(w @ w / 2 - rho + xi.mean() / nu + np.sum((alpha @ X) ** 2) / 2) < 1e-6


def is_optimal__wrong_absolute_tolerance(X, nu, w, xi, rho, alpha):
    """Levels: 1 2
    Told: level 3 (any scale)
    """
    gap = w @ w / 2 - rho + xi.mean() / nu + np.sum((alpha @ X) ** 2) / 2
    signs = [*xi, *(X @ w - rho + xi), *alpha, *(1 / (len(X) * nu) - alpha)]
    return min(signs) > -1e-6 and abs(alpha.sum() - 1) < 1e-6 and gap < 1e-6


def is_optimal__wrong_forgets_the_cap(X, nu, w, xi, rho, alpha):
    """Levels: 1
    Told: it does not say False for a claim with a price above the cap
    """
    gap = w @ w / 2 - rho + xi.mean() / nu + np.sum((alpha @ X) ** 2) / 2
    signs = [*(xi / rho), *((X @ w - rho + xi) / rho), *alpha]
    return min(signs) > -1e-6 and abs(alpha.sum() - 1) < 1e-6 and gap < 1e-6 * rho


def is_optimal__wrong_compares_with_own_solution(X, nu, w, xi, rho, alpha):
    """The optimum need not be unique.

    Levels:
    Told: level 1 (feasible claims)
    """
    own_w, _, own_rho = solve_primal(X, nu)
    return np.allclose([*w, rho], [*own_w, own_rho], rtol=1e-3)


def is_optimal__wrong_accepts_all(X, nu, w, xi, rho, alpha):
    """Levels:
    Told: it does not say False for a claim
    """
    return True
