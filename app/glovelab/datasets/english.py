"""The built-in English vectors, and some real rows of the same text's table. See corpus/README.md."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glovelab.errors import UnknownWordError
from glovelab.formats.atomic import atomically
from glovelab.glove.cooccurrence import CooccurrenceMatrix
from glovelab.glove.corpus import Corpus
from glovelab.glove.hyperparameters import Window
from glovelab.glove.vectors import Vectors, fold
from glovelab.resources import CORPUS

FOLDER = CORPUS / "english"
FORMAT = 1

_LEVELS = 127


@dataclass(frozen=True, eq=False)
class EnglishRows:
    """Whole rows of a table for a few hundred `words`. Columns are places in `contexts`."""

    words: tuple[str, ...]
    contexts: tuple[str, ...]
    """The text's vocabulary, commonest first."""
    table: CooccurrenceMatrix
    """Of the size of `contexts`, with the rows of all other words left empty."""
    totals: NDArray[np.float64]
    """The sum of every context's row in the whole table, which is also the sum of its column."""
    length: int
    """The number of running words in the text."""
    min_count: int
    window: Window

    @cached_property
    def index(self) -> dict[str, int]:
        return {word: place for place, word in enumerate(self.contexts)}

    def find(self, word: str, *, setting: str | None = None) -> int:
        """The place in `contexts` of a word that has a row, forgiving case and spaces."""
        if fold(word) not in self.words:
            raise UnknownWordError(word, self.words, setting=setting)
        return self.index[fold(word)]

    def row(self, word: str) -> tuple[NDArray[np.int32], NDArray[np.float64]]:
        return self.table.row(self.find(word))


@cache
def english_vectors(folder: Path = FOLDER) -> Vectors:
    stored = _load(folder / "vectors.npz")
    matrix = stored["levels"] * stored["steps"][:, None]
    matrix.flags.writeable = False
    return Vectors(_unpacked(stored["words"]), matrix)


@cache
def english_rows(folder: Path = FOLDER) -> EnglishRows:
    stored = _load(folder / "rows.npz")
    contexts, lengths = _unpacked(stored["contexts"]), stored["lengths"]
    starts = np.concatenate([[0], np.cumsum(lengths)])
    columns = (np.cumsum(_numbers(stored["gaps"]), dtype=np.int64) % len(contexts)).astype(np.int32)
    return EnglishRows(
        words=tuple(contexts[i] for i in np.flatnonzero(lengths)),
        contexts=contexts,
        table=CooccurrenceMatrix(len(contexts), starts, columns, stored["values"][_numbers(stored["which"])]),
        totals=stored["totals"].astype(np.float64),
        length=int(stored["length"]),
        min_count=int(stored["min_count"]),
        window=Window(int(stored["reach"])),
    )


def save_vectors(vectors: Vectors, folder: Path = FOLDER) -> None:
    """One byte a number, with a step for each word."""
    steps = (np.abs(vectors.matrix).max(axis=1) / _LEVELS).astype(np.float32)
    levels = np.round(vectors.matrix / steps[:, None]).astype(np.int8)
    _save(folder / "vectors.npz", words=_packed(vectors.words), levels=levels, steps=steps)


def save_rows(
    corpus: Corpus,
    words: Sequence[str],
    table: CooccurrenceMatrix,
    *,
    min_count: int,
    reach: int,
    folder: Path = FOLDER,
) -> None:
    """Some rows of `table`, exactly. Columns are kept as gaps and counts by reference, which pack well."""
    kept = corpus.trimmed(min_count)
    chosen = np.isin(np.arange(table.size), [kept.index[word] for word in words])
    cells = chosen[table.rows]
    values, which, uses = np.unique(table.counts[cells], return_inverse=True, return_counts=True)
    commonest = np.argsort(-uses, kind="stable")
    _save(
        folder / "rows.npz",
        contexts=_packed(kept.words),
        lengths=np.diff(table.starts) * chosen,
        gaps=_planes(np.diff(table.columns[cells], prepend=0) % table.size),
        values=values[commonest],
        which=_planes(np.argsort(commonest)[which]),
        totals=np.bincount(table.rows, table.counts, table.size).astype(np.float32),
        length=corpus.length,
        min_count=min_count,
        reach=reach,
    )


def _planes(numbers: NDArray[Any]) -> NDArray[np.uint8]:
    """(4, n) the lowest byte of each number, then the next, and so on. The high ones compress to nothing."""
    return numbers.astype("<u4").view(np.uint8).reshape(-1, 4).T.copy()


def _numbers(planes: NDArray[np.uint8]) -> NDArray[np.uint32]:
    return planes.T.copy().view("<u4").ravel()


def _packed(words: Sequence[str]) -> NDArray[np.uint8]:
    return np.frombuffer("\n".join(words).encode(), np.uint8)


def _unpacked(letters: NDArray[np.uint8]) -> tuple[str, ...]:
    return tuple(letters.tobytes().decode().split("\n"))


def _save(path: Path, **arrays: Any) -> None:
    with atomically(path) as draft:
        np.savez_compressed(draft, format=FORMAT, **arrays)


def _load(path: Path) -> dict[str, NDArray[Any]]:
    with np.load(path) as stored:
        assert stored["format"] == FORMAT, "these files ship with the code that reads them"
        return dict(stored)
