"""Run a scene's parts on the student's functions: once a position, and never without end."""

import sys
import time
from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from typing import Any

import numpy as np

from course_utils import guard, recorded
from course_utils.explorers.answers import Answers
from course_utils.explorers.scene import Arrays, Position, Results, Scene
from course_utils.plots.look import number

SECONDS = 3.0


class Trials:
    """The results of one scene with one set of functions, and what went wrong on the way."""

    def __init__(self, scene: Scene, functions: Mapping[str, Callable | None]) -> None:
        self._scene, self._functions = scene, functions
        self._known: dict[Position, tuple[Results, list[guard.Setback]]] = {}
        self._endless: list[guard.Setback] = []

    def at(self, position: Position) -> tuple[Results, list[guard.Setback]]:
        problem = self._scene.problem(position)
        if problem not in self._known:
            # On problems this small, BLAS threads only wait for each other: on a busy machine
            # L-BFGS-B takes thirty times as long with them.
            with _thread_pools(len(sys.modules)).limit(limits=1):
                self._known[problem] = self._run(problem)
        return self._known[problem]

    def _run(self, problem: Position) -> tuple[Results, list[guard.Setback]]:
        expected = {name: grid[problem] for name, grid in recorded.load(self._scene.file).items()}
        yours: Arrays = {}
        setbacks: list[guard.Setback] = []
        for name, part in self._scene.parts.items():
            if self._endless or not any(self._functions.values()):
                break
            answers, began = Answers(self._functions), time.monotonic()
            try:
                job = partial(part, answers, *self._scene.values(problem))
                yours[name] = guard.attempt(job, SECONDS)
            except guard.NotStarted as stub:
                setbacks.append(stub if stub.function else guard.NotStarted(answers.running[-1]))
            except guard.Setback as setback:
                sentence = f"{', called by '.join(answers.running[::-1]) or 'Your code'}: {setback}"
                if time.monotonic() - began < SECONDS:
                    setbacks.append(guard.Setback(sentence))
                else:
                    advice = "Your code stays off here until you run this cell again."
                    self._endless.append(guard.Setback(f"{sentence} {advice}"))
            else:
                setbacks += _divergence(expected[name], yours[name])
        return Results(expected, yours), self._endless + setbacks


@lru_cache(maxsize=1)
def _thread_pools(modules: int) -> Any:
    """Find the BLAS libraries. That takes milliseconds, so it is redone only after an import."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def _divergence(expected: np.ndarray, yours: np.ndarray) -> list[guard.Setback]:
    bound, reached = np.abs(expected).max(), np.abs(yours).max()
    if reached <= 50 * (1 + bound):
        return []
    sentence = (
        f"Your result diverges: it reaches {number(reached, 2)} in size, where the expected one "
        f"stays within {number(bound, 2)}. Is a sign flipped, or a factor too large?"
    )
    return [guard.Setback(sentence)]
