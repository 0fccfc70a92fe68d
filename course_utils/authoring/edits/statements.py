"""Mistakes in conditions, in loops and in the order of lines."""

import ast
from collections.abc import Iterator
from itertools import combinations

from course_utils.authoring.edits.syntax import Edit, Scope, block, changed, code

_STRICTNESS = {ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt}
_DIRECTION = {ast.Lt: ast.Gt, ast.LtE: ast.GtE, ast.Gt: ast.Lt, ast.GtE: ast.LtE}


def conditions(node: ast.AST, scope: Scope) -> Iterator[Edit]:
    match node:
        case ast.Compare(left, [op]) if type(op) in _DIRECTION:
            words = "< and <= are mixed up, or > and >="
            yield words, changed(node, ops=[_STRICTNESS[type(op)]()])
            yield "a comparison is the wrong way round", changed(node, ops=[_DIRECTION[type(op)]()])
        case ast.Compare(left, [ast.Eq()], [right]):
            words = "numbers that are only close are treated as equal"
            yield words, code("_np.allclose({}, {})", left, right)
        case ast.If(orelse=[]):
            yield "a stopping test or a special case is missing", ast.Pass()
        case ast.While(test, body):
            yield "what a loop should repeat is done at most once", ast.If(test, body, [])
            yield "a loop makes its first pass before it tests its condition", block(*body, node)
            if isinstance(test, ast.Compare):
                once = ast.Assign([ast.Name("_bound")], test.comparators[0])
                loop = changed(node, test=changed(test, comparators=[ast.Name("_bound")]))
                yield "one side of a loop's condition is never updated", block(once, loop)


def passes(node: ast.AST, scope: Scope) -> Iterator[Edit]:
    """Yield mistakes in what one pass through a loop hands on to the next."""
    if not isinstance(node, ast.For | ast.While):
        return
    for statement in [each for each in node.body if isinstance(each, ast.Assign)]:
        name = ast.unparse(statement.targets[0])
        what = name if name in scope.arguments else "a value"
        stop = ast.parse("if _is_first: pass\n_is_first = False").body
        first = [changed(stop[0], body=[statement]), stop[1]]
        body = [new for old in node.body for new in (first if old is statement else [old])]
        loop = block(*ast.parse("_is_first = True").body, changed(node, body=body))
        yield f"{what} is computed only once, and not in every pass of the loop", loop
        if name in scope.arguments:
            loop = changed(node, body=[*ast.parse(f"{name} = _given").body, *node.body])
            words = f"{name} goes back to its first value in every pass of the loop"
            yield words, block(*ast.parse(f"_given = {name}").body, loop)


def order(body: list[ast.stmt]) -> Iterator[Edit]:
    for i, j in combinations(range(len(body)), 2):
        if not any(isinstance(each, ast.Return) for each in body[i : j + 1]):
            is_test = isinstance(body[i], ast.If)
            words = "an `if` comes too late" if is_test else "a value is used before it is updated"
            yield words, [*body[:i], *body[i + 1 : j + 1], body[i], *body[j + 1 :]]
