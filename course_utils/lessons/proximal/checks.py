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
            "small weights end near zero, but not exactly on it. This needs a formula, no solver."
        )
    return None


def _uses_prox(f: Function) -> str | None:
    if np.array_equal(*(f(_BOWL, prox, _START, 0.25, 1) for prox in (_NO_PENALTY, _SHRINK))):
        return "prox has no effect on the path. Do you call the one given, and keep its result?"
    return None


def _has_momentum(f: Function) -> str | None:
    path = f(_BOWL, _NO_PENALTY, _START, 0.25, 3)
    if np.allclose(path[-1], f(_BOWL, _NO_PENALTY, path[-2], 0.25, 1)[-1]):
        return (
            "the third step is the one that a fresh start would take: no momentum builds up. "
            "Is t⁺ carried on as t? Does the step start from y, and x⁺ − x use the old x?"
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
        "the gradient step is right, but with a penalty the first new point",
        lambda f: f(_BOWL, _SHRINK, _START, 0.25, 1)[1],
        "Does prox come after the gradient step, does it get alpha, and is its result stored?",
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
                "the distance that a large positive weight moves",
                lambda f: [w - f(np.array([0.0, w]), 0.25)[1] for w in (3.0, 5.0)],
                "For z > 0, what is the derivative of ½(z − v)² + t·z?",
                {"t": 0.25},
            ),
            Probe(
                "right for a large positive weight, but for a large negative one the result",
                lambda f: [f(np.array([0.0, w]), 0.25)[1] for w in (-3.0, -5.0)],
                "What is the slope of |z| for z < 0?",
            ),
            Probe(
                "for a weight smaller in size than t, the result",
                lambda f: [f(np.array([0.0, w]), 0.75)[1] for w in (0.5, -0.25, 0.0, -0.7)],
                "Is the best z positive there? Is it negative?",
            ),
            Probe(
                "for a weight of exactly ±t, the result",
                lambda f: [f(np.array([0.0, w]), 0.75)[1] for w in (0.75, -0.75)],
                "Does it belong to one of your cases?",
            ),
            Probe(
                "right for one weight, but for several the result",
                lambda f: f(np.array([0.0, 3.0, -0.5, -2.0, 0.8]), 0.75)[1:],
                "Each entry has a problem of its own.",
            ),
            Probe(
                "the weights are right, but ρ",
                lambda f: [f(np.array([rho, 2.0]), 0.75)[0] for rho in (3.0, -0.5)],
                "Which entries does the penalty cover?",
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
                "the first step is right, but what follows",
                lambda f: f(_BOWL, _SHRINK, _START, 0.25, 3)[2:],
                "Does each step start from what prox returned, with a new gradient?",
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
                "the first step is right, but the point after two steps",
                _fista(2, False),
                "With t = 1, the first momentum is 0. Does the path hold x, and not y? "
                "And is it the old t above the fraction bar?",
            ),
            Probe(
                "two steps are right, but the point after three, the first that momentum moves,",
                _fista(3, False),
                "Check t⁺ and the new y. Does x⁺ − x still use the old x? "
                "Do both the step and its gradient start from y?",
            ),
            Probe(
                "three steps are right, but without restarts the point after six",
                _fista(6, False),
                "Are x, y and t all carried on, and is t left alone when restart is false?",
            ),
            Probe(
                "right without restarts, but with them the point after six steps",
                _fista(6, True),
                "Test with the y that the step started from. Then set t to 1 before you compute "
                "t⁺ and y, and keep x⁺.",
            ),
            Probe(
                "restarts are right without a penalty, but with one the point after six steps",
                _fista(6, True, _SHRINK),
                "The test uses y − x⁺, which then is no multiple of the gradient.",
            ),
            Probe(
                "six steps are right, but with restarts a longer run in three dimensions",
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
                "right for a positive feature, but for a negative one the result",
                lambda f: [f(np.array([[x]])) for x in (-3.0, -0.5)],
                "A weight can leave zero in either direction.",
            ),
            Probe(
                "right for one feature, but for one sample with several the result",
                lambda f: [f(np.array([row])) for row in ([3.0, 4.0, 0.5], [2.0, -7.0])],
                "Each weight has a condition of its own. What is the least λ that meets them all?",
            ),
            Probe(
                "right for one sample, but for several positive ones the result",
                lambda f: [f(np.array([[x], [2.0], [7.0]])) for x in (1.5, 9.0)],
                "How much does each sample add to the slope of F?",
                {"n": 3},
            ),
            Probe(
                "right for samples of one sign, but for samples of both signs the result",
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
