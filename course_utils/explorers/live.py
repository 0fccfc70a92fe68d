"""The widgets of an explorer, and its life in a notebook.

Nothing here queues or drops moves. The browser sends a slider's next value only when the kernel
has finished with the last, and then sends the newest, so a drag leaves no backlog.
"""

import base64
import hashlib
import io
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

import ipywidgets as widgets
from IPython import get_ipython
from IPython.display import display
from PIL.Image import Image
from traitlets import Int

from course_utils.explorers import ahead, canvas, markup, stills
from course_utils.explorers.scene import Position, Scene, Slider
from course_utils.explorers.trials import Trials
from course_utils.plots import picture

# An explorer keeps at most this many frames, of 30 to 120 kB each.
FRAMES = 64


class _Slider(widgets.SelectionSlider):
    # The kernel would send each move back to the browser, ahead of the picture.
    index = Int().tag(sync=True, echo_update=False)


class Explorer:
    """Sliders, panels, numbers and a line of status. A notebook displays it."""

    def __init__(self, scene: Scene, functions: Mapping[str, Callable | None]) -> None:
        self.scene = scene
        self._trials = Trials(scene, functions)
        self._frames: dict[Position, tuple[bytes, str]] = {}
        self._overruns = 0
        cell = _running_cell()
        self._identity = (
            "explorer-" + hashlib.sha256(f"{scene.name} {cell}".encode()).hexdigest()[:8]
        )
        with ahead.LOCK:
            self._canvas = canvas.Canvas(scene)
            self._keys = self._canvas.keys(whose=any(functions.values()))
            self._frame(scene.start)
        self._legend = markup.legend(self._keys)

        self.sliders: list[widgets.SelectionSlider] = []
        self.boxes: list[widgets.Text] = []
        controls = [self._control(slider) for slider in scene.sliders]
        self.image = widgets.Image(format="url")  # A data URL loads faster than a blob.
        self.status = widgets.HTML().add_class("explorer-readout")
        rows = [
            widgets.Box(controls).add_class("explorer-controls"),
            widgets.HTML(markup.live(scene, self._identity)),
            widgets.Box([self.image] * len(scene.panels)).add_class("explorer-panels"),
            widgets.HTML(self._legend),
            self.status,
        ]
        self._root = widgets.VBox(rows).add_class("explorer").add_class(self._identity)
        ahead.attach()
        self._show()
        if cell:
            _before_rerun(cell, self.close)

    @property
    def position(self) -> Position:
        return tuple(slider.index for slider in self.sliders)

    def close(self) -> None:
        """Take the explorer off the page, and let go of its frames and handlers."""
        ahead.cancel(self)
        self._frames.clear()
        _close(self._root)

    def _ipython_display_(self) -> None:
        # Two outputs, since a page that has lost the widgets would not fall back on a picture.
        view = {"model_id": self._root.model_id, "version_major": 2, "version_minor": 0}
        display({"application/vnd.jupyter.widget-view+json": view, "text/plain": ""}, raw=True)
        scene, here = self.scene, self.position
        with ahead.LOCK:
            image = self._draw(here).convert("RGB")
            png = picture.png(stills.with_keys(image, self._keys))
        panels, text = canvas.cut(image, len(scene.panels)), self._legend + self.status.value
        width = canvas.panel_width(scene) * len(panels)
        whole = picture.Picture(png, stills.describe(scene, here), width)
        data, metadata = whole._repr_mimebundle_()
        data["text/html"] = markup.saved(scene, self._identity, scene.setting(here), panels, text)
        display(data, metadata=metadata, raw=True)

    def _control(self, slider: Slider) -> widgets.Box:
        handle = _Slider(
            options=list(zip(slider.texts, slider.values, strict=True)),
            value=slider.default,
            description=slider.label,
            readout=False,
        )
        width = f"{max(map(len, slider.texts)) + 4}ch"
        box = widgets.Text(continuous_update=False, layout={"width": width})
        handle.observe(self._show, "index")
        box.observe(partial(self._typed, len(self.sliders)), "value")
        self.sliders.append(handle)
        self.boxes.append(box)
        control = widgets.Box([handle, box]).add_class("explorer-control")
        return control.add_class("explorer-short") if len(slider.values) < 4 else control

    def _typed(self, axis: int, change: Any) -> None:
        """Move to the value nearest to what was typed. The box then says where the slider is."""
        slider, handle = self.scene.sliders[axis], self.sliders[axis]
        if change.new != slider.texts[handle.index]:
            if (index := slider.nearest(change.new)) is not None:
                handle.index = index
            self.boxes[axis].value = slider.texts[handle.index]

    def _show(self, _change: object = None) -> None:
        ahead.postpone()
        here = self.position
        with ahead.LOCK:
            self.image.value, self.status.value = self._frame(here)
            for box, slider, index in zip(self.boxes, self.scene.sliders, here, strict=True):
                box.value = slider.texts[index]
            wanted = one_move_from(self.scene, here)[:FRAMES]
            self._frames = {key: self._frames[key] for key in wanted if key in self._frames}
            ahead.plan(self, self._prepare(wanted))

    def _prepare(self, positions: list[Position]) -> Iterator[None]:
        """Solve and draw in advance. Code that keeps overrunning its steps runs only on demand."""
        for position in positions:
            if position not in self._frames and self._overruns < 3:
                try:
                    yield from self._trials.prepare(position)
                except TimeoutError:
                    self._overruns += 1
                else:
                    self._overruns = 0
                    image = self._draw(position).convert("RGB")
                    yield
                    # Slower to make than a JPEG, but with under half the bytes it arrives sooner.
                    self._keep(position, b"png", picture.png(image))
                yield

    def _frame(self, position: Position) -> tuple[bytes, str]:
        if position not in self._frames:
            # At this density it looks like a PNG, and takes a fraction of the time to encode.
            self._draw(position).save(file := io.BytesIO(), "jpeg", quality=86, optimize=True)
            self._keep(position, b"jpeg", file.getvalue())
        return self._frames[position]

    def _draw(self, position: Position) -> Image:
        return self._canvas.draw(self._trials.at(position).both, position)

    def _keep(self, position: Position, kind: bytes, data: bytes) -> None:
        trial, numbers = self._trials.at(position), self._trials.numbers(position)
        self._frames[position] = (
            b"data:image/%s;base64,%s" % (kind, base64.b64encode(data)),
            markup.readout(self.scene, position, trial, numbers),
        )


def one_move_from(scene: Scene, here: Position) -> list[Position]:
    """Return `here` and the positions that one slider can reach from it, the nearest first."""
    moves = sorted(
        (abs(index - here[axis]), (*here[:axis], index, *here[axis + 1 :]))
        for axis, slider in enumerate(scene.sliders)
        for index in range(len(slider.values))
    )
    return list(dict.fromkeys(position for _, position in moves))


def _close(widget: widgets.DOMWidget) -> None:
    for child in getattr(widget, "children", ()):
        _close(child)
    widget.unobserve_all()
    for piece in widget, widget.layout, getattr(widget, "style", widget):
        piece.close()


def _running_cell() -> str:
    """Return the id of the cell that is running or, if the front end gives none, its code."""
    request = getattr(get_ipython(), "parent_header", None) or {}
    return request.get("metadata", {}).get("cellId") or request.get("content", {}).get("code", "")


def _before_rerun(cell: str, action: Callable[[], None]) -> None:
    shell: Any = get_ipython()

    def check(run: Any) -> None:
        if cell in (getattr(run, "cell_id", None), run.raw_cell):
            shell.events.unregister("pre_run_cell", check)
            action()

    shell.events.register("pre_run_cell", check)
