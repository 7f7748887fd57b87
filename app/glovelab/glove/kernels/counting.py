"""Count the co-occurrence matrix row by row, in bounded memory and on many threads.

A word's row is the sum of its context windows. The text is read one segment at a time. An index of the
segment says where each word occurs, so that a row can be added up in one dense scratch row and then packed.
Segments grow only as the table does, so memory depends on the filled cells, not on the length of the text.
"""

import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glovelab.glove.distance_weighting import DENOMINATOR, distance_increments
from glovelab.glove.hyperparameters import Window
from glovelab.glove.kernels.jit import kernel
from glovelab.glove.kernels.simd import prefetch, trailing_zeros
from glovelab.glove.kernels.threads import thread_map
from glovelab.glove.sparse import LazyRows, SparseRows
from glovelab.glove.tokenize import BREAK, Tokens

MIN_SEGMENT_TOKENS = 1 << 24
_TOKENS_PER_SLICE = 1 << 20
"""How many tokens at most are added to a segment at a time."""
_CELLS_PER_BAND = 1 << 22


@dataclass(frozen=True)
class CountingMemory:
    """Limits on the memory that counting uses."""

    max_segment_tokens: int = 1 << 30
    """The length in tokens at which a segment is ended, however large the table."""
    spill: Callable[[SparseRows], LazyRows] = lambda rows: lambda: rows
    """Stores partial counts, perhaps on disk, and returns a function that loads them."""


def count_in_bands(
    tokens: Tokens, word_counts: NDArray[np.int64], window: Window, threads: int
) -> Iterator[SparseRows]:
    """Yield the co-occurrence matrix of a text that is in memory, as consecutive bands of rows."""
    bands = count_rows(
        [tokens], len(word_counts), window, row_bands(word_counts, window.reach), threads=threads
    )
    with thread_map(threads) as parallel_map:
        yield from parallel_map(operator.call, bands)


