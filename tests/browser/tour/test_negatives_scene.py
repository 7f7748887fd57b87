from playwright.sync_api import expect

from tests.browser.harness import visit


def test_a_step_moves_the_true_word_and_a_typed_guest_finds_its_words(page):
    visit(page, "/embed/negatives")
    earth = page.locator("#negatives-word-earth circle")
    start = earth.bounding_box()["x"]
    page.get_by_label("Step: step forward").click()
    expect(page.locator(".negatives-passage")).to_contain_text("settled in orbit")
    assert earth.bounding_box()["x"] > start + 10
    page.get_by_label("New word").fill("drums")
    expect(page.locator(".negatives-nearest").last).to_contain_text("guitar, piano")
