"""Checks for notebook 6."""

import numpy as np

from course_utils.checks.probes import (
    LIKE_FIRST,
    Exercise,
    Function,
    Probe,
    Rule,
    formula,
    given,
    rule,
    shaped,
)
from course_utils.lessons.proximal import fixed_steps
from course_utils.lessons.proximal.fixed_steps import PATH, SLOPE

_START = np.array([4.0, -5.0])
_BOWL = formula("lambda x: np.array([2.5, 3.0]) * (x - [1.0, -2.0])")
_VALLEY = formula("lambda x: np.array([0.1, 1.0, 3.0]) * x")
_NO_PENALTY = formula("lambda v, alpha: v + 0.0")
_SHRINK = formula("lambda v, alpha: v / (1 + 3 * alpha)")


def _exact_zeros(f: Function) -> str | None:
    small = f(np.array([0.0, 0.3, -0.1]), 0.7)[1:]
    if 0 < np.abs(small).max() < 1e-3:
        return (
            "small weights end near zero, where the minimizer's are exactly zero. A formula "
            "can get there, and a solver cannot."
        )
    return None


def _uses_prox(f: Function) -> str | None:
    if np.array_equal(*(f(_BOWL, prox, _START, 0.25, 1) for prox in (_NO_PENALTY, _SHRINK))):
        return "prox has no effect on the first new point, which should be what prox returns."
    return None


def _has_momentum(f: Function) -> str | None:
    path = f(_BOWL, _NO_PENALTY, _START, 0.25, 3)
    if np.allclose(path[-1], f(_BOWL, _NO_PENALTY, path[-2], 0.25, 1)[-1]):
        return (
            "the third step has no momentum: a fresh start would take the same. t starts at 1 "
            "and is carried on, y is x⁺ plus a multiple of x⁺ − x with the old x, and each "
            "step starts from y."
        )
    return None


_FIRST_STEP: list[Probe | Rule] = [
    *fixed_steps.layout(lambda f, x0, steps: f(SLOPE, _NO_PENALTY, x0, 0.25, steps)),
    rule(_uses_prox),
    Probe(
        "with a prox that changes nothing, the first step",
        lambda f: np.diff(f(_BOWL, _NO_PENALTY, _START, 0.25, 1), axis=0),
        "It should then be a step of gradient descent.",
        {"alpha": 0.25},
    ),
    Probe(
        "with a penalty, the first new point",
        lambda f: f(_BOWL, _SHRINK, _START, 0.25, 1)[1],
        "prox is called once, after the gradient step and with alpha, and its result is "
        "the new point.",
    ),
]
_UNIT_PROX = {
    "it acts as if prox were given 1 in place of alpha. The penalty's weight in the step is the "
    "step size.": given(prox=lambda prox: lambda v, alpha: prox(v, 1.0)),
}
_PROBLEM = """
>>> grad = lambda x: np.array([1.5, 2.0, 0.75]) * (x - [2.0, -3.0, 0.5])
>>> prox = lambda v, alpha: v / (1 + 0.5 * alpha)
>>> box = lambda v, alpha: np.clip(v, -2.5, 2.5)
"""


def _fista(steps: int, restart: bool, prox: Function = _NO_PENALTY) -> Function:
    return lambda f: f(_BOWL, prox, _START, 0.25, steps, restart)[-1]


