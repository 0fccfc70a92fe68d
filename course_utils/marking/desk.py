"""What the marking page can ask for. share.js gives the same answers from a file."""

from collections.abc import Iterable, Iterator, Sequence, Set
from contextlib import contextmanager
from dataclasses import asdict
from itertools import islice
from pathlib import Path

from sqlalchemy import Connection

from course_utils.course.errors import CourseError
from course_utils.course.folder import Assignment
from course_utils.course.output import counted
from course_utils.marking import validate, views
from course_utils.marking.book import Book, State
from course_utils.marking.catalogue import books
from course_utils.marking.claims import claim
from course_utils.marking.likeness import in_a_row
from course_utils.marking.tables import transaction
from course_utils.marking.views import Json
from course_utils.submissions.identity import BOOKKEEPING, identity_in

NEAR = 20  # Answers that are looked at first, so that the size of the class does not matter.
MAX_FILES = 50  # Listed for one answer.


class Desk:
    """Each public method takes a request from the page, and returns the reply."""

    def __init__(self, assignments: Sequence[Assignment], marker: str) -> None:
        self._books, self._marker = books(assignments), validate.marker(marker)
        self._course = assignments[0].course
        self._rows: dict[str, list[str]] = {}  # The order of each question's answers.

    def overview(self, _: Json) -> Json:
        with transaction(self._course) as db:
            listed = [views.question(book) | book.count(db) for book in self._books.values()]
        return {"marker": self._marker, "questions": listed}

    def go(self, asked: Json) -> Json:
        """Show the answer `step` places from `id`, or without a step the next one to be marked."""
        with self._locked(asked) as (db, book):
            return self._view(db, book, asked, asked.get("step"))

    def save(self, asked: Json) -> Json:
        """Keep a mark and go on, unless the page was out of date."""
        with self._locked(asked) as (db, book):
            state, rubric = book.state(db, asked["id"]), book.rubric(db)
            if state.stamp != asked["stamp"]:
                conflict = "mark" if state.answer.digest == asked["digest"] else "answer"
                return self._view(db, book, asked, 0) | {"conflict": conflict}
            if list(map(asdict, rubric)) != asked["rubric"]:
                return self._view(db, book, asked, 0) | {"conflict": "rubric"}
            made = validate.made(asked, rubric, book.question.maximum, asked["marker"])
            book.put(db, state, made)
            return self._view(db, book, asked, None) | {"saved": book.state(db, state.id).stamp}

    def undo(self, asked: Json) -> Json:
        with self._locked(asked) as (db, book):
            state = book.state(db, asked["id"])
            if state.stamp != asked["stamp"] or not state.made:
                return self._view(db, book, asked, 0) | {"conflict": "undo"}
            book.undo(db, state)
            return self._view(db, book, asked, 0)

    def edit(self, asked: Json) -> Json:
        """Change the rubric, and with it the score of each answer that has a changed item."""
        with self._locked(asked) as (db, book):
            if list(map(asdict, book.rubric(db))) != asked["rubric"]:
                return self._view(db, book, asked, 0) | {"conflict": "edit"}
            changed = book.set_rubric(db, validate.items(asked["items"], book.question.maximum))
            said = f"The rubric is saved, and {counted(changed, 'score')} changed with it."
            return self._view(db, book, asked, 0) | {"said": said}

    def uses(self, asked: Json) -> Json:
        """Count the answers that have each rubric item."""
        with transaction(self._course) as db:
            ticks = [id for *_, made in self._book(asked).marks(db) for id in made["ticks"]]
        return {id: ticks.count(id) for id in set(ticks)}

    def file(self, asked: Json) -> bytes:
        """Return a file that the student handed in."""
        book = self._book(asked)
        with transaction(self._course) as db:
            files = _files(book.state(db, asked["id"]))
        if asked["name"] not in files:
            raise CourseError("The submission no longer has this file.")
        return files[asked["name"]].read_bytes()

    def _book(self, asked: Json) -> Book:
        if asked["question"] not in self._books:
            raise CourseError("This question is not being marked here. Reload the page.")
        return self._books[asked["question"]]

    @contextmanager
    def _locked(self, asked: Json) -> Iterator[tuple[Connection, Book]]:
        book = self._book(asked)
        with transaction(self._course) as db:
            if book.id not in self._rows:  # Before the lock, since this can take a second.
                self._rows[book.id] = in_a_row(book.texts(db))
            book.lock(db)
            yield db, book

    def _view(self, db: Connection, book: Book, asked: Json, step: int | None) -> Json:
        row, count = self._rows[book.id], book.count(db)
        page = validate.text(asked["page"], "A page", 64)
        others = {id: held for id, held in book.claims(db).items() if held.holder != page}
        lent = {id for id, held in others.items() if held.until is None}
        if count["total"] > len(row):
            _extend(row, book.students(db))
        here = row.index(asked["id"]) if asked.get("id") in row else -1
        if step is None:
            id = _next(db, book, row, here, others.keys(), lent)
        elif row and (step or here >= 0):
            id = row[(here + step) % len(row) if here >= 0 else min(step, 0)]
        else:
            id = None
        claim(db, page, validate.marker(asked["marker"]), [id] if id and id not in others else [])
        answer = None
        if id:
            held = others.get(id)
            answer = _described(book.state(db, id)) | {
                "place": row.index(id) + 1,
                "held": held and {"marker": held.marker, "lent": id in lent},
            }
        return count | {
            "answer": answer,
            "lent": len(lent),
            "rubric": views.rubric(book.rubric(db)),
            "outdated": book.is_outdated(db),
            "comments": book.comments(db),
        }


def _next(
    db: Connection, book: Book, row: list[str], here: int, held: Set[str], lent: Set[str]
) -> str | None:
    """Return the next unmarked answer, onwards and round again. One that is `held` comes last."""
    near = list(islice((id for id in row[here + 1 :] if id not in held), NEAR))
    if waiting := book.pending(db, near):
        return next(id for id in near if id in waiting)
    _extend(row, waiting := book.pending(db))
    onwards = [id for id in row[here + 1 :] + row[: here + 1] if id in waiting and id not in lent]
    return min(onwards, key=held.__contains__, default=None)


def _extend(row: list[str], ids: Iterable[str]) -> None:
    """Add the answers that have been graded since `row` was put in order."""
    row += sorted(set(ids) - set(row))


def _described(state: State) -> Json:
    folder = state.answer.question.assignment.folder("submitted", state.student)
    name = identity_in(folder, state.student).name
    view = views.answer(state) | {"name": f"{name} ({state.student})" if name else state.student}
    found = state.answer.found
    if verdicts := [v for v in found.verdicts if v.exercise == state.answer.question.cell.name]:
        view["tested"] = sum(verdict.points for verdict in verdicts if verdict.passed)
    if state.answer.text and not (found.unreadable or found.flags):
        return view
    notes = [found.unreadable] if found.unreadable else found.flags
    return view | {"notes": notes, "files": list(_files(state))}


def _files(state: State) -> dict[str, Path]:
    """Return what the student handed in, the top folder first, without links and hidden files."""
    folder = state.answer.question.assignment.folder("submitted", state.student)
    named = {
        path.relative_to(folder).as_posix(): path
        for path in folder.rglob("*")
        if path.is_file() and not path.is_symlink()
    }
    wanted = [name for name in named if name not in BOOKKEEPING and "/." not in f"/{name}"]
    wanted.sort(key=lambda name: (name.count("/"), name))
    return {name: named[name] for name in wanted[:MAX_FILES]}
