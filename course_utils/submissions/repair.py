"""Take from a submitted notebook what is the student's: answers, and cells of their own."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any

from course_utils.course.notebook import Cell, Notebook
from course_utils.submissions.reading import SubmittedCell, SubmittedFile
from course_utils.submissions.recognition import STUB_TEXT, as_code, defined, identify, squeezed


@dataclass(frozen=True)
class OwnCell:
    """A cell that is the student's. They are kept in the order in which Run All meets them."""

    is_code: bool
    source: str
    after: str  # The course's cell that it follows or stands for.
    original: str = ""  # For a provided cell that they edited: its statements are not theirs.
    answers: tuple[str, ...] = ()  # The exercises or the question that it is shown as.


@dataclass
class Work:
    file: str
    cells: list[OwnCell] = field(default_factory=list)
    answers: dict[str, str] = field(default_factory=dict)  # Untouched ones are left out.
    images: dict[str, Any] = field(default_factory=dict)
    repairs: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)


def repair(file: SubmittedFile, notebook: Notebook) -> Work:
    """Return the student's work in `file`, with a note on each thing that had to be mended."""
    typed = [cell for cell in file.cells if cell.source.strip()]
    cells = as_code(typed, notebook)
    known = identify(cells, notebook)
    asks = {notebook.question(cell).name: cell.name for cell in notebook.having("written")}
    counts = Counter(cell.name for cell in known if cell)

    work, after, question = Work(file.name), "", ""
    for cell, course_cell in zip(cells, known, strict=True):
        work.images |= cell.images
        if course_cell is None:
            work.cells.append(
                OwnCell(cell.is_code, cell.source, after, answers=(question,) * bool(question))
            )
        elif course_cell.role == "answer":
            after, question = course_cell.name, ""
            names = defined(cell.source, notebook) or [after]
            # A function may be pasted into a question's cell, which is then still its answer too.
            names += [name for name in asks.values() if name in cell.labels]
            work.cells.append(OwnCell(True, cell.source, after, answers=tuple(names)))
        elif course_cell.role == "written":
            # A copied answer cell keeps its id, so where there are two, the place decides.
            if counts[course_cell.name] == 1 or not question:
                question = course_cell.name
            after = question
            work.cells.append(OwnCell(cell.is_code, cell.source, after, answers=(question,)))
        else:
            # An experiment that is pasted under a question, as evidence, does not end its answer.
            if not (question and cell.is_code and counts[course_cell.name] > 1):
                after, question = course_cell.name, asks.get(course_cell.name, "")
            if squeezed(cell.source) not in map(
                squeezed, (course_cell.source, course_cell.released)
            ):
                work.cells.append(_edited(cell, course_cell, question))

    _collect_functions(work, notebook)
    _collect_written(work, notebook)
    present = {*counts, *work.answers, *(cell.exercise for cell in known if cell)}
    if lost := [name for name in notebook.exercises if name not in present]:
        work.flags.append(f"It has no cell for {', '.join(lost)}. Is it from an older release?")
    work.repairs += _repairs(file, notebook, list(zip(typed, known, strict=True)))
    return work


def _edited(cell: SubmittedCell, original: Cell, question: str) -> OwnCell:
    if cell.is_code:
        return OwnCell(True, cell.source, original.name, original.released)
    given = set(map(squeezed, original.released.split("\n")))
    added = "\n".join(line for line in cell.source.split("\n") if squeezed(line) not in given)
    return OwnCell(False, added, original.name, answers=(question,) * bool(question))


def _collect_functions(work: Work, notebook: Notebook) -> None:
    """Take the last definition of each function as its answer, since Run All leaves that one."""
    for stub in notebook.having("answer"):
        places = [index for index, cell in enumerate(work.cells) if stub.name in cell.answers]
        defining = [i for i in places if stub.name in defined(work.cells[i].source, notebook)]
        worked = [i for i in places if squeezed(work.cells[i].source) != squeezed(stub.released)]
        last = max(defining or places, default=None)
        if last in worked:
            work.answers[stub.name] = work.cells[last].source
        elif worked:
            work.flags.append(
                f"{stub.name} has an answer, but an untouched stub further down replaces it, "
                "as under Run All."
            )
        for index in set(places) - {last}:
            cell = work.cells[index]
            work.cells[index] = replace(cell, answers=tuple(set(cell.answers) - {stub.name}))


