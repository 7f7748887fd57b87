"""The registry of exercises, found by importing the modules of `bank`, and their state on a page."""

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
"""The prefix of the exercises' query parameters.

`exercise.<name>` is that exercise's variant number. `exercise.check` or `exercise.show` names the exercise
to check or to reveal, and `exercise.answer` is what the student typed.
"""


@cache
def exercises() -> dict[str, Exercise]:
    """Return every exercise by name, in the essay's order."""
    for module in pkgutil.iter_modules(bank.__path__, f"{bank.__name__}."):
        import_module(module.name)
    return {each.name: each for each in sorted(DECLARED_EXERCISES, key=lambda each: each.part)}


def by_hand_exercises() -> dict[str, Exercise]:
    """Return the exercises of kind `ByHand`, by name. Only these can go on a worksheet."""
    return {name: each for name, each in exercises().items() if each.kind is ByHand}


@dataclass
class Attempt:
    """The state of one exercise, as the URL's query gives it.

    `problem` holds the error message if the question could not be made or the answer could not be checked.
    """

    exercise: Exercise
    variant: int
    question: Question | None = None
    typed: str = ""
    verdict: Verdict | None = None
    revealed: bool = False
    problem: str = ""

    @property
    def fingerprint(self) -> str:
        """A hash of the variant and its question. The page keeps what was typed until this changes."""
        content = (
            (self.question.prompt, self.question.lines, self.question.rows) if self.question else self.problem
        )
        return hashlib.sha256(repr((self.variant, content)).encode()).hexdigest()[:12]


def attempts(part: int, material: Material, query: Mapping[str, str]) -> list[Attempt]:
    """Return the state of each exercise in a part of the essay."""
    return [_attempt(each, material, query) for each in exercises().values() if each.part == part]


def exercises_of(part: int, query: Mapping[str, str]) -> dict[str, object]:
    """Return what a page shows of a part's exercises: their attempts and material, or an error message."""
    try:
        material = Material(query)
    except GloveLabError as error:
        return {"problem": str(error), "attempts": [], "material": None}
    return {"problem": "", "attempts": attempts(part, material, query), "material": material}


def solutions_of(part: int, query: Mapping[str, str]) -> dict[str, str]:
    """Return the solution of each of a part's exercises by name, apart from any that the text cannot give."""
    material = Material(query)
    in_part = [each for each in exercises().values() if each.part == part]
    shown = [_attempt(each, material, {f"{PREFIX}show": each.name}) for each in in_part]
    return {attempt.exercise.name: attempt.verdict.message for attempt in shown if attempt.verdict}


def _attempt(exercise: Exercise, material: Material, query: Mapping[str, str]) -> Attempt:
    """Make the exercise's question, and check or reveal its answer if the query asks for that."""
    variant = query.get(PREFIX + exercise.name, "")[:6]
    attempt = Attempt(exercise, int(variant) if variant.isdecimal() else 0)
    try:
        attempt.question = question = exercise.make_question(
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
