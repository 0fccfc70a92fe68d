"""Run a scene's parts on the student's functions: once a position, and never without end."""

import contextlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from course_utils import guard
from course_utils.explorers import slices
from course_utils.explorers.answers import Answers
from course_utils.explorers.scene import Arrays, Comparison, Part, Position, Scene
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
        # By problem and part: what was done in advance, and a function that gives its outcome.
        self._prepared: dict[tuple[Position, str], tuple[Answers, Callable]] = {}

    def at(self, position: Position) -> Trial:
        problem = self._scene.problem(position)
        if problem not in self._known:
            with slices.one_blas_thread():
                self._known[problem] = self._run(problem)
        return self._known[problem]

    def prepare(self, position: Position) -> Iterator[None]:
        """Do the work of `at` in short steps. Raises TimeoutError if it will not go into them."""
        problem = self._scene.problem(position)

        def job(part: Part, answers: Answers, pause: Callable[[], None]) -> np.ndarray:
            answers.pause = pause
            return part(answers, *self._scene.values(problem))

        for name, part in self._scene.parts.items():
            if self._is_on and problem not in self._known and (problem, name) not in self._prepared:
                answers = Answers(self._functions)
                outcome = yield from slices.sliced(partial(job, part, answers), SECONDS)
                self._prepared[problem, name] = answers, outcome.result
                yield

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

    @property
    def _is_on(self) -> bool:
        return any(self._functions.values()) and not self._endless

    def _run(self, problem: Position) -> Trial:
        expected = self._scene.expected(problem)
        yours: Arrays = {}
        setbacks: list[guard.Setback] = []
        for name, part in self._scene.parts.items():
            if not self._is_on:
                break
            answers = Answers(self._functions)
            job: Callable = partial(part, answers, *self._scene.values(problem))
            answers, job = self._prepared.pop((problem, name), (answers, job))
            try:
                yours[name] = np.asarray(guard.attempt(job, SECONDS), dtype=float)
            except guard.NotStarted as stub:
                setbacks.append(stub if stub.function else guard.NotStarted(answers.running[-1]))
            except guard.Setback as setback:
                sentence = f"{', called by '.join(answers.running[::-1]) or 'Your code'}: {setback}"
                if isinstance(setback, guard.Endless):
                    advice = "Your code stays off here until you run this cell again."
                    self._endless.append(guard.Setback(f"{sentence} {advice}"))
                else:
                    setbacks.append(guard.Setback(sentence))
            else:
                setbacks += _divergence(expected[name], yours[name])
        with np.errstate(all="ignore"):
            differing = [
                name
                for name, array in yours.items()
                if not self._scene.agree.get(name, _close)(array, expected[name])
            ]
        return Trial(Comparison(expected, yours), self._endless + setbacks, differing)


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
