"""LaTeX as JupyterLab's MathJax reads it, typeset as MathML, which needs no script or network.

A formula is never shown as a different one: what cannot be typeset is shown as its source.
"""

import html
import re
from functools import lru_cache

from math_core import LatexError, LatexToMathML

MAX_FORMULA = 3_000  # Characters. The converter recurses, and far deeper nesting would crash it.

_CONVERTER = LatexToMathML(fancy_error=False, allow_unreliable_rendering=True)
_INSIDE = r"(?:\\.|[^\\{}])*+"
for _ in range(4):
    _INSIDE = rf"(?:\\.|[^\\{{}}]|\{{{_INSIDE}\}})*+"
_GROUP = rf"\{{({_INSIDE})\}}"  # Braces, with up to four more levels in them.

_DEFINITION = re.compile(
    r"\\((?:re)?newcommand|def|DeclareMathOperator)(\*?)\s*\{?\\([a-zA-Z]+)\}?\s*"
    rf"(?:\[(\d)\]|(?:#(\d))*)\s*{_GROUP}",
    re.S,
)
# Other spellings of what the converter knows, applied in this order.
_SPELLINGS = [
    (re.compile(pattern, re.S), replacement)
    for pattern, replacement in [
        (r"\\(?:label\{[^{}]*\}|(?:nonumber|notag)\b)", ""),
        (r"\\[mh]box\b", r"\\text"),
        (r"\\pmb\b", r"\\boldsymbol"),
        (r"\\(?:newline|cr)\b|\\\\\[[-\d. ]+[a-z]{2}\]", r"\\\\"),
        (rf"\\substack\s*{_GROUP}", r"\\begin{subarray}{c}\1\\end{subarray}"),
        (r"\\(?:begin|end)\{equation\*?\}", ""),
        (r"(\\(?:begin|end))\{split\}", r"\1{aligned}"),
        (r"(\\(?:begin|end))\{smallmatrix\}", r"\1{matrix}"),
        (r"\\begin\{eqnarray\*?\}", r"\\begin{darray}{rcl}"),
        (r"\\end\{eqnarray\*?\}", r"\\end{darray}"),
        # JupyterLab numbers no equation by itself.
        (r"(\\(?:begin|end))\{(align|gather|multline)\}", r"\1{\2*}"),
    ]
]
_TEXT = re.compile(rf"(\\text(?:rm|bf|it|sf|tt)?)\s*{_GROUP}", re.S)
# The converter would drop the rest of a line, print "??", or expand a macro without end.
_REFUSED = re.compile(r"%|\\([egx]?def|let|\w+command|(eq)?ref)")
# Chromium draws no <menclose>, and a term that was struck out would stand.
_STROKE = "padding:.2em;background:linear-gradient(to {} right,#0000 46%,red 48% 52%,#0000 54%)"
_ENCLOSURES = {
    "box": "border:1px solid;padding:.2em",
    "updiagonalstrike": _STROKE.format("bottom"),
    "downdiagonalstrike": _STROKE.format("top"),
}


class Typesetter:
    """Typesets the formulas of one text in their order, since one may define macros for others."""

    def __init__(self) -> None:
        self._macros: dict[str, tuple[int, str]] = {}  # The number of arguments, and the body.

    def __call__(self, latex: str, display: bool, source: str) -> str:
        try:
            return _mathml(self._expanded(latex), display)
        except LatexError, ValueError:
            return f'<code class="tex">{html.escape(source)}</code>'

    def _expanded(self, latex: str) -> str:
        latex = _DEFINITION.sub(self._define, _bounded(latex))
        for _ in range(10):
            before = latex
            for name in self._macros.keys() & set(re.findall(r"\\([a-zA-Z]+)", latex)):
                latex = _bounded(_substitute(latex, name, *self._macros[name]))
            if latex == before:
                break
        if self._macros.keys() & set(re.findall(r"\\([a-zA-Z]+)", latex)):
            raise ValueError("A macro is left.")
        return latex

    def _define(self, match: re.Match[str]) -> str:
        command, star, name, count, last, body = match.groups()
        if command == "DeclareMathOperator":
            body = rf"\operatorname{star}{{{body}}}"
        self._macros[name] = int(count or last or 0), body
        return ""


def _bounded(latex: str) -> str:
    if len(latex) > MAX_FORMULA:
        raise ValueError("The formula is too long.")
    return latex


def _substitute(latex: str, name: str, count: int, body: str) -> str:
    def use(match: re.Match[str]) -> str:
        arguments = [each for each in match.groups() if each is not None]
        given = {f"#{number}": each for number, each in enumerate(arguments, 1)}
        return _bounded(re.sub(r"#\d", lambda n: f" {given.get(n[0], n[0])} ", body) + " ")

    argument = rf"\s*(?:{_GROUP}|(\\[a-zA-Z]+|[^\s\\{{}}]))"
    return re.sub(rf"(?<!\\)\\{name}(?![a-zA-Z]){argument * count}", use, latex, flags=re.S)


@lru_cache(maxsize=4096)
def _mathml(latex: str, display: bool) -> str:
    for pattern, replacement in _SPELLINGS:
        latex = pattern.sub(replacement, latex)
    latex = _TEXT.sub(_text, latex)
    if _needs_rows(latex):
        latex = rf"\begin{{gather*}}{latex}\end{{gather*}}"
    mathml = _CONVERTER.convert_with_local_state(latex, displaystyle=display)
    mathml = re.sub(r'<menclose notation="([^"]*)">', _enclosure, mathml)
    return mathml.replace("</menclose>", "</mrow>")


def _text(match: re.Match[str]) -> str:
    r"""Rewrite \text{if $x$ is} as {\text{if }{x}\text{ is}}."""
    parts = re.split(r"(?<!\\)\$", match[2])
    if len(parts) % 2 == 0:
        raise ValueError("A dollar sign has no partner.")
    pieces = (
        f"{{{part}}}" if index % 2 else match[1] + "{" + re.sub(r"(?<!\\)_", r"\\_", part) + "}"
        for index, part in enumerate(parts)
    )
    return "{" + "".join(pieces) + "}"


def _needs_rows(latex: str) -> bool:
    """Say whether a line break or a tag stands outside all environments, which MathJax allows."""
    inside: list[str] = []
    found = False
    for token in re.findall(r"\\[a-zA-Z]+|\\.|[{}%]", latex, re.S):
        if token in ("{", r"\begin", r"\left"):
            inside.append(token)
        elif token in ("}", r"\end", r"\right"):
            del inside[-1:]
        elif token in (r"\\", r"\tag") and not inside:
            found = True
        elif _REFUSED.fullmatch(token) or (token == r"\\" and inside[-1] != r"\begin"):
            raise ValueError(f"{token} would be lost.")
    return found


def _enclosure(match: re.Match[str]) -> str:
    if match[1] not in _ENCLOSURES:
        raise ValueError(f"{match[1]} would be lost.")
    return f'<mrow style="{_ENCLOSURES[match[1]]}">'
