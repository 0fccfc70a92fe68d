"""Key press to repaint for every slider, in JupyterLab in Chromium, against `interact`.

    python benchmarks/sliders.py [EXPLORER ...]

The same view and the same reference functions run behind both. Each figure is the median over 16
presses of an arrow key, each to a position that the explorer has not shown before.
"""

import inspect
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import nbformat

from course_utils import explorers, reference
from course_utils.explorers import canvas, live
from course_utils.explorers.scene import Scene
from course_utils.explorers.trials import Trials
from course_utils.plots import look

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "tests"))

import browser  # noqa: E402

PRESSES = 16
KINDS = "interact", "untouched", "cold", "stepping"
HEADING = """\
Milliseconds from key press to repaint, and in brackets how many times faster than `interact`.

- Untouched: no answers, so drawn from the recording, with look-ahead off.
- Cold: solved, with look-ahead off, so that all is computed and drawn after the key press.
- Stepping: solved, with look-ahead on, as shipped: a resting slider prepares its neighbours.
- Solver: the reference functions' part of Cold. Solver-bound means over 8, half a screen frame.
- Drag lag: from letting go to the last frame, for the solved explorer / for `interact`.

| Explorer | Slider | `interact` | Untouched | Cold | Stepping | Solver | Drag lag |
|---|---|--:|--:|--:|--:|--:|--:|"""

# A frame counts as painted at the first animation frame after its image has loaded.
WATCH = """() => {
    window.frames_ = [];
    for (const kind of ["keydown", "mouseup"])
        document.addEventListener(kind, event => { window.acted = event.timeStamp }, true);
    document.addEventListener("load", event => {
        if (event.target.tagName === "IMG") requestAnimationFrame(() => {
            window.frames_.push(performance.now());
            window.painted?.();
        });
    }, true);
}"""
EXPECT_FRAME = "() => { window.next = new Promise(resolve => { window.painted = resolve }) }"
AWAIT_FRAME = """async () => {
    const late = new Promise((_, fail) => setTimeout(fail, 20000, "no frame"));
    await Promise.race([window.next, late]);
    return window.frames_.at(-1) - window.acted;
}"""


def answers(scene: Scene) -> dict[str, Callable]:
    names = inspect.signature(getattr(explorers, scene.name)).parameters
    return {name: getattr(reference, name) for name in names}


def show(name: str, kind: str, rest: float = live.REST) -> object:
    """Make one of the four things to be timed. This runs in the notebook."""
    scene = next(scene for scene in explorers.scenes() if scene.name == name)
    live.REST = rest if kind == "stepping" else 3600
    if kind == "interact":
        return through_interact(scene)
    return live.Explorer(scene, **({} if kind == "untouched" else answers(scene)))


def through_interact(scene: Scene) -> None:
    import ipywidgets as widgets
    from matplotlib import pyplot

    def draw(**indices: int) -> None:
        position = tuple(indices.values())
        with look.applied():
            figure = pyplot.figure(figsize=(canvas.WIDTH / look.DPI, canvas.HEIGHT / look.DPI))
            scene.view(figure)(trials.at(position)[0], *scene.values(position))
            pyplot.show()

    trials = Trials(scene, answers(scene))
    sliders = {
        f"slider{i}": widgets.SelectionSlider(options=range(len(slider.values)), value=start)
        for i, (slider, start) in enumerate(zip(scene.sliders, scene.start, strict=True))
    }
    widgets.interact(draw, **sliders)


def fresh_handle(lab: browser.Lab, cell: int, slider: int) -> browser.Locator:
    output = lab.run(cell)
    output.locator(".jp-OutputArea img").wait_for()
    lab.page.wait_for_timeout(400)
    return output.locator(".noUi-handle").nth(slider)


def latency(lab: browser.Lab, cell: int, scene: Scene, slider: int) -> float:
    """Step from the default towards the farther end, and return the median in milliseconds."""
    below = scene.start[slider]
    above = len(scene.sliders[slider].values) - 1 - below
    times: list[float] = []
    while len(times) < PRESSES:  # A short slider needs several fresh starts.
        fresh_handle(lab, cell, slider).focus()
        for _ in range(min(PRESSES - len(times), max(below, above))):
            lab.page.evaluate(EXPECT_FRAME)
            lab.page.keyboard.press("ArrowRight" if above >= below else "ArrowLeft")
            times.append(lab.page.evaluate(AWAIT_FRAME))
            # A brisk four presses a second, out of step with the screen's refresh.
            time.sleep(max(0.02, 0.2 - times[-1] / 1000) + 0.0023 * len(times))
    return statistics.median(times)


def drag_lag(lab: browser.Lab, cell: int) -> float:
    """Drag the first slider from end to end in half a second. Return ms until the last frame."""
    handle = fresh_handle(lab, cell, 0)
    track = handle.locator("xpath=ancestor::*[contains(@class, 'noUi-base')]").bounding_box()
    assert track
    handle.hover()
    lab.page.mouse.down()
    for move in range(31):
        lab.page.mouse.move(track["x"] + track["width"] * move / 30, track["y"])
    lab.page.mouse.up()
    lab.page.wait_for_function(
        "performance.now() - Math.max(window.acted, window.frames_.at(-1)) > 600", polling=100
    )
    return max(0.0, lab.page.evaluate("window.frames_.at(-1) - window.acted"))


def solver_time(scene: Scene) -> float:
    """Return the milliseconds that the reference functions take at the default position."""
    times = []
    for _ in range(5):
        began = time.perf_counter()
        Trials(scene, answers(scene)).at(scene.start)
        times.append(time.perf_counter() - began)
    return 1000 * statistics.median(times)


def rows(lab: browser.Lab, folder: Path, scene: Scene) -> None:
    code = [f"from sliders import show\nshow({scene.name!r}, {kind!r})" for kind in KINDS]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(text) for text in code])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, folder / f"{scene.name}.ipynb")
    lab.open(f"{scene.name}.ipynb")
    lab.page.evaluate(WATCH)
    for i, slider in enumerate(scene.sliders):
        slow, *fast = (latency(lab, cell, scene, i) for cell in range(len(KINDS)))
        solver = solver_time(scene) if slider.solves else 0.0
        cells = [f"`{scene.name}`", slider.label, f"{slow:.0f}"]
        cells += [f"{ms:.0f} ({slow / ms:.1f}×)" for ms in fast]
        cells.append(f"{solver:.0f}" + ", solver-bound" * (solver > 8))
        lags = (drag_lag(lab, KINDS.index(kind)) for kind in ("stepping", "interact") if i == 0)
        cells.append(" / ".join(f"{lag:.0f}" for lag in lags))
        print(f"| {' | '.join(cells)} |", flush=True)
    lab.command("docmanager:save")


def main() -> None:
    if not browser.CHROMIUM:
        sys.exit(f"This benchmark {browser.NO_CHROMIUM}.")
    print(HEADING)
    path = os.pathsep.join([str(ROOT / "benchmarks"), str(ROOT)])
    with (
        tempfile.TemporaryDirectory() as folder,
        browser.running(Path(folder), {"PYTHONPATH": path}) as lab,
    ):
        for scene in explorers.scenes():
            if scene.name in sys.argv[1:] or not sys.argv[1:]:
                rows(lab, Path(folder), scene)


if __name__ == "__main__":
    main()
