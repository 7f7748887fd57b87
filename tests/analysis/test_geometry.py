import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from glovelab.analysis import geometry
from glovelab.analysis.window_pairs import count_window_pairs, window_pairs
from glovelab.glove.cooccurrence import count
from glovelab.glove.corpus import from_text
from glovelab.glove.tokenize import BREAK


def test_purity_breaks_ties_in_vocabulary_order():
    topics = np.array([0, 0, 0, 0, 0, 0, 1])
    assert geometry.purity(np.ones((7, 7)), topics) == pytest.approx(6 / 7)


@given(seed=st.integers(0, 999), width=st.integers(1, 6))
def test_alignment_undoes_any_rotation(seed, width):
    random = np.random.default_rng(seed)
    points, rotation = random.normal(size=(12, width)), np.linalg.qr(random.normal(size=(width, width))).Q
    assert geometry.procrustes_rotation(points, points @ rotation) == pytest.approx(rotation)


def test_principal_axes_do_not_mirror_with_the_points():
    points = np.random.default_rng(0).normal(size=(20, 3)) * [1, 9, 3]
    axes = geometry.principal_axes(points)
    assert axes == pytest.approx(geometry.principal_axes(-points))
    assert axes.argmax(axis=0).tolist() == [1, 2]


@given(
    text=st.text("ab c\n", min_size=1, max_size=60).map(lambda text: f"a b {text}"),
    reach=st.integers(1, 6),
    side=st.sampled_from(["both", "left"]),
)
def test_the_readings_add_up_to_the_table(text, reach, side):
    corpus = from_text(text)
    centre, neighbour = window_pairs(corpus, np.flatnonzero(corpus.tokens != BREAK), reach, side)
    summed = np.zeros((len(corpus.words),) * 2)
    np.add.at(summed, (corpus.tokens[centre], corpus.tokens[neighbour]), 1 / abs(centre - neighbour))
    assert summed == pytest.approx(count(corpus, reach=reach, side=side).to_scipy().toarray())
    assert len(centre) == count_window_pairs(corpus, reach, side)
