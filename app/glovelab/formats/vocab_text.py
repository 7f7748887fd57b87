"""The C program's vocab.txt: a word and its count on each line."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from glovelab.errors import GloveLabError
from glovelab.formats.text_file import TextFile

VOCAB_FILE = "vocab.txt"

_ENTRY = re.compile(r"(.*[^ \t])[ \t]+([0-9]{1,18})")


def write_vocab(path: Path, words: Sequence[str], counts: NDArray[np.int64]) -> None:
    path.write_bytes(vocab_bytes(words, counts))


def vocab_bytes(words: Sequence[str], counts: NDArray[np.int64]) -> bytes:
    lines = (f"{word} {count}\n" for word, count in zip(words, counts.tolist(), strict=True))
    return "".join(lines).encode()


def read_vocab(path: Path, encoding: str | None = None) -> tuple[tuple[str, ...], NDArray[np.int64]]:
    """Return the words and their counts (words,). Blank lines are skipped, as in the C program."""
    counts: dict[str, int] = {}
    text = TextFile(path, encoding=encoding, name=str(path)).read()
    for number, line in enumerate(re.split("\r\n?|\n", text), 1):
        if not (line := line.strip(" \t")):
            continue
        if not (entry := _ENTRY.fullmatch(line)):
            raise GloveLabError(f"{path}, line {number}: expected a word and its count, not {line[:60]!r}.")
        if entry[1] in counts:
            raise GloveLabError(f"{path}, line {number}: {entry[1][:60]!r} is listed twice.")
        counts[entry[1]] = int(entry[2])
    return tuple(counts), np.array(list(counts.values()), np.int64)
