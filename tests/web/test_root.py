"""The root is the tour, and links from when it was the playground still open that."""

import re

import pytest


def title(page):
    return re.search("<title>(.*?)</title>", page.raise_for_status().text)[1]


@pytest.mark.parametrize("query", ["", "?utm_source=mail&fbclid=a1&WT.mc_id=7", "?clusters.reach=3"])
def test_the_root_is_the_tour(client, query):
    page = client.get(f"/{query}", follow_redirects=False)
    assert title(page) == title(client.get("/tour"))


@pytest.mark.parametrize("prefix", ["", "/glove"])
@pytest.mark.parametrize(
    "query",
    [
        "reach=3",
        "window=3",
        "controls=",
        "only=fit",
        "fit.word=chef",
        "word=chef",
        "corpus.text=a+b&utm_id=1",
    ],
)
def test_the_playgrounds_settings_open_the_playground(client, configure, prefix, query):
    configure(prefix=prefix)
    page = client.get(f"{prefix}/?{query}")
    assert page.history[0].headers["location"] == f"{prefix}/playground?{query}"
    assert 'id="fit-view"' in page.text


def test_the_tour_passes_the_shared_settings_on_and_does_not_list_them(client):
    page = client.get("/tour?reach=3").text
    assert 'href="/table?reach=3"' in page and "Your settings" not in page
    assert re.search(r'id="changed"[^>]* hidden', page)
    page = client.get("/tour?reach=3&clusters.reach=5").text
    assert re.search(r'id="changed" class="changed">\s*<a id="reset"[^>]* href="/tour\?reach=3"', page)
