"""What the handles of every drawing do, tried on the two arrows of `dot`. A unit there is 33 wide."""

import pytest
from playwright.sync_api import expect

from tests.browser.hands import centre, pull, query_of
from tests.browser.harness import settle, visit


def handles(page):
    return page.locator("#dot-handle-a"), page.locator("#dot-handle-b")


def test_a_drag_is_one_step_of_history_and_back_undoes_it(page):
    _, b = handles(visit(page, "/embed/dot"))
    before = centre(b)
    pull(page, b, -99, 33)
    settle(page)
    assert query_of(page) == {"b1": "-1", "b2": "2"}
    expect(b).to_have_attribute("aria-valuetext", "−1 across, 2 up")
    expect(b).to_be_focused()
    page.go_back()
    settle(page)
    assert (query_of(page), centre(b)) == ({}, before)


def test_keys_move_a_handle_as_far_as_the_edge_and_it_keeps_the_focus(page):
    a, _ = handles(visit(page, "/embed/dot"))
    a.focus()
    for key in ("ArrowUp", "ArrowUp", "Shift+ArrowDown", *["Shift+ArrowRight"] * 3):
        page.keyboard.press(key)
    settle(page)
    expect(a).to_have_attribute("aria-valuetext", "5 across, 0.7 up")
    expect(a).to_be_focused()


def test_a_finger_drags_a_handle_and_not_the_page(new_page):
    page = visit(new_page(viewport={"width": 390, "height": 400}, has_touch=True), "/embed/dot")
    (x, y), devtools = centre(handles(page)[0]), page.context.new_cdp_session(page)
    for kind, up in (("touchStart", 0), ("touchMove", 30), ("touchMove", 60), ("touchMove", 140)):
        devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y - up}]})
        settle(page)
    devtools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    settle(page)
    assert (query_of(page), page.evaluate("scrollY")) == ({"a1": "4", "a2": "4"}, 0)


def test_a_late_reply_pulls_neither_handle_back(new_page):
    page, held = visit(new_page(), "/embed/dot"), []
    a, b = handles(page)
    page.route("**/embed/dot?*", lambda route: held.append(route))
    pull(page, a, -66, 99)
    pull(page, b, 66, 0)
    places = [centre(a), centre(b)]
    with page.expect_request("**/embed/dot?*"):
        held.pop().continue_()  # the reply for the first third of a's move
    expect(b).to_have_attribute("aria-valuetext", "2 across, 3 up")
    assert [centre(a), centre(b)] == places
    held.pop().continue_()
    settle(page)
    expect(b).to_have_attribute("aria-valuetext", "4 across, 3 up")
    assert [*centre(a), *centre(b)] == pytest.approx([*places[0], *places[1]], abs=0.2)


def test_of_two_handles_that_overlap_the_nearer_is_taken(page):
    a, _ = handles(visit(page, "/embed/dot?a1=2&a2=2.5"))
    pull(page, a, 0, 33)
    assert query_of(page) == {"a1": "2", "a2": "1.5"}


def test_folded_controls_follow_a_handle_and_move_it_and_reset_undoes_both(page):
    visit(page, "/tour")
    (a, _), box = handles(page), page.locator("#dot--a1")
    expect(box).to_be_hidden()
    a.press("ArrowLeft")
    page.locator("#dot .more > summary").click()
    expect(box).to_have_value("3.9")
    box.fill("-2")
    box.press("Enter")
    settle(page)
    assert "translate(114" in a.get_attribute("style")
    page.locator("#reset").click()
    settle(page)
    assert "translate(312" in a.get_attribute("style")


def test_the_folded_controls_work_without_scripts(new_page):
    page = new_page(java_script_enabled=False)
    page.goto("/embed/dot")
    page.locator(".more > summary").click()
    page.locator("#dot--a1").fill("-2")
    page.locator(".apply").click()
    expect(page.locator(".dot-total b").first).to_have_text("−1")