EXERCISES = [
    Exercise(
        "prox_l1",
        LIKE_FIRST,
        [
            rule(_exact_zeros),
            Probe(
                "the distance that a large positive weight in params[1] moves",
                lambda f: [w - f(np.array([0.0, w, 0.0]), 0.25)[1] for w in (3.0, 5.0)],
                "For z > 0, what is the derivative of ½(z − v)² + t·z?",
                {"t": 0.25},
            ),
            Probe(
                "for a large negative weight, the result",
                lambda f: [f(np.array([0.0, w, 0.0]), 0.25)[1] for w in (-3.0, -5.0)],
                "What is the slope of |z| for z < 0?",
            ),
            Probe(
                "for a weight smaller in size than t, the result",
                lambda f: [f(np.array([0.0, w, 0.0]), 0.75)[1] for w in (0.5, -0.25, 0.0, -0.7)],
                "Is the best z positive there? Is it negative?",
            ),
            Probe(
                "for a weight of exactly ±t, the result",
                lambda f: [f(np.array([0.0, w, 0.0]), 0.75)[1] for w in (0.75, -0.75)],
                "Does it belong to one of your cases?",
            ),
            Probe(
                "for a weight a little larger in size than t, the result",
                lambda f: [f(np.array([0.0, w, 0.0]), 0.75)[1] for w in (1.0, -1.25)],
                "The cases are told apart by the weight as it was given, before it moves.",
            ),
            Probe(
                "the entry for ρ, which comes first,",
                lambda f: [f(np.array([rho, 2.0]), 0.75)[0] for rho in (3.0, -0.5)],
                "Which entries does the penalty cover, and what is best for one that it does not?",
            ),
            Probe(
                "for several weights that are not zero, the result",
                lambda f: f(np.array([0.0, 3.0, -0.5, -2.0, 0.8]), 0.75)[1:],
                "Each weight, from params[1] to the last, has a problem of its own.",
            ),
        ],
        examples="""
        >>> prox_l1(np.array([2.0, -3.0, 0.5]), 0.75)
        >>> prox_l1(np.array([-0.25, 4.0, -1.5, 2.5, -0.125]), 2.25)
        >>> prox_l1(np.array([0.5, 3e-6, -1e-6]), 2e-6)
        """,
    ),
    Exercise(
        "proximal_gradient",
        PATH,
        [
            *_FIRST_STEP,
            Probe(
                "what follows the first step",
                lambda f: f(_BOWL, _SHRINK, _START, 0.25, 3)[2:],
                "Each step starts from what prox returned, with the gradient there and the same "
                "alpha.",
            ),
        ],
        _UNIT_PROX,
        _PROBLEM
        + """
>>> proximal_gradient(grad, prox, np.array([4.0, 1.5, -2.0]), 0.4, 2)
>>> proximal_gradient(grad, box, np.array([-4.0, 0.5, 3.0]), 0.3, 2)
""",
    ),
    Exercise(
        "fista",
        PATH,
        [
            *_FIRST_STEP,
            rule(_has_momentum),
            Probe(
                "the point after two steps",
                _fista(2, False),
                "t starts at 1, so the first momentum (t − 1)/t⁺ is 0, and the second step is a "
                "plain one from the first new point. The path holds x, and not y.",
            ),
            Probe(
                "the point after three steps, the first that momentum moves,",
                _fista(3, False),
                "It rests on the formulas for t⁺ and y, on the old x in x⁺ − x, and on a step and "
                "a gradient that both start from y.",
            ),
            Probe(
                "with a penalty and no restarts, the point after six steps",
                _fista(6, False, _SHRINK),
                "In every step, x⁺ is what prox returns for alpha, and y is built from x⁺ and the "
                "last x. t is carried on, and left alone when restart is false.",
            ),
            Probe(
                "with restarts, the point after six steps",
                _fista(6, True),
                "The test is ⟨y − x⁺, x⁺ − x⟩ > 0, with the y and x from before the step. It only "
                "sets t to 1, before t⁺ and y are computed, and x⁺ is kept.",
            ),
            Probe(
                "with both restarts and a penalty, the point after six steps",
                _fista(6, True, _SHRINK),
                "The test uses y − x⁺, which then is no multiple of the gradient.",
            ),
            Probe(
                "with restarts, the end of a longer run in three dimensions",
                lambda f: f(_VALLEY, _SHRINK, np.array([4.0, 1.5, -2.0]), 0.25, 12, True)[-1],
                "The restart test is on one number, an inner product, and is made in every step.",
            ),
        ],
        _UNIT_PROX
        | {
            "it never restarts, even when restart is true.": given(restart=False),
            "it restarts even when restart is false.": given(restart=True),
        },
        _PROBLEM
        + """
>>> fista(grad, box, np.array([-4.0, 0.5, 3.0]), 0.3, 4)
>>> fista(grad, prox, np.array([4.0, 1.5, -2.0]), 0.45, 14, True)
""",
    ),
    Exercise(
        "lambda_max",
        shaped(lambda: (), "One λ has to serve all the weights."),
        [
            Probe(
                "for one sample with one positive feature, the result",
                lambda f: [f(np.array([[x]])) for x in (3.0, 0.5)],
                "At w = 0 and the best ρ, what is the slope of F in w?",
            ),
            Probe(
                "for one sample with one negative feature, the result",
                lambda f: [f(np.array([[x]])) for x in (-3.0, -0.5)],
                "A weight can leave zero in either direction.",
            ),
            Probe(
                "for one sample with several features, the result",
                lambda f: [f(np.array([row])) for row in ([3.0, 4.0, 0.5], [2.0, -7.0])],
                "Each weight has a condition of its own. What is the least λ that meets them all?",
            ),
            Probe(
                "for several samples with one positive feature, the result",
                lambda f: [f(np.array([[x], [2.0], [7.0]])) for x in (1.5, 9.0)],
                "How much does each sample add to the slope of F?",
                {"n": 3},
            ),
            Probe(
                "for samples of both signs, the result",
                lambda f: [f(np.array([[x], [2.0], [4.0]])) for x in (-3.0, -15.0)],
                "Samples on opposite sides of the origin pull a weight in opposite directions.",
            ),
        ],
        examples="""
        >>> lambda_max(np.array([[3.0, -0.5], [2.0, 4.0], [-0.5, 2.5]]))
        >>> lambda_max(np.array([[0.5, -6.0, 2.0], [3.5, -3.0, 2.5]]))
        """,
    ),
]
