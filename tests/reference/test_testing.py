"""The hidden tests' assertions: lenient about form, strict about numbers."""

import numpy as np
import pytest
from cvxopt import matrix

from course_utils import datasets, reference
from course_utils.checks.callbacks import formula
from course_utils.reference import testing

VECTOR, PATH = np.array([1.0, -2.0, 3.0]), np.arange(6.0).reshape(3, 2)
FIRST = formula("lambda x: x[0]")


@pytest.mark.parametrize(
    ("found", "expected"),
    [
        (np.array([2.5]), 2.5),
        (np.array([[2.5]]), 2.5),
        (2.5, np.array([2.5])),
        (VECTOR[:, None], VECTOR),
        (VECTOR[None], VECTOR),
        (tuple(VECTOR), VECTOR),
        (matrix(VECTOR), VECTOR),
        (VECTOR.astype(int), VECTOR),
        (list(PATH), PATH),
        (PATH[..., None], PATH),
        (PATH.T, PATH),
    ],
)
def test_a_slip_of_form_passes(found, expected):
    testing.assert_close(found, expected)
    with pytest.raises(AssertionError, match="off by"):
        testing.assert_close(found, expected + 0.01)


@pytest.mark.parametrize(
    ("found", "expected"),
    [
        (VECTOR + 1j, VECTOR),
        (VECTOR + 0j, VECTOR),
        ([complex(v) for v in VECTOR], VECTOR),
        (VECTOR.astype(str), VECTOR),
        ([str(v) for v in VECTOR], VECTOR),
        ("2.5", 2.5),
        (None, 0.0),
        (1.0, np.ones(3)),
        (np.tile(VECTOR, (3, 1)), VECTOR),
        (PATH.reshape(2, 3), PATH),
        (PATH[1:].T, PATH[1:]),
        (np.full(3, np.nan), VECTOR),
    ],
)
def test_other_things_than_the_right_real_numbers_fail(found, expected):
    with pytest.raises(AssertionError):
        testing.assert_close(found, expected)


def test_a_solution_in_columns_is_optimal_and_a_complex_one_is_not():
    X = datasets.cloud()[:9]
    w, xi, rho = reference.solve_primal(X, 0.3)
    testing.assert_optimal_primal(w[:, None], xi[:, None], np.array([rho]), X, 0.3)
    with pytest.raises(AssertionError, match="not real"):
        testing.assert_optimal_primal(w + 1j, xi, rho, X, 0.3)


def test_a_kept_result_belongs_to_its_own_arguments():
    def descent(grad, x0, alpha, steps):
        return reference.gradient_descent(lambda x: 2 * x, x0, alpha, steps)

    solvers, curvature = (descent, reference.gradient_descent), np.full(3, 2.0)
    grad = formula("lambda x: c * x", c=curvature)
    for x0, alpha in [(VECTOR, 0.1), (VECTOR, 0.1), (VECTOR, 0.2), (-VECTOR, 0.2)]:
        testing.assert_agrees(*solvers, grad, x0, alpha, 3)
    curvature += 1
    for other in [grad, formula("lambda x: c + x", c=np.full(3, 2.0)), lambda x: 3 * x]:
        with pytest.raises(AssertionError, match="off by"):
            testing.assert_agrees(*solvers, other, VECTOR, 0.1, 3)


def test_a_kept_result_outlives_a_change_to_its_argument():
    for _ in range(2):
        path = PATH.copy()
        testing.assert_agrees(lambda f, p: p[0], reference.best_iterate, FIRST, path)
        path[0] = 99


def test_an_authors_own_reference_is_called_each_time():
    calls = []
    for _ in range(2):
        testing.assert_agrees(abs, lambda x: calls.append(x) or 1.5, -1.5)
    assert calls == [-1.5, -1.5]
