"""The three kinds of question, and how an answer to each is judged."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple

from glovelab.errors import GloveLabError
from glovelab.teaching.numbers import exactly, format_number, parse_number
from glovelab.widgets.core.settings import Settings, Value

TOLERANCE = 0.01
"""An answer may miss by this share, which allows for rounding along the way."""


class Verdict(NamedTuple):
    right: bool
    message: str
    settings: Mapping[str, Value] | None = None
    """What to set on the page to see it happen."""


class AnswerRange(NamedTuple):
    """The answers within `margin` of `value`, and what to say to them."""

    value: float
    margin: float
    right: bool
    message: str


@dataclass(frozen=True)
class Question:
    """`check` and `reveal` raise GloveLabError if the answer cannot be read or worked out."""

    kind: ClassVar[str]
    prompt: str
    lines: Sequence[str] = field(default=(), kw_only=True)
    """Text to work on."""
    rows: Sequence[Sequence[str]] = field(default=(), kw_only=True)
    """A small table to work from, headings first."""

    def check(self, typed: str) -> Verdict:
        raise NotImplementedError

    def reveal(self) -> Verdict:
        raise NotImplementedError


@dataclass(frozen=True)
class ByHand(Question):
    """A number to work out from the question alone, so that it can go on paper."""

    kind = "By hand"
    answer: float
    working: str
    slips: Mapping[str, float]
    """What went wrong, and the number that it leads to."""
    whole: bool = False
    slack: float = 0
    """A margin for an answer that is a difference, where rounding its terms matters more."""

    @property
    def bands(self) -> list[AnswerRange]:
        """The first band that holds an answer decides it, here and in Moodle."""
        right = self._band(self.answer, True, "")
        causes: dict[float, list[str]] = {}
        for slip, value in self.slips.items():
            if math.isfinite(value) and abs(value - self.answer) > right.margin:
                near = (known for known in causes if abs(known - value) <= self._margin(known))
                causes.setdefault(next(near, value), []).append(slip)
        slips = [self._band(value, False, " Or else: ".join(each)) for value, each in causes.items()]
        rounded = float(f"{right.value:.2g}")
        if self.whole or abs(rounded - self.answer) <= right.margin:
            return [right, *slips]
        return [right, *slips, AnswerRange(rounded, 0, True, "")]

    def check(self, typed: str) -> Verdict:
        values = parse_number(typed, whole=self.whole)
        for band in self.bands:
            if any(abs(value - band.value) <= band.margin + 1e-12 * abs(value) for value in values):
                return self.reveal() if band.right else Verdict(False, band.message)
        for value in values:
            if not self.whole and abs(value - self.answer) <= 0.1 * abs(self.answer):
                return Verdict(False, "That is close. Keep four figures as you work, and give three.")
            if value and abs(value + self.answer) <= self._margin(self.answer):
                return Verdict(False, "The size is right and the sign is wrong.")
            if float(f"{self.answer:.1g}") == value and not self.whole:
                return Verdict(False, "That is rounded too far. Give three significant figures.")
        return Verdict(False, "Go through it again a step at a time, or look at the working.")

    def reveal(self) -> Verdict:
        return Verdict(True, self.working)

    def _band(self, value: float, right: bool, message: str) -> AnswerRange:
        tidied = round(value, 12) if self.slack else value  # a difference can leave 1e-17 in place of 0
        return AnswerRange(float(tidied), self._margin(value), right, message)

    def _margin(self, value: float) -> float:
        return 0 if self.whole else max(TOLERANCE * abs(value), self.slack)


@dataclass(frozen=True)
class Prediction(Question):
    """A choice to commit to. The experiment runs only afterwards."""

    kind = "Predict"
    choices: Sequence[str]
    experiment: Callable[[], tuple[int, str]]
    """Gives the place of the right choice, and what happened."""

    def check(self, typed: str) -> Verdict:
        if typed not in self.choices:
            raise GloveLabError("Choose one of the answers first.")
        right, happened = self.experiment()
        return Verdict(typed == self.choices[right], happened)

    def reveal(self) -> Verdict:
        return Verdict(True, self.experiment()[1])


@dataclass(frozen=True)
class Search(Question):
    """A setting to find. Whatever the student offers is tried, so every value that works is right.

    The question must not depend on that setting, or it would change as the student searches.
    """

    kind = "Find"
    setting: str
    trial: Callable[[Any], tuple[bool, str]]
    """Gives whether a value works, and what happened at it."""
    candidates: Sequence[float] | Sequence[str]
    """Where to look for a solution."""
    fixed: Mapping[str, Value] = field(default_factory=dict)
    """Any other settings that the question lays down."""

    def check(self, typed: str) -> Verdict:
        if self.setting == "word":
            return self._try(typed)
        value = parse_number(typed)[0]
        value = int(value) if value.is_integer() else value
        if self.setting in Settings.model_fields:
            Settings.parse({self.setting: value})
        return self._try(value)

    def reveal(self) -> Verdict:
        for verdict in map(self._try, self.candidates):
            if verdict.right:
                return verdict
        raise GloveLabError(f"No {self.setting} that was tried does it on this text. Try another text.")

    def _try(self, value: float | str) -> Verdict:
        right, happened = self.trial(value)
        if isinstance(value, str):
            return Verdict(right, happened)
        settings = {self.setting: value, **self.fixed} if self.setting in Settings.model_fields else None
        return Verdict(right, f"At {self.setting} {exactly(value)}, {happened}", settings)


def smallest(prompt: str, setting: str, values: range, trial: Callable[[int], tuple[bool, str]]) -> Search:
    """A search for the first of `values` that passes a trial which, once passed, stays passed."""

    def first(value: float) -> tuple[bool, str]:
        if not isinstance(value, int) or value not in values:
            raise GloveLabError(f"Give a whole number from {values[0]} to {values[-1]:,}.")
        passed, happened = trial(value)
        if passed and value > values[0] and trial(value - 1)[0]:
            return False, f"{happened} That is enough, but a smaller {setting} is too."
        return passed, happened

    return Search(prompt, setting, first, values)


DIRECTIONS = ("It falls", "It stays the same", "It rises")


def direction(before: float, after: float) -> tuple[int, str]:
    """The place in DIRECTIONS of a change, and the change in words."""
    if math.isclose(before, after, rel_tol=1e-9, abs_tol=1e-12):
        return 1, f"stays at {format_number(before)}"
    digits = next(
        digits for digits in range(3, 18) if format_number(before, digits) != format_number(after, digits)
    )
    span = f"from {format_number(before, digits)} to {format_number(after, digits)}"
    return (0, f"falls {span}") if after < before else (2, f"rises {span}")
