"""Lend answers to an assistant as one file, and take their marks back."""

import json
import secrets
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from sqlalchemy import Connection

from course_utils.course.errors import CourseError
from course_utils.course.folder import Assignment
from course_utils.course.output import counted, listing, save
from course_utils.marking import page, rubric, validate, views
from course_utils.marking.book import Book
from course_utils.marking.catalogue import books
from course_utils.marking.claims import claim, release
from course_utils.marking.exercise_book import ExerciseBook
from course_utils.marking.likeness import in_a_row
from course_utils.marking.tables import transaction
from course_utils.marking.views import Json
from course_utils.pages.look import points

FORMAT = "optcourse marks 1"
MAX_BYTES = 50 * 2**20  # Of a file that is handed back.


def lend(
    assignments: Sequence[Assignment],
    marker: str,
    out: Path,
    only: Sequence[str] = (),
    most: int | None = None,
) -> str:
    """Write a page with unmarked answers that no one else has: at most `most` for each question."""
    marker, share = validate.marker(marker), secrets.token_hex(16)
    course, lent, questions = assignments[0].course, [], []
    written = [book for book in books(assignments).values() if not isinstance(book, ExerciseBook)]
    for book in _chosen(written, only):
        with transaction(course) as db:
            # What this marker was lent before is lent again, so that a lost file can be replaced.
            taken = {
                id
                for id, held in book.claims(db).items()
                if not held.until and held.marker != marker
            }
            free = book.pending(db) - taken
            # An answer that lies in the student's other files cannot be marked from here.
            row = in_a_row({id: text for id, text in book.texts(db).items() if text and id in free})
            if answers := [views.answer(book.state(db, id)) for id in row[::-1][:most]]:
                more = {"rubric": views.rubric(book.rubric(db)), "comments": book.comments(db)}
                questions.append(views.question(book) | more | {"answers": answers})
                lent += [answer["id"] for answer in answers]
    if not lent:
        raise CourseError("Nothing is left to share: each answer is marked or with someone else.")
    held = {"format": FORMAT, "share": share, "marker": marker, "questions": questions}
    save(out, page.render(held).encode(errors="replace"))
    with transaction(course) as db:
        claim(db, share, marker, lent, lent=True)
    return (
        f"Wrote {counted(len(lent), 'answer')} to {counted(len(questions), 'question')} to {out}, "
        f"for {marker} to open in a browser.\n"
        "Take their marks back with `optcourse mark --merge FILE`."
    )


def _chosen(found: list[Book], only: Sequence[str]) -> list[Book]:
    def names(book: Book) -> set[str]:
        asked = book.question
        known = asked.cell.name, asked.title, asked.title.split()[-1], asked.notebook.name
        return {name.casefold() for name in known}

    for name in only:
        if not any(name.casefold() in names(book) for book in found):
            choices = ", ".join(f"{b.question.cell.name} ({b.question.title})" for b in found)
            raise CourseError(f"There is no question {name}. Choose from {choices}.")
    return [b for b in found if not only or names(b) & {name.casefold() for name in only}]


def merge(assignments: Sequence[Assignment], file: Path) -> str:
    """Take the marks in `file`, apart from those that would overwrite something newer."""
    found = books(assignments)
    if file.stat().st_size > MAX_BYTES:
        raise CourseError(f"{file} is far larger than any file of marks.")
    taken, refused = 0, []
    try:
        back = json.loads(file.read_bytes())
        if back["format"] != FORMAT:
            raise ValueError
        marker, share = validate.marker(back["marker"]), validate.text(back["share"], "A share", 64)
        with transaction(assignments[0].course) as db:
            for mark in back["marks"]:
                try:
                    if mark["question"] not in found:
                        raise CourseError("A mark is for a question that is not being marked here.")
                    taken += _take(db, found[mark["question"]], mark, marker, share)
                except CourseError as error:
                    refused.append(str(error))
            release(db, share)
    except ValueError, KeyError, TypeError, RecursionError:
        raise CourseError(
            f"{file} holds no marks that can be read, so nothing was changed. Pass the .json file "
            "that the button “Hand back” saves."
        ) from None
    same = len(back["marks"]) - taken - len(refused)
    again = f"; {same} had been taken" if same else ""
    summary = f"Took {counted(taken, 'mark')} by {marker}{again}."
    if refused:
        raise CourseError("\n".join([summary, *listing("Not taken", refused, one_a_line=True)]))
    return summary


def _take(db: Connection, book: Book, mark: Json, marker: str, share: str) -> bool:
    """Write one mark, and say whether that changed anything."""
    book.lock(db)
    state, items, maximum = book.state(db, mark["id"]), book.rubric(db), book.question.maximum
    where = f"{book.question.title}, answer {state.id[:6]} ({state.student})"
    try:
        made = validate.made(mark, items, maximum, marker)
        made = replace(made, at=validate.number(mark["at"], "A time"), share=share)
    except CourseError as error:
        raise CourseError(f"{where}: {error}") from None

    given = _who_gave(marker, rubric.score(items, made.ticks, made.adjust, maximum), made.comment)
    if state.answer.digest != mark["digest"]:
        raise CourseError(f"{where}: {given}, but the answer has changed since.")
    ours = state.made if state.made and state.made.share == share else None
    if ours and made.at <= ours.at:
        return False
    is_correction = ours and state.comment == ours.comment  # In a second file from this share.
    if state.stamp != mark["stamp"] and not is_correction:
        theirs = _who_gave(
            state.made.marker if state.made else "Formgrader", state.score, state.comment
        )
        raise CourseError(f"{where}: {given}, but meanwhile {theirs}.")
    book.put(db, state, made)
    return True


def _who_gave(marker: str, score: float | None, comment: str) -> str:
    given = f"{marker} gave {'no score' if score is None else points(score)}"
    return f"{given} (“{' '.join(comment.split())}”)" if comment else given
