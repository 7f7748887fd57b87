import re

import pytest
from playwright.sync_api import expect

from tests.browser.hands import centre, pull, query_of
from tests.browser.harness import settle, visit


def test_drags_after_a_run_go_on_from_where_the_arrows_are_even_before_a_reply(new_page):
    page, held = visit(new_page(), "/embed/descent?epoch=20"), []
    handles = page.locator(".handle").all()
    page.route("**/embed/descent?*", lambda route: held.append(route))
    pull(page, handles[0], 0, 40)
    pull(page, handles[4], 0, 40)
    places = [at for handle in handles for at in centre(handle)]
    page.unroute_all()
    settle(page)
    assert "epoch" not in query_of(page)
    expect(page.locator("#descent--epoch")).to_have_value("0")
    assert [at for handle in handles for at in centre(handle)] == pytest.approx(places, abs=0.5)


def test_a_hand_on_an_arrow_pauses_the_run(page):
    visit(page, "/embed/descent").locator("[data-play]").click()
    expect(page.locator("[data-play]")).to_have_text("Pause")
    page.locator("#descent-handle-sun").press("ArrowUp")
    assert page.locator("[data-play]").inner_text() == "Play"


def test_a_word_lights_its_pairs_and_they_stay_lit_through_a_reply(page):
    star, lit = (
        visit(page, "/embed/descent").locator("#descent-handle-star"),
        page.locator(".descent-pair.lit"),
    )
    star.locator(".tip").hover()
    expect(lit).to_have_text([re.compile("star")] * 4)
    pull(page, star, 0, -30)
    settle(page)
    expect(lit).to_have_count(4)
    page.locator(".descent-pair").first.hover()
    expect(lit).to_have_text([re.compile("planet · sun")])
    page.mouse.move(0, 0)
    expect(page.locator(".lit")).to_have_count(0)


def test_on_a_phone_the_controls_stay_in_view_and_cover_neither_the_arrows_nor_the_focus(page):
    page.set_viewport_size({"width": 390, "height": 700})
    visit(page, "/embed/descent")

    def is_clear(selector):
        box, controls = page.locator(selector).bounding_box(), page.locator(".controls").bounding_box()
        return box["y"] + box["height"] <= controls["y"] <= 700.5 - controls["height"]

    assert is_clear(".descent-arrows")
    page.locator("#descent-handle-football").press("Tab")
    assert is_clear(".run a:focus")
