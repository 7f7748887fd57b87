"""Why two words are close: the contexts that they share, down to the sentences."""

from typing import Annotated

import numpy as np
from pydantic import BaseModel, Field

from glovelab.analysis import contexts
from glovelab.errors import GloveLabError, UnknownWordError
from glovelab.glove.model import Floats
from glovelab.glove.vectors import fold, unit_rows
from glovelab.widgets.core import figures, pipeline
from glovelab.widgets.core.controls import Control
from glovelab.widgets.core.figures import Figure
from glovelab.widgets.core.settings import VectorSettings, Word
from glovelab.widgets.core.widget import Result, widget
from glovelab.widgets.explorer import context_counts, word_choice
from glovelab.widgets.explorer.quotes import Quote, quotes

FAVOURITES = "moon water king"
MOST_SHARED, MOST_APART, MOST_QUOTES = 12, 8, 3


class WhySettings(VectorSettings):
    first: Annotated[Word, Control("Why is")] = Field(None, description="One word.")
    second: Annotated[Word, Control("close to")] = Field(
        None, description="The other. Left out, it is the nearest that has counts."
    )
    context: Word = Field(
        None,
        description="The context whose passages are shown. Left out, or if neither word has it, the first.",
    )


class Shared(BaseModel):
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
    reach: int | None = Field(None, description="The reach at which the contexts were counted.")
    together: float | None = Field(None, description="The cell of the two words themselves.")
    in_common: int | None = Field(None, description="How many contexts are in both rows.")
    row_cosine: float | None = Field(None, description="The cosine of the two rows, as positive PMI.")
    shared: list[Shared] = Field(
        [], description="Contexts that both favour, by the smaller of their two ln(1 + count) × ln(lift)."
    )
    first_only: list[str] = Field([], description="Contexts that the first favours and the second does not.")
    second_only: list[str] = Field([], description="The same for the second.")
    context: str | None = None
    first_meetings: int | None = Field(None, description="How often the first has the context in its window.")
    second_meetings: int | None = None
    passages: list[Quote] = Field([], description="A few of those meetings, the closest first.")

    def counted_nearby(self, settings: VectorSettings) -> list[str]:
        """Words near the first that have rows."""
        with_rows, vectors = context_counts.words_with_rows(settings), pipeline.vectors(settings)
        return sorted((w for w in with_rows if w in vectors), key=lambda w: -vectors.cosine(self.first, w))[
            :12
        ]

    def figure(self) -> Figure:
        names, traces = [each.context for each in self.shared], []
        for number, which in enumerate(("first", "second")):
            lifts = np.array([getattr(each, f"{which}_lift") for each in self.shared])
            traces.append(
                figures.bars(
                    figures.label(getattr(self, which)),
                    names,
                    np.log10(lifts) * (1 if number else -1),
                    figures.SERIES[number],
                    text=[f"{_times(lift)}×" for lift in lifts],
                    textposition="outside",
                    cliponaxis=False,
                    hoverinfo="none",
                    customdata=[[name] for name in names],
                )
            )
        end = 1.35 * max(abs(x) for trace in traces for x in trace["x"])
        layout = figures.bar_axes("times as likely as by chance (log scale)", barmode="overlay")
        layout["xaxis"] |= {
            "range": [-end, end],
            "showticklabels": False,
            "showgrid": False,
            "zeroline": True,
        }
        first, second, best = self.first[:60], self.second[:60], self.shared[0]
        summary = (
            f"“{best.context[:60]}” is {_times(best.first_lift)} times as likely beside “{first}” as by "
            f"chance, and {_times(best.second_lift)} times beside “{second}”."
        )
        table = [
            ["Context", f"Count by {first}", f"Count by {second}", f"Lift by {first}", f"Lift by {second}"],
            *(list(each.model_dump().values()) for each in self.shared),
        ]
        picks = ["context"] if self.passages else []
        return Figure(
            "The company that both keep", summary, traces, layout, 100 + 24 * len(names), picks, table
        )


def _times(lift: float) -> str:
    return f"{lift:,.1f}" if lift < 10 else f"{lift:,.0f}"


