"""Checks for notebook 1."""

import functools
import inspect

import numpy as np

from course_utils.checks.probes import (
    LIKE_FIRST,
    NUMBER,
    Exercise,
    Function,
    Probe,
    Rule,
    finite,
    formula,
    given,
    limited,
    rule,
    shaped,
)
from course_utils.lessons.descent import paths

X = np.array(
    [[1, 2, 0], [-1, 0.5, 1], [0, -1, 2], [2, 1, -1], [0.25, 0.75, 1.75], [1, -2, 1], [3, 0, 1]]
)
Y = np.array([1.0, -1, 1, -1, -1, 1, 1])
WEIGHTS = np.array([[0.5, -0.3, 0.8], [-1.1, 0.4, 0.3]])


def _logistic(name: str, returns: Function, of: str, penalty_ask: str, loss_ask: str) -> Exercise:
    def loss(f: Function, scale: float = 1.0) -> np.ndarray:
        return np.array([f(scale * w, X, Y, 0.0) for w in WEIGHTS])

    def penalty(f: Function, lam: float) -> np.ndarray:
        return np.array([finite(f(w, X, Y, lam)) - finite(f(w, X, Y, 0.0)) for w in WEIGHTS])

    factors = {"n": len(X), "log(2)": np.log(2), "log(10)": np.log(10)}
    probes = [
        Probe(
            f"{of}the penalty, taken as what lam = 1 adds to lam = 0,",
            lambda f: penalty(f, 1.0),
            penalty_ask,
            factors,
        ),
        Probe(
            f"when lam goes from 1 to 3, {of}the penalty",
            lambda f: penalty(f, 3.0),
            "How does λ enter the formula?",
            {"lam": 3},
        ),
        Probe(f"{of}the loss term, which is all that is left at lam = 0,", loss, loss_ask, factors),
        Probe(
            "for margins between 5 and 20, where each sample adds very little, the result",
            lambda f: f(np.ones(1), np.array([[6.0], [11.0], [16.0]]), np.ones(3), 0.0),
            "It must be accurate there too, so a cut-off or an approximation shows.",
        ),
        Probe(
            "for margins in the thousands, the result",
            lambda f: np.append(loss(f, 400), loss(f, 3000)),
            "It must stay accurate for huge margins of both signs, although exp overflows "
            "beyond 709 and is 0 below −745.",
        ),
        Probe(
            "where one margin is far larger than the others, the result",
            lambda f: f(WEIGHTS[1], X * np.append(-300, np.ones(len(X) - 1))[:, None], Y, 0.0),
            "No sample may affect the term of another, as by a shared shift, a shared `if`, "
            "or an integer 0 from which np.vectorize takes its type.",
        ),
        Probe(
            "at w = 0, where every margin is exactly zero, the result",
            lambda f: loss(f, 0.0),
            "The formula holds there too.",
        ),
    ]
    slips = {
        "the margins have the wrong sign: a sample on the right side is treated as one on the "
        "wrong side.": given(y=np.negative),
        "every label meets every sample. A column (n, 1) times a vector (n,) broadcasts to "
        "(n, n).": given(X=lambda X: np.tile(X, (len(X), 1)), y=lambda y: np.repeat(y, len(y))),
        "the labels have no effect. A margin is y times the inner product.": given(y=np.abs),
        "every entry gets the same loss term. Does a sum run over the features as well as over "
        "the samples?": lambda right, call: (
            right(**call) - (loss := right(**call | {"lam": 0.0})) + np.sum(loss)
        ),
    }
    return Exercise(
        name,
        returns,
        probes,
        slips,
        examples=f"""
        >>> X = np.array([[1.0, 2.0], [-1.0, 0.5], [0.5, -1.5]])
        >>> y = np.array([1.0, -1.0, 1.0])
        >>> {name}(np.array([0.5, -0.25]), X, y, 0.3)
        >>> {name}(np.array([-1.5, 0.75]), X, y, 2.5)
        >>> {name}(np.array([-900.0, 400.0]), X, y, 0.001)
        """,
    )


def _parabola(curvature: np.ndarray | float) -> Function:
    ask = (
        "The search ends at the first step that meets the condition, and both sides of "
        "that use the step being tried."
    )
    return limited(formula("lambda x: np.sum(c * x**2) / 2", c=curvature), ask, name="fun")


