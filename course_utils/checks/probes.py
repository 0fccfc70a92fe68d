"""What an author writes a check with.

A probe calls a function on inputs that isolate one piece of its mathematics, such as the
difference of two calls in which all terms but one cancel. The first probe that differs from the
recorded result names the piece. A slip is a right function used wrongly, say with its labels
negated: an answer that matches one on every probe and example has made that slip.

Many mistakes reach each probe, and an answer may have several. So a probe says what it measured
and on which input, and what the exercise demands there. It calls nothing right, and guesses no
cause.
"""

import functools
import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from course_utils.checks.callbacks import formula as formula
from course_utils.checks.callbacks import limited as limited
from course_utils.checks.explain import not_finite
from course_utils.guard import Setback, as_array

Function = Callable[..., Any]
# A slip gets a right function, which takes keywords, and the arguments of the call by name.
Slip = Callable[[Function, dict[str, Any]], Any]


@dataclass(frozen=True)
class Probe:
    """One measurement, compared with that of the solution.

    what: the subject of the sentence "… is 2 times too small." It names just what is measured.
    run: takes the function, and returns a fixed count of numbers or raises a Setback.
    ask: what follows the sentence. It must be apt for every answer that fails here.
    factors: ratios that are worth naming, by their names.
    atol: how far the numbers may be off.
    """

    what: str
    run: Callable[[Function], Any]
    ask: str = ""
    factors: Mapping[str, float] = field(default_factory=dict)
    atol: float = 1e-8


@dataclass(frozen=True)
class Rule:
    """A test that needs no recording. `run` takes the function, and says what is wrong, if any."""

    run: Callable[[Function], str | None]


rule = Rule


def finite(result: Any) -> Any:
    """Return a result from which one piece is to be read, as by subtracting another.

    NaN and inf spread, and would be blamed on that piece wherever they came from.
    """
    if how := not_finite(result):
        raise Setback(f"on ordinary input, the result {how}")
    return result


def given(**changes: Any) -> Slip:
    """The slip of using another value for an argument: a constant, or a function of it."""

    def slip(right: Function, call: dict[str, Any]) -> Any:
        for name, change in changes.items():
            if name in call:
                call[name] = change(call[name]) if callable(change) else change
        return right(**call)

    return slip


@functools.cache
def _names(function: Function) -> list[str]:
    return list(inspect.signature(function).parameters)


def by_name(function: Function, arguments: Mapping[str, Any], *first: Any) -> Any:
    """Call `function` with `first`, and then with those of `arguments` that it names."""
    names = _names(function)[len(first) :]
    return function(*first, **{name: arguments[name] for name in names if name in arguments})


@dataclass(frozen=True)
class Shaped:
    """An `Exercise.returns` for an array. `shape` names the arguments that it needs."""

    shape: Callable[..., tuple[int | None, ...]]
    hint: str = ""

    def __call__(self, result: Any, arguments: Mapping[str, Any]) -> np.ndarray:
        return as_array(result, by_name(self.shape, arguments), hint=self.hint)


shaped = Shaped
NUMBER = shaped(lambda: ())


def LIKE_FIRST(result: Any, arguments: Mapping[str, Any]) -> np.ndarray:
    """The `Exercise.returns` for an array with the shape of the first argument."""
    return as_array(result, next(iter(arguments.values())).shape)


def AS_IS(result: Any) -> Any:
    """The `Exercise.returns` that leaves the result to the probes."""
    return result


@dataclass(frozen=True)
class Exercise:
    """What to measure on one function. Its signature is that of the notebook's solution.

    returns: takes a result, and the arguments that it names (`arguments` gives all of them). It
        raises a Setback on the type or shape, or returns the result as the probes are to see it.
    probes: probes and rules, the most basic first.
    slips: slips, by the sentence that each earns.
    examples: `>>>` lines, which count as if they stood in the docstring.
    """

    name: str
    returns: Function = AS_IS
    probes: Sequence[Probe | Rule] = ()
    slips: Mapping[str, Slip] = field(default_factory=dict)
    examples: str = ""