def _pair(settings: WhySettings) -> tuple[str, str]:
    vectors, first = pipeline.vectors(settings), word_choice.chosen(settings, "first", FAVOURITES)
    if settings.second is None:
        near, with_rows = (
            [each.word for each in vectors.neighbours(first, 200)],
            context_counts.words_with_rows(settings),
        )
        if not near:
            raise GloveLabError(
                "These vectors hold one word, so there is none to compare.", setting="vectors"
            )
        return first, next((word for word in near if word in with_rows), near[0])
    second = vectors.words[vectors.find(settings.second, setting="second")]
    if second == first:
        raise GloveLabError(f"second is “{first[:60]}” again. Choose a different word.", setting="second")
    return first, second


def _context(
    settings: WhySettings, table: context_counts.Counted, either: Floats, shared: list[int]
) -> str | None:
    """A context that was picked for one pair of words gives way when the pair changes."""
    if settings.context is not None:
        if (typed := fold(settings.context)) not in table.index:
            raise UnknownWordError(typed, table.contexts, setting="context")
        if either[table.index[typed]]:
            return typed
    return table.contexts[shared[0]] if shared else None


def _with_contexts(settings: WhySettings, bare: WhyResult) -> WhyResult:
    table = context_counts.counted(settings)
    a, b = table.row(bare.first), table.row(bare.second)
    lift_a, lift_b = contexts.lifts(a, table.shares), contexts.lifts(b, table.shares)
    positive_pmi = unit_rows(np.log(np.maximum([lift_a, lift_b], 1)))
    for_a, for_b = evidence = np.array(
        [contexts.association_scores(a, lift_a), contexts.association_scores(b, lift_b)]
    )
    evidence[:, [table.index[bare.first], table.index[bare.second]]] = 0
    shared = contexts.top_indices(evidence.min(axis=0), MOST_SHARED)
    found = {
        "reach": table.reach,
        "together": float(a[table.index[bare.second]]),
        "in_common": int(np.count_nonzero(a * b)),
        "row_cosine": float(positive_pmi[0] @ positive_pmi[1]),
        "shared": [
            Shared(
                context=table.contexts[k],
                first_count=a[k],
                second_count=b[k],
                first_lift=lift_a[k],
                second_lift=lift_b[k],
            )
            for k in shared
        ],
        "first_only": [table.contexts[k] for k in contexts.top_indices(for_a * (for_b == 0), MOST_APART)],
        "second_only": [table.contexts[k] for k in contexts.top_indices(for_b * (for_a == 0), MOST_APART)],
    }
    if settings.vectors != pipeline.OWN_FIT:
        found["reason"] = (
            "The text behind the English vectors is not included, so there are no sentences to show."
        )
    elif (context := _context(settings, table, a + b, shared)) is not None:
        (met_a, of_a), (met_b, of_b) = (
            quotes(settings, w, context, MOST_QUOTES) for w in (bare.first, bare.second)
        )
        found |= {
            "context": context,
            "first_meetings": met_a,
            "second_meetings": met_b,
            "passages": of_a + of_b,
        }
    return bare.model_copy(update=found)


@widget("why", "Ask why two words are close", controls="first second vectors corpus")
def why(settings: WhySettings) -> WhyResult:
    """The contexts that two words share and, for the corpus's own fit, passages in which they have them."""
    vectors, (first, second) = pipeline.vectors(settings), _pair(settings)
    bare = WhyResult(
        first=first,
        second=second,
        cosine=vectors.cosine(first, second),
        place=vectors.place(second, around=first),
    )
    with_rows = context_counts.words_with_rows(settings)
    if not with_rows:
        reason = "A file of vectors holds neither the counts nor the text, so it cannot say why."
    elif lacking := [word for word in (first, second) if word not in with_rows]:
        reason = (
            f"The English vectors come with the counts of {len(with_rows)} words, and “{lacking[0]}” is not "
            "one of them. Their text is not included."
        )
    else:
        return _with_contexts(settings, bare)
    return bare.model_copy(update={"reason": reason})
