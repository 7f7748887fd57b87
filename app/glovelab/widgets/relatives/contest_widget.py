"""GloVe, SVD, skip-gram and CBOW on equal text: their scores, their time, and how each was tuned."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from glovelab.contest.baselines import BASELINES
from glovelab.contest.experiments import Run
from glovelab.contest.methods import MethodSettings
from glovelab.evaluate.scoring import Scores, validation_score
from glovelab.evaluate.verdicts import Verdict, compare, leaders
from glovelab.pipeline.contest_runs import (
    MEASURES,
    PERCENT_MEASURES,
    Source,
    SourceSettings,
    format_interval,
    format_score,
    format_with_interval,
    report_for,
    runs_of,
    source_of,
)
from glovelab.pipeline.controls import Control
from glovelab.widgets import Result, widget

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
_LABELS = {
    "glove-paper": "GloVe, paper’s settings",
    "glove-train": "GloVe, our additions",
    "skip-gram": "Skip-gram, defaults",
    "cbow": "CBOW, defaults",
}


class ContestSettings(SourceSettings):
    measure: Annotated[Measure | None, Control("Test", names=MEASURES)] = Field(
        None, description="The test to draw. Left out, or if no method has a score on it, one is picked."
    )


class Entry(BaseModel):
    entrant: str
    title: str
    family: str
    method: MethodSettings = Field(description="Every setting of the method, its seed included.")
    seconds: float = Field(description="Processor seconds from tokens to vectors, added over all threads.")
    marks: Scores = Field(description="By test. Analogies are the held-out half of the questions.")
    reason: str | None = Field(description="Why it made no vectors, if it made none.")

    def label(self) -> str:
        """Return the method's name as the page shows it."""
        return _LABELS.get(self.entrant, self.title)

    def formatted(self, measure: str) -> str:
        """Return the score on `measure` as the page prints it."""
        return format_score(measure, self.marks.get(measure))

    def interval(self, measure: str) -> str:
        """Return the interval of the score on `measure` as the page prints it."""
        return format_interval(measure, self.marks.get(measure))

    def with_interval(self, measure: str) -> str:
        """Return both, as a sentence quotes them."""
        return format_with_interval(measure, self.marks.get(measure))

    def against(self, other: "Entry", measure: str) -> Verdict:
        """Return how this entry fares against another on `measure`."""
        return compare(self.marks[measure], other.marks[measure])


class ContestResult(Result):
    text: Source
    measure: str | None = Field(description="The test that is drawn, or null if the text allows none.")
    entries: list[Entry]
    trials: list[Entry] = Field(description="The tuning, on the first quarter of the text.")

    def measures(self) -> dict[str, str]:
        """Return the title of each measure on which some entry has a score, by name."""
        return {name: title for name, title in MEASURES.items() if self.ranked(name)}

    def unit(self) -> str:
        """Return what the scores on the drawn test are."""
        special = {"entities": "F1", "separation": "higher is better"}
        usual = "accuracy" if self.measure in PERCENT_MEASURES else "Spearman’s correlation"
        return special.get(self.measure or "", usual)

    def ranked(self, measure: str) -> list[Entry]:
        """Return the entries that have a score on `measure`, best first."""
        scored = [each for each in self.entries if measure in each.marks]
        return sorted(scored, key=lambda each: -each.marks[measure].value)

    def entry(self, baseline: str) -> Entry | None:
        """Return the entry of the baseline with this name, or None."""
        return next((each for each in self.entries if each.entrant == baseline), None)

    def leaders(self) -> dict[str, list[str]]:
        """Return, by measure, the baseline with the highest score and then any too close to it to call."""
        return {
            measure: leaders({each.entrant: each.marks[measure] for each in self.ranked(measure)})
            for measure in self.measures()
        }

    def varied_settings(self, trial: Entry) -> str:
        """Return, as text, this trial's values of the settings that vary among its baseline's trials."""
        methods = [each.method for each in self.trials if each.entrant == trial.entrant]
        varied = (name for name in trial.method if len({each[name] for each in methods}) > 1)
        return ", ".join(f"{name} {_format_value(trial.method[name])}" for name in varied)

    def is_best_trial(self, trial: Entry) -> bool:
        """Return whether this trial ran, and has the best validation score of its baseline's trials."""
        trials = (each for each in self.trials if each.entrant == trial.entrant)
        return not trial.reason and trial is max(trials, key=lambda each: validation_score(each.marks))


def _format_value(value: Any) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)


def entry_for(run: Run) -> Entry:
    baseline = BASELINES[run.entrant]
    return Entry(
        entrant=run.entrant,
        title=baseline.title,
        family=baseline.family,
        method=run.settings,
        seconds=run.seconds,
        marks=run.marks,
        reason=run.reason,
    )


@widget(
    "contest",
    "GloVe against the baselines",
    controls="measure",
    folded="source results corpus",
    picture_first=True,
)
def contest(settings: ContestSettings) -> ContestResult:
    """GloVe, SVD, skip-gram and CBOW, with default and tuned settings, on the same tokens and vocabulary."""
    report, order = report_for(settings, ["contest"], "comparing the methods"), list(BASELINES)
    entries, trials = (
        [entry_for(run) for run in sorted(runs_of(report, each), key=lambda run: order.index(run.entrant))]
        for each in ("contest", "trial")
    )
    scored = {name for each in entries for name in each.marks}
    measure = next((name for name in (settings.measure, "separation", *MEASURES) if name in scored), None)
    return ContestResult(text=source_of(settings, report), measure=measure, entries=entries, trials=trials)
