from playwright.sync_api import expect

from tests.browser.harness import visit


def test_clicking_a_word_lays_the_arrow_down_there(page):
    visit(page, "/embed/directions")
    page.locator(".drawing a", has_text="italy").click()
    expect(page.locator(".directions-sum")).to_contain_text("italy ≈ milan Wrong: it should be rome.")
    expect(page.get_by_label("Copy it to")).to_have_value("italy")
    page.get_by_role("link", name="Plurals").click()
    expect(page.locator(".directions-sum")).to_have_text("dogs − dog + mouse ≈ mice")
