"""The sides of a comparison as one corpus, in which each token knows its document and its side."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glovelab.caching import cached_property
from glovelab.errors import GloveLabError, with_noun
from glovelab.glove import tokenize
from glovelab.glove.corpus import Corpus, from_text
from glovelab.glove.hyperparameters import Split
from glovelab.glove.tokenize import BREAK, Tokens
from glovelab.training.phrases import join_phrases_in_memory
from glovelab.training.recipe import Recipe, make_recipe
from glovelab.usage.usage_settings import MIN_DOCUMENTS, usage_recipe

Indices = NDArray[np.intp]


@dataclass(frozen=True)
class Side:
    """One of the texts to compare, as its rows or files. `unit` says which they are."""

    name: str
    texts: Sequence[str]
    unit: str


@dataclass(frozen=True, eq=False)
class PooledText:
    """The documents of one side or two. A line is what `split` makes, and a document is one or more lines."""

    names: tuple[str, ...]
    """The name of each side."""
    unit: str
    """What a document is: a row, a file, a line and so on."""
    recipe: Recipe
    corpus: Corpus
    """All the lines, without the words that `min_count` drops."""
    lines: Sequence[str]
    """Each line as it was written."""
    line_lengths: Indices
    """(lines,) the words in each line, rare ones included."""
    offsets: NDArray[np.int32]
    """(tokens,) how many words of its line come before each token."""
    document_of_line: Indices
    side_of_document: Indices

    @cached_property
    def line_of_token(self) -> NDArray[np.int32]:
        is_break = self.corpus.tokens == BREAK
        return np.cumsum(is_break, dtype=np.int32) - is_break

    @cached_property
    def _index(self) -> tuple[Indices, Indices]:
        """An inverted index: word i occurs at `positions[edges[i]:edges[i + 1]]`."""
        positions = np.argsort(self.corpus.tokens, kind="stable")[len(self.lines) :]
        return positions, np.cumsum([0, *self.corpus.counts])

    def positions(self, word: int) -> Indices:
        """Return the positions of a word's tokens, ascending."""
        positions, edges = self._index
        return positions[edges[word] : edges[word + 1]]

    def documents_at(self, positions: Indices) -> Indices:
        return self.document_of_line[self.line_of_token[positions]]

    def documents_of(self, side: int) -> Indices:
        return np.flatnonzero(self.side_of_document == side)

    def length_of(self, side: int) -> int:
        """Return a side's number of running words."""
        return int(self.line_lengths[self.side_of_document[self.document_of_line] == side].sum())

    def tokens_of(self, documents: Indices) -> Tokens:
        """Return the tokens of these documents, which may repeat."""
        first_lines = np.searchsorted(self.document_of_line, np.arange(len(self.side_of_document) + 1))
        edges = np.searchsorted(self.line_of_token, first_lines)
        starts, lengths = edges[documents], np.diff(edges)[documents]
        shifts = np.repeat(starts - np.cumsum(lengths) + lengths, lengths)
        return self.corpus.tokens[shifts + np.arange(len(shifts))]

    def uses(self) -> tuple[Indices, Indices]:
        """Return how often each side has each word, and in how many documents. Both are (sides, words)."""
        positions, _ = self._index
        words, documents = self.corpus.tokens[positions], self.documents_at(positions)
        is_first_in_document = (np.diff(documents, prepend=-1) != 0) | (np.diff(words, prepend=-1) != 0)
        shape = len(self.names), len(self.corpus.words)
        cells = self.side_of_document[documents] * shape[1] + words

        def tally(cells: Indices) -> Indices:
            return np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)

        return tally(cells), tally(cells[is_first_in_document])

    def in_random_halves(self, seed: int) -> "PooledText":
        """Return the same documents, dealt at random to two sides."""
        _require_documents(self.names[0], len(self.side_of_document), self.unit, 2 * MIN_DOCUMENTS)
        sides = np.random.default_rng([seed, 4]).permutation(len(self.side_of_document)) % 2
        return replace(self, names=("one random half", "the other half"), side_of_document=sides)


def pool(sides: Sequence[Side], settings: dict[str, Any], threads: int = 1) -> PooledText:
    """Tokenise one side or two. `settings` are those of `train` that were given.

    The documents are the sides' rows or files or, if a side has too few of those, all the lines.
    """
    split: Split = make_recipe(settings, plain=False).split
    documents = [[lines for text in side.texts if (lines := _lines(text, split))] for side in sides]
    unit = sides[0].unit if sides[0].unit == sides[-1].unit else "text"
    if min(map(len, documents)) < MIN_DOCUMENTS:
        documents, unit = [[[line] for line in chain(*each)] for each in documents], split
    for side, each in zip(sides, documents, strict=True):
        _require_documents(side.name, len(each), unit, MIN_DOCUMENTS)
    # In an order of their own, so that A against B gives the numbers of B against A.
    order = sorted(range(len(sides)), key=documents.__getitem__)
    all_documents = list(chain(*(documents[side] for side in order)))
    lines = list(chain(*all_documents))

    whole = from_text("\n".join(lines))
    line_lengths = np.diff(np.flatnonzero(whole.tokens == BREAK), prepend=-1) - 1
    offsets = np.arange(len(whole.tokens)) - np.repeat(
        np.cumsum(line_lengths + 1) - line_lengths - 1, line_lengths + 1
    )
    recipe = usage_recipe(settings, whole.length)
    if recipe.phrases:
        whole, is_pair = join_phrases_in_memory(whole, recipe, threads)
        offsets = offsets[np.arange(len(is_pair)) + np.cumsum(is_pair) - is_pair]
    corpus = whole.trimmed(recipe.min_count)
    return PooledText(
        names=_distinct([side.name for side in sides]),
        unit=unit,
        recipe=recipe,
        corpus=corpus,
        lines=lines,
        line_lengths=line_lengths,
        offsets=offsets[whole.tokens < len(corpus.words)].astype(np.int32),
        document_of_line=np.repeat(np.arange(len(all_documents)), list(map(len, all_documents))),
        side_of_document=np.repeat(order, [len(documents[side]) for side in order]),
    )


def _lines(text: str, split: Split) -> list[str]:
    """Return the lines that still hold a word once they are normalised, and so end in a BREAK."""
    word = tokenize.compile_pattern(tokenize.WORD)
    lines = tokenize.split_documents(text, split)
    return [line for line in lines if line.isascii() or word.search(tokenize.normalise(line))]


def _require_documents(name: str, count: int, unit: str, least: int) -> None:
    if count < least:
        splits_further = count and unit in ("line", "paragraph")
        way_out = "Set split to sentence, or add text." if splits_further else "Add text."
        raise GloveLabError(
            f"“{name[:80]}” has {with_noun(count, unit)} of text, and it takes {least} to tell a "
            f"difference from noise. {way_out}",
            setting="split" if splits_further else None,
        )


def _distinct(names: list[str]) -> tuple[str, ...]:
    return tuple(names) if len(set(names)) == len(names) else (f"{names[0]} (first)", f"{names[1]} (second)")
