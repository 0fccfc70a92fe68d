"""Run a scene's parts on the student's functions: once a position, and never without end."""

import contextlib
import sys
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

import numpy as np

from course_utils import guard
from course_utils.explorers.answers import Answers
from course_utils.explorers.scene import Arrays, Comparison, Position, Scene
from course_utils.plots.look import number

SECONDS = 3.0


@dataclass(frozen=True)
class Trial:
    """What the student's functions gave at one position, and what went wrong on the way."""

    both: Comparison
    setbacks: list[guard.Setback]
    differing: list[str]


class Trials:
    """The trials of one scene with one set of functions."""

    def __init__(self, scene: Scene, functions: Mapping[str, Callable | None]) -> None:
        self._scene, self._functions = scene, functions
        self._known: dict[Position, Trial] = {}
        self._endless: list[guard.Setback] = []

    def at(self, position: Position, within: float | None = None) -> Trial:
        """Return the trial at a position, or raise TimeoutError if not done `within` seconds."""
        problem = self._scene.problem(position)
        if problem not in self._known:
            # On problems this small, BLAS threads only wait for each other: on a busy machine
            # L-BFGS-B takes thirty times as long with them.
            with _thread_pools(len(sys.modules)).limit(limits=1):
                self._known[problem] = self._run(problem, within)
        return self._known[problem]

    def numbers(self, position: Position) -> dict[str, tuple[str, str]]:
        """Return each number as expected, and as the student has it if that is something else."""
        scene, trial = self._scene, self.at(position)
        expected = trial.both.expected
        yours = {name: expected[name] for name in scene.givens} | trial.both.yours
        numbers = {}
        for label in scene.numbers:
            wanted = found = scene.quote(expected, position, label)
            # A number may need a part that the student lacks, or have no value on a wrong one.
            with contextlib.suppress(LookupError, ArithmeticError, ValueError):
                found = scene.quote(yours, position, label)
            numbers[label] = wanted, "" if found == wanted else found
        return numbers

    def _run(self, problem: Position, within: float | None) -> Trial:
        expected = self._scene.expected(problem)
        yours: Arrays = {}
        setbacks: list[guard.Setback] = []
        began = time.monotonic()
        for name, part in self._scene.parts.items():
            if self._endless or not any(self._functions.values()):
                break
            answers = Answers(self._functions)
            seconds = SECONDS if within is None else max(began + within - time.monotonic(), 0.001)
            try:
                job = partial(part, answers, *self._scene.values(problem))
                yours[name] = np.asarray(guard.attempt(job, seconds), dtype=float)
            except guard.NotStarted as stub:
                setbacks.append(stub if stub.function else guard.NotStarted(answers.running[-1]))
            except guard.Setback as setback:
                sentence = f"{', called by '.join(answers.running[::-1]) or 'Your code'}: {setback}"
                if not isinstance(setback, guard.Endless):
                    setbacks.append(guard.Setback(sentence))
                elif within is None:
                    advice = "Your code stays off here until you run this cell again."
                    self._endless.append(guard.Setback(f"{sentence} {advice}"))
                else:
                    raise TimeoutError from None
            else:
                setbacks += _divergence(expected[name], yours[name])
        with np.errstate(all="ignore"):
            differing = [
                name
                for name, array in yours.items()
                if not self._scene.agree.get(name, _close)(array, expected[name])
            ]
        return Trial(Comparison(expected, yours), self._endless + setbacks, differing)


@lru_cache(maxsize=1)
def _thread_pools(modules: int) -> Any:
    """Find the BLAS libraries. That takes milliseconds, so it is redone only after an import."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def _close(yours: np.ndarray, expected: np.ndarray) -> bool:
    return yours.shape == expected.shape and np.allclose(yours, expected, rtol=1e-3, atol=1e-6)


def _divergence(expected: np.ndarray, yours: np.ndarray) -> list[guard.Setback]:
    bound, reached = np.abs(expected).max(), np.abs(yours).max()
    if reached <= 50 * (1 + bound):
        return []
    sentence = (
        f"Your result diverges: it reaches {number(reached, 2)} in size, where the expected one "
        f"stays within {number(bound, 2)}. Is a sign flipped, or a factor too large?"
    )
    return [guard.Setback(sentence)]
