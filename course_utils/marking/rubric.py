"""Rubrics: the items that a marker ticks, as a mark scheme gives them, and what they add up to."""

import math
import re
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

_FRACTIONS = {"½": 0.5, "1/2": 0.5, "¼": 0.25, "1/4": 0.25, "¾": 0.75, "3/4": 0.75, "half a": 0.5}
_POINTS = (
    rf"(?P<sign>[-−–+]|(?:deduct|subtract|minus) )?"
    rf"(?P<number>{'|'.join(_FRACTIONS)}|\d*[.,]?\d+) ?(?:points?|pts?\.?|marks?|p)(?![\w])"
)
_FIRST = re.compile(rf"[*_(\[]*{_POINTS}[*_)\]]*\s*(?:[:.,–—-][*_]*\s|for\b|:)?(?P<text>.*)", re.I)
_LAST = re.compile(rf"(?P<text>.*?)\s*(?:[(\[]|[:–—-] )[*_]*{_POINTS}[*_)\].]*", re.I)
_BULLET = re.compile(r"(?:[-*+•]|\d+[.)])\s+")
_SCHEME = re.compile(
    r"^[^\n]*BEGIN MARK SCHEME[^\n]*\n(.*?)^[^\n]*END MARK SCHEME[^\n]*$", re.M | re.S
)


@dataclass(frozen=True)
class Item:
    id: str
    points: float  # A deduction is negative.
    text: str

    @property
    def told(self) -> str:
        """What a student reads: the first sentence. Further ones are advice to the marker."""
        return re.split(r"(?<!\be\.g\.)(?<!\bi\.e\.)(?<=[.!?])\s+(?=[A-Z$\"])", self.text)[0]


@dataclass(frozen=True)
class Scheme:
    """What the source cell of a written question gives a marker."""

    model: str
    items: tuple[Item, ...]
    remarks: str  # The lines of the mark scheme that are no items.


def read_scheme(source: str, maximum: float, is_code: bool = False) -> Scheme:
    """Read a source cell. Each line of its mark scheme with points or a bullet is an item."""
    found, remarks = _lines("\n".join(_SCHEME.findall(source)), is_code)
    if math.isclose(sum(points or 0 for points, _ in found), -maximum):  # "-1 point" as a bullet.
        found = [(points and -points, text) for points, text in found]

    # Items that name no points share what the others leave. If that is nothing, they are remarks.
    left = maximum - sum(max(points or 0, 0) for points, _ in found)
    unpriced = [text for points, text in found if points is None]
    if left < 1e-9:
        remarks += [f"- {text}" for text in unpriced]
        found = [(points, text) for points, text in found if points is not None]
    items = [Item("", left / len(unpriced) if p is None else p, text) for p, text in found]
    if not any(item.points > 0 for item in items):
        items.insert(0, Item("", maximum, "The question is answered."))
    model = _SCHEME.sub("", source)
    model = textwrap.dedent("\n".join(solution_parts(model))) or model
    numbered = tuple(replace(item, id=f"scheme-{n}") for n, item in enumerate(items, 1))
    return Scheme(model.strip(), numbered, "\n".join(remarks).strip())


def _lines(scheme: str, is_code: bool) -> tuple[list[tuple[float | None, str]], list[str]]:
    """Return the items, each with its points if it names any, and the other lines."""
    found: list[tuple[float | None, str]] = []
    remarks = []
    continues = last_is_part = False
    scheme = re.sub(r"(?m)^ *#+", "", scheme) if is_code else scheme
    for line in textwrap.dedent(scheme).splitlines():
        bullet = _BULLET.match(line.lstrip())
        text = line.strip()[bullet.end() if bullet else 0 :]
        match = _FIRST.fullmatch(text) or _LAST.fullmatch(text)
        is_inner = bool(found) and line.startswith(("  ", "\t"))
        is_part = is_inner and bool(bullet and match)
        if is_part and not last_is_part:
            _, heading = found.pop()  # Its parts have the points, so it is only their heading.
            remarks.append(heading)
        if is_part or (not is_inner and (match or bullet)):
            found.append((_points(match), match["text"].strip() or text) if match else (None, text))
            last_is_part = is_part
            continues = True
        elif text and (continues or is_inner):
            found[-1] = found[-1][0], f"{found[-1][1]} {text}"
        else:
            remarks.append(line)
            continues = False
    return found, remarks


def solution_parts(source: str) -> list[str]:
    """Return what stands between a source cell's solution markers."""
    return re.findall(r"(?s)BEGIN SOLUTION[^\n]*\n(.*?)[^\n]*END SOLUTION", source)


def _points(match: re.Match[str]) -> float:
    number = match["number"].lower()
    value = _FRACTIONS.get(number) or float(number.replace(",", "."))
    return value if match["sign"] in (None, "+") else -value


def score(
    items: Sequence[Item], ticks: Mapping[str, float], adjust: float, maximum: float
) -> float:
    """Add up a mark. `ticks` gives the share of each item that applies: 1 or a half."""
    total = sum(item.points * ticks.get(item.id, 0) for item in items) + adjust
    return round(min(max(total, 0.0), maximum), 6)
