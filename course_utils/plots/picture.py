"""A finished figure, in the form that a notebook displays."""

from __future__ import annotations

import base64
import io
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from course_utils.plots.look import DENSITY, DPI

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from PIL.Image import Image


@dataclass(frozen=True)
class Picture:
    """A PNG, the words that stand in for it, and its width on the page."""

    png: bytes = field(repr=False)
    alt: str
    width: int

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, Any], dict[str, Any]]:
        data = {"image/png": base64.b64encode(self.png).decode("ascii"), "text/plain": self.alt}
        return data, {"image/png": {"alt": self.alt, "width": self.width}}


def take(figure: Figure, alt: str) -> Picture:
    """Render a figure."""
    from PIL import Image

    raw = io.BytesIO()
    figure.savefig(raw, format="rgba", dpi=DPI * DENSITY)
    width = int(figure.get_figwidth() * DPI * DENSITY + 1e-8)
    image = Image.frombytes("RGBA", (width, raw.tell() // (4 * width)), raw.getvalue())
    return Picture(png(image), alt, round(figure.get_figwidth() * DPI))


def png(image: Image) -> bytes:
    """Encode an image with a palette: a third of the bytes, in notebooks that are committed."""
    from PIL.Image import Quantize

    small, file = image.convert("RGB").quantize(255, Quantize.FASTOCTREE), io.BytesIO()
    # The palette holds averages, which would turn the white ground a faint grey.
    small.putpalette([255 if level > 252 else level for level in small.getpalette() or []])
    small.save(file, "png")
    return file.getvalue()
