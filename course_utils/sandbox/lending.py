"""Put a right function in the place of a student's wrong one, wherever their code refers to it."""

import contextlib
import inspect
import types
from collections.abc import Callable
from typing import Any


def lend(
    namespace: dict[str, Any], name: str, right: Callable[..., Any], parameters: list[str]
) -> contextlib.ExitStack:
    """Send calls of `name` to `right`, which has these parameters, until the result is closed."""
    own, undo = namespace.get(name), contextlib.ExitStack()
    stand_in = _called_like(own, right, parameters)
    if isinstance(own, types.FunctionType) and not own.__closure__:
        # In place, since a module, a default argument or a dictionary may hold the function too.
        changes = {"__code__": _forward.__code__, "__kwdefaults__": {"_to": stand_in}}
        for attribute, value in changes.items():
            undo.callback(setattr, own, attribute, getattr(own, attribute))
            setattr(own, attribute, value)
        return undo
    aliases = [alias for alias, value in namespace.items() if callable(own) and value is own]
    for alias in {name, *aliases}:
        undo.callback(namespace.__setitem__, alias, own)
        namespace[alias] = stand_in
    return undo


def _forward(*args: Any, _to: Callable[..., Any], **kwargs: Any) -> Any:
    return _to(*args, **kwargs)


def _called_like(own: Any, right: Callable[..., Any], parameters: list[str]) -> Callable[..., Any]:
    """Accept the parameters that the student has renamed, and drop those that they have added."""
    try:
        theirs = list(inspect.signature(own).parameters)
    except TypeError, ValueError:
        theirs = []
    renamed = {a: b for a, b in zip(theirs, parameters, strict=False) if b not in theirs}
    names = renamed | {name: name for name in parameters}

    def call(*args: Any, **kwargs: Any) -> Any:
        known = {names[name]: value for name, value in kwargs.items() if name in names}
        return right(*args[: len(parameters)], **known)

    return call
