"""Where the runs of an experiment come from: the shipped results, or a job on the reader's corpus."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from glovelab.config import require_within_limit
from glovelab.contest.baselines import REACHES
from glovelab.contest.experiments import Experiment, ExperimentRunner, PlannedRun, Run, plan
from glovelab.contest.methods import estimate_seconds
from glovelab.contest.report import ContestReport, ShippedText, new_report, shipped_report, standard_suite
from glovelab.datasets.evaluation_sets import PAIR_SETS, has_pairs, standard_pairs
from glovelab.errors import GloveLabError
from glovelab.evaluate.scoring import Score
from glovelab.evaluate.similarity import ENOUGH_PAIRS
from glovelab.glove.corpus import Corpus
from glovelab.glove.spelling import fold
from glovelab.glove.vectors import Vectors
from glovelab.jobs import work
from glovelab.optional_packages import is_installed
from glovelab.pipeline import stages
from glovelab.pipeline.controls import Control
from glovelab.pipeline.metrics import scorer_for
from glovelab.pipeline.settings import DEFAULT_VECTORS, Settings
from glovelab.storage import results
from glovelab.storage.corpora import describe_corpus

MEASURES = {
    "analogies": "Analogies",
    "semantic": "Semantic analogies",
    "syntactic": "Syntactic analogies",
    **{name: each.title for name, each in PAIR_SETS.items()},
    "entities": "Entities",
    "separation": "Separation",
}
PERCENT_MEASURES = ("choosing-analogies", "analogies", "semantic", "syntactic", "entities")
"""The measures that are proportions, and are shown as percentages. The others are correlations or cosines."""

# The time to load the evaluation sets and the libraries, and the time to warm up for and score each run.
_STARTUP_SECONDS, _SECONDS_PER_RUN = 4.0, 0.3


class SourceSettings(Settings):
    """The settings that choose between the shipped results and a rerun on a corpus."""

    corpus: Annotated[str, Control("Corpus for a rerun", menu="corpus")] = Field(
        "two-topics", max_length=80, description="A built-in name, or the id of a corpus that was added."
    )
    source: Annotated[
        Literal["shipped", "corpus"],
        Control("Results", names={"shipped": "measured beforehand", "corpus": "rerun on the corpus"}),
    ] = Field("shipped", description="A rerun takes the corpus, split and min_count, and no other setting.")
    results: Annotated[
        ShippedText,
        Control(
            "Measured beforehand on",
            names={"encyclopedia": "the larger corpus, with Wikipedia", "english": "the smaller corpus"},
            on_pages=DEFAULT_VECTORS,
        ),
    ] = Field(
        "english", description="Which shipped results: those on the text behind these built-in vectors."
    )


class Source(BaseModel):
    """The text that an experiment was run on."""

    name: str
    beforehand: bool = Field(description="Whether these results came with the program.")
    words: int
    vocabulary: int
    min_count: int
    machine: str


def source_of(settings: SourceSettings, report: ContestReport) -> Source:
    """Return a description of the text that a report's experiments were run on."""
    text = report.text.model_dump(include={"name", "words", "vocabulary", "min_count"})
    return Source(**text, beforehand=settings.source == "shipped", machine=report.machine)


def format_score(measure: str, score: Score | None) -> str:
    """Return a score as the page prints it: 37.5% or 0.66, or a dash if there is none."""
    if score is None:
        return "–"
    return f"{score.value:.1%}" if measure in PERCENT_MEASURES else f"{score.value:z.2f}".replace("-", "−")


def format_interval(measure: str, score: Score | None) -> str:
    """Return a score's interval as the page prints it: 33–43% or 0.59 to 0.72, or else nothing."""
    if score is None or score.interval is None or score.interval.low == score.interval.high:
        return ""
    low, high = score.interval.low, score.interval.high
    if measure in PERCENT_MEASURES:
        return f"{100 * max(low, 0):.0f}–{min(high, 1):.0%}"
    return f"{low:z.2f} to {high:z.2f}".replace("-", "−")


