"""A student's first minutes, in real JupyterLab in Chromium."""

import shutil
from pathlib import Path

import browser
import nbformat
import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.skipif(not browser.CHROMIUM, reason=browser.NO_CHROMIUM)
expect.set_options(timeout=browser.PATIENCE * 1000)

NOTEBOOK = Path(__file__).parents[2] / "release/optimization/01_gradient_descent.ipynb"
ANSWER = """\
def gradient_descent(grad, x0, alpha, max_iter=1000, tol=1e-6):
    path = [x0]
    while len(path) <= max_iter and np.abs(g := grad(path[-1])).max() >= tol:
        path.append(path[-1] - alpha * g)
    return np.array(path)
"""


def picture_after_key(cell, key):
    """Press a key on a cell's first slider, and return the picture once it has been replaced."""
    image = cell.locator("img.widget-image").first
    before = image.get_attribute("src")
    cell.locator(".noUi-handle").first.press(key)
    expect(image).not_to_have_attribute("src", before)
    # Decoding fails if the address does not hold a picture.
    return image.evaluate("async image => { await image.decode(); return image.src }")


def assert_slider_works(cell):
    assert picture_after_key(cell, "ArrowLeft") != picture_after_key(cell, "ArrowRight")


def test_run_all_answer_check_and_slide(tmp_path):
    shutil.copy(NOTEBOOK, tmp_path)
    cells = nbformat.read(NOTEBOOK, 4).cells
    ids, sources = [cell.id for cell in cells], [cell.source for cell in cells]
    answer, check = ids.index("gradient_descent"), ids.index("gradient_descent-check")
    preview = sources.index("explorers.step_size()")
    explorer = sources.index("explorers.step_size(gradient_descent)")

    with browser.running(tmp_path) as lab:
        lab.open(NOTEBOOK.name)
        lab.command("notebook:run-all-cells")
        expect(lab.cell(check)).to_contain_text("gradient_descent is not started")
        assert_slider_works(lab.cell(preview))

        lab.cell(answer).locator(".cm-content").click()
        lab.page.keyboard.press("ControlOrMeta+a")
        lab.page.keyboard.insert_text(ANSWER)
        lab.run(answer)
        expect(lab.run(check)).to_contain_text("✓ gradient_descent")

        lab.run(explorer)
        cell = lab.run(explorer)
        expect(cell).to_contain_text("Your result agrees with the expected one")
        expect(cell.locator(".explorer-panels img:visible")).to_have_count(3)
        assert_slider_works(cell)
        assert_slider_works(lab.cell(preview))
