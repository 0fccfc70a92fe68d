"""The HTML around an explorer's pictures: keys, numbers, status, and the copy that is saved."""

import base64
import json
import re
from collections.abc import Mapping, Sequence
from html import escape
from importlib.resources import files

from PIL.Image import Image

from course_utils.explorers import canvas
from course_utils.explorers.scene import Position, Scene
from course_utils.explorers.trials import Trial
from course_utils.guard import NotStarted
from course_utils.plots import look, picture

WAKE = "To wake the sliders, run the cells above and then this one."


def status(scene: Scene, trial: Trial) -> tuple[str, bool]:
    """Say whether the student's result agrees, or what went wrong; and whether that is a fault."""
    faults = [setback for setback in trial.setbacks if not isinstance(setback, NotStarted)]
    if faults:
        return f"✗ {faults[0]}", True
    several = len(scene.parts) > 1
    if trial.differing:
        which = f" ({', '.join(trial.differing)})" if several else ""
        words = f"✗ Your result differs from the expected one here{which}."
    elif len(trial.both.yours) == len(scene.parts):
        words = "✓ Your result agrees with the expected one here."
    elif trial.both.yours:
        words = f"Your result agrees here as far as it goes ({', '.join(trial.both.yours)})."
    else:
        words = "This is the expected result, from a recording."
    if trial.setbacks:
        words = " ".join([words, *dict.fromkeys(map(str, trial.setbacks))])
        words += " Run this cell again when you have written more."
    return words, bool(trial.differing)


def readout(
    scene: Scene, position: Position, trial: Trial, numbers: Mapping[str, tuple[str, str]]
) -> str:
    """Return the numbers and the status. `data-position` tells the script what they belong to."""
    tiles = "".join(
        f"<div><small>{escape(label)}</small> <b>{escape(expected)}</b>"
        + (f" <span>expected, <b>{escape(yours)}</b> yours</span>" if yours else "")
        + "</div>"
        for label, (expected, yours) in numbers.items()
    )
    words, is_fault = status(scene, trial)
    marked = re.sub(r"`(.+?)`", r"<code>\1</code>", escape(words))
    # MathJax would take a `$` for its own.
    return (
        f'<div class="mathjax_ignore" data-position="{",".join(map(str, position))}">'
        f'<div class="explorer-numbers">{tiles}</div>'
        f'<div class="explorer-status{" explorer-fault" if is_fault else ""}">{marked}</div></div>'
    )


def legend(keys: Mapping[str, Image]) -> str:
    items = (f"<span>{_img(image, '')} {escape(label)}</span> " for label, image in keys.items())
    return f'<div class="explorer-keys">{"".join(items)}</div>'


def live(scene: Scene, identity: str) -> str:
    """Return what the widgets need on the page: styles, a script, and the notice that it shows."""
    count, width = len(scene.panels), canvas.panel_width(scene)
    # Each panel is a view of the same image, so that one message moves them all at once.
    shown = f".{identity} .explorer-panels img"
    rules = [
        _file("explorer.css"),
        f"#{identity} {{ display: none }}",
        f"{shown} {{ --panel: {width}px; aspect-ratio: {width} / {canvas.HEIGHT} }}",
        *(
            f"{shown}:nth-child({i + 1}) {{ object-position: {100 * i / (count - 1)}% 0 }}"
            for i in range(1, count)
        ),
    ]
    words = {
        "sliders": [{"label": slider.label, "texts": slider.texts} for slider in scene.sliders],
        "alts": [panel.alt for panel in scene.panels],
    }
    # A widget's HTML cannot hold a <script>, but its handlers run.
    script = f"{_file('explorer.js')}\nstart(this.closest('.explorer'), {json.dumps(words)})"
    return (
        f'<style onload="{escape(script)}">{" ".join(rules)}</style>'
        '<div class="explorer-notice explorer-fault" role="alert">The picture cannot follow the '
        f"sliders: the kernel is busy, or it was restarted. {WAKE}</div>"
    )


def saved(scene: Scene, identity: str, setting: str, panels: Sequence[Image], text: str) -> str:
    """Return the copy that a notebook keeps. Live widgets hide it, and it shows without them."""
    images = (_img(image, panel.alt) for image, panel in zip(panels, scene.panels, strict=True))
    return (
        f"<style>{_file('explorer.css')}</style>"
        f'<div class="explorer explorer-saved" id="{identity}">'
        f"<div><b>A saved picture</b>, at {escape(setting)}. {WAKE}</div>"
        f'<div class="explorer-panels" style="--panel: {canvas.panel_width(scene)}px">'
        f"{''.join(images)}</div>{text}</div>"
    )


def _img(image: Image, alt: str) -> str:
    data, width = base64.b64encode(picture.png(image)).decode(), image.width // look.DENSITY
    # JupyterLab turns an empty alt into "Image". A screen reader skips what is inert.
    words = f'alt="{escape(alt)}"' if alt else 'alt="" inert'
    return f'<img src="data:image/png;base64,{data}" {words} width="{width}">'


def _file(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")
