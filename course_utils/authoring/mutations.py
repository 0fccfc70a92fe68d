"""Small wrong versions of a solution, each with words for its mistake that quote none of it."""

import ast
import copy
import inspect
from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np

from course_utils.checks.probes import Function, Slip, given

_PASSES = 5000  # Of `while` loops in one call, after which a mutant counts as endless.

_PAIRS = [("sum", "mean"), ("max", "min"), ("maximum", "minimum"), ("argmax", "argmin")]
_PAIRS += [("any", "all"), ("zeros", "ones"), ("floor", "ceil"), ("sin", "cos")]
_NOUNS = {
    "max": "a maximum",
    "min": "a minimum",
    "maximum": "a maximum",
    "minimum": "a minimum",
    "argmax": "a maximum",
    "argmin": "a minimum",
    "sum": "a sum",
    "mean": "a mean",
    "abs": "an absolute value",
    "sqrt": "a square root",
    "sign": "a sign",
    "exp": "an exponential",
    "log": "a logarithm",
    "clip": "a clipping",
    "tanh": "a tanh",
}
_OTHER = dict(_PAIRS) | {second: first for first, second in _PAIRS}
_STRICTNESS = {ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt}
_DIRECTION = {ast.Lt: ast.Gt, ast.LtE: ast.GtE, ast.Gt: ast.Lt, ast.GtE: ast.LtE}

Change = tuple[str, Any]  # Words that follow "a right answer with", and the node's replacement.


def of_arguments(calls: list[dict[str, Any]]) -> Iterator[tuple[str, Slip]]:
    """Yield the slips that any function allows, given the arguments of some calls."""
    numeric = [n for n in calls[0] if all(isinstance(c.get(n), float | np.ndarray) for c in calls)]
    scalars = [name for name in numeric if isinstance(calls[0][name], float)]
    for name in numeric:
        yield f"−{name} in place of {name}", given(**{name: np.negative})
        yield f"|{name}| in place of {name}", given(**{name: np.abs})
    for name in scalars:
        yield f"2 · {name} in place of {name}", given(**{name: lambda value: 2 * value})
        yield f"{name}/2 in place of {name}", given(**{name: lambda value: value / 2})
        yield f"{name}² in place of {name}", given(**{name: np.square})
        yield f"1/{name} in place of {name}", given(**{name: np.reciprocal})
    for pair in combinations(scalars, 2):

        def swapped(right: Function, call: dict[str, Any], pair: Any = pair) -> Any:
            return right(**call | {pair[0]: call[pair[1]], pair[1]: call[pair[0]]})

        yield f"{' and '.join(pair)} swapped", swapped


def of_source(source: str, name: str, namespace: dict[str, Any]) -> Iterator[tuple[str, Function]]:
    """Yield the function `name` from a cell's source, with one small change at a time."""
    tree = next(n for n in ast.parse(source).body if getattr(n, "name", "") == name)
    parameters = list(inspect.signature(namespace[name]).parameters)
    made_from = {
        node.targets[0].id: _named(node.value, parameters)
        for node in reversed(list(ast.walk(tree)))
        if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name)
    }
    for node in [node for statement in tree.body for node in ast.walk(statement)]:  # type: ignore[attr-defined]
        for words, replacement in _changes(node, parameters, made_from):
            # The copy takes the replacement for the node, as if it had copied that already.
            mutant = copy.deepcopy(tree, {id(node): copy.deepcopy(replacement)})
            yield words, _compiled(mutant, name, namespace)
    for statements in [b for n in ast.walk(tree) if isinstance(b := getattr(n, "body", 0), list)]:
        for i, j in combinations(range(len(statements)), 2):
            if not any(isinstance(each, ast.Return) for each in statements[i : j + 1]):
                rest = [*statements[i + 1 : j + 1], statements[i], *statements[j + 1 :]]
                mutant = copy.deepcopy(tree, {id(statements): copy.deepcopy(statements[:i] + rest)})
                late = "a test" if isinstance(statements[i], ast.If) else "an update"
                yield f"{late} that comes too late", _compiled(mutant, name, namespace)


def _compiled(mutant: Any, name: str, namespace: dict[str, Any]) -> Function:
    for node in ast.walk(mutant):
        if isinstance(node, ast.While):
            node.body.insert(0, ast.parse("next(_passes)").body[0])
    names = dict(namespace)

    def run(*args: Any, **kwargs: Any) -> Any:
        if names[name] is namespace[name]:
            exec(ast.unparse(ast.fix_missing_locations(mutant)), names)
        names["_passes"] = iter(range(_PASSES))
        return names[name](*args, **kwargs)

    return run


