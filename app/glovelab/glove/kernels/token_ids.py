"""Encode text as token ids, without making a Python string for each running word.

This finds the same words as `tokenize.tokenize`, with a compiled scan of the characters and a hash table.
"""

import secrets
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from typing import Any

import numpy as np
import regex
from numpy.typing import NDArray

from glovelab.glove.hyperparameters import Split, Tokenizer
from glovelab.glove.kernels.jit import inlined, kernel
from glovelab.glove.kernels.simd import prefetch
from glovelab.glove.tokenize import (
    BREAK,
    JOINERS,
    LETTER,
    MAX_WORD_LENGTH,
    WORD_RULE,
    Text,
    Tokens,
    WordRule,
    check_distinct_words,
    normalise,
    one_document_per_line,
)

_GAP, _LETTER, _JOINER, _NEWLINE = range(4)
_FREE = -1
_PREFETCH_DISTANCE = 6


def encode_texts(
    texts: Iterable[Text], split: Split, max_words: int | None, word_rule: WordRule
) -> tuple[tuple[str, ...], NDArray[np.int64], Tokens, list[int]]:
    """Return the vocabulary, its counts, the token ids, and the offsets at which texts begin and end."""
    encoder, chunks, offsets = TokenEncoder("words", max_words, word_rule), [np.empty(0, np.int32)], [0]
    for text in texts:
        encoded = list(encoder.encode(text, split))
        chunks += encoded
        offsets.append(offsets[-1] + sum(map(len, encoded)))
    vocabulary, counts, ranks = encoder.ranked()
    for chunk in chunks:
        chunk[:] = ranks[chunk]
    return vocabulary, counts, np.concatenate(chunks), offsets


