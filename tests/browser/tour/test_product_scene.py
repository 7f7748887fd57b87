import pytest
from playwright.sync_api import expect

from glovelab.datasets.word_groups import WORDS
from tests.browser.harness import settle, visit


def middle_of(page, word, context):
    box = page.locator(".is-x").bounding_box()
    row, column = ((WORDS.index(each) + 0.5) / 72 for each in (word, context))
    return box["x"] + column * box["width"], box["y"] + row * box["height"]


def test_pointing_lights_a_cell_and_a_click_or_a_key_chooses_it(page, api):
    visit(page, "/embed/product")
    names, terms = page.locator(".product-sum [data-names]"), page.locator(".product-terms b")
    x, y = middle_of(page, "moon", "earth")
    page.mouse.move(x, y)
    expect(names).to_have_text(["moon", "earth"])
    cell = api("product", word="moon", context="earth")
    expected = [cell[name] for name in ("dot", "word_bias", "context_bias", "prediction", "log_count")]
    shown = [float(text.replace("−", "-")) for text in terms.all_inner_texts()]
    assert shown == pytest.approx(expected, abs=0.006)
    row = page.locator(".is-w .product-row").bounding_box()
    assert row["y"] < y < row["y"] + row["height"]
    assert "moon" not in page.url

    page.mouse.click(x, y)
    page.keyboard.press("ArrowUp")
    page.keyboard.press("ArrowRight")
    settle(page)
    expect(names).to_have_text(["sun", "planet"])
    expect(page.get_by_label("Row word")).to_have_value("sun")
    page.mouse.move(*middle_of(page, "cheese", "senate"))
    expect(terms.last).to_have_text("not fitted")
    page.mouse.move(0, 0)
    expect(names).to_have_text(["sun", "planet"])


def test_a_tap_chooses_a_cell_on_a_phone(new_page):
    page = visit(new_page(viewport={"width": 390, "height": 800}, has_touch=True), "/embed/product")
    page.touchscreen.tap(*middle_of(page, "law", "rice"))
    expect(page.get_by_label("Column word")).to_have_value("rice")
    expect(page.locator(".product-sum [data-names]")).to_have_text(["law", "rice"])