def _collect_written(work: Work, notebook: Notebook) -> None:
    """Join all that stands under a question, whatever the kind of cell."""
    for stub in notebook.having("written"):
        parts = []
        for cell in work.cells:
            text = cell.source.replace(STUB_TEXT, "").strip()
            if stub.name not in cell.answers or squeezed(text) in ("", squeezed(stub.released)):
                continue
            if cell.is_code != stub.is_code:
                text = f"```\n{text}\n```" if cell.is_code else re.sub(r"(?m)^", "# ", text)
            parts.append(text)
        if parts:
            work.answers[stub.name] = "\n\n".join(dict.fromkeys(parts))
        elif any(_may_answer(cell, notebook.question(stub)) for cell in work.cells):
            work.answers[stub.name] = ""  # A person decides that it is blank.


def _may_answer(cell: OwnCell, question: Cell) -> bool:
    """Say whether a cell that stands elsewhere could hold the answer to a question."""
    number = re.search(r"Question (\d+)\.(\w)\b", question.released)
    given = set(cell.original.split("\n"))
    text = "\n".join(line for line in cell.source.split("\n") if line not in given)
    if number and re.search(rf"(?i)(?<![\w.]){number[1]}[. ]?{number[2]}\b", text):
        return True
    if cell.answers or re.search(r"(?m)^def ", text):
        return False
    if cell.is_code:
        return len(" ".join(re.findall(r'#.*|(?s:""".*?""")', text)).split()) >= 10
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
        "Restored edited cells, and ran what was added": [
            known.name
            for cell, known in graded
            if known.name in locked and squeezed(cell.source) != squeezed(known.released)
        ],
        "Found more than once, and graded as Run All leaves them": [
            name for name in counts if counts[name] > 1
        ],
        "Put back in order": [a for a, b in zip(counts, order, strict=True) if a != b],
        "Recognised without their metadata": [k.name for c, k in graded if c.labels[0] != k.name],
        "Turned back into code": [k.name for c, k in graded if k.is_code and not c.is_code],
        "Ignored the tag skip-execution": [known.name for cell, known in graded if cell.skipped],
    }
    notes = [
        f"{what}: {', '.join(names[:4])}{f' and {len(names) - 4} more' * (len(names) > 4)}."
        for what, names in found.items()
        if names
    ]
    if file.name != f"{notebook.name}.ipynb":
        notes.append(f"Recognised by its content: {file.name}.")
    if file.kernel not in ("", notebook.metadata["kernelspec"]["name"]):
        notes.append("Ignored the kernel that the file names.")
    return notes


def choose(copies: list[Work], notebook: Notebook) -> Work:
    """Return the copy to grade, flagged if another one holds different work."""

    def rank(work: Work) -> tuple[int, bool, str]:
        return (
            sum(map(bool, work.answers.values())),
            work.file == f"{notebook.name}.ipynb",
            work.file,
        )

    chosen = max(copies, key=rank)
    for other in copies:
        if any(text and text != chosen.answers.get(name) for name, text in other.answers.items()):
            chosen.flags.append(
                f"{other.file} holds different work. {chosen.file} was graded, by the rule: most "
                "answers filled in, then the original file name, then the last by name."
            )
        elif other is not chosen:
            chosen.repairs.append(f"Left aside {other.file}, which adds nothing.")
        for cell in notebook.having("written"):  # Nor is an answer lost that only another has.
            if cell.name in other.answers and not chosen.answers.get(cell.name):
                chosen.answers[cell.name] = other.answers[cell.name]
                chosen.images = other.images | chosen.images
    return chosen
