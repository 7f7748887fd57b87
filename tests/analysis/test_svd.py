"""The SVD methods, against the same formulas written out on dense arrays."""

import numpy as np
import pytest
from scipy.sparse import csr_array, random_array

from glovelab.analysis.normalisations import NORMALISATIONS, normalise
from glovelab.analysis.svd import count_documents, factorise, factorise_sparse, most_varied
from glovelab.errors import GloveLabError
from glovelab.glove.cooccurrence import count
from glovelab.glove.corpus import from_text
from glovelab.resources import CORPUS

TOY = from_text("\n".join(path.read_text() for path in sorted((CORPUS / "two-topics").glob("*.txt"))))
TABLES = {"hal": count(TOY, reach=2).to_scipy(), "lsa": count_documents(TOY)}


def dense(x, name):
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
@pytest.mark.parametrize("solve", [factorise, factorise_sparse])
def test_agrees_with_numpy(method, name, solve):
    expected = dense(TABLES[method].toarray(), name)
    table = normalise(TABLES[method], name)
    np.testing.assert_allclose(table.toarray(), expected, atol=1e-7)

    left, strengths, right = np.linalg.svd(expected)
    rank = next(k for k in range(5, 20) if strengths[k - 1] - strengths[k] > 1e-3)  # a tie has no one answer
    factors = solve(table, rank)
    np.testing.assert_allclose(factors.strengths, strengths[:rank], atol=1e-7)
    whole = factors.rebuild(np.arange(table.shape[0]), np.arange(table.shape[1]))
    np.testing.assert_allclose(whole, left[:, :rank] * strengths[:rank] @ right[:rank], atol=1e-6)


def test_a_wide_table_has_the_same_terms_and_signs_by_either_route():
    table = csr_array(random_array((400, 300), density=0.05, rng=0))
    np.testing.assert_allclose(factorise(table, 5).left, factorise(table, 300).first(5).left, atol=1e-8)


def test_documents_are_counted():
    assert count_documents(from_text("a b a\nb c")).toarray().tolist() == [[2, 1, 0], [0, 1, 1]]


def test_columns_are_kept_for_variance_not_size():
    table = csr_array(np.array([[9.0, 0, 1, 4], [9, 3, 2, 0]]))
    assert most_varied(table, 2).tolist() == [1, 3]


def test_a_table_that_normalises_to_nothing_says_so():
    one_document = normalise(count_documents(from_text("a b a")), "ppmi")
    with pytest.raises(GloveLabError, match="Nothing is left"):
        factorise(one_document, 1)