def _named(node: ast.AST, parameters: list[str]) -> list[str]:
    names = {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
    return [name for name in parameters if name in names]


def _with(node: Any, **fields: Any) -> Any:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _around(template: str, node: ast.AST) -> ast.expr:
    return ast.parse(template.format(f"({ast.unparse(node)})"), mode="eval").body


def _changes(
    node: ast.AST, parameters: list[str], made_from: dict[str, list[str]]
) -> Iterator[Change]:
    def about(noun: str, part: ast.AST) -> str:
        if isinstance(part, ast.Name) and part.id in parameters:
            return f"the {noun} {part.id}"
        names = _named(part, parameters)
        return f"a {noun} with {' and '.join(names)}" if 0 < len(names) < 3 else f"a {noun}"

    match node:
        case ast.BinOp(left, ast.Add() | ast.Sub() as op, right):
            adds = isinstance(op, ast.Add)
            yield (
                f"the wrong sign on {about('term', right)}",
                _with(node, right=_around("-{}", right)),
            )
            yield f"the wrong sign on {about('term', left)}", _with(node, left=_around("-{}", left))
            yield "a difference the wrong way round", node if adds else _around("-{}", node)
            yield f"{about('term', right)} left out", left
            yield f"{about('term', left)} left out", right if adds else _around("-{}", right)
        case ast.BinOp(left, ast.Mult(), right):
            yield f"{about('factor', right)} left out", left
            yield f"{about('factor', left)} left out", right
            yield "a division in place of a product", _with(node, op=ast.Div())
        case ast.BinOp(left, ast.Div(), right):
            yield f"{about('divisor', right)} left out", left
            yield "a product in place of a division", _with(node, op=ast.Mult())
            if isinstance(right, ast.BinOp) and isinstance(right.op, ast.Mult):
                loose = ast.BinOp(_with(node, right=right.left), ast.Mult(), right.right)
                yield "no parentheses around a divisor, as in a / b * c", loose
        case ast.BinOp(left, ast.Pow(), right):
            yield "a power or root left out", left
            for template in ("{} + 1", "{} - 1"):
                yield "an exponent that is off by one", _with(node, right=_around(template, right))
        case ast.BinOp(left, ast.MatMult(), right) if ast.dump(left) == ast.dump(right):
            yield "a norm in place of its square", _around("{} ** 0.5", node)
        case ast.UnaryOp(ast.USub(), operand):
            yield "a minus sign left out", operand
        case ast.Compare(ops=[op]) if type(op) in _DIRECTION:
            yield "< and <= mixed up", _with(node, ops=[_STRICTNESS[type(op)]()])
            yield "a comparison the wrong way round", _with(node, ops=[_DIRECTION[type(op)]()])
        case ast.Constant(int() | float() as value) if value not in (0, 1):
            for other in (2 * value, value // 2 if value % 2 == 0 else value / 2):
                yield "a constant that is off by a factor of 2", ast.Constant(other)
        case ast.Subscript(value, ast.Slice() | ast.Constant(0), ast.Load()):
            yield "a whole array in place of a part of it", value
            end = "{}[:-1]" if isinstance(node.slice, ast.Slice) else "{}[-1]"
            yield "entries taken from the wrong end of an array", _around(end, value)
        case ast.Name(name, ast.Load()) if name in made_from and name not in parameters:
            for source in made_from[name]:
                yield f"{source} itself in place of what is made from it", ast.Name(source)
        case ast.If(orelse=[]):
            yield "a test for a stop or a special case left out", ast.Pass()
        case ast.While(test, body):
            yield "one pass in place of a loop", ast.If(test, body, [])
            yield (
                "one pass too many, made before the first test",
                ast.If(ast.Constant(1), [*body, node], []),
            )
        case ast.List(elts=[_], ctx=ast.Load()):
            yield "the first item of a list left out", _with(node, elts=[])
        case ast.Call():
            yield from _call_changes(node, parameters)


def _call_changes(node: ast.Call, parameters: list[str]) -> Iterator[Change]:
    is_attribute = isinstance(node.func, ast.Attribute)
    name = getattr(node.func, "attr" if is_attribute else "id", "")
    if other := _OTHER.get(name):
        func = _with(node.func, **{"attr" if is_attribute else "id": other})
        words = f"{_NOUNS.get(other, other)} in place of {_NOUNS.get(name, name)}"
        yield words, _with(node, func=func)
    if name in _NOUNS and name not in ("sum", "mean") and node.args:
        yield f"{_NOUNS[name]} left out", node.args[0]
    if name == "len":
        yield "the columns counted in place of the rows", _around("{}.shape[1]", node.args[0])
    if name == "range" and len(node.args) == 1:
        for template, words in [
            ("range({} + 1)", "one pass too many through a loop"),
            ("range({} - 1)", "one pass too few through a loop"),
            ("range(1, {} + 1)", "a counter that starts at 1"),
        ]:
            yield words, _around(template, node.args[0])
    if name == "norm":
        for order, words in [(1, "the 1-norm"), (2, "the 2-norm"), (1e999, "the maximum norm")]:
            args = [node.args[0], ast.Constant(order)]
            yield f"{words} in place of another", _with(node, args=args, keywords=[])
        yield "a norm's square in place of the norm", _around("{} ** 2", node)
    for count in range(1, len(node.args)):
        rest = [ast.unparse(argument) for argument in node.args[count:]]
        if set(rest) <= set(parameters):
            yield f"{' and '.join(rest)} not handed on", _with(node, args=node.args[:count])
