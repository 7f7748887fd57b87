"""Part 1: how the corpus is split into documents and words, and which words are dropped."""

import numpy as np
from pydantic import BaseModel, Field

from glovelab.formats.text_kinds import misreading
from glovelab.formats.text_survey import word_notices
from glovelab.glove.corpus import Corpus
from glovelab.glove.tokenize import BREAK
from glovelab.jobs import work
from glovelab.pipeline import stages
from glovelab.pipeline.settings import Settings
from glovelab.storage.corpora import BUILT_IN, describe_corpus
from glovelab.widgets import Result, widget

PREVIEW_WORDS = 320
MAX_PREVIEW_DOCUMENT_LENGTH = 45
MAX_LISTED = 30
_LONG_DOCUMENT_LENGTH = 150


class Passage(BaseModel):
    """A topic, or the whole of a text that has none."""

    topic: str | None
    words: int
    documents: int
    opening: list[list[str]] = Field(description="Its first documents. One that is cut short ends with “…”.")


class CorpusResult(Result):
    title: str
    credit: str
    words: int = Field(description="The tokens that are kept.")
    distinct: int
    documents: int = Field(description="The stretches of text that a window may not cross.")
    passages: list[Passage]
    shared: list[str] = Field(description=f"The {MAX_LISTED} commonest words that belong to no one topic.")
    dropped_words: int = Field(description="The tokens that min_count removes.")
    dropped_distinct: int
    dropped: list[str] = Field(description=f"The {MAX_LISTED} commonest of them.")
    notices: list[str]


def passage(whole: Corpus, topic: str | None, start: int, stop: int, word_budget: int) -> Passage:
    """Summarise `whole.tokens[start:stop]`, with a preview of its first documents.

    The preview ends once it has `word_budget` words or 16 documents.
    """
    tokens = whole.tokens[start:stop]
    ends = np.flatnonzero(tokens == BREAK)
    opening: list[list[str]] = []
    for begin, end in zip([0, *ends[:word_budget] + 1], ends[:word_budget], strict=False):
        words = [whole.words[token][:60] for token in tokens[begin:end][:MAX_PREVIEW_DOCUMENT_LENGTH]]
        opening.append(words + ["…"] * bool(end - begin > MAX_PREVIEW_DOCUMENT_LENGTH))
        if sum(map(len, opening)) >= word_budget or len(opening) == 16:
            break
    return Passage(topic=topic, words=len(tokens) - len(ends), documents=len(ends), opening=opening)


def notices(settings: Settings, whole: Corpus) -> list[str]:
    """Return warnings about how the text was split into words and documents."""
    messages = []
    if settings.text is not None:
        if misread := misreading(settings.text):
            messages.append(f"The text {misread}")
    elif settings.corpus not in BUILT_IN:
        record = stages.upload_record(settings.corpus)
        messages += [*(record.table.notices if record.table else ()), *record.notices]
    messages += word_notices(whole.words)
    if whole.documents == whole.length:
        messages.append("Each document holds one word, so no two words co-occur. Try another split.")
    elif settings.split != "sentence" and whole.length > _LONG_DOCUMENT_LENGTH * whole.documents:
        messages.append(
            "The documents are long, so windows cross full stops. Splitting by sentence prevents that."
        )
    return messages


def summarise_corpus(settings: Settings) -> CorpusResult:
    whole, kept = stages.whole_corpus(settings), stages.corpus(settings)
    title, credit = ("Typed text", "") if settings.text is not None else describe_corpus(settings.corpus)
    spans: list[tuple[str | None, int, int]] = [*whole.topics] or [(None, 0, len(whole.tokens))]
    return CorpusResult(
        title=title,
        credit=credit,
        words=kept.length,
        distinct=len(kept.words),
        documents=whole.documents,
        passages=[passage(whole, *span, max(20, PREVIEW_WORDS // len(spans))) for span in spans],
        shared=kept.shared[:MAX_LISTED],
        dropped_words=whole.length - kept.length,
        dropped_distinct=len(whole.words) - len(kept.words),
        dropped=whole.words[len(kept.words) :][:MAX_LISTED],
        notices=notices(settings, whole),
    )


@widget("corpus", "The corpus, split into tokens", controls="corpus text split min_count")
def corpus(settings: Settings) -> CorpusResult:
    """How the corpus was split into documents and words, and which words were dropped."""
    return work.cached(stages.corpus_key("read", settings), lambda: summarise_corpus(settings))
