"""Which files in an output folder a run wrote, and so may replace or delete.

A run's record lists each of its files with a checksum. A file that is not listed, or has changed since, is
someone else's.
"""

import os
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel, ValidationError

from glovelab.errors import GloveLabError
from glovelab.formats import cooccurrence_binary
from glovelab.formats.cooccurrence_binary import COOCCURRENCE_FILE
from glovelab.formats.glove_binary import BINARY_VECTORS_FILE
from glovelab.formats.glove_text import VECTORS_FILE
from glovelab.formats.vector_files import read_vectors
from glovelab.formats.vocab_text import VOCAB_FILE
from glovelab.training.checkpoints import FOLDER, file_checksum
from glovelab.training.outputs import COUNTED_RECORD, EXTRA_FILES, OUTPUT_FILES, TRAINED_RECORD

_RECORDS = (COUNTED_RECORD, TRAINED_RECORD)
# A record is written after its files, but copying a folder gives them new times, in any order.
_COPYING_SECONDS = 10


class _RunRecord(BaseModel):
    """The fields that counted.json and settings.json share. Early records have no `files`."""

    format: int
    sources: list[str]
    settings: dict[str, Any]
    words: int
    cells: int
    files: dict[str, str] | None = None


class OwnFiles:
    """The files in `out` that earlier runs wrote, as they were when this run began."""

    def __init__(self, out: Path) -> None:
        self.out = out
        self._stamps = {name: _stamp(out / name) for name in OUTPUT_FILES if is_own_file(out / name)}

    def __contains__(self, name: str) -> bool:
        return name in self._stamps and self._stamps[name] == _stamp(self.out / name)

    def foreign(self, names: Collection[str]) -> list[Path]:
        """Return the paths of those of these names that exist, and that no run wrote."""
        return [self.out / name for name in names if os.path.lexists(self.out / name) and name not in self]

    def require_replaceable(self, names: Collection[str]) -> None:
        """Raise an error if writing files of these names would replace one that no run wrote."""
        for path in self.foreign(names):
            raise foreign_file_error(path)


def foreign_file_error(path: Path) -> GloveLabError:
    """Return the error for someone else's file, where one of ours must go."""
    return GloveLabError(
        f"{path} is in the way. GloveLab has no record of writing it as it is, so it will not "
        "replace it. Move it, or choose another folder.",
        setting="out",
    )


def require_inputs_elsewhere(inputs: Sequence[Path], results: Sequence[Path]) -> None:
    """Raise an error if a file to be read is, under any name, one that a run may replace or delete."""
    for result in filter(Path.is_file, results):
        for path in inputs:
            if path.is_file() and path.samefile(result):
                raise GloveLabError(
                    f"The input {path} is in the way: {result} is a name for results. "
                    "Move it, or choose another folder.",
                    setting="out",
                )


def fingerprint(path: Path) -> str:
    """Return what a record keeps of a file: its size and its checksum."""
    return f"{path.stat().st_size}:{file_checksum(path):016x}"


def is_own_file(path: Path) -> bool:
    """Return whether a file is a run's record, or is as the record in its folder says that it was written."""
    if not path.is_file():
        return False
    if path.name in _RECORDS:
        return _read_record(path) is not None
    return any(
        _fits_early_record(path, record, record_path)
        if record.files is None
        else path.name in record.files and record.files[path.name] == fingerprint(path)
        for record_path, record in _records(path.parent)
    )


def _records(out: Path) -> Iterator[tuple[Path, _RunRecord]]:
    """Yield a folder's records, with any that a run left in its working folder while moving files in."""
    for name in _RECORDS:
        for path in [out / name, *(out / FOLDER).glob(f"*{name}")]:
            if record := _read_record(path):
                yield path, record


def _read_record(path: Path) -> _RunRecord | None:
    with suppress(OSError, ValidationError):
        return _RunRecord.model_validate_json(path.read_bytes())
    return None


def _fits_early_record(path: Path, record: _RunRecord, record_path: Path) -> bool:
    """Return whether a file has the shape that a record without `files` implies, and is no later than it."""
    status, words, width = path.stat(), record.words, record.settings.get("width")
    if status.st_mtime > record_path.stat().st_mtime + _COPYING_SECONDS:
        return False
    if path.name == VOCAB_FILE:
        # A run on the C program's table, in that table's folder, did not write the vocabulary.
        borrowed = width is not None and path.with_name(COOCCURRENCE_FILE).exists()
        return not borrowed and _line_count(path) == words
    if not isinstance(width, int):
        size = record.cells * cooccurrence_binary.RECORD.itemsize
        return path.name == COOCCURRENCE_FILE and status.st_size == size
    if path.name == BINARY_VECTORS_FILE:
        return status.st_size == 2 * words * (width + 1) * 8
    with path.open("rb") as file:
        first_line = file.readline(1 << 20).split()
    if path.name == VECTORS_FILE:
        return len(first_line) == width + 1 and _line_count(path) in (words, words + 1)
    return (
        path.name in EXTRA_FILES
        and first_line == [b"%d" % words, b"%d" % width]
        and _begin_alike(path, path.with_name(VECTORS_FILE))
    )


def _begin_alike(first: Path, second: Path) -> bool:
    """Return whether two files of vectors open with the same vector."""
    try:
        one, other = (read_vectors(path, commonest=1).matrix for path in (first, second))
    except GloveLabError:
        return False
    return one.shape == other.shape and np.allclose(one, other, atol=1e-5)


def _line_count(path: Path) -> int:
    with path.open("rb") as file:
        return sum(1 for _ in file)


def _stamp(path: Path) -> tuple[int, int] | None:
    """Return a file's size and the time of its last change, or None if it is gone."""
    with suppress(FileNotFoundError):
        return (status := path.stat()).st_size, status.st_mtime_ns
    return None
