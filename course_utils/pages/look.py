"""What all our pages share: one stylesheet, and templates in which text stays text."""

from functools import cache
from pathlib import Path

import jinja2
from markupsafe import Markup

from course_utils.course.output import counted
from course_utils.pages import markup

HERE = Path(__file__).parent


def points(number: float) -> str:
    return f"{round(number, 2):g}"


@cache
def templates(folder: Path) -> jinja2.Environment:
    """Return the templates in `folder`. They may extend page.html.j2, a page with no script."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([folder, HERE]),
        autoescape=True,
        auto_reload=False,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "markdown": lambda text: Markup(markup.to_html(text)),
        "code": lambda text: Markup(markup.code(text)),
        "points": points,
    }
    stylesheet = Markup((HERE / "look.css").read_text(encoding="utf-8"))
    environment.globals |= {"stylesheet": stylesheet, "counted": counted}
    return environment
