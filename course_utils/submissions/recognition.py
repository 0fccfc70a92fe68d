"""Say which of the course's notebooks a file is, and which of its cells each cell is.

Content decides. Ids and metadata only help, since editors drop and copy them.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache

from course_utils.course.notebook import Cell, Notebook
from course_utils.submissions.notebook_file import SubmittedCell, SubmittedFile


# Nearly every text is one of the course's own, and comes again with each student.
@lru_cache(maxsize=2048)
def squeezed(text: str) -> str:
    return "".join(text.split())


@lru_cache(maxsize=2048)
def telling_lines(text: str) -> frozenset[str]:
    """Return the lines that are long enough to tell one text from another, without spaces."""
    lines = ("".join(line.split()) for line in text.split("\n"))
    return frozenset(line for line in lines if len(line) > 8)


def _all_lines(texts: Iterable[str]) -> frozenset[str]:
    return frozenset().union(*map(telling_lines, texts))


@lru_cache(maxsize=2048)
def _functions(source: str) -> frozenset[str]:
    found = re.findall(r"^[ \t]*def[ \t]+(\w+)|^(\w+)[ \t]*=[ \t]*lambda\b", source, re.M)
    return frozenset(name for pair in found for name in pair)


def defined(source: str, notebook: Notebook) -> list[str]:
    functions = _functions(source)
    return [name for name in notebook.exercises if name in functions]


def defines_an_exercise(content: bytes, notebook: Notebook) -> bool:
    """Say this of a file that is not read as a notebook, such as a damaged one or a module."""
    return any(f"def {exercise}(".encode() in content for exercise in notebook.exercises)


@dataclass(frozen=True)
class _Index:
    """A notebook's cells by what gives them away."""

    labels: dict[str, Cell]
    texts: dict[str, Cell]
    lines: dict[str, Cell]
    all_lines: frozenset[str]


@cache
def _index(notebook: Notebook) -> _Index:
    fixed = [c for c in notebook.cells if c.role != "answer" and c.released != notebook.text_stub]
    return _Index(
        {label: cell for cell in notebook.cells for label in (cell.stored["id"], cell.name)},
        {
            squeezed(text): cell
            for cell in fixed
            if cell.role != "written"
            for text in (cell.source, cell.released)
        },
        {line: cell for cell in fixed for line in telling_lines(cell.released)},
        _all_lines(cell.released for cell in notebook.cells),
    )


def resembles(file: SubmittedFile, assigned: Sequence[Notebook]) -> list[Notebook]:
    """Return the notebook that `file` is a copy of, and any other that was merged into it."""
    if is_another_lesson(file, assigned):
        return []
    functions = frozenset().union(*(_functions(cell.source) for cell in file.cells))
    lines = _all_lines(cell.source for cell in file.cells)
    # By notebook: the share of its exercises that are here, and that plus the share of its lines.
    answered, likeness = {}, {}
    for notebook in assigned:
        exercises, released = notebook.exercises, _index(notebook).all_lines
        answered[notebook] = len(functions.intersection(exercises)) / max(len(exercises), 1)
        likeness[notebook] = answered[notebook] + len(lines & released) / len(released)
    best = max(likeness.values())
    return [n for n in assigned if (likeness[n] == best and best > 0.1) or answered[n] > 0.5]


def is_another_lesson(file: SubmittedFile, assigned: Sequence[Notebook]) -> bool:
    """Say whether a file is another week's notebook: it has checks, but no graded cell of ours."""
    labels = {label for cell in file.cells for label in cell.labels}
    ours = {c.name for notebook in assigned for c in notebook.having("answer", "test", "written")}
    return any(label.endswith("-check") for label in labels) and labels.isdisjoint(ours)


def is_packaging(cell: SubmittedCell) -> bool:
    """Say whether this is one of the two cells that the Colab edition adds."""
    return cell.source.startswith(("**On Colab.** Run the next", "# @title Run this cell first"))


def recognise(cell: SubmittedCell, notebook: Notebook) -> Cell | None:
    """Return the course's cell that this is, or None for one of the student's own."""
    index = _index(notebook)
    if cell.is_code and (names := defined(cell.source, notebook)):
        return index.labels[names[0]]
    labelled = next((index.labels[label] for label in cell.labels if label in index.labels), None)
    if labelled and labelled.role == "answer" and not cell.is_code:
        return None  # An old attempt that was put out of action.
    text = squeezed(cell.source)
    if labelled and text == squeezed(labelled.released):
        return labelled
    if text in index.texts:
        return index.texts[text]
    lines = telling_lines(cell.source)
    shared = Counter(index.lines[line].name for line in lines if line in index.lines)
    for known in (known for known in notebook.cells if known.name in shared):
        if known.role != "answer" and shared[known.name] > len(telling_lines(known.released)) / 2:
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
        if not cell.is_code
        and set(defined(cell.source, notebook)) - have
        and re.match(r"\s*(@|(def|import|from)\s)", cell.source)
        else cell
        for cell in cells
    ]
