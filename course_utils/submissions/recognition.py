"""Say which of the course's notebooks a file is, and which of its cells each cell is.

Content decides. Ids and metadata only help, since editors drop and copy them.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

from course_utils.course.notebook import Cell, Notebook
from course_utils.submissions.reading import SubmittedCell, SubmittedFile

STUB_TEXT = "YOUR ANSWER HERE"


# Nearly every text is one of the course's own, and comes again with each student.
@lru_cache(maxsize=2048)
def squeezed(text: str) -> str:
    return "".join(text.split())


@lru_cache(maxsize=2048)
def _lines(text: str) -> frozenset[str]:
    lines = ("".join(line.split()) for line in text.split("\n"))
    return frozenset(line for line in lines if len(line) > 8)


def _all_lines(texts: Iterable[str]) -> frozenset[str]:
    return frozenset().union(*map(_lines, texts))


@lru_cache(maxsize=8)
def _functions(source: str) -> set[str]:
    found = re.findall(r"^[ \t]*def[ \t]+(\w+)|^(\w+)[ \t]*=[ \t]*lambda\b", source, re.M)
    return {name for pair in found for name in pair}


def defined(source: str, notebook: Notebook) -> list[str]:
    return [name for name in notebook.exercises if name in _functions(source)]


def resembles(file: SubmittedFile, course: Sequence[Notebook]) -> list[Notebook]:
    """Return the notebook that `file` is a copy of, and any other that was merged into it."""
    code = "\n".join(cell.source for cell in file.cells)
    lines = _all_lines(cell.source for cell in file.cells)
    answered, shared = [], []
    for notebook in course:
        answered.append(len(defined(code, notebook)) / max(len(notebook.exercises), 1))
        released = _all_lines(cell.released for cell in notebook.cells)
        shared.append(len(lines & released) / len(released))
    best = max(map(sum, zip(answered, shared, strict=True)))
    return [
        notebook
        for notebook, functions, text in zip(course, answered, shared, strict=True)
        if functions + text == best > 0.1 or functions > 0.5
    ]


def _recognise(
    cell: SubmittedCell, notebook: Notebook, texts: dict[str, Cell], lines: dict[str, Cell]
) -> Cell | None:
    """Return the course's cell that `cell` is, perhaps edited. None is a cell of the student's."""
    if cell.is_code and (names := defined(cell.source, notebook)):
        return next(known for known in notebook.cells if known.name == names[0])
    labelled = next(
        (
            known
            for label in cell.labels
            for known in notebook.cells
            if label in (known.name, known.stored.get("id"))
        ),
        None,
    )
    if labelled and labelled.role == "answer" and not cell.is_code:
        return None  # An old attempt that was put out of action.
    text = squeezed(cell.source)
    if labelled and text == squeezed(labelled.released):
        return labelled
    if text in texts:
        return texts[text]
    shared = Counter(lines[line].name for line in _lines(cell.source) if line in lines)
    for known in notebook.cells:
        if known.role != "answer" and shared[known.name] > len(_lines(known.released)) / 2:
            return known
    # With none of its text left, a provided cell was reused for something else.
    return labelled if labelled and labelled.role in ("answer", "written") else None


def as_code(cells: list[SubmittedCell], notebook: Notebook) -> list[SubmittedCell]:
    """Turn answers back into code, since making one Markdown takes only a stray key press."""
    stubs = {squeezed(cell.released) for cell in notebook.having("answer")}
    worked = [cell for cell in cells if cell.is_code and squeezed(cell.source) not in stubs]
    have = {name for cell in worked for name in defined(cell.source, notebook)}
    return [
        replace(cell, is_code=True)
        if re.match(r"\s*(@|(def|import|from)\s)", cell.source)
        and set(defined(cell.source, notebook)) - have
        else cell
        for cell in cells
    ]


def identify(cells: list[SubmittedCell], notebook: Notebook) -> list[Cell | None]:
    """Return for each cell the course's cell that it is, or None for one of the student's own."""
    fixed = [
        cell for cell in notebook.cells if cell.role != "answer" and cell.released != STUB_TEXT
    ]
    texts = {
        squeezed(text): cell
        for cell in fixed
        if cell.role != "written"
        for text in (cell.source, cell.released)
    }
    lines = {line: cell for cell in fixed for line in _lines(cell.released)}
    return [_recognise(cell, notebook, texts, lines) for cell in cells]
