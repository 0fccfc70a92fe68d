"""The notebooks that are made from the source: the release, the solutions, sample submissions."""

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import unquote

import nbformat
from nbgrader import preprocessors
from traitlets.config import Config

from course_utils.authoring.cells import beginning
from course_utils.course.errors import CourseError
from course_utils.course.notebook import Notebook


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
                f"cell that begins `{beginning(cell.source)}`. Delete it, or give it another name."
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
                f"In {notebook.name}, the cell that begins `{beginning(cell.source)}` would show "
                "its rubric. Give it the type Manually graded answer, or Manually graded task. "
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
