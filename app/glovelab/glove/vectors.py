"""A word embedding and its queries: cosine similarity, nearest neighbours and analogies."""

import operator
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from glovelab.arguments import (
    StrPath,
    briefly,
    checked_integer,
    checked_limit,
    checked_strings,
    checks_call,
    wrong_argument,
)
from glovelab.caching import cached_property
from glovelab.errors import ArgumentError, GloveLabError, UnknownWordError, with_noun
from glovelab.glove.model import Floats
from glovelab.glove.spelling import as_phrase, fold, spelling_in
from glovelab.glove.vector_arguments import Term, checked_counts, checked_matrix, checked_words, query_terms
from glovelab.optional_packages import require_package
from glovelab.setting_spec import checked_boolean

# The last row of a GloVe file. It stands for every unknown word, so no query returns it.
UNKNOWN_TOKEN = "<unk>"
_MAX_COPIED_BYTES = 50_000_000
_WORDS_IN_REPR = 5


Query = str | ArrayLike | Iterable[str | ArrayLike] | None
"""A word, a vector, or a list of words and vectors."""


class Neighbour(NamedTuple):
    """A word, and its cosine similarity to the query."""

    word: str
    cosine: float


def unit_rows(matrix: Floats) -> Floats:
    """Return the matrix with each row scaled to length one. A row of zeros stays zero."""
    return np.divide(matrix, row_norms(matrix)[:, None], out=np.empty_like(matrix), casting="same_kind")


def row_norms(matrix: Floats) -> Floats:
    """Return the length of each row, with 1 for a row of zeros so that it is safe to divide by."""
    lengths = np.sqrt(np.einsum("ij,ij->i", matrix, matrix, dtype=np.float64))
    return np.where(lengths > 0, lengths, 1)


