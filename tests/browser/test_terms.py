"""A term's entry opens in a card beside it."""

from playwright.sync_api import expect

from tests.browser.harness import violations, visit


def test_a_card_opens_on_a_phone_and_gives_the_focus_back(page):
    page.set_viewport_size({"width": 390, "height": 800})
    term = visit(page, "/playground").locator("a.term").first
    card = page.get_by_role("dialog", name="word vector")
    term.press("Enter")
    expect(card).to_be_focused()
    expect(card).to_contain_text("The list of numbers")
    box = card.bounding_box()
    assert 0 <= box["x"] < box["x"] + box["width"] <= 390 and page.url.endswith("/playground")
    assert not violations(page, runOnly=["wcag2a", "wcag2aa"])
    page.keyboard.press("Escape")
    expect(card).to_have_count(0)
    expect(term).to_be_focused()

    term.press("Enter")
    card.get_by_role("button", name="Close").press("Tab")
    expect(card).to_have_count(0)
    expect(page.locator(".lede").get_by_role("link", name="the tour")).to_be_focused()

    term.click()
    expect(card).to_be_visible()
    page.locator("h1").click()
    expect(card).to_have_count(0)


def test_a_term_is_a_plain_link_when_its_entry_cannot_be_fetched(new_page):
    page = visit(new_page(), "/playground")
    page.route("**/glossary", lambda route: route.abort(), times=1)
    page.locator("a.term").first.click()
    expect(page.locator("#word-vector:target")).to_be_visible()
