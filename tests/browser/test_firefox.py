"""The server's main pages in Firefox, which has scroll bars that take up room."""

import pytest
from playwright.sync_api import expect

from glovelab.render.contents import PARTS
from glovelab.teaching.lecture import LECTURE
from tests.browser.hands import pull, query_of
from tests.browser.harness import drag, export_menu, final_loss, settle, visit
from tests.browser.moves import shown
from tests.server import eventually

SCROLLS = "[scrollMaxX, scrollMaxY]"
BROKEN_EQUATIONS = "math :is(mfrac, mover, msub, msup, munder):not(:has(> :nth-child(2):last-child))"


@pytest.fixture(scope="module")
def firefox_tab(firefox, server):
    tab = firefox.open(base_url=server.url)
    yield tab
    tab.close()


@pytest.fixture
def page(firefox_tab, no_faults):
    firefox_tab.set_viewport_size({"width": 1280, "height": 900})
    return firefox_tab


@pytest.mark.parametrize("path", [part.path for part in PARTS.values()])
def test_a_page_draws_its_figures_and_fits_a_desk_and_a_phone(page, path):
    visit(page, path)
    for canvas in page.locator(".plot > .canvas:visible").all():
        canvas.scroll_into_view_if_needed()
        expect(canvas.locator(".main-svg").first).to_be_visible()
    assert not page.locator(BROKEN_EQUATIONS).count()
    for width in 1280, 390:
        page.set_viewport_size({"width": width, "height": 900})
        page.wait_for_function("(width) => innerWidth === width && !scrollMaxX", arg=width)


@pytest.mark.parametrize("path", ["/tour", "/playground", "/table", "/weighting", "/walk", "/explorer"])
def test_after_a_drag_a_page_equals_a_fresh_load_of_its_address(page, path):
    before = shown(visit(page, path))
    drag(page, page.locator("[type=range]:visible").first, 0.3)
    after = shown(page)
    page.reload()
    assert before != after == shown(page)


def test_a_handle_follows_the_mouse(page):
    handle = visit(page, "/embed/dot").locator("[data-handle]").first
    pull(page, handle, -60, 0)
    settle(page)
    assert float(query_of(page)["a1"]) < 4


def test_a_typed_number_is_used(page, api):
    box = visit(page, "/playground").locator("#fit--width")
    box.press("ControlOrMeta+A")
    box.press_sequentially("16\n")
    settle(page)
    assert final_loss(page) == pytest.approx(api("fit", width=16)["at_rest"], rel=1e-3)


@pytest.mark.parametrize("name", LECTURE)
def test_a_slide_has_no_scroll_bar(page, name):
    page.set_viewport_size({"width": 1280, "height": 620})
    visit(page, f"/present?slides={name}").evaluate("document.fonts.ready.then(() => {})")
    assert page.evaluate(SCROLLS) == [0, 0]


@pytest.mark.parametrize("name", ["clusters", "map"], ids=["drawing", "chart"])
@pytest.mark.parametrize(("kind", "mark"), [("SVG", b"</svg>"), ("PNG", b"IEND")])
def test_a_picture_is_saved(page, firefox_downloads, name, kind, mark):
    earlier = set(firefox_downloads.iterdir())
    menu = export_menu(visit(page, f"/embed/{name}"))
    menu.get_by_role("button", name=f"Save the figure as {kind}").first.click()

    def is_saved():
        files = set(firefox_downloads.glob(f"*.{kind.lower()}")) - earlier
        return any(mark in file.read_bytes() for file in files)

    eventually(is_saved)
