"""Example calls: `>>>` lines, each of which is a check that needs no probe."""

import ast
import contextlib
import io
import re
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np

from course_utils.checks.probes import Function, limited
from course_utils.guard import Setback, as_array

# A result, cut into parts by what a message calls them. Each is numbers, or else plain data.
Parts = dict[str, Any]


@dataclass(frozen=True)
class Example:
    """An expression that calls the function `name`, after `setup` and then `before` have run."""

    name: str
    source: str
    before: str = ""
    setup: str = ""
    atol: float = 1e-8

    def run(self, function: Function) -> Any:
        results = []

        def call(*args: Any, **kwargs: Any) -> Any:
            results.append(...)
            results[-1] = function(*map(_limited, args), **{k: _limited(kwargs[k]) for k in kwargs})
            return results[-1]

        try:
            return eval(_compiled(self.source), _names(self.setup, self.before) | {self.name: call})
        except (AttributeError, LookupError, TypeError):
            if not results or results[-1] is ...:
                raise
            kind = type(results[-1]).__name__
            raise Setback(
                f"the result, of type {kind}, is not what the docstring describes."
            ) from None

    @cached_property
    def text(self) -> str:
        """Return the example as code for a cell, with the lines before it that it needs."""
        lines, needed = [self.source], set(re.findall(r"\w+", self.source))
        for statement in reversed(ast.parse(self.before).body):
            line = ast.get_source_segment(self.before, statement) or ""
            if needed & set(re.findall(r"\w+", line.partition("=")[0])):
                lines.insert(0, line)
                needed |= set(re.findall(r"\w+", line))
        return "\n".join(lines)


def _limited(value: Any) -> Any:
    if not callable(value):
        return value
    return limited(value, "Does each pass through your loop bring it closer to its end?")


@cache
def _compiled(source: str) -> Any:
    return compile(source, "<example>", "eval")


@cache
def _names(setup: str, before: str) -> dict[str, Any]:
    # Not the student's own variables, which may have been changed since the setup cell ran.
    names = dict(_names(setup, "")) if before else {"np": np, "__name__": "examples"}
    with contextlib.redirect_stdout(io.StringIO()):
        exec(before or setup, names)
    return names


def _pieces(result: Any) -> dict[str, Any]:
    if isinstance(result, tuple):
        return {f"result[{i}]": piece for i, piece in enumerate(result)}
    if isinstance(result, dict):
        return {f"result[{key!r}]": piece for key, piece in result.items()}
    return {"the result": result}


def stored(result: Any) -> Parts:
    """Return a solution's result as a recording holds it."""
    parts = {}
    for label, piece in _pieces(result).items():
        array = np.asarray(piece)
        if array.dtype.kind in "fiu":
            numbers = array.astype(float).ravel().tolist()
            parts[label] = {"shape": array.shape, "numbers": numbers, "list": type(piece) is list}
        elif array.dtype.kind in "bU" or piece is None:
            parts[label] = {"plain": array.tolist()}
        else:
            raise Setback(
                f"{label} is a {type(piece).__name__}. An example gives numbers, arrays, truth "
                "values or text, or a tuple or dict of those."
            )
    return parts


def expected(parts: Parts) -> Parts:
    """Return the values of a recorded result."""
    return {
        label: part["plain"] if "plain" in part else np.reshape(part["numbers"], part["shape"])
        for label, part in parts.items()
    }


def read(result: Any, parts: Parts) -> Parts:
    """Return a result in the form of the recorded `parts`. Only its count of rows may differ."""
    if "the result" in parts:
        pieces = {"the result": result}
    else:
        pieces = _pieces(tuple(result) if isinstance(result, list) else result)
    if pieces.keys() != parts.keys():
        raise Setback(f"the result is {_form(result, pieces)}, where {_form(..., parts)} belongs.")
    return {label: _piece(pieces[label], part, label) for label, part in parts.items()}


def _form(value: Any, parts: Parts) -> str:
    """Return words for a value with these parts, such as "a tuple of 2 values"."""
    if "the result" in parts:
        kind = "array" if isinstance(value, np.ndarray) else type(value).__name__
        return "None" if value is None else f"one {kind}"
    keys = [label.removeprefix("result[")[:-1] for label in parts]
    if keys == list(map(str, range(len(keys)))):
        return f"a tuple of {len(keys)} value{'s' * (len(keys) != 1)}"
    return f"a dict with the keys {', '.join(keys)}"


def _piece(piece: Any, part: dict[str, Any], label: str) -> Any:
    if "plain" in part:
        return piece.tolist() if isinstance(piece, np.ndarray | np.generic) else piece
    if part["list"] and isinstance(piece, list | tuple):
        with contextlib.suppress(ValueError):
            piece = np.array(piece)
    shape = tuple(part["shape"])
    if isinstance(piece, np.ndarray) and piece.ndim == len(shape) > 0:
        shape = piece.shape if piece.shape[1:] == shape[1:] else shape
    return as_array(piece, shape, label)
