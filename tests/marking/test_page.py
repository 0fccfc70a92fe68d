"""The marking page in Chromium, by keyboard: from `optcourse mark`, and from a share."""

import re
import subprocess
from contextlib import contextmanager

import pytest
from browser import CHROMIUM, NO_CHROMIUM, PATIENCE
from coursework import command
from essays import graded_class, in_formgrader, recorded, standing
from playwright.sync_api import expect, sync_playwright

from course_utils.marking import shares

pytestmark = pytest.mark.skipif(not CHROMIUM, reason=NO_CHROMIUM)


@pytest.fixture(scope="module")
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"])
        yield browser
        browser.close()


@pytest.fixture
def page(chromium):
    page, errors = chromium.new_page(viewport={"width": 1366, "height": 700}), []
    page.set_default_timeout(PATIENCE * 1000)
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    assert not errors
    page.close()


@contextmanager
def serving(root):
    line = command("optcourse", "mark", "--no-browser", "--marker", "Aa A")
    with subprocess.Popen(line, cwd=root, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\S+", server.stdout.readline())[0]
        finally:
            server.kill()


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    page.wait_for_selector("body[aria-busy=false]")


def name(page):
    press(page, "n")
    shown = page.inner_text("#who").split()[0]
    press(page, "n")
    return shown


def test_a_question_is_marked_by_keyboard_and_outlives_the_server(tmp_path, page):
    course = graded_class(tmp_path)
    with serving(tmp_path) as address:
        root = address.partition("#")[0]
        assert page.request.post(f"{root}api/overview", data="{}").status == 403
        assert page.request.get(f"{root}launch/wrong").status == 403
        page.goto(address)
        press(page)
        press(page, "Enter")
        assert "Tick what applies" in page.inner_text("#alert")
        first = name(page)
        assert first not in page.inner_text("body") and "token" not in page.url
        assert page.evaluate("document.documentElement.scrollHeight") == 700

        # Typed without waiting for the page.
        press(page, "1", "Shift+Digit2", "Enter", "a", "c", *"Say 2 more", "Enter")
        assert recorded(course, first) == (1.25, False, None)
        press(page, "ArrowLeft")
        second = name(page)
        assert recorded(course, second) == (2, False, "Say 2 more")

        page.reload()
        press(page)
        press(page, "u")
        assert recorded(course, second) == (None, True, None)
        in_formgrader(course, second, 0.5, "Be brief.")
        press(page, "1", "Enter")
        assert "Formgrader gave 0.5 points" in page.inner_text("#alert")
        press(page, "Escape", "Enter")
        assert recorded(course, second)[0] == 0.5

        third = name(page)
        press(page, "e")
        page.click("#add")
        page.locator("#rows input").last.fill("-1")
        page.locator("#rows textarea").last.fill("Too long.")
        page.click("#editor .main")
        expect(page.locator("#editor")).to_be_hidden(timeout=PATIENCE * 1000)
        press(page, "4", "+")  # From 0, although the ticks add up to less.
        assert page.inner_text("#score") == "0.25 / 2"
        press(page, "0", "+", "c")
        press(page, "ArrowDown", "Enter")
        assert recorded(course, third) == (0.25, False, "Be brief.")

        press(page, "e")
        page.locator("#rows input").first.fill("1.5")
        press(page, "Enter")
        assert recorded(course, first)[0] == 1.75
        assert page.inner_text("#sum") == "adds up to 2.5, not 2"
        press(page, "u")
        assert recorded(course, first)[0] == 1.25

        light = page.evaluate("getComputedStyle(document.body).backgroundColor")
        page.emulate_media(color_scheme="dark")
        assert page.evaluate("getComputedStyle(document.body).backgroundColor") != light

    press(page, "r", "Enter")
    assert "not saved" in page.inner_text("#alert")
    assert "3 of 5" in page.inner_text("#left")
    assert recorded(course, first)[0] == 1.25


def test_an_assistant_marks_a_file_and_hands_it_back(tmp_path, page):
    course = graded_class(tmp_path)
    shares.lend([course], "Bb B", tmp_path / "share.html")
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    page.goto((tmp_path / "share.html").as_uri())
    press(page)
    press(page, "0", "Enter", "u", "1", "Enter", "r", "Enter")
    page.reload()
    press(page)
    press(page, "1", "Enter", "1", "Enter")
    expect(page.locator("#answer")).to_contain_text("Enter goes on to Question B")

    press(page, "Enter")
    seen = ""
    for _ in range(3):
        seen += page.inner_html("#answer")
        press(page, "s")
        seen += page.inner_text("#answer")
        press(page, "s", "1", "Enter")
    assert '<img src="data:image/png' in seen and "![](attachment:" in seen
    assert page.evaluate("window.ran") is None
    assert all(url.startswith(("file:", "data:")) for url in fetched)

    with page.expect_download() as download:
        page.click("#hand-back")
    assert shares.merge([course], download.value.path()) == "Took 7 marks by Bb B."
    assert standing(course, "aaa").total == 4
