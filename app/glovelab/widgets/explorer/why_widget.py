"""Why two words are close: the contexts that they share, and passages that show them."""

from typing import Annotated

import numpy as np
from pydantic import BaseModel, Field

from glovelab.analysis import contexts
from glovelab.analysis.geometry import argsort_nearest
from glovelab.errors import GloveLabError, UnknownWordError
from glovelab.glove.model import Floats
from glovelab.glove.spelling import spelling_in
from glovelab.glove.vectors import unit_rows
from glovelab.pipeline import context_counts, kept_fits, stages, word_choice
from glovelab.pipeline.controls import Control
from glovelab.pipeline.quotes import Quote, find_quotes
from glovelab.pipeline.settings import VectorSettings, Word
from glovelab.plotting import figures
from glovelab.plotting.figures import Figure
from glovelab.widgets import Result, widget

DEFAULT_WORDS = "moon water king"
MAX_SHARED, MAX_UNSHARED, MAX_QUOTES = 12, 8, 3


class WhySettings(VectorSettings):
    first: Annotated[Word, Control("First word")] = Field(None, description="One word.")
    second: Annotated[Word, Control("Second word")] = Field(
        None, description="The other. Left out, it is the nearest content word that has counts."
    )
    context: Word = Field(
        None,
        description="The context whose passages are shown. Left out, or if neither word has it, the first.",
    )


class SharedContext(BaseModel):
    context: str
    first_count: float
    second_count: float
    first_lift: float = Field(description="P(context | first) / P(context): 1 is chance.")
    second_lift: float


class WhyResult(Result):
    first: str
    second: str
    cosine: float
    place: int = Field(description="The second word's place among the first's neighbours.")
    reason: str | None = Field(None, description="Why there are no contexts or no passages to show.")
    reach: int | None = Field(None, description="The window size at which the contexts were counted.")
    together: float | None = Field(None, description="The cell of the two words themselves.")
    in_common: int | None = Field(None, description="How many contexts are in both rows.")
    row_cosine: float | None = Field(None, description="The cosine of the two rows, as positive PMI.")
    shared: list[SharedContext] = Field(
        [],
        description="Contexts that both favour, by the smaller of their two ln(1 + count) × ln(lift), "
        "with function words last.",
    )
    first_only: list[str] = Field([], description="Contexts that the first favours and the second does not.")
    second_only: list[str] = Field([], description="The same for the second.")
    context: str | None = None
    first_meetings: int | None = Field(None, description="How often the first has the context in its window.")
    second_meetings: int | None = None
    passages: list[Quote] = Field([], description="A few of those co-occurrences, the closest first.")

    def nearest_with_counts(self, settings: VectorSettings) -> list[str]:
        """Return the 12 words with counts that are nearest the first word, which may be among them."""
        with_rows, vectors = context_counts.words_with_rows(settings), stages.vectors(settings)
        rows = np.flatnonzero([word in with_rows for word in vectors.words])
        cosines = vectors.unit_at(rows) @ vectors.unit_at(vectors.find(self.first))
        return [vectors.words[row] for row in rows[argsort_nearest(cosines)[:12]]]

    def figure(self) -> Figure:
        """Return back-to-back bars of the two words' lifts for each shared context."""
        names, traces = [each.context for each in self.shared], []
        for number, which in enumerate(("first", "second")):
            lifts = np.array([getattr(each, f"{which}_lift") for each in self.shared])
            traces.append(
                figures.bars(
                    figures.label(getattr(self, which)),
                    names,
                    np.log10(lifts) * (1 if number else -1),
                    figures.SERIES[number],
                    text=[f"{_format_lift(lift)}×" for lift in lifts],
                    textposition="outside",
                    constraintext="none",
                    cliponaxis=False,
                    hoverinfo="none",
                    customdata=[[name] for name in names],
                )
            )
        extent = 1.35 * max(abs(x) for trace in traces for x in trace["x"])
        layout = figures.bar_axes("times as likely as by chance (log scale)", barmode="overlay")
        layout["xaxis"] |= {
            "range": [-extent, extent],
            "showticklabels": False,
            "showgrid": False,
            "zeroline": True,
        }
        first, second, best = self.first[:60], self.second[:60], self.shared[0]
        summary = (
            f"“{best.context[:60]}” is {_format_lift(best.first_lift)} times as likely beside “{first}” "
            f"as by chance, and {_format_lift(best.second_lift)} times beside “{second}”."
        )
        table = [
            ["Context", f"Count by {first}", f"Count by {second}", f"Lift by {first}", f"Lift by {second}"],
            *(list(each.model_dump().values()) for each in self.shared),
        ]
        picks = ["context"] if self.passages else []
        return Figure(
            "The context words that both share", summary, traces, layout, 100 + 24 * len(names), picks, table
        )


def _format_lift(lift: float) -> str:
    return f"{lift:,.1f}" if lift < 10 else f"{lift:,.0f}"


