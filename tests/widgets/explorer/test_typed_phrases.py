"""The pages' word boxes take "new york" for new_york."""

import numpy as np
import pytest

WORDS = ["new", "new_york", "york", "hong_kong", "paris", "london", "cold_war", "peace", "1,000"]
TEXT = "new_york has parks\nparis has parks\nhong_kong has trams\nparis has trams near new_york"


@pytest.fixture
def vectors(upload):
    return upload(WORDS, np.random.default_rng(0).normal(size=(len(WORDS), 4)))


def test_a_box_for_one_word(api, client, vectors):
    assert api("nearby", vectors=vectors, word="New York")["word"] == "new_york"
    analogy = api("analogy", vectors=vectors, a="new york", b="paris", c="hong kong")
    assert (analogy["a"], analogy["c"]) == ("new_york", "hong_kong")
    assert client.get("/completions", params={"vectors": vectors, "typed": "new y"}).json() == ["new_york"]


@pytest.mark.parametrize(
    "typed",
    [
        "paris, new york, hong kong, 1,000",
        "paris,new york,hong kong, 1,000",
        "paris new_york,hong kong,1,000",
    ],
)
def test_a_list(api, vectors, typed):
    expected = ["paris", "new_york", "hong_kong", "1,000"]
    assert [point["word"] for point in api("map", vectors=vectors, lists=typed)["points"]] == expected
    leanings = api("leanings", vectors=vectors, first="cold war", second="peace", words=typed)
    assert {each["word"] for each in leanings["leanings"]} == set(expected)


def test_a_pair_of_opposites(api, vectors):
    pairs = api("opposites", vectors=vectors, words="cold war peace, new york hong kong")["pairs"]
    assert [(each["word"], each["opposite"]) for each in pairs] == [
        ("cold_war", "peace"),
        ("new_york", "hong_kong"),
    ]


def test_two_spellings_of_one_phrase_are_not_a_pair(client, vectors):
    reply = client.get("/api/opposites", params={"vectors": vectors, "words": "new york new_york"})
    assert reply.status_code == 422 and "is not two different words" in reply.json()["detail"]


def test_a_text_that_spells_its_own_phrases(api):
    why = api("why", vectors="fit", text=TEXT, first="paris", second="hong kong", context="has")
    assert why["second"] == "hong_kong"
    assert api("ratio", text=TEXT, first="new york", second="hong kong")["first"] == "new_york"
    why = api("why", vectors="fit", text=TEXT, first="has", second="parks", context="new york")
    assert why["context"] == "new_york"
