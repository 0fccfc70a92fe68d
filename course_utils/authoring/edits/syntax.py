"""Read a function's syntax tree, and make changed copies of its nodes."""

import ast
import copy
from dataclasses import dataclass
from typing import Any, Self

Edit = tuple[str, Any]  # The words for a mistake, and what replaces the node.


@dataclass(frozen=True)
class Scope:
    """What a function's body can name."""

    arguments: dict[str, Any]  # Those of one call.
    made_from: dict[str, set[str]]  # For each variable, the names in what is assigned to it.
    starts: dict[str, str]  # For each variable that starts as an argument and moves on, that one.
    mixes: dict[str, list[str]]  # For each that is one formula in several arguments, those.
    functions: list[str]  # The notebook's other ones.

    @classmethod
    def of(cls, nodes: list[ast.AST], arguments: dict[str, Any], functions: list[str]) -> Self:
        values: dict[str, list[ast.AST]] = {}
        for assignment in [node for node in nodes if isinstance(node, ast.Assign)]:
            target, value = assignment.targets[0], assignment.value
            pairs: Any = [(target, value)]
            if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
                pairs = zip(target.elts, value.elts, strict=False)
            for target, value in pairs:
                for name in _names(getattr(target, "value", target)):
                    values.setdefault(name, []).append(value)
        made_from = {name: set().union(*map(_names, each)) for name, each in values.items()}
        starts = {
            name: start
            for name, (first, *later) in values.items()
            if later and (start := ast.unparse(first).removesuffix(".copy()")) in arguments
        }
        mixes = {
            name: used
            for name, each in values.items()
            if len(each) == 1 and len(used := [n for n in arguments if n in made_from[name]]) > 1
        }
        return cls(arguments, made_from, starts, mixes, functions)

    def sources(self, node: ast.AST) -> list[str]:
        """Return the arguments that flow into `node`."""
        names = _names(node)
        for _ in self.made_from:
            names = names.union(*(self.made_from.get(n, ()) for n in names - {*self.arguments}))
        return [name for name in self.arguments if name in names]

    def about(self, noun: str, node: ast.AST) -> str:
        """Return words for `node`, such as "a term that depends on w and lam"."""
        if isinstance(node, ast.Name) and node.id in self.arguments:
            return f"the {noun} {node.id}"
        if not (names := self.sources(node)):
            return f"a {noun}" if _names(node) else f"a constant {noun}"
        return f"a {noun} that depends on {listed(names)}" if len(names) <= 3 else f"a {noun}"


def listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _names(node: ast.AST) -> set[str]:
    """Return the names whose values go into `node`. An array's size is not its value."""
    match node:
        case ast.Name(name):
            return {name}
        case ast.Attribute(attr="shape" | "size") | ast.Call(func=ast.Name("len")):
            return {"len"}
    return set().union(*map(_names, ast.iter_child_nodes(node)))


def changed(node: Any, **fields: Any) -> Any:
    """Return a copy of `node` with these fields."""
    new = copy.copy(node)
    vars(new).update(fields)
    return new


def code(template: str, *nodes: ast.AST) -> ast.AST:
    """Return an expression with `nodes` in its gaps. As a name, it is written out as it is."""
    return ast.Name(f"({template.format(*(f'({ast.unparse(node)})' for node in nodes))})")


def block(*statements: ast.stmt) -> ast.stmt:
    """Return one statement that runs several."""
    return ast.If(ast.Constant(1), list(statements), [])
