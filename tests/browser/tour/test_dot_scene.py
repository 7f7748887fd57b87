import re

import pytest
from playwright.sync_api import expect

from tests.browser.hands import pull
from tests.browser.harness import settle, visit


def shapes(page):
    paths = page.locator(".dot-plane path[data-part]").evaluate_all("ps => ps.map(p => p.getAttribute('d'))")
    return [float(number) for number in re.findall(r"-?[\d.]+", " ".join(paths))]


def test_the_projection_follows_the_hand_before_the_reply_and_agrees_with_it(new_page):
    page, held = visit(new_page(), "/embed/dot"), []
    page.route("**/embed/dot?*", lambda route: held.append(route))
    pull(page, page.locator("#dot-handle-b"), -165, 132)
    expect(page.locator("#dot-projection")).to_have_class(re.compile("dot-negative"))
    expect(page.locator(".dot-total b").first).to_have_text("11")
    drawn_at_once = shapes(page)
    page.unroute_all()
    settle(page)
    expect(page.locator(".dot-total b").first).to_have_text("−13")
    assert shapes(page) == pytest.approx(drawn_at_once, abs=0.2)
