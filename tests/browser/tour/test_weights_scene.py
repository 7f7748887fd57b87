import re

import pytest
from playwright.sync_api import expect

from tests.browser.hands import pull
from tests.browser.harness import settle, visit

TENFOLD = 72
"""The width of a factor of ten, in the drawing's units."""


def shapes(page):
    drawn = page.locator(".weighting-curve > :is(path, circle)").evaluate_all(
        "all => all.map(each => each.getAttribute('d') ?? each.getAttribute('cy'))"
    )
    return [float(number) for number in re.findall(r"[\d.]+", " ".join(drawn))]


def test_the_curve_follows_the_knee_before_the_reply_and_agrees_with_it(new_page):
    page, held = visit(new_page(), "/embed/weights?alpha=0.5"), []
    at_first, bars = shapes(page), page.locator("#weights-share_of_weight-rare")
    narrow = float(bars.get_attribute("width"))
    page.route("**/embed/weights?*", lambda route: held.append(route))
    pull(page, page.locator("#weights-handle-knee"), -TENFOLD, 0)
    expect(page.locator(".weighting-curve .cap")).to_have_text("10")
    drawn_at_once = shapes(page)
    assert drawn_at_once != at_first and float(bars.get_attribute("width")) == narrow
    page.unroute_all()
    settle(page)
    expect(page.locator("#weights--cap")).to_have_value("10")
    assert shapes(page) == pytest.approx(drawn_at_once, abs=0.2)
    assert float(bars.get_attribute("width")) > narrow
