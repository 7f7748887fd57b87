"""The table cut into blocks, for the blocked order.

With n stripes, word i belongs to stripe i mod n, and block (s, t) holds the cells whose row is in stripe s
and whose column is in stripe t. Blocks that share no row and no column touch different parameters, so
threads can walk them at once, without locks, and get the same result in any order. A block's parameters
also fit in the processor's cache.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from glovelab.glove.kernels.jit import kernel
from glovelab.glove.kernels.threads import thread_map
from glovelab.glove.sparse import LazyRows

PackedCells = NDArray[np.uint64]
"""Eight bytes a cell: its row and column within their stripes (16 bits each), and ln X (float32)."""

_NUMBERS_A_STRIPE = 1 << 17
_LONGEST_STRIPE = 1 << 16


class CellSource(Protocol):
    """An array of cells, or something that fetches them from elsewhere."""

    def __getitem__(self, span: slice, /) -> PackedCells: ...


class Stripe(NamedTuple):
    """The cells of one stripe of rows. Block t is `cells[edges[t]:edges[t + 1]]`, shuffled."""

    cells: CellSource
    edges: NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class BlockedMatrix:
    """A table of `size` words, ready for the blocked order."""

    size: int
    stripes: Sequence[Stripe]

    @property
    def filled(self) -> int:
        return sum(int(stripe.edges[-1]) for stripe in self.stripes)

    def block(self, s: int, t: int) -> PackedCells:
        cells, edges = self.stripes[s]
        return cells[edges[t] : edges[t + 1]]


def stripe_rows(size: int, width: int) -> list[range]:
    """The words of each stripe. How many there are never depends on the machine or the threads."""
    for_cache = min(128, math.ceil(size * width / _NUMBERS_A_STRIPE))
    for_threads = min(16, size // 500)
    many = max(2, for_cache, for_threads, math.ceil(size / _LONGEST_STRIPE))
    many += many % 2
    return [range(first, size, many) for first in range(many)]


def cut_into_blocks(counters: list[LazyRows], *, seed: int, threads: int = 1) -> Iterator[Stripe]:
    """Cut each stripe's rows into shuffled blocks. `counters` is emptied, so that what they hold is freed."""
    waiting, many = dict(enumerate(counters)), len(counters)
    counters.clear()

    def cut_one(number: int) -> Stripe:
        starts, columns, counts = waiting.pop(number)()
        logarithms = np.log(counts.astype(np.float32)).view(np.uint32)
        cells, edges = _deal(starts, columns, logarithms, many)
        draws = np.random.default_rng([seed, 0, number]).random(len(cells), np.float32)
        _shuffle(cells, edges, draws)
        return Stripe(cells, edges)

    with thread_map(threads) as each:
        yield from each(cut_one, range(many))


@kernel
def _deal(
    starts: NDArray[np.int64], columns: NDArray[np.int32], logarithms: NDArray[np.uint32], many: int
) -> tuple[PackedCells, NDArray[np.int64]]:
    edges, stripes = np.zeros(many + 1, np.int64), np.uint32(many)
    for j in columns:
        edges[np.uint32(j) % stripes + 1] += 1
    for block in range(many):
        edges[block + 1] += edges[block]
    cells, free = np.empty(len(columns), np.uint64), edges.copy()
    for row in range(len(starts) - 1):
        for cell in range(starts[row], starts[row + 1]):
            column, t = np.uint32(columns[cell]) // stripes, np.uint32(columns[cell]) % stripes
            where = np.uint64(row) | np.uint64(column) << np.uint64(16)
            cells[free[t]] = where | np.uint64(logarithms[cell]) << np.uint64(32)
            free[t] += 1
    return cells, edges


@kernel
def _shuffle(cells: PackedCells, edges: NDArray[np.int64], draws: NDArray[np.float32]) -> None:
    for t in range(len(edges) - 1):
        for k in range(edges[t], edges[t + 1]):
            other = edges[t] + int(np.float64(draws[k]) * (k - edges[t] + 1))
            cells[k], cells[other] = cells[other], cells[k]
