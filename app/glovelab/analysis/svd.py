"""Word vectors the older way: count, normalise, drop dull columns, take the SVD, and keep its first terms.

HAL counts words beside words, as GloVe does. LSA counts words in documents.
"""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.linalg import svds

from glovelab.errors import GloveLabError
from glovelab.glove.corpus import Corpus
from glovelab.glove.tokenize import BREAK

Array = NDArray[np.float64]

# A table this narrow is factorised whole. A wider one gives up only the terms that are asked for.
DENSE_UP_TO = 150


@dataclass(frozen=True)
class SvdFactors:
    """table ≈ left · diag(singular_values) · right, the strongest term first."""

    left: Array  # (words, rank)
    singular_values: Array = field(metadata={"alias": "strengths"})  # (rank,)
    right: Array  # (rank, columns)

    def truncate(self, rank: int) -> "SvdFactors":
        """The best approximation of this rank, or of the whole rank if that is less."""
        return SvdFactors(self.left[:, :rank], self.singular_values[:rank], self.right[:rank])

    def vectors(self, power: float = 1.0) -> Array:
        """A row a word. At power 1 these are the table's rows, projected; a lower power evens the terms."""
        return self.left * self.singular_values**power

    def reconstruct(self, rows: NDArray[np.intp], columns: NDArray[np.intp]) -> Array:
        """The approximation to one corner of the table, shape (len(rows), len(columns))."""
        return self.vectors()[rows] @ self.right[:, columns]


def document_term_matrix(corpus: Corpus) -> csr_array:
    """How often each document holds each word, shape (documents, words)."""
    ends = corpus.tokens == BREAK
    documents, words = np.cumsum(ends)[~ends], corpus.tokens[~ends]
    return csr_array((np.ones(len(words)), (documents, words)), shape=(ends.sum(), len(corpus.words)))


def highest_variance_columns(table: csr_array, count: int) -> NDArray[np.intp]:
    """The `count` columns of greatest variance, in their old order."""
    variances = table.power(2).mean(axis=0) - table.mean(axis=0) ** 2
    return np.sort(np.argsort(-variances.round(12), kind="stable")[:count])


def truncated_svd(table: csr_array, rank: int) -> SvdFactors:
    """The strongest `rank` terms of the singular value decomposition, or all if it has fewer."""
    if table.nnz == 0:
        raise GloveLabError(
            "Nothing is left to factorise: every cell of this table is zero once normalised. "
            "Try a longer text or another normalisation.",
            setting="normalisation",
        )
    if min(table.shape) <= max(DENSE_UP_TO, rank):
        return _tidy(*np.linalg.svd(table.toarray(), full_matrices=False)).truncate(rank)
    return sparse_svd(table, rank)


def sparse_svd(table: csr_array, rank: int) -> SvdFactors:
    """The same by Lanczos's method, which only multiplies by the table and so never fills it in."""
    start = np.random.default_rng(0).standard_normal(min(table.shape))
    left, singular_values, right = svds(table, k=rank, v0=start)
    return _tidy(left[:, ::-1], singular_values[::-1], right[::-1])


def _tidy(left: Array, singular_values: Array, right: Array) -> SvdFactors:
    """Each term's sign is arbitrary, so make its largest entry positive: figures then never mirror."""
    signs = np.sign(left[np.abs(left).argmax(axis=0), np.arange(left.shape[1])])
    return SvdFactors(left * signs, singular_values, right * signs[:, None])


def estimate_seconds(cells: int, words: int, rank: int) -> float:
    """Roughly how long `truncated_svd` takes on one core."""
    return 8e-9 * cells * (rank + 10) + 2e-9 * words * rank**2
