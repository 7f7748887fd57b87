from playwright.sync_api import expect

from tests.browser.harness import visit


def test_on_a_phone_a_sentence_and_its_point_light_each_other(new_page):
    page = new_page(viewport={"width": 390, "height": 800}, has_touch=True)
    visit(page, "/embed/context")
    page.get_by_text("We fished").tap()
    expect(page.locator(".glides.lit")).to_have_id("context-use-7")
    page.locator("#context-use-12").tap()
    expect(page.locator("li.lit")).to_have_text("She swam to the opposite bank.")
    page.get_by_role("slider").press("Home")
    expect(page.get_by_text("All 12 start at the same point.")).to_be_visible()
