"""How much memory a run will take, and whether its cells must stay on disk."""

import re
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

import psutil

from glovelab.arguments import briefly
from glovelab.errors import GloveLabError, LimitError
from glovelab.glove.kernels.blocked import row_length
from glovelab.glove.kernels.counting import MIN_SEGMENT_TOKENS, CountingMemory
from glovelab.glove.sparse import LazyRows, SparseRows
from glovelab.training.checkpoints import Workspace
from glovelab.training.recipe import Recipe

BASE_BYTES = 200e6
"""The memory taken by Python, numpy and the compiled kernels."""
_BYTES_PER_WORD = 200
_BYTES_PER_TOKEN = 12
_BYTES_PER_COUNTED_CELL = 12
_BYTES_PER_BLOCKED_CELL = 8
_BYTES_PER_EXACT_CELL = 64
_COPIES_OF_START = 4.5
"""Earlier vectors are held as read, and copied in merging and in post-processing."""
_MIN_SEGMENT_LIMIT = 1 << 20
"""The lowest `max_segment_tokens` that a plan sets, however little memory is allowed."""


class MemoryEstimate(NamedTuple):
    """The bytes that a run takes."""

    fixed: float
    """The program, the vocabulary and any earlier vectors."""
    needed: float
    """All that cannot go on disk."""
    peak: float
    """The most at one time, with everything in memory."""


@dataclass(frozen=True)
class MemoryPlan:
    """The bytes that a run is `allowed`, and its estimated `peak` with everything in memory."""

    allowed: float
    peak: float
    max_segment_tokens: int
    """The most tokens to count at once."""

    @property
    def on_disk(self) -> bool:
        return self.peak > self.allowed

    def counting_memory(self, workspace: Workspace) -> CountingMemory:
        """Return the limits for counting, with partial counts kept in `workspace` if the plan is on disk."""
        part_numbers = count()

        def to_disk(part: SparseRows) -> LazyRows:
            load_back = workspace.spill(f"counts-{next(part_numbers)}", part)
            return lambda: SparseRows(*load_back())

        return CountingMemory(self.max_segment_tokens, to_disk) if self.on_disk else CountingMemory()

    def __str__(self) -> str:
        estimate = f"Memory: up to about {format_bytes(self.peak)}"
        if self.on_disk:
            return (
                f"{estimate}, which is past the {format_bytes(self.allowed)} allowed, "
                "so the cells stay on disk."
            )
        return f"{estimate} of the {format_bytes(self.allowed)} allowed."


def allowed_bytes(memory: str | float | None) -> float:
    """Return the bytes in a size such as 500MB.

    A bare number is gigabytes, as in the C program. None is 80% of the available memory.
    """
    if memory is None:
        return 0.8 * psutil.virtual_memory().available
    size = re.fullmatch(r"(\d{1,30}(?:\.\d*)?|\.\d+) *(?:([kmgt])(i?)b?)?", str(memory).strip().lower())
    if not size or not float(size[1]):
        raise GloveLabError(
            f"memory is {briefly(memory)}, but must be a size such as 4GB or 500MB.", setting="memory"
        )
    return float(size[1]) * (1024 if size[3] else 1000) ** (1 + "kmgt".index(size[2] or "g"))


def estimate_memory(
    recipe: Recipe, *, words: int, tokens: int, cells: int, training: bool, start_words: int = 0
) -> MemoryEstimate:
    """Estimate the memory for counting `tokens` into about `cells` cells and, if `training`, fitting them.

    `start_words` is the number of earlier vectors that training starts from.
    """
    fixed = BASE_BYTES + _BYTES_PER_WORD * (words + start_words)
    fixed += _COPIES_OF_START * 4 * recipe.width * start_words
    segment = min(tokens, max(MIN_SEGMENT_TOKENS, cells // 2))
    counting = _BYTES_PER_TOKEN * segment + (_BYTES_PER_COUNTED_CELL * cells if segment < tokens else 0)
    if not training:
        needed, peak = fixed, fixed + counting
    elif recipe.order == "exact":
        needed = peak = fixed + counting + _BYTES_PER_EXACT_CELL * cells + 8 * words * 8 * (recipe.width + 1)
    else:
        # Two rows of vector and sums for each word, and then the copies that become the results.
        needed = fixed + 4 * words * (2 * row_length(recipe.width) + 3 * recipe.width)
        peak = max(
            needed + _BYTES_PER_BLOCKED_CELL * cells,
            fixed + max(counting, _BYTES_PER_TOKEN * segment + _BYTES_PER_BLOCKED_CELL * cells),
        )
    return MemoryEstimate(fixed, needed, peak)


def plan_memory(
    recipe: Recipe,
    allowed: float,
    *,
    words: int,
    tokens: int,
    cells: int,
    training: bool,
    start_words: int = 0,
) -> MemoryPlan:
    """Return the plan for a run of these sizes, as `estimate_memory` takes them.

    Raise LimitError if what cannot go on disk takes more than `allowed` bytes.
    """
    fixed, needed, peak = estimate_memory(
        recipe, words=words, tokens=tokens, cells=cells, training=training, start_words=start_words
    )
    if needed > allowed:
        advice = "Lower max_vocab"
        if training:
            advice = "Use order blocked" if recipe.order == "exact" else "Lower width or max_vocab"
        if start_words > words:
            advice = "Start from fewer vectors"
        raise LimitError(
            f"This run needs about {format_bytes(needed)} that cannot go on disk, and memory allows "
            f"{format_bytes(allowed)}. {advice}, or allow more memory.",
            setting="memory",
        )
    spare_tokens = int((allowed - fixed) / 2 / _BYTES_PER_TOKEN)
    return MemoryPlan(
        allowed, peak, min(1 << 30, max(_MIN_SEGMENT_LIMIT, spare_tokens if peak > allowed else 1 << 30))
    )


def format_bytes(size: float) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{size / 1e6:,.0f} MB"
