"""Markdown as JupyterLab shows it, as HTML that runs nothing and fetches nothing.

As in JupyterLab, formulas are taken out before the Markdown is read, and put back afterwards.
The sanitizer comes last, so safety rests on it alone.
"""

import base64
import html
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any
from urllib.parse import unquote

import mistune
import nh3

from course_utils.pages.formulas import Typesetter

MAX_MARKDOWN = 20_000  # Characters, apart from pictures. Longer text is shown as it was typed.
MAX_PICTURES = 40_000_000  # Characters of pictures in one text. Further ones are only named.

_HTML = (
    "a|b|big|blockquote|br|center|code|dd|del|details|div|dl|dt|em|figcaption|figure|font|h1|h2|h3|"
    "h4|h5|h6|hr|i|img|ins|kbd|li|mark|ol|p|pre|s|small|span|strike|strong|sub|summary|sup|table|"
    "tbody|td|tfoot|th|thead|tr|tt|u|ul"
)
_MATHML = (
    "math|mfrac|mi|mmultiscripts|mn|mo|mover|mpadded|mphantom|mprescripts|mroot|mrow|mspace|msqrt|"
    "mstyle|msub|msubsup|msup|mtable|mtd|mtext|mtr|munder|munderover"
)
_MATHML_ATTRIBUTES = (
    "accent|accentunder|columnspan|depth|display|displaystyle|form|height|largeop|linethickness|"
    "lspace|mathvariant|maxsize|minsize|movablelimits|rspace|scriptlevel|stretchy|style|symmetric|"
    "voffset|width"
)
# A "<" that starts no harmless tag is text, as in "a<b and c>d", where a browser would hide words.
_NO_TAG = re.compile(
    rf"""<(?!/?(?:{_HTML})(?:\s+(?:open|[\w-]+\s*=\s*(?:"[^"]*"|'[^']*'|[^\s"'<>]+)))*+\s*/?>)""",
    re.I,
)
_KINDS = ("image/png", "image/jpeg", "image/gif", "image/webp", "image/svg+xml")
_DATA = re.compile(r"data:image/(?:png|jpeg|gif|webp|svg\+xml);base64,[A-Za-z0-9+/=]+")
_SLOT = "\ue000([0-9]+)\ue001"  # Stands for a formula. The two characters are for private use.
_START = re.compile(
    r"(?P<code>^[ ]*(?P<fence>```+|~~~+)[^`\n]*\n.*?(?:^[ ]*(?P=fence)|\Z)"
    r"|(?P<ticks>`++)(?:(?!\n\s*\n).)+?(?<!`)(?P=ticks)(?!`))"
    r"|(?P<open>\$\$?|\\begin\{[a-zA-Z]+\*?\}|\\\\[(\[])|\\.|`+",
    re.S | re.M,
)
_INSIDE = re.compile(r"\\end\{[a-zA-Z]+\*?\}|\\\\[)\]]|\\.|\$\$?|[{}]|\n\s*\n|\Z", re.S)


def to_html(
    text: str, images: Mapping[str, Any] | None = None, typeset: Typesetter | None = None
) -> str:
    """Render `text`. `images` holds the pictures that it may show, as a notebook's attachments.

    Texts that are given the same `typeset` share their macros, as the cells of a notebook do.
    """
    pasted: dict[str, str] = {}
    text = _DATA.sub(lambda url: pasted.setdefault(url[0], f"pasted-picture-{len(pasted)}"), text)
    text = re.sub("[\ud800-\udfff\ue000\ue001]", "\ufffd", text.replace("\r\n", "\n"))
    if len(text) > MAX_MARKDOWN:
        return f"<pre>{html.escape(text)}</pre>"
    formulas = list(_formulas(text))
    slotted = text
    for number, (start, end, _) in reversed(list(enumerate(formulas))):
        slotted = f"{slotted[:start]}\ue000{number}\ue001{slotted[end:]}"
    try:
        page = str(_MARKDOWN(slotted))
    except RecursionError:
        return f"<pre>{html.escape(text)}</pre>"
    sources = [(text[start:end], edge) for start, end, edge in formulas]
    page = _with_formulas(page, sources, typeset or Typesetter())
    return _CLEANER.clean(_with_pictures(page, images or {}, {v: k for k, v in pasted.items()}))


def code(text: str, marked: Sequence[int] = ()) -> str:
    """Render Python code, with the lines `marked` (counted from 1) set off."""
    from pygments import highlight
    from pygments.formatters.html import HtmlFormatter

    if len(text) > MAX_MARKDOWN:
        return f"<pre>{html.escape(text)}</pre>"
    return str(highlight(text, _lexer(), HtmlFormatter(hl_lines=list(marked))))


@cache
def _lexer() -> Any:
    from pygments.lexers.python import PythonLexer

    return PythonLexer(stripnl=False)


