"""What must hold of the tour as a whole."""

import re
from html import unescape

import pytest

from glovelab.render.contents import SCENES
from glovelab.widgets import widgets

MAX_WORDS = 2000


def without(pattern, html):
    return re.sub(pattern, " ", html, flags=re.S)


def test_every_scene_comes_drawn_and_in_order(client):
    page = client.get("/").text
    cards = re.findall(r'<section class="widget[^>]* id="(\w+)"(.*?)</section>', page, re.S)
    assert tuple(name for name, _ in cards) == SCENES
    for name, card in cards:
        assert re.search(r"<svg.*?<(text|path|circle|rect)", card, re.S), name
        assert "data-figure" not in card and "data-deferred" not in card, name


def test_the_prose_is_short(client):
    main = re.search(r"<main.*</main>", client.get("/").text, re.S)[0]
    prose = without(r'<section class="widget.*?</section>|<math.*?</math>|<svg.*?</svg>', main)
    words = [each for each in unescape(without("<[^>]*>", prose)).split() if re.search(r"\w", each)]
    assert MAX_WORDS / 2 < len(words) <= MAX_WORDS


def test_every_link_within_the_page_has_a_target(client):
    page = client.get("/").text
    ids = re.findall(r' id="([^"]+)"', page)
    assert len(ids) == len(set(ids))
    assert set(re.findall(r'<a href="#([^"]+)"', page)) <= set(ids)


def test_settings_meant_for_the_parts_change_no_scene(client):
    def cards(query):
        page = client.get(f"/tour?{query}").raise_for_status().text
        return re.findall(r'data-setting="\w+"', page), without("<[^>]*>", page).split()

    assert cards("reach=1&width=2&cap=3&text=a+b&controls=cap") == cards("")


@pytest.mark.parametrize("name", SCENES)
def test_a_scene_works_as_a_slide(client, name):
    address = f"/present?slides={name}&reach=1"
    page = client.get(address).raise_for_status().text
    assert "<svg" in page and "data-figure" not in page
    assert set(widgets()[name].controls) <= set(re.findall(r'data-setting="(\w+)"', page))
    fragment = client.get(f"{address}&only={name}").raise_for_status().text
    assert fragment[fragment.index(f'<div id="{name}-view"') :] in page
    assert client.get(f"{address}&controls=text,cap").status_code == 200
