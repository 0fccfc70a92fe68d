"""From a slider's move to the repaint, in JupyterLab in Chromium, against `interact`.

    python benchmarks/sliders.py [EXPLORER ...]

Both draw the same panels from the same reference functions, at twice the pixel density. Each figure
is the median of 9 moves, to nine different positions where the slider has that many.
"""

import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

import nbformat

from course_utils import explorers, reference
from course_utils.explorers import ahead, canvas
from course_utils.explorers.scene import Scene
from course_utils.explorers.trials import Trials
from course_utils.plots import look

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "tests"))

import browser  # noqa: E402

MOVES = 9  # A repaint waits for the screen's refresh, so single moves differ by up to 17 ms.
HEADING = """\
Milliseconds from a move to the repaint, and in brackets how many times as fast as `interact`.

- Step: an arrow key, once the explorer has rested.
- Jump: a click at the far end of the track, once the explorer has rested.
- Unrested: a jump with nothing prepared, so that all is computed and drawn after the click.
- Rest: the seconds from the first picture until every position one move away is prepared.
- Wait: the longest that a request to run code waited meanwhile.

| Explorer | Slider | `interact` | Step | Jump | Unrested | Rest | Wait |
|---|---|--:|--:|--:|--:|--:|--:|"""

# A picture counts as painted once it is decoded, and an animation frame has followed its loading.
WATCH = """() => {
    for (const kind of ["keydown", "mousedown"])
        document.addEventListener(kind, event => {
            window.latency = new Promise((resolve, fail) => {
                window.painted = () => resolve(performance.now() - event.timeStamp);
                setTimeout(fail, 30000, "no frame");
            });
        }, true);
    document.addEventListener("load", async ({target}) => {
        if (target.tagName !== "IMG" || !window.painted) return;
        const painted = window.painted;
        await Promise.all([target.decode(), new Promise(requestAnimationFrame)]);
        painted();
    }, true);
}"""
# Silent requests wait like cells, but do not put the preparation off.
REST = """async () => {
    const kernel = window.jupyterapp.shell.currentWidget.sessionContext.session.kernel;
    const request = {code: "", silent: true, user_expressions: {busy: "sliders.ahead.busy()"}};
    const began = performance.now();
    for (let wait = 0; ; ) {
        await new Promise(resolve => setTimeout(resolve, 50));
        const sent = performance.now(), reply = await kernel.requestExecute(request).done;
        wait = Math.max(wait, performance.now() - sent);
        if (reply.content.user_expressions.busy.data["text/plain"] === "True") continue;
        const seconds = (performance.now() - began) / 1000;
        // JupyterLab redraws its indicators after each request, which must not count as a move's.
        await new Promise(resolve => setTimeout(resolve, 100));
        return [seconds, wait];
    }
}"""


def show(name: str, kind: str, rest: float = ahead.REST) -> object:
    """Make one of the things to be timed. This runs in the notebook."""
    scene = getattr(explorers, name)
    answers = {function: getattr(reference, function) for function in scene.functions}
    ahead.REST = 3600 if kind == "unrested" else rest
    return through_interact(scene, answers) if kind == "interact" else scene(**answers)


def through_interact(scene: Scene, answers: dict) -> None:
    import ipywidgets as widgets
    from matplotlib import pyplot
    from matplotlib_inline.backend_inline import set_matplotlib_formats

    def draw(**indices: int) -> None:
        position = tuple(indices.values())
        size = canvas.panel_width(scene) * len(scene.panels) / look.DPI, canvas.HEIGHT / look.DPI
        with look.applied():
            for update in canvas.lay_out(scene, pyplot.figure(figsize=size, dpi=look.DPI)):
                update(trials.at(position).both, *scene.values(position))
            pyplot.show()

    pyplot.close(pyplot.figure())  # The first figure sets the formats.
    set_matplotlib_formats("retina")
    trials = Trials(scene, answers)
    sliders = {
        f"slider{i}": widgets.SelectionSlider(options=range(len(slider.values)), value=start)
        for i, (slider, start) in enumerate(zip(scene.sliders, scene.start, strict=True))
    }
    widgets.interact(draw, **sliders)


