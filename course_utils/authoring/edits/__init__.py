"""The small edits that turn a right function's syntax tree into a student's mistake.

Each comes with a clause that completes "Its results match this mistake: …". A beginner must be
able to look for that in code of their own, which need not be laid out like the solution.
"""

import ast
from collections.abc import Iterator
from typing import Any

from course_utils.authoring.edits import expressions, statements
from course_utils.authoring.edits.syntax import Scope
from course_utils.checks.recordings import Likelihood


def possible(
    tree: ast.FunctionDef, arguments: dict[str, Any], functions: list[str]
) -> Iterator[tuple[Any, str, Likelihood, Any]]:
    """Yield a node or a list of statements, words for a mistake there, and the replacement."""
    nodes = [node for statement in tree.body for node in ast.walk(statement)]
    scope = Scope.of(nodes, arguments, functions)
    # A changed `z` in `z[0] = 1` would only lose the assignment, which no clause describes.
    written = [n.value for n in nodes if isinstance(n, ast.Subscript) and type(n.ctx) is ast.Store]
    for node in [node for node in nodes if node not in written]:
        for edits, likelihood in [
            (expressions.arithmetic, Likelihood.COMMON),
            (expressions.data, Likelihood.COMMON),
            (expressions.calls, Likelihood.COMMON),
            (statements.conditions, Likelihood.COMMON),
            (statements.passes, Likelihood.COMMON),
            (expressions.broad, Likelihood.REMOTE),
        ]:
            yield from ((node, words, likelihood, new) for words, new in edits(node, scope))
    for node in [tree, *nodes]:
        if isinstance(node, ast.For | ast.While | ast.FunctionDef):
            for words, new in statements.order(node.body):
                yield node.body, words, Likelihood.COMMON, new
