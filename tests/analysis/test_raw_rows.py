import numpy as np

from glovelab.analysis import raw_rows
from glovelab.glove.cooccurrence import from_dense
from glovelab.glove.vectors import unit_rows


def test_the_cosines_are_those_of_the_dense_rows_across_blocks_and_with_an_empty_row(monkeypatch):
    monkeypatch.setattr(raw_rows, "_COLUMNS_PER_BLOCK", 7)
    dense = np.random.default_rng(0).poisson(0.5, (30, 30)).astype(float)
    dense[[4, 29]] = 0
    cosines, rows = unit_rows(dense) @ unit_rows(dense).T, np.array([0, 4, 11, 28])
    table = raw_rows.with_unit_rows(from_dense(dense))
    np.testing.assert_allclose(raw_rows.dots_among(table, rows), cosines[np.ix_(rows, rows)])
    for row in rows:
        np.testing.assert_allclose(raw_rows.dot_with_row(table, row), cosines[row])
