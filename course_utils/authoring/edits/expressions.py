"""Mistakes within a formula."""

import ast
from collections.abc import Iterator
from typing import Any

import numpy as np

from course_utils.authoring.edits.syntax import Edit, Scope, changed, code, listed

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
    "sign": "np.sign",
    "exp": "np.exp",
    "log": "a logarithm",
    "clip": "a lower or upper limit",
    "tanh": "np.tanh",
}
_NORMS = {
    "_np.abs({0}).sum()": "the 1-norm is used where another norm belongs",
    "_np.linalg.norm({0})": "the 2-norm is used where another norm belongs",
    "_np.abs({0}).max()": "the maximum norm is used where another norm belongs",
    "_np.abs({0}).min()": "the entry nearest to zero is used where a norm belongs",
    "_np.max({0})": "the largest entry is picked without taking absolute values first",
    "abs(_np.max({0}))": "the largest entry is picked without taking absolute values first",
    "abs(_np.sum({0}))": "the sum of the entries is used where a norm belongs",
}


def arithmetic(node: ast.AST, scope: Scope) -> Iterator[Edit]:
    match node:
        case ast.BinOp(left, ast.Add() | ast.Sub() as op, right):
            for side, term in [("left", left), ("right", right)]:
                words = scope.about("term", term)
                yield f"{words} has the wrong sign", changed(node, **{side: code("-{}", term)})
                yield f"{words} is missing", changed(node, **{side: code("0 * {}", term)})
            if isinstance(op, ast.Sub):
                yield "a subtraction is the wrong way round", code("-{}", node)
        case ast.BinOp(left, ast.Mult(), right):
            yield f"{scope.about('factor', right)} is missing in one place", left
            yield f"{scope.about('factor', left)} is missing in one place", right
        case ast.BinOp(left, ast.Div(), right):
            words = scope.about("number", right).removeprefix("the number ")
            yield f"a division by {words} is missing", left
            if isinstance(right, ast.BinOp) and isinstance(right.op, ast.Mult):
                loose = code("{} / {} * {}", left, right.left, right.right)
                yield "parentheses are missing, as in a / b * c for a / (b * c)", loose
        case ast.BinOp(left, ast.Pow(), right):
            is_square = ast.unparse(right) == "2"
            yield f"a {'square' if is_square else 'power or a root'} is missing", left
            yield "an exponent is 1 too large", code("{} ** ({} + 1)", left, right)
            if not is_square:
                yield "an exponent is 1 too small", code("{} ** ({} - 1)", left, right)
            if isinstance(right, ast.BinOp):
                loose = changed(right, left=changed(node, right=right.left))
                yield "an exponent lacks its parentheses, as in a ** b / c for a ** (b / c)", loose
        case ast.BinOp(left, ast.MatMult(), right) if ast.dump(left) == ast.dump(right):
            yield "a norm is not squared", code("{} ** 0.5", node)
            yield from ((words, code(f"{norm} ** 2", left)) for norm, words in _NORMS.items())
            for name in scope.sources(left):
                words = f"a norm covers all of {name}, where only a part of it belongs"
                yield words, ast.Name(f"({name} @ {name})")
        case ast.UnaryOp(ast.USub(), operand):
            yield f"{scope.about('term', operand)} has the wrong sign", operand
    if isinstance(node, ast.BinOp) and not isinstance(node.op, ast.Pow):
        for side in ("left", "right"):
            value = getattr(getattr(node, side), "value", None)
            if isinstance(value, int | float) and value not in (0, 1):
                for other in (2 * value, value / 2):
                    words = "a constant is off by a factor of 2"
                    yield words, changed(node, **{side: ast.Constant(other)})


def data(node: ast.AST, scope: Scope) -> Iterator[Edit]:
    match node:
        case ast.Subscript(value, ast.Slice(), ast.Load()):
            yield "a whole array is used where a part of it belongs", value
            yield "entries are taken from the wrong end of an array", code("{}[:-1]", value)
            shifted = changed(node, value=code("_np.roll({}, -1, 0)", value))
            yield "a slice is off by one", shifted
        case ast.Subscript(value, ast.Constant(int()) | ast.UnaryOp() as index, ast.Load()):
            yield "an entry is taken from the wrong end of an array", code("{}[~{}]", value, index)
            for template in ("{}[{} + 1]", "{}[{} - 1]"):
                yield "an index is off by one", code(template, value, index)
        case ast.Name(name, ast.Load()) if start := scope.starts.get(name):
            yield f"{start} is still used where the latest value belongs", ast.Name(start)
        case ast.Name(name, ast.Load()) if name not in scope.arguments:
            for source in (sources := scope.mixes.get(name, [])):
                others = listed([each for each in sources if each != source])
                yield f"in one place, {source} is used without {others}", ast.Name(source)


