"""The handout, installed by itself, in real JupyterLab in Chromium."""

import io
import subprocess
import sys
import zipfile

import browser
import coursework
import pytest
from playwright.sync_api import expect

from course_utils.authoring import handout
from course_utils.course.folder import Course

pytestmark = pytest.mark.skipif(not browser.CHROMIUM, reason=browser.NO_CHROMIUM)
expect.set_options(timeout=browser.PATIENCE * 1000)


def test_checks_and_sliders_need_nothing_but_what_the_handout_installs(tmp_path):
    archive = handout.archive(Course.open(coursework.ROOT).one("optimization"))
    zipfile.ZipFile(io.BytesIO(archive)).extractall(tmp_path)
    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--no-compile", "--quiet"]
    install = ["install", *offline, "--target", "installed", "./optimization"]
    subprocess.run([sys.executable, "-m", "pip", *install], cwd=tmp_path, check=True)

    # Away from the handout's folder, as with a notebook from the exchange.
    stored = coursework.solved(coursework.NOTEBOOKS[0])
    stored["cells"] = [
        coursework.cell(stored, "setup"),
        coursework.cell(stored, "gradient_descent"),
        coursework.cell(stored, "gradient_descent-check"),
        coursework.own("import course_utils.reference") | {"id": "secret"},
        coursework.own("explorers.step_size(gradient_descent)") | {"id": "explorer"},
    ]
    coursework.save(tmp_path / "work", stored, "first.ipynb")
    with browser.running(tmp_path / "work", {"PYTHONPATH": str(tmp_path / "installed")}) as lab:
        lab.open("first.ipynb")
        lab.run(0)
        lab.run(1)
        expect(lab.run(2)).to_contain_text("✓ gradient_descent")
        expect(lab.run(3)).to_contain_text("No module named 'course_utils.reference'")
        cell = lab.run(4)
        expect(cell).to_contain_text("agrees with the expected")
        numbers = cell.locator(".explorer-numbers:visible")
        before = numbers.text_content()
        cell.locator(".noUi-handle").first.press("ArrowRight")
        expect(numbers).not_to_have_text(before)