def _search(f: Function, x: list[float], alpha: float, gamma: float, c: float = 1.0) -> float:
    return f(_parabola(c), np.array(x), c * np.array(x), alpha / c, gamma)


def _trial_steps(f: Function) -> str | None:
    trials = []
    parabola = _parabola(1.0)

    @functools.wraps(parabola)
    def fun(x: np.ndarray) -> float:
        trials.append(float(np.ravel(x)[0]))
        return parabola(x)

    step = f(fun, np.ones(1), np.ones(1), 11.0, 1e-4)
    if max(trials, default=1) > 1:
        return "it tries a point that lies uphill. Which way from x does a step go?"
    if not step > 0 or not np.isclose(np.log2(11 / step), round(np.log2(11 / step))):
        return (
            "the result is none of alpha, alpha/2, alpha/4, ... Return a step size, found by "
            "halving."
        )
    return None


_ARMIJO: list[Probe | Rule] = [
    rule(_trial_steps),
    Probe(
        "where one halving is enough, the step",
        lambda f: [_search(f, [1.0], alpha, 1e-4) for alpha in (2.5, 3.5)],
        "Return the first step that meets the condition, which asks for a drop of gamma · "
        "a · ‖g‖².",
    ),
    Probe(
        "where alpha itself meets the condition, the step",
        lambda f: [_search(f, [1.0], alpha, 1e-4) for alpha in (0.3, 1.5)],
        "alpha is the first candidate, and the first that meets the condition is returned.",
    ),
    Probe(
        "where several halvings are needed, the step",
        lambda f: [_search(f, [1.0], alpha, 1e-4) for alpha in (11.0, 50.0)],
        "Each candidate is half of the last, and is tried from the same x, until one "
        "meets the condition.",
    ),
    Probe(
        "for a large gamma, where the size of the required drop matters, the step",
        lambda f: [
            _search(f, [0.5], a, gamma, 2.0) for a in (1.0, 1.45) for gamma in (0.3, 0.6, 0.85)
        ],
        "At x − a·g, fun must have dropped by gamma · a · ‖g‖², for the a being tried.",
    ),
    Probe(
        "for gradients with several entries and ‖g‖ ≠ 1, the step",
        lambda f: [
            _search(f, x, alpha, 0.45, 2.0)
            for x, alpha in [([3.0, -4.0], 1.3), ([9.0, 9.0, -9.0], 1.9), ([0.6, 0.6], 1.9)]
        ],
        "g enters twice: as it is in the trial point, and by the square of its Euclidean "
        "norm in the drop.",
    ),
    Probe(
        "where the condition holds with equality, the step",
        lambda f: _search(f, [1.0], 2.0, 0.5),
        "The condition has <=, so equality meets it.",
    ),
    Probe(
        "where 30 halvings are needed, the step",
        lambda f: f(_parabola(2.0**30), np.ones(1), np.full(1, 2.0**30), 1.5, 1e-4),
        "Only the condition may end the search, however many passes it takes and however "
        "small the step gets.",
        atol=0,
    ),
]


def _fixed(f: Function, grad: Function, x0: np.ndarray, max_iter: int, tol: float) -> np.ndarray:
    return f(grad, x0, 0.125, max_iter, tol)


def _searched(f: Function, grad: Function, x0: np.ndarray, max_iter: int, tol: float) -> np.ndarray:
    # On these bowls the first trial is always accepted, so the solver is plain gradient descent.
    # Calls of fun must not count as calls of the gradient, which would then be named for them.
    fun = formula("lambda x: x @ grad(x) / 2", grad=inspect.unwrap(grad))
    fun = limited(fun, "Does each search end, and does max_iter end the run?", name="fun")
    return f(fun, grad, x0, 0.125, 1e-4, max_iter, tol)


def _step_sizes(f: Function, x0: list[float], alpha: float, gamma: float, count: int) -> np.ndarray:
    curvature = np.array([8.0, 0.5])
    fun, grad = _parabola(curvature), paths.bowl_gradient(curvature)
    path = f(fun, grad, np.array(x0), alpha, gamma, count, 1e-6)
    return -paths.steps(path, count)[:, 1] / (curvature[1] * path[:count, 1])


