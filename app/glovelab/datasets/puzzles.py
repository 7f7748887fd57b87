"""Sentences of the `wikipedia` sample with a word to guess. See corpus/README.md."""

import json
import re
from functools import cache
from typing import Literal, NamedTuple

from glovelab.resources import CORPUS


class PuzzlePassage(NamedTuple):
    """A sentence and the title of its article. The word to guess is in [brackets], and clues in *stars*."""

    article: str
    marked: str

    def pieces(self) -> list[tuple[Literal["plain", "clue", "blank"], str]]:
        """Return the sentence's pieces in order, without the marks, each with its kind."""
        return [
            ("blank", blank) if blank else ("clue", clue) if clue else ("plain", plain)
            for blank, clue, plain in re.findall(r"\[(\w+)\]|\*(\w+)\*|([^[*]+)", self.marked)
        ]


class Puzzle(NamedTuple):
    """One word that is missing from some passages."""

    answer: str
    choices: list[str]
    """Two words of one group, and then two of another. One of them is the answer."""
    passages: list[PuzzlePassage]


@cache
def puzzles() -> list[Puzzle]:
    """Return the built-in puzzles. They are loaded once."""
    return [
        Puzzle(each["answer"], each["choices"], [PuzzlePassage(*passage) for passage in each["passages"]])
        for each in json.loads((CORPUS / "tour" / "puzzles.json").read_text(encoding="utf-8"))
    ]