def fresh(lab: browser.Lab, scene: Scene, kind: str) -> browser.Locator:
    """Run the notebook's one cell anew, and return its sliders' tracks."""
    lab.write(0, f"import sliders\nsliders.show({scene.name!r}, {kind!r})")
    cell = lab.run(0)
    cell.locator("img.widget-image, .jp-RenderedImage img").first.wait_for()
    lab.page.wait_for_timeout(200)
    return cell.locator(".noUi-base")


def median(lab: browser.Lab, track: browser.Locator, count: int, how: str) -> float:
    """Move a slider of `count` values: by a "step", a "jump", or a "rested jump"."""
    handle, box = track.locator(".noUi-handle"), track.bounding_box()
    here = round(float(handle.get_attribute("aria-valuenow")))
    seen, times = {here}, []
    handle.focus()
    for move in range(MOVES):
        if how == "rested jump":
            lab.page.evaluate(REST)
        reach = 1 if how == "step" else count
        choices = [i for i in range(count) if 0 < abs(i - here) <= reach]
        goal = max(choices, key=lambda i: (i not in seen, abs(i - here), -abs(i - count / 2)))
        if how == "step":
            lab.page.keyboard.press("ArrowRight" if goal > here else "ArrowLeft")
        else:
            x = box["x"] + 1 + (box["width"] - 2) * goal / (count - 1)
            lab.page.mouse.click(x, box["y"] + box["height"] / 2)
        times.append(lab.page.evaluate("window.latency"))
        seen.add(here := goal)
        # Out of step with the screen's refresh. A track ignores clicks for 0.3 s after one.
        time.sleep(0.08 + move / MOVES / 60)
        lab.page.locator(".noUi-state-tap").wait_for(state="detached")
    return statistics.median(times)


def rows(lab: browser.Lab, scene: Scene) -> None:
    counts = [len(slider.values) for slider in scene.sliders]
    tracks = fresh(lab, scene, "interact")
    slow = [median(lab, tracks.nth(i), count, "jump") for i, count in enumerate(counts)]
    cold = median(lab, fresh(lab, scene, "unrested").first, counts[0], "jump")
    tracks = fresh(lab, scene, "shipped")
    rest, wait = lab.page.evaluate(REST)
    once = f"{cold:.0f} ({slow[0] / cold:.1f}×) | {rest:.1f} | {wait:.0f}"
    for i, slider in enumerate(scene.sliders):
        lab.page.evaluate(REST)
        fast = [median(lab, tracks.nth(i), counts[i], how) for how in ("step", "rested jump")]
        cells = [f"`{scene.name}`", slider.label, f"{slow[i]:.0f}"]
        cells += [f"{ms:.0f} ({slow[i] / ms:.1f}×)" for ms in fast]
        print(f"| {' | '.join(cells)} | {once if i == 0 else '| |'} |", flush=True)


def main() -> None:
    if not browser.CHROMIUM:
        sys.exit(f"This benchmark {browser.NO_CHROMIUM}.")
    scenes = [getattr(explorers, name) for name in sys.argv[1:]] or explorers.scenes()
    print(HEADING)
    path = os.pathsep.join([str(ROOT / "benchmarks"), str(ROOT)])
    with (
        tempfile.TemporaryDirectory() as folder,
        browser.running(Path(folder), {"PYTHONPATH": path}, look.DENSITY) as lab,
    ):
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell()])
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(notebook, Path(folder) / "sliders.ipynb")
        lab.open("sliders.ipynb")
        lab.page.evaluate(WATCH)
        for scene in scenes:
            rows(lab, scene)


if __name__ == "__main__":
    main()
