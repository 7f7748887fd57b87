import cmath
import json
import math
import re
from html import unescape

import pytest


def result(client, **settings):
    return client.get("/api/dot", params=settings).json()


@pytest.mark.parametrize(("a", "b"), [(4 + 1j, 2 + 3j), (-5 + 4j, 0.3 - 2j), (1j, -2 + 0.1j)])
def test_the_numbers_agree_with_trigonometry(client, a, b):
    found, angle = result(client, a1=a.real, a2=a.imag, b1=b.real, b2=b.imag), abs(cmath.phase(b / a))
    assert [found[name] for name in ("angle", "cosine", "projection", "dot_product")] == pytest.approx(
        [math.degrees(angle), math.cos(angle), abs(b) * math.cos(angle), abs(a * b) * math.cos(angle)]
    )


def test_each_example_shows_what_its_phrase_says(client):
    found = {}
    for changes, phrase in re.findall(
        r'data-set="([^"]*dot\.a1[^"]*)"[^>]*>([^<]*)', client.get("/tour").text
    ):
        settings = {key.removeprefix("dot."): value for key, value in json.loads(unescape(changes)).items()}
        found[phrase] = result(client, **settings)
    assert [found[each]["cosine"] for each in ("the same way", "at right angles", "opposite ways")] == [
        1,
        0,
        -1,
    ]
    short, doubled = found["a short arrow"], found["double it"]
    assert (doubled["dot_product"], doubled["cosine"]) == (2 * short["dot_product"], short["cosine"])


def test_a_right_angle_is_not_called_negative_through_rounding(client):
    settings = {"a1": 0.3, "a2": -0.1, "b1": 0.3, "b2": 0.9}
    assert 0.3 * 0.3 - 0.1 * 0.9 < 0
    assert "dot-negative" not in client.get("/embed/dot", params=settings).text
    assert "dot-negative" in client.get("/embed/dot", params=settings | {"b2": 1}).text


@pytest.mark.parametrize("settings", [{"a1": 0, "a2": 0}, {"b1": 0, "b2": 0}, {"a1": 5e-324, "a2": 0}])
def test_an_arrow_of_no_length_has_no_cosine(client, settings):
    found = result(client, **settings)
    assert (found["dot_product"], found["cosine"], found["angle"]) == (0, None, None)
    assert "has no direction" in client.get("/embed/dot", params=settings).text


@pytest.mark.parametrize("value", ["5.1", "nan", "left"])
def test_a_tip_outside_the_picture_is_refused(client, value):
    assert result(client, a1=value)["setting"] == "a1"
