"""Functions that a check or a test hands to an answer, such as the objective for a solver.

Those made here from numbers and arrays alone have a recipe. The grader sends that in their place,
so that they run in the student's process, and a solver's thousand calls cost no round trip.
"""

import functools
from collections.abc import Callable
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from course_utils.guard import Endless

Function = Callable[..., Any]

# The name of the maker, and its arguments by place and by keyword.
recipes: WeakKeyDictionary[Function, tuple[str, list[Any], dict[str, Any]]] = WeakKeyDictionary()


def _is_ingredient(value: Any) -> bool:
    if type(value) is np.ndarray:
        return value.dtype.kind in "biuf"
    return isinstance(value, int | float) or (callable(value) and value in recipes)


@functools.cache
def _compiled(source: str) -> Any:
    return compile(source, "<formula>", "eval")


def formula(source: str, **values: Any) -> Function:
    """Return the function `source`, a lambda, so that a call which gets it can be written out."""
    function = eval(_compiled(source), {"np": np} | values)
    function.formula = source, values
    if all(map(_is_ingredient, values.values())):
        recipes[function] = "formula", [source], values
    return function


def limited(function: Function, ask: str, calls: int = 2500, name: str = "") -> Function:
    """Wrap a callback, so that a loop which would never end is stopped and named for what it is."""
    points: set[bytes] = set()

    @functools.wraps(function)
    def counted(*args: Any, **kwargs: Any) -> Any:
        nonlocal calls
        calls -= 1
        if len(points) <= 3:
            points.add(b"".join(np.asarray(arg).tobytes() for arg in args[:1]))
        if calls >= 0:
            return function(*args, **kwargs)
        subject = f"it keeps calling {name or 'the function that it is given'}"
        if len(points) > 3:
            raise Endless(f"{subject}, and does not end. {ask}")
        raise Endless(
            f"{subject} at the same points. Does each pass of your loop change what its test uses?"
        )

    if _is_ingredient(function):
        recipes[counted] = "limited", [function, ask, calls, name], {}
    return counted


MAKERS: dict[str, Function] = {"formula": formula, "limited": limited}
