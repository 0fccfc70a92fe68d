"""An explorer's pictures and numbers from its recording alone, for pages that have no kernel."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from course_utils.explorers.canvas import Canvas, cut
from course_utils.explorers.scene import Comparison, Position, Scene

if TYPE_CHECKING:
    from PIL.Image import Image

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
    alt: str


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
        describe(scene, position),
    )


def describe(scene: Scene, position: Position) -> str:
    """Return the words that stand in for all panels."""
    return " ".join([*(panel.alt for panel in scene.panels), f"At {scene.setting(position)}."])


def darkened(image: Image) -> Image:
    """Return the image as a browser shows it under DARK_FILTER."""
    half_turn = 2 * np.tile([0.213, 0.715, 0.072], (3, 1)) - np.eye(3)
    matrix = np.column_stack([(1 - 2 * _INVERSION) * half_turn, np.full(3, 255 * _INVERSION)])
    return image.convert("RGB", tuple(matrix.ravel()))


@lru_cache(maxsize=1)
def _prepared(scene: Scene) -> tuple[Canvas, dict[str, Image]]:
    canvas = Canvas(scene)
    return canvas, canvas.keys()
