"""The co-occurrence matrix cut into blocks, for the blocked order.

With n stripes, word i belongs to stripe i mod n, and block (s, t) holds the cells whose row is in stripe s
and whose column is in stripe t. Blocks that share no row and no column touch different parameters, so
threads can train on them at once, without locks, and get the same result in any order. A block's
parameters also fit in the processor's cache.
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
"""Eight bytes per cell: its row and column within their stripes (16 bits each), and ln X (float32)."""

_NUMBERS_PER_STRIPE = 1 << 17
_MAX_STRIPE_LENGTH = 1 << 16


class CellSource(Protocol):
    """An array of cells, or an object that loads slices of one from elsewhere, such as a file."""

    def __getitem__(self, span: slice, /) -> PackedCells: ...


class Stripe(NamedTuple):
    """The cells of one stripe of rows. Block t is `cells[edges[t]:edges[t + 1]]`, shuffled."""

    cells: CellSource
    edges: NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class BlockedMatrix:
    """A co-occurrence matrix of `size` words, cut into blocks."""

    size: int
    stripes: Sequence[Stripe]

    @property
    def filled(self) -> int:
        return sum(int(stripe.edges[-1]) for stripe in self.stripes)

    def block(self, s: int, t: int) -> PackedCells:
        """Return the cells whose row is in stripe `s` and whose column is in stripe `t`."""
        cells, edges = self.stripes[s]
        return cells[edges[t] : edges[t + 1]]


def stripe_rows(size: int, width: int) -> list[range]:
    """Return the rows of each stripe. The number of stripes never depends on the machine or the threads."""
    for_cache = min(128, math.ceil(size * width / _NUMBERS_PER_STRIPE))
    for_threads = min(16, size // 500)
    stripe_count = max(2, for_cache, for_threads, math.ceil(size / _MAX_STRIPE_LENGTH))
    stripe_count += stripe_count % 2
    return [range(first, size, stripe_count) for first in range(stripe_count)]


def cut_into_blocks(lazy_rows: list[LazyRows], *, seed: int, threads: int = 1) -> Iterator[Stripe]:
    """Yield each stripe, cut into shuffled blocks.

    `lazy_rows` has one entry for each stripe. The list is emptied, so that the memory it holds is freed.
    """
    pending, stripe_count = dict(enumerate(lazy_rows)), len(lazy_rows)
    lazy_rows.clear()

    def cut_stripe(number: int) -> Stripe:
        starts, columns, counts = pending.pop(number)()
        log_counts = np.log(counts.astype(np.float32)).view(np.uint32)
        cells, edges = _pack_by_block(starts, columns, log_counts, stripe_count)
        draws = np.random.default_rng([seed, 0, number]).random(len(cells), np.float32)
        _shuffle(cells, edges, draws)
        return Stripe(cells, edges)

    with thread_map(threads) as parallel_map:
        yield from parallel_map(cut_stripe, range(stripe_count))


@kernel
def _pack_by_block(
    starts: NDArray[np.int64], columns: NDArray[np.int32], log_counts: NDArray[np.uint32], stripe_count: int
) -> tuple[PackedCells, NDArray[np.int64]]:
    """Pack one stripe's sparse rows and group the cells by block. Return the cells and the blocks' edges.

    `log_counts` holds the bits of each float32 ln X.
    """
    edges, modulus = np.zeros(stripe_count + 1, np.int64), np.uint32(stripe_count)
    for j in columns:
        edges[np.uint32(j) % modulus + 1] += 1
    for block in range(stripe_count):
        edges[block + 1] += edges[block]
    cells, next_free = np.empty(len(columns), np.uint64), edges.copy()
    for row in range(len(starts) - 1):
        for cell in range(starts[row], starts[row + 1]):
            column, t = np.uint32(columns[cell]) // modulus, np.uint32(columns[cell]) % modulus
            indices = np.uint64(row) | np.uint64(column) << np.uint64(16)
            cells[next_free[t]] = indices | np.uint64(log_counts[cell]) << np.uint64(32)
            next_free[t] += 1
    return cells, edges


@kernel
def _shuffle(cells: PackedCells, edges: NDArray[np.int64], draws: NDArray[np.float32]) -> None:
    """Shuffle each block in place (Fisher–Yates). `draws` holds one uniform random number for each cell."""
    for t in range(len(edges) - 1):
        for k in range(edges[t], edges[t + 1]):
            other = edges[t] + int(np.float64(draws[k]) * (k - edges[t] + 1))
            cells[k], cells[other] = cells[other], cells[k]