def _choose_pair(settings: WhySettings) -> tuple[str, str]:
    """Return the two words to explain.

    By default the second is the first's nearest neighbour that has counts, passing over function words or,
    if none of the nearest 200 has any, simply its nearest.
    """
    vectors, first = stages.vectors(settings), word_choice.word_or_default(settings, "first", DEFAULT_WORDS)
    if settings.second is None:
        nearest, with_rows = (
            [each.word for each in vectors.neighbours(first, 200)],
            context_counts.words_with_rows(settings),
        )
        if not nearest:
            raise GloveLabError(
                "These vectors hold one word, so there is none to compare.", setting="vectors"
            )
        if not (counted := [word for word in nearest if word in with_rows]):
            return first, nearest[0]
        counts = context_counts.counts_for(settings)
        return first, counts.contexts[counts.telling_first([counts.index[word] for word in counted])[0]]
    second = vectors.words[vectors.find(settings.second, setting="second")]
    if second == first:
        raise GloveLabError(f"second is “{first[:60]}” again. Choose a different word.", setting="second")
    return first, second


def _choose_context(
    settings: WhySettings, counts: context_counts.ContextCounts, summed_rows: Floats, shared: list[int]
) -> str | None:
    """Return the context to quote: the chosen one if either word has it, or else the best shared one.

    So a context that was chosen for one pair of words gives way when the pair changes. `summed_rows`
    (contexts,) is the sum of the two words' rows. Return None if there is no context to quote.
    """
    if settings.context is not None:
        if (typed := spelling_in(counts.index, settings.context)) not in counts.index:
            raise UnknownWordError(typed, counts.contexts, setting="context")
        if summed_rows[counts.index[typed]]:
            return typed
    return counts.contexts[shared[0]] if shared else None


def _with_contexts(settings: WhySettings, result: WhyResult) -> WhyResult:
    """Return `result` with the two words' contexts filled in and, for vectors trained here, passages."""
    counts = context_counts.counts_for(settings)
    a, b = counts.row(result.first), counts.row(result.second)
    lift_a, lift_b = contexts.lifts(a, counts.shares), contexts.lifts(b, counts.shares)
    positive_pmi = unit_rows(np.log(np.maximum([lift_a, lift_b], 1)))
    scores_a, scores_b = scores = np.array(
        [contexts.association_scores(a, lift_a), contexts.association_scores(b, lift_b)]
    )
    scores[:, [counts.index[result.first], counts.index[result.second]]] = 0

    def most_telling(scores: Floats, count: int) -> list[int]:
        return counts.telling_first(contexts.top_indices(scores, count))

    shared = most_telling(scores.min(axis=0), MAX_SHARED)
    fields = {
        "reach": counts.reach,
        "together": float(a[counts.index[result.second]]),
        "in_common": int(np.count_nonzero(a * b)),
        "row_cosine": float(positive_pmi[0] @ positive_pmi[1]),
        "shared": [
            SharedContext(
                context=counts.contexts[k],
                first_count=a[k],
                second_count=b[k],
                first_lift=lift_a[k],
                second_lift=lift_b[k],
            )
            for k in shared
        ],
        "first_only": [counts.contexts[k] for k in most_telling(scores_a * (scores_b == 0), MAX_UNSHARED)],
        "second_only": [counts.contexts[k] for k in most_telling(scores_b * (scores_a == 0), MAX_UNSHARED)],
    }
    if (trained := kept_fits.trained_with(settings)) is None:
        fields["reason"] = (
            "The text behind the built-in vectors is not included, so there are no sentences to show."
        )
    elif (context := _choose_context(settings, counts, a + b, shared)) is not None:
        (count_a, quotes_a), (count_b, quotes_b) = (
            find_quotes(trained, word, context, MAX_QUOTES) for word in (result.first, result.second)
        )
        fields |= {
            "context": context,
            "first_meetings": count_a,
            "second_meetings": count_b,
            "passages": quotes_a + quotes_b,
        }
    return result.model_copy(update=fields)


@widget("why", "Ask why two words are close", controls="first second vectors corpus")
def why(settings: WhySettings) -> WhyResult:
    """The contexts that two words share and, for vectors trained here, passages that show them."""
    vectors, (first, second) = stages.vectors(settings), _choose_pair(settings)
    result = WhyResult(
        first=first,
        second=second,
        cosine=vectors.cosine(first, second),
        place=vectors.place(second, around=first),
    )
    with_rows = context_counts.words_with_rows(settings)
    if not with_rows and kept_fits.origin_of(settings.vectors):
        reason = "The text of this fit has been deleted, so it cannot say why."
    elif not with_rows:
        reason = "A file of vectors holds neither the counts nor the text, so it cannot say why."
    elif missing := [word for word in (first, second) if word not in with_rows]:
        reason = (
            f"These vectors come with the counts of {len(with_rows):,} words, and “{missing[0]}” is not "
            "one of them. Their text is not included."
        )
    else:
        return _with_contexts(settings, result)
    return result.model_copy(update={"reason": reason})