def _formulas(text: str) -> Iterator[tuple[int, int, int]]:
    """Yield where each formula starts and ends, and the length of its delimiters.

    That is -1 for one that is not closed properly, whose backslashes and stars Markdown would eat.
    """
    position = 0
    while found := _START.search(text, position):
        position, opening = found.end(), found["open"]
        if not opening:
            continue
        closing = opening.replace("begin", "end").replace("(", ")").replace("[", "]")
        depth, end, edge = 0, 0, -1
        for token in _INSIDE.finditer(text, position):
            if not token[0].strip():  # The paragraph ends. One dollar sign alone is only that.
                end = end or (0 if opening == "$" else token.start())
                break
            depth = max(0, depth + (token[0] == "{") - (token[0] == "}"))
            if token[0].startswith(closing):
                end = token.start() + len(closing)
                if not depth:
                    edge = 0 if opening.startswith(r"\begin") else len(opening)
                    break
        if end:
            position = end
            yield found.start(), end, edge


def _with_formulas(page: str, formulas: list[tuple[str, int]], typeset: Typesetter) -> str:
    def as_typed(slot: re.Match[str]) -> str:
        return html.escape(formulas[int(slot[1])][0]) if int(slot[1]) < len(formulas) else ""

    def put_back(match: re.Match[str]) -> str:
        if match[1] is None or int(match[1]) >= len(formulas):  # In code, or within a tag.
            return re.sub(_SLOT, as_typed, match[0])
        source, edge = formulas[int(match[1])]
        if edge < 0:
            return f'<code class="tex">{html.escape(source)}</code>'
        display = source.startswith(("$$", r"\begin", r"\\["))
        return typeset(source[edge : len(source) - edge], display, source)

    return re.sub(rf"<code\b.*?</code>|<[^<>]*>|{_SLOT}", put_back, page, flags=re.S)


def _with_pictures(page: str, images: Mapping[str, Any], pasted: Mapping[str, str]) -> str:
    room = MAX_PICTURES

    def show(tag: re.Match[str]) -> str:
        nonlocal room
        source = re.search(r"""\ssrc\s*=\s*("[^"]*"|'[^']*'|[^\s>]+)""", tag[0], re.I)
        given = html.unescape(source[1].strip("\"'")) if source else ""
        name = given.removeprefix("attachment:")
        url = pasted.get(name) or _url(images.get(name) or images.get(unquote(name)))
        if not source or not url or len(url) > room:
            return f'<span class="absent">[picture not shown: {html.escape(unquote(name))}]</span>'
        room -= len(url)
        return f'{tag[0][: source.start(1)]}"{url}"{tag[0][source.end(1) :]}'

    return re.sub(r"<img\b[^<>]*>", show, page, flags=re.I)


def _url(bundle: Any) -> str:
    """Return one attachment as a data URL, or "" if it is no picture."""
    for kind in _KINDS if isinstance(bundle, dict) else ():
        data = bundle.get(kind)
        data = "".join(map(str, data)) if isinstance(data, list) else data
        if isinstance(data, str):
            if data.lstrip().startswith("<"):  # SVG may be stored as text.
                data = base64.b64encode(data.encode(errors="replace")).decode()
            if _DATA.fullmatch(url := f"data:{kind};base64,{''.join(data.split())}"):
                return url
    return ""


def _attribute(tag: str, name: str, value: str) -> str | None:
    if name == "src":
        return value if _DATA.fullmatch(value) else None
    if name == "href":
        return value if re.match(r"https?://|mailto:|[^:]*$", value, re.I) else None
    if name == "style" and tag in ("td", "th"):
        return value if re.fullmatch(r"text-align: ?\w+;?", value) else None
    if name == "style":  # The converter's, on MathML.
        return None if re.search(r"url|image|position|\\", value, re.I) else value
    return value


class _Renderer(mistune.HTMLRenderer):
    def inline_html(self, html: str) -> str:
        return _NO_TAG.sub("&lt;", re.sub(r"(?s)<!--.*?-->", "", html))

    def block_html(self, html: str) -> str:
        return self.inline_html(html) + "\n"

    def image(self, text: str, url: str, title: str | None = None) -> str:
        return f'<img src="{mistune.escape(url)}" alt="{re.sub("<[^>]*>", "", text)}">'


_MARKDOWN = mistune.create_markdown(
    renderer=_Renderer(escape=False), plugins=["table", "strikethrough", "url"]
)
_CLEANER = nh3.Cleaner(
    tags={*_HTML.split("|"), *_MATHML.split("|")},
    attributes={tag: set(_MATHML_ATTRIBUTES.split("|")) for tag in _MATHML.split("|")}
    | dict.fromkeys(("td", "th"), {"colspan", "rowspan", "style"})
    | {"a": {"href", "title"}, "img": {"src", "alt", "width"}, "ol": {"start"}}
    | {"details": {"open"}},
    allowed_classes={"code": {"tex"}, "span": {"absent"}},
    attribute_filter=_attribute,
    url_schemes={"http", "https", "mailto", "data"},
)
