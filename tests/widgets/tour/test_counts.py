"""The window on one sentence, and the matrix of the whole text."""

import numpy as np
import pytest

from glovelab.datasets.word_groups import GROUP_OF, WORDS, counts_by_distance
from glovelab.glove import cooccurrence, corpus
from glovelab.pipeline import group_fit


def test_the_window_has_counted_only_as_far_as_its_position(client):
    counted = client.get("/api/counts?position=2&reach=3").json()["counted"]
    assert list(counted) == ["the", "moon"]
    assert counted["moon"] == pytest.approx({"the": 1 + 1 / 3, "is": 1, "between": 1 / 2})


@pytest.mark.parametrize("reach", [1, 4, 10])
def test_at_the_end_of_the_sentence_the_counts_are_the_engines(client, reach):
    result = client.get(f"/api/counts?position=8&reach={reach}").json()
    text = corpus.from_text(" ".join(result["sentence"]))
    matrix = cooccurrence.count(text, reach=reach)
    for i, word in enumerate(text.words):
        expected = {text.words[j]: count for j, count in zip(*matrix.row(i), strict=True)}
        assert result["counted"][word] == pytest.approx(expected)


def test_the_chosen_cell_adds_up_the_counts_at_each_distance(client):
    shipped = counts_by_distance()
    one, two = shipped.counts[shipped.index["bread"], :2, WORDS.index("butter")].tolist()
    result = client.get("/api/counts?row=Bread&column=butter&reach=2").json()
    assert result["cell"] == ["bread", "butter"] and result["count"] == one + two / 2 > 0


@pytest.mark.parametrize("reach", [1, 4, 10])
def test_each_group_makes_a_block_and_the_matrix_is_symmetric(client, reach):
    matrix = group_fit.rows(WORDS, reach)
    blocks = matrix.reshape(6, 12, 6, 12).sum(axis=(1, 3))
    assert np.array_equal(blocks.argmax(axis=1), np.unique(GROUP_OF)) and np.array_equal(matrix, matrix.T)
    share = client.get(f"/api/counts?reach={reach}").json()["within_groups"]
    assert share == pytest.approx(blocks.trace() / blocks.sum()) and share > 0.8


def test_a_word_that_is_not_one_of_the_72_is_refused(client):
    response = client.get("/api/counts?column=mooon")
    assert response.status_code == 422 and "Did you mean moon" in response.json()["detail"]
