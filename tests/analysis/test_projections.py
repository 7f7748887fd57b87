import numpy as np
import pytest

from glovelab.analysis import projections
from glovelab.glove.vectors import unit_rows


def test_the_radial_layout_separates_two_senses():
    rng = np.random.default_rng(0)
    senses = np.arange(16) % 2
    centre, *directions = np.eye(10)[:3]
    neighbours = unit_rows(5 * centre + np.array(directions)[senses] + 0.05 * rng.normal(size=(16, 10)))
    angles, groups = projections.radial_layout(centre, neighbours)
    assert groups.tolist() == senses.tolist()
    senses_by_angle = senses[np.argsort(angles)]
    assert np.sum(senses_by_angle != np.roll(senses_by_angle, 1)) == 2


def test_pca_reports_the_variance_that_it_explains():
    points = np.array([[3.0, 0, 0], [-3, 0, 0], [0, 2, 0], [0, -2, 0], [0, 0, 1], [0, 0, -1]])
    assert projections.pca_projection(points[:4]).explained_variance == pytest.approx(1)
    assert projections.pca_projection(points).explained_variance == pytest.approx(13 / 14)
    assert projections.pca_projection(np.ones((3, 4))).explained_variance is None
