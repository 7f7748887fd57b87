"""A published folder, served under a path by a plain file server."""

import subprocess
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest
from playwright.sync_api import expect

from glovelab.render.contents import SCENE_HEADINGS
from tests.browser.harness import export_menu, settle, violations, visit
from tests.browser.test_every_page import WCAG


class QuietFiles(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    top = tmp_path_factory.mktemp("host")
    subprocess.run([sys.executable, "-m", "glovelab", "publish", top / "course" / "glove"], check=True)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietFiles, directory=top)) as files:
        Thread(target=files.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{files.server_port}/course/glove/"
        files.shutdown()


@pytest.fixture
def reader(pages, host, no_faults):
    """A page on which any request that fails, or leaves the folder, fails the test."""
    page, strays = pages.open(base_url=host), []
    page.on(
        "response", lambda reply: (reply.status < 400 and reply.url.startswith(host)) or strays.append(reply)
    )
    yield page
    page.close()
    assert not strays


@pytest.mark.parametrize(
    ("file", "width", "theme"),
    [
        ("", 390, "dark"),
        ("table.html", 1280, "light"),
        ("explorer.html", 390, "dark"),
        ("lab.html", 390, "light"),
        ("present/weights.html", 1280, "dark"),
    ],
)
def test_a_page_is_accessible_and_fits(reader, file, width, theme):
    reader.set_viewport_size({"width": width, "height": 900})
    reader.emulate_media(color_scheme=theme)
    visit(reader, f"./{file}")
    assert reader.evaluate("document.documentElement.scrollWidth") <= width
    assert not violations(reader, runOnly=WCAG)


def test_plotly_draws_and_a_figure_can_be_saved_with_its_settings(reader):
    visit(reader, "embed/nearby.html")
    expect(reader.locator(".canvas .main-svg").first).to_be_visible()
    assert reader.locator(".pickable").count() == 0
    with reader.expect_download() as saved:
        export_menu(reader).get_by_role("button", name="Save the figure as SVG").first.click()
    assert "Word: spring" in Path(saved.value.path()).read_text("utf-8")


@pytest.mark.parametrize(
    ("file", "grip"),
    [
        ("dot", ".handle"),
        ("rotation", ".dial-knob"),
        ("table", ".table-grip"),
        ("clusters", ".clusters-word"),
    ],
)
def test_a_drawing_does_not_move_away_from_its_numbers(reader, host, file, grip):
    target = visit(reader, f"embed/{file}.html").locator(f"{grip}:visible").first
    box = target.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    reader.mouse.click(x, y)
    reader.mouse.down()
    reader.mouse.move(x + 60, y + 40, steps=3)
    reader.mouse.up()
    reader.keyboard.press("ArrowRight")
    settle(reader)
    assert target.bounding_box() == box
    assert reader.url == f"{host}embed/{file}.html"


def test_what_needs_no_engine_still_works(reader):
    visit(reader, "./")
    reader.get_by_role("button", name="Replay").click()
    expect(reader.locator(".clusters-progress")).to_contain_text("Training: update")
    row = reader.locator('.product [data-names="row"]').first
    before = row.text_content()
    reader.locator(".product-matrix").last.hover(position={"x": 3, "y": 3})
    assert row.text_content() != before


def test_a_glossary_card_leads_to_its_page(reader, host):
    visit(reader, "embed/context.html").locator("a.term", has_text="PCA").click()
    reader.locator(".term-card .deeper a").click()
    assert reader.url == f"{host}edges.html#maps"


def test_the_arrow_keys_step_through_the_lecture(reader, host):
    visit(reader, "teach.html").get_by_role("link", name="Present the tour").click()
    for name, heading in list(SCENE_HEADINGS.items())[:3]:
        reader.wait_for_url(f"{host}present/{name}.html")
        settle(reader)
        expect(reader.locator("h1")).to_have_text(heading)
        reader.keyboard.press("ArrowRight")


def test_the_embed_code_has_the_whole_address(reader, host):
    reader.context.grant_permissions(["clipboard-read", "clipboard-write"])
    export_menu(visit(reader, "./").locator("#dot")).get_by_role("button", name="Copy embed code").click()
    expect(reader.locator("#announcer")).to_have_text("Copied")
    assert f'<iframe src="{host}embed/dot.html" ' in reader.evaluate("navigator.clipboard.readText()")
