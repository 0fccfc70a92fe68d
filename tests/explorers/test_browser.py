"""Explorers in real JupyterLab in Chromium. One server and one notebook serve all tests."""

import io
from pathlib import Path

import browser
import nbformat
import pytest
from PIL import Image
from playwright.sync_api import expect

pytestmark = pytest.mark.skipif(not browser.CHROMIUM, reason=browser.NO_CHROMIUM)
expect.set_options(timeout=browser.PATIENCE * 1000)

NOTEBOOK = Path(__file__).parents[2] / "release/optimization/01_gradient_descent.ipynb"
# The cells that are taken from it.
SETUP, PREVIEW, ANSWER, CHECK, EXPLORER = range(5)
SOLUTION = """\
def gradient_descent(grad, x0, alpha, max_iter=1000, tol=1e-6):
    path = [x0]
    while len(path) <= max_iter and np.abs(g := grad(path[-1])).max() >= tol:
        path.append(path[-1] - alpha * g)
    return np.array(path)
"""
PANELS = ".explorer-panels img:visible"


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    notebook, folder = nbformat.read(NOTEBOOK, 4), tmp_path_factory.mktemp("lab")
    cells = {key: cell for cell in notebook.cells for key in (cell.id, cell.source)}
    keys = ["setup", "explorers.step_size()", "gradient_descent", "gradient_descent-check"]
    notebook.cells = [cells[key] for key in [*keys, "explorers.step_size(gradient_descent)"]]
    nbformat.write(notebook, folder / NOTEBOOK.name)
    with browser.running(folder) as lab:
        lab.open(NOTEBOOK.name)
        yield lab


@pytest.fixture
def cell(lab):
    """The cell of a fresh explorer."""
    lab.run(SETUP)
    cell = lab.run(PREVIEW)
    expect(cell.get_by_role("slider", name="step size α")).to_be_visible()
    return cell


def picture_after_key(cell, key):
    """Press a key on a cell's first slider, and return the picture once it has been replaced."""
    image = cell.locator(PANELS).first
    before = image.get_attribute("src")
    cell.get_by_role("slider").first.press(key)
    expect(image).not_to_have_attribute("src", before)
    # Decoding fails if the address does not hold a picture.
    return image.evaluate("async image => { await image.decode(); return image.src }")


def assert_slider_works(cell):
    assert picture_after_key(cell, "ArrowLeft") != picture_after_key(cell, "ArrowRight")


def test_answer_check_and_slide(lab, cell):
    lab.run(ANSWER)
    expect(lab.run(CHECK)).to_contain_text("gradient_descent is not started")
    lab.write(ANSWER, SOLUTION)
    lab.run(ANSWER)
    expect(lab.run(CHECK)).to_contain_text("✓ gradient_descent")

    solved = lab.run(EXPLORER)
    expect(solved.get_by_role("status")).to_contain_text("✓ Your result agrees")
    expect(solved.locator(PANELS)).to_have_count(3)
    assert_slider_works(solved)
    assert_slider_works(lab.cell(PREVIEW))


def test_the_keyboard_and_a_screen_reader_reach_everything(lab, cell):
    alpha, keyboard = cell.get_by_role("slider", name="step size α"), lab.page.keyboard
    expect(alpha).to_have_attribute("aria-valuetext", "0.1")
    expect(cell.get_by_role("img", name="The path of gradient descent")).to_be_visible()
    alpha.press("ArrowRight")
    expect(alpha).to_have_attribute("aria-valuetext", "0.12")
    box = cell.get_by_role("textbox", name="step size α")
    expect(box).to_have_value("0.12")

    keyboard.press("Tab")
    expect(box).to_be_focused()
    keyboard.type("0.555\n")
    expect(box).to_have_value("0.56")
    expect(alpha).to_have_attribute("aria-valuetext", "0.56")
    expect(cell.get_by_role("status")).to_contain_text("1.24: it diverges")
    keyboard.press("Tab")
    expect(cell.get_by_role("slider", name="condition number κ")).to_be_focused()


def test_a_click_on_the_track_moves_the_handle_without_a_glide(cell):
    track = cell.locator(".noUi-base").first
    track.evaluate("track => track.ontransitionrun = () => track.dataset.glided = 'yes'")
    track.click()
    expect(cell.get_by_role("textbox", name="step size α")).not_to_have_value("0.1")
    assert track.get_attribute("data-glided") is None


def test_panels_wrap_in_a_narrow_window_and_stay_legible(lab, cell):
    def boxes():
        return [panel.bounding_box() for panel in cell.locator(PANELS).all()]

    expect(cell.locator(PANELS)).to_have_count(3)
    assert len({box["y"] for box in boxes()}) == 1
    wide = lab.page.viewport_size
    lab.page.set_viewport_size({"width": 1280, "height": 900})
    try:
        lab.page.wait_for_function("cell => cell.offsetWidth < 960", arg=cell.element_handle())
        assert len({box["y"] for box in boxes()}) == 1
        assert all(255 <= box["width"] < 300 for box in boxes())
        lab.page.set_viewport_size({"width": 683, "height": 900})
        lab.page.wait_for_function("cell => cell.offsetWidth < 450", arg=cell.element_handle())
        assert len({box["y"] for box in boxes()}) == 3
        assert all(box["width"] > 280 for box in boxes())
        explorer = cell.locator(".explorer:visible")
        assert explorer.evaluate("explorer => explorer.scrollWidth <= explorer.clientWidth")
        # The panels are cut from one image, and none of the second may show beside the first.
        cell.locator(PANELS).first.scroll_into_view_if_needed()
        first = boxes()[0]
        beside = first | {"x": first["x"] + first["width"] + 1, "width": 12}
        strip = Image.open(io.BytesIO(lab.page.screenshot(clip=beside)))
        assert strip.convert("L").getextrema() == (255, 255)
    finally:
        lab.page.set_viewport_size(wide)


def test_the_pictures_follow_the_theme(lab, cell):
    for theme, is_light, ground in ("Dark", "false", 17), ("Light", "true", 255):
        lab.command("apputils:change-theme", theme=f"JupyterLab {theme}")
        expect(lab.page.locator("body")).to_have_attribute("data-jp-theme-light", is_light)
        expect(lab.page.locator("#jupyterlab-splash")).to_have_count(0)
        shot = Image.open(io.BytesIO(cell.locator(PANELS).first.screenshot())).convert("L")
        assert shot.getpixel((3, 3)) == pytest.approx(ground, abs=2)


def test_a_restarted_kernel_and_a_reopened_notebook_say_how_to_wake_it(lab, cell):
    notice = cell.get_by_role("alert")
    expect(notice).to_be_hidden()
    lab.command("docmanager:save")
    lab.restart_kernel()
    expect(notice).to_contain_text("run the cells above and then this one")

    lab.open(NOTEBOOK.name)
    cell = lab.cell(PREVIEW)
    expect(cell.get_by_text("A saved picture")).to_be_visible()
    expect(cell.get_by_role("img", name="The path of gradient descent")).to_be_visible()
    expect(cell.locator(".explorer-keys img[inert]")).to_have_count(4)
    expect(cell.get_by_text("model not found")).to_be_attached()
    expect(cell.get_by_text("model not found")).to_be_hidden()

    lab.run(SETUP)
    assert_slider_works(lab.run(PREVIEW))
    expect(cell.get_by_text("A saved picture")).to_be_hidden()
