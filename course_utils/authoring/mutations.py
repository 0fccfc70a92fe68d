"""Small wrong versions of a solution, each with words for its mistake that quote none of it.

The words follow "it acts like a right answer with". They name arguments, and never a variable.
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


def of_arguments(calls: list[dict[str, Any]]) -> Iterator[tuple[str, Slip]]:
    """Yield the slips that any function allows, given the arguments of some calls."""
    numeric = [n for n in calls[0] if all(isinstance(c.get(n), float | np.ndarray) for c in calls)]
    scalars = [name for name in numeric if isinstance(calls[0][name], float)]
    for name in numeric:
        yield f"−{name} in place of {name}", given(**{name: np.negative})
        yield f"|{name}| in place of {name}", given(**{name: np.abs})
        if name in scalars:
            yield f"2 · {name} in place of {name}", given(**{name: lambda value: 2 * value})
            yield f"{name}/2 in place of {name}", given(**{name: lambda value: value / 2})
            yield f"{name}² in place of {name}", given(**{name: np.square})
            yield f"1/{name} in place of {name}", given(**{name: np.reciprocal})
        else:
            yield f"1 − {name} in place of {name}", given(**{name: lambda value: 1 - value})
            yield (
                f"the last of {name} read as its first",
                given(**{name: lambda a: np.roll(a, 1, 0)}),
            )
            yield f"the first of {name} skipped", given(**{name: lambda array: array[1:]})
            yield f"the last of {name} skipped", given(**{name: lambda array: array[:-1]})
    for pair in combinations(scalars, 2):

        def swapped(right: Function, call: dict[str, Any], pair: Any = pair) -> Any:
            return right(**call | {pair[0]: call[pair[1]], pair[1]: call[pair[0]]})

        yield f"{' and '.join(pair)} swapped", swapped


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
