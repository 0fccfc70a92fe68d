"""An explorer's pictures and numbers from its recording alone, for pages that have no kernel."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from matplotlib.font_manager import findfont
from PIL import ImageDraw, ImageFont, ImageOps
from PIL.Image import Image

from course_utils.explorers.canvas import KEY_HEIGHT, Canvas, cut
from course_utils.explorers.scene import Comparison, Position, Scene
from course_utils.plots import look

# How a page makes a picture suit a dark theme: light becomes dark, and each hue stays.
_INVERSION = 0.933
DARK_FILTER = f"invert({_INVERSION}) hue-rotate(180deg)"


@dataclass(frozen=True)
class Piece:
    """An image at twice the pixel density, and its alt text or its label."""

    image: Image
    words: str


@dataclass(frozen=True)
class Still:
    """One position of an explorer. `keys` explain the marks, and are the same at all positions."""

    panels: list[Piece]
    keys: list[Piece]
    numbers: dict[str, str]


def still(scene: Scene, position: Position, dark: bool = False) -> Still:
    """Return the expected result at one position."""
    canvas, keys = _prepared(scene)
    expected = scene.expected(position)
    images = cut(canvas.draw(Comparison(expected), position), len(scene.panels))

    def piece(image: Image, words: str) -> Piece:
        return Piece(darkened(image) if dark else image, words)

    return Still(
        [piece(image, panel.alt) for image, panel in zip(images, scene.panels, strict=True)],
        [piece(image, label) for label, image in keys.items()],
        {label: scene.quote(expected, position, label) for label in scene.numbers},
    )


def describe(scene: Scene, position: Position) -> str:
    """Return the words that stand in for all panels."""
    return " ".join([*(panel.alt for panel in scene.panels), f"At {scene.setting(position)}."])


def with_keys(panels: Image, keys: Mapping[str, Image]) -> Image:
    """Return the panels above their keys as one image, for a page that shows no HTML."""
    font = ImageFont.truetype(findfont("DejaVu Sans"), 13 * look.DENSITY)
    gap, row_height = 6 * look.DENSITY, KEY_HEIGHT * look.DENSITY
    corners: list[tuple[int, int]] = []
    x, y = gap, panels.height
    for label, key in keys.items():
        width = key.width + round(font.getlength(label)) + 3 * gap
        if corners and x + width > panels.width:
            x, y = gap, y + row_height
        corners.append((x, y))
        x += width
    below = y + row_height + gap - panels.height if keys else 0
    sheet = ImageOps.expand(panels, (0, 0, 0, below), "white")
    pen = ImageDraw.Draw(sheet)
    for (label, key), (x, y) in zip(keys.items(), corners, strict=True):
        sheet.paste(key, (x, y))
        pen.text((x + key.width + gap, y + row_height / 2), label, look.INK, font, anchor="lm")
    return sheet


def darkened(image: Image) -> Image:
    """Return the image as a browser shows it under DARK_FILTER."""
    half_turn = 2 * np.tile([0.213, 0.715, 0.072], (3, 1)) - np.eye(3)
    matrix = np.column_stack([(1 - 2 * _INVERSION) * half_turn, np.full(3, 255 * _INVERSION)])
    return image.convert("RGB", tuple(matrix.ravel()))


@lru_cache(maxsize=1)
def _prepared(scene: Scene) -> tuple[Canvas, dict[str, Image]]:
    canvas = Canvas(scene)
    return canvas, canvas.keys()
