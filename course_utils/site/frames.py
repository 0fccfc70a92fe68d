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
    stills = (still(scene, positions[k]) for k in some)
    samples = np.array([[_pixels(panel.image) for panel in each.panels] for each in stills])
    backdrops, varies = samples[0].copy(), (samples != samples[0]).any(axis=0)
    backdrops[varies] = np.sort(samples[:, varies], axis=0)[len(some) // 2]
    return scene, list(backdrops)


def draw(source: Source, positions: Sequence[Position]) -> tuple[dict[str, Any], dict[str, bytes]]:
    """Return the index's data for some positions, and its files.

    What all positions share comes with the one at which the sliders start.
    """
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
        shared = _shared(scene, backdrops, files) if scene.start in positions else {}
    except Exception as error:  # An author's drawing code may raise anything.
        raise CourseError(
            f"The explorer {source.name} cannot be drawn at every position: {error!r}. "
            "Try its sliders in the notebook."
        ) from None
    return shared | {"frames": frames}, files


def _shared(scene: Scene, backdrops: list[np.ndarray], files: dict[str, bytes]) -> dict[str, Any]:
    first = still(scene, scene.start)
    return {
        "texts": [slider.texts for slider in scene.sliders],
        "backdrops": [_store(_image(backdrop), files) for backdrop in backdrops],
        "posters": [_store(panel.image, files) for panel in first.panels],
        "size": first.panels[0].image.size,
        "keys": [[_store(key.image, files), key.words] for key in first.keys],
        "numbers": first.numbers,
    }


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
    changed = pixels != backdrop
    left, top, right, bottom = Image.fromarray(changed).getbbox() or (0, 0, 1, 1)
    box = np.s_[top:bottom, left:right]
    changes = _image(np.where(changed[box], pixels[box], np.uint32(0)))
    # With a palette it has half the bytes, and decodes in a third of the time.
    patch = changes.quantize(255, Image.Quantize.FASTOCTREE)
    return [_store(patch, files, "png"), left, top]


def _store(image: Image.Image, files: dict[str, bytes], kind: str = "webp") -> str:
    image.save(buffer := io.BytesIO(), kind, lossless=True, method=1)
    name = f"{hashlib.sha256(buffer.getvalue()).hexdigest()[:12]}.{kind}"
    files[name] = buffer.getvalue()
    return name
