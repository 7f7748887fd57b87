"""Part 7: the edge cases, each one run on request."""

from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from glovelab.errors import GloveLabError
from glovelab.glove.cooccurrence import count
from glovelab.glove.kernels.token_ids import BREAK
from glovelab.glove.loss import weights
from glovelab.glove.vectors import unit_rows
from glovelab.jobs import work
from glovelab.widgets.core import example_words, pipeline
from glovelab.widgets.core.controls import Control
from glovelab.widgets.core.figures import short
from glovelab.widgets.core.settings import Settings
from glovelab.widgets.core.widget import Result, widget
from glovelab.widgets.essay import cells
from glovelab.widgets.essay.alignment_widget import AlignmentSettings, alignment
from glovelab.widgets.essay.cells import CellSettings
from glovelab.widgets.essay.metrics import scorer_for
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


def _refusal(attempt: Callable[[], object]) -> str:
    try:
        attempt()
    except GloveLabError as error:
        return str(error)
    return "It was accepted."


def _seeds(s: Settings) -> list[Settings]:
    return [s, s.replace(seed=s.seed + 1)]


def _unseen(s: Settings) -> str:
    (i, j), words = empty_cell(CellSettings(**dict(s))), pipeline.corpus(s).words
    if cells.dense_row(pipeline.table(s), i)[j]:
        return f"“{words[i]}” meets every word of this text, so its row has no empty cell."
    one, other = (float(pipeline.fit(each).parameters.predict(i, j)) for each in _seeds(s))
    return f"{words[i]}–{words[j]} is empty. One start predicts {one:.2f} for ln X, the next {other:.2f}."


def _below_one(s: Settings) -> str:
    totals = cells.totals(pipeline.table(s))
    return (
        f"{totals.below_one:,} of {totals.filled:,} counts are below one. The smallest count is "
        f"{totals.smallest:.3g}, with the target {totals.smallest_logarithm:.2f}."
    )


def _typed(text: str, shown: str) -> Callable[[Settings], str]:
    return lambda s: f"Given {shown}, the engine says: {_refusal(lambda: pipeline.fit(Settings(text=text)))}"


def _seen_once(s: Settings) -> str:
    corpus = pipeline.corpus(s)
    word, equations = corpus.words[-1], len(pipeline.table(s).row(len(corpus.words) - 1)[0])
    one, other = (pipeline.fit_vectors(each).neighbours(word, 1)[0].word for each in _seeds(s))
    return (
        f"The rarest word, “{word}”, has a count of {corpus.counts[-1]}. Its word vector and bias are "
        f"{s.width + 1} numbers, for {equations} filled cells. Its nearest word is “{one}” "
        f"from one start and “{other}” from the next."
    )


def _unknown_word(s: Settings) -> str:
    corpus = pipeline.corpus(s)
    word = corpus.words[example_words.example(corpus, ["moon"])] + "s"
    while word in pipeline.whole_corpus(s).index:
        word += "s"
    return _refusal(lambda: pipeline.find(s, word, "word"))


def _coordinate(s: Settings) -> str:
    words = pipeline.corpus(s).words
    one, other = (words[pipeline.fit_vectors(each).matrix[:, 0].argmax()] for each in _seeds(s))
    return f"The largest first coordinate belongs to “{one}” from one start, and to “{other}” from the next."


def _two_fits(s: Settings) -> str:
    found = alignment(AlignmentSettings(**dict(s)))
    return (
        f"A word’s vectors from two starts have a mean cosine of {found.before.agreement:.2f} as they come, "
        f"and {found.after.agreement:.2f} after alignment."
    )


def _unknowns(s: Settings) -> str:
    table = pipeline.table(s)
    unknowns = 2 * table.size * (s.width + 1)
    verdict = "That is so" if unknowns > table.filled else "That is not so"
    return f"{verdict} here: {unknowns:,} numbers to choose, against {table.filled:,} equations."


def _cap(s: Settings) -> str:
    counts = pipeline.table(s).counts
    capped, median = np.count_nonzero(counts >= s.cap), weights(np.median(counts), s.cap, s.alpha)
    return (
        f"Cap {s.cap:g} is reached by {capped:,} of {len(counts):,} pairs. The largest count is "
        f"{short(counts.max())}, and the median pair weighs {median:.3g}."
    )


def _scored(s: Settings, vectors: np.ndarray) -> str:
    score = scorer_for(s).of(vectors).score
    return "no score" if score is None else f"{scorer_for(s).name} {score:.3f}"


def _width(s: Settings) -> str:
    fits = {width: pipeline.fit(s.replace(width=width)) for width in (2, 8, 50)}
    return " ".join(
        f"Width {width}: objective {short(fit.final_loss)}, {_scored(s, fit.parameters.vectors)}."
        for width, fit in fits.items()
    )


def _sum(s: Settings) -> str:
    found = pipeline.fit(s).parameters
    word, context, both = (_scored(s, each) for each in (found.word, found.context, found.vectors))
    return f"From w, {word}; from w̃, {context}; from their sum, {both}."


def _word_order(s: Settings) -> str:
    def compare() -> EdgesResult:
        corpus, forwards = pipeline.corpus(s), pipeline.table(s)
        backwards = replace(corpus, tokens=np.append(corpus.tokens[-2::-1], np.int32(BREAK)))
        other = count(backwards, reach=s.reach, distance=s.distance, side=s.side)
        differing = (abs(other.to_scipy() - forwards.to_scipy()) > 1e-6).sum()
        return EdgesResult(
            case=None,
            finding=f"Reading the whole text backwards changes {differing:,} cells.",
        )

    key, seconds = pipeline.table_key("backwards", s), 3 * pipeline.table_seconds(s)
    return str(work.heavy(key, EdgesResult, compare, seconds=seconds, what="counting backwards").finding)


def _two_senses(s: Settings) -> str:
    corpus = pipeline.corpus(s)
    ranks = [example_words.example(corpus, [word], place) for place, word in enumerate(("onion", "comet"))]
    rows = np.array([cells.dense_row(pipeline.table(s), rank) for rank in ranks])
    one, other, merged = unit_rows(np.vstack([rows, rows.sum(axis=0)]))
    a, b = (corpus.words[rank] for rank in ranks)
    return (
        f"Spell “{a}” and “{b}” alike, and their rows add. The two have a cosine of {one @ other:.2f}; "
        f"the merged row has {merged @ one:.2f} with the first and {merged @ other:.2f} with the second."
    )


CASES: dict[Case, Callable[[Settings], str]] = {
    "unseen": _unseen,
    "below-one": _below_one,
    "one-word": _typed("a a a", "“a a a”"),
    "no-pair": _typed("a\nb", "“a” and “b” on two lines"),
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
def edges(s: EdgesSettings) -> EdgesResult:
    """Runs one of the cases in which the method is undefined or easy to misread."""
    plain = Settings.model_construct(**s.model_dump(exclude={"case"}))
    return EdgesResult(case=s.case, finding=CASES[s.case](plain) if s.case else None)
