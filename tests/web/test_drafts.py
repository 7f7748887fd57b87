"""While a slider moves, the figures that train from many seeds answer from the first."""

import re

import pytest

from glovelab.glove import fit as fitting

PLACES = {"rules": "/walk", "reach": "/walk", "rows": "/cost"}


@pytest.fixture
def seeds_fitted(monkeypatch):
    seeds, fit = [], fitting.fit

    def noting_fit(table, settings, **options):
        seeds.append(settings.seed)
        return fit(table, settings, **options)

    monkeypatch.setattr(fitting, "fit", noting_fit)
    return seeds


def fragment(client, name, **query):
    reply = client.get(PLACES[name], params={"only": name, **query})
    assert reply.status_code == 200
    return reply


def without_seeds(html):
    """The classes and shapes of what a figure draws before its first part that needs every seed."""
    return html.partition("data-state")[2].partition(">")[2].partition('class="from-seeds"')[0]


@pytest.mark.parametrize("name", PLACES)
def test_a_draft_trains_from_one_seed_and_gives_no_verdict(client, seeds_fitted, name):
    seed = 7000 + 100 * list(PLACES).index(name)
    draft = fragment(client, name, seed=seed, draft=1)
    assert set(seeds_fitted) == {seed}
    assert "data-draft" in draft.text and "no-cache" in draft.headers["cache-control"]
    assert not re.search(
        '-prose-|wins|too close|lowest|seeds|nofollow">JSON', re.sub('class="[^"]*"', "", draft.text)
    )
    whole = fragment(client, name, seed=seed)
    assert len(set(seeds_fitted)) >= 20 and not re.search("data-draft|data-awaited", whole.text)
    awaited = re.findall(r'id="([^"]+)" class="from-seeds" data-awaited', draft.text)
    assert awaited and all(f'id="{id}" class="from-seeds">' in whole.text for id in awaited)


@pytest.mark.parametrize("name", PLACES)
def test_there_is_no_draft_of_what_is_in_memory(client, name):
    whole = fragment(client, name, seed=7400)
    assert fragment(client, name, seed=7400, draft=1).text == whole.text


def test_a_draft_of_the_fans_is_the_picture_that_stays(client):
    draft, whole = (fragment(client, "rows", seed=7500, **more).text for more in ({"draft": 1}, {}))
    assert "rows-rays" in without_seeds(draft) and without_seeds(draft) == without_seeds(whole)


def test_only_the_new_window_size_waits_for_its_seeds(client):
    fragment(client, "reach", seed=7600)
    draft = fragment(client, "reach", seed=7600, reach=11, draft=1).text
    assert re.findall(r'-(\d+)-dots" class="from-seeds" data-awaited', draft) == ["11", "11"]


def test_pages_and_json_are_never_drafts(client):
    assert "data-draft" not in client.get("/cost?seed=7700&draft=1").text
    assert client.get("/api/rows?seed=7800&draft=1").json()["setting"] == "draft"
