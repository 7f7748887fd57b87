"""Saving vectors in any format, which the path's suffix may choose."""

import bz2
import gzip
import lzma
import re
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from functools import partial
from io import BufferedIOBase
from pathlib import Path
from typing import IO

import numpy as np

from glovelab.arguments import StrPath, briefly, checked_path
from glovelab.errors import GloveLabError, join_names
from glovelab.formats import projector
from glovelab.formats.atomic import atomically
from glovelab.formats.glove_binary import glove_binary_chunks
from glovelab.formats.glove_text import VECTORS_FILE, glove_chunks
from glovelab.formats.vector_batches import check_before_writing, row_slices
from glovelab.formats.vocab_text import VOCAB_FILE, vocab_bytes
from glovelab.formats.word2vec_format import word2vec_chunks
from glovelab.glove.model import Parameters
from glovelab.glove.vectors import UNKNOWN_TOKEN, Vectors
from glovelab.setting_spec import checked_boolean, require_setting

_UNWRITABLE = re.compile(r"[\t\r\n\ud800-\udfff]")

Files = dict[Path, Iterable[bytes]]
"""The files to write, each with its content in chunks."""


def _projector_files(path: Path, vectors: Vectors) -> Files:
    labels = path.with_name(projector.labels_name(path.name))
    return {path: projector.vector_chunks(vectors), labels: projector.label_chunks(vectors)}


def _glove_binary_files(path: Path, vectors: Vectors) -> Files:
    """Only the sum W + W̃ is known, so each gets half of it, and the biases are 0."""
    if path.name == VOCAB_FILE:
        raise GloveLabError(
            f"This format keeps its words in {VOCAB_FILE}. Choose another name.", setting="path"
        )
    vectors = _without_unknown_row(vectors)
    half, zeros = vectors.matrix / 2, np.zeros(len(vectors), vectors.matrix.dtype)
    parameters = Parameters(word=half, context=half, word_bias=zeros, context_bias=zeros)
    return {path: glove_binary_chunks(parameters), **_vocab_file(path.parent, vectors)}


def _folder_files(path: Path, vectors: Vectors) -> Files:
    vocab = {} if vectors.counts is None else _vocab_file(path, _without_unknown_row(vectors))
    return {path / VECTORS_FILE: glove_chunks(vectors), **vocab}


WRITERS: dict[str, Callable[[Path, Vectors], Files]] = {
    "glove": lambda path, vectors: {path: glove_chunks(vectors)},
    "word2vec": lambda path, vectors: {path: word2vec_chunks(vectors)},
    "word2vec-binary": lambda path, vectors: {path: word2vec_chunks(vectors, binary=True)},
    "projector": _projector_files,
    "glove-binary": _glove_binary_files,
    "folder": _folder_files,
}
SUFFIXES = {".txt": "glove", ".vec": "word2vec", ".bin": "word2vec-binary", ".tsv": "projector"}
_COMPRESSORS: dict[str, Callable[[IO[bytes]], BufferedIOBase]] = {
    # With no name or date in it, and at the level that the gzip program uses.
    ".gz": partial(gzip.GzipFile, "", "wb", 6, mtime=0),
    ".bz2": partial(bz2.BZ2File, mode="wb"),
    ".xz": partial(lzma.LZMAFile, mode="wb"),
}


def write_vectors(given_path: StrPath, vectors: Vectors, format: str | None, *, overwrite: bool) -> None:
    """Write vectors in one of the `WRITERS`' formats. No file appears until all of them are whole."""
    path, overwrite = Path(checked_path("path", given_path)), checked_boolean("overwrite", overwrite)
    require_setting("path", given_path, given_path != "", "a file's or a folder's name")
    format = _format_of(path) if format is None else format
    require_setting("format", format, isinstance(format, str) and format in WRITERS, " or ".join(WRITERS))
    _require_writable(vectors)
    try:
        if format != "folder" and path.exists() and not path.is_file():
            raise GloveLabError(f"{path} is a folder or a device, but this needs a file.", setting="path")
        files = WRITERS[format](path, vectors)
        # An empty file has nothing to lose, and is what `tempfile` makes.
        taken = [str(each) for each in files if each.exists() and each.stat().st_size]
        if taken and not overwrite:
            raise GloveLabError(
                f"Saving would replace {join_names(taken)}. Choose another path, or pass overwrite=True.",
                setting="overwrite",
            )
        if format == "folder":
            path.mkdir(exist_ok=True)
        _write_all(files)
    except OSError as error:
        raise GloveLabError(f"{path} cannot be written: {error.strerror}.", setting="path") from error


def _format_of(path: Path) -> str:
    if path.is_dir() or not path.suffix:
        return "folder"
    name = path.name.lower()
    suffix = Path(Path(name).stem if path.suffix.lower() in _COMPRESSORS else name).suffix
    if suffix not in SUFFIXES:
        raise GloveLabError(
            f"The name {path.name} does not say which format to write. End it in {' or '.join(SUFFIXES)}, "
            f"or give format: {' or '.join(WRITERS)}.",
            setting="format",
        )
    return "word2vec" if suffix == ".txt" and "word2vec" in name else SUFFIXES[suffix]


def _require_writable(vectors: Vectors) -> None:
    """Raise an error for vectors that could not be read back."""
    if not _without_unknown_row(vectors).matrix.size:
        raise GloveLabError("These vectors are empty, so there is nothing to save.")
    for rows in row_slices(vectors.matrix):
        check_before_writing(vectors.matrix[rows])
    for word in vectors.words:
        if not word or _UNWRITABLE.search(word):
            raise GloveLabError(
                f"The word {briefly(word)} cannot be saved. A word must not be empty, or hold a tab, "
                "a line break or half of a surrogate pair.",
                setting="words",
            )


def _write_all(files: Files) -> None:
    with ExitStack() as drafts:
        for path, chunks in files.items():
            compress = _COMPRESSORS.get(path.suffix.lower())
            draft = drafts.enter_context(atomically(path))
            with draft.open("wb") as file, compress(file) if compress else file as out:
                out.writelines(chunks)


def _vocab_file(folder: Path, vectors: Vectors) -> Files:
    counts = np.zeros(len(vectors), np.int64) if vectors.counts is None else vectors.counts
    return {folder / VOCAB_FILE: [vocab_bytes(vectors.words, counts)]}


def _without_unknown_row(vectors: Vectors) -> Vectors:
    """Return the vectors without the last row of a GloVe file, which the C program's vocab.txt leaves out."""
    is_added = len(vectors) and vectors.words[-1] == UNKNOWN_TOKEN
    was_counted = is_added and vectors.counts is not None and vectors.counts[-1]
    return vectors.commonest(len(vectors) - 1) if is_added and not was_counted else vectors
