"""Where the runs of an experiment come from: the shipped results, or a job on the reader's corpus."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from glovelab.config import require_within_limit
from glovelab.contest.baselines import REACHES
from glovelab.contest.experiments import Experiment, ExperimentRunner, PlannedRun, Run, plan
from glovelab.contest.methods import estimate_seconds
from glovelab.contest.report import ContestReport, new_report, shipped_report, standard_suite
from glovelab.datasets.evaluation_sets import PAIR_SETS
from glovelab.evaluate.scoring import Score
from glovelab.glove.vectors import Vectors
from glovelab.jobs import work
from glovelab.storage.corpora import describe_corpus
from glovelab.widgets.core import pipeline
from glovelab.widgets.core.controls import Control
from glovelab.widgets.core.settings import Settings
from glovelab.widgets.essay.metrics import scorer_for

MEASURES = {
    "analogies": "Analogies",
    "semantic": "Semantic analogies",
    "syntactic": "Syntactic analogies",
    **{name: each.title for name, each in PAIR_SETS.items()},
    "entities": "Entities",
    "separation": "Separation",
}
SHARES = ("choosing-analogies", "analogies", "semantic", "syntactic", "entities")
"""The marks that are shares, and are shown as percentages. The others are correlations or cosines."""

# To load the tests and the libraries, and then to warm up for and mark each run.
_SECONDS_TO_BEGIN, _SECONDS_A_RUN = 4.0, 0.3


class SourceSettings(Settings):
    corpus: Annotated[str, Control("Corpus for a rerun", menu="corpus")] = Field(
        "two-topics", max_length=80, description="A built-in name, or the id of a corpus that was added."
    )
    source: Annotated[
        Literal["shipped", "corpus"],
        Control("Results", names={"shipped": "measured beforehand", "corpus": "rerun on the corpus"}),
    ] = Field("shipped", description="A rerun takes the corpus, split and min_count, and no other setting.")


class Source(BaseModel):
    """The text that an experiment was run on."""

    name: str
    beforehand: bool = Field(description="Whether these results came with the program.")
    words: int
    vocabulary: int
    min_count: int
    machine: str


def source_of(settings: SourceSettings, record: ContestReport) -> Source:
    text = record.text.model_dump(include={"name", "words", "vocabulary", "min_count"})
    return Source(**text, beforehand=settings.source == "shipped", machine=record.machine)


def show(name: str, mark: Score | None) -> str:
    """A mark as the page prints it: 37.5% or 0.66."""
    if mark is None:
        return "–"
    return f"{mark.value:.1%}" if name in SHARES else f"{mark.value:z.2f}".replace("-", "−")


def record_for(settings: SourceSettings, experiments: Sequence[Experiment], what: str) -> ContestReport:
    """A record that holds at least these experiments."""
    if settings.source == "shipped":
        return shipped_report()
    widest = pipeline.cells(settings.replace(reach=max(REACHES), side="both"))
    require_within_limit(
        "cells",
        widest,
        f"The contest would fill about {widest:,} cells. Raise min_count.",
        setting="min_count",
    )
    whole, corpus = pipeline.whole_corpus(settings), pipeline.corpus(settings)

    def seconds(planned: PlannedRun) -> float:
        return _SECONDS_A_RUN + planned.share * estimate_seconds(corpus, planned.method)

    total = sum(seconds(planned) for each in experiments for planned in plan(each, whole.length, []))

    def rerun() -> ContestReport:
        pipeline.table(settings.replace(reach=1))  # a text with no pair gets its message
        name = "your text" if settings.text is not None else describe_corpus(settings.corpus).title
        record, done = new_report(name, whole, settings.min_count), 0.0
        others = {"separation": partial(_separation, settings)} if corpus.topics else {}
        runner = ExperimentRunner(
            whole, settings.min_count, standard_suite(entities=False, others=others), work.threads()
        )
        for each in experiments:
            for planned in plan(each, whole.length, record.runs):
                record.runs.append(runner.execute(planned, record.runs))
                done += seconds(planned)
                work.report(min(1, done / total))
        return record

    key = (*pipeline.corpus_key("experiments", settings), *experiments)
    return work.heavy(key, ContestReport, rerun, seconds=_SECONDS_TO_BEGIN + total, what=what)


def runs_of(record: ContestReport, round: str) -> list[Run]:
    return [run for run in record.runs if run.round == round]


def _separation(settings: Settings, vectors: Vectors) -> Score | None:
    """A trial's vocabulary is not the corpus's, and has no topics."""
    if vectors.words != pipeline.corpus(settings).words:
        return None
    value = scorer_for(settings).of(vectors.matrix).separation
    return None if value is None else Score(value)