@dataclass(frozen=True, eq=False, repr=False, init=False)
class Vectors:
    """One vector per word. `matrix` has shape (words, width), and `words` runs from commonest to rarest."""

    words: tuple[str, ...]
    matrix: Floats
    counts: NDArray[np.int64] | None = None
    """(words,) how often each word occurs in the training text, or None if that is not known."""

    @checks_call
    def __init__(self, words: Iterable[str], matrix: ArrayLike, counts: ArrayLike | None = None) -> None:
        object.__setattr__(self, "words", checked_words(words))
        object.__setattr__(self, "matrix", checked_matrix(matrix, len(self)))
        if counts is not None:
            object.__setattr__(self, "counts", checked_counts(counts, len(self)))

    def __repr__(self) -> str:
        first = [briefly(str(word)) for word in self.words[:_WORDS_IN_REPR]]
        listed = ", ".join([*first, "…"] if len(self) > len(first) else first)
        return f"Vectors({with_noun(len(self), 'word')}, width {self.width}{listed and ': '}{listed})"

    def __len__(self) -> int:
        return len(self.words)

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and self._row(word) is not None

    def __getitem__(self, words: str | Iterable[str]) -> Floats:
        """Return a word's vector (width,), or for a list of words their matrix."""
        if isinstance(words, str):
            return self.matrix[self.find(words)]
        return self.matrix[[self.find(word) for word in checked_strings("word", words)]]

    @property
    def width(self) -> int:
        return self.matrix.shape[1]

    @cached_property
    def index(self) -> dict[str, int]:
        """The row of each word, by its exact spelling."""
        return {word: row for row, word in enumerate(self.words)}

    @cached_property
    def folded_index(self) -> dict[str, int]:
        """The row of each folded spelling. "Paris" and "paris" both get the row of the commoner."""
        if len(self.index) == len(self) and all(map(operator.eq, self.words, map(fold, self.words))):
            return self.index
        return {fold(self.words[row]): row for row in reversed(range(len(self)))}

    @cached_property
    def folded_rows(self) -> NDArray[np.intp]:
        """(words,) for each row, the row that `folded_index` gives its word."""
        return np.array([self.folded_index[fold(word)] for word in self.words], np.intp)

    @cached_property
    def column_lengths(self) -> Floats:
        """(width,) the length of each column of the matrix, with 1 for a column of zeros."""
        return row_norms(self.matrix.T)

    @cached_property
    def unit(self) -> Floats:
        """(words, width) the matrix with rows of length one, so that a dot product is a cosine."""
        return unit_rows(self.matrix)

    @cached_property
    def _lengths(self) -> Floats:
        return row_norms(self.matrix)

    def unit_at(self, rows: Any) -> Floats:
        """Return `unit[rows]`. A large matrix, which may be gigabytes, is not copied for that."""
        if self.matrix.nbytes <= _MAX_COPIED_BYTES:
            return self.unit[rows]
        chosen = self.matrix[rows]
        return unit_rows(np.atleast_2d(chosen)).reshape(chosen.shape)

    @checks_call
    def find(self, word: str, *, setting: str | None = None) -> int:
        """Return the row of a word, ignoring case and surrounding spaces if there is no exact match.

        "new york" also finds "new_york". An unknown word raises UnknownWordError, which names `setting` as
        the cause.
        """
        if not isinstance(word, str):
            raise wrong_argument("A word", word, "a string", setting=setting or "word")
        row = self._row(word)
        if row is None:
            raise UnknownWordError(fold(word), self.words, setting=setting)
        return row

    def folded_row(self, word: str) -> int:
        """Return the row that `folded_index` gives a word or phrase, or −1 if it has none."""
        return self.folded_index.get(spelling_in(self.folded_index, word), -1)

    @checks_call
    def commonest(self, count: int | None) -> "Vectors":
        """Return the vectors of the first `count` words, or of all words for None."""
        if (count := checked_limit("commonest", count)) is None or count >= len(self):
            return self
        counts = None if self.counts is None else self.counts[:count]
        return Vectors(self.words[:count], self.matrix[:count], counts)

    @checks_call
    def cosine(self, first: str, second: str) -> float:
        """Return the cosine similarity of two words."""
        return float(self.unit_at(self.find(first)) @ self.unit_at(self.find(second)))

    @checks_call
    def neighbours(
        self, word: Query = None, count: int = 10, *, positive: Query = None, negative: Query = None
    ) -> list[Neighbour]:
        """Return the `count` words with the largest cosine to a word or a vector, nearest first.

        Or give lists of words and vectors, to search near the sum of `positive` minus that of `negative`.
        As in gensim, a word adds its vector at length one and is never an answer, and a vector adds itself.
        """
        if isinstance(word, str) and positive is None and negative is None:
            row = self.find(word)
            return self._nearest(self.unit_at(row), count, without=[row])
        added = [*query_terms("word", word, self.width), *query_terms("positive", positive, self.width)]
        subtracted = query_terms("negative", negative, self.width)
        rows = [self.find(term) for term in [*added, *subtracted] if isinstance(term, str)]
        return self._nearest(self._direction(added, subtracted), count, without=rows)

    @checks_call
    def place(self, word: str, *, around: str) -> int:
        """Return the rank of `word` among the neighbours of `around`: 1 if it is the nearest."""
        row, centre = self.find(word), self.find(around)
        cosines = self._cosines(self.unit_at(centre), without=[centre])
        return int(1 + (cosines[:row] >= cosines[row]).sum() + (cosines[row:] > cosines[row]).sum())

    @checks_call
    def analogy(self, a: str, b: str, c: str, count: int = 10, exclude: bool = True) -> list[Neighbour]:
        """Answer "a is to b as c is to what?" with the `count` words nearest b − a + c.

        The three vectors are scaled to length one first. With `exclude`, a, b and c are never answers.
        """
        rows = [self.find(word) for word in (a, b, c)]
        unit_a, unit_b, unit_c = self.unit_at(rows)
        [target] = unit_rows((unit_b - unit_a + unit_c)[None])
        return self._nearest(target, count, without=rows if checked_boolean("exclude", exclude) else [])

    @checks_call
    def save(self, path: StrPath, format: str | None = None, *, overwrite: bool = False) -> None:
        """Write the vectors to a file, or to a folder that also keeps their counts.

        The suffix chooses the `format`: .txt "glove", .vec "word2vec", .bin "word2vec-binary",
        .tsv "projector", and none "folder". There is also "glove-binary". Add .gz, .bz2 or .xz to compress.
        """
        # This is the one import of a higher layer. The file formats themselves need this class.
        from glovelab.formats.vector_writers import write_vectors

        write_vectors(path, self, format, overwrite=overwrite)

    @checks_call
    def to_gensim(self) -> Any:
        """Return the same vectors as gensim's `KeyedVectors`, with any counts as its "count" attribute."""
        require_package("gensim", "to_gensim")
        from gensim.models import KeyedVectors

        keyed = KeyedVectors(self.width)
        keyed.add_vectors(list(self.words), self.matrix.astype(np.float32))
        if self.counts is not None:
            keyed.expandos["count"] = self.counts.copy()
        return keyed

    def _direction(self, added: list[Term], subtracted: list[Term]) -> Floats:
        """Return the unit vector along the sum of the `added` minus that of the `subtracted`."""
        if not added and not subtracted:
            raise ArgumentError("Give a word, a vector, or positive and negative words.", setting="word")
        terms = [
            self.unit_at(self.find(each)) if isinstance(each, str) else each for each in added + subtracted
        ]
        signs = np.repeat([1.0, -1.0], [len(added), len(subtracted)])
        total = signs @ np.divide(terms, np.abs(terms).max(initial=0) or 1, dtype=np.float64)
        if (length := np.linalg.norm(total)) < 1e-12:
            raise GloveLabError("The query is a vector of zeros, which has no direction.", setting="word")
        return (total / length).astype(self.matrix.dtype)

    def _row(self, word: str) -> int | None:
        for spelling in (word, word.strip()):
            if spelling in self.index:
                return self.index[spelling]
        if (folded := fold(word)) in self.folded_index:
            return self.folded_index[folded]
        return self.index.get(as_phrase(word.strip()), self.folded_index.get(as_phrase(folded)))

    def _cosines(self, direction: Floats, without: list[int]) -> Floats:
        """Return each row's cosine to a unit vector, with −∞ for the rows `without` and for UNKNOWN_TOKEN."""
        cosines = self.matrix @ direction / self._lengths
        cosines[without] = -np.inf
        if UNKNOWN_TOKEN in self.index:
            cosines[self.index[UNKNOWN_TOKEN]] = -np.inf
        return cosines

    def _nearest(self, direction: Floats, count: int, without: list[int]) -> list[Neighbour]:
        if (count := checked_integer("count", count)) < 1:
            raise GloveLabError(f"count is {count}. Ask for at least 1 word.", setting="count")
        cosines = self._cosines(direction, without)
        # The top `count` of a sample give a lower bound for the top `count` of all, so few rows need sorting.
        sample = cosines[: max(count, len(cosines) // 16)]
        threshold = np.partition(sample, -count)[-count] if count <= len(sample) else -np.inf
        rows = np.flatnonzero(cosines >= threshold)
        rows = rows[np.argsort(-cosines[rows], kind="stable")[:count]]  # ties stay in vocabulary order
        return [Neighbour(self.words[row], float(cosines[row])) for row in rows if cosines[row] > -np.inf]
