"""Find prose that is nearly the same, and the published solutions handed in as one's own.

Answers are compared by their runs of three words. Formulas and code are left out, since right
ones are alike by nature, and so are runs that the notebook itself holds.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from course_utils.course.notebook import Cell, Notebook
from course_utils.marking.questions import Question
from course_utils.marking.rubric import solution_parts
from course_utils.pages.markup import MAX_MARKDOWN

RUN = 3  # Words.
LEAST_RUNS = 20  # In common. Shorter answers are never named.
LEAST_SHARE = 0.45  # Of the shorter answer's runs.
LEAST_CODE = 200  # Characters of published code in one notebook, without spaces and comments.
LEAST_FUNCTIONS = 0.75  # The share of a notebook's functions that must be the published ones.
MODEL = ""  # Stands for the model answer among the students.

Run = tuple[str, ...]
# Chinese and Japanese have no spaces, so two of their characters count as a word.
_PROSE = re.compile(
    r"```.*?```|`[^`]*`|\$\$.*?\$\$|\$[^$]*\$|\\begin\{.*?\\end\{\w+\*?\}|!\[[^\]]*\]\([^)]*\)|\\\w+"
    r"|(?P<word>[\u3040-\u9fff]{1,2}|[^\W\d_]{2,}(?:['’][^\W\d_]+)?)",
    re.S,
)


@dataclass(frozen=True)
class Match:
    """An answer, and the one that is most like it."""

    student: str
    other: str
    share: float
    runs: frozenset[Run]  # Those that they have in common.


def words(text: str) -> list[re.Match[str]]:
    return [match for match in _PROSE.finditer(text[:MAX_MARKDOWN]) if match["word"]]


def runs_of(found: Sequence[re.Match[str]]) -> list[Run]:
    plain = [match[0].casefold() for match in found]
    return list(zip(*(plain[start:] for start in range(RUN)), strict=False))


def prose(question: Question, answer: str) -> str:
    """Return what is compared of an answer. Of code, that is its comments."""
    return "\n".join(re.findall(r"#.*", answer)) if question.cell.is_code else answer


def given(notebook: Notebook) -> set[Run]:
    """Return the runs that anyone may quote."""
    return {run for cell in notebook.cells for run in runs_of(words(cell.released))}


def groups(
    texts: Mapping[str, str], quoted: set[Run], teams: Mapping[str, str] | None = None
) -> Iterator[list[Match]]:
    """Yield each group of answers that are nearly the same. Teammates are not compared."""
    own = {who: set(runs_of(words(text))) - quoted for who, text in texts.items()}
    names = sorted(who for who in own if len(own[who]) >= LEAST_RUNS)
    if len(names) < 2:
        return
    columns: dict[Run, int] = defaultdict(lambda: len(columns))
    sizes = np.array([len(own[who]) for who in names])
    held = [columns[run] for who in names for run in own[who]]
    has = sparse.csr_array((np.ones(len(held), np.int32), held, np.r_[0, sizes.cumsum()]))
    common = (has @ has.T).toarray()
    shares = common / np.minimum.outer(sizes, sizes)
    _, team = np.unique([(teams or {}).get(who) or f"/{who}" for who in names], return_inverse=True)
    shares[(common < LEAST_RUNS) | (shares < LEAST_SHARE) | np.equal.outer(team, team)] = 0

    # Those who have the model answer are shown beside it, and not beside each other.
    partners = shares.argmax(axis=1)
    if names[0] == MODEL:
        partners[shares[0] > 0] = 0
    found: dict[int, list[Match]] = defaultdict(list)
    labels = connected_components(sparse.csr_array(shares))[1]
    for index, partner in enumerate(partners):
        who, other = names[index], names[partner]
        is_shown = partner < index and partners[partner] == index and other != MODEL
        if shares[index, partner] and who != MODEL and not is_shown:
            match = Match(who, other, shares[index, partner], frozenset(own[who] & own[other]))
            found[labels[index]].append(match)
    yield from found.values()


def published(notebook: Notebook, answers: Mapping[str, str]) -> list[Cell]:
    """Return the functions that are the published ones, if they are too many to be chance."""
    cells = notebook.having("answer")
    same = [
        cell
        for cell in cells
        if (parts := _solution(cell.source))
        and all(part in _squeezed(answers.get(cell.name, "")) for part in parts)
    ]
    size = sum(len(part) for cell in same for part in _solution(cell.source))
    return same if size >= LEAST_CODE and len(same) >= max(2, LEAST_FUNCTIONS * len(cells)) else []


@cache
def _solution(source: str) -> list[str]:
    return [_squeezed(part) for part in solution_parts(source)]


def _squeezed(code: str) -> str:
    return "".join(re.sub(r"#.*", "", code).split())
