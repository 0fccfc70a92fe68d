"""The further calls that a diagnosis rests on. The build makes the same ones on the solution."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from course_utils.checks import examples
from course_utils.checks.calls import slipping
from course_utils.checks.examples import Parts
from course_utils.checks.explain import flat
from course_utils.checks.probes import Function, Slip, given
from course_utils.checks.recordings import Recorded, fits

# What can be special about an array: how to tell, and how to make an ordinary array of it.
CORNERS: dict[str, tuple[Function, Function]] = {
    "is all zeros": (lambda a: not a.any(), lambda a: a + 0.37),
    "has large entries": (lambda a: abs(a).max() >= 100, lambda a: a / abs(a).max()),
    "has only tiny entries": (lambda a: 0 < abs(a).max() < 1e-3, lambda a: a / abs(a).max()),
    "has no positive entry": (lambda a: a.any() and a.max() <= 0, np.negative),
    "has a zero entry": (lambda a: a.any() and not a.all(), lambda a: np.where(a, a, 0.37)),
}


def is_corner(value: Any, corner: str) -> bool:
    is_floats = isinstance(value, np.ndarray) and value.dtype.kind == "f" and value.size > 0
    return is_floats and bool(CORNERS[corner][0](value))


def setting(argument: str, value: Any) -> Slip:
    """Return the change that sets an argument to a value or, given a corner, takes it out of it."""
    if value not in CORNERS:
        return given(**{argument: value})
    return given(**{argument: lambda a: CORNERS[value][1](a) if is_corner(a, value) else a})


def tried(job: Callable[..., Any], *args: Any) -> Any:
    """Return what `job` gives, or None if it fails."""
    try:
        return job(*args)
    except Exception:
        return None


def outcome(recorded: Recorded, place: int, function: Function) -> Parts | None:
    """Return the result of one example, or None if it fails."""
    like = recorded.results[place]
    return tried(lambda: examples.read(recorded.examples[place].run(function), like))


def outcomes(recorded: Recorded, function: Function, change: Slip | None = None) -> list[Any]:
    """Return the result of each example, with a change to its arguments if one is given."""
    changed = slipping(function, recorded.signature, change) if change else function
    return [outcome(recorded, place, changed) for place in range(len(recorded.examples))]


def _reordered(order: Function, function: Function, call: dict[str, Any]) -> Any:
    return function(**{n: order(v) if getattr(v, "ndim", 0) else v for n, v in call.items()})


def survey(recorded: Recorded, function: Function) -> list[np.ndarray | None]:
    """Return the numbers of each probe and example, or None where it fails.

    The examples are also tried with their rows in other orders. Where results are few, as when a
    row is picked, that tells apart mistakes which agree by chance.
    """
    results = [tried(probe.run, function) for probe in recorded.probes]
    results += outcomes(recorded, function)
    for order in (np.flipud, partial(np.roll, shift=1, axis=0)):
        results += outcomes(recorded, function, partial(_reordered, order))
    return [None if result is None else flat(result) for result in results]


def differences(recorded: Recorded, found: list[np.ndarray | None]) -> dict[str, float]:
    """Return the places where a survey is not the solution's, with their tolerances."""
    atols = [probe.atol for probe in recorded.probes] + 3 * [e.atol for e in recorded.examples]
    places = enumerate(zip(found, recorded.survey, atols, strict=True))
    return {
        str(at): atol for at, (numbers, right, atol) in places if not fits(numbers, right, atol)
    }
