from playwright.sync_api import expect

from tests.browser.hands import pull
from tests.browser.harness import visit


def test_dragging_the_window_fills_the_matrix(page):
    visit(page, "/embed/counts")
    pull(page, page.get_by_role("slider", name="Position of the window"), 6 * 44, 0)
    expect(page.locator("#counts-earth-sun")).to_have_text("0.5")


def test_pointing_names_a_cell_as_the_server_does_in_either_order(page):
    visit(page, "/embed/counts?stage=alphabetical")
    readout = page.locator(".counts-cell")
    for (row, column), words in (((0, 1), ("album", "band")), ((0, 2), ("bread", "butter"))):
        box = page.locator(".counts-matrix .heat-map rect").bounding_box()
        cell = box["width"] / 72
        page.mouse.move(box["x"] + (column + 0.5) * cell, box["y"] + (row + 0.5) * cell)
        count = page.request.get("/api/counts?row={}&column={}".format(*words)).json()["count"]
        expect(readout).to_have_text("Row {}, column {}: {:.3g}".format(*words, count))
        page.mouse.down()
        page.mouse.up()
        page.get_by_role("link", name="Sort by group").click()
        expect(page.locator("#counts-labels-grouped")).to_be_visible()
    expect(page.get_by_label("Column", exact=True)).to_have_value("butter")
