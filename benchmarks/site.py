"""Time the site's build, its first load and its sliders. Run: python benchmarks/site.py

The site is that of `optcourse init --weekly`, served on 127.0.0.1 without compression, in headless
Chromium without a GPU, at twice the pixel density. A repaint lasts from the slider's event until
the last canvas gives its pixels back, so it includes decoding pictures that were never shown.
"""

import argparse
import functools
import http.server
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

from playwright.sync_api import Browser, CDPSession, sync_playwright

JUMPS = """async root => {
    const sliders = [...root.querySelectorAll("input")], times = [];
    for (let jump = 1; jump <= 60; jump++) {
        await new Promise(requestAnimationFrame);
        sliders.forEach((slider, k) => { slider.value = jump * (7 + 6 * k) % (+slider.max + 1); });
        const start = performance.now();
        sliders[0].dispatchEvent(new Event("input"));
        if (root.dataset.state !== "ready") throw new Error("The frame was not drawn at once.");
        for (const canvas of root.querySelectorAll("canvas"))
            canvas.getContext("2d").getImageData(0, 0, 1, 1);
        times.push(performance.now() - start);
    }
    return times;
}"""


class Counting(http.server.SimpleHTTPRequestHandler):
    sent = 0

    def send_header(self, keyword, value):
        Counting.sent += int(value) if keyword == "Content-Length" else 0
        super().send_header(keyword, value)

    def log_message(self, *_):
        pass


def optcourse(*arguments: object, folder: Path) -> float:
    start = time.perf_counter()
    command = [Path(sys.executable).with_name("optcourse"), *map(str, arguments)]
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def build(folder: Path) -> Path:
    course, site = folder / "course", folder / "site"
    optcourse("init", course, "--weekly", folder=folder)
    print(f"New course folder: {optcourse('site', '-o', site, folder=course):5.1f} s")
    shutil.rmtree(site)
    print(f"Built course:      {optcourse('site', '-o', site, folder=course):5.1f} s")
    print(f"Nothing changed:   {optcourse('site', '-o', site, folder=course):5.1f} s")
    return site


def cpu_seconds(metrics: CDPSession) -> float:
    """Return the CPU time of the page's main thread, which a busy machine does not inflate."""
    found = metrics.send("Performance.getMetrics")["metrics"]
    return next(each["value"] for each in found if each["name"] == "ThreadTime")


def visit(browser: Browser, url: str, seen: set[str]) -> None:
    page = browser.new_page(viewport={"width": 1300, "height": 850}, device_scale_factor=2)
    page.set_default_timeout(120_000)
    metrics = page.context.new_cdp_session(page)
    metrics.send("Performance.enable")
    Counting.sent, start = 0, time.perf_counter()
    page.goto(url)
    page.locator(".explorer").first.scroll_into_view_if_needed()
    page.locator(".explorer[data-state=ready]").first.wait_for()
    seconds = time.perf_counter() - start
    page.wait_for_load_state("networkidle")  # Whatever else the page fetches by then counts too.
    print(f"{url.rpartition('/')[2]:40} {Counting.sent / 1e3:5.0f} kB, usable in {seconds:.2f} s")
    for explorer in page.locator(".explorer").all():
        if (name := explorer.get_attribute("aria-label") or "") in seen:
            continue
        seen.add(name)
        explorer.scroll_into_view_if_needed()
        explorer.and_(page.locator("[data-state=ready]")).wait_for()
        Counting.sent = 0
        explorer.locator("input").first.focus()
        explorer.and_(page.locator("[data-loaded]")).wait_for()
        before = cpu_seconds(metrics)
        times = sorted(explorer.evaluate(JUMPS))
        cpu = 1e3 * (cpu_seconds(metrics) - before) / len(times)
        print(
            f"  {name:30} all frames {Counting.sent / 1e6:4.1f} MB, repaint: median "
            f"{statistics.median(times):4.1f} ms, 95% {times[int(0.95 * len(times))]:4.1f} ms, "
            f"CPU {cpu:4.1f} ms"
        )
    page.close()


def measure(site: Path) -> None:
    sizes = [path.stat().st_size for path in site.rglob("*") if path.is_file()]
    print(f"{len(sizes)} files, {sum(sizes) / 1e6:.1f} MB")
    handler = functools.partial(Counting, directory=site)
    with (
        http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server,
        sync_playwright() as playwright,
    ):
        threading.Thread(target=server.serve_forever, daemon=True).start()
        chromium = shutil.which("chromium") or shutil.which("chromium-browser")
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
        seen: set[str] = set()
        for path in sorted(site.rglob("*.html")):
            name = path.relative_to(site).as_posix()
            visit(browser, f"http://127.0.0.1:{server.server_port}/{name}", seen)
        server.shutdown()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", nargs="?", type=Path, help="measure this site, and build none")
    given = parser.parse_args().site
    with tempfile.TemporaryDirectory() as temporary:
        measure(given or build(Path(temporary)))
