"""Assertions that the hidden tests share. Each accepts every answer that meets its contract.

They judge the numbers, and leave their form to the visible check, so that a slip of form costs
that one part: a list for an array, an axis of length one too many or too few, a transpose.
"""

import copy
from collections.abc import Callable, Hashable
from typing import Any

import numpy as np

from course_utils.checks.callbacks import recipes
from course_utils.guard import Setback, on_copies
from course_utils.lessons.levels import Challenge
from course_utils.reference.qp import solve_dual

# CVXOPT stops at a relative gap of 1e-6 by default. This leaves it a margin of a hundred.
_SOLVER_TOLERANCE = 1e-4
_KEPT_RESULTS, _KEPT_ENTRIES = 2000, 5000  # How many results are kept, and from arrays how large.

_kept: dict[Hashable, Any] = {}


def _key(value: Any) -> Hashable:
    """Return what decides a value's effect on a result. A TypeError says that this is not known."""
    if type(value) is np.ndarray and value.dtype.kind in "biuf" and value.size <= _KEPT_ENTRIES:
        return value.dtype, value.shape, value.tobytes()
    if isinstance(value, int | float | str | np.ufunc):
        return repr(value)
    if callable(value) and value in recipes:
        maker, args, kwargs = recipes[value]
        return maker, *kwargs, *map(_key, [*args, *kwargs.values()])
    if str(getattr(value, "__module__", "")).startswith(f"{__package__}."):
        return value
    raise TypeError


def _once(function: Callable[..., Any], *args: Any) -> Any:
    """Return `function(*args)`. A class is tested on the same problems, so ours are solved once."""
    try:
        key = tuple(map(_key, (function, *args)))
    except TypeError:
        key = None
    if key in _kept:
        return _kept[key]
    result = function(*args)
    if key and len(_kept) < _KEPT_RESULTS:
        _kept[key] = copy.deepcopy(result)  # It may be a view of an argument.
    return result


def _copies(args: tuple[Any, ...]) -> list[Any]:
    return [arg.copy() if isinstance(arg, np.ndarray) else arg for arg in args]


def as_floats(value: Any, shape: tuple[int, ...]) -> np.ndarray:
    """Return real numbers as an array of `shape`, whatever slip of form they came with."""
    array = np.asarray(value)
    assert array.dtype.kind in "biuf", "not real numbers"
    lengths = tuple(length for length in shape if length != 1)
    array = array.squeeze()
    if array.ndim == 2 and array.shape != lengths:
        array = array.T
    assert array.shape == lengths, f"shape {np.shape(value)} instead of {shape}"
    return array.astype(float).reshape(shape)


def assert_close(found: Any, expected: Any, atol: float = 1e-9) -> None:
    """Require the same numbers up to rounding, without broadcasting."""
    error = np.abs(as_floats(found, np.shape(expected)) - expected)
    assert np.all(error <= atol + 1e-8 * np.abs(expected)), f"off by up to {error.max():g}"


def assert_agrees(answer: Callable[..., Any], reference: Callable[..., Any], *args: Any) -> None:
    """Require the reference's result. The answer gets copies: `assert_unchanged` looks at that."""
    assert_close(answer(*_copies(args)), _once(reference, *args))


def assert_unchanged(answer: Callable[..., Any], *args: Any) -> None:
    """Require that a call leaves its array arguments as they were."""
    assert not on_copies(answer, *args)[1], "an argument was changed"


def assert_level(answer: Callable[..., Any], challenge: Challenge, level: int, seed: int) -> None:
    """Require that the answer solves every problem of a challenge's level, drawn from `seed`."""
    for problem in challenge.problems(level, seed):
        try:
            problem.judge(lambda *args, p=problem: as_floats(answer(*_copies(args)), p.shape))
        except Setback as setback:
            raise AssertionError(str(setback)) from None


def assert_subgradient(
    answer: Callable[..., Any], objective: Callable[..., float], x: np.ndarray, *args: Any
) -> None:
    """Require the subgradient inequality near x, along the axes and in random directions."""
    g = as_floats(answer(*_copies((x, *args))), x.shape)
    value, steps, values = _once(_around, objective, x, *args)
    assert np.all(values >= value + steps @ g - 1e-11), "not a subgradient"


def _around(objective: Callable[..., float], x: np.ndarray, *args: Any) -> tuple[Any, ...]:
    axes = np.eye(len(x))
    steps = 1e-4 * np.vstack([axes, -axes, np.random.default_rng(0).normal(size=(40, len(x)))])
    return objective(x, *args), steps, np.array([objective(x + step, *args) for step in steps])


def assert_same_rows(G: Any, h: Any, expected_G: np.ndarray, expected_h: np.ndarray) -> None:
    """Require the same inequalities Gx <= h, in any order and at any positive scale."""
    found = np.column_stack([as_floats(G, expected_G.shape), as_floats(h, expected_h.shape)])
    expected = np.column_stack([expected_G, expected_h])
    found, expected = (m / np.linalg.norm(m, axis=1, keepdims=True) for m in (found, expected))
    matches = np.abs(found[:, None] - expected).max(axis=2) < 1e-9
    assert matches.any(axis=0).all(), "a constraint is missing or wrong"


def _dual_minimum(X: np.ndarray, nu: float) -> float:
    return np.sum((X.T @ solve_dual(X, nu)) ** 2) / 2


def _assert_optimal(value: float, X: np.ndarray, nu: float) -> None:
    best = _once(_dual_minimum, X, nu)
    assert abs(value - best) <= _SOLVER_TOLERANCE * (0.1 + best), "not optimal"


def assert_optimal_primal(w: Any, xi: Any, rho: Any, X: np.ndarray, nu: float) -> None:
    """Require feasibility and the optimal value, which any optimal ρ attains."""
    n, d = X.shape
    w, xi, rho = as_floats(w, (d,)), as_floats(xi, (n,)), as_floats(rho, ())
    assert np.all(xi >= np.maximum(rho - X @ w, 0) - _SOLVER_TOLERANCE), "not feasible"
    _assert_optimal(-(w @ w / 2 - rho + xi.mean() / nu), X, nu)


def assert_optimal_dual(alpha: Any, X: np.ndarray, nu: float) -> None:
    """Require feasibility and the optimal value."""
    alpha = as_floats(alpha, (len(X),))
    violations = [-alpha.min(), alpha.max() - 1 / (len(X) * nu), abs(alpha.sum() - 1)]
    assert np.max(violations) <= _SOLVER_TOLERANCE, "not feasible"
    _assert_optimal(np.sum((X.T @ alpha) ** 2) / 2, X, nu)
