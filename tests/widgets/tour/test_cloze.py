"""The word to guess: real sentences, an answer that stays hidden, and vectors that bear out the lesson."""

import lzma
import math
import re
from itertools import combinations

import pytest

from glovelab.datasets.puzzles import puzzles
from glovelab.resources import CORPUS

NUMBERS = range(1, len(puzzles()) + 1)


def test_each_passage_is_in_the_wikipedia_sample_and_lacks_only_the_answer():
    text = lzma.decompress((CORPUS / "wikipedia" / "text.txt.xz").read_bytes()).decode()
    titles = (CORPUS / "wikipedia" / "titles.txt").read_text(encoding="utf-8").splitlines()
    for answer, choices, passages in puzzles():
        assert answer in choices
        for passage in passages:
            assert "".join(piece for _, piece in passage.pieces()) in text and passage.article in titles
            assert [kind for kind, piece in passage.pieces() if answer in piece.lower()] == ["blank"]


@pytest.mark.parametrize("puzzle", NUMBERS)
def test_the_dense_vectors_form_two_close_pairs_and_the_page_gives_their_distances(client, puzzle):
    choices = client.get(f"/api/cloze?puzzle={puzzle}").json()["choices"]
    dense = [choice["dense"] for choice in choices]
    assert len({choice["one_hot"] for choice in choices}) == 4
    assert [math.hypot(*vector) for vector in dense] == pytest.approx([1] * 4)
    for i, j in combinations(range(4), 2):
        assert (math.dist(dense[i], dense[j]) < 1) == (i // 2 == j // 2)
    distances = [1.41] * 3 + [round(math.dist(dense[i], dense[i + 1]), 2) for i in range(3)]
    shown = re.findall(r"the distance is (\d\.\d\d)", client.get(f"/embed/cloze?puzzle={puzzle}").text)
    assert list(map(float, shown)) == distances


def test_the_answer_and_the_clues_are_marked_only_after_a_guess(client):
    before, wrong, right = (client.get(f"/embed/cloze?guess={word}").text for word in ("", "guitar", "Piano"))
    assert "<mark>" not in before and "is-answer" not in before and before.count('aria-label="blank"') == 3
    assert "Close, but it is" in wrong and "is-mistake" in wrong and "<mark>solo</mark>" in wrong
    assert "No, it is" in client.get("/embed/cloze?puzzle=2&guess=milk").text
    assert "Yes, it is" in right and "is-mistake" not in right


def test_a_guess_must_be_one_of_the_choices(client):
    response = client.get("/api/cloze?guess=bread")
    assert response.status_code == 422 and "guitar, piano" in response.json()["detail"]
