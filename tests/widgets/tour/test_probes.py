import json
import math
import re
from html import unescape

import pytest


@pytest.fixture
def scene(client):
    """scene(first="sun") is the scene's fragment."""

    def get(**settings):
        query = {f"probes.{name}": value for name, value in settings.items()}
        reply = client.get("/tour", params={"only": "probes", **query})
        assert reply.status_code == 200, reply.text
        return reply.text

    return get


def text_of(html):
    return " ".join(unescape(re.sub(r"<[^>]*>", "", html)).split())


def test_water_is_commonest_and_cancels_while_solid_and_gas_part(api):
    solid, gas, water, fashion = api("probes", counts="encyclopedia")["asked"]
    for given in ("given_first", "given_second"):
        assert water[given] > 4 * max(solid[given], gas[given])
    assert solid["ratio"] > 5 and gas["ratio"] < 1 / 5 and 0.75 < water["ratio"] < 1.33
    assert fashion["group"] == "neither"


def test_bars_follow_the_probabilities_and_dots_the_logarithms_of_their_ratios(scene, api):
    page, probes = scene(), api("probes", counts="encyclopedia")["asked"][:3]
    bars = [float(width) for width in re.findall(r'<rect class="glides" width="([\d.]+)"', page)]
    given = [probe[name] for probe in probes for name in ("given_first", "given_second")]
    assert bars == pytest.approx([max(bars) * each / max(given) for each in [*given, 0, 0]], abs=0.1)
    one, ten = (float(re.search(rf'<text x="([\d.]+)"[^>]*>{tick}</text>', page)[1]) for tick in (1, 10))
    dots = [(float(x) - one) / (ten - one) for x in re.findall(r'<circle class="glides" cx="([\d.]+)"', page)]
    assert dots == pytest.approx([math.log10(probe["ratio"]) for probe in probes], abs=0.01)


def test_the_paper_is_shown_only_for_its_own_two_words(scene):
    assert "solid 8.2 (2014: 8.9)" in text_of(scene())
    others = text_of(scene(first="steam", second="ice") + scene(second="water"))
    assert "paper" not in others and "2014" not in others


def test_a_zero_count_is_given_no_ratio(scene):
    text = text_of(scene(probes="hockey cylinder fashion"))
    assert "hockey off the scale" in text and "cylinder off the scale" in text and "fashion no ratio" in text
    assert "leave a zero for hockey, cylinder and fashion" in text


def test_a_change_of_text_is_announced(scene):
    assert "smaller text" in scene(probes="solid kettle") and "smaller text" not in scene()


@pytest.mark.parametrize(
    ("probes", "rows"), [(",", 0), ("fashion", 1), ("gas Gas", 1), ("a an the of to in on at by for", 8)]
)
def test_each_probe_has_one_row_for_as_long_as_there_is_room(scene, probes, rows):
    page = scene(probes=probes)
    assert page.count('id="probes-ratio-') == rows and ("has room for" in page) == (rows == 8)


def test_the_examples_show_what_they_say(client, api):
    links = map(
        json.loads, map(unescape, re.findall(r"""data-set=["']({.*?})["']""", client.get("/tour").text))
    )
    good, tiny = (
        api("probes", counts="encyclopedia", **{key.removeprefix("probes."): link[key] for key in link})
        for link in links
        if "probes.probes" in link
    )
    assert good["source"] == tiny["source"] == "encyclopedia"
    assert list(good["verdicts"].values()) == ["wins", "loses", "too close to call"]
    assert all(probe["first_count"] + probe["second_count"] < 10 for probe in tiny["asked"])


@pytest.mark.parametrize("query", ["corpus=wikipedia&reach=7&text=a", "corpus=wikipedia&min_count=99999"])
def test_the_pages_shared_settings_leave_the_scene_alone(client, query):
    assert "solid 8.2" in text_of(client.get(f"/tour?only=probes&{query}").text)
