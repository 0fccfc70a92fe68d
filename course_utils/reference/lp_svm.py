"""The one-class SVM with a p-norm. Powers are taken in logarithms, so none overflows."""

import numpy as np

from course_utils.reference.descent import Gradient, Objective, _descend
from course_utils.reference.smooth_svm import _score_matrix, hinge_loss


def lp_norm(w: np.ndarray, p: float) -> float:
    sizes = np.abs(np.asarray(w, dtype=float))
    return float(np.exp(np.logaddexp.reduce(p * np.log(sizes[sizes > 0])) / p))


def lp_norm_subgradient(w: np.ndarray, p: float) -> np.ndarray:
    return np.sign(w) * (np.abs(w) / (lp_norm(w, p) or 1.0)) ** (p - 1)


def lp_ocsvm_objective(
    params: np.ndarray, X: np.ndarray, p: float, nu: float, power: int = 1
) -> float:
    loss = hinge_loss(_score_matrix(X) @ params).mean() / nu
    return float(lp_norm(params[1:], p) ** power / power - params[0] + loss)


def lp_ocsvm_subgradient(
    params: np.ndarray, X: np.ndarray, p: float, nu: float, power: int = 1
) -> np.ndarray:
    w = params[1:]
    weights = (_score_matrix(X) @ params > 0) / (len(X) * nu)
    pull = lp_norm(w, p) ** (power - 1) * lp_norm_subgradient(w, p)
    return np.append(weights.sum() - 1, pull - weights @ X)


def subgradient_descent(
    subgrad: Gradient, x0: np.ndarray, rate: float, rule: str = "constant", max_iter: int = 1000
) -> np.ndarray:
    rules = {
        "constant": lambda k, x, g: rate,
        "length": lambda k, x, g: rate / np.sqrt(g @ g),
        "diminishing": lambda k, x, g: rate / np.sqrt((k + 1) * (g @ g)),
    }
    # Only zero is below the smallest positive float.
    return _descend(subgrad, x0, rules[rule], max_iter, tol=np.nextafter(0, 1))


def best_iterate(fun: Objective, path: np.ndarray) -> np.ndarray:
    return np.array(min(path, key=fun))
