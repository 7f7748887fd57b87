"""The file that a student hands in: which sheet it was, and what they typed. It holds no marks."""

from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from glovelab.errors import GloveLabError
from glovelab.formats.text_file import TextFile

FORMAT = 1
_MOST_BYTES = 200_000


class _Stamp(BaseModel):
    glovelab_answers: int
    """The format's version."""


class Answers(_Stamp):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    name: Annotated[str, Field(max_length=200)]
    variant: Annotated[str, Field(max_length=200)]
    """The name or number that the questions were drawn for."""
    code: str
    """The hash of the teacher's seed."""
    settings: dict[str, str]
    text_digest: str
    """Tells a corpus that has changed from the one that the student worked on."""
    answers: dict[str, str | None]
    """What was typed for each question of the sheet, by the question's name."""


def read_answers(path: Path) -> Answers:
    text = TextFile(path, name="The file", limit=_MOST_BYTES).read().lstrip("\ufeff")
    try:
        if (version := _Stamp.model_validate_json(text).glovelab_answers) != FORMAT:
            raise GloveLabError(
                f"The file is in format {version}, and this GloveLab reads {FORMAT}. Upgrade it."
            )
        return Answers.model_validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        where = "".join(f"{str(part)[:40]}: " for part in first["loc"][:2])
        raise GloveLabError(
            f"This is not an answers file from a worksheet ({where}{first['msg']})."
        ) from None
