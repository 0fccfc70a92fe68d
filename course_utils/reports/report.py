"""`optcourse report`: the class at a glance, as one page that needs no script or network."""

import math
import statistics
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from course_utils.course.output import counted, save
from course_utils.grading.standings import Mark, Standing
from course_utils.pages.look import templates

HERE = Path(__file__).parent
BINS = 10  # At most.

Titles = Mapping[tuple[str, str], str]  # Such as "Question 1.A", by notebook and cell.


@dataclass(frozen=True)
class Distribution:
    maximum: float
    width: float  # Of a bin: a round number.
    counts: list[int]  # The last bin includes the maximum.
    median: float
    mean: float


@dataclass(frozen=True)
class Rate:
    """How the graded students did on one exercise or written question."""

    mark: Mark
    full: int
    part: int
    mean: float | None
    pending: list[str]


def write_report(classes: Mapping[str, list[Standing]], out: Path, titles: Titles) -> str:
    """Write one page with a report for each assignment in `classes`, and return a summary."""
    made = {name: _report(name, standings, titles) for name, standings in classes.items()}
    reports = {name: report for name, (report, _) in made.items()}
    page = templates(HERE).get_template("report.html.j2").render(reports=reports)
    save(out, page.encode(errors="replace"))
    return "\n".join([f"Wrote {out}.", *(summary for _, summary in made.values())])


def _report(assignment: str, standings: list[Standing], titles: Titles) -> tuple[str, str]:
    """Return one assignment's part of the page, and a line about it."""
    standings = [each for each in standings if not each.lateness.excused]
    # Scores that need attention are missing or stale, and would count as failures.
    graded = [each for each in standings if not each.attention]
    marks = standings[0].marks if standings else []
    exercises = [_rate(graded, index, mark) for index, mark in enumerate(marks)]
    automatic = [
        sum(mark.score or 0 for mark in each.marks if not mark.written)
        for each in graded
        if all(mark.written or mark.score is not None for mark in each.marks)
    ]
    totals = [each.total for each in graded if each.total is not None]
    notebooks = [(each.student, notebook) for each in standings for notebook in each.notebooks]

    page = (
        templates(HERE)
        .get_template("assignment.html.j2")
        .render(
            assignment=assignment,
            titles=titles,
            names={each.student: each.name for each in standings},
            unsettled=len(standings) - len(graded),
            graded=len(graded),
            complete=len(totals),
            automatic=_distribution(automatic, sum(m.maximum for m in marks if not m.written)),
            totals=_distribution(totals, sum(mark.maximum for mark in marks)),
            exercises=exercises,
            mistakes=_commonest(
                (cause, each.student) for each in graded for cause in _mistakes(each, titles)
            ),
            attention=_commonest((s.attention, s.student) for s in standings if s.attention),
            flags=_commonest(
                ((nb.name, flag), s) for s, nb in notebooks for flag in nb.flags + nb.denials
            ),
            repairs=_commonest((repair, s) for s, nb in notebooks for repair in nb.repairs),
            flagged=len(
                {student for student, notebook in notebooks if notebook.flags or notebook.denials}
            ),
            late=[
                each.student for each in standings if each.lateness.late or each.lateness.seconds
            ],
        )
    )
    return page, (
        f"{assignment}: {counted(len(standings), 'student')}, "
        f"{len(totals)} with a total, {len(graded) - len(totals)} with marks pending, "
        f"{len(standings) - len(graded)} in need of attention."
    )


def _distribution(scores: list[float], maximum: float) -> Distribution | None:
    if not scores or not maximum:
        return None
    power = 10 ** math.floor(math.log10(maximum / BINS))
    width = next(power * n for n in (1, 2, 2.5, 5, 10) if round(maximum / (power * n), 6) <= BINS)
    counts = [0] * math.ceil(round(maximum / width, 6))
    for score in scores:
        # Rounded, so that a sum of tenths that should lie on an edge does not fall below it.
        counts[min(len(counts) - 1, max(0, int(round(score / width, 6))))] += 1
    return Distribution(maximum, width, counts, statistics.median(scores), statistics.fmean(scores))


def _rate(graded: list[Standing], index: int, mark: Mark) -> Rate:
    scores = [score for each in graded if (score := each.marks[index].score) is not None]
    full = sum(round(score - mark.maximum, 6) >= 0 for score in scores)
    return Rate(
        mark,
        full=full,
        part=sum(score > 0 for score in scores) - full,
        mean=statistics.fmean(scores) if scores else None,
        pending=[each.student for each in graded if each.marks[index].score is None],
    )


def _mistakes(standing: Standing, titles: Titles) -> Iterable[tuple[str, str]]:
    """Return each exercise that lost points, with its first diagnosis, which is the most basic."""
    first: dict[tuple[str, str], str] = {}
    for notebook in standing.notebooks:
        for verdict in notebook.verdicts:
            if not verdict.passed and verdict.mistake:
                first.setdefault((notebook.name, verdict.exercise), verdict.mistake)
    # A notebook that was not handed in says nothing about any one exercise.
    handed_in = {each.name: each for each in standing.notebooks if each.file}
    for mark in standing.marks:
        if mark.notebook not in handed_in or mark.score is None:
            continue
        if mark.name not in handed_in[mark.notebook].answers and mark.score < mark.maximum:
            first[mark.notebook, mark.name] = "Left blank."
        elif not mark.written and round(mark.score - mark.maximum, 6) < 0:
            first.setdefault((mark.notebook, mark.name), "Fails a test, with no diagnosis.")
    return [(titles.get(key, key[1]), mistake) for key, mistake in first.items()]


def _commonest[Key](pairs: Iterable[tuple[Key, str]]) -> list[tuple[Key, list[str]]]:
    """Group students by what was found, the largest group first."""
    groups: dict[Key, set[str]] = defaultdict(set)
    for key, student in pairs:
        groups[key].add(student)
    return sorted(((key, sorted(who)) for key, who in groups.items()), key=lambda g: -len(g[1]))
