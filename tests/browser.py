"""A private JupyterLab on a free loopback port, and a Chromium page to drive it with."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import psutil
from playwright.sync_api import Locator, Page, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
NO_CHROMIUM = "needs Chromium: there is no `chromium` or `chromium-browser` on PATH"
PATIENCE = 90  # Seconds. It is long because machines are busy, and a pass never waits for it.

_NOTEBOOK = "window.jupyterapp?.shell.currentWidget"


@dataclass(frozen=True)
class Lab:
    """A running server, and a page that is logged in to it. `url` ends in a slash."""

    url: str
    page: Page

    def open(self, notebook: str) -> None:
        """Open a notebook by its path in the server's folder, and wait for its kernel."""
        self.page.goto(f"{self.url}lab/tree/{notebook}?reset")
        kernel = f"{_NOTEBOOK}?.sessionContext?.session?.kernel"
        self.page.wait_for_function(f"{kernel}?.status === 'idle'")

    def command(self, name: str, **arguments: object) -> None:
        """Run one of JupyterLab's commands to its end, such as `notebook:run-all-cells`."""
        script = "async ([name, args]) => { await window.jupyterapp.commands.execute(name, args) }"
        self.page.evaluate(script, [name, arguments])

    def cell(self, index: int) -> Locator:
        """Select a cell, and scroll to it: JupyterLab draws only the cells that are in view."""
        self.page.evaluate(
            f"""async index => {{
                ({_NOTEBOOK}).content.activeCellIndex = index;
                await {_NOTEBOOK}.content.scrollToItem(index, "start");
            }}""",
            index,
        )
        return self.page.locator(f'.jp-Cell[data-windowed-list-index="{index}"]')

    def restart_kernel(self) -> None:
        self.page.evaluate(f"async () => {{ await {_NOTEBOOK}.sessionContext.restartKernel() }}")

    def write(self, index: int, source: str) -> None:
        """Replace a cell's source."""
        cell = f"{_NOTEBOOK}.content.widgets[index].model.sharedModel"
        self.page.evaluate(f"([index, source]) => {cell}.setSource(source)", [index, source])

    def run(self, index: int) -> Locator:
        """Run a cell to its end."""
        cell = self.cell(index)
        self.command("notebook:run-cell")
        return cell


@contextmanager
def running(
    folder: Path, environment: Mapping[str, str] | None = None, density: int = 1
) -> Iterator[Lab]:
    """Serve `folder`, which is also the working directory, without the user's own settings."""
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as private,
        _server(folder, Path(private), environment or {}) as (url, token),
        sync_playwright() as playwright,
    ):
        flags = ["--disable-gpu", "--disable-quic"]
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=flags)
        page = browser.new_page(
            viewport={"width": 1400, "height": 900}, device_scale_factor=density
        )
        page.set_default_timeout(PATIENCE * 1000)
        page.goto(f"{url}login?token={token}&next=/api/status")
        yield Lab(url, page)
        browser.close()


@contextmanager
def _server(folder: Path, private: Path, extra: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    token, log = secrets.token_hex(16), private / "server.log"
    folders = "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"
    environment = {
        **os.environ,
        **{name: str(private / name) for name in folders},
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
        "JUPYTER_TOKEN": token,
        **extra,
    }
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port=0",
        "--expose-app-in-browser",
        # These three would go to the internet.
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    settings = private / "JUPYTER_CONFIG_DIR/lab/user-settings/@jupyterlab/apputils-extension"
    settings.mkdir(parents=True)
    # Or else a question about news covers a corner of the page.
    (settings / "notification.jupyterlab-settings").write_text('{"fetchNews": "false"}', "utf-8")
    with log.open("wb") as output:
        command = [sys.executable, "-m", "jupyterlab", *options]
        server = psutil.Popen(
            command, cwd=folder, env=environment, stdout=output, stderr=subprocess.STDOUT
        )
    try:
        yield _address(server, private / "JUPYTER_RUNTIME_DIR", log), token
    finally:
        if server.poll() is None:
            family = [server, *server.children(recursive=True)]
            server.terminate()
            for survivor in psutil.wait_procs(family, timeout=10)[1]:
                survivor.kill()


def _address(server: psutil.Popen, runtime: Path, log: Path) -> str:
    deadline = time.monotonic() + PATIENCE
    while server.poll() is None and time.monotonic() < deadline:
        for file in runtime.glob("jpserver-*.json"):
            if (text := file.read_text("utf-8")).endswith("}"):
                return json.loads(text)["url"]
        time.sleep(0.1)
    raise RuntimeError(f"JupyterLab did not start:\n{log.read_text('utf-8', 'replace')}")
