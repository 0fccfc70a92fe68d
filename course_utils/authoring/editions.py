"""The notebooks that are made from the source: the release, the solutions, sample submissions."""

import ast
import copy
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbgrader import preprocessors

from course_utils.course.errors import CourseError
from course_utils.course.notebook import Notebook

_MARKERS = re.compile(r"(?m)^.*(BEGIN|END) SOLUTION.*\n?")
_RUBRIC = re.compile(r"(?ms)^[^\n]*BEGIN MARK SCHEME.*?END MARK SCHEME[^\n]*\n?")


def _assembled(notebook: Notebook, sources: Mapping[str, str]) -> Any:
    """Return the named cells with these sources, and without outputs."""
    cells = [c.stored | {"source": sources[c.name]} for c in notebook.cells if c.name in sources]
    result = nbformat.v4.new_notebook(
        cells=nbformat.from_dict(cells), metadata=nbformat.from_dict(notebook.metadata)
    )
    return preprocessors.ClearOutput().preprocess(result, {})[0]


def release(notebook: Notebook, answers: Mapping[str, str] | None = None) -> Any:
    """Return the notebook that students get, or that notebook with some answers typed in."""
    result = _assembled(notebook, {cell.name: cell.released for cell in notebook.cells})
    for step in (preprocessors.LockCells(), preprocessors.ComputeChecksums()):
        result, _ = step.preprocess(result, {})
    for cell, stored in zip(notebook.cells, result.cells, strict=True):
        if "BEGIN MARK SCHEME" in stored.source:
            raise CourseError(
                f"In {notebook.name}, {cell.name} would show its rubric. Put it into the answer."
            )
        stored.source = (answers or {}).get(cell.name, stored.source)
    return result


def solved(notebook: Notebook) -> Any:
    """Return the notebook with its solutions, but without hidden tests or rubrics."""
    sources = {
        cell.name: _MARKERS.sub(
            "", _RUBRIC.sub("", cell.released if cell.role == "test" else cell.source)
        ).rstrip()
        for cell in notebook.cells
        if cell.role != "test" or re.search(r"(?m)^\s*[^#\s]", cell.released)
    }
    return _assembled(notebook, sources)


def execute(path: Path) -> None:
    """Run a notebook in place, and keep of its outputs what a git host can show."""
    notebook = nbformat.read(path, as_version=4)
    metadata = copy.deepcopy(notebook.metadata)
    client = NotebookClient(
        notebook,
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
        raise CourseError(f"The solved {path.name} does not run to its end.\n{error}") from None
    notebook.metadata = metadata
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            output.get("data", {}).pop("application/vnd.jupyter.widget-view+json", None)
    nbformat.write(notebook, path)


def functions_in(module: Path) -> dict[str, str]:
    """Return the source of each top-level function in a Python file, by name."""
    text = module.read_text(encoding="utf-8")
    lines = text.split("\n")
    return {
        node.name: "\n".join(lines[node.lineno - 1 : node.end_lineno])
        for node in ast.parse(text).body
        if isinstance(node, ast.FunctionDef)
    }
