"""What a name in a notebook depends on, so that it can be defined without the experiments."""

import ast
import contextlib
import posixpath
import re
import symtable
import sys
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from types import ModuleType

ANY_NAME = "*"  # What `from x import *` binds.
# Through these, and so through IPython's magics, a statement reaches names that stand in a string.
_INDIRECT = frozenset({"get_ipython", "exec", "eval", "globals", "vars"})
_RUN = re.compile(r"get_ipython\(\)\.run_line_magic\('run', '(?:-i )?\"?(.+?)\"?'\)")


@dataclass(frozen=True)
class Statement:
    """One top-level statement, as Python, and what it does with the notebook's global names."""

    text: str
    binds: frozenset[str]
    uses: frozenset[str] = frozenset()
    changes: frozenset[str] = frozenset()  # In place, as `table[0] = 1` and `table.append(1)` do.
    is_import: bool = False
    is_definition: bool = False  # An import, a function or a class.

    @property
    def is_opaque(self) -> bool:
        """Say whether it may bind names that cannot be read off it."""
        return ANY_NAME in self.binds or not _INDIRECT.isdisjoint(self.uses)


@lru_cache(maxsize=1024)  # Most cells are the course's own, and come again with each student.
def statements(cell: str) -> tuple[Statement, ...]:
    """Return a code cell's statements. A cell with a syntax error is one, which fails when run."""
    # These run their body as one statement, and only watch it.
    code = re.sub(r"\A\s*%%(time|capture|prun)\b.*", "", cell)
    with warnings.catch_warnings(action="ignore"):
        for translate in (str, _from_ipython):
            try:
                return tuple(_split(code := translate(code)))
            except (SyntaxError, ValueError, RecursionError, MemoryError):
                pass
    return (Statement(code, frozenset(re.findall(r"(?m)^\s*def\s+(\w+)", code))),)


def spelt_out(
    cell: str, cells_of: Callable[[str], Sequence[str]], within: tuple[str, ...] = ()
) -> Iterator[Statement]:
    """Yield a cell's statements, with those of a file that it `%run`s in that line's place.

    `cells_of` takes a path from the working folder. Where it has no cells, the line stays.
    """
    for statement in statements(cell):
        run = _RUN.fullmatch(statement.text)
        if run and (path := posixpath.normpath(run[1])) not in within and (cells := cells_of(path)):
            for inner in cells:
                yield from spelt_out(inner, cells_of, (*within, path))
        else:
            yield statement


def needed(script: Sequence[Statement], names: Iterable[str]) -> list[int]:
    """Return the places of the statements that bind or change `names`, and of what those need.

    A call on a library, such as `plt.plot(x)`, does not count as changing it.
    """
    imported = {name for statement in script if statement.is_import for name in statement.binds}
    places: dict[str, list[int]] = defaultdict(list)
    for place, statement in enumerate(script):
        for name in statement.binds | (statement.changes - imported):
            places[name].append(place)
    found: set[int] = set()
    waiting = [ANY_NAME, *names]
    while waiting:
        for place in places.pop(waiting.pop(), ()):
            found.add(place)
            waiting += script[place].uses
    return sorted(found)


@contextlib.contextmanager
def inside(folder: Path) -> Iterator[None]:
    """Let code find the data files and modules in `folder`, and leave none of them imported.

    The working folder may be another week's, with modules of the same names. Those step aside.
    """
    names = _module_names(folder, folder.stat().st_mtime_ns)
    set_aside = _unimport(names, Path.cwd()) if names else {}
    sys.path.append(str(folder))
    try:
        with contextlib.chdir(folder):
            yield
    finally:
        sys.path.remove(str(folder))
        _unimport(names, folder)
        sys.modules.update(set_aside)


@lru_cache(maxsize=64)
def _module_names(folder: Path, changed_at: int) -> list[str]:
    return [path.stem for path in folder.glob("*.py")]


def _unimport(names: list[str], folder: Path) -> dict[str, ModuleType]:
    """Take those of `names` that were imported from `folder` out of `sys.modules`."""
    return {
        name: sys.modules.pop(name)
        for name in names
        if name in sys.modules
        and getattr(sys.modules[name], "__file__", None) == str(folder / f"{name}.py")
    }


def _from_ipython(cell: str) -> str:
    from IPython.core.inputtransformer2 import TransformerManager  # Slow, and seldom needed.

    return TransformerManager().transform_cell(cell)


def _split(code: str) -> Iterator[Statement]:
    lines = code.encode().split(b"\n")  # The parser counts columns in bytes.
    for node in ast.parse(code).body:
        if isinstance(node, ast.Import):
            # One by one, so that a library that is missing does not cost the next.
            yield from (_read(ast.unparse(ast.Import([name])), node) for name in node.names)
            continue
        first = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])
        own = lines[first - 1 : node.end_lineno]
        own[-1] = own[-1][: node.end_col_offset]
        own[0] = own[0][node.col_offset :]
        yield _read(b"\n".join(own).decode(), node)


def _read(text: str, node: ast.stmt) -> Statement:
    table = symtable.symtable(text, "<cell>", "exec")
    binds = {s.get_name() for s in table.get_symbols() if s.is_assigned() or s.is_imported()}
    uses = set(_globals_in(table))
    if not _INDIRECT.isdisjoint(uses):
        uses.update(re.findall(r"\w+", " ".join(_strings_in(node))))
    if isinstance(node, ast.ImportFrom) and node.names[0].name == ANY_NAME:
        binds.add(ANY_NAME)
    is_import = isinstance(node, ast.Import | ast.ImportFrom)
    is_definition = is_import or isinstance(node, ast.FunctionDef | ast.ClassDef)
    changes = frozenset() if is_definition else frozenset(_changed_by(node))
    return Statement(text, frozenset(binds), frozenset(uses), changes, is_import, is_definition)


def _globals_in(table: symtable.SymbolTable) -> Iterator[str]:
    is_top = table.get_type() == "module"
    for symbol in table.get_symbols():
        if symbol.is_declared_global() or symbol.is_referenced() and (is_top or symbol.is_global()):
            yield symbol.get_name()
    for inner in table.get_children():
        yield from _globals_in(inner)


def _strings_in(statement: ast.stmt) -> Iterator[str]:
    """Yield the strings that a statement works with, which leaves out docstrings."""
    for node in ast.walk(statement):
        if isinstance(node, ast.Expr):
            continue
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.Constant) and isinstance(child.value, str):
                yield child.value


def _changed_by(statement: ast.stmt) -> Iterator[str]:
    for node in ast.walk(statement):
        match node:
            case (
                ast.Attribute(value=target, ctx=ast.Store() | ast.Del())
                | ast.Subscript(value=target, ctx=ast.Store() | ast.Del())
                | ast.Expr(value=ast.Call(func=ast.Attribute(value=target)))
            ):
                while isinstance(target, ast.Attribute | ast.Subscript):
                    target = target.value
                if isinstance(target, ast.Name):
                    yield target.id
