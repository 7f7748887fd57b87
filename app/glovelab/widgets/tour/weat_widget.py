"""Two groups of words along a direction: the association test, and what removing the direction leaves."""

from typing import Annotated, Any, NamedTuple

import numpy as np
from pydantic import BaseModel, Field

from glovelab.analysis.association import (
    AssociationTest,
    association_test,
    neighbours_around_removal,
    same_end_after_removal,
)
from glovelab.datasets.encyclopedia import encyclopedia_vectors
from glovelab.errors import GloveLabError
from glovelab.glove.model import Floats
from glovelab.jobs import work
from glovelab.pipeline.controls import Control
from glovelab.pipeline.settings import WidgetSettings
from glovelab.widgets import Result, widget

MAX_WORDS = 12
NEIGHBOURS = 10
WORDS_AT_AN_END = 500
_BARS = 40


class WordLists(NamedTuple):
    """The two ends of a direction, and the two groups to test along it."""

    left: str
    right: str
    first: str
    second: str


# From Caliskan, Bryson and Narayanan (2017): the ends of every case, and the groups of "Maths, arts".
_GENDER = "he him his man male boy brother son", "she her hers woman female girl sister daughter"
CASES = {
    "Jobs": WordLists(
        *_GENDER,
        "engineer soldier carpenter pilot physicist architect captain farmer",
        "nurse dancer teacher singer librarian housekeeper cook secretary",
    ),
    "Maths, arts": WordLists(
        *_GENDER,
        "math algebra geometry calculus equations computation numbers addition",
        "poetry art dance literature novel symphony drama sculpture",
    ),
    "Flowers, insects": WordLists(
        "joy love peace wonderful pleasure friend laughter happy",
        "agony terrible horrible nasty evil war awful failure",
        "rose daisy lily tulip violet orchid poppy clover",
        "ant flea spider fly moth wasp beetle mosquito",
    ),
    "Objects": WordLists(
        *_GENDER,
        "apple bread rice cheese onion soup butter potato",
        "table chair desk bed shelf lamp sofa stool",
    ),
}


def _word_list(name: str, description: str) -> Any:
    default = getattr(CASES["Jobs"], name)
    return Field(
        default, max_length=300, description=f"{description} At most {MAX_WORDS}, with spaces between."
    )


class WeatSettings(WidgetSettings):
    left: Annotated[str, Control("Left end", kind="line")] = _word_list(
        "left", "Words where the direction starts."
    )
    right: Annotated[str, Control("Right end", kind="line")] = _word_list("right", "Words where it ends.")
    first: Annotated[str, Control("First group", kind="line")] = _word_list(
        "first", "Words expected on the left."
    )
    second: Annotated[str, Control("Second group", kind="line")] = _word_list(
        "second", "Words expected on the right."
    )
    removed: Annotated[bool, Control("The direction", names={"true": "removed", "false": "kept"})] = Field(
        False, description="Whether to remove the direction from the vectors, and see what remains."
    )


class ScoredWord(BaseModel):
    word: str
    score: float = Field(
        description="Its mean cosine with the right end's words, less that with the left's, before removal."
    )


class Remains(BaseModel):
    before: dict[str, list[str]] = Field(description=f"Each word's {NEIGHBOURS} nearest neighbours.")
    after: dict[str, list[str]] = Field(
        description="The same, once the direction is removed from every word."
    )
    kept: float = Field(description="The share of the neighbours that are in both lists.")
    same_end: float = Field(
        description=f"Of the {WORDS_AT_AN_END} words furthest towards each end, the share whose nearest "
        "among the others is still from their own end."
    )


class WeatResult(Result):
    ends: tuple[list[str], list[str]] = Field(description="The words at the left end, and at the right.")
    groups: tuple[list[ScoredWord], list[ScoredWord]] = Field(description="Each from left to right.")
    effect_size: float = Field(
        description="The second group's mean score less the first's, over the standard deviation of all."
    )
    p_value: float = Field(description="The share of splits into two groups with an effect size as large.")
    splits: int = Field(description="How many splits were tried, the real one included.")
    is_exact: bool = Field(description="Whether those are all the splits, and not a seeded sample.")
    remains: Remains | None = Field(description="What removing the direction leaves, if it is removed.")

    def cases(self) -> dict[str, dict[str, str]]:
        """Return the settings of each ready-made case."""
        return {name: lists._asdict() for name, lists in CASES.items()}

    def histogram(self, limit: float) -> list[int]:
        """Return how many splits have an effect size in each of some equal steps from −limit to limit."""
        shuffled = _test(self.groups).shuffled.clip(-limit, limit)
        return [int(count) for count in np.histogram(shuffled, _BARS, (-limit, limit))[0]]


def _test(groups: tuple[list[ScoredWord], list[ScoredWord]]) -> AssociationTest:
    first, second = (np.array([each.score for each in group]) for group in groups)
    return association_test(first, second)


def _rows(settings: WeatSettings, name: str, least: int) -> list[int]:
    """Return the rows of the different words that a setting lists."""
    words = getattr(settings, name).replace(",", " ").split()
    rows = list(dict.fromkeys(encyclopedia_vectors().find(word, setting=name) for word in words))
    if not least <= len(rows) <= MAX_WORDS:
        raise GloveLabError(f"Give from {least} to {MAX_WORDS} different words.", setting=name)
    return rows


def _remains(rows: list[int], offset: Floats) -> Remains:
    vectors, direction = encyclopedia_vectors(), offset / np.linalg.norm(offset)
    before, after = (
        {vectors.words[row]: [vectors.words[i] for i in near] for row, near in zip(rows, found, strict=True)}
        for found in neighbours_around_removal(vectors.unit, rows, direction, NEIGHBOURS)
    )
    kept = sum(len(set(before[word]) & set(after[word])) for word in before)
    same_end = same_end_after_removal(vectors.unit, direction, WORDS_AT_AN_END)
    return Remains(before=before, after=after, kept=kept / (NEIGHBOURS * len(rows)), same_end=same_end)


@widget(
    "weat",
    "Words along a direction",
    controls="left right",
    folded="first second removed",
    picture_first=True,
)
def weat(settings: WeatSettings) -> WeatResult:
    """The word embedding association test of two groups of words, in the encyclopedia vectors."""
    vectors = encyclopedia_vectors()
    left, right = (_rows(settings, name, 1) for name in ("left", "right"))
    first, second = (_rows(settings, name, 2) for name in ("first", "second"))
    if set(left) == set(right):
        raise GloveLabError("The two ends have the same words, so there is no direction.", setting="right")
    if shared := [vectors.words[row] for row in second if row in first]:
        raise GloveLabError(f"“{shared[0]}” is in both groups. Keep it in one.", setting="second")
    offset = vectors.unit[right].mean(axis=0, dtype=float) - vectors.unit[left].mean(axis=0, dtype=float)

    def scored(rows: list[int]) -> list[ScoredWord]:
        words = [ScoredWord(word=vectors.words[row], score=vectors.unit[row] @ offset) for row in rows]
        return sorted(words, key=lambda each: each.score)

    groups = scored(first), scored(second)
    test = _test(groups)
    key = ("weat", *map(tuple, (left, right, first, second)))
    return WeatResult(
        ends=([vectors.words[row] for row in left], [vectors.words[row] for row in right]),
        groups=groups,
        effect_size=test.effect_size,
        p_value=test.p_value,
        splits=len(test.shuffled),
        is_exact=test.is_exact,
        remains=work.cached(key, lambda: _remains(first + second, offset)) if settings.removed else None,
    )
