"""A worksheet: some `ByHand` questions on one corpus, with a different variant for each student.

Students are given the sheet's code, which is a hash of the teacher's seed. The code is enough to make the
questions, and the server shows the answer key only to whoever has the seed.
"""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property

from glovelab.errors import GloveLabError
from glovelab.formats import answers
from glovelab.pipeline.settings import URL_ALIASES
from glovelab.setting_spec import resolve_aliases
from glovelab.teaching.exercises import by_hand_exercises
from glovelab.teaching.material import Material, SeededRandom
from glovelab.teaching.questions import ByHand

SETTINGS = (
    "corpus", "text", "split", "min_count", "reach", "distance", "side",
    "cap", "alpha", "width", "rate", "rule",
)  # fmt: skip
"""The settings that a `ByHand` question can depend on."""
DEFAULT_QUESTIONS = ("error", "cell", "total", "ratio", "weight", "slope", "update", "raw-cosine")
MAX_STUDENTS = 200
MAX_NAME_LENGTH = 80


def worksheet_code(seed: str) -> str:
    """Return the worksheet code for a teacher's seed: a hash that is safe to give to students."""
    if not seed.strip():
        raise GloveLabError("A worksheet needs a seed. Any number or phrase will do.", setting="sheet_seed")
    return _digest("worksheet", seed.strip())


def clean_name(name: str) -> str:
    """Return a name with its whitespace collapsed, cut to MAX_NAME_LENGTH characters."""
    return " ".join(name.split())[:MAX_NAME_LENGTH]


def variant_key(student: str) -> str:
    """Return the normalised name or number that seeds a student's questions.

    Case, spacing and leading zeros make no difference to it.
    """
    name = unicodedata.normalize("NFC", clean_name(student).casefold()).replace("’", "'")
    return str(int(name)) if name.isdecimal() else name


def class_list(typed: str) -> list[str]:
    """Return the students' names, given either a class size or the names, one on each line.

    A class size of n gives the names "1" to "n".
    """
    names = [clean_name(line) for line in typed.splitlines() if line.strip()]
    if len(names) == 1 and re.fullmatch(r"\d{1,4}", names[0]):
        names = [str(number + 1) for number in range(int(names[0]))]
    if not 1 <= len(names) <= MAX_STUDENTS:
        raise GloveLabError(
            f"Give a number of students from 1 to {MAX_STUDENTS}, or that many names, one a line.",
            setting="students",
        )
    variant_counts = Counter(map(variant_key, names))
    if duplicates := [name for name in names if variant_counts[variant_key(name)] > 1]:
        raise GloveLabError(
            f"“{duplicates[0]}” is listed twice, and both would get the same sheet. "
            "Add an initial or a number.",
            setting="students",
        )
    return names


class Worksheet:
    """A choice of exercises, with the settings and the code from which each variant is made."""

    def __init__(self, code: str, names: Sequence[str], settings: Mapping[str, str]) -> None:
        if not re.fullmatch("[0-9a-f]{12}", code):
            raise GloveLabError(
                "The sheet’s code is missing or cut short. Copy the whole link.", setting="code"
            )
        if unknown := [name for name in names if name not in by_hand_exercises()]:
            raise GloveLabError(
                f"There is no question called “{unknown[0][:40]}”. "
                f"The questions are {', '.join(by_hand_exercises())}.",
                setting="questions",
            )
        if not names:
            raise GloveLabError("Choose at least one question.", setting="questions")
        self.code = code
        self.exercises = [by_hand_exercises()[name] for name in dict.fromkeys(names)]
        settings = resolve_aliases(settings, URL_ALIASES)
        self.material = Material({name: settings[name] for name in SETTINGS if name in settings})

    @classmethod
    def from_query(cls, query: Mapping[str, str]) -> "Worksheet":
        """Return the sheet for a student's link, which has its code, or a teacher's, which has its seed."""
        code = worksheet_code(query["sheet_seed"]) if "sheet_seed" in query else query.get("code", "")
        names = query["questions"].split(",") if "questions" in query else DEFAULT_QUESTIONS
        return cls(code, [name for name in names if name], query)

    @cached_property
    def settings(self) -> dict[str, str]:
        values = self.material.reader_settings.model_dump(include=set(SETTINGS), exclude_none=True)
        return {name: str(value) for name, value in values.items()}

    @property
    def query(self) -> dict[str, str]:
        """The query parameters that, with the seed or the code, give the same sheet again."""
        return {"questions": ",".join(each.name for each in self.exercises), **self.settings}

    @property
    def identity(self) -> str:
        """A hash of the code, exercises and settings, which only the variants of this sheet share."""
        return _digest(self.code, sorted(each.name for each in self.exercises), sorted(self.settings.items()))

    @cached_property
    def text_digest(self) -> str:
        """A hash of the tokenised text, to detect a corpus that has changed."""
        return _digest(self.material.words, self.material.documents)

    def questions(self, student: str) -> dict[str, ByHand]:
        """Return this student's variant of each question, by exercise name."""
        questions = {}
        for exercise in self.exercises:
            try:
                question = exercise.make_question(
                    self.material, SeededRandom("sheet", self.code, variant_key(student), exercise.name)
                )
            except GloveLabError as error:
                raise GloveLabError(
                    f"“{exercise.title}” cannot be set. {error}", setting="questions"
                ) from error
            assert isinstance(question, ByHand)
            questions[exercise.name] = question
        return questions

    def answers(self, student: str, name: str, typed: Mapping[str, str]) -> answers.Answers:
        """Return the contents of the answers file to hand in. `student` identifies the variant."""
        return answers.Answers(
            glovelab_answers=answers.FORMAT,
            name=clean_name(name) or clean_name(student),
            variant=clean_name(student),
            code=self.code,
            settings=self.settings,
            text_digest=self.text_digest,
            answers={each.name: typed.get(each.name, "").strip() for each in self.exercises},
        )


def _digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:12]
