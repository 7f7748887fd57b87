"""The lecture follows the tour, and what its plan promises is what the slides show."""

import html
import json
import math
import re

import pytest

from glovelab.datasets.word_groups import GROUPS
from glovelab.render.contents import SCENE_HEADINGS, SCENES
from glovelab.teaching.lecture import LECTURE, RECAP


@pytest.fixture
def case(client, api):
    """Return a function that gives a widget's result after a press of one of its slide's buttons."""

    def press(name, button):
        page = client.get(f"/present?slides={name}").text
        changes = json.loads(html.unescape(re.search(f'data-set="([^"]+)"[^>]*>{button}</a>', page)[1]))
        return api(name, **{key.partition(".")[2]: value for key, value in changes.items()})

    return press


def test_the_lecture_is_the_tour_and_a_recap_in_fifty_minutes():
    assert list(LECTURE) == [*SCENES, RECAP]
    assert sum(step.minutes for step in LECTURE.values()) == 50


@pytest.mark.parametrize("name", SCENES)
def test_a_scene_s_slide_has_its_claim_a_line_to_take_down_and_its_notes(client, name):
    page = html.unescape(client.get(f"/present?slides={name}").text)
    assert f"<h1>{SCENE_HEADINGS[name]}</h1>" in page and 'class="slide-lead"' in page
    assert LECTURE[name].ask in page and LECTURE[name].do in page


def test_the_form_offers_the_lecture_and_the_recap_can_end_any_talk(client):
    ticked = re.findall(r'name="slides" value="(\w+)"[^>]* checked', client.get("/present").text)
    assert ticked == list(LECTURE)
    page = client.get("/present/choose?start=1&slides=descent&slides=recap&limit=ticked&controls=own")
    links = re.findall(r'<li><a href="([^"?]+)', client.get(f"{page.url}&slide=2").text)
    assert links == ["/tour#cloze", "/tour#counts", "/tour#counts", "/present", "/tour#clusters"]


def test_a_window_of_one_word_blurs_the_groups(api):
    assert 0.5 < api("clusters", reach=1)["purity"] < api("clusters")["purity"] - 0.1


def test_the_cases_of_the_dot_product_are_what_their_buttons_say(case):
    cosines = [case("dot", button)["cosine"] for button in ("Same way", "Right angle", "Opposite")]
    assert cosines == pytest.approx([1, 0, -1])
    short, doubled = case("dot", "A short b"), case("dot", "Twice as long")
    assert (doubled["dot_product"], doubled["cosine"]) == pytest.approx(
        (2 * short["dot_product"], short["cosine"])
    )


def test_the_cases_of_the_loss_are_what_their_buttons_say(case):
    assert case("product", "An empty cell")["count"] == 0 < case("product", "A filled cell")["count"]
    assert (
        case("descent", "From the start")["losses"][-1]
        < 5
        < case("descent", "Learning rate too high")["loss"]
    )
    for button, share in ("All equal", "share_of_cells"), ("Weight = count", "share_of_counts"):
        for band in case("weights", button)["bands"]:
            assert band["share_of_weight"] == pytest.approx(band[share])


def test_along_is_near_both_river_and_road_and_the_rare_pairs_are_rare(case):
    probes = case("probes", "River, road")["asked"]
    assert min(probes, key=lambda probe: abs(math.log(probe["ratio"])))["word"] == "along"
    assert all(
        max(each["first_count"], each["second_count"]) < 10 for each in case("probes", "Rare pairs")["asked"]
    )


@pytest.mark.parametrize(
    ("name", "setting"), [("dot", "b1=0.5"), ("weights", "cap=0.1"), ("context", "layer=0")]
)
def test_a_slide_opens_before_its_answer_unless_the_address_says_otherwise(client, name, setting):
    def shown(query=""):
        return re.search(f'/api/{name}\\?([^"]+)', client.get(f"/present?slides={name}{query}").text)[
            1
        ].split("&amp;")

    other = setting.partition("=")[0] + "=2"
    assert setting in shown() and other in shown(f"&{name}.{other}")


def test_the_recap_shares_the_tour_s_short_address(client):
    page = client.get("/present/share?slides=dot,recap&slide=2&dot.a1=1").text
    assert f'href="{str(client.base_url).rstrip("/")}/tour"' in page


def test_the_failures_that_the_plan_promises_happen(case, api):
    capitals = [api("directions", a="france", b="paris", c=each)["answer"] for each in ("germany", "italy")]
    assert capitals == ["berlin", "milan"]
    eclipse, potato = case("negatives", "eclipse"), case("negatives", "potato")
    assert set(eclipse["nearest_plain"]) <= set(GROUPS["body"].split())
    assert set(eclipse["nearest_with_empties"]) <= set(GROUPS["sky"].split())
    assert potato["nearest_with_empties"][0] not in GROUPS["food"].split()
