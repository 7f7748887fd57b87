from playwright.sync_api import expect

from tests.browser.harness import visit

PLACES = "words => new Set(words.map((word) => new DOMMatrix(word.style.transform).e)).size"


def test_removing_the_direction_moves_the_same_words_to_the_middle(page):
    visit(page, "/embed/weat")
    words = page.locator(".weat-words g.glides")
    first = words.first.element_handle()
    assert words.evaluate_all(PLACES) > 10
    page.get_by_role("link", name="Remove the direction").click()
    expect(page.locator(".weat-side")).to_contain_text("Nearest neighbours of housekeeper")
    assert words.evaluate_all(PLACES) == 1 and first.evaluate("word => word.isConnected")
