"""The first screen: what it holds, how it plays, and how a word is picked."""

from itertools import combinations

import pytest
from playwright.sync_api import expect

from tests.browser.harness import settle, visit

BOXES = "all => all.map((each) => each.getBoundingClientRect().toJSON())"
PLACES = "all => all.map((word) => word.style.getPropertyValue('--wide'))"
LETTERS = """all => all.map((text) => {
  const { x, y, width, height } = text.getBoundingClientRect();
  const size = parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a;
  return { word: text.textContent, x: x + width / 2, y: y + height / 2, width, size };
})"""


def places(page):
    return page.locator(".clusters-word").evaluate_all(PLACES)


@pytest.mark.parametrize("width", [1280, 390])
def test_the_first_screen_holds_the_title_the_words_and_three_sliders(page, width):
    page.set_viewport_size({"width": width, "height": 800})
    visit(page, "/tour")
    sliders = "#clusters .controls > .is-slider"
    expect(page.locator(f"{sliders} label")).to_have_text(
        ["Reach (window size)", "Cap (x_max)", "Width (dimensions)"]
    )
    boxes = page.locator(f"h1, #scene-1, .clusters-word, {sliders}").evaluate_all(BOXES)
    assert len(boxes) == 2 + 72 + 3
    for box in boxes:
        assert 0 <= box["left"] < box["right"] <= width
        assert 49 <= box["top"] < box["bottom"] <= 800


def test_no_word_covers_another_or_leaves_the_map(page):
    for query in (
        "",
        "width=2&guest=telecommunications",
        "reach=1&word=law",
        "width=3&reach=2&passes=1",
    ):
        visit(page, f"/embed/clusters?{query}")
        page.evaluate("document.fonts.ready")
        for width in (1280, 390):
            page.set_viewport_size({"width": width, "height": 800})
            sheet = page.locator(".clusters svg").bounding_box()
            words = page.locator(".clusters-word text").evaluate_all(LETTERS)
            assert len(words) >= 72
            for word in words:
                assert word["size"] >= 12
                assert abs(word["x"] - sheet["x"] - sheet["width"] / 2) < (sheet["width"] - word["width"]) / 2
                assert (
                    abs(word["y"] - sheet["y"] - sheet["height"] / 2) < (sheet["height"] - word["size"]) / 2
                )
            for a, b in combinations(words, 2):
                beside = abs(a["x"] - b["x"]) > (a["width"] + b["width"]) / 2
                assert beside or abs(a["y"] - b["y"]) > 1.1 * a["size"], (query, width, a, b)


def test_a_word_is_picked_by_pointer_and_by_keys(page):
    visit(page, "/embed/clusters")
    expect(page.locator(".playing")).to_have_count(0)
    page.get_by_role("button", name="piano").click()
    expect(page.locator(".clusters-note")).to_contain_text("Nearest to piano:")
    expect(page.locator(".clusters-word.near.topic-3")).to_have_count(5)
    assert page.locator(".clusters-lines .on-wide").get_attribute("d").count("L") == 5
    page.keyboard.press("ArrowRight")
    other = page.locator(".clusters-word:focus").text_content()
    assert other != "piano"
    page.keyboard.press("Enter")
    expect(page.locator(".clusters-note")).to_contain_text(f"Nearest to {other}:")
    page.keyboard.press("Enter")
    expect(page.locator(".clusters-word.picked")).to_have_count(0)


def test_the_words_sort_themselves_until_a_slider_moves_and_again_on_replay(page, new_page):
    trained = places(visit(page, "/embed/clusters?reach=9"))
    moving = new_page(reduced_motion="no-preference")
    moving.clock.install(time=0)
    moving.clock.pause_at(1)
    moving.goto("/embed/clusters")
    progress = moving.locator(".playing .clusters-progress")
    expect(progress).to_have_text("Random start")
    moving.clock.run_for(1000)
    expect(progress).to_contain_text("Training: update")

    moving.get_by_role("slider", name="Reach").press("ArrowLeft")
    expect(progress).to_have_count(0)
    moving.clock.resume()
    settle(moving)
    moving.clock.run_for(1000)
    assert places(moving) == trained

    moving.get_by_role("button", name="Replay").click()
    expect(progress).to_be_visible()
    assert places(moving) != trained
    moving.clock.run_for(10_000)
    expect(progress).to_have_count(0)
    assert places(moving) == trained
