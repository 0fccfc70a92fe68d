"""The instructor's copy of a graded notebook, which Formgrader shows: source plus answers."""

import json
import re
import textwrap
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import Any

from course_utils.course.notebook import Cell, Notebook
from course_utils.course.output import save
from course_utils.grading.grade import Graded
from course_utils.pages import markup
from course_utils.submissions.notebook_file import clean, saved_output
from course_utils.submissions.repair import OwnCell

Stored = dict[str, Any]


def write(folder: Path, notebook: Notebook, graded: Graded, room: int) -> None:
    """Write the notebook. Of what a student's cell had printed, `room` characters are kept."""
    result = graded.result
    own: dict[str, list[Stored]] = defaultdict(list)
    for index, cell in enumerate(graded.work.cells):
        if not cell.question and cell.source.strip() and cell.source not in result.answers.values():
            own[cell.after].append(_own(f"student-{index}", cell, graded, room))

    cells: list[Stored | str] = []
    notes = [result.unreadable, *result.flags, *result.denials, *result.repairs]
    if any(notes):
        listed = _inert("\n".join(f"- {note}" for note in notes if note), graded)
        cells.append(_markdown("grader-notes", f"**From the grader**\n\n{listed}"))
    cells += own[""]
    for source, unchanged in zip(notebook.cells, _as_json(notebook), strict=True):
        changes = _filled(source, graded)
        cells.append(source.stored | changes if changes else unchanged)
        if source.is_task and (answer := result.answers.get(source.name)):
            cells.append(_markdown(f"answer-{len(cells)}", _inert(answer, graded)))
        if output := result.outputs.get(source.name):
            saved = f"**Output, as the student saved it**\n\n{_inert(output, graded)}"
            cells.append(_markdown(f"output-{len(cells)}", saved))
        if source.role == "written" and not source.is_task:
            guide = re.sub(r"(?m)^.*(BEGIN|END) MARK SCHEME.*\n?", "", source.source)
            guide = f"```python\n{guide}\n```" if source.is_code else guide
            cells.append(
                _markdown(f"guide-{len(cells)}", f"**Model answer and rubric**\n\n{guide}")
            )
        cells += own[source.name]

    body = ", ".join(cell if isinstance(cell, str) else _json(cell) for cell in cells)
    rest = _json({"metadata": notebook.metadata, "nbformat": 4, "nbformat_minor": 5})
    save(folder / f"{notebook.name}.ipynb", f'{{"cells": [{body}], {rest[1:]}\n'.encode())


_json = json.JSONEncoder(ensure_ascii=False).encode


@cache
def _as_json(notebook: Notebook) -> list[str]:
    """Return the source's cells, most of which are the same for every student."""
    return [_json(cell.stored) for cell in notebook.cells]


def _filled(cell: Cell, graded: Graded) -> Stored:
    """Return what differs from the source cell: the student's answer, or a test's outcome."""
    if cell.role in ("answer", "written") and not cell.is_task:
        text = graded.result.answers.get(cell.name) or cell.released
        return {"source": text, "outputs": []} if cell.is_code else {"source": _inert(text, graded)}
    if cell.role != "test":
        return {}
    verdict = next((v for v in graded.result.verdicts if v.cell == cell.name), None)
    if verdict and verdict.passed:
        return _printed("✓ Passed" + "".join(f", with a right {name}" for name in verdict.lent))
    why = "Not run."
    if verdict:
        first, _, rest = verdict.message.partition("\n")
        parts = [textwrap.fill(first), rest, graded.details[cell.name]]  # Formgrader cuts lines.
        why = clean("\n".join(filter(None, parts)))
    error = {"output_type": "error", "ename": "Failed", "evalue": why, "traceback": [why]}
    return {"outputs": [error]}


def _own(name: str, cell: OwnCell, graded: Graded, room: int) -> Stored:
    if not cell.is_code:
        return _markdown(name, _inert(cell.source, graded))
    code = {"cell_type": "code", "execution_count": None}
    return _markdown(name, cell.source) | code | _printed(saved_output(cell.outputs, room)[0])


def _inert(markdown: str, graded: Graded) -> str:
    """Return Markdown that is one block of safe HTML. Formgrader would run a student's own HTML."""
    rendered = markup.to_html(markdown, graded.pictures).strip().replace("\n", "&#10;")
    return f'<div class="tex2jax_ignore mathjax_ignore">{rendered}</div>'


def _markdown(name: str, source: str) -> Stored:
    return {"cell_type": "markdown", "id": name, "metadata": {}, "source": source}


def _printed(text: str) -> Stored:
    return {"outputs": [{"output_type": "stream", "name": "stdout", "text": text}] if text else []}
