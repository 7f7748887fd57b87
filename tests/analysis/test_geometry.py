import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from glovelab.analysis import geometry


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
