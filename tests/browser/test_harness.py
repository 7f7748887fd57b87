"""The checks that other browser tests rely on can fail, and the shared tab forgets each test."""

import pytest

from tests.browser.harness import violations


def test_axe_finds_text_that_is_too_faint(page):
    page.set_content('<p style="color: #ccc">faint</p><p>clear</p>')
    found = violations(page, runOnly=["wcag2aa"])
    assert list(found) == ["color-contrast"]
    (element,) = found["color-contrast"]
    assert "faint" in element


def test_console_errors_and_missing_files_are_faults(page, pages):
    page.goto("/static/missing.js")
    with page.expect_console_message(lambda message: message.text == "broken"):
        page.evaluate("console.error('broken')")
    assert [fault.split()[0] for fault in pages.faults] == ["404", "broken"]
    pages.faults.clear()


@pytest.mark.parametrize("turn", ["first", "second"])
def test_the_shared_tab_keeps_nothing(page, turn):
    page.goto("/teach")
    state = """[innerWidth, matchMedia("(prefers-color-scheme: dark)").matches, history.length,
                localStorage.length, document.cookie]"""
    assert page.evaluate(state) == [1280, False, 2, 0, ""]
    page.evaluate("localStorage.a = 'b'; document.cookie = 'a=b'; history.pushState(0, '', '#a')")
    page.set_viewport_size({"width": 390, "height": 800})
    page.emulate_media(color_scheme="dark")
