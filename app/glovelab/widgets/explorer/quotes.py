"""The passages of a corpus in which one word has another in its window."""

from itertools import islice, pairwise

import numpy as np
from pydantic import BaseModel, Field

from glovelab.analysis import contexts
from glovelab.glove import tokenize
from glovelab.glove.corpus import Corpus
from glovelab.glove.tokenize import BREAK
from glovelab.jobs import work
from glovelab.storage.corpora import corpus_source
from glovelab.widgets.core import pipeline
from glovelab.widgets.core.settings import Settings

# Past these sizes the text would be slow to read again, so a passage is put together from its tokens.
LONGEST_CORPUS = 2_000_000
LONGEST_DOCUMENT = 20_000
_MARGIN = 9
_LONGEST_PIECE = 400
_TRIED = 30


class Quote(BaseModel):
    """A passage, cut at the two words. Joined in order, the five pieces give its text."""

    word: str = Field(description="Whose window this is.")
    distance: int = Field(
        description="How many positions lie from one to the other, once rare words are dropped."
    )
    before: str
    earlier: str
    between: str
    later: str
    after: str


def quotes(settings: Settings, word: str, context: str, count: int) -> tuple[int, list[Quote]]:
    """How often the two meet, and a few of the closest meetings, each from a different passage."""
    kept, whole = pipeline.corpus(settings), pipeline.whole_corpus(settings)
    centres, others = contexts.find_cooccurrences(
        kept.tokens, kept.index[word], kept.index[context], settings.reach, settings.side
    )
    breaks, whole_breaks = work.cached(
        pipeline.corpus_key("breaks", settings),
        lambda: (np.flatnonzero(kept.tokens == BREAK), np.flatnonzero(whole.tokens == BREAK)),
    )
    found: dict[str, Quote] = {}
    used: list[int] = []
    for places in islice(zip(centres, others, strict=True), _TRIED):
        if len(found) == count or places[0] in used:
            continue
        used.append(places[0])
        (document, low), (_, high) = (
            contexts.untrimmed_position(place, breaks, whole.tokens, whole_breaks, len(kept.words))
            for place in sorted(places)
        )
        tokens = whole.tokens[whole_breaks[document - 1] + 1 if document else 0 : whole_breaks[document]]
        quotable = whole.length <= LONGEST_CORPUS and len(tokens) <= LONGEST_DOCUMENT
        written = "".join(_written(settings)[document : document + 1]) if quotable else ""
        pieces = _cut(written, whole, tokens, low, high)
        quote = Quote(word=word, distance=abs(places[0] - places[1]), **pieces)
        found.setdefault("".join(pieces.values()), quote)
    return len(centres), list(found.values())


def _written(settings: Settings) -> list[str]:
    def read() -> list[str]:
        return list(
            tokenize.split_documents(
                corpus_source(settings.corpus).chunks() if settings.text is None else settings.text,
                settings.split,
            )
        )

    return work.cached(
        ("documents", settings.corpus if settings.text is None else None, settings.text, settings.split), read
    )


def _cut(written: str, whole: Corpus, tokens: np.ndarray, low: int, high: int) -> dict[str, str]:
    """The five pieces around words `low` and `high` of a document."""
    start, stop = max(0, low - _MARGIN), min(len(tokens), high + _MARGIN + 1)
    words = [whole.words[token] for token in tokens[start:stop]]
    passage, spans = _as_written(written, start, stop)
    if [tokenize.normalise(passage[a:b]) for a, b in spans] != words:
        passage, spans = _as_written(" ".join(words), 0, len(words))
    first = 0 if start == 0 else spans[0][0]
    last = len(passage) if stop == len(tokens) else spans[-1][1]
    edges = [first, *spans[low - start], *spans[high - start], last]
    before, earlier, between, later, after = (passage[a:b] for a, b in pairwise(edges))
    return {
        "before": "… " * (start > 0) + before[-_LONGEST_PIECE:],
        "earlier": earlier[:_LONGEST_PIECE],
        "between": between if len(between) <= _LONGEST_PIECE else f"{between[:150]} … {between[-150:]}",
        "later": later[:_LONGEST_PIECE],
        "after": after[:_LONGEST_PIECE] + " …" * (stop < len(tokens)),
    }


def _as_written(document: str, start: int, stop: int) -> tuple[str, list[tuple[int, int]]]:
    """The document without its soft hyphens, and where some of its words lie in that."""
    shown = document.replace("\u00ad", "")
    found = tokenize.compile_pattern(tokenize.WORD).finditer(shown.replace("’", "'").replace("‘", "'"))
    return shown, [match.span() for match in islice(found, start, stop)]
