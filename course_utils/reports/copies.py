"""`optcourse copies`: who handed in nearly the same, with the evidence side by side."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from markupsafe import Markup, escape

from course_utils.course.folder import Assignment
from course_utils.course.output import counted, listing, save
from course_utils.grading import gradebook
from course_utils.grading.results import Result
from course_utils.marking import copies
from course_utils.marking.copies import MODEL, Run
from course_utils.marking.questions import questions, require_graded
from course_utils.pages import markup
from course_utils.pages.look import templates
from course_utils.submissions.identity import identity_in

HERE = Path(__file__).parent


@dataclass(frozen=True)
class Evidence:
    assignment: str
    who: tuple[str, str]  # The second may be MODEL.
    where: str
    measure: str
    sides: tuple[str, str]  # As HTML.


def write_copies(assignments: Sequence[Assignment], out: Path) -> str:
    """Write the page to `out`, and return a summary."""
    require_graded(assignments[0].course)
    cases: dict[tuple[str, ...], list[Evidence]] = defaultdict(list)
    names, compared, ungraded = {MODEL: "The published solution"}, 0, []
    for assignment in assignments:
        with gradebook.opened(assignment.course) as book:
            students = {*gradebook.Ledger(book, assignment).students(), *assignment.students()}
        found = {
            each: Result.load(assignment.folder("autograded", each)) for each in sorted(students)
        }
        results = {student: result for student, result in found.items() if result}
        ungraded += [
            f"{student} ({assignment.name})" for student in found if student not in results
        ]
        who = {each: identity_in(assignment.folder("submitted", each), each) for each in results}
        names |= {
            each: f"{known.name} ({each})" if known.name else each for each, known in who.items()
        }
        compared += len(results)
        teams = {each: known.team for each, known in who.items()}
        for group, evidence in [
            *_in_prose(assignment, results, teams),
            *_in_code(assignment, results),
        ]:
            cases[group].append(evidence)

    ordered = dict(sorted(cases.items(), key=lambda case: (-len(case[1]), case[0])))
    page = templates(HERE).get_template("copies.html.j2")
    save(out, page.render(cases=ordered, names=names, compared=compared).encode(errors="replace"))

    def lines(with_model: bool) -> list[str]:
        return [
            f"{', '.join(filter(None, group))}: {_places(evidence)}"
            for group, evidence in ordered.items()
            if (MODEL in group) == with_model
        ]

    outcome = f"The evidence is in {out}. No grade has changed." if cases else "No one is named."
    return "\n".join(
        [
            f"Compared {counted(compared, 'submission')}. {outcome}",
            *listing("Nearly the same prose", lines(False), one_a_line=True),
            *listing("The published solutions", lines(True), one_a_line=True),
            *listing("Not graded yet, so not compared", ungraded),
        ]
    )


def _places(found: list[Evidence]) -> str:
    return "; ".join(
        f"{assignment} ({', '.join(dict.fromkeys(each.where for each in evidence))})"
        for assignment, evidence in groupby(found, lambda each: each.assignment)
    )


def _in_prose(
    assignment: Assignment, results: dict[str, Result], teams: dict[str, str]
) -> Iterator[tuple[tuple[str, ...], Evidence]]:
    quoted = {run for notebook in assignment.notebooks for run in copies.given(notebook)}
    for question in questions(assignment):
        answers = {
            who: question.found(result).answers.get(question.cell.name, "")
            for who, result in results.items()
        }
        texts = {
            who: copies.prose(question, text)
            for who, text in (answers | {MODEL: question.scheme.model}).items()
        }
        for matches in copies.groups(texts, quoted, teams):
            group = {who for m in matches if m.other != MODEL for who in (m.student, m.other)}
            for match in matches:
                pair = match.student, match.other
                sides = (
                    _marked(texts[match.student], match.runs),
                    _marked(texts[match.other], match.runs),
                )
                measure = f"{match.share:.0%} of the wording is shared"
                evidence = Evidence(assignment.name, pair, question.title, measure, sides)
                yield pair if match.other == MODEL else tuple(sorted(group)), evidence


def _in_code(
    assignment: Assignment, results: dict[str, Result]
) -> Iterator[tuple[tuple[str, ...], Evidence]]:
    notebooks = {notebook.name: notebook for notebook in assignment.notebooks}
    for student, result in results.items():
        for found in (each for each in result.notebooks if each.name in notebooks):
            if same := copies.published(notebook := notebooks[found.name], found.answers):
                theirs = _code([found.answers[cell.name] for cell in same])
                ours = _code([cell.source for cell in same])
                measure = (
                    f"{len(same)} of {len(notebook.exercises)} functions are the same to the letter"
                )
                pair = student, MODEL
                yield pair, Evidence(assignment.name, pair, found.name, measure, (theirs, ours))


def _code(functions: list[str]) -> str:
    text = re.sub(r'(?s)\n *""".*?"""|\n *### \w+ SOLUTION', "", "\n\n".join(functions))
    return Markup("<pre>{}</pre>").format(text[: markup.MAX_MARKDOWN])


def _marked(text: str, shared: frozenset[Run]) -> str:
    """Return `text` as it was typed, with the runs in `shared` marked."""
    words, spans = copies.words(text), list[list[int]]()
    for index, run in enumerate(copies.runs_of(words)):
        start, end = words[index].start(), words[index + copies.RUN - 1].end()
        if run in shared and spans and start <= spans[-1][1]:
            spans[-1][1] = end
        elif run in shared:
            spans.append([start, end])
    page, position = Markup(), 0
    for start, end in spans:
        page += Markup("{}<mark>{}</mark>").format(text[position:start], text[start:end])
        position = end
    return page + escape(text[position : markup.MAX_MARKDOWN])
