"""Every exercise, found by importing the modules of `bank`, and one part's exercises as a page shows them."""

import hashlib
import pkgutil
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib import import_module

from glovelab.errors import GloveLabError
from glovelab.teaching import bank
from glovelab.teaching.declaration import DECLARED_EXERCISES, Exercise
from glovelab.teaching.material import Material, SeededRandom
from glovelab.teaching.questions import ByHand, Question, Verdict

PREFIX = "exercise."
"""In an address: `exercise.<name>` is a variant, `.check` or `.show` names an exercise, with `.answer`."""


@cache
def exercises() -> dict[str, Exercise]:
    """In the essay's order."""
    for module in pkgutil.iter_modules(bank.__path__, f"{bank.__name__}."):
        import_module(module.name)
    return {each.name: each for each in sorted(DECLARED_EXERCISES, key=lambda each: each.part)}


def by_hand() -> dict[str, Exercise]:
    return {name: each for name, each in exercises().items() if each.kind is ByHand}


@dataclass
class Attempt:
    """One exercise as it stands in an address."""

    exercise: Exercise
    variant: int
    question: Question | None = None
    typed: str = ""
    verdict: Verdict | None = None
    revealed: bool = False
    problem: str = ""

    @property
    def fingerprint(self) -> str:
        """It changes when the question does, and only then does the page replace what was typed."""
        asked = (
            (self.question.prompt, self.question.lines, self.question.rows) if self.question else self.problem
        )
        return hashlib.sha256(repr((self.variant, asked)).encode()).hexdigest()[:12]


def attempts(part: int, material: Material, query: Mapping[str, str]) -> list[Attempt]:
    return [_attempt(each, material, query) for each in exercises().values() if each.part == part]


def _attempt(exercise: Exercise, material: Material, query: Mapping[str, str]) -> Attempt:
    variant = query.get(PREFIX + exercise.name, "")[:6]
    attempt = Attempt(exercise, int(variant) if variant.isdecimal() else 0)
    try:
        attempt.question = question = exercise.pose(
            material, SeededRandom("page", exercise.name, attempt.variant)
        )
        if query.get(f"{PREFIX}show") == exercise.name:
            attempt.typed, attempt.revealed = query.get(f"{PREFIX}answer", ""), True
            attempt.verdict = question.reveal()
        elif query.get(f"{PREFIX}check") == exercise.name:
            attempt.typed = query.get(f"{PREFIX}answer", "")
            if not attempt.typed.strip():
                raise GloveLabError("Give an answer first.")
            attempt.verdict = question.check(attempt.typed)
    except GloveLabError as error:
        attempt.problem = str(error)
    return attempt
