"""The two files that TensorFlow's Embedding Projector loads. Line n of each is word n."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import PurePosixPath

from glovelab.errors import GloveLabError
from glovelab.formats.columns import SAMPLE_ROWS, Columns
from glovelab.formats.decimals import text_lines
from glovelab.formats.delimited import split_lines, split_rows
from glovelab.formats.text_file import TextFile
from glovelab.formats.vector_columns import word_column, word_headings
from glovelab.glove.vectors import Vectors

LABELS_FILE = "metadata.tsv"

_WORDS_PER_CHUNK = 10_000
_LABELS_NAME = re.compile(r"(?<![a-z])(meta(data)?|labels?|words)(?![a-z])", re.IGNORECASE)
_VECTORS_NAME = re.compile(r"(?<![a-z])(vec(tor)?s?|tensors?|embeddings?)(?![a-z])", re.IGNORECASE)


def is_labels(name: str) -> bool:
    """Return whether a file's name marks it as the labels of vectors in another file."""
    path = PurePosixPath(name.lower())
    is_text = not {".tsv", ".txt"}.isdisjoint(path.suffixes)
    return is_text and bool(_LABELS_NAME.search(path.name)) and not _VECTORS_NAME.search(path.name)


def find_labels(vectors: str, names: Sequence[str]) -> str | None:
    """Return which of these files labels the file `vectors`: the one named like it, or the only one."""
    found = [name for name in names if is_labels(name) and name != vectors]
    stem = _VECTORS_NAME.sub("", vectors.rpartition(".")[0])
    found = (
        [name for name in found if name == labels_name(vectors)]
        or [name for name in found if _LABELS_NAME.sub("", name.rpartition(".")[0]) == stem]
        or found
    )
    return found[0] if len(found) == 1 else None


def labels_name(vectors: str) -> str:
    """Return the name for a file's labels: metadata.tsv for vectors.tsv, and sea-metadata.tsv for sea.tsv."""
    stem = re.sub(r"(?i)\.tsv(\.\w+)?$", "", vectors)
    return (
        f"{_VECTORS_NAME.sub('metadata', stem)}.tsv"
        if _VECTORS_NAME.search(stem)
        else f"{stem}-{LABELS_FILE}"
    )


def read_labels(text: TextFile, count: int, names: Sequence[str]) -> tuple[list[str], str]:
    """Return the labels of `count` vectors, and where they were read from. `names` may name their column.

    The Projector skips blank lines, and wants a header just where there are several columns. Here one line
    too many is taken for a header too, if it reads as one.
    """
    lines = list(islice((line for line in split_lines(text, text.name) if line.strip(" \t")), count + 2))
    several = bool(lines) and "\t" in lines[0].rstrip()
    has_header = several or (len(lines) == count + 1 and bool(word_headings(lines[:1]) or lines[0] == "0"))
    if len(lines) - has_header != count:
        found = "more" if len(lines) > count + 1 else f"{len(lines) - has_header:,}"
        where = " under its header" if has_header else ""
        raise GloveLabError(f"There are {count:,} vectors, but {text.name} has {found} labels{where}.")
    if not several:
        return [line.strip(" \t") for line in lines[has_header:]], text.name
    header, *rows = split_rows(text.name, lines, "\t")
    table = Columns.under(header, rows[:SAMPLE_ROWS])
    filled = [column for column in range(table.width) if table.cells(column)]
    texts = [column for column in filled if not table.holds_numbers(column)]
    column, *others = [table.find(name) for name in names[:1]] or word_column(table, texts) or filled or [0]
    if others:
        raise table.cannot_tell("the words", [column, *others], [column])
    return [row.cell(column) or " " for row in rows], f"{table.label(column)} in {text.name}"


def vector_chunks(vectors: Vectors) -> Iterator[bytes]:
    """Yield the file of vectors: one on each line, with tabs between its numbers."""
    for chunk in text_lines(("",) * len(vectors), vectors.matrix):
        yield chunk[1:].replace(b"\n ", b"\n").replace(b" ", b"\t")


def label_chunks(vectors: Vectors) -> Iterator[bytes]:
    """Yield the file of labels: a word on each line. The Projector expects no heading over one column."""
    for start in range(0, len(vectors), _WORDS_PER_CHUNK):
        words = vectors.words[start : start + _WORDS_PER_CHUNK]
        yield "".join(f"{_label(word)}\n" for word in words).encode()


def _label(word: str) -> str:
    """Return a word as one cell that is not blank.

    The Projector skips a line that JavaScript's `trim` empties, which would give every later label to the
    wrong point. To `trim`, U+FEFF is white space too.
    """
    return re.sub("[\t\r\n\ufeff]", " ", word).strip() or "␣"
