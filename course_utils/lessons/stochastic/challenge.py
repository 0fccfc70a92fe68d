"""The check of notebook 7's challenge."""

import numpy as np

from course_utils.checks.probes import Exercise, Function, rule, shaped
from course_utils.lessons.stochastic.bowls import BOWLS, GOAL, Bowl


def _miss(bowl: Bowl, alphas: np.ndarray) -> str:
    """Say why these step sizes miss the goal on this bowl, if they do."""
    if not np.all(alphas >= 0) or np.isinf(alphas).any():
        return "a step size is negative, infinite or NaN. Look at the first and the last."
    left, noise = bowl.gap(alphas)
    if left + noise <= GOAL:
        return ""
    if not left + noise <= bowl.start and alphas.max() > 2 / bowl.L:
        return (
            f"the gap grows, and the longest step is {alphas.max() * bowl.L:.3g}/L. "
            "What does a step beyond 2/L do along the most curved axis?"
        )
    # The last step is to blame for the noise only if its own floor accounts for most of it.
    floor, last = bowl.gap(np.full(bowl.steps, alphas[-1]))[1], f"{alphas[-1] * bowl.L:.2g}/L"
    if left > noise:
        cause = "what is left of the start. Do the steps add up to enough for the flattest axis?"
    elif floor > noise / 2:
        cause = f"noise, since even the last step is {last}. How short must the last steps be?"
    else:
        cause = (
            f"noise from the longer steps before the last, which is only {last}. "
            "Are there enough short steps to average that noise away?"
        )
    return (
        f"the gap is {left + noise:.3g} times the limit, where the goal is {GOAL}. "
        f"Most of it is {cause}"
    )


def _meets_the_goal(f: Function) -> str | None:
    for bowl in BOWLS:
        if miss := _miss(bowl, f(bowl.steps, bowl.mu, bowl.L)):
            met = dict.fromkeys(b.kind for b in BOWLS[: BOWLS.index(bowl)] if b.kind != bowl.kind)
            so_far = f"it meets the goal on the {' and '.join(met)} bowls, but " if met else ""
            return f"{so_far}on a {bowl.kind} bowl {miss}"
    return None


EXERCISES = [
    Exercise(
        "one_pass_schedule",
        shaped(lambda steps: (steps,), "Return one step size for each step."),
        [rule(_meets_the_goal)],
    )
]
