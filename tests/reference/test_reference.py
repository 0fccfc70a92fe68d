"""The reference against known results, and against things that share no code with it."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.optimize import check_grad
from sklearn.linear_model import LogisticRegression
from sklearn.svm import OneClassSVM

from course_utils import datasets
from course_utils import reference as r

X, Y = datasets.classic()
seeded = settings(derandomize=True, max_examples=150, deadline=None, database=None)
# Halves land on kinks often.
vectors = arrays(float, 4, elements=st.integers(-6, 6).map(lambda k: k / 2))
norms = st.sampled_from([1, 1.5, 2, 4, 100])


def logistic(lam=1.0):
    return lambda w: r.logistic_objective(w, X, Y, lam), lambda w: r.logistic_gradient(w, X, Y, lam)


def smooth(params):
    return r.smooth_ocsvm_objective(params, X, 1.0)


def test_known_fixed_step_run():
    fun, grad = logistic()
    w = r.gradient_descent(grad, np.zeros(10), 0.001, 999)[-1]
    assert (fun(w), np.abs(grad(w)).max()) == pytest.approx((23.10870, 0.21163), abs=5e-6)
    assert r.minimize_lbfgs(fun, w, grad).fun == pytest.approx(23.083333, abs=5e-7)
    assert 1 + np.linalg.norm(X, 2) ** 2 / 4 == pytest.approx(44.12, abs=5e-3)


def test_known_backtracking_run():
    fun, grad = logistic()
    path = r.backtracking_descent(fun, grad, np.zeros(10), 1.0, 1e-3, tol=1e-2)
    assert len(path) - 1 == 27
    assert (path[-2] - path[-1]) / grad(path[-2]) == pytest.approx(0.0625)
    assert fun(path[-1]) == pytest.approx(23.08338, abs=5e-6)


def test_known_smooth_svm_runs():
    path = r.backtracking_descent(
        smooth, lambda v: r.smooth_ocsvm_gradient(v, X, 1.0), np.zeros(11), tol=1e-4
    )
    assert len(path) - 1 == 361
    assert smooth(path[-1]) == pytest.approx(-0.04851, abs=5e-6)
    assert np.linalg.norm(path[-1, 1:] - X.mean(0)) == pytest.approx(3.3336e-4, abs=5e-9)
    assert np.linalg.norm(r.minimize_lbfgs(smooth, np.zeros(11)).x[1:] - X.mean(0)) < 5e-6


def test_known_stops_by_luck():
    starts, stops, values = np.random.RandomState(42), [], []
    for p in [1, 1.5, 2, 4, 100]:
        path = r.subgradient_descent(
            lambda v, p=p: r.lp_ocsvm_subgradient(v, X, p, 1.0),
            starts.randn(11),
            0.01,
            max_iter=400,
        )
        values.append([r.lp_ocsvm_objective(v, X, p, 1.0) for v in path])
        stops.append(1 + np.argmax(np.abs(np.diff(values[-1])) < 1e-3))
    assert stops == [92, 234, 267, 299, 375]
    assert values[0][92] == pytest.approx(0.96549, abs=5e-6)


def test_known_qp():
    from cvxopt import matrix, solvers

    data = datasets.centred(1000)
    solution = solvers.qp(*map(matrix, r.primal_qp(data, 1.0)), options={"show_progress": False})
    assert solution["primal objective"] == pytest.approx(-6.0158e-3, abs=5e-8)
    assert np.linalg.norm(np.ravel(solution["x"])[:10] - data.mean(0)) < 1e-9


@pytest.mark.parametrize("lam", [0.1, 1.0, 7.0])
def test_logistic_minimum_is_scikit_learns(lam):
    fun, grad = logistic(lam)
    w = (
        LogisticRegression(C=1 / lam, fit_intercept=False, tol=1e-10, max_iter=1000)
        .fit(X, Y)
        .coef_[0]
    )
    assert np.abs(grad(w)).max() < 1e-4
    assert r.minimize_lbfgs(fun, np.zeros(10), grad).x == pytest.approx(w, abs=2e-3)


@pytest.mark.parametrize("nu", [0.013, 0.21, 0.77])
def test_qp_is_scikit_learns_and_meets_kkt(nu):
    data = datasets.fading_mean(90)
    (w, xi, rho), alpha, cap = r.solve_primal(data, nu), r.solve_dual(data, nu), 1 / (90 * nu)
    model = OneClassSVM(kernel="linear", nu=nu, tol=1e-9).fit(data)
    assert w == pytest.approx(model.coef_[0] * cap, abs=1e-4)
    assert rho == pytest.approx(model.offset_[0] * cap, abs=1e-3)
    assert alpha.sum() == pytest.approx(1) and alpha.min() > -1e-9 and alpha.max() < cap + 1e-9
    assert np.abs(alpha * (data @ w - rho + xi)).max() < 1e-7
    assert np.abs((cap - alpha) * xi).max() < 1e-7

    P, q, G, h = r.primal_qp(data, nu)
    x = np.concatenate([w, xi, [rho]])
    assert (G @ x <= h + 1e-12).all()
    assert x @ P @ x / 2 + q @ x == pytest.approx(-w @ w / 2, abs=1e-6)  # No duality gap.


@pytest.mark.parametrize("p", [1.5, 2, 4])
def test_closed_form_at_nu_one(p):
    data, q = datasets.fading_mean(), p / (p - 1)
    mean = data.mean(0)
    size = np.linalg.norm(mean, q)
    w = size ** (2 - q) * np.sign(mean) * np.abs(mean) ** (q - 1)
    params = np.append((data @ w).max() + 1, w)
    assert r.lp_ocsvm_objective(params, data, p, 1.0, 2) == pytest.approx(-(size**2) / 2)
    assert r.lp_ocsvm_subgradient(params, data, p, 1.0, 2) == pytest.approx(0, abs=1e-12)


@seeded
@given(vectors, vectors, norms)
def test_norm_subgradient_inequality(w, z, p):
    assert r.lp_norm(w, p) == pytest.approx(np.linalg.norm(w, p))
    assert r.lp_norm(z, p) >= r.lp_norm(w, p) + r.lp_norm_subgradient(w, p) @ (z - w) - 1e-9


@seeded
@given(vectors, vectors, norms, st.sampled_from([1, 2]), st.sampled_from([0.1, 0.5, 1.0]))
def test_svm_subgradient_inequality(x, z, p, power, nu):
    rest = np.array([[1.0, 0, 2], [-1, 1, 0], [0.5, 0.5, 1], [0, 0, 0]]), p, nu, power
    plane = r.lp_ocsvm_objective(x, *rest) + r.lp_ocsvm_subgradient(x, *rest) @ (z - x)
    assert r.lp_ocsvm_objective(z, *rest) >= plane - 1e-9


@seeded
@given(vectors, st.floats(-2, 2), st.floats(0.01, 3))
def test_huber_is_within_a_quarter_epsilon_of_the_hinge(x, delta, epsilon):
    excess = r.huber_loss(x, delta, epsilon) - np.maximum(x - delta, 0)
    assert (excess >= -1e-12).all() and (excess <= epsilon / 4 + 1e-12).all()


def test_smooth_derivatives_match_finite_differences():
    args = np.random.default_rng(0).normal(scale=0.3, size=11), X, 0.3, 0.2, 0.7
    assert check_grad(r.smooth_ocsvm_objective, r.smooth_ocsvm_gradient, *args) < 1e-5
    assert check_grad(r.smooth_ocsvm_gradient, r.smooth_ocsvm_hessian, *args) < 1e-5
