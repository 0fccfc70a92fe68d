"""What the marking page is told, as JSON. Only values named `html` go into it as HTML."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import lru_cache
from typing import Any

from course_utils.marking.book import Book, State
from course_utils.marking.exercise_book import ExerciseBook
from course_utils.marking.rubric import Item
from course_utils.pages import markup

Json = dict[str, Any]


def question(book: Book) -> Json:
    asked, is_exercise = book.question, isinstance(book, ExerciseBook)
    model = asked.scheme.model
    attachments = asked.cell.stored.get("attachments")
    return {
        "id": book.id,
        "title": asked.title,
        "group": f"{asked.assignment.name} / {asked.notebook.name}"
        + (": code" if is_exercise else ""),
        "exercise": is_exercise,
        "maximum": asked.maximum,
        "html": asked.html,
        "model": {
            "html": markup.code(model) if asked.cell.is_code else markup.to_html(model, attachments)
        },
        "remarks": {"html": markup.to_html(asked.scheme.remarks)},
    }


def rubric(items: Sequence[Item]) -> list[Json]:
    return [asdict(item) | _wording(item) for item in items]


@lru_cache(maxsize=1024)
def _wording(item: Item) -> Json:
    advice = item.text.removeprefix(item.told)
    return {"html": markup.to_html(item.told), "advice": {"html": markup.to_html(advice)}}


def answer(state: State) -> Json:
    """Describe an answer and its mark, with nothing that names the student."""
    return {
        "id": state.id,
        "stamp": state.stamp,
        "digest": state.answer.digest,
        "html": state.answer.html,
        "source": state.answer.text,
        "score": state.score,
        "extra": state.extra,
        "pending": state.pending,
        "comment": state.comment,
        "made": state.made and asdict(state.made),
    }
