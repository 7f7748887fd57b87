"""The SVD methods, against the same formulas written out on dense arrays."""

import numpy as np
import pytest
from scipy.sparse import csr_array, random_array

from glovelab.analysis.normalisations import NORMALISATIONS, normalise
from glovelab.analysis.svd import document_term_matrix, highest_variance_columns, sparse_svd, truncated_svd
from glovelab.errors import GloveLabError
from glovelab.glove.cooccurrence import count
from glovelab.glove.corpus import from_text
from glovelab.resources import CORPUS

TOY = from_text("\n".join(path.read_text() for path in sorted((CORPUS / "two-topics").glob("*.txt"))))
TABLES = {"hal": count(TOY, reach=2).to_scipy(), "lsa": document_term_matrix(TOY)}


def normalise_dense(x, name):
    total, rows, columns = x.sum(), x.sum(1, keepdims=True), x.sum(0, keepdims=True)
    if name == "entropy":
        p = x / columns
        return np.log(1 + x) * (1 + (p * np.log(np.where(p > 0, p, 1))).sum(0) / np.log(len(x)))
    if name == "coals":
        r = (total * x - rows * columns) / np.sqrt(rows * (total - rows) * columns * (total - columns))
        return np.sqrt(r.clip(0))
    if name == "ppmi":
        return np.log((x * total / (rows * columns)).clip(1))
    return {"raw": x, "sqrt": x**0.5, "log": np.log(1 + x)}[name]


@pytest.mark.parametrize("method", TABLES)
@pytest.mark.parametrize("name", NORMALISATIONS)
@pytest.mark.parametrize("solve", [truncated_svd, sparse_svd])
def test_agrees_with_numpy(method, name, solve):
    expected = normalise_dense(TABLES[method].toarray(), name)
    table = normalise(TABLES[method], name)
    np.testing.assert_allclose(table.toarray(), expected, atol=1e-7)

    left, singular_values, right = np.linalg.svd(expected)
    # Truncating between equal singular values has no unique answer.
    rank = next(k for k in range(5, 20) if singular_values[k - 1] - singular_values[k] > 1e-3)
    factors = solve(table, rank)
    np.testing.assert_allclose(factors.singular_values, singular_values[:rank], atol=1e-7)
    reconstructed = factors.reconstruct(np.arange(table.shape[0]), np.arange(table.shape[1]))
    np.testing.assert_allclose(
        reconstructed, left[:, :rank] * singular_values[:rank] @ right[:rank], atol=1e-6
    )


def test_sparse_and_dense_svd_give_the_same_vectors_and_signs():
    table = csr_array(random_array((400, 300), density=0.05, rng=0))
    np.testing.assert_allclose(
        truncated_svd(table, 5).left, truncated_svd(table, 300).truncate(5).left, atol=1e-8
    )


def test_documents_are_counted():
    assert document_term_matrix(from_text("a b a\nb c")).toarray().tolist() == [[2, 1, 0], [0, 1, 1]]


def test_columns_are_kept_for_variance_not_size():
    table = csr_array(np.array([[9.0, 0, 1, 4], [9, 3, 2, 0]]))
    assert highest_variance_columns(table, 2).tolist() == [1, 3]


def test_a_table_that_normalises_to_zero_is_refused():
    one_document = normalise(document_term_matrix(from_text("a b a")), "ppmi")
    with pytest.raises(GloveLabError, match="Nothing is left"):
        truncated_svd(one_document, 1)
