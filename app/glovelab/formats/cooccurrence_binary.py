"""The C program's table: vocab.txt, and cooccurrence.bin with a 16-byte record for each filled cell."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glovelab.errors import GloveLabError
from glovelab.formats.vocab_text import VOCAB
from glovelab.glove.sparse import SparseRows

CELLS = "cooccurrence.bin"
RECORD = np.dtype([("first", "<i4"), ("second", "<i4"), ("count", "<f8")])
"""`first` and `second` are line numbers in vocab.txt."""

_RECORDS_AT_ONCE = 1 << 20


def cells_file(source: Path) -> Path | None:
    """The cells of a counted table, if `source` is their file or its folder."""
    if source.is_dir():
        return next(filter(Path.is_file, [source / CELLS, source / "cooccurrence.shuf.bin"]), None)
    return source if source.match("cooccurrence*.bin") and source.is_file() else None


def write_cells(path: Path, bands: Iterable[SparseRows], *, transposed: bool) -> int:
    """Write a table's consecutive bands of rows, and return the number of cells.

    Counting one side only, the C program writes the earlier word first. That is our table `transposed`.
    """
    row, column = ("second", "first") if transposed else ("first", "second")
    first, filled = 1, 0
    with path.open("wb") as out:
        for starts, columns, counts in bands:
            records = np.empty(len(counts), RECORD)
            records[row] = np.repeat(np.arange(first, first + len(starts) - 1), np.diff(starts))
            records[column], records["count"] = columns + 1, counts
            out.write(records.view(np.uint8).data)
            first, filled = first + len(starts) - 1, filled + len(counts)
    return filled


def read_cells(
    path: Path, size: int, stripes: int, scratch: Path, *, transposed: bool, on_bytes: Callable[[int], None]
) -> list[Callable[[], SparseRows]]:
    """For each stripe (rows s, s + stripes, …), a function that gives its rows.

    Records may come in any order, and a cell that comes twice is added up. They are first dealt into a
    file for each stripe under `scratch`, so the table need never be in memory whole.
    """
    if path.stat().st_size % RECORD.itemsize:
        raise GloveLabError(
            f"{path} is cut short or is not a table: it is not a whole number of 16-byte records."
        )
    row, column = ("second", "first") if transposed else ("first", "second")
    piles = [scratch / f"records-{stripe}" for stripe in range(stripes)]
    for pile in piles:
        pile.write_bytes(b"")
    with path.open("rb") as source:
        while block := source.read(_RECORDS_AT_ONCE * RECORD.itemsize):
            records = _checked(np.frombuffer(block, RECORD), size, path)
            stripe_of = ((records[row] - 1) % stripes).astype(np.uint16)
            dealt = records.view("V16")[np.argsort(stripe_of, kind="stable")]
            edges = np.cumsum(np.bincount(stripe_of, minlength=stripes))
            for pile, part in zip(piles, np.split(dealt, edges[:-1]), strict=True):
                with pile.open("ab") as out:
                    out.write(part.data)
            on_bytes(len(block))

    def rows_of(stripe: int) -> SparseRows:
        from scipy.sparse import coo_array

        records = np.fromfile(piles[stripe], RECORD)
        piles[stripe].unlink()
        places = (records[row] - 1) // stripes, records[column] - 1
        rows = coo_array((records["count"], places), shape=(len(range(stripe, size, stripes)), size)).tocsr()
        return SparseRows(rows.indptr.astype(np.int64), rows.indices.astype(np.int32, copy=False), rows.data)

    return [partial(rows_of, stripe) for stripe in range(stripes)]


def _checked(records: NDArray[Any], size: int, path: Path) -> NDArray[Any]:
    """Without the empty records that the C program sometimes adds."""
    if not records["count"].all():
        records = records[records["count"] != 0]
    for ids in records["first"], records["second"]:
        if len(strays := ids[(ids < 1) | (ids > size)]):
            raise GloveLabError(
                f"{path} has a cell for word number {strays[0]:,}, but {VOCAB} lists {size:,} words. "
                "The two must come from the same count."
            )
    counts = records["count"]
    if len(strays := counts[~((counts > 1e-30) & (counts < 1e30))]):
        raise GloveLabError(f"{path} holds a count of {strays[0]:g}, but counts must be from 1e-30 to 1e30.")
    return records
