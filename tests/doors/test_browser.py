"""The report in Chromium."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import sync_playwright

import bot

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
STUDENTS = Path(__file__).parents[2] / "examples/students.csv"
PHONE, DESKTOP = 360, 1280

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not installed")


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    random = np.random.default_rng(0)
    names = np.array([f"{i}_{'long' * 15}" for i in range(15)])
    actual = random.integers(15, size=900)
    answers = {
        "en": bot.ask("dropout by=programme", STUDENTS),
        "id": bot.ask("dropout by=programme require=recall:80% lang=id", STUDENTS),
        "guessing": bot.ask("lang=id metric=mcc 50 50 50 51"),  # its intervals are the longest
        "classes": bot.ask(actual=names[actual], predicted=names[(actual + (random.random(900) < 0.3)) % 15]),
    }
    folder = tmp_path_factory.mktemp("reports")
    for name, answer in answers.items():
        answer.save_report(folder / f"{name}.html")
    return folder


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture
def visit(browser, reports):
    """A page, which by the end must have logged nothing and asked for nothing but itself."""
    pages, complaints, requests = [], [], []

    def open_page(name, width=DESKTOP, *, scripts=True):
        page = browser.new_page(viewport={"width": width, "height": 800}, java_script_enabled=scripts)
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(error.message))
        page.on("request", lambda request: requests.append(request.url))
        page.goto((reports / f"{name}.html").as_uri())
        pages.append(page)
        return page

    yield open_page
    assert complaints == []
    assert requests == [page.url for page in pages]
    for page in pages:
        page.close()


@pytest.mark.parametrize("name", ["id", "guessing", "classes"])
def test_nothing_sticks_out_of_a_phone_or_a_desktop(visit, name):
    page = visit(name)
    for width in (PHONE, DESKTOP):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") == width


def test_the_keyboard_moves_the_cut_and_the_matrix_follows(visit):
    page = visit("en")
    cells, cut = page.locator("#slider td"), page.locator("#cut")
    at_first = cells.all_inner_texts()
    assert at_first == page.locator("#results .matrix").first.locator("td").all_inner_texts()
    for _ in range(20):
        if page.evaluate("document.activeElement.id") != "cut":
            page.keyboard.press("Tab")
    page.keyboard.press("Home")
    assert cells.all_inner_texts() == ["284 caught (TP)", "0 missed (FN)", "1,216 false alarms (FP)", "0 cleared (TN)"]
    assert page.locator("#slider .tiles b").first.inner_text() == "100%"
    assert "284 caught" in cut.get_attribute("aria-valuetext")
    page.keyboard.press("ArrowRight")
    assert cells.last.inner_text() != "0 cleared (TN)"
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Enter")
    assert cells.all_inner_texts() == at_first
    assert not page.locator("#some-cuts").is_visible()


def test_without_scripts_a_table_of_cuts_stands_in_for_the_slider(visit):
    page = visit("id", PHONE, scripts=False)
    assert not page.locator("#cut").is_visible()
    assert page.locator("#some-cuts tbody tr:visible").count() >= 9
    assert page.locator("figure:visible").count() >= 4


@pytest.mark.parametrize("name", ["en", "classes"])
def test_it_prints_whole_on_a4(visit, name):
    page = visit(name, width=672)  # A4 less the margins
    page.emulate_media(media="print")
    assert page.evaluate("document.documentElement.scrollWidth") == 672
    assert not page.locator("#cut").is_visible()
    assert page.locator("#some-cuts").is_visible() == (name == "en")
    assert 2 <= page.pdf(format="A4").count(b"/Type /Page\n") <= 8
