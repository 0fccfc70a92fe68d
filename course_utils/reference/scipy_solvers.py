"""What SciPy's solvers need of the smooth one-class SVM, and the detector's scores."""

import numpy as np
from scipy.optimize import OptimizeResult, minimize

from course_utils.reference.descent import Gradient, Objective
from course_utils.reference.smooth_svm import _score_matrix


def minimize_lbfgs(fun: Objective, x0: np.ndarray, grad: Gradient | None = None) -> OptimizeResult:
    # `tol` sets both tolerances, so the one on f is put back to SciPy's default.
    options = {"ftol": 1e7 * np.finfo(float).eps}
    return minimize(fun, x0, method="L-BFGS-B", jac=grad, tol=1e-6, options=options)


def smooth_ocsvm_hessian(
    params: np.ndarray, X: np.ndarray, nu: float, delta: float = 0.0, epsilon: float = 0.5
) -> np.ndarray:
    A = _score_matrix(X)
    curved = A[np.abs(A @ params - delta) < epsilon]
    return np.diag([0.0] + [1.0] * X.shape[1]) + curved.T @ curved / (2 * epsilon * len(X) * nu)


def anomaly_scores(params: np.ndarray, X: np.ndarray) -> np.ndarray:
    return _score_matrix(X) @ params
