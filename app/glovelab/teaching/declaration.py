"""The decorator by which a module of `bank` declares an exercise."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar, get_type_hints

from glovelab.teaching.material import Material, SeededRandom
from glovelab.teaching.questions import Question

Pose = TypeVar("Pose", bound=Callable[[Material, SeededRandom], Question])


@dataclass(frozen=True)
class Exercise:
    name: str
    part: int
    title: str
    kind: type[Question]
    pose: Callable[[Material, SeededRandom], Question]


DECLARED_EXERCISES: list[Exercise] = []


def exercise(part: int, name: str, title: str) -> Callable[[Pose], Pose]:
    """Declare the function below as an exercise.

    Answers files name a `ByHand` exercise and are marked by posing it again, so once released its name, its
    throws of the dice and its answer must stay as they are.
    """

    def declare(pose: Pose) -> Pose:
        DECLARED_EXERCISES.append(Exercise(name, part, title, get_type_hints(pose)["return"], pose))
        return pose

    return declare
