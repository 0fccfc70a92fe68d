"""Calls of a student's function: each is watched, and kept so that it can be shown."""

import ast
import contextlib
import inspect
import io
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from course_utils import guard
from course_utils.checks.probes import Function, Slip, by_name

_PRINTED = 2000  # Characters that are kept of what one call prints.
_WRITTEN = 1200  # Characters that one argument may take in a call that is shown.

# Those arguments of the call last shown that cannot be written out. It is `check.arguments`.
kept: dict[str, Any] = {}


class _Start(io.StringIO):
    """Keeps the start of what is printed, so that an endless loop fills no memory."""

    def write(self, text: str) -> int:
        super().write(text[: max(_PRINTED - self.tell(), 0)])
        return len(text)


@dataclass
class Call:
    """`bound` has the arguments as given, `raw` the result as returned, and `result` as read."""

    name: str
    bound: inspect.BoundArguments
    raw: Any = ...
    result: Any = None
    printed: _Start = field(default_factory=_Start)

    @property
    def arguments(self) -> dict[str, Any]:
        return arguments(self.bound)

    def text(self) -> str:
        """Return the call as code for a cell."""
        words = {}
        for name, value in self.bound.arguments.items():
            words[name] = written(value)
            if not 0 < len(words[name]) <= _WRITTEN:
                kept[name], words[name] = value, f'check.arguments["{name}"]'
        # By position, as it was made: a student may have renamed the parameters.
        count = len(self.bound.args)
        texts = [text if i < count else f"{n}={text}" for i, (n, text) in enumerate(words.items())]
        if len(line := f"{self.name}({', '.join(texts)})") <= 80 or len(texts) == 1:
            return line
        lines = [f"    {text},  # {name}\n" for name, text in zip(words, texts, strict=True)]
        return f"{self.name}(\n{''.join(lines)})"

    def returned(self) -> list[str]:
        return [] if self.raw is ... else [labelled("Returned", self.raw)]

    def prints(self) -> list[str]:
        lines = self.printed.getvalue().splitlines()
        cut = ["…"] if len(lines) > 20 or self.printed.tell() >= _PRINTED else []
        return ["Printed:", *(f"    {line}" for line in lines[:20] + cut)] if lines else []


def arguments(bound: inspect.BoundArguments) -> dict[str, Any]:
    """Return all arguments by name, with the defaults that a recording can hold."""
    parameters = bound.signature.parameters.values()
    if len(bound.arguments) == len(parameters):
        return dict(bound.arguments)
    known = [p for p in parameters if p.name in bound.arguments or p.default not in (p.empty, ...)]
    return {p.name: bound.arguments.get(p.name, p.default) for p in known}


def labelled(label: str, value: Any) -> str:
    with np.printoptions(precision=6, threshold=60, edgeitems=3, linewidth=90):
        text = repr(value.item() if isinstance(value, np.generic) else value)
    text = text if len(text) <= 800 else f"{text[:800]} …"
    return f"{label}:" + ("\n    " + text.replace("\n", "\n    ") if "\n" in text else f" {text}")


def written(value: Any) -> str:
    """Return code that makes `value`, or nothing if there is none."""
    if isinstance(value, np.ndarray) and value.size and np.isfinite(value).all():
        return f"np.array({value.tolist()})"
    if isinstance(value, np.generic):
        return written(value.item())
    if type(value) in (list, tuple) and value and all(items := list(map(written, value))):
        return f"[{', '.join(items)}]" if isinstance(value, list) else f"({', '.join(items)},)"
    if hasattr(value, "formula"):
        source, values = value.formula
        tree = ast.parse(source)
        for node in ast.walk(tree):
            if isinstance(node, ast.Name) and node.id in values:
                if not (text := written(values[node.id])):
                    return ""
                node.id = f"({text})" if text.startswith(("lambda", "-")) else text
        return ast.unparse(tree)
    with contextlib.suppress(ValueError, SyntaxError):
        ast.literal_eval(repr(value))
        return repr(value)
    return ""


class Watched:
    """A function whose every call is checked for type, shape and changed arguments."""

    def __init__(
        self, name: str, function: Function, signature: inspect.Signature, returns: Function
    ) -> None:
        self.name, self.signature = name, signature
        self._function, self._returns = function, returns
        self.calls: list[Call] = []
        self._known: dict[tuple[Any, ...], Call] = {}

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        self.calls.append(call := Call(self.name, self.signature.bind(*args, **kwargs)))
        if kwargs:  # By position where possible: a student may have renamed the parameters.
            args, kwargs = call.bound.args, call.bound.kwargs
        with contextlib.redirect_stdout(call.printed):
            call.raw, changed = guard.on_copies(self._function, *args, **kwargs)
        named = call.arguments
        call.result = by_name(self._returns, {"arguments": named} | named, call.raw)
        for place in changed:
            name = place if isinstance(place, str) else list(named)[min(place, len(named) - 1)]
            raise guard.Setback(
                f"it changes its argument {name}. Operators such as `-=`, and assigning to "
                "entries, work in place, also through a slice or another name for the array."
            )
        return call.result

    def once(self, *args: Any, **kwargs: Any) -> Any:
        """Make a call, unless it was made before. Under the grader each one has its price."""
        key = (*map(_key, args), *kwargs, *map(_key, kwargs.values()))
        if known := self._known.get(key):
            self.calls.append(known)
            return known.result
        result = self(*args, **kwargs)
        self._known[key] = self.calls[-1]
        return result


def _key(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return value.shape, value.dtype, value.tobytes()
    return (type(value), value) if isinstance(value, (int, float, str)) else object()


def slipping(function: Function, signature: inspect.Signature, slip: Slip) -> Function:
    """Return `function` with a slip made on each call."""
    return lambda *args, **kwargs: slip(function, arguments(signature.bind(*args, **kwargs)))
