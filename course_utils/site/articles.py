"""A notebook as something to read: its released cells, and what its experiments give when solved.

Text and code come from the release alone. The solved notebook gives only the outputs of provided
cells, and not those that repeat a line which the release hides.
"""

import ast
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from course_utils import needs
from course_utils.course.notebook import Cell, Notebook

WITHOUT_OUTPUT = "remove-output"  # The tag that Jupyter Book has for this.
_KINDS = ("image/png", "image/jpeg", "image/svg+xml", "text/markdown", "text/latex", "text/plain")
_ABOUT_FILES = re.compile(r"(?m)^Using your answers in .*\n")  # From `earlier`. A reader has none.
_ITEM = r"[-*+] .*(?:\n +\S.*)*"


@dataclass(frozen=True)
class Output:
    kind: str  # A MIME type.
    data: str
    alt: str = ""
    width: int | None = None


@dataclass(frozen=True)
class Block:
    kind: Literal["text", "stub", "code", "explorer"]
    source: str  # For an explorer, its name.
    images: Mapping[str, Any] = field(default_factory=dict)
    outputs: tuple[Output, ...] = ()
    withheld: bool = False  # Whether it has further outputs, which would give an answer away.


@dataclass(frozen=True)
class Article:
    name: str
    title: str
    question: str
    goals: tuple[str, ...]
    points: float
    blocks: tuple[Block, ...]

    @property
    def explorers(self) -> list[str]:
        return list(dict.fromkeys(b.source for b in self.blocks if b.kind == "explorer"))


def article(notebook: Notebook, release: Any, solved: Any, explorers: set[str]) -> Article:
    """Read one notebook, of which `release` and `solved` are the built editions."""
    outputs = {cell.id: cell.get("outputs", []) for cell in solved.cells}
    secrets = _secrets(notebook, release)
    blocks: list[Block] = []
    for cell, released in zip(notebook.cells, release.cells, strict=True):
        found = list(_outputs(outputs.get(released.id, [])))
        allowed = [] if WITHOUT_OUTPUT in released.metadata.get("tags", []) else found
        shown = tuple(out for out in allowed if not any(line in out.data for line in secrets))
        blocks += _blocks(notebook, cell, released, shown, len(shown) < len(found), explorers)

    opening = next((block.source for block in blocks if block.kind == "text"), "")
    title = re.search(r"(?m)^# +(.+)", opening)
    question = re.search(r"(?m)^\*\*([^*\n]+\?)\*\* *$", opening)
    goals = re.search(rf"(?m)^{_ITEM}(?:\n+{_ITEM})*", opening)
    if not title:
        blocks.insert(0, Block("text", "# " + notebook.name.replace("_", " ")))
    return Article(
        name=notebook.name,
        title=title[1].strip() if title else notebook.name.replace("_", " "),
        question=question[1] if question else "",
        goals=tuple(i[2:].rstrip(" ,;.") for i in re.findall(_ITEM, goals[0] if goals else "")),
        points=sum(cell.points for cell in notebook.cells),
        blocks=tuple(blocks),
    )


def _blocks(
    notebook: Notebook,
    cell: Cell,
    released: Any,
    outputs: tuple[Output, ...],
    withheld: bool,
    explorers: set[str],
) -> Iterator[Block]:
    """Yield what a reader sees of a cell. What only works in a kernel is left out."""
    source = released.source
    if released.cell_type == "markdown":
        if text := source.replace(notebook.text_stub, "").strip():
            yield Block("text", text, released.get("attachments", {}))
    elif not cell.is_code or cell.role in ("setup", "test") or not source.strip():
        return
    elif cell.role != "provided":
        yield Block("stub", source)
    elif "progress" not in _calls(source, "progress"):
        names = [name for name in _explorers(source) if name in explorers]
        if not names:
            yield Block("code", source, outputs=outputs, withheld=withheld)
        elif len(needs.statements(source)) > len(names):
            yield Block("code", source)
        yield from (Block("explorer", name) for name in names)


def explorers_in(notebook: Notebook) -> list[str]:
    provided = [cell for cell in notebook.having("provided") if cell.is_code]
    return [name for cell in provided for name in _explorers(cell.released)]


def _explorers(source: str) -> list[str]:
    calls = [call.rpartition(".") for call in _calls(source, "explorers")]
    return [name for owner, _, name in calls if owner.endswith("explorers")]


def _calls(source: str, word: str) -> Iterator[str]:
    """Yield what a cell calls, if it holds `word` at all. Most do not, and parsing is slow."""
    if word not in source:
        return
    for statement in needs.statements(source):
        try:
            nodes = ast.walk(ast.parse(statement.text))
        except SyntaxError:
            continue
        yield from (ast.unparse(node.func) for node in nodes if isinstance(node, ast.Call))


def _outputs(stored: list[Any]) -> Iterator[Output]:
    """Yield prints, pictures and values. Errors and warnings are left out: they quote code."""
    for output in stored:
        if output.get("name") == "stdout":
            if text := _ABOUT_FILES.sub("", output.text).strip("\n"):
                yield Output("text/plain", text)
        elif kind := next((kind for kind in _KINDS if kind in output.get("data", {})), None):
            about = output.get("metadata", {}).get(kind, {})
            yield Output(kind, output.data[kind], about.get("alt", ""), about.get("width"))


def _secrets(notebook: Notebook, release: Any) -> set[str]:
    """Return the lines that the release hides, but for short ones that any text might hold."""
    public = "\n".join(cell.source for cell in release.cells)
    lines = {line.strip() for cell in notebook.cells for line in cell.source.split("\n")}
    return {line for line in lines if len(line) > 12 and line not in public}
