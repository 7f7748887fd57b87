"""Each live widget of a published site shows the server's numbers, in Chromium and in Firefox.

The browser has only a file host. The server's pages come from the app in this process, which has no port.
"""

import re
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest

from glovelab.web.static_site import SERVER_WIDGETS
from glovelab.widgets import widgets
from tests.browser.harness import drag, settle, visit
from tests.browser.published import PATH, FileHost, engine_reaches, published_under
from tests.browser.three_settings import THREE_SETTINGS

SHOWN = r"""(html) => {
  const root = html ? new DOMParser().parseFromString(html, "text/html") : document;
  const result = root.querySelector(".widget .result").cloneNode(true);
  result.querySelectorAll(".tools, [data-keep], .canvas > *").forEach((each) => each.remove());
  const placing = /^(d|points|transform|style|width|height|c?[xy][12]?|r|.*opacity|data-figure)$/;
  const marks = [...result.querySelectorAll("svg :not([data-handle], .table-grip), [data-figure]")];
  const names = (mark) => mark.getAttributeNames().filter((name) => placing.test(name)).sort();
  return [result.textContent, marks.map((mark) => names(mark).map((name) => mark.getAttribute(name))).join()];
}"""
NUMBER = re.compile(r"-?\d*\.?\d+(?:e-?\d+)?")


def shown(page, html=None):
    """The words and digits of the page's result, or of that in `html`, and the numbers that place its marks.

    Handles are left out, because scripts place them.
    """
    text, attributes = page.evaluate(SHOWN, html)
    return text.split(), [float(number) for number in NUMBER.findall(attributes)]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return published_under(tmp_path_factory.getbasetemp())


@pytest.fixture(scope="module", params=["pages", "firefox"], ids=["chromium", "firefox"])
def reader(request, folder):
    with FileHost(folder) as host:
        page = request.getfixturevalue(request.param).open(base_url=host.url)
        yield engine_reaches(visit(page, "embed/dot.html"), "ready")
        page.close()
        assert not host.missing


@pytest.mark.parametrize("name", sorted(widgets().keys() - SERVER_WIDGETS))
def test_a_widget_shows_the_servers_numbers_at_three_settings(reader, folder, client, no_faults, name):
    seen = [shown(reader, (folder / PATH / "embed" / f"{name}.html").read_text("utf-8"))]
    for settings in THREE_SETTINGS[name]:
        query = urlencode(parse_qsl(settings))
        words, places = shown(visit(reader, f"embed/{name}.html?{query}"))
        expected = shown(reader, client.get(f"/embed/{name}?{query}").raise_for_status().text)
        assert words == expected[0], settings
        assert places == pytest.approx(expected[1], rel=1e-3, abs=1e-3), settings
        assert (words, places) not in seen, f"{settings} changes nothing"
        seen.append((words, places))
    assert len(seen) == 4


def test_a_pasted_text_and_a_dragged_slider_give_the_servers_numbers(reader, client, no_faults):
    text = "zebra yak gnu okapi\nyak gnu zebra okapi yak\ngnu zebra yak"
    visit(reader, "playground.html").locator("#paste [name=text]").fill(text)
    reader.get_by_role("button", name="Use this text").click()
    reader.wait_for_url("**corpus=*")
    settle(reader)
    drag(reader, reader.locator("#fit [data-setting=width] [type=range]"), 0.2)
    query = urlsplit(reader.evaluate("location.href")).query
    client.post("/api/corpora", json={"text": text}).raise_for_status()
    assert "width=" in query
    assert shown(reader)[0] == shown(reader, client.get(f"/playground?{query}").text)[0]
