"""Counting: a row of the table is the sum of the neighbours at every occurrence of its word.

The text is taken a segment at a time. An index of the segment says where each word occurs, so that a row
can be added up in one dense scratch row and then packed. Segments grow only as the table does,
so memory follows the filled cells and not the length of the text.
"""

import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glovelab.glove.hyperparameters import DENOMINATOR, Window
from glovelab.glove.kernels.jit import kernel
from glovelab.glove.kernels.simd import prefetch, trailing_zeros
from glovelab.glove.kernels.threads import thread_map
from glovelab.glove.sparse import LazyRows, SparseRows
from glovelab.glove.tokenize import BREAK, Tokens

MIN_SEGMENT_TOKENS = 1 << 24
_SLICE = 1 << 20


@dataclass(frozen=True)
class CountingMemory:
    """How counting may use memory. `set_aside` is handed partial counts, and may keep them elsewhere."""

    longest_segment: int = 1 << 30
    set_aside: Callable[[SparseRows], LazyRows] = lambda rows: lambda: rows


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
    room: CountingMemory | None = None,
) -> list[LazyRows]:
    """The rows of each group. `text` is the tokens of a vocabulary of `size` words, in chunks.

    All segments but the last are counted now. The last is added to a group when that group is asked for.
    """
    room, held, filled = room or CountingMemory(), dict[range, LazyRows](), 0

    def add(segment: tuple[Any, ...], group: range) -> SparseRows:
        nothing = SparseRows(np.zeros(len(group) + 1, np.int64), np.empty(0, np.int32), np.empty(0))
        earlier = held.pop(group)() if group in held else nothing
        return _add_segment(earlier, np.arange(group.start, group.stop, group.step), segment, window)

    def finish(segment: tuple[Any, ...], group: range) -> SparseRows:
        rows = add(segment, group)
        np.divide(rows.counts, DENOMINATOR, out=rows.counts)
        return rows

    def enough() -> int:
        return min(room.longest_segment, max(MIN_SEGMENT_TOKENS, filled // 2))

    for tokens, is_last in _segments(text, window.reach, enough):
        segment, filled = (tokens, *_index(tokens, size, window.reach)), 0
        if not is_last:
            with thread_map(threads) as each:
                for group, rows in zip(groups, each(partial(add, segment), groups), strict=True):
                    held[group], filled = room.set_aside(rows), filled + len(rows.counts)
            del segment
    return [partial(finish, segment, group) for group in groups]


def _segments(text: Iterable[Tokens], reach: int, enough: Callable[[], int]) -> Iterator[tuple[Tokens, bool]]:
    """Stretches of the text, each with `reach` more tokens at both ends, and whether it is the last."""
    margin = np.full(reach, BREAK, np.int32)
    parts, length, wanted = [margin, margin], 0, enough()
    for chunk in text:
        for start in range(0, len(chunk), _SLICE):
            if length >= wanted:
                tokens = np.concatenate(parts)
                parts, length = [tokens[-2 * reach :].copy()], 0
                yield tokens, False
                wanted = enough()
            parts.append(chunk[start : start + _SLICE])
            length += len(parts[-1])
    tokens = np.concatenate([*parts, margin])
    parts.clear()
    yield tokens, True


def _add_segment(
    earlier: SparseRows, rows: NDArray[np.int64], segment: tuple[Any, ...], window: Window
) -> SparseRows:
    tokens, edges, places = segment
    both = window.side == "both"
    readings = (edges[rows + 1] - edges[rows]) * window.reach * (1 + both)
    room = int(np.minimum(len(edges) - 1, readings + np.diff(earlier.starts)).sum())
    later = SparseRows(np.zeros(len(rows) + 1, np.int64), np.empty(room, np.int32), np.empty(room))
    _add_rows(rows, tokens, edges, places, window.increments, both, tuple(earlier), tuple(later))
    later.columns.resize(later.starts[-1], refcheck=False)
    later.counts.resize(later.starts[-1], refcheck=False)
    return later


@kernel
def _index(tokens: Tokens, size: int, reach: int) -> tuple[NDArray[np.int64], NDArray[np.int32]]:
    """Word i occurs at `places[edges[i]:edges[i + 1]]`, the margins apart."""
    edges = np.zeros(size + 1, np.int64)
    for place in range(reach, len(tokens) - reach):
        if tokens[place] != BREAK:
            edges[tokens[place] + 1] += 1
    for i in range(size):
        edges[i + 1] += edges[i]
    places, free = np.empty(edges[size], np.int32), edges.copy()
    for place in range(reach, len(tokens) - reach):
        if tokens[place] != BREAK:
            places[free[tokens[place]]] = place
            free[tokens[place]] += 1
    return edges, places


@kernel
def _add_rows(
    rows: NDArray[np.int64],
    tokens: Tokens,
    edges: NDArray[np.int64],
    places: NDArray[np.int32],
    worth: NDArray[np.float64],
    both: bool,
    earlier: tuple[Any, ...],
    later: tuple[Any, ...],
) -> None:
    """Fill `later` with `earlier` plus this segment's counts, for the given rows."""
    (old_starts, old_columns, old_counts), (starts, columns, counts) = earlier, later
    size, reach = len(edges) - 1, len(worth)
    row, seen, marks = np.zeros(size), np.empty(size + 1, np.uint32), np.zeros(size // 32 + 1, np.int64)
    for k in range(len(rows)):
        found = 0
        for cell in range(old_starts[k], old_starts[k + 1]):
            seen[found] = old_columns[cell]
            row[seen[found]] = old_counts[cell]
            found += 1

        for occurrence in range(edges[rows[k]], edges[rows[k] + 1]):
            soon = places[min(occurrence + 6, len(places) - 1)]
            prefetch(tokens, soon - reach)
            prefetch(tokens, soon)
            prefetch(tokens, soon + reach)
            place = places[occurrence]
            for direction in range(-1, 2 if both else 0, 2):
                for d in range(reach):
                    neighbour = tokens[np.uint32(place + direction * (d + 1))]
                    if neighbour == BREAK:
                        break
                    j = np.uint32(neighbour)
                    seen[np.uint32(found)] = j  # and it stays there only if the cell was empty
                    found += int(row[j] == 0)
                    row[j] += worth[d]

        _sort(seen[:found], marks)
        starts[k + 1] = starts[k] + found
        packed_columns, packed_counts = columns[starts[k] :], counts[starts[k] :]
        for cell in range(found):
            j = seen[cell]
            packed_columns[cell], packed_counts[cell] = j, row[j]
            row[j] = 0


@kernel
def _sort(distinct: NDArray[np.uint32], marks: NDArray[np.int64]) -> None:
    """Sort in place: by insertion if they are few, else by marking bits and reading them back in order."""
    if len(distinct) ** 2 < len(marks):
        for k in range(1, len(distinct)):
            number, at = distinct[k], k
            while at and distinct[at - 1] > number:
                distinct[at] = distinct[at - 1]
                at -= 1
            distinct[at] = number
        return
    for number in distinct:
        marks[number >> 5] |= np.int64(1) << (number & 31)
    done = 0
    for group in range(len(marks)):
        bits = marks[group]
        if bits:
            marks[group] = 0
            while bits:
                distinct[np.uint32(done)] = 32 * group + trailing_zeros(bits)
                bits &= bits - 1
                done += 1


_CELLS_A_BAND = 1 << 22


def row_bands(word_counts: NDArray[np.int64], reach: int) -> list[range]:
    """All the rows, in consecutive runs that each take little memory to count."""
    most_cells = np.cumsum(np.minimum(len(word_counts), 2 * reach * word_counts))
    firsts = (np.flatnonzero(np.diff(most_cells // _CELLS_A_BAND)) + 1).tolist()
    return list(map(range, [0, *firsts], [*firsts, len(word_counts)]))