_BACKTRACKING = [
    Probe(
        "where alpha is too long, the first step size",
        lambda f: [_step_sizes(f, [1.0, 1.0], alpha, 1e-4, 1) for alpha in (1.0, 3.0)],
        "The step is taken with the size that the line search finds: the first of alpha, "
        "alpha/2, ... to meet the Armijo condition.",
    ),
    Probe(
        "for a large gamma, the first step size",
        lambda f: [_step_sizes(f, [1.0, 1.0], 1.0, gamma, 1) for gamma in (0.6, 0.9)],
        "The search asks for a drop of gamma · a · ‖g‖², with this call's gamma.",
    ),
    Probe(
        "after the first step, the step size",
        lambda f: [_step_sizes(f, x0, 1.0, 0.1, 4)[1:] for x0 in ([1.0, 1.0], [0.001, 1.0])],
        "Every step has a search of its own, at its own point, from the size last accepted.",
    ),
]

EXERCISES = [
    _logistic(
        "logistic_objective",
        NUMBER,
        "",
        "It is λ times half of the squared norm of w, added once, and λ scales nothing else.",
        "It is the plain sum of log(1 + exp(−margin)), and each margin has its own label.",
    ),
    _logistic(
        "logistic_gradient",
        LIKE_FIRST,
        "the gradient of ",
        "It is the gradient of λ/2 ‖w‖², added once, and λ scales nothing else.",
        "It is a plain sum over the samples. Follow one through the formula, with its "
        "signs and its label, which appears twice.",
    ),
    Exercise(
        "gradient_descent",
        shaped(lambda x0: (None, len(x0)), paths.PATH_HINT),
        paths.stepping(_fixed) + paths.stopping(_fixed),
        examples="""
        >>> gradient_descent(lambda x: 2 * x, np.array([3.0, -1.0]), 0.1, 3)
        >>> gradient_descent(lambda x: 3 * x, np.array([-4.0, 3.5, 1.0]), 0.2, 20, 0.8)
        >>> gradient_descent(lambda x: x - 1, np.array([1.0, 1.1]), 0.3, 5, 0.5)
        >>> gradient_descent(lambda x: x, np.array([0.125, -2.0]), 0.5, 9, 0.25)
        >>> gradient_descent(lambda x: x, np.array([1.0]), 0.1, 20, 0.7)
        """,
    ),
    Exercise(
        "armijo_step",
        shaped(lambda: (), "Return the step size, not the new point."),
        _ARMIJO,
        examples="""
        >>> armijo_step(lambda x: x @ x, np.array([1.0]), np.array([2.0]), 0.3, 0.1)
        >>> armijo_step(lambda x: x @ x, np.array([1.0]), np.array([2.0]), 1.0, 0.5)
        >>> armijo_step(lambda x: x @ x, np.array([3.0, -4.0]), np.array([6.0, -8.0]), 7.0, 0.7)
        >>> armijo_step(lambda x: x @ x, np.array([0.1, 0.2]), np.array([0.2, 0.4]), 2.5, 0.001)
        >>> armijo_step(lambda x: x @ x, np.array([0.1, 0.2]), np.array([0.2, 0.4]), 1.4, 0.4)
        """,
    ),
    Exercise(
        "backtracking_descent",
        shaped(lambda x0: (None, len(x0)), paths.PATH_HINT),
        paths.stepping(_searched, "where each search should accept alpha at once, ")
        + _BACKTRACKING
        + paths.stopping(_searched),
        examples="""
        >>> fun = lambda x: 4 * x[0] ** 2 + x[1] ** 2 / 4
        >>> grad = lambda x: np.array([8 * x[0], x[1] / 2])
        >>> backtracking_descent(fun, grad, np.array([1.0, 2.0]), 0.7, 0.3, 4)
        >>> backtracking_descent(fun, grad, np.array([0.01, -3.0]), 3.0, 0.6, 4)
        >>> backtracking_descent(fun, grad, np.array([-2.0, 0.5]), 0.1, 0.01, 20, 0.22)
        """,
    ),
]
