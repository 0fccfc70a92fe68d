"""Turn articles and films into the site's files."""

import base64
import hashlib
import html
import io
import mimetypes
import re
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from markupsafe import Markup
from PIL import Image

from course_utils.authoring import colab
from course_utils.authoring.files import Files, files_in
from course_utils.pages import look, markup
from course_utils.pages.formulas import Typesetter
from course_utils.plots.look import DENSITY
from course_utils.site.articles import Article, Output
from course_utils.site.films import Film
from course_utils.site.settings import Site

HERE = Path(__file__).parent
FRONT = "index.html"
# A browser would break the line between a formula and its comma.
_PUNCTUATED = re.compile(r"\(?<math>(?:(?!</math>).)*+</math>[.,;:?!)-]+", re.S)
_DISPLAYED = re.compile(r'<math display="block">(.*?)</math>', re.S)
_QQUAD = '<mspace width="2em"></mspace>'


@dataclass(frozen=True, eq=False)
class Week:
    """One assignment. `handout` is its zip."""

    name: str
    articles: list[Article]
    films: Mapping[str, Film]
    handout: bytes

    @cached_property
    def files(self) -> Files:
        """The files in the handout."""
        with zipfile.ZipFile(io.BytesIO(self.handout)) as archive:
            return {name.partition("/")[2]: archive.read(name) for name in archive.namelist()}

    @property
    def title(self) -> str:
        spaced = re.sub(r"(?<=[a-zA-Z])(?=\d)|[_-]", " ", self.name)
        return spaced[0].upper() + spaced[1:]

    @property
    def zip(self) -> str:
        return f"{self.name}/{self.name}.zip"

    def page(self, article: Article) -> str:
        return f"{self.name}/{article.name}.html"

    def colab(self, article: Article) -> str:
        name = f"{colab.FOLDER}/{article.name}.ipynb"
        return f"{self.name}/{name}" if name in self.files else ""


def render(settings: Site, weeks: list[Week]) -> Files:
    """Return the site's files, with each page after all that it refers to."""
    files = {f"static/{name}": data for name, data in files_in(HERE / "static").items()}
    files["static/site.css"] = (look.HERE / "look.css").read_bytes() + files["static/site.css"]
    order = [(week, article) for week in weeks for article in week.articles]
    links = {f"{article.name}.ipynb": week.page(article) for week, article in order}
    # In a file's address, this keeps a browser from using what it stored of an older site.
    version = _digest(files["static/site.css"] + files["static/explorer.js"])
    shared = {"site": settings, "weeks": weeks, "version": version, "density": DENSITY}
    templates = look.templates(HERE / "templates")

    pages = {}
    for place, (week, article) in enumerate(order):
        page = _Page("../", files, links, week)
        pages[week.page(article)] = templates.get_template("notebook.html.j2").render(
            shared,
            page=page,
            week=week,
            article=article,
            before=order[place - 1] if place else None,
            after=order[place + 1] if place + 1 < len(order) else None,
        )
        if name := week.colab(article):
            files[name] = week.files[name.removeprefix(f"{week.name}/")]
    front = templates.get_template("front.html.j2")
    pages[FRONT] = front.render(shared, page=_Page("", files, links, weeks[0]), order=order)
    for week in weeks:
        files[week.zip] = week.handout
        for film in week.films.values():
            files |= {f"{film.folder}/{name}": data for name, data in film.files.items()}
    return files | {name: text.encode() for name, text in pages.items()}


