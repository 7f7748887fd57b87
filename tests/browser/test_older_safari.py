"""The pages work in Chromium without the features that Safari 16.0 lacks, by MDN's compatibility data."""

import re

import pytest
from playwright.sync_api import expect

from glovelab.resources import STATIC
from tests.browser.harness import readout, settle, visit

MISSING_SCRIPT = {
    "URLSearchParams.prototype": "size",
    "URL": "canParse parse",
    "HTMLElement.prototype": "popover showPopover hidePopover togglePopover",
    "Element.prototype": "checkVisibility moveBefore setHTMLUnsafe getHTML",
    "Document": "parseHTMLUnsafe",
    "Document.prototype": "startViewTransition moveBefore adoptedStyleSheets",
    "AbortSignal": "any",
    "Response": "json",
    "Array": "fromAsync",
    "Object": "groupBy",
    "Map": "groupBy",
    "Promise": "withResolvers try",
    "RegExp": "escape",
    "String.prototype": "isWellFormed toWellFormed",
    "Set.prototype": "union intersection difference symmetricDifference isSubsetOf isSupersetOf",
    "Iterator.prototype": "map filter take drop flatMap reduce toArray forEach some every find",
    "window": "requestIdleCallback OffscreenCanvas CompressionStream scheduler",
}
MISSING_SYNTAX = {
    "js": r"\(\?<[=!]|\bstatic\s*\{|\bwith\s*\{\s*type|:popover-open",
    "css": r"\(scripting|color-mix\(|light-dark\(|\(from |@scope|@starting-style|@property|&|:user-\w*valid"
    r"|:dir\(|:open\b|\d\s*r?lh\b|\((width|height) *[<>]"
    r"|(?<!-webkit-)user-select(?![^}]*-webkit-user-select)|content-visibility|anchor-name",
}
"""What a page cannot do without. `text-wrap` and `field-sizing` only refine it, and are allowed."""


@pytest.mark.parametrize("kind", MISSING_SYNTAX)
def test_no_file_is_written_in_newer_syntax(kind):
    files = list((STATIC / kind).rglob(f"*.{kind}"))
    found = [
        (path.name, match[0])
        for path in files
        for match in re.finditer(MISSING_SYNTAX[kind], path.read_text(encoding="utf-8"))
    ]
    assert files and not found


@pytest.fixture
def older_page(new_page):
    def without_popover(route):
        reply = route.fetch()
        text = re.sub(r' popover(target="\w+")?(?=[ >])', "", reply.text())
        route.fulfill(response=reply, body=text.replace(":popover-open", ":unknown"))

    page = new_page(viewport={"width": 390, "height": 800})
    removals = [
        f"delete {owner}.{name};" for owner, names in MISSING_SCRIPT.items() for name in names.split()
    ]
    page.add_init_script("".join(removals))
    page.route(re.compile(r"/(weighting|table|.*\.css)$"), without_popover)
    return page


def test_a_setting_reaches_the_address_and_the_contents_open(older_page):
    page = visit(older_page, "/weighting")
    page.locator("#weighting--cap").fill("7.5")
    expect(readout(page, "Capped pairs")).to_contain_text("10")
    assert page.url.endswith("/weighting?cap=7.5")
    assert not page.get_by_role("button", name="Apply").is_visible()
    page.get_by_role("link", name="alpha 0", exact=True).click()
    settle(page)

    contents = page.get_by_role("navigation", name="Contents")
    assert not contents.is_visible()
    page.get_by_role("button", name="Contents").click()
    contents.locator(".sections a").first.click()
    assert not contents.is_visible()
