from playwright.sync_api import expect

from tests.browser.harness import visit


def test_a_guess_fills_the_gaps_and_the_next_word_is_hidden_again(page):
    visit(page, "/embed/cloze")
    page.get_by_role("link", name="guitar").click()
    expect(page.locator(".cloze-blank")).to_have_text(["piano"] * 3)
    page.get_by_role("link", name="Next word").click()
    expect(page.locator(".cloze-blank")).to_have_text(["?"] * 3)
    expect(page.get_by_role("link", name="blood")).to_be_visible()
