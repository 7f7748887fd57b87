"""Drafts: results from the first seed alone, which keep up with a slider where fifty seeds could not.

A page asks for a draft while the reader's hand moves, and for the whole result when it rests.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from glovelab.config import set_temporarily
from glovelab.pipeline import seeds
from glovelab.pipeline.settings import Settings

_UNNOTICED_SECONDS = 0.01
"""Seeds that are quicker than this are never put off."""
_LONGEST_DRAFT_SECONDS = 0.5
"""A slower draft would not keep up either, and would only delay the whole result."""


@dataclass
class Draft:
    is_allowed: bool
    is_made: bool = False


_current = ContextVar[Draft | None]("draft", default=None)


@contextmanager
def drafting(*, is_allowed: bool) -> Iterator[Draft]:
    """Say whether the widget that runs inside the block may make a draft, and learn whether it did."""
    with set_temporarily(_current, draft := Draft(is_allowed)):
        yield draft


def put_off(cases: Sequence[Settings], count: int) -> list[Settings]:
    """Return the cases for which `seeds.scores` of `count` seeds is left for later. Mostly there are none."""
    if (draft := _current.get()) is None or not draft.is_allowed:
        return []
    missing = [case for case in cases if not seeds.has_scores(case, count)]
    seconds = sum(map(seeds.seconds_per_seed, missing))
    draft.is_made = count * seconds > _UNNOTICED_SECONDS and seconds < _LONGEST_DRAFT_SECONDS
    return missing if draft.is_made else []
