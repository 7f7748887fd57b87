"""What the word boxes offer as the reader types."""

from fastapi import APIRouter, Request
from pydantic import Field

from glovelab.analysis.autocomplete import Completer
from glovelab.jobs import work
from glovelab.widgets.core import pipeline
from glovelab.widgets.core.settings import VectorSettings

OFFERED = 8
_LONGEST = 200

router = APIRouter(include_in_schema=False)


class Typing(VectorSettings):
    typed: str = Field("", max_length=_LONGEST)


@router.get("/completions")
def completions(request: Request) -> list[str]:
    """The vocabulary of a fit is its corpus's, so nothing is ever fitted to answer this."""
    settings = pipeline.with_defaults(Typing.parse(request.query_params))
    if settings.vectors == pipeline.OWN_FIT:
        key, words = pipeline.corpus_key("completer", settings), pipeline.corpus(settings).words
    else:
        key, words = pipeline.vectors_key("completer", settings), pipeline.vectors(settings).words
    found = work.cached(key, lambda: Completer(words)).complete(settings.typed, OFFERED)
    return [word for word in found if len(word) <= _LONGEST]
