"""The tour's analogies, and the plane on which they are drawn."""

import numpy as np
import pytest

from glovelab.datasets.encyclopedia import encyclopedia_vectors
from glovelab.widgets import widgets
from glovelab.widgets.tour.directions_widget import RELATIONS


def ask(words):
    return widgets()["directions"].run(dict(zip("abc", words.split(), strict=True)))


def test_the_answers_are_gensims():
    vectors = encyclopedia_vectors()
    [(word, cosine)] = vectors.to_gensim().most_similar(["paris", "japan"], ["france"], topn=1)
    result = ask("France paris japan")
    assert (result.a, result.answer, result.expected) == ("france", word, "tokyo")
    assert {each.word: each.cosine for each in result.nearest}[word] == pytest.approx(cosine, abs=1e-5)


def test_the_built_in_pairs_work_but_for_two_and_a_given_word_is_often_nearest():
    results = [
        ask(f"{a} {b} {c}") for (a, b), *others in (pairs.items() for pairs in RELATIONS) for c, _ in others
    ]
    assert {each.c for each in results if each.answer != each.expected} == {"italy", "big"}
    assert sum(each.nearest[0].word == each.c for each in results) > len(results) / 2
    assert (ask("man king woman").answer, ask("hot cold rich").answer) == ("queen", "abundant")
    assert ask("france paris italy").answer == "milan"


@pytest.mark.parametrize(
    "words", ["france paris japan", "dog dogs cat", "france paris berlin", "hot cold rich"]
)
def test_the_copied_arrow_is_the_same_arrow_and_all_is_inside_the_drawing(words):
    result = ask(words)
    _, places, tip = result.layout(360, 270)
    a, b, c = (np.array(places[word]) for word in words.split())
    assert tip - c == pytest.approx(b - a, abs=0.21) and b[0] > a[0]
    assert all(0 < x < 360 and 0 < y < 270 for x, y in [*places.values(), tip])


def test_the_tip_is_drawn_in_the_answers_row_for_every_built_in_question():
    for (a, b), *others in (pairs.items() for pairs in RELATIONS):
        for c, _ in others:
            result = ask(f"{a} {b} {c}")
            pairs, places, tip = result.layout(360, 270)
            assert min(pairs, key=lambda pair: abs(places[pair[1]][1] - tip[1])) == (c, result.answer)


@pytest.mark.parametrize("query", [{"b": "france"}, {"c": "Paris"}, {"a": "<b>zzzz"}])
def test_a_repeated_or_unknown_word_is_refused_at_its_own_box(client, query):
    response = client.get("/api/directions", params=query)
    assert (response.status_code, [response.json()["setting"]]) == (422, list(query))


def test_only_a_wrong_answer_is_called_wrong(client):
    assert "Wrong" in client.get("/embed/directions?c=italy").text
    assert "Wrong" not in client.get("/embed/directions?c=egypt").text
