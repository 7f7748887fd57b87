from playwright.sync_api import expect

from tests.browser.harness import visit


def test_a_typed_probe_moves_the_same_dot_across_the_line(page):
    visit(page, "/embed/probes?probes=solid")
    row = page.locator("#probes-ratio-1")
    dot = row.locator("circle.glides").element_handle()
    assert float(dot.get_attribute("cx")) > 180
    page.fill("#probes--probes", "engine")
    page.keyboard.press("Enter")
    expect(row).to_contain_text("engine")
    assert float(dot.get_attribute("cx")) < 180
    row.hover()
    expect(page.locator("#probes-bars-1")).to_have_class("probes-row lit")
