"""`optcourse report`: the class at a glance, as one page that needs no script or network."""

import statistics
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import jinja2

from course_utils.course.output import counted, save
from course_utils.grading.standings import Mark, Standing
from course_utils.submissions.identity import Record

BINS = 10
Key = TypeVar("Key")


@dataclass(frozen=True)
class Distribution:
    maximum: float
    counts: list[int]  # In equal bins, the last of which includes the maximum.
    median: float
    mean: float


@dataclass(frozen=True)
class Exercise:
    """How the graded students did on one exercise or written question."""

    mark: Mark
    full: int
    part: int
    mean: float | None
    pending: list[str]


def write_report(standings: list[Standing], out: Path) -> str:
    """Write the page to `out`, and return a summary."""
    # Scores that need attention are missing or stale, and would count as failures.
    graded = [each for each in standings if not each.attention]
    marks = standings[0].marks if standings else []
    exercises = [_exercise(graded, index, mark) for index, mark in enumerate(marks)]
    automatic = [
        sum(mark.score or 0 for mark in each.marks if not mark.written)
        for each in graded
        if all(mark.written or mark.score is not None for mark in each.marks)
    ]
    totals = [each.total for each in graded if each.total is not None]
    records = {each.student: Record.load(each.submitted) for each in standings}
    who = {student: record.identity for student, record in records.items() if record}
    notebooks = [(each.student, notebook) for each in standings for notebook in each.notebooks]

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = environment.get_template("report.html.j2").render(
        counted=counted,
        assignment=standings[0].submitted.name if standings else "",
        names={s.student: s.name or getattr(who.get(s.student), "name", "") for s in standings},
        graded=len(graded),
        complete=len(totals),
        automatic=_distribution(automatic, sum(m.maximum for m in marks if not m.written)),
        totals=_distribution(totals, sum(mark.maximum for mark in marks)),
        exercises=exercises,
        mistakes=_commonest((cause, each.student) for each in graded for cause in _mistakes(each)),
        attention=_commonest((s.attention, s.student) for s in standings if s.attention),
        flags=_commonest(((nb.name, flag), s) for s, nb in notebooks for flag in nb.flags),
        repairs=_commonest((repair, s) for s, nb in notebooks for repair in nb.repairs),
        flagged=len({student for student, notebook in notebooks if notebook.flags}),
        late=[
            each.student
            for each in standings
            if each.lateness.seconds or (each.student in who and who[each.student].late)
        ],
    )
    save(out, page.encode(errors="replace"))
    return (
        f"Wrote the report on {counted(len(standings), 'student')} to {out}: "
        f"{len(totals)} with a total, {len(graded) - len(totals)} with marks pending, "
        f"{len(standings) - len(graded)} in need of attention."
    )


def _distribution(scores: list[float], maximum: float) -> Distribution | None:
    if not scores or not maximum:
        return None
    counts = [0] * BINS
    for score in scores:
        # Rounded, so that a sum of tenths that should lie on an edge does not fall below it.
        counts[min(BINS - 1, max(0, int(round(BINS * score / maximum, 6))))] += 1
    return Distribution(maximum, counts, statistics.median(scores), statistics.fmean(scores))


def _exercise(graded: list[Standing], index: int, mark: Mark) -> Exercise:
    scores = [score for each in graded if (score := each.marks[index].score) is not None]
    full = sum(round(score - mark.maximum, 6) >= 0 for score in scores)
    return Exercise(
        mark,
        full=full,
        part=sum(score > 0 for score in scores) - full,
        mean=statistics.fmean(scores) if scores else None,
        pending=[each.student for each in graded if each.marks[index].score is None],
    )


def _mistakes(standing: Standing) -> Iterable[tuple[str, str]]:
    """Return each failed exercise with its first diagnosis, which is the most basic one."""
    first: dict[str, str] = {}
    for notebook in standing.notebooks:
        for verdict in notebook.verdicts:
            if not verdict.passed and verdict.mistake:
                first.setdefault(verdict.exercise, verdict.mistake)
    return first.items()


def _commonest(pairs: Iterable[tuple[Key, str]]) -> list[tuple[Key, list[str]]]:
    """Group students by what was found, the largest group first."""
    groups: dict[Key, set[str]] = defaultdict(set)
    for key, student in pairs:
        groups[key].add(student)
    return sorted(((key, sorted(who)) for key, who in groups.items()), key=lambda g: -len(g[1]))
