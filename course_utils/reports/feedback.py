"""One page of feedback for each notebook. It is made from results, never from a test's code."""

import secrets
from functools import cache
from pathlib import Path

import jinja2
from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from course_utils.course.folder import Assignment
from course_utils.grading.standings import Standing, read
from course_utils.pages import markup

_LEXER, _FORMATTER = PythonLexer(), HtmlFormatter(style="friendly", nobackground=True)


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters |= {
        "markdown": lambda text: Markup(markup.to_html(text)),
        "question": cache(lambda text: Markup(markup.to_html(_question(text)))),
        "code": lambda text: Markup(highlight(text[: markup.MAX_MARKDOWN], _LEXER, _FORMATTER)),
        "points": lambda number: f"{round(number, 2):g}",
    }
    environment.globals["code_style"] = Markup(_FORMATTER.get_style_defs(".highlight"))
    return environment.from_string(Path(__file__).with_suffix(".html").read_text(encoding="utf-8"))


def _question(cell: str) -> str:
    """Return a question cell from its last heading on, without the hints."""
    return ("### " + cell.rpartition("### ")[2] if "### " in cell else cell).partition("<details>")[
        0
    ]


def write(assignment: Assignment, standing: Standing) -> None:
    """Write a student's pages, and the two files that `nbgrader release_feedback` needs."""
    folder = assignment.folder("feedback", standing.student)
    folder.mkdir(parents=True, exist_ok=True)
    sources = {notebook.name: notebook for notebook in assignment.notebooks}
    for result in standing.notebooks:
        notebook = sources[result.name]
        page = _template().render(
            title=notebook.cells[0].released.partition("\n")[0].lstrip("# "),
            standing=standing,
            result=result,
            marks=[mark for mark in standing.marks if mark.notebook == result.name],
            written={
                cell.name: (cell, notebook.question(cell)) for cell in notebook.having("written")
            },
        )
        (folder / f"{result.name}.html").write_text(page, encoding="utf-8", errors="replace")

    # Work that did not come through the exchange has neither, and would stop the whole release.
    stand_ins = {
        "timestamp.txt": "1970-01-01 00:00:00 UTC",
        "submission_secret.txt": secrets.token_hex(32),
    }
    for name, stand_in in stand_ins.items():
        given = standing.submitted / name
        if given.is_file() and not given.is_symlink():
            (folder / name).write_bytes(given.read_bytes())
        elif not (folder / name).exists():
            (folder / name).write_text(stand_in, encoding="utf-8")


def write_all(assignment: Assignment) -> str:
    """Write the pages of everyone who has been graded, and return a summary."""
    graded = [standing for standing in read(assignment) if standing.notebooks]
    for standing in graded:
        write(assignment, standing)
    return f"Wrote feedback for {len(graded)} students."
