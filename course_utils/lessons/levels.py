"""Challenges: exercises that state a goal, and are judged by counts on levels of random problems.

The check and the hidden tests draw their problems alike, from different seeds. Nothing is compared
with a solution, so a challenge's module holds none. It calls its Challenge `practice`, and the
notebook's setup cell imports that.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from course_utils import guard
from course_utils.checks.probes import Exercise, rule
from course_utils.guard import Setback

Function = Callable[..., Any]


@dataclass(frozen=True)
class Problem:
    """One trial of an answer. It is used once, since its functions count their calls."""

    arguments: tuple[Any, ...]  # Those of the first call.
    shape: tuple[int, ...]  # That of the result, or () for True or False.
    judge: Callable[[Function], str]  # Says how the answer did, or raises a Setback.


@dataclass(frozen=True)
class Level:
    title: str
    draw: Callable[[np.random.Generator], Sequence[Problem]]


@dataclass(frozen=True)
class Challenge:
    """The levels of the exercise `name`, and the seed of its practice problems."""

    name: str
    levels: Sequence[Level]
    seed: int = 0

    def problems(self, level: int, seed: int | None = None) -> Sequence[Problem]:
        """Return new problems of a level, counted from 1: those for practice, unless seeded."""
        if level not in range(1, len(self.levels) + 1):
            raise ValueError(f"level must be one of 1 to {len(self.levels)}, not {level!r}")
        rng = np.random.default_rng([self.seed if seed is None else seed, level])
        return self.levels[level - 1].draw(rng)

    def arguments(self, level: int, problem: int = 1) -> tuple[Any, ...]:
        """Return the arguments of a practice problem, to call an answer by hand."""
        problems = self.problems(level)
        if problem not in range(1, len(problems) + 1):
            raise ValueError(f"problem must be one of 1 to {len(problems)}, not {problem!r}")
        return problems[problem - 1].arguments

    def scoreboard(self, function: Function) -> None:
        """Print how an answer does on every practice problem."""
        lines = []
        for index, level in enumerate(self.levels, 1):
            lines.append(f"Level {index}: {level.title}")
            for number, problem in enumerate(self.problems(index), 1):
                try:
                    lines.append(f"  ✓ {number}: {guard.attempt(partial(_try, function, problem))}")
                except guard.NotStarted as stub:
                    print(f"○ This cell is waiting for {stub.function or self.name}.")
                    return
                except Setback as setback:
                    lines.append(f"  ✗ {number}: {setback}")
        print(*lines, sep="\n")

    def exercise(self) -> Exercise:
        """Return the visible check, which passes when every practice problem does."""
        return Exercise(self.name, probes=[rule(lambda f: next(self._complaints(f), None))])

    def _complaints(self, function: Function) -> Iterator[str]:
        for index, level in enumerate(self.levels, 1):
            for number, problem in enumerate(self.problems(index), 1):
                try:
                    _try(partial(_citing, function, index, number), problem)
                except guard.NotStarted:
                    raise
                except Setback as setback:
                    yield f"on level {index} ({level.title}), problem {number}, {setback}"


def _citing(function: Function, level: int, problem: int, *arguments: Any) -> Any:
    """Make a call that a failed check can write out, with functions whose budget is unspent."""
    for place, argument in enumerate(arguments):
        if callable(argument):
            argument.formula = f"practice.arguments({level}, {problem})[{place}]", {}
    return function(*arguments)


def _try(function: Function, problem: Problem) -> str:
    def answer(*arguments: Any) -> Any:
        result = function(*arguments)
        if problem.shape:
            return guard.as_array(result, problem.shape)
        if not isinstance(result, bool | np.bool_):
            raise Setback(f"the result is a {type(result).__name__}, where True or False belongs.")
        return result

    return problem.judge(answer)


class Budget:
    """Counts the calls of the functions that an answer is handed, and refuses one too many.

    `progress` gives the sentence that the refusal adds, on how far the answer had got.
    """

    def __init__(self, limit: int, unit: str, dim: int, progress: Callable[[], str] = str) -> None:
        self.limit, self.unit, self.dim, self.progress, self.used = limit, unit, dim, progress, 0

    def __str__(self) -> str:
        return f"{min(self.used, self.limit)} of {self.limit} {self.unit}"

    def metered(self, function: Function) -> Function:
        """Return `function` at the price of one unit for each point."""

        def call(x: Any) -> Any:
            self.used += 1
            if self.used > self.limit:
                refusal = f"it needs more than its {self.limit} {self.unit}. {self.progress()}"
                raise Setback(refusal.strip())
            point = np.asarray(x)
            if point.shape != (self.dim,) or point.dtype != float:
                point = guard.as_array(point, (self.dim,), "the point that it asks about")
            return function(point)

        return call


def verdict(arguments: tuple[Any, ...], truth: bool, case: str) -> Problem:
    """Return a problem whose answer is True or False. `case` says what it is about."""

    def judge(answer: Function) -> str:
        if answer(*arguments) != truth:
            raise Setback(f"it does not say {truth} for {case}.")
        return f"{truth} for {case}."

    return Problem(arguments, (), judge)
