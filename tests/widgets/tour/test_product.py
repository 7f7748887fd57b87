import html
import json
import re

import numpy as np
import pytest

from glovelab.datasets.word_groups import GROUP_OF, WORDS, counts_by_distance


def page_numbers(client, **query):
    page = client.get("/embed/product", params=query).text
    return json.loads(html.unescape(re.search(r'data-numbers="(.*?)"', page)[1]))


def test_a_cell_is_its_dot_product_plus_its_biases_beside_the_log_of_its_count(api):
    cell = api("product", word="Moon", context="sun", width=4)
    shipped = counts_by_distance()
    by_distance = shipped.counts[shipped.index["moon"], :, WORDS.index("sun")]
    count = sum(times / distance for distance, times in enumerate(by_distance, 1))
    dot = sum(a * b for a, b in zip(cell["word_vector"], cell["context_vector"], strict=True))
    assert (cell["word"], len(cell["word_vector"]), cell["parameters"]) == ("moon", 4, 720)
    assert [cell["count"], cell["log_count"], cell["dot"]] == pytest.approx([count, np.log(count), dot])
    assert cell["prediction"] == pytest.approx(dot + cell["word_bias"] + cell["context_bias"])


def test_the_mean_error_is_that_of_the_matrices_on_the_page_over_the_filled_cells(api, client):
    numbers, result = page_numbers(client), api("product")
    word, context, word_bias, context_bias = map(np.array, numbers["parameters"])
    errors = [
        abs(word[i] @ context[j] + word_bias[i] + context_bias[j] - np.log(count))
        for i, j in np.ndindex(72, 72)
        if (count := numbers["counts"][max(i, j)][min(i, j)])
    ]
    assert len(errors) == result["filled"]
    assert np.mean(errors) == pytest.approx(result["mean_error"], abs=1e-3)


def test_every_further_dimension_sharpens_the_copy_with_fewer_numbers_than_cells(api):
    results = [api("product", width=width) for width in range(1, 17)]
    errors = [result["mean_error"] for result in results]
    assert errors == sorted(errors, reverse=True)
    assert errors[-1] < errors[0] / 4
    assert results[-1]["mean_error_at_width_1"] == errors[0]
    assert results[-1]["parameters"] < results[-1]["filled"]


def test_words_of_one_group_get_similar_vectors(client):
    word = np.array(page_numbers(client)["parameters"][0])
    unit = word / np.linalg.norm(word, axis=1, keepdims=True)
    nearest = (unit @ unit.T - 2 * np.eye(72)).argmax(axis=1)
    assert (GROUP_OF[nearest] == GROUP_OF).mean() > 4 * 11 / 71  # four times chance


def test_the_empty_cell_that_the_prose_offers_has_no_logarithm(api, client):
    query = {"word": "cheese", "context": "senate"}
    assert api("product", **query)["log_count"] is None
    assert "not fitted" in client.get("/embed/product", params=query).text


def test_a_word_outside_the_72_is_refused_beside_its_control(client):
    reply = client.get("/api/product", params={"context": "guitars"})
    assert (reply.status_code, reply.json()["setting"]) == (422, "context")
    assert "Did you mean guitar?" in reply.text
