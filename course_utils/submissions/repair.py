"""Take from a submitted notebook what is the student's: answers, and cells of their own."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from course_utils.course.notebook import Cell, Notebook
from course_utils.course.output import first_of
from course_utils.submissions.notebook_file import SubmittedCell, SubmittedFile, saved_output
from course_utils.submissions.recognition import (
    as_code,
    defined,
    is_packaging,
    recognise,
    squeezed,
)


@dataclass(frozen=True)
class OwnCell:
    """A cell that the student wrote or edited."""

    is_code: bool
    source: str
    after: str  # The course's cell that it follows or stands for.
    question: str = ""  # The written question under which it stands.
    outputs: Any = None
    original: str = ""  # For a provided cell that they edited: its lines are not theirs.


@dataclass
class Work:
    file: str
    code: list[str] = field(default_factory=list)  # All code cells, as Run All meets them.
    cells: list[OwnCell] = field(default_factory=list)
    answers: dict[str, str] = field(default_factory=dict)  # Untouched ones are left out.
    images: dict[str, Any] = field(default_factory=dict)
    ticked: set[str] = field(default_factory=set)  # Whose check had passed when it was saved.
    repairs: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)


def repair(file: SubmittedFile, notebook: Notebook) -> Work:
    """Return the student's work in `file`, with a note on each thing that had to be mended."""
    typed = [cell for cell in file.cells if cell.source.strip() and not is_packaging(cell)]
    cells = as_code(typed, notebook)
    known = [recognise(cell, notebook) for cell in cells]
    asks = {notebook.question(cell).name: cell.name for cell in notebook.having("written")}
    counts = Counter(cell.name for cell in known if cell)

    work, after, question = Work(file.name, [c.source for c in cells if c.is_code]), "", ""
    for cell, course_cell in zip(cells, known, strict=True):
        work.images |= cell.images
        if course_cell and course_cell.role == "test" and "✓" in saved_output(cell.outputs, 500)[0]:
            work.ticked.add(course_cell.exercise)
        if course_cell is None:
            work.cells.append(OwnCell(cell.is_code, cell.source, after, question, cell.outputs))
        elif course_cell.role == "answer":
            after, question = course_cell.name, ""
            # A function may be pasted into a question's cell, which is then still its answer too.
            asked = next((name for name in asks.values() if name in cell.labels), "")
            if squeezed(cell.source) != squeezed(course_cell.released):
                work.cells.append(OwnCell(True, cell.source, after, asked, cell.outputs))
                work.answers |= dict.fromkeys(
                    defined(cell.source, notebook) or [after], cell.source
                )
        elif course_cell.role == "written" and not course_cell.is_task:
            # A copied answer cell keeps its id, so where there are two, the place decides.
            if counts[course_cell.name] == 1 or not question:
                question = course_cell.name
            after = question
            work.cells.append(OwnCell(cell.is_code, cell.source, after, question, cell.outputs))
        else:
            # An experiment that is pasted under a question, as evidence, does not end its answer.
            if not (question and cell.is_code and counts[course_cell.name] > 1):
                after, question = course_cell.name, asks.get(course_cell.name, "")
            text = squeezed(cell.source)
            if text != squeezed(course_cell.released) and text != squeezed(course_cell.source):
                work.cells.append(_edited(cell, course_cell, question))

    _collect_written(work, notebook)
    present = {*counts, *work.answers, *(cell.exercise for cell in known if cell)}
    if lost := [name for name in notebook.exercises if name not in present]:
        work.flags.append(f"It has no cell for {', '.join(lost)}. Is it from an older release?")
    work.repairs += _repairs(file, notebook, list(zip(typed, known, strict=True)))
    return work


def _edited(cell: SubmittedCell, original: Cell, question: str) -> OwnCell:
    if cell.is_code:
        return OwnCell(True, cell.source, original.name, "", cell.outputs, original.released)
    given = set(map(squeezed, original.released.split("\n")))
    added = "\n".join(line for line in cell.source.split("\n") if squeezed(line) not in given)
    return OwnCell(False, added, original.name, question)


def _collect_written(work: Work, notebook: Notebook) -> None:
    """Join all that stands under a question, whatever the kind of cell."""
    for stub in notebook.having("written"):
        parts = []
        for cell in (cell for cell in work.cells if cell.question == stub.name):
            text = cell.source.replace(notebook.text_stub, "").strip()
            if not text or squeezed(stub.released) in (squeezed(text), squeezed(cell.source)):
                continue
            if cell.is_code != stub.is_code:
                text = f"```\n{text}\n```" if cell.is_code else re.sub(r"(?m)^", "# ", text)
            parts.append(text)
        question = notebook.question(stub)
        if parts:
            work.answers[stub.name] = "\n\n".join(dict.fromkeys(parts))
        elif stub.is_task or any(_may_answer(cell, question) for cell in work.cells):
            work.answers[stub.name] = ""  # A person decides that it is blank.


def _may_answer(cell: OwnCell, question: Cell) -> bool:
    """Say whether a cell that stands elsewhere could hold the answer to a question."""
    number = re.search(r"Question (\d+)\.(\w)\b", question.released)
    given = set(cell.original.split("\n"))
    text = "\n".join(line for line in cell.source.split("\n") if line not in given)
    if number and re.search(rf"(?i)(?<![\w.]){number[1]}[. ]?{number[2]}\b", text):
        return True
    if cell.question or re.search(r"(?m)^def ", text):
        return False
    if cell.is_code:
        return len(" ".join(re.findall(r'#.*|(?s:""".*?""")|"[^"\n]{60,}"', text)).split()) >= 10
    return len(text.split()) >= 3


def _repairs(
    file: SubmittedFile, notebook: Notebook, pairs: list[tuple[SubmittedCell, Cell | None]]
) -> list[str]:
    graded = [(cell, known) for cell, known in pairs if known and known.role != "provided"]
    counts = Counter(known.name for _, known in graded)
    locked = [cell.name for cell in notebook.having("setup", "test")]
    order = [cell.name for cell in notebook.cells if cell.name in counts]
    found = {
        "Restored deleted cells": [name for name in locked if name not in counts],
        "Restored edited cells, and kept what was added": [
            known.name
            for cell, known in graded
            if known.name in locked and squeezed(cell.source) != squeezed(known.released)
        ],
        "Found more than once": [name for name in counts if counts[name] > 1],
        "Put back in order": [a for a, b in zip(counts, order, strict=True) if a != b],
        "Recognised without their metadata": [k.name for c, k in graded if c.labels[0] != k.name],
        "Turned back into code": [k.name for c, k in graded if k.is_code and not c.is_code],
        "Ignored the tag skip-execution": [known.name for cell, known in graded if cell.skipped],
    }
    notes = [f"{what}: {first_of(names, 4)}." for what, names in found.items() if names]
    if file.name != f"{notebook.name}.ipynb":
        notes.append(f"Recognised by its content: {file.name}.")
    if file.kernel not in ("", notebook.metadata.get("kernelspec", {}).get("name")):
        notes.append("Ignored the kernel that the file names.")
    return notes
