"""Part 7: the edge cases, each one run on request.

Each function in `CASES` runs one case, and returns what happened as text for the reader.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from glovelab.errors import GloveLabError
from glovelab.glove.cooccurrence import count
from glovelab.glove.tokenize import BREAK
from glovelab.glove.vectors import unit_rows
from glovelab.glove.weighting import weights
from glovelab.jobs import work
from glovelab.pipeline import cells, example_words, stages
from glovelab.pipeline.cells import CellSettings
from glovelab.pipeline.controls import Control
from glovelab.pipeline.metrics import scorer_for
from glovelab.pipeline.settings import Settings
from glovelab.plotting.figures import short_number
from glovelab.widgets import Result, widget
from glovelab.widgets.essay.alignment_widget import AlignmentSettings, alignment
from glovelab.widgets.essay.unseen_widget import empty_cell

Case = Literal[
    "unseen", "below-one", "one-word", "no-pair", "seen-once", "unknown-word", "coordinate",
    "two-fits", "unknowns", "cap", "width", "sum", "word-order", "two-senses",
]  # fmt: skip


class EdgesSettings(Settings):
    case: Annotated[Case | None, Control("Case")] = Field(None, description="The case to run.")


class EdgesResult(Result):
    case: Case | None
    finding: str | None = Field(description="What happened, in a sentence. Null until a case is named.")


def _error_message(attempt: Callable[[], object]) -> str:
    """Call `attempt`, and return the message of its GloveLabError, or say that it raised none."""
    try:
        attempt()
    except GloveLabError as error:
        return str(error)
    return "It was accepted."


def _two_seeds(settings: Settings) -> list[Settings]:
    """Return these settings, and the same with the next seed."""
    return [settings, settings.replace(seed=settings.seed + 1)]


def _unseen(settings: Settings) -> str:
    (i, j), words = empty_cell(CellSettings(**dict(settings))), stages.corpus(settings).words
    if stages.table(settings).dense_row(i)[j]:
        return f"“{words[i]}” co-occurs with every word, so its row has no empty cell."
    one, other = (float(stages.fit(each).parameters.predict(i, j)) for each in _two_seeds(settings))
    return f"{words[i]}–{words[j]} is empty. One run predicts {one:.2f} for ln X, the next {other:.2f}."


def _below_one(settings: Settings) -> str:
    totals = cells.totals(stages.table(settings))
    return (
        f"{totals.below_one:,} of {totals.filled:,} counts are below one. The smallest count is "
        f"{totals.smallest:.3g}, with the target {totals.smallest_logarithm:.2f}."
    )


def _text_case(text: str, description: str) -> Callable[[Settings], str]:
    """Return a case that tries to fit `text`, and reports the error."""
    return lambda settings: (
        f"Given {description}, GloveLab says: {_error_message(lambda: stages.fit(Settings(text=text)))}"
    )


def _seen_once(settings: Settings) -> str:
    corpus = stages.corpus(settings)
    word, equations = corpus.words[-1], len(stages.table(settings).row(len(corpus.words) - 1)[0])
    one, other = (stages.fit_vectors(each).neighbours(word, 1)[0].word for each in _two_seeds(settings))
    return (
        f"The rarest word, “{word}”, has a count of {corpus.counts[-1]}. Its word vector and bias term "
        f"are {settings.width + 1} parameters, for {equations} filled cells. Its nearest word is “{one}” "
        f"in one run and “{other}” in the next."
    )


def _unknown_word(settings: Settings) -> str:
    corpus = stages.corpus(settings)
    word = corpus.words[example_words.example_word(corpus, ["moon"])] + "s"
    while word in stages.whole_corpus(settings).index:
        word += "s"
    return _error_message(lambda: stages.find_word(settings, word, "word"))


def _coordinate(settings: Settings) -> str:
    words = stages.corpus(settings).words
    one, other = (words[stages.fit_vectors(each).matrix[:, 0].argmax()] for each in _two_seeds(settings))
    return f"The largest first coordinate belongs to “{one}” in one run, and to “{other}” in the next."


def _two_fits(settings: Settings) -> str:
    result = alignment(AlignmentSettings(**dict(settings)))
    return (
        f"A word’s vectors from two runs have a mean cosine of {result.before.agreement:.2f} at first, "
        f"and {result.after.agreement:.2f} after alignment."
    )


def _unknowns(settings: Settings) -> str:
    table = stages.table(settings)
    unknowns = 2 * table.size * (settings.width + 1)
    verdict = "That is so" if unknowns > table.filled else "That is not so"
    return f"{verdict} here: {unknowns:,} parameters, against {table.filled:,} filled cells."


def _cap(settings: Settings) -> str:
    counts = stages.table(settings).counts
    capped, median = (
        np.count_nonzero(counts >= settings.cap),
        weights(np.median(counts), settings.cap, settings.alpha),
    )
    return (
        f"{capped:,} of {len(counts):,} filled cells reach x_max = {settings.cap:g}. The largest count is "
        f"{short_number(counts.max())}, and the median weight is {median:.3g}."
    )


def _format_score(settings: Settings, vectors: np.ndarray) -> str:
    """Return the name and value of the score of these vectors (V, width), as text."""
    score = scorer_for(settings).evaluate(vectors).score
    return "no score" if score is None else f"{scorer_for(settings).name} {score:.3f}"


def _width(settings: Settings) -> str:
    fits = {width: stages.fit(settings.replace(width=width)) for width in (2, 8, 50)}
    return " ".join(
        f"{width} dimensions: loss {short_number(fit.final_loss)}, "
        f"{_format_score(settings, fit.parameters.vectors)}."
        for width, fit in fits.items()
    )


def _sum(settings: Settings) -> str:
    parameters = stages.fit(settings).parameters
    word, context, both = (
        _format_score(settings, each) for each in (parameters.word, parameters.context, parameters.vectors)
    )
    return f"From w, {word}; from w̃, {context}; from their sum, {both}."


def _word_order(settings: Settings) -> str:
    def compare() -> EdgesResult:
        corpus, forwards = stages.corpus(settings), stages.table(settings)
        backwards = replace(corpus, tokens=np.append(corpus.tokens[-2::-1], np.int32(BREAK)))
        other = count(backwards, reach=settings.reach, distance=settings.distance, side=settings.side)
        ours, theirs = (each.rows.astype(np.int64) * each.size + each.columns for each in (forwards, other))
        at = np.searchsorted(ours, theirs).clip(max=len(ours) - 1)
        in_both = ours[at] == theirs
        changed = np.abs(forwards.counts[at] - other.counts)[in_both] > 1e-6
        differing = len(ours) + len(theirs) - 2 * len(changed) + changed.sum()
        return EdgesResult(
            case=None,
            finding=f"Reading the whole text backwards changes {differing:,} cells.",
        )

    key, seconds = stages.table_key("backwards", settings), 3 * stages.table_seconds(settings)
    return str(work.heavy(key, EdgesResult, compare, seconds=seconds, what="counting backwards").finding)


def _two_senses(settings: Settings) -> str:
    corpus = stages.corpus(settings)
    ranks = [
        example_words.example_word(corpus, [word], position)
        for position, word in enumerate(("onion", "comet"))
    ]
    rows = np.array([stages.table(settings).dense_row(rank) for rank in ranks])
    one, other, merged = unit_rows(np.vstack([rows, rows.sum(axis=0)]))
    a, b = (corpus.words[rank] for rank in ranks)
    return (
        f"The rows of “{a}” and “{b}” have a cosine of {one @ other:.2f}. If they were one word, its row "
        f"would be their sum, with cosines of {merged @ one:.2f} and {merged @ other:.2f} to the two."
    )


CASES: dict[Case, Callable[[Settings], str]] = {
    "unseen": _unseen,
    "below-one": _below_one,
    "one-word": _text_case("a a a", "“a a a”"),
    "no-pair": _text_case("a\nb", "“a” and “b” on two lines"),
    "seen-once": _seen_once,
    "unknown-word": _unknown_word,
    "coordinate": _coordinate,
    "two-fits": _two_fits,
    "unknowns": _unknowns,
    "cap": _cap,
    "width": _width,
    "sum": _sum,
    "word-order": _word_order,
    "two-senses": _two_senses,
}


@widget("edges", "Run the edge cases")
def edges(settings: EdgesSettings) -> EdgesResult:
    """Runs one of the cases in which the method is undefined or easy to misread."""
    base_settings = Settings.model_construct(**settings.model_dump(exclude={"case"}))
    return EdgesResult(
        case=settings.case, finding=CASES[settings.case](base_settings) if settings.case else None
    )
