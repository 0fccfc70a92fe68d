"""The instructor's copy of a graded notebook, which Formgrader shows: source plus answers."""

import json
import re
import textwrap
from collections import defaultdict
from pathlib import Path
from typing import Any

from course_utils.course.notebook import Cell, Notebook
from course_utils.grading.grade import Graded
from course_utils.pages import markup
from course_utils.submissions.reading import clean

Stored = dict[str, Any]


def write(folder: Path, notebook: Notebook, graded: Graded) -> None:
    result, work = graded.result, graded.work
    own: dict[str, list[Stored]] = defaultdict(list)
    for index, cell in enumerate(work.cells):
        if not cell.answers and cell.source.strip():
            output = graded.outputs.get(index, "")
            text = cell.source if cell.is_code else _inert(cell.source, graded)
            own[cell.after].append(
                _new(f"student-{index}", text, cell.is_code) | _printed(output, cell.is_code)
            )

    notes = [result.unreadable] * bool(result.unreadable) + result.flags + result.repairs
    cells = [
        _new(
            "grader-notes",
            "**From the grader**\n\n" + _inert("\n".join(f"- {n}" for n in notes), graded),
        )
    ] * bool(notes)
    cells += own[""]
    for source in notebook.cells:
        cells.append(source.stored | _filled(source, graded))
        if source.role == "written":
            guide = re.sub(r"(?m)^.*(BEGIN|END) MARK SCHEME.*\n?", "", source.source)
            guide = f"```python\n{guide}\n```" if source.is_code else guide
            cells.append(_new(f"guide-{len(cells)}", f"**Model answer and rubric**\n\n{guide}"))
        cells += own[source.name]

    stored = {"cells": cells, "metadata": notebook.metadata, "nbformat": 4, "nbformat_minor": 5}
    path = folder / f"{notebook.name}.ipynb"
    path.unlink(missing_ok=True)  # nbgrader leaves its own output read-only.
    path.write_text(json.dumps(stored, ensure_ascii=False) + "\n", encoding="utf-8")


def _filled(cell: Cell, graded: Graded) -> Stored:
    """Return what differs from the source cell: the student's answer, or a test's outcome."""
    if cell.role in ("answer", "written"):
        text = graded.work.answers.get(cell.name) or cell.released
        shown = [i for i, own in enumerate(graded.work.cells) if cell.name in own.answers]
        output = "".join(graded.outputs.get(index, "") for index in shown)
        return {"source": text if cell.is_code else _inert(text, graded)} | _printed(
            output, cell.is_code
        )
    if cell.role != "test":
        return {}
    verdict = next((v for v in graded.result.verdicts if v.cell == cell.name), None)
    if verdict and verdict.passed:
        return _printed(
            "✓ Passed" + "".join(f", with a right {name}" for name in verdict.lent), True
        )
    why = "Not run."
    if verdict:  # Formgrader cuts long lines off.
        why = clean(f"{textwrap.fill(verdict.message)}\n{graded.details[cell.name]}".strip())
    error = {"output_type": "error", "ename": "Failed", "evalue": why, "traceback": [why]}
    return {"outputs": [error]}


def _inert(markdown: str, graded: Graded) -> str:
    """Return Markdown that is one block of safe HTML. Formgrader would run a student's own HTML."""
    rendered = markup.to_html(markdown, graded.work.images).strip().replace("\n", "&#10;")
    return f'<div class="tex2jax_ignore mathjax_ignore">{rendered}</div>'


def _new(name: str, source: str, is_code: bool = False) -> Stored:
    kind = {"cell_type": "code", "execution_count": None} if is_code else {"cell_type": "markdown"}
    return kind | {"id": name, "metadata": {}, "source": source}


def _printed(text: str, is_code: bool) -> Stored:
    stream = {"output_type": "stream", "name": "stdout", "text": text}
    return {"outputs": [stream] * bool(text)} if is_code else {}
