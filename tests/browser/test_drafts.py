import pytest
from playwright.sync_api import expect

from tests.browser.harness import settle, visit


def is_for_all_seeds(url):
    return "only=reach" in url and "draft" not in url


def nudge(page, name):
    page.locator(f'#reach [data-setting="{name}"] [type=range]').press("ArrowRight")


def hold_all_seeds(page):
    """Leave the requests for the whole result unanswered."""
    page.route(is_for_all_seeds, lambda route: None)
    return page.expect_request(lambda request: is_for_all_seeds(request.url))


@pytest.mark.parametrize(("name", "first_seeds"), [("width", 10), ("reach", 2)])
def test_the_first_seed_shows_at_once_and_the_others_replace_it(new_page, name, first_seeds):
    page = visit(new_page(), "/embed/reach?seed=8100&reach=3&passes=10")
    numbers, dots = page.locator(".reach-numbers"), page.locator("#reach .drawing circle")
    before, height = numbers.inner_text(), page.locator("#reach").bounding_box()["height"]
    with hold_all_seeds(page):
        nudge(page, name)
    expect(dots).to_have_count(first_seeds)
    expect(page.locator("#reach-numbers")).to_have_css("opacity", "0.3")
    assert numbers.inner_text() == before and page.locator("#reach").bounding_box()["height"] == height
    page.unroute_all()
    settle(page)
    assert dots.count() == page.locator("[data-awaited], [data-draft]").count() == 0
    assert (
        numbers.inner_text() == visit(new_page(), page.url).locator(".reach-numbers").inner_text() != before
    )


def test_a_move_gives_up_the_seeds_that_are_under_way(new_page):
    page, logged = visit(new_page(), "/embed/reach?seed=8200&passes=10"), []
    page.on("console", lambda message: logged.append(message.text))
    with hold_all_seeds(page):
        nudge(page, "width")
    with page.expect_event("requestfailed"), page.expect_response(lambda reply: "width=12" in reply.url):
        nudge(page, "width")
    expect(page.locator("#connection")).to_be_empty()
    assert not logged
