"""The decorator with which the modules of `bank` declare their exercises."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar, get_type_hints

from glovelab.teaching.material import Material, SeededRandom
from glovelab.teaching.questions import Question

QuestionMaker = TypeVar("QuestionMaker", bound=Callable[[Material, SeededRandom], Question])


@dataclass(frozen=True)
class Exercise:
    """A named exercise in one part of the essay, with the function that makes its questions."""

    name: str
    part: int
    title: str
    kind: type[Question]
    make_question: Callable[[Material, SeededRandom], Question]


DECLARED_EXERCISES: list[Exercise] = []


def exercise(part: int, name: str, title: str) -> Callable[[QuestionMaker], QuestionMaker]:
    """Return a decorator that registers a function as an exercise. Its return annotation gives the kind.

    An answers file names its `ByHand` exercises, and is graded by making their questions again. So once
    such an exercise is released, its name, its random draws and its answer must not change.
    """

    def declare(make_question: QuestionMaker) -> QuestionMaker:
        DECLARED_EXERCISES.append(
            Exercise(name, part, title, get_type_hints(make_question)["return"], make_question)
        )
        return make_question

    return declare
