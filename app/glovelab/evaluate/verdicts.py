"""The one comparison behind every verdict: whether one score beats another by more than their noise.

A score carries its noise as an interval. The functions after `compare` make scores from each kind of noise.
"""

from collections.abc import Mapping, Sequence
from math import hypot, sqrt
from statistics import fmean
from typing import Literal, TypeVar

from glovelab.evaluate.analogies import Accuracy
from glovelab.evaluate.intervals import Interval, spearman_interval, student_t, wilson_interval
from glovelab.evaluate.scoring import Score

Key = TypeVar("Key")
Verdict = Literal["wins", "loses", "too close to call", "too little text"]

MIN_ITEMS = 10
"""A test that could ask fewer questions, pairs, words or documents than this decides nothing."""
RESOLUTION = 1e-3
"""Scores are printed to three places, so a smaller lead is none."""


def compare(first: Score, second: Score) -> Verdict:
    """Return how the first score fares against the second.

    It is too close to call if either lies inside the other's interval.
    """
    if not (first.interval and second.interval and is_decidable(first) and is_decidable(second)):
        return "too little text"
    if (
        abs(first.value - second.value) <= RESOLUTION
        or first.interval.low <= second.value <= first.interval.high
        or second.interval.low <= first.value <= second.interval.high
    ):
        return "too close to call"
    return "wins" if first.value > second.value else "loses"


def is_decidable(score: Score) -> bool:
    """Return whether a score's noise is known, and it rests on enough items to be compared."""
    return score.interval is not None and (score.asked is None or score.asked >= MIN_ITEMS)


def leaders(scores: Mapping[Key, Score]) -> list[Key]:
    """Return the key of the highest score, and then those of any that it does not beat.

    So a list of one names a winner. The list is empty if there is too little text to say.
    """
    ranked = sorted(scores, key=lambda key: -scores[key].value)
    if not ranked or not is_decidable(scores[ranked[0]]):
        return []
    return [key for key in ranked if compare(scores[ranked[0]], scores[key]) != "wins"]


def exact(value: float, margin: float = 0) -> Score:
    """Return a threshold, or a number in which chance has no part. Within `margin` of it is a tie."""
    return Score(value, Interval(value - margin, value + margin))


def of_share(share: float, items: int) -> Score:
    """Return the score of a share of some items, whose noise is the choice of items."""
    return Score(share, wilson_interval(share, items) if items else None, items)


def of_accuracy(accuracy: Accuracy) -> Score:
    """Return the score of some analogies, whose own interval allows for questions that share their words."""
    return Score(accuracy.accuracy or 0, accuracy.interval, accuracy.asked, accuracy.total)


def of_counts(first: float, second: float) -> Score:
    """Return the first count's share of the two. The smaller the counts, the wider is its interval."""
    if not (both := first + second):
        return Score(0)
    return Score(first / both, wilson_interval(first / both, both))


def of_correlation(correlation: float, pairs: int) -> Score:
    """Return the score of a correlation, whose noise is the choice of pairs."""
    return Score(correlation, spearman_interval(correlation, pairs), pairs)


def of_starts(values: Sequence[float], test: Score | None = None) -> Score:
    """Return the mean of two or more starts' scores, with an interval of one standard deviation each way.

    So a lead must be more than a change of seed would make. With ten starts or fewer the interval is wider,
    to give 95% confidence in a difference of two means. `test` adds the noise of a sample of test items.
    """
    mean, test = fmean(values), test or exact(0)
    if test.interval is None:
        return Score(mean, None, test.asked, test.total)
    deviation = hypot(*(value - mean for value in values)) / sqrt(len(values) - 1)
    margin = deviation * max(1, student_t(len(values) - 1) * sqrt(2 / len(values)))
    below, above = (hypot(margin, end - test.value) for end in (test.interval.low, test.interval.high))
    return Score(mean, Interval(mean - below, mean + above), test.asked, test.total)
