"""The notebooks that are made from the source: the release, the solutions, sample submissions."""

import ast
import re
import textwrap
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbconvert.filters import strip_ansi
from nbgrader import preprocessors
from traitlets.config import Config

from course_utils.course.errors import CourseError
from course_utils.course.notebook import Notebook

_WIDGET = "application/vnd.jupyter.widget-view+json"
# A frame of IPython's traceback in a cell or a lesson: the file, and the line with the arrow.
_FRAME = re.compile(r"(?s)\s*(?:Cell|File [^\n]*(lessons[/\\][^:]+):).*?\n-*> *(\d+) ([^\n]*)")


def _assembled(notebook: Notebook, sources: Mapping[str, str]) -> Any:
    """Return the named cells with these sources, and without outputs."""
    cells = [c.stored | {"source": sources[c.name]} for c in notebook.cells if c.name in sources]
    # Saved widgets are outputs too.
    metadata = {key: value for key, value in notebook.metadata.items() if key != "widgets"}
    result = nbformat.v4.new_notebook(
        cells=nbformat.from_dict(cells), metadata=nbformat.from_dict(metadata)
    )
    return preprocessors.ClearOutput().preprocess(result, {})[0]


def _drop_unseen_pictures(result: Any) -> None:
    """Remove the attachments of text that was taken out, such as a model answer's sketch."""
    for cell in result.cells:
        for name in list(cell.get("attachments", {})):
            if f"attachment:{name}" not in unquote(cell.source):
                del cell.attachments[name]


def _refuse_second_definitions(notebook: Notebook) -> None:
    """An author's draft of a solution, left in an ordinary cell, would go to students."""
    for cell in notebook.cells:
        defined = re.findall(r"(?m)^def +(\w+)", cell.released) if cell.is_code else []
        for name in sorted({*defined} & {*notebook.exercises} - {cell.name}):
            raise CourseError(
                f"In {notebook.name}, students would get a second definition of {name}, in the "
                f"cell that begins `{_start(cell.source)}`. Delete it, or give it another name."
            )


def release(
    notebook: Notebook, answers: Mapping[str, str] | None = None, config: Config | None = None
) -> Any:
    """Return the notebook that students get, or that notebook with some answers typed in."""
    config = config or Config()
    _refuse_second_definitions(notebook)
    result = _assembled(notebook, {cell.name: cell.released for cell in notebook.cells})
    rubrics = preprocessors.ClearMarkScheme(config=config)
    for cell, stored in zip(notebook.cells, result.cells, strict=True):
        try:
            rubrics.preprocess_cell(stored, {}, 0)
        except RuntimeError as error:
            raise CourseError(
                f"In {notebook.name}, the cell that begins `{_start(cell.source)}` would show its "
                "rubric. Give it the type Manually graded answer, or Manually graded task. "
                f"nbgrader says: {' '.join(str(error).split())}"
            ) from None
    _drop_unseen_pictures(result)
    for step in (preprocessors.LockCells, preprocessors.ComputeChecksums):
        result, _ = step(config=config).preprocess(result, {})
    for cell, stored in zip(notebook.cells, result.cells, strict=True):
        stored.source = (answers or {}).get(cell.name, stored.source)
    return result


def solved(notebook: Notebook, config: Config | None = None) -> Any:
    """Return the notebook with its solutions, but without hidden tests or rubrics."""
    config = config or Config()
    sources = {
        cell.name: cell.released if cell.role == "test" else cell.source
        for cell in notebook.cells
        if cell.role != "test" or not cell.is_code or re.search(r"(?m)^\s*[^#\s]", cell.released)
    }
    rubrics = preprocessors.ClearMarkScheme(config=config)
    rubrics.enforce_metadata = rubrics.check_attachment_leakage = False
    try:
        result, _ = rubrics.preprocess(_assembled(notebook, sources), {})
    except RuntimeError as error:
        raise CourseError(f"A rubric in {notebook.name} is faulty: {error}.") from None
    stubs = preprocessors.ClearSolutions(config=config)
    markers = (stubs.begin_solution_delimeter, stubs.end_solution_delimeter)
    for cell in result.cells:
        lines = [line for line in cell.source.split("\n") if not any(m in line for m in markers)]
        cell.source = "\n".join(lines).rstrip()
    _drop_unseen_pictures(result)
    return result


def as_bytes(notebook: Any) -> bytes:
    """Return the file that holds `notebook`, the same on every system."""
    return f"{nbformat.writes(notebook)}\n".encode()


def executed(path: Path) -> Any:
    """Run a notebook in its folder, and return it with the outputs that a git host can show."""
    notebook = nbformat.read(path, as_version=4)
    begun: list[Any] = []
    client = NotebookClient(
        notebook,
        kernel_name="python3",  # This environment's, whichever kernel the author last chose.
        on_cell_execute=lambda cell, cell_index: begun.append(cell),
        timeout=300,
        force_raise_errors=True,
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        resources={"metadata": {"path": str(path.parent)}},
        extra_arguments=["--log-level=ERROR"],
    )
    try:
        client.execute()
    except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
        where = f"The solved {path.name} stops in the cell that begins `{_start(begun[-1].source)}`"
        raise CourseError(f"{where}.\n{_why(error, begun[-1])}") from None
    for cell in notebook.cells:
        for output in list(cell.get("outputs", [])):
            data = output.get("data", {})
            if data.pop(_WIDGET, None) and not any(data.values()):
                cell.outputs.remove(output)
            if "image/png" in data:  # An explorer's HTML holds the same picture again.
                data.pop("text/html", None)
    return notebook


def _why(error: Exception, cell: Any) -> str:
    """Return an error's words, after the lines of the author's own code that led to it."""
    if not isinstance(error, CellExecutionError):
        return str(error).partition("\n")[0]
    traceback = [frame for output in cell.outputs for frame in output.get("traceback", [])]
    lines = [
        f"  {found[1] or 'a cell'}, line {found[2]}: {found[3].strip()}\n"
        for frame in map(strip_ansi, traceback)
        if (found := _FRAME.match(frame)) and "course_utils" not in frame.partition("\n")[0]
    ]
    return f"{''.join(lines)}{error.ename}: {strip_ansi(error.evalue)}"


def _start(source: str) -> str:
    return textwrap.shorten(source.strip().partition("\n")[0], 60, placeholder="…")


def functions_in(module: Path) -> dict[str, str]:
    """Return the source of each top-level function in a Python file, by name."""
    text = module.read_text(encoding="utf-8")
    lines = text.split("\n")
    return {
        node.name: "\n".join(lines[node.lineno - 1 : node.end_lineno])
        for node in ast.parse(text).body
        if isinstance(node, ast.FunctionDef)
    }