def format_with_interval(measure: str, score: Score | None) -> str:
    """Return a score with its interval beside it: 37.5% (33–43%)."""
    interval = format_interval(measure, score)
    return format_score(measure, score) + f" ({interval})" * bool(interval)


def report_for(
    settings: SourceSettings, experiments: Sequence[Experiment], what: str, *, min_words: int = 0
) -> ContestReport:
    """Return a report that holds at least these experiments: the shipped one, or a rerun.

    `what` describes the rerun to the reader. None is started on a text shorter than `min_words`.
    """
    if settings.source == "shipped":
        return shipped_report(settings.results)
    max_cells = stages.estimated_cells(settings.replace(reach=max(REACHES), side="both"))
    require_within_limit(
        "cells",
        max_cells,
        f"This rerun would fill about {max_cells:,} cells. Raise min_count.",
        setting="min_count",
    )
    whole, corpus = stages.whole_corpus(settings), stages.corpus(settings)

    def seconds(planned: PlannedRun) -> float:
        return _SECONDS_PER_RUN + planned.share * estimate_seconds(corpus, planned.method)

    total = sum(seconds(planned) for each in experiments for planned in plan(each, whole.length, []))

    def rerun() -> ContestReport:
        stages.table(settings.replace(reach=1))  # raises the usual error if the text has no pair of words
        name = "your text" if settings.text is not None else describe_corpus(settings.corpus).title
        report, done = new_report(name, whole, settings.min_count), 0.0
        extra_scorers = {"separation": partial(_separation, settings)} if corpus.topics else {}
        runner = ExperimentRunner(
            whole, settings.min_count, standard_suite(entities=False, others=extra_scorers), work.threads()
        )
        for each in experiments:
            for planned in plan(each, whole.length, report.runs):
                report.runs.append(runner.execute(planned, report.runs))
                done += seconds(planned)
                work.report(min(1, done / total))
        return report

    key = (*stages.corpus_key("experiments", settings), *experiments)
    if "contest" in experiments and not is_installed("gensim") and results.load(key, ContestReport) is None:
        key = (*key, "without gensim")  # so that it is run again, whole, once gensim is installed
    if whole.length < min_words:
        if stored := results.load(key, ContestReport):
            return stored
        raise GloveLabError(
            f"This rerun needs at least {min_words:,} words, and the text has {whole.length:,}. "
            "Choose a longer corpus, such as the Wikipedia sample.",
            setting="corpus",
        )
    run = partial(work.heavy, kind=ContestReport, compute=rerun, seconds=_STARTUP_SECONDS + total, what=what)
    report = run(key)
    fetched_since = _unscored_pair_sets(report, corpus)
    return run((*key, *fetched_since)) if fetched_since else report


def _unscored_pair_sets(report: ContestReport, corpus: Corpus) -> list[str]:
    """Return the similarity sets that the report lacks, though they are here and suit the corpus."""

    def known_pairs(name: str) -> int:
        return sum(fold(a) in corpus.index and fold(b) in corpus.index for a, b, _ in standard_pairs(name))

    scored = {name for run in report.runs for name in run.marks}
    return [
        name
        for name in PAIR_SETS
        if name not in scored and has_pairs(name) and known_pairs(name) >= ENOUGH_PAIRS
    ]


def runs_of(report: ContestReport, round: str) -> list[Run]:
    """Return the runs of one round, such as "contest", "trial" or "width"."""
    return [run for run in report.runs if run.round == round]


def _separation(settings: Settings, vectors: Vectors) -> Score | None:
    """Return the separation of the corpus's topics in these vectors, or None if it is undefined.

    A tuning trial gets None, because its vocabulary is not the corpus's and has no topics.
    """
    if vectors.words != stages.corpus(settings).words:
        return None
    scorer = scorer_for(settings)
    return scorer.score(vectors.matrix) if scorer.measure == "separation" else None
