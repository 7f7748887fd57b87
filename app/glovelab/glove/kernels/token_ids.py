"""Give each distinct word a number, without making a Python string for each running word.

This finds the same words as `text.words`, by one compiled scan over the characters with a hash table.
"""

import secrets
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any

import numpy as np
import regex
from numpy.typing import NDArray

from glovelab.glove.kernels.jit import kernel
from glovelab.glove.tokenize import (
    BREAK,
    LETTER,
    Split,
    Text,
    Tokenizer,
    Tokens,
    check_distinct_words,
    normalise,
    one_document_per_line,
)

_GAP, _LETTER, _APOSTROPHE, _NEWLINE = range(4)
_FREE = -1


def encode_texts(
    texts: Iterable[Text], split: Split, max_words: int | None
) -> tuple[tuple[str, ...], NDArray[np.int64], Tokens, list[int]]:
    """Return the vocabulary, its counts, the token ids, and the offsets at which texts begin and end."""
    encoder, chunks, offsets = TokenEncoder(max_words=max_words), [np.empty(0, np.int32)], [0]
    for text in texts:
        encoded = list(encoder.encode(text, split))
        chunks += encoded
        offsets.append(offsets[-1] + sum(map(len, encoded)))
    vocabulary, counts, ranks = encoder.ranked()
    for chunk in chunks:
        chunk[:] = ranks[chunk]
    return vocabulary, counts, np.concatenate(chunks), offsets


class TokenEncoder:
    """The words met so far, numbered in the order in which they first came."""

    def __init__(self, tokens: Tokenizer = "words", max_words: int | None = None) -> None:
        self.size = 0
        self._max_words = max_words
        self._kinds = _kinds(tokens)
        self._prepare: Callable[[str], str] = normalise if tokens == "words" else str
        self._salt = secrets.randbits(29) | 1 << 29 | 1  # so that no text can be written to collide
        self._slots = np.full(1, _FREE, np.int32)
        self._entries = np.zeros((1, 4), np.int64)  # a word's hash, start and stop in letters, and count
        self._letters = np.empty(0, np.uint32)

    def encode(self, text: Text, split: Split) -> Iterator[Tokens]:
        """The text's words as numbers, in chunks, with a BREAK after each document that has a word."""
        inside = False
        for chunk in one_document_per_line(text, split):
            characters = np.frombuffer(f"{self._prepare(chunk)}  ".encode("utf-32-le", "replace"), np.uint32)
            self._make_room(len(characters))
            known = self._slots, self._entries, self._letters
            tokens, self.size = _scan(characters, self._kinds, known, self.size, self._salt, inside)
            check_distinct_words(self.size, self._max_words)
            if len(tokens):
                inside = bool(tokens[-1] != BREAK)
                yield tokens
        if inside:
            yield np.array([BREAK], np.int32)

    @property
    def counts(self) -> NDArray[np.int64]:
        """How often each number has come."""
        return self._entries[: self.size, 3]

    def ranked(self, min_count: int = 1) -> tuple[tuple[str, ...], NDArray[np.int64], Tokens]:
        """The vocabulary (commonest first, then by code point), its counts, and each number's rank.

        `ranks[BREAK]` is BREAK. A word that is rarer than `min_count` ranks just past the vocabulary.
        """
        spelt = self._letters[: self._used()].tobytes().decode("utf-32-le")
        counts = self.counts
        kept = np.flatnonzero(counts >= min_count)
        words = [spelt[start:stop] for start, stop in zip(*self._entries[kept, 1:3].T.tolist(), strict=True)]
        order = np.array(sorted(range(len(words)), key=words.__getitem__), np.int64)
        order = order[np.argsort(-counts[kept[order]], kind="stable")]
        ranks = np.full(self.size + 1, len(words), np.int32)
        ranks[kept[order]], ranks[BREAK] = np.arange(len(words)), BREAK
        return tuple(words[k] for k in order.tolist()), counts[kept[order]], ranks

    def _used(self) -> int:
        return int(self._entries[self.size - 1, 2]) if self.size else 0

    def _make_room(self, characters: int) -> None:
        most = self.size + characters // 2 + 1
        self._entries = _at_least(self._entries, most)
        self._letters = _at_least(self._letters, self._used() + characters)
        if len(self._slots) < 1.5 * most:
            self._slots = np.full(1 << (2 * most).bit_length(), _FREE, np.int32)
            _place_again(self._slots, self._entries, self.size)


def _at_least(array: NDArray[Any], length: int) -> NDArray[Any]:
    if len(array) >= length:
        return array
    longer = np.empty((2 * length, *array.shape[1:]), array.dtype)
    longer[: len(array)] = array
    return longer


@cache
def _kinds(tokens: Tokenizer) -> NDArray[np.uint8]:
    """What each code point is to the scan."""
    kinds = np.full(sys.maxunicode + 1, _GAP if tokens == "words" else _LETTER, np.uint8)
    if tokens == "words":
        points = np.arange(len(kinds), dtype="<u4")
        points[0xD800:0xE000] = 0  # surrogates, which are not characters
        for run in regex.finditer(f"{LETTER}+", points.tobytes().decode("utf-32-le")):
            kinds[run.start() : run.end()] = _LETTER
        kinds[ord("'")] = _APOSTROPHE
    kinds[[ord(" "), ord("\t"), ord("\n")]] = _GAP, _GAP, _NEWLINE
    return kinds


@kernel
def _scan(
    characters: NDArray[np.uint32],
    kinds: NDArray[np.uint8],
    known: tuple[Any, ...],
    size: int,
    salt: int,
    inside: bool,
) -> tuple[Tokens, int]:
    """The tokens of some characters that end in two spaces, and the new number of distinct words."""
    slots, entries, letters = known
    tokens, made, at = np.empty(len(characters), np.int32), 0, 0
    while at < len(characters):
        kind = kinds[characters[at]]
        if kind != _LETTER:
            if kind == _NEWLINE and inside:
                tokens[made], made, inside = BREAK, made + 1, False
            at += 1
            continue

        start, code = at, np.int64(0)
        while kind == _LETTER or (kind == _APOSTROPHE and kinds[characters[at + 1]] == _LETTER):
            code = ((code ^ np.int64(characters[at])) * salt >> 13) & 0xFFFFFFFF
            at += 1
            kind = kinds[characters[at]]

        slot, length = code & (len(slots) - 1), at - start
        while slots[slot] != _FREE:
            number = slots[slot]
            if entries[number, 0] == code and entries[number, 2] - entries[number, 1] == length:
                first, same = entries[number, 1], 0
                while same < length and letters[first + same] == characters[start + same]:
                    same += 1
                if same == length:
                    break
            slot = (slot + 1) & (len(slots) - 1)
        if slots[slot] == _FREE:
            first = entries[size - 1, 2] if size else 0
            for k in range(length):
                letters[first + k] = characters[start + k]
            entries[size] = code, first, first + length, 0
            slots[slot] = size
            size += 1
        number = slots[slot]
        entries[number, 3] += 1
        tokens[made], made, inside = number, made + 1, True
    return tokens[:made].copy(), size


@kernel
def _place_again(slots: NDArray[np.int32], entries: NDArray[np.int64], size: int) -> None:
    for number in range(size):
        slot = entries[number, 0] & (len(slots) - 1)
        while slots[slot] != _FREE:
            slot = (slot + 1) & (len(slots) - 1)
        slots[slot] = number
