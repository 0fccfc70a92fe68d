"""One figure whose fixed parts are drawn once, so that a frame costs only what moves."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL.Image import Image, frombuffer

from course_utils.explorers import drawing
from course_utils.explorers.scene import Comparison, Position, Scene, Update
from course_utils.plots import look

# Sizes are in pixels of the page. Each has look.DENSITY pixels of the picture along its side.
HEIGHT = 300
KEY_WIDTH, KEY_HEIGHT = 30, 22
# Room for the labels. Automatic layout would double the time to the first frame.
_LEFT, _RIGHT, _BOTTOM, _TOP = 62, 18, 46, 26


def panel_width(scene: Scene) -> int:
    """Three panels fill a laptop's notebook, and one is still legible on a phone."""
    return 400 if len(scene.panels) < 3 else 300


def lay_out(scene: Scene, figure: Figure) -> list[Update]:
    """Draw the fixed parts of each panel into its share of the figure."""
    width, updates = panel_width(scene), []
    whole = width * len(scene.panels)
    size = (width - _LEFT - _RIGHT) / whole, (HEIGHT - _BOTTOM - _TOP) / HEIGHT
    for i, panel in enumerate(scene.panels):
        axes = figure.add_axes(((i * width + _LEFT) / whole, _BOTTOM / HEIGHT, *size))
        updates.append(panel.draw(axes))
    return updates


class Canvas:
    """A scene's panels, side by side. No scene moves its axes, so one background serves all."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        with look.applied():
            self._figure = _sheet(panel_width(scene) * len(scene.panels), HEIGHT)
            self._updates = lay_out(scene, self._figure)
            _make_room(self._figure, len(scene.panels))
            moving = self._figure.findobj(lambda artist: artist.get_animated())
            self._moving = sorted(moving, key=lambda artist: artist.get_zorder())
            # Matplotlib leaves animated artists out of a drawing, but for images.
            hidden = [artist for artist in moving if artist.get_visible()]
            for artist in hidden:
                artist.set_visible(False)
            self._figure.canvas.draw()
            for artist in hidden:
                artist.set_visible(True)
        self._background = self._figure.canvas.copy_from_bbox(self._figure.bbox)

    def draw(self, both: Comparison, position: Position) -> Image:
        """Return all panels as one image, whose pixels the next call overwrites."""
        self._figure.canvas.restore_region(self._background)
        renderer = self._figure.canvas.get_renderer()
        with np.errstate(all="ignore"):  # A wrong answer may be huge.
            for update in self._updates:
                update(both, *self._scene.values(position))
            for artist in self._moving:
                artist.draw(renderer)
        return _pixels(self._figure)

    def keys(self, whose: bool = False) -> dict[str, Image]:
        """Return a sample of each labelled artist and, with `whose`, of the two kinds of curve."""
        handles: dict[str, Any] = {}
        for axes in self._figure.findobj(Axes):
            artists, labels = axes.get_legend_handles_labels()
            handles.update(zip(labels, artists, strict=True))
        with look.applied():
            handles = (drawing.whose_keys(self._moving) if whose else {}) | handles
            if not handles:
                return {}
            sheet = _sheet(KEY_WIDTH * len(handles), KEY_HEIGHT)
            tight = {"loc": "center", "handlelength": 1.7, "handletextpad": 0, "borderpad": 0}
            for i, handle in enumerate(handles.values()):
                middle = (i + 0.5) / len(handles), 0.5
                key = sheet.legend([handle], [""], bbox_to_anchor=middle, **tight)
                key.legend_handles[0].set(animated=False, visible=True)
            sheet.canvas.draw()
        return dict(zip(handles, cut(_pixels(sheet), len(handles)), strict=True))


def _make_room(figure: Figure, count: int) -> None:
    """Narrow each panel whose y labels would reach past its left edge."""
    for i, axes in enumerate(figure.axes[:count]):
        if axes.axison and (labels := axes.yaxis.get_tightbbox()):
            excess = max(i / count - (labels.x0 - 4) / figure.bbox.width, 0)
            left, bottom, width, height = axes.get_position(original=True).bounds
            axes.set_position((left + excess, bottom, width - excess, height))


def cut(image: Image, count: int) -> list[Image]:
    """Return copies of `count` equal pieces of an image, from left to right."""
    width = image.width // count
    boxes = [(i * width, 0, (i + 1) * width, image.height) for i in range(count)]
    return [image.crop(box).convert("RGB") for box in boxes]


def _sheet(width: int, height: int) -> Any:
    figure = look.new_figure(width, height, fit=False)
    figure.set_dpi(look.DPI * look.DENSITY)
    return figure


def _pixels(figure: Any) -> Image:
    buffer = figure.canvas.buffer_rgba()
    return frombuffer("RGBX", buffer.shape[1::-1], buffer, "raw", "RGBX", 0, 1)
