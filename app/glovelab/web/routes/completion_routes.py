"""Autocompletion for the boxes in which a reader types a word."""

from fastapi import APIRouter, Request
from pydantic import Field

from glovelab.analysis.autocomplete import Completer
from glovelab.jobs import work
from glovelab.pipeline import stages
from glovelab.pipeline.settings import VectorSettings
from glovelab.web.routing import BudgetedRoute

MAX_COMPLETIONS = 8
_MAX_WORD_LENGTH = 200

router = APIRouter(route_class=BudgetedRoute, include_in_schema=False)


class CompletionSettings(VectorSettings):
    typed: str = Field("", max_length=_MAX_WORD_LENGTH)


@router.get("/completions")
def completions(request: Request) -> list[str]:
    """Return words of the vocabulary that complete what has been typed.

    The vocabulary of a fit is its corpus's, so nothing is ever fitted to answer this.
    """
    query = CompletionSettings.with_page_defaults(request.query_params)
    settings = stages.with_defaults(CompletionSettings.parse(query))
    if settings.vectors == stages.OWN_FIT:
        key, words = stages.corpus_key("completer", settings), stages.corpus(settings).words
    else:
        key, words = stages.vectors_key("completer", settings), stages.vectors(settings).words
    found = work.cached(key, lambda: Completer(words)).complete(settings.typed, MAX_COMPLETIONS)
    return [word for word in found if len(word) <= _MAX_WORD_LENGTH]
