"""Checks of subgradient descent, and of picking the best point from its path."""

from collections.abc import Sequence

import numpy as np

from course_utils.checks.probes import (
    Exercise,
    Function,
    Probe,
    formula,
    rule,
    shaped,
)
from course_utils.guard import Setback
from course_utils.lessons.descent import paths


def _constant(f: Function, grad: Function, x0: np.ndarray, max_iter: int, tol: float) -> np.ndarray:
    return f(grad, x0, 0.125, "constant", max_iter)


def _rule_steps(name: str, which: slice) -> Function:
    return lambda f: paths.steps(
        f(paths.bowl_gradient(paths.CURVATURE), paths.START, 0.25, name, 4), 4
    )[which]


def _stops_at_zero(f: Function) -> str | None:
    for name in ("constant", "length", "diminishing"):
        path = f(formula("lambda x: 1.0 * (x > 0)"), np.array([0.25]), 0.5, name, 9)
        if len(path) != 2:
            return (
                f'under the rule "{name}" the path {"goes on after" if len(path) > 2 else "lacks"} '
                "the point whose subgradient is zero. That point should be its last row, once."
            )
        if len(f(formula("lambda x: np.array([0.0, 1.0, -1.0])"), np.ones(3), 0.5, name, 3)) != 4:
            return "it stops at a subgradient of which only an entry, or the sum, is zero."
        if len(f(formula("lambda x: np.array([-1e-10, 0.0])"), np.ones(2), 0.5, name, 3)) != 4:
            return "it stops at a subgradient that is tiny and nowhere positive, but not zero."
    return None


# The values of a path's rows, by what is special about them.
_VALUES: dict[str, list[float]] = {
    "": [5, 1.75, 4, 1.25, 6, 2],
    "the first row is the best": [1, 4, 3],
    "the last row is the best": [4, 3, 1],
    "values are negative": [-1, -7, 0.5, -2],
    "values are huge": [2e9, 3e9, 1e9, 4e9],
}
# The row that a wrong answer may pick, given the values.
_HABITS: dict[str, Function] = {
    "the row with the highest value": np.argmax,
    "the last row, even where an earlier one is lower": lambda values: len(values) - 1,
    "the first row, even where a later one is lower": lambda values: 0,
    "the first row unless some value is negative": lambda v: np.argmin(v) if min(v) < 0 else 0,
    "the last row that is lower than the first": lambda v: max(
        (row for row, value in enumerate(v) if value < v[0]), default=0
    ),
    "the last row that is lower than the one before it": lambda v: max(
        np.flatnonzero(np.diff(v) < 0) + 1
    ),
    "the row before the first rise": lambda v: np.argmax(np.diff([*v, np.inf]) > 0),
}


def _picked(f: Function, values: Sequence[float]) -> int:
    path = np.column_stack([np.arange(len(values)), np.ones(len(values))])
    best = f(formula("lambda x: values[int(x[0])]", values=values), path)
    if not (is_it := (path == best).all(axis=1)).any():
        raise Setback("the result is not a row of the path.")
    return int(is_it.argmax())


def _lowest_row(f: Function) -> str | None:
    rows = {case: _picked(f, values) for case, values in _VALUES.items()}
    if not (wrong := [case for case, row in rows.items() if row != np.argmin(_VALUES[case])]):
        return None
    case, values = wrong[0], _VALUES[wrong[0]]
    _picked(f, values)  # The last call is the one shown.
    for words, habit in _HABITS.items():
        if all(row == habit(_VALUES[each]) for each, row in rows.items()):
            return f"on every path tried, it returns {words}."
    row, lowest = rows[case], np.argmin(values)
    which = {-1: "the row before the best", 1: "the row after the best"}
    how = f"a wrong row where {case}" if case else which.get(int(row - lowest), "a wrong row")
    return f"it returns {how}: for the values {values}, row {row} and not row {lowest}."


def _ties(f: Function) -> str | None:
    try:
        tied = f(formula("lambda x: abs(x[0])"), np.array([[3.0, 1], [-1, 2], [1, 0]]))
    except ValueError:
        return "it fails where two rows tie. Compare their values only, never the rows themselves."
    return None if tied.tolist() in ([-1, 2], [1, 0]) else "where two rows tie, it returns neither."


_FIRST_NORM = {"‖g‖₂": float(np.linalg.norm(paths.CURVATURE * paths.START)), "√2": 2**0.5}

EXERCISES = [
    Exercise(
        "subgradient_descent",
        shaped(lambda x0: (None, len(x0)), paths.PATH_HINT),
        [
            *paths.stepping(_constant, 'under the rule "constant", '),
            Probe(
                'under the rule "length" the step',
                _rule_steps("length", np.s_[:]),
                "Every step goes against the subgradient, and its Euclidean length is the rate "
                "given.",
                _FIRST_NORM,
            ),
            Probe(
                'under the rule "diminishing" the first step',
                _rule_steps("diminishing", np.s_[:1]),
                "At k = 0 its Euclidean length should be the rate.",
                _FIRST_NORM,
            ),
            Probe(
                'under the rule "diminishing", what follows the first step',
                _rule_steps("diminishing", np.s_[1:]),
                "Step k has the length rate / √(k + 1), for the rate given.",
            ),
            rule(_stops_at_zero),
        ],
        examples="""
        >>> subgradient_descent(lambda x: 2 * x, np.array([3.0, -1.0]), 0.1, "constant", 3)
        >>> subgradient_descent(lambda x: 2 * x, np.array([3.0, -4.0]), 0.3, "length", 3)
        >>> subgradient_descent(lambda x: 2 * x, np.array([3.0, -4.0]), 0.7, "diminishing", 4)
        >>> subgradient_descent(lambda x: 2.0 * (x > 0), np.array([0.6, -1.0]), 0.25, "length", 9)
        """,
    ),
    Exercise(
        "best_iterate",
        shaped(
            lambda fun, path: path.shape[1:],
            "Return one row: not its index or value, and not a matrix that holds it.",
        ),
        [rule(_lowest_row), rule(_ties)],
        examples="""
        >>> best_iterate(lambda x: x @ x, np.array([[3, 2], [0.5, -1], [2.5, 0], [-2, 1]]))
        >>> best_iterate(lambda x: x[0] - x[1], np.array([[1.0, 5.0], [0.0, 0.5], [4.0, 2.0]]))
        >>> best_iterate(lambda x: x @ x, np.array([[1.0, 5.0], [6.0, 2.0], [2.0, 1.5]]))
        """,
    ),
]
