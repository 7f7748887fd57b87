import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from glovelab.analysis import comparison, contexts, projections
from glovelab.analysis.autocomplete import Completer
from glovelab.glove.cooccurrence import count
from glovelab.glove.corpus import from_text
from glovelab.glove.vectors import Vectors, fold, unit_rows


def test_completion_gives_the_word_itself_and_then_the_commonest():
    completer = Completer(["the", "Moons", "honeymoon", "moonlight", "İz", "moon", "don’t"])
    assert completer.complete(" MOON", 8) == ["moon", "Moons", "moonlight"]
    assert completer.complete("moon", 2) == ["moon", "Moons"]
    assert completer.complete("don'", 8) == ["don’t"]
    assert completer.complete("", 8) == completer.complete("the\nmoons", 8) == []


@given(
    st.lists(st.text("abİé", min_size=1, max_size=4), unique=True), st.text("abİé", min_size=1, max_size=2)
)
def test_completion_finds_what_a_plain_search_does(words, typed):
    expected = {word for word in words if fold(word).startswith(fold(typed))}
    assert set(Completer(words).complete(typed, 1000)) == expected


@pytest.mark.parametrize("side", ["both", "left"])
@given(st.lists(st.text("abc", min_size=1, max_size=9), min_size=1, max_size=4), st.integers(1, 12))
def test_the_meetings_add_up_to_the_cell(side, lines, reach):
    corpus = from_text("\n".join(map(" ".join, lines)))
    table = count(corpus, reach=reach, side=side).to_scipy().toarray()
    for (word, context), cell in np.ndenumerate(table):
        distances = np.abs(
            np.subtract(*contexts.find_cooccurrences(corpus.tokens, word, context, reach, side))
        )
        assert np.sum(1 / distances) == pytest.approx(cell)
        assert distances.tolist() == sorted(distances)


def test_a_ring_seats_two_senses_apart():
    rng = np.random.default_rng(0)
    senses = np.arange(16) % 2
    centre, *directions = np.eye(10)[:3]
    neighbours = unit_rows(5 * centre + np.array(directions)[senses] + 0.05 * rng.normal(size=(16, 10)))
    bearings, groups = projections.radial_layout(centre, neighbours)
    assert groups.tolist() == senses.tolist()
    round_the_ring = senses[np.argsort(bearings)]
    assert np.sum(round_the_ring != np.roll(round_the_ring, 1)) == 2


def test_a_shadow_keeps_all_of_a_flat_set_and_says_how_much_of_another():
    points = np.array([[3.0, 0, 0], [-3, 0, 0], [0, 2, 0], [0, -2, 0], [0, 0, 1], [0, 0, -1]])
    assert projections.pca_projection(points[:4]).kept == pytest.approx(1)
    assert projections.pca_projection(points).kept == pytest.approx(13 / 14)
    assert projections.pca_projection(np.ones((3, 4))).kept is None


def random_vectors(words, width, seed):
    matrix = np.random.default_rng(seed).normal(size=(words, width))
    return Vectors(tuple(f"w{number}" for number in range(words)), matrix)


def compared(first, second):
    return comparison.compare(first, second, comparison.common_words(first, second))


def test_a_turned_copy_agrees_whatever_its_width_order_case_and_vocabulary():
    first = random_vectors(300, 6, seed=0)
    into_nine = np.linalg.qr(np.random.default_rng(1).normal(size=(9, 9))).Q[:6]
    words = tuple(word.upper() for word in first.words[:49:-1])
    second = Vectors(("other", *words), np.vstack([np.ones(9), 3 * first.matrix[:49:-1] @ into_nine]))
    for found in compared(first, second), compared(second, first):
        assert len(found.anchors) == 250
        assert found.agreement == pytest.approx(1)
        assert found.overlaps.mean() == pytest.approx(1)
        assert abs(found.unaligned) < 0.5


def test_unrelated_sets_do_not_agree_even_when_a_rotation_could_match_every_word():
    found = compared(random_vectors(80, 200, seed=0), random_vectors(80, 200, seed=1))
    assert abs(found.agreement) < 0.1
    assert found.overlaps.mean() == pytest.approx(found.nearest / 79, abs=0.05)
