"""The small edits that turn a right function's syntax tree into a student's mistake."""

import ast
import copy
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from course_utils.checks.recordings import Likelihood

_PAIRS = [("sum", "mean"), ("max", "min"), ("maximum", "minimum"), ("argmax", "argmin")]
_PAIRS += [("any", "all"), ("zeros", "ones"), ("floor", "ceil"), ("sin", "cos")]
_OTHER = dict(_PAIRS) | {second: first for first, second in _PAIRS}
_NOUNS = {
    **dict.fromkeys(["max", "maximum", "argmax"], "a maximum"),
    **dict.fromkeys(["min", "minimum", "argmin"], "a minimum"),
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
_STRICTNESS = {ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt}
_DIRECTION = {ast.Lt: ast.Gt, ast.LtE: ast.GtE, ast.Gt: ast.Lt, ast.GtE: ast.LtE}
_NORMS = {
    "_np.abs({0}).sum()": "the 1-norm in place of another",
    "_np.linalg.norm({0})": "the 2-norm in place of another",
    "_np.abs({0}).max()": "the maximum norm in place of another",
    "_np.abs({0}).min()": "the smallest entry in place of a norm",
    "_np.max({0})": "the largest entry in place of the largest size",
    "abs(_np.max({0}))": "the largest entry in place of the largest size",
    "abs(_np.sum({0}))": "a plain sum in place of a norm",
}

Edit = tuple[str, Any]  # The words for a mistake, and what replaces the node.


@dataclass(frozen=True)
class _Scope:
    """What a function's body can name."""

    arguments: dict[str, Any]  # Those of one call.
    made_from: dict[str, set[str]]  # For each variable, the names in what is assigned to it.
    functions: list[str]  # The notebook's other ones.

    def sources(self, node: ast.AST) -> list[str]:
        """Return the arguments that flow into `node`."""
        names = _names(node)
        for _ in self.made_from:
            names = names.union(*(self.made_from.get(n, ()) for n in names - {*self.arguments}))
        return [name for name in self.arguments if name in names]

    def about(self, noun: str, node: ast.AST) -> str:
        if isinstance(node, ast.Name) and node.id in self.arguments:
            return f"the {noun} {node.id}"
        if not (names := self.sources(node)):
            return f"a {noun}" if _names(node) else f"a constant {noun}"
        listed = " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
        return f"a {noun} made of {listed}" if len(names) <= 3 else f"a {noun}"


def possible(
    tree: ast.FunctionDef, arguments: dict[str, Any], functions: list[str]
) -> Iterator[tuple[Any, str, Likelihood, Any]]:
    """Yield a node or a list of statements, words for a mistake there, and the replacement."""
    scope = _Scope(arguments, {}, functions)
    nodes = [node for statement in tree.body for node in ast.walk(statement)]
    for assignment in [node for node in nodes if isinstance(node, ast.Assign)]:
        target, value = assignment.targets[0], assignment.value
        pairs: Any = [(target, value)]
        if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
            pairs = zip(target.elts, value.elts, strict=False)
        for target, value in pairs:
            for name in _names(getattr(target, "value", target)):
                scope.made_from.setdefault(name, set()).update(_names(value))
    for node in nodes:
        for edits in (_arithmetic, _data, _calls, _control):
            yield from ((node, words, Likelihood.COMMON, new) for words, new in edits(node, scope))
        yield from ((node, words, Likelihood.REMOTE, new) for words, new in _broad(node, scope))
    for body in [
        node.body
        for node in [tree, *nodes]
        if isinstance(node, ast.For | ast.While | ast.FunctionDef)
    ]:
        yield from ((body, words, Likelihood.COMMON, new) for words, new in _order(body))


def _names(node: ast.AST) -> set[str]:
    """Return the names whose values go into `node`. An array's size is not its value."""
    match node:
        case ast.Name(name):
            return {name}
        case ast.Attribute(attr="shape" | "size") | ast.Call(func=ast.Name("len")):
            return {"len"}
    return set().union(*map(_names, ast.iter_child_nodes(node)))


def _with(node: Any, **fields: Any) -> Any:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _put(template: str, *nodes: ast.AST) -> ast.AST:
    # A name that holds code is written out as that code.
    return ast.Name(f"({template.format(*(f'({ast.unparse(node)})' for node in nodes))})")


def _arithmetic(node: ast.AST, scope: _Scope) -> Iterator[Edit]:
    match node:
        case ast.BinOp(left, ast.Add() | ast.Sub() as op, right):
            for side, term in [("left", left), ("right", right)]:
                words = scope.about("term", term)
                yield f"the wrong sign on {words}", _with(node, **{side: _put("-{}", term)})
                yield f"{words} left out", _with(node, **{side: _put("0 * {}", term)})
            if isinstance(op, ast.Sub):
                yield f"{scope.about('difference', node)} the wrong way round", _put("-{}", node)
        case ast.BinOp(left, ast.Mult(), right):
            yield f"{scope.about('factor', right)} left out", left
            yield f"{scope.about('factor', left)} left out", right
        case ast.BinOp(left, ast.Div(), right):
            yield f"{scope.about('divisor', right)} left out", left
            if isinstance(right, ast.BinOp) and isinstance(right.op, ast.Mult):
                loose = _put("{} / {} * {}", left, right.left, right.right)
                yield "no parentheses around a divisor, as in a / b * c", loose
        case ast.BinOp(left, ast.Pow(), right):
            yield "a power or root left out", left
            yield "an exponent that is 1 too large", _put("{} ** ({} + 1)", left, right)
            yield "an exponent that is 1 too small", _put("{} ** ({} - 1)", left, right)
            if isinstance(right, ast.BinOp):
                loose = _with(right, left=_with(node, right=right.left))
                yield "no parentheses around an exponent, as in a ** b / c", loose
        case ast.BinOp(left, ast.MatMult(), right) if ast.dump(left) == ast.dump(right):
            yield "a norm in place of its square", _put("{} ** 0.5", node)
            yield from ((words, _put(f"{norm} ** 2", left)) for norm, words in _NORMS.items())
            for name in scope.sources(left):
                yield f"all of {name} in a norm, not a part of it", ast.Name(f"({name} @ {name})")
        case ast.UnaryOp(ast.USub(), operand):
            yield f"the wrong sign on {scope.about('term', operand)}", operand
        case ast.Constant(int() | float() as value) if value not in (0, 1):
            for other in (2 * value, value // 2 if value % 2 == 0 else value / 2):
                yield "a constant that is off by a factor of 2", ast.Constant(other)


def _data(node: ast.AST, scope: _Scope) -> Iterator[Edit]:
    match node:
        case ast.Subscript(value, ast.Slice(), ast.Load()):
            yield "a whole array in place of a part of it", value
            yield "entries taken from the wrong end of an array", _put("{}[:-1]", value)
            yield (
                "a slice that is shifted by one",
                _with(node, value=_put("_np.roll({}, -1, 0)", value)),
            )
        case ast.Subscript(value, ast.Constant(int()) | ast.UnaryOp() as index, ast.Load()):
            yield "an entry taken from the wrong end of an array", _put("{}[~{}]", value, index)
            for template in ("{}[{} + 1]", "{}[{} - 1]"):
                yield "an index that is off by one", _put(template, value, index)
        case ast.Name(name, ast.Load()) if name in scope.made_from.keys() - scope.arguments:
            for source in sorted(scope.made_from[name] & {*scope.arguments}):
                yield (
                    f"plain {source} where a part or a changed form of it belongs",
                    ast.Name(source),
                )
        case ast.List(elts=[_], ctx=ast.Load()):
            yield "the first item of a list left out", _with(node, elts=[])


def _calls(node: ast.AST, scope: _Scope) -> Iterator[Edit]:
    if not isinstance(node, ast.Call):
        return
    field = "attr" if isinstance(node.func, ast.Attribute) else "id"
    name = getattr(node.func, field, "")
    operand: Any = node.args[0] if node.args else getattr(node.func, "value", None)
    if other := _OTHER.get(name):
        words = f"{_NOUNS.get(other, other)} in place of {_NOUNS.get(name, name)}"
        yield words, _with(node, func=_with(node.func, **{field: other}))
    if name in _NOUNS and name not in ("sum", "mean") and node.args:
        yield f"{_NOUNS[name]} left out", operand
    if name in ("maximum", "minimum") and node.args:
        yield f"np.{name[:3]} in place of np.{name}", _put(f"_np.{name[:3]}({{}})", operand)
    if name == "len":
        yield "the columns counted in place of the rows", _put("{}.shape[1]", operand)
        yield "all entries counted in place of the rows", _put("{}.size", operand)
    if name == "range" and len(node.args) == 1:
        yield "one pass too many through a loop", _put("range({} + 1)", operand)
        yield "one pass too few through a loop", _put("range({} - 1)", operand)
        yield "a counter that starts at 1", _put("range(1, {} + 1)", operand)
    if name == "norm":
        yield from ((words, _put(norm, operand)) for norm, words in _NORMS.items())
        yield "a norm's square in place of the norm", _put("{} ** 2", node)
    if name in scope.functions:
        for other in scope.functions:
            yield f"{other} in place of {name}", _with(node, func=ast.Name(other))
    texts = [ast.unparse(argument) for argument in node.args]
    for i in range(1, len(texts)):
        if set(texts[i:]) <= set(scope.arguments):
            yield f"{texts[i]} not handed on", _with(node, args=node.args[:i] + node.args[i + 1 :])
            if texts[i - 1] in scope.arguments:
                args = [*node.args[: i - 1], node.args[i], node.args[i - 1], *node.args[i + 1 :]]
                yield f"{texts[i - 1]} and {texts[i]} swapped", _with(node, args=args)


def _control(node: ast.AST, scope: _Scope) -> Iterator[Edit]:
    match node:
        case ast.Compare(left, [op]) if type(op) in _DIRECTION:
            yield "< and <= mixed up", _with(node, ops=[_STRICTNESS[type(op)]()])
            yield "a comparison the wrong way round", _with(node, ops=[_DIRECTION[type(op)]()])
        case ast.Compare(left, [ast.Eq()], [right]):
            yield "nearly equal taken for equal", _put("_np.allclose({}, {})", left, right)
        case ast.If(orelse=[]):
            yield "a test for a stop or a special case left out", ast.Pass()
        case ast.While(test, body):
            yield "one pass in place of a loop", ast.If(test, body, [])
            yield (
                "a pass made before a loop's first test",
                ast.If(ast.Constant(1), [*body, node], []),
            )
            if isinstance(test, ast.Compare):
                once = ast.Assign([ast.Name("_bound")], test.comparators[0])
                loop = _with(node, test=_with(test, comparators=[ast.Name("_bound")]))
                yield (
                    "a loop's bound worked out only once",
                    ast.If(ast.Constant(1), [once, loop], []),
                )
    if isinstance(node, ast.For | ast.While):
        for statement in [each for each in node.body if isinstance(each, ast.Assign)]:
            name = ast.unparse(statement.targets[0])
            what = name if name in scope.arguments else "a value"
            stop = ast.parse("if _is_first: pass\n_is_first = False").body
            first = [_with(stop[0], body=[statement]), stop[1]]
            body = [new for old in node.body for new in (first if old is statement else [old])]
            start = [*ast.parse("_is_first = True").body, _with(node, body=body)]
            yield (
                f"{what} worked out only in a loop's first pass",
                ast.If(ast.Constant(1), start, []),
            )
            if name in scope.arguments:
                loop = _with(node, body=[*ast.parse(f"{name} = _given").body, *node.body])
                start = [*ast.parse(f"_given = {name}").body, loop]
                yield f"{name} starting afresh in each pass", ast.If(ast.Constant(1), start, [])


def _order(body: list[ast.stmt]) -> Iterator[Edit]:
    for i, j in combinations(range(len(body)), 2):
        if not any(isinstance(each, ast.Return) for each in body[i : j + 1]):
            late = "a test" if isinstance(body[i], ast.If) else "an update"
            yield (
                f"{late} that comes too late",
                [*body[:i], *body[i + 1 : j + 1], body[i], *body[j + 1 :]],
            )


def _broad(node: ast.AST, scope: _Scope) -> Iterator[Edit]:
    """Yield edits that fit almost anywhere, and so count only where no other explains as much."""
    numbers = [n for n, value in scope.arguments.items() if isinstance(value, int | float)]
    arrays = [n for n, value in scope.arguments.items() if isinstance(value, np.ndarray)]
    matrices = [name for name in arrays if scope.arguments[name].ndim > 1]
    factors = [
        "2",
        *numbers,
        *(size.format(m) for m in matrices for size in ("len({})", "{}.shape[1]")),
    ]
    match node:
        case ast.BinOp(left, ast.Add() | ast.Sub(), right):
            for side, term in [("left", left), ("right", right)]:
                for factor in factors:
                    for sign, verb in [("*", "multiplied"), ("/", "divided")]:
                        scaled = _with(node, **{side: _put(f"{{}} {sign} {factor}", term)})
                        yield f"{scope.about('term', term)} {verb} by {factor}", scaled
        case ast.BinOp(_, ast.Mult() | ast.Div() as op, right):
            other = ast.Div() if isinstance(op, ast.Mult) else ast.Mult()
            yield "a product and a division mixed up", _with(node, op=other)
        case ast.Name(name, ast.Load()) if name in numbers:
            for text in ["1", "2", *numbers]:
                yield f"{text} in place of {name} in one spot", ast.Name(text)
        case ast.Name(name, ast.Load()) if name in scope.made_from:
            yield f"the wrong sign on {scope.about('value', node)}", _put("-{}", node)
        case ast.Constant(int() | float()):
            for text in numbers:
                yield f"{text} in place of a constant", ast.Name(text)
