"""The result of comparing two sets of vectors. They come without their documents, so there is no floor."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, Field

from glovelab.analysis import comparison
from glovelab.analysis.comparison import Comparison
from glovelab.errors import GloveLabError, UnknownWordError
from glovelab.glove.spelling import fold
from glovelab.glove.vectors import Vectors

NO_FLOOR = (
    "No noise floor can be given for two sets of vectors, because their documents cannot be resampled. "
    "Any of these differences may be chance."
)

_MIN_ANCHORS = 4
_MAX_LISTED = 6


class ComparedSet(BaseModel):
    title: str
    vocabulary: int
    width: int


class ComparedNeighbour(BaseModel):
    side: Literal["first", "second"]
    word: str
    cosine: float
    in_both_lists: bool
    in_both_sets: bool


class VectorAgreement(BaseModel):
    """How far two sets of vectors agree, over the words that they share."""

    first: ComparedSet
    second: ComparedSet
    anchors: int = Field(
        description=f"How many common words the comparison rests on: at most {comparison.MAX_ANCHORS:,}."
    )
    agreement: float = Field(
        description="The mean cosine between a word's two centred vectors after the best rotation. It is "
        "measured on a quarter of the anchors, with the rotation fitted to the rest."
    )
    agreement_unaligned: float = Field(description="The same with no rotation.")
    nearest: int = Field(description="How many nearest anchors the overlap compares.")
    overlap: float = Field(description="The mean share of an anchor's nearest anchors that both sets give.")
    overlap_by_chance: float
    steadiest: list[str] = Field(description="The anchors with the largest overlap.")
    most_changed: list[str] = Field(description="Those with the smallest.")


class WordInSets(BaseModel):
    word: str
    neighbours: list[ComparedNeighbour]


class VectorReport(VectorAgreement):
    """The agreement of two sets of vectors, and both lists of neighbours for some words."""

    words: list[WordInSets]
    note: str = NO_FLOOR


def vector_report(
    first: Vectors, second: Vectors, titles: Sequence[str], words: Sequence[str]
) -> VectorReport:
    """Compare two sets, which have these two titles."""
    compared = compare_sets(first, second)
    found = dict.fromkeys(word_in_both(word, first, second, compared.anchors) for word in words)
    return VectorReport(
        **agreement_fields(compared, first, second, titles),
        words=[WordInSets(word=word, neighbours=both_lists(word, first, second)) for word in found],
    )


def compare_sets(first: Vectors, second: Vectors) -> Comparison:
    """Return the comparison of two sets over their common words, or raise if there are too few."""
    anchors = comparison.common_words(first, second)
    if len(anchors) < _MIN_ANCHORS:
        raise GloveLabError(
            f"The two sets have {len(anchors)} of their words in common, and it takes {_MIN_ANCHORS} "
            "to compare them. Choose other vectors.",
            setting="other",
        )
    return comparison.compare(first, second, anchors)


def agreement_fields(
    compared: Comparison, first: Vectors, second: Vectors, titles: Sequence[str]
) -> dict[str, Any]:
    """Return the fields of a `VectorAgreement`."""
    listed = min(_MAX_LISTED, len(compared.anchors) // 2)
    by_overlap = [compared.anchors[row] for row in np.argsort(-compared.overlaps, kind="stable")]
    return {
        "first": ComparedSet(title=titles[0], vocabulary=len(first), width=first.width),
        "second": ComparedSet(title=titles[1], vocabulary=len(second), width=second.width),
        "anchors": len(compared.anchors),
        "agreement": compared.agreement,
        "agreement_unaligned": compared.unaligned,
        "nearest": compared.nearest,
        "overlap": compared.overlaps.mean(),
        "overlap_by_chance": compared.nearest / (len(compared.anchors) - 1),
        "steadiest": by_overlap[:listed],
        "most_changed": by_overlap[::-1][:listed],
    }


def word_in_both(word: str, first: Vectors, second: Vectors, anchors: Sequence[str]) -> str:
    """Return a word as the first set spells it, or raise an error unless both sets have it."""
    if word not in first and word not in second:
        raise UnknownWordError(fold(word), anchors, setting="word")
    if word not in first or word not in second:
        raise GloveLabError(
            f"“{word.strip()[:60]}” is only in the {'first' if word in first else 'second'} set. "
            f"Choose a word that both have, such as {anchors[len(anchors) // 4][:60]}.",
            setting="word",
        )
    return first.words[first.find(word)]


def both_lists(word: str, first: Vectors, second: Vectors) -> list[ComparedNeighbour]:
    """Return the word's neighbours in the first set, followed by those in the second."""
    near_first, near_second = (each.neighbours(word, comparison.MAX_NEIGHBOURS) for each in (first, second))
    both = {fold(each.word) for each in near_first} & {fold(each.word) for each in near_second}
    return [
        ComparedNeighbour(
            side=side,
            word=each.word,
            cosine=each.cosine,
            in_both_lists=fold(each.word) in both,
            in_both_sets=each.word in first and each.word in second,
        )
        for side, neighbours in (("first", near_first), ("second", near_second))
        for each in neighbours
    ]
