"""The site in Chromium, opened from disk."""

import io

import browser
import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from course_utils.explorers.stills import DARK_FILTER, still
from course_utils.site import films

pytestmark = pytest.mark.skipif(not browser.CHROMIUM, reason=browser.NO_CHROMIUM)
expect.set_options(timeout=browser.PATIENCE * 1000)


@pytest.fixture(scope="module")
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=browser.CHROMIUM, args=["--disable-gpu"])


@pytest.fixture
def page(chromium, site):
    page, faults = chromium.new_page(viewport={"width": 1400, "height": 900}), []
    page.set_default_timeout(browser.PATIENCE * 1000)
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda sent: sent.url.startswith(site.as_uri()) or faults.append(sent.url))
    page.goto((site / "index.html").as_uri())
    page.get_by_role("link", name="Start reading").click()
    expect(page.locator(".explorer")).to_have_attribute("data-state", "ready")
    yield page
    page.close()
    assert not faults


def distance(canvas, image):
    """Return the share of pixels in which a canvas, as the screen shows it, is not `image`."""
    style = f"position: fixed; top: 0; left: 0; width: {image.width}px; max-width: none"
    canvas.evaluate("(canvas, style) => canvas.style = style", style)
    shown = Image.open(io.BytesIO(canvas.screenshot())).convert("RGB")
    return np.mean(np.abs(np.array(shown, int) - np.array(image, int)).max(axis=2) > 60)


def test_the_keyboard_moves_an_explorer_through_its_recorded_pictures(page, course):
    scene = films.scenes(course.one("week1"))["shrinkage"]
    threshold, side = page.get_by_label("threshold"), page.get_by_label("side")
    canvas = page.get_by_role("img", name="The graph again.")
    for slider, key, position, numbers in [
        (threshold, "ArrowRight", (2, 0), "9 up"),
        (side, "End", (2, 1), "9 down"),
        (threshold, "Home", (0, 1), "1 down"),
    ]:
        slider.press(key)
        expect(page.locator(".numbers dd")).to_have_text(numbers)
        assert distance(canvas, still(scene, position).panels[1].image) < 0.002
        assert distance(canvas, still(scene, scene.start).panels[1].image) > 0.005
    expect(side).to_have_attribute("aria-valuetext", "down")
    expect(page.locator(".keys")).to_contain_text("x <itself>")


def test_an_explorer_fills_the_screen_and_gives_it_back(page):
    explorer, last = page.locator(".explorer"), page.locator("canvas").last
    before = last.bounding_box()["width"]
    page.get_by_role("button", name="Full screen").click()
    page.wait_for_function("document.fullscreenElement")
    page.wait_for_function(f"document.querySelector('canvas').clientWidth > {1.3 * before}")
    assert explorer.bounding_box() == {"x": 0, "y": 0, "width": 1400, "height": 900}
    expect(last).to_be_in_viewport(ratio=0.99)
    page.get_by_role("button", name="Close").click()
    page.wait_for_function("!document.fullscreenElement")
    assert last.bounding_box()["width"] == before


def test_a_formula_wraps_between_its_clauses_only_when_it_must(page):
    first, second = page.locator("math[display=block]").all()
    assert first.bounding_box()["y"] == pytest.approx(second.bounding_box()["y"], abs=5)
    page.set_viewport_size({"width": 390, "height": 800})
    assert second.bounding_box()["y"] > first.bounding_box()["y"] + 15
    assert second.evaluate("formula => formula.scrollWidth <= formula.clientWidth")


def test_on_a_phone_in_the_dark_panels_stack_and_nothing_sticks_out(page):
    page.set_viewport_size({"width": 390, "height": 800})
    page.emulate_media(color_scheme="dark")
    first, second = (canvas.bounding_box() for canvas in page.locator("canvas").all())
    assert first["width"] > 330
    assert second["y"] > first["y"] + 200
    expect(page.locator("canvas").first).to_have_css("filter", DARK_FILTER)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    page.get_by_role("link", name="Zeros & <ones>").click()
    expect(page.locator(".card")).to_have_count(2)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