class TokenEncoder:
    """A growing vocabulary, which gives each new word the next token id."""

    def __init__(
        self, tokens: Tokenizer = "words", max_words: int | None = None, word_rule: WordRule = WORD_RULE
    ) -> None:
        self.size = 0
        self._max_words = max_words
        self._kinds = _character_kinds(tokens, word_rule)
        self._prepare: Callable[[str], str] = (
            partial(normalise, word_rule=word_rule) if tokens == "words" else str
        )
        self._max_length = MAX_WORD_LENGTH if tokens == "words" and word_rule > 1 else sys.maxsize
        self._salt = secrets.randbits(29) | 1 << 29 | 1  # random, so no text can force collisions
        self._slots = np.full(1, _FREE, np.int32)
        # A row for each word: its hash, its start and stop in `_letters`, and its count.
        self._entries = np.zeros((1, 4), np.int64)
        self._letters = np.empty(0, np.uint32)

    def encode(self, text: Text, split: Split) -> Iterator[Tokens]:
        """Yield a text's token ids in chunks, with a BREAK after each document that has a word."""
        in_document = False
        for chunk in one_document_per_line(text, split):
            characters = np.frombuffer(f"{self._prepare(chunk)}  ".encode("utf-32-le", "replace"), np.uint32)
            found = _find_words(characters, self._kinds, self._salt, self._max_length, in_document)
            self._reserve(len(characters))
            hash_table = self._slots, self._entries, self._letters
            tokens, self.size = _look_up(found, characters, hash_table, self.size)
            check_distinct_words(self.size, self._max_words)
            if len(tokens):
                in_document = bool(tokens[-1] != BREAK)
                yield tokens
        if in_document:
            yield np.array([BREAK], np.int32)

    @property
    def counts(self) -> NDArray[np.int64]:
        """(size,) how often each token id has occurred. Writing to it changes what `ranked` returns."""
        return self._entries[: self.size, 3]

    def ranked(self, min_count: int = 1) -> tuple[tuple[str, ...], NDArray[np.int64], Tokens]:
        """Return the vocabulary (commonest first, then by code point), its counts, and each token id's rank.

        The ranks have shape (size + 1,), and `ranks[BREAK]` is BREAK. A word that is rarer than `min_count`
        is left out of the vocabulary, and its rank is the vocabulary's length.
        """
        letters = self._letters[: self._letters_used()].tobytes().decode("utf-32-le")
        counts = self.counts
        kept = np.flatnonzero(counts >= min_count)
        words = [
            letters[start:stop] for start, stop in zip(*self._entries[kept, 1:3].T.tolist(), strict=True)
        ]
        order = np.array(sorted(range(len(words)), key=words.__getitem__), np.int64)
        order = order[np.argsort(-counts[kept[order]], kind="stable")]
        ranks = np.full(self.size + 1, len(words), np.int32)
        ranks[kept[order]], ranks[BREAK] = np.arange(len(words)), BREAK
        return tuple(words[k] for k in order.tolist()), counts[kept[order]], ranks

    def sample(self) -> list[str]:
        """Return a few thousand of the distinct words, rare ones included, and the longest."""
        if not self.size:
            return []
        spans = self._entries[: self.size, 1:3]
        rows = {*range(0, self.size, max(1, self.size // 2000)), int(np.diff(spans).argmax())}
        return [self._letters[start:stop].tobytes().decode("utf-32-le") for start, stop in spans[list(rows)]]

    def _letters_used(self) -> int:
        return int(self._entries[self.size - 1, 2]) if self.size else 0

    def _reserve(self, characters: int) -> None:
        """Grow the hash table to hold every new word that this many characters could contain."""
        max_size = self.size + characters // 2 + 1
        self._entries = _with_capacity(self._entries, max_size)
        self._letters = _with_capacity(self._letters, self._letters_used() + characters)
        if len(self._slots) < 1.5 * max_size:
            self._slots = np.full(1 << (2 * max_size).bit_length(), _FREE, np.int32)
            _rehash(self._slots, self._entries, self.size)


def _with_capacity(array: NDArray[Any], length: int) -> NDArray[Any]:
    """Return the array if it has `length` rows or more, and otherwise a copy with twice that capacity."""
    if len(array) >= length:
        return array
    longer = np.empty((2 * length, *array.shape[1:]), array.dtype)
    longer[: len(array)] = array
    return longer


@cache
def _character_kinds(tokens: Tokenizer, word_rule: WordRule) -> NDArray[np.uint8]:
    """Return the kind of every code point: _GAP, _LETTER, _JOINER or _NEWLINE."""
    kinds = np.full(sys.maxunicode + 1, _GAP if tokens == "words" else _LETTER, np.uint8)
    if tokens == "words":
        code_points = np.arange(len(kinds), dtype="<u4")
        code_points[0xD800:0xE000] = 0  # surrogates, which are not characters
        for run in regex.finditer(f"{LETTER}+", code_points.tobytes().decode("utf-32-le")):
            kinds[run.start() : run.end()] = _LETTER
        kinds[list(map(ord, JOINERS[word_rule]))] = _JOINER
    kinds[[ord(" "), ord("\t"), ord("\n")]] = _GAP, _GAP, _NEWLINE
    return kinds


@kernel
def _find_words(
    characters: NDArray[np.uint32], kinds: NDArray[np.uint8], salt: int, max_length: int, in_document: bool
) -> NDArray[np.uint32]:
    """Return (tokens, 3) the hash, start and length of each word. A row of length 0 is a BREAK.

    The characters must end in two spaces. `in_document` says whether a word has come since the last BREAK.
    A word is cut to `max_length` characters, less a joiner that it would then end in.
    """
    found, written, position = np.empty((len(characters), 3), np.uint32), 0, 0
    while position < len(characters):
        kind = kinds[characters[position]]
        if kind != _LETTER:
            if kind == _NEWLINE and in_document:
                found[written], written, in_document = 0, written + 1, False
            position += 1
            continue

        start, word_hash = position, np.int64(0)
        while kind == _LETTER or (kind == _JOINER and kinds[characters[position + 1]] == _LETTER):
            word_hash = _extend_hash(word_hash, characters[position], salt)
            position += 1
            kind = kinds[characters[position]]
        length = position - start
        if length > max_length:
            length = max_length if kinds[characters[start + max_length - 1]] == _LETTER else max_length - 1
            word_hash = np.int64(0)
            for k in range(length):
                word_hash = _extend_hash(word_hash, characters[start + k], salt)
        found[written, 0], found[written, 1], found[written, 2] = word_hash, start, length
        written, in_document = written + 1, True
    return found[:written]


@kernel
def _look_up(
    found: NDArray[np.uint32], characters: NDArray[np.uint32], hash_table: tuple[Any, ...], size: int
) -> tuple[Tokens, int]:
    """Return the token ids of what `_find_words` found, and the new number of distinct words.

    New words are added to `hash_table`, which is (slots, entries, letters) and must have the capacity.
    """
    slots, entries, letters = hash_table
    tokens, mask, last = np.full(len(found), BREAK, np.int32), len(slots) - 1, len(found) - 1
    for token in range(len(found)):
        # A slot leads to an entry, and that to letters. Each is prefetched in time to find the next.
        # A free slot leads nowhere, which does no harm to a prefetch.
        prefetch(slots, found[min(token + 3 * _PREFETCH_DISTANCE, last), 0] & mask)
        prefetch(entries, 4 * slots[found[min(token + 2 * _PREFETCH_DISTANCE, last), 0] & mask])
        prefetch(letters, entries[slots[found[min(token + _PREFETCH_DISTANCE, last), 0] & mask], 1])

        word_hash, start, length = np.int64(found[token, 0]), found[token, 1], np.int64(found[token, 2])
        if not length:
            continue
        slot = word_hash & mask
        while slots[slot] != _FREE:
            token_id = slots[slot]
            if entries[token_id, 0] == word_hash and entries[token_id, 2] - entries[token_id, 1] == length:
                first, matched = entries[token_id, 1], 0
                while matched < length and letters[first + matched] == characters[start + matched]:
                    matched += 1
                if matched == length:
                    break
            slot = (slot + 1) & mask
        if slots[slot] == _FREE:
            first = entries[size - 1, 2] if size else 0
            for k in range(length):
                letters[first + k] = characters[start + k]
            entries[size] = word_hash, first, first + length, 0
            slots[slot] = size
            size += 1
        tokens[token] = slots[slot]
        entries[slots[slot], 3] += 1
    return tokens, size


@inlined
def _extend_hash(word_hash: np.int64, character: np.uint32, salt: int) -> np.int64:
    """Return the hash of a word with one more character."""
    return ((word_hash ^ np.int64(character)) * salt >> 13) & 0xFFFFFFFF


@kernel
def _rehash(slots: NDArray[np.int32], entries: NDArray[np.int64], size: int) -> None:
    """Insert the first `size` entries into empty `slots`."""
    for token_id in range(size):
        slot = entries[token_id, 0] & (len(slots) - 1)
        while slots[slot] != _FREE:
            slot = (slot + 1) & (len(slots) - 1)
        slots[slot] = token_id