def calls(node: ast.AST, scope: Scope) -> Iterator[Edit]:
    if not isinstance(node, ast.Call):
        return
    field = "attr" if isinstance(node.func, ast.Attribute) else "id"
    name = getattr(node.func, field, "")
    operand: Any = node.args[0] if node.args else getattr(node.func, "value", None)
    if other := _OTHER.get(name):
        used, wanted = (_NOUNS.get(each, f"np.{each}") for each in (other, name))
        new = changed(node, func=changed(node.func, **{field: other}))
        yield f"{used} is used where {wanted} belongs", new
    if name in _NOUNS and name not in ("sum", "mean") and node.args:
        yield f"{_NOUNS[name]} is missing", operand
    if name in ("maximum", "minimum") and node.args:
        words = f"np.{name[:3]} is used where np.{name} belongs"
        yield words, code(f"_np.{name[:3]}({{}})", operand)
    if name == "len":
        yield "an array's columns are counted instead of its rows", code("{}.shape[1]", operand)
        yield "all entries of an array are counted instead of its rows", code("{}.size", operand)
    if name == "range" and len(node.args) == 1:
        yield "a loop makes one pass too many", code("range({} + 1)", operand)
        yield "a loop makes one pass too few", code("range({} - 1)", operand)
        yield "a counter starts at 1 instead of 0", code("range(1, {} + 1)", operand)
    if name == "norm":
        yield from ((words, code(norm, operand)) for norm, words in _NORMS.items())
        yield "a norm is squared, and should not be", code("{} ** 2", node)
    if name in scope.functions:
        for other in scope.functions:
            yield f"{other} is called where {name} belongs", changed(node, func=ast.Name(other))
    texts = [ast.unparse(argument) for argument in node.args]
    for i in range(1, len(texts)):
        if set(texts[i:]) <= set(scope.arguments):
            fewer = changed(node, args=node.args[:i] + node.args[i + 1 :])
            yield f"{texts[i]} is left out of a call", fewer
            if texts[i - 1] in scope.arguments:
                args = [*node.args[: i - 1], node.args[i], node.args[i - 1], *node.args[i + 1 :]]
                yield f"{texts[i - 1]} and {texts[i]} are swapped", changed(node, args=args)


def broad(node: ast.AST, scope: Scope) -> Iterator[Edit]:
    """Yield edits that fit almost anywhere, and so count only where no other explains as much."""
    numbers = [n for n, value in scope.arguments.items() if isinstance(value, int | float)]
    arrays = [n for n, value in scope.arguments.items() if isinstance(value, np.ndarray)]
    matrices = [name for name in arrays if scope.arguments[name].ndim > 1]
    sizes = [size.format(name) for name in matrices for size in ("len({})", "{}.shape[1]")]
    match node:
        case ast.BinOp(left, ast.Add() | ast.Sub(), right):
            for side, term in [("left", left), ("right", right)]:
                for factor in ["2", *numbers, *sizes]:
                    for sign in "*/":
                        scaled = changed(node, **{side: code(f"{{}} {sign} {factor}", term)})
                        yield f"{scope.about('term', term)} is off by a factor of {factor}", scaled
        case ast.BinOp(_, ast.Mult() | ast.Div() as op, right):
            other = ast.Div() if isinstance(op, ast.Mult) else ast.Mult()
            yield "* and / are mixed up", changed(node, op=other)
        case ast.Name(name, ast.Load()) if name in numbers:
            for text in ["1", "2", *numbers]:
                yield f"in one place, {text} is used where {name} belongs", ast.Name(text)
        case ast.Name(name, ast.Load()) if name in scope.made_from:
            yield f"{scope.about('value', node)} has the wrong sign", code("-{}", node)
        case ast.Constant(int() | float()):
            for text in numbers:
                yield f"in one place, {text} is used where a constant belongs", ast.Name(text)
