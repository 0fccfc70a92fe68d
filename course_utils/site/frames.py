"""An explorer at every position of its sliders, as the files that static/explorer.js plays.

Most of a panel never changes. So it is stored as one backdrop, and for each position a patch with
the pixels that differ. Files are named by their contents, so equal patches are stored once.
"""

import hashlib
import io
import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from course_utils import explorers, lessons
from course_utils.course.errors import CourseError
from course_utils.explorers.scene import Position, Scene
from course_utils.explorers.stills import still

Frame = dict[str, Any]
INDEX = "frames.js"


@dataclass(frozen=True)
class Source:
    """Where another process finds an explorer: its name, and the folder of its notebook."""

    name: str
    folder: Path


@lru_cache(maxsize=1)
def _prepared(source: Source) -> tuple[Scene, list[np.ndarray]]:
    """Return the scene, and each panel's backdrop: what most of a few positions have in common."""
    lessons.use(source.folder)
    scene = getattr(explorers, source.name)
    positions = scene.positions()
    some = np.random.default_rng(0).choice(len(positions), 7)
    samples = [[_pixels(p.image) for p in still(scene, positions[k]).panels] for k in some]
    return scene, list(np.sort(samples, axis=0)[len(some) // 2])


def draw(source: Source, positions: Sequence[Position]) -> tuple[list[Frame], dict[str, bytes]]:
    """Return the frames at some positions, and the files of their patches."""
    files: dict[str, bytes] = {}
    frames = []
    try:
        scene, backdrops = _prepared(source)
        for position in positions:
            picture = still(scene, position)
            patches = [
                _patch(_pixels(panel.image), backdrop, files)
                for panel, backdrop in zip(picture.panels, backdrops, strict=True)
            ]
            frames.append({"patches": patches, "numbers": list(picture.numbers.values())})
    except Exception as error:  # An author's drawing code may raise anything.
        raise CourseError(
            f"The explorer {source.name} cannot be drawn at every position: {error!r}. "
            "Try its sliders in the notebook."
        ) from None
    return frames, files


def common(source: Source) -> tuple[dict[str, Any], dict[str, bytes]]:
    """Return what all positions share, and its files."""
    scene, backdrops = _prepared(source)
    first = still(scene, scene.start)
    files: dict[str, bytes] = {}
    shared = {
        "texts": [slider.texts for slider in scene.sliders],
        "backdrops": [_store(_image(backdrop), files) for backdrop in backdrops],
        "posters": [_store(panel.image, files) for panel in first.panels],
        "size": first.panels[0].image.size,
        "keys": [[_store(key.image, files), key.words] for key in first.keys],
        "numbers": first.numbers,
    }
    return shared, files


def index(data: dict[str, Any]) -> bytes:
    return f"explorerFrames({json.dumps(data, separators=(',', ':'))});\n".encode()


def read_index(script: bytes) -> dict[str, Any]:
    return json.loads(script.removeprefix(b"explorerFrames(").removesuffix(b");\n"))


def _pixels(image: Image.Image) -> np.ndarray:
    """Return one number for each pixel."""
    return np.asarray(image.convert("RGBA")).view(np.uint32)[:, :, 0]


def _image(pixels: np.ndarray) -> Image.Image:
    return Image.frombytes("RGBA", pixels.shape[::-1], pixels.tobytes())


def _patch(pixels: np.ndarray, backdrop: np.ndarray, files: dict[str, bytes]) -> list[Any]:
    """Return the file, left and top of the box that holds all changes. The rest of it is clear."""
    changes = _image(np.where(pixels == backdrop, np.uint32(0), pixels))
    box = changes.getbbox() or (0, 0, 1, 1)
    # With a palette it has half the bytes, and decodes in a third of the time.
    patch = changes.crop(box).quantize(255, Image.Quantize.FASTOCTREE)
    return [_store(patch, files, "png"), *box[:2]]


def _store(image: Image.Image, files: dict[str, bytes], kind: str = "webp") -> str:
    image.save(buffer := io.BytesIO(), kind, lossless=True, method=1)
    name = f"{hashlib.sha256(buffer.getvalue()).hexdigest()[:12]}.{kind}"
    files[name] = buffer.getvalue()
    return name