def count_rows(
    text: Iterable[Tokens],
    size: int,
    window: Window,
    groups: Sequence[range],
    *,
    threads: int = 1,
    memory: CountingMemory | None = None,
) -> list[LazyRows]:
    """Count co-occurrences, and return a function for each group of rows that gives its counts.

    `text` is chunks of token ids, from a vocabulary of `size` words. All segments but the last are counted
    at once. The last is added to a group when that group's function is called.
    """
    memory, partial_counts, filled = memory or CountingMemory(), dict[range, LazyRows](), 0

    def add_segment(segment: tuple[Any, ...], group: range) -> SparseRows:
        empty = SparseRows(np.zeros(len(group) + 1, np.int64), np.empty(0, np.int32), np.empty(0))
        earlier = partial_counts.pop(group)() if group in partial_counts else empty
        return _add_segment(earlier, np.arange(group.start, group.stop, group.step), segment, window)

    def finish(segment: tuple[Any, ...], group: range) -> SparseRows:
        rows = add_segment(segment, group)
        np.divide(rows.counts, DENOMINATOR, out=rows.counts)
        return rows

    def segment_length() -> int:
        return min(memory.max_segment_tokens, max(MIN_SEGMENT_TOKENS, filled // 2))

    for tokens, is_last in _segments(text, window.reach, segment_length):
        segment, filled = (tokens, *_index_positions(tokens, size, window.reach)), 0
        if not is_last:
            with thread_map(threads) as parallel_map:
                for group, rows in zip(
                    groups, parallel_map(partial(add_segment, segment), groups), strict=True
                ):
                    partial_counts[group], filled = memory.spill(rows), filled + len(rows.counts)
            del segment
    return [partial(finish, segment, group) for group in groups]


def _segments(
    text: Iterable[Tokens], reach: int, segment_length: Callable[[], int]
) -> Iterator[tuple[Tokens, bool]]:
    """Yield each segment of the text, with margins of `reach` tokens, and whether it is the last.

    `segment_length` is called before each segment, and returns roughly how many tokens it should hold.
    """
    margin = np.full(reach, BREAK, np.int32)
    parts, length, target_length = [margin, margin], 0, segment_length()
    for chunk in text:
        for start in range(0, len(chunk), _TOKENS_PER_SLICE):
            if length >= target_length:
                tokens = np.concatenate(parts)
                parts, length = [tokens[-2 * reach :].copy()], 0
                yield tokens, False
                target_length = segment_length()
            parts.append(chunk[start : start + _TOKENS_PER_SLICE])
            length += len(parts[-1])
    tokens = np.concatenate([*parts, margin])
    parts.clear()
    yield tokens, True


def _add_segment(
    earlier: SparseRows, rows: NDArray[np.int64], segment: tuple[Any, ...], window: Window
) -> SparseRows:
    """Return `earlier` plus a segment's counts for these rows. `segment` is (tokens, edges, positions)."""
    tokens, edges, positions = segment
    both_sides = window.side == "both"
    max_pairs = (edges[rows + 1] - edges[rows]) * window.reach * (1 + both_sides)
    capacity = int(np.minimum(len(edges) - 1, max_pairs + np.diff(earlier.starts)).sum())
    updated = SparseRows(np.zeros(len(rows) + 1, np.int64), np.empty(capacity, np.int32), np.empty(capacity))
    _add_rows(
        rows,
        tokens,
        edges,
        positions,
        distance_increments(window),
        both_sides,
        tuple(earlier),
        tuple(updated),
    )
    updated.columns.resize(updated.starts[-1], refcheck=False)
    updated.counts.resize(updated.starts[-1], refcheck=False)
    return updated


@kernel
def _index_positions(tokens: Tokens, size: int, reach: int) -> tuple[NDArray[np.int64], NDArray[np.int32]]:
    """Return an inverted index: word i occurs at `positions[edges[i]:edges[i + 1]]`. Margins are left out."""
    edges = np.zeros(size + 1, np.int64)
    for position in range(reach, len(tokens) - reach):
        if tokens[position] != BREAK:
            edges[tokens[position] + 1] += 1
    for i in range(size):
        edges[i + 1] += edges[i]
    positions, next_free = np.empty(edges[size], np.int32), edges.copy()
    for position in range(reach, len(tokens) - reach):
        if tokens[position] != BREAK:
            positions[next_free[tokens[position]]] = position
            next_free[tokens[position]] += 1
    return edges, positions


@kernel
def _add_rows(
    rows: NDArray[np.int64],
    tokens: Tokens,
    edges: NDArray[np.int64],
    positions: NDArray[np.int32],
    increments: NDArray[np.float64],
    both_sides: bool,
    earlier: tuple[Any, ...],
    updated: tuple[Any, ...],
) -> None:
    """Fill `updated` with `earlier` plus this segment's counts, for the given rows.

    Both are the three arrays of a `SparseRows`. `increments` is `distance_increments`, of shape (reach,).
    """
    (old_starts, old_columns, old_counts), (starts, columns, counts) = earlier, updated
    size, reach = len(edges) - 1, len(increments)
    row, row_columns = np.zeros(size), np.empty(size + 1, np.uint32)
    bitset = np.zeros(size // 32 + 1, np.int64)
    for k in range(len(rows)):
        filled = 0
        for cell in range(old_starts[k], old_starts[k + 1]):
            row_columns[filled] = old_columns[cell]
            row[row_columns[filled]] = old_counts[cell]
            filled += 1

        for occurrence in range(edges[rows[k]], edges[rows[k] + 1]):
            ahead = positions[min(occurrence + 6, len(positions) - 1)]
            prefetch(tokens, ahead - reach)
            prefetch(tokens, ahead)
            prefetch(tokens, ahead + reach)
            position = positions[occurrence]
            for direction in range(-1, 2 if both_sides else 0, 2):
                for d in range(reach):
                    context = tokens[np.uint32(position + direction * (d + 1))]
                    if context == BREAK:
                        break
                    j = np.uint32(context)
                    row_columns[np.uint32(filled)] = j  # kept only if the cell was empty
                    filled += int(row[j] == 0)
                    row[j] += increments[d]

        _sort(row_columns[:filled], bitset)
        starts[k + 1] = starts[k] + filled
        packed_columns, packed_counts = columns[starts[k] :], counts[starts[k] :]
        for cell in range(filled):
            j = row_columns[cell]
            packed_columns[cell], packed_counts[cell] = j, row[j]
            row[j] = 0


@kernel
def _sort(distinct: NDArray[np.uint32], bitset: NDArray[np.int64]) -> None:
    """Sort distinct numbers in place: by insertion if they are few, else by setting and reading back bits.

    `bitset` is scratch space with 32 bits used in each entry. It must be all zero, and is left so.
    """
    if len(distinct) ** 2 < len(bitset):
        for k in range(1, len(distinct)):
            number, index = distinct[k], k
            while index and distinct[index - 1] > number:
                distinct[index] = distinct[index - 1]
                index -= 1
            distinct[index] = number
        return
    for number in distinct:
        bitset[number >> 5] |= np.int64(1) << (number & 31)
    written = 0
    for group in range(len(bitset)):
        bits = bitset[group]
        if bits:
            bitset[group] = 0
            while bits:
                distinct[np.uint32(written)] = 32 * group + trailing_zeros(bits)
                bits &= bits - 1
                written += 1


def row_bands(word_counts: NDArray[np.int64], reach: int) -> list[range]:
    """Split the rows into consecutive bands, each of which takes little memory to count."""
    max_cells = np.cumsum(np.minimum(len(word_counts), 2 * reach * word_counts))
    starts = (np.flatnonzero(np.diff(max_cells // _CELLS_PER_BAND)) + 1).tolist()
    return list(map(range, [0, *starts], [*starts, len(word_counts)]))
