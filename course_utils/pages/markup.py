"""Turn a student's Markdown into HTML in which their text stays text and mathematics is MathML."""

import html
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any
from xml.etree import ElementTree

import mistune
from latex2mathml.converter import convert_to_element

MAX_MARKDOWN = 20_000  # Characters. Longer text is shown as it was typed.
_ATTRIBUTES = re.compile(
    r"display|mathvariant|stretchy|fence|accent|form|linethickness|width|(min|max)size|columnalign"
)


@lru_cache(maxsize=4096)
def _mathml(latex: str, display: str) -> str:
    try:
        root = convert_to_element(latex, display=display)
        for element in root.iter():
            # The converter leaves entities in the text, and passes on links and styles.
            element.text = element.text and html.unescape(element.text)
            element.attrib = {k: v for k, v in element.attrib.items() if _ATTRIBUTES.fullmatch(k)}
        return ElementTree.tostring(root, encoding="unicode", short_empty_elements=False)
    except Exception:  # It has a dozen error classes, with no common base.
        return f"<code>{html.escape(latex)}</code>"


class _Renderer(mistune.HTMLRenderer):
    images: Mapping[str, Any] = {}

    def image(self, text: str, url: str, title: str | None = None) -> str:
        """Show a picture that is stored in the notebook. Never fetch one."""
        stored = self.images.get(url.removeprefix("attachment:"))
        for kind in ("image/png", "image/jpeg") if isinstance(stored, dict) else ():
            if isinstance(data := stored.get(kind), str):  # type: ignore[union-attr]
                url = f"data:{kind};base64,{''.join(data.split())}"
        if re.fullmatch(r"data:image/(png|jpeg);base64,[\w+/=]+", url, re.ASCII):
            return f'<img alt="" style="max-width:100%" src="{url}">'
        return f"[picture: {text}]"


def _math(md: mistune.Markdown) -> None:
    """Read $…$ and $$…$$ as Jupyter does: anywhere in a paragraph, before any emphasis."""

    def parse(inline: Any, match: re.Match[str], state: Any) -> int:
        state.append_token({"type": "math", "raw": match[0]})
        return match.end()

    md.inline.register("math", r"\$\$[^$]+\$\$|\$[^$]+\$", parse, before="link")
    assert md.renderer
    md.renderer.register(
        "math", lambda _, text: _mathml(text.strip("$"), "block" if text[1] == "$" else "inline")
    )


_RENDERER = _Renderer(escape=True)
_MARKDOWN = mistune.create_markdown(renderer=_RENDERER, plugins=["table", _math])


def to_html(text: str, images: Mapping[str, Any] | None = None) -> str:
    if len(text) > MAX_MARKDOWN:
        return f"<pre>{html.escape(text)}</pre>"
    _RENDERER.images = images or {}
    # On one line, or a line of a formula that starts with "-" would begin a list.
    text = re.sub(r"\$\$[^$]+\$\$", lambda formula: formula[0].replace("\n", " "), text)
    try:
        return str(_MARKDOWN(text))
    except RecursionError:
        return f"<pre>{html.escape(text)}</pre>"
