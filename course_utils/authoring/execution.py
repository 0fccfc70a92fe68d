"""Run a solved notebook in a kernel, and say where it stops."""

import re
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbconvert.filters import strip_ansi

from course_utils.authoring.cells import beginning
from course_utils.course.errors import CourseError

_WIDGET = "application/vnd.jupyter.widget-view+json"
# A frame of IPython's traceback in a cell or a lesson: the file, and the line with the arrow.
_FRAME = re.compile(r"(?s)\s*(?:Cell|File [^\n]*(lessons[/\\][^:]+):).*?\n-*> *(\d+) ([^\n]*)")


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
        where = (
            f"The solved {path.name} stops in the cell that begins `{beginning(begun[-1].source)}`"
        )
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