class _Page:
    """Renders the parts of one page, and adds the pictures and files that they show to `files`."""

    def __init__(self, root: str, files: Files, links: Mapping[str, str], week: Week) -> None:
        self._root, self._files, self._links, self._week = root, files, links, week
        self._typeset = Typesetter()
        self._ids: set[str] = set()
        self.sections: list[tuple[str, Markup]] = []

    def url(self, name: str) -> str:
        return self._root + quote(name)

    def new_id(self, wanted: str) -> str:
        while wanted in self._ids:
            wanted += "-"
        self._ids.add(wanted)
        return wanted

    def text(self, source: str, attachments: Mapping[str, Any] | None = None) -> Markup:
        plain = unquote(source)
        beside = {
            prefix + name: {mimetypes.guess_type(name)[0]: base64.b64encode(data).decode()}
            for name, data in self._week.files.items()
            for prefix in ("", "./")
            if prefix + name in plain
        }
        page = markup.to_html(source, beside | dict(attachments or {}), self._typeset)
        # The sanitizer writes all tags in one form, so patterns can find them.
        page = re.sub(r'src="data:([^;"]+);base64,([^"]*)"', self._pasted, page)
        page = re.sub(r'(?s)<a href="([^":#]+)(#[^"]*)?"[^>]*>(.*?)</a>', self._link, page)
        page = re.sub(_PUNCTUATED, r'<span class="unbroken">\g<0></span>', page)
        page = re.sub(_DISPLAYED, _in_clauses, page)
        return Markup(re.sub(r"(?s)<h([1-6])>(.*?)</h\1>", self._heading, page))

    def phrase(self, source: str) -> Markup:
        """Render a few words of Markdown, such as a title, without a paragraph around them."""
        text = self.text(re.sub(r"^(\d+)\.", r"\1\\.", source)).strip()
        return text.removeprefix("<p>").removesuffix("</p>")

    def picture(self, output: Output) -> dict[str, Any]:
        """Return the attributes of a picture. With its size known, the page does not jump."""
        if output.kind == "image/svg+xml":
            return {"src": self._stored(output.kind, output.data.encode()), "alt": output.alt}
        data = base64.b64decode(output.data)
        width, height = Image.open(io.BytesIO(data)).size
        return {
            "src": self._stored(output.kind, data),
            "alt": output.alt or "The experiment's figure",
            "width": output.width or width,
            "height": round(height * (output.width or width) / width),
        }

    def _stored(self, kind: str, data: bytes) -> str:
        name = f"static/pictures/{_digest(data)}.{kind.removeprefix('image/').partition('+')[0]}"
        self._files[name] = data
        return self.url(name)

    def _pasted(self, match: re.Match[str]) -> str:
        return f'loading="lazy" src="{self._stored(match[1], base64.b64decode(match[2]))}"'

    def _link(self, match: re.Match[str]) -> str:
        """Point a link at a notebook's page or a handout's file. Any other is left as text."""
        path = unquote(html.unescape(match[1])).removeprefix("./")
        target = self._links.get(path.rpartition("/")[2])
        if not target and path in self._week.files:
            target = f"{self._week.name}/files/{path}"
            self._files[target] = self._week.files[path]
        return (
            f'<a href="{self.url(target)}{match[2] or ""}">{match[3]}</a>' if target else match[3]
        )

    def _heading(self, match: re.Match[str]) -> str:
        """Give a heading the id that Jupyter gives it, so that a notebook's own links work."""
        name = self.new_id(Markup(match[2]).striptags().replace(" ", "-"))
        if match[1] == "2":
            self.sections.append((name, Markup(re.sub(r"</?a\b[^>]*>", "", match[2]))))
        return f'<h{match[1]} id="{html.escape(name)}">{match[2]}</h{match[1]}>'


def _in_clauses(match: re.Match[str]) -> str:
    r"""Cut a formula at each outermost \qquad. MathML never wraps, but a row of formulas does."""
    clauses: list[str] = []
    for piece in match[1].split(_QQUAD):
        if clauses and clauses[-1].count("<m") > clauses[-1].count("</m"):
            clauses[-1] += _QQUAD + piece
        else:
            clauses.append(piece)
    formulas = "".join(f'<math display="block">{clause}</math>' for clause in clauses)
    return f'<span class="clauses">{formulas}</span>' if len(clauses) > 1 else formulas


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]
