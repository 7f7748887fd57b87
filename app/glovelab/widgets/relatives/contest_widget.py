"""GloVe, SVD, skip-gram and CBOW on equal text: their scores, their time, and how each was tuned."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from glovelab.contest.baselines import BASELINES
from glovelab.contest.experiments import Run
from glovelab.contest.methods import MethodSettings
from glovelab.evaluate.scoring import Score, Scores, compare_scores, validation_score
from glovelab.widgets.core import figures
from glovelab.widgets.core.controls import Control
from glovelab.widgets.core.figures import Figure
from glovelab.widgets.core.widget import Result, widget
from glovelab.widgets.relatives.contest_runs import (
    MEASURES,
    SHARES,
    Source,
    SourceSettings,
    record_for,
    runs_of,
    show,
    source_of,
)
from glovelab.widgets.relatives.drawing import error_bars, logarithmic

Measure = Literal[
    "analogies",
    "semantic",
    "syntactic",
    "wordsim-353",
    "simlex-999",
    "mc",
    "rg",
    "rw",
    "entities",
    "separation",
]
FAMILIES = ("GloVe", "SVD", "skip-gram", "CBOW")
SYMBOLS = ("circle", "square", "diamond", "triangle-up")


class ContestSettings(SourceSettings):
    measure: Annotated[Measure | None, Control("Test", names=MEASURES)] = Field(
        None, description="The test to draw. Left out, or if nobody has a mark for it, one is picked."
    )


class Entry(BaseModel):
    entrant: str
    title: str
    family: str
    method: MethodSettings = Field(description="Every setting of the method, its seed included.")
    seconds: float = Field(description="Processor seconds from tokens to vectors, added over all threads.")
    marks: Scores = Field(description="By test. Analogies are the held-out half of the questions.")
    reason: str | None = Field(description="Why it made no vectors, if it made none.")

    def shown(self, measure: str) -> str:
        return show(measure, self.marks.get(measure))


class ContestResult(Result):
    text: Source
    measure: str | None = Field(description="The test that is drawn, or null if the text allows none.")
    entries: list[Entry]
    trials: list[Entry] = Field(description="The tuning, on the first quarter of the text.")

    def measures(self) -> dict[str, str]:
        return {name: title for name, title in MEASURES.items() if self.ranked(name)}

    def ranked(self, measure: str, family: str | None = None) -> list[Entry]:
        """Those with a mark, best first."""
        marked = [each for each in self.entries if measure in each.marks and family in (None, each.family)]
        return sorted(marked, key=lambda each: -each.marks[measure].value)

    def entry(self, entrant: str) -> Entry | None:
        return next((each for each in self.entries if each.entrant == entrant), None)

    def leads(self, first: Entry, second: Entry, measure: str) -> bool:
        return compare_scores(first.marks[measure], second.marks[measure]) > 0

    def tried(self, trial: Entry) -> str:
        """The settings in which a family's trials differ."""
        rest = [each.method for each in self.trials if each.entrant == trial.entrant]
        varied = (name for name in trial.method if len({each[name] for each in rest}) > 1)
        return ", ".join(f"{name} {_spell(trial.method[name])}" for name in varied)

    def won(self, trial: Entry) -> bool:
        rest = (each for each in self.trials if each.entrant == trial.entrant)
        return trial is max(rest, key=lambda each: validation_score(each.marks))

    def scores(self, measure: str) -> Figure:
        ranked = self.ranked(measure)
        traces = [
            trace | {"x": trace["y"], "y": trace["hovertext"], "error_x": error_bars(marks, _scale(measure))}
            for trace, marks in self._by_family(measure)
        ]
        layout = figures.bar_axes(_axis(measure), showlegend=False)
        layout["yaxis"] |= {"categoryorder": "array", "categoryarray": [each.title for each in ranked]}
        layout["yaxis"]["showgrid"] = True
        best, worst = ranked[0], ranked[-1]
        summary = f"From {worst.shown(measure)} ({worst.title}) to {best.shown(measure)} ({best.title}). " + (
            "Lines are 95% intervals." if best.marks[measure].interval else ""
        )
        return Figure(MEASURES[measure], summary, traces, layout, height=340)

    def against_time(self, measure: str) -> Figure:
        ranked = self.ranked(measure)
        seconds = [_seconds(each) for each in ranked]
        layout = figures.axes("processor seconds", _axis(measure), xaxis=logarithmic(seconds))
        quickest, slowest = min(ranked, key=_seconds), max(ranked, key=_seconds)
        summary = (
            f"Times run from {_seconds(quickest):.3g} ({quickest.title}) to {_seconds(slowest):.3g} "
            f"({slowest.title}). Up and to the left is better."
        )
        traces = [trace for trace, _ in self._by_family(measure)]
        return Figure("What each score cost", summary, traces, layout, height=340)

    def _by_family(self, measure: str) -> list[tuple[figures.Spec, list[Score]]]:
        """For each family, dots of score against time, and the marks behind them."""
        found = []
        for family, colour, symbol in zip(FAMILIES, figures.SERIES, SYMBOLS, strict=False):
            if entries := self.ranked(measure, family):
                marks = [each.marks[measure] for each in entries]
                x, y = [_seconds(each) for each in entries], [_scale(measure) * mark.value for mark in marks]
                titles = [each.title for each in entries]
                found.append((figures.dots(family, x, y, colour, 10, symbol=symbol, hovertext=titles), marks))
        return found


def _seconds(entry: Entry) -> float:
    return max(entry.seconds, 1e-3)  # some clocks are coarse, and a logarithmic axis has no zero


def _scale(measure: str) -> int:
    return 100 if measure in SHARES else 1


def _axis(measure: str) -> str:
    special = {"entities": "F1, per cent", "separation": "separation"}
    return special.get(measure, "per cent right" if measure in SHARES else "Spearman’s correlation")


def _spell(value: Any) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)


def entry(run: Run) -> Entry:
    entrant = BASELINES[run.entrant]
    return Entry(
        entrant=run.entrant,
        title=entrant.title,
        family=entrant.family,
        method=run.settings,
        seconds=run.seconds,
        marks=run.marks,
        reason=run.reason,
    )


@widget("contest", "The contest", controls="measure source corpus")
def contest(settings: ContestSettings) -> ContestResult:
    """GloVe, SVD, skip-gram and CBOW, each as it comes and tuned, on the same tokens and vocabulary."""
    record, order = record_for(settings, ["contest"], "running the contest"), list(BASELINES)
    entries, trials = (
        [entry(run) for run in sorted(runs_of(record, each), key=lambda run: order.index(run.entrant))]
        for each in ("contest", "trial")
    )
    marked = {name for each in entries for name in each.marks}
    measure = next((name for name in (settings.measure, "separation", *MEASURES) if name in marked), None)
    return ContestResult(text=source_of(settings, record), measure=measure, entries=entries, trials=trials)
