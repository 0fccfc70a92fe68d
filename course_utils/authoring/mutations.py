"""Small wrong versions of a solution, each with words for its mistake that quote none of it.

The words follow "Its results match this mistake:". They name arguments, and never a variable.
"""

import ast
import copy
import inspect
from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np

from course_utils.authoring import edits
from course_utils.checks.probes import Function, Slip, given
from course_utils.checks.recordings import Likelihood

_PASSES = 1200  # Of `while` loops in one call, after which a mutant counts as endless.
_OF_NUMBER: dict[str, Function] = {
    "2 · {}": lambda value: 2 * value,
    "{}/2": lambda value: value / 2,
    "{}²": np.square,
    "1/{}": np.reciprocal,
}
_OF_ARRAY: dict[str, Function] = {"1 − {}": lambda array: 1 - array}
_OF_ORDER: dict[str, Function] = {
    "{name} is read one place off, with its last {item} first": lambda array: np.roll(array, 1, 0),
    "the first {item} of {name} is skipped": lambda array: array[1:],
    "the last {item} of {name} is skipped": lambda array: array[:-1],
}


def of_arguments(calls: list[dict[str, Any]]) -> Iterator[tuple[str, Slip]]:
    """Yield the slips that any function allows, given the arguments of some calls."""
    numeric = [n for n in calls[0] if all(isinstance(c.get(n), float | np.ndarray) for c in calls)]
    scalars = [name for name in numeric if isinstance(calls[0][name], float)]
    for name in numeric:
        forms: dict[str, Function] = {"−{}": np.negative, "|{}|": np.abs}
        for form, change in (forms | (_OF_NUMBER if name in scalars else _OF_ARRAY)).items():
            yield f"{form.format(name)} is used where {name} belongs", given(**{name: change})
        if name not in scalars:
            item = "row" if np.ndim(calls[0][name]) > 1 else "entry"
            for words, change in _OF_ORDER.items():
                yield words.format(item=item, name=name), given(**{name: change})
    for pair in combinations(scalars, 2):

        def swapped(right: Function, call: dict[str, Any], pair: Any = pair) -> Any:
            return right(**call | {pair[0]: call[pair[1]], pair[1]: call[pair[0]]})

        yield f"{' and '.join(pair)} are swapped", swapped


def of_source(
    source: str, name: str, namespace: dict[str, Any], arguments: dict[str, Any]
) -> Iterator[tuple[str, Likelihood, Function]]:
    """Yield the function `name` from a cell's source, with one small change at a time."""
    tree: Any = next((n for n in ast.parse(source).body if getattr(n, "name", "") == name), None)
    others = [
        other
        for other, value in namespace.items()
        if inspect.isfunction(value) and value.__globals__ is namespace and other != name
    ]
    for node, words, likelihood, replacement in (
        edits.possible(tree, arguments, others) if tree else ()
    ):
        # The copy takes the replacement for the node, as if it had copied that already.
        mutant = copy.deepcopy(tree, {id(node): copy.deepcopy(replacement)})
        yield words, likelihood, _function(mutant, name, namespace)


def _function(mutant: Any, name: str, namespace: dict[str, Any]) -> Function:
    for node in ast.walk(mutant):
        if isinstance(node, ast.While):
            node.body.insert(0, ast.parse("next(_passes)").body[0])
    names: dict[str, Any] = namespace | {"_np": np}

    def run(*args: Any, **kwargs: Any) -> Any:
        if names[name] is namespace[name]:
            exec(ast.unparse(ast.fix_missing_locations(mutant)), names)
        names["_passes"] = iter(range(_PASSES))
        return names[name](*args, **kwargs)

    return run
