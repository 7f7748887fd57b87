"""How much memory a run will take, and whether its cells must stay on disk."""

import re
from dataclasses import dataclass

import psutil

from glovelab.errors import GloveLabError, LimitError
from glovelab.glove.kernels.blocked import row_length
from glovelab.glove.kernels.counting import MIN_SEGMENT_TOKENS
from glovelab.training.recipe import Recipe

_PROGRAM = 200e6
"""Python, numpy and the compiled kernels."""
_A_WORD = 200
_A_TOKEN = 12
_A_COUNTED_CELL = 12
_A_BLOCKED_CELL = 8
_AN_EXACT_CELL = 64
_SMALLEST_SEGMENT = 1 << 20


@dataclass(frozen=True)
class MemoryPlan:
    """In bytes. `whole` is the estimate with everything in memory."""

    allowed: float
    whole: float
    longest_segment: int

    @property
    def on_disk(self) -> bool:
        return self.whole > self.allowed

    def __str__(self) -> str:
        estimate = f"Memory: up to about {format_bytes(self.whole)}"
        if self.on_disk:
            return f"{estimate}, which is past the {format_bytes(self.allowed)} allowed, so the cells stay on disk."
        return f"{estimate} of the {format_bytes(self.allowed)} allowed."


def allowed_bytes(memory: str | float | None) -> float:
    """A size such as 500MB. A bare number is gigabytes, as in the C program. None is most of what is free."""
    if memory is None:
        return 0.8 * psutil.virtual_memory().available
    size = re.fullmatch(r"(\d+\.?\d*|\.\d+) *(?:([kmgt])(i?)b?)?", str(memory).strip().lower())
    if not size or not float(size[1]):
        raise GloveLabError(
            f"memory is {memory!r}, but must be a size such as 4GB or 500MB.", setting="memory"
        )
    return float(size[1]) * (1024 if size[3] else 1000) ** (1 + "kmgt".index(size[2] or "g"))


def plan_memory(
    recipe: Recipe, allowed: float, *, words: int, tokens: int, cells: int, walking: bool
) -> MemoryPlan:
    """The plan for counting so many tokens into about so many cells, and perhaps walking them."""
    fixed = _PROGRAM + _A_WORD * words
    segment = min(tokens, max(MIN_SEGMENT_TOKENS, cells // 2))
    counting = _A_TOKEN * segment + (_A_COUNTED_CELL * cells if segment < tokens else 0)
    if not walking:
        needed, whole = fixed, fixed + counting
    elif recipe.order == "exact":
        needed = whole = fixed + counting + _AN_EXACT_CELL * cells + 8 * words * 8 * (recipe.width + 1)
    else:
        # Two rows of vector and sums for each word, and then the copies that become the results.
        needed = fixed + 4 * words * (2 * row_length(recipe.width) + 3 * recipe.width)
        whole = max(
            needed + _A_BLOCKED_CELL * cells,
            fixed + max(counting, _A_TOKEN * segment + _A_BLOCKED_CELL * cells),
        )
    if needed > allowed:
        way_out = "Use order blocked" if walking and recipe.order == "exact" else "Lower width or max_vocab"
        raise LimitError(
            f"This run needs about {format_bytes(needed)} that cannot go on disk, and memory allows "
            f"{format_bytes(allowed)}. {way_out}, or allow more memory.",
            setting="memory",
        )
    spare = int((allowed - fixed) / 2 / _A_TOKEN)
    return MemoryPlan(
        allowed, whole, min(1 << 30, max(_SMALLEST_SEGMENT, spare if whole > allowed else 1 << 30))
    )


def format_bytes(size: float) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{size / 1e6:,.0f} MB"
