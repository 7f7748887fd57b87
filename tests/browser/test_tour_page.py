"""The tour as a page: its weight, its address and its contents."""

import re

from playwright.sync_api import expect

from glovelab.render.contents import SCENES
from tests.browser.harness import settle, visit

MAX_BYTES = 600_000
SENT = """() => ["navigation", "resource"].flatMap((kind) => performance.getEntriesByType(kind))
  .map((each) => [each.name, each.transferSize])"""


def test_the_whole_tour_is_light_and_asks_for_no_plotly(new_page):
    page = visit(new_page(viewport={"width": 1280, "height": 12_000}), "/")
    page.wait_for_load_state("networkidle")
    sent = page.evaluate(SENT)
    assert any(".woff2" in name for name, _ in sent) and all(size for _, size in sent)
    assert not page.locator(".plot").count() and not any("plotly" in name for name, _ in sent)
    assert sum(size for _, size in sent) < MAX_BYTES


def test_every_scene_shows_without_scripts(new_page):
    page = new_page(java_script_enabled=False)
    page.goto("/")
    for name in SCENES:
        assert page.locator(f"#{name} svg:visible").count(), name


def test_a_move_at_the_root_reloads_to_the_tour_and_reset_keeps_the_shared_settings(page):
    visit(page, "/?utm_source=mail")
    expect(page.locator("#reset")).to_be_hidden()
    page.locator("#dot .handle").first.press("ArrowLeft")
    expect(page).to_have_url(re.compile(r"/tour\?utm_source=mail&dot\."))
    visit(page, f"{page.url}&reach=3")
    page.get_by_role("link", name="Reset the scenes").click()
    expect(page).to_have_url(re.compile(r"/tour\?reach=3$"))
    expect(page.locator("#reset")).to_be_hidden()


def test_an_anchor_of_the_playground_at_the_root_opens_the_playground(page):
    page.goto("/#corpus", wait_until="commit")
    expect(page).to_have_url(re.compile(r"/playground#corpus$"))
    settle(page)
    expect(page.locator("#corpus")).to_be_in_viewport()


def test_the_contents_list_the_scenes(page):
    visit(page, "/").get_by_role("button", name="Contents").click()
    links = page.locator("#contents .sections a")
    expect(links).to_have_count(len(SCENES) + 1)
    links.nth(SCENES.index("dot")).click()
    expect(page.locator("#dot")).to_be_in_viewport()
    expect(page.locator("#contents")).to_be_hidden()
