"""The JSON report that `glovelab contest` writes, and the standard evaluation suite."""

import hashlib
import platform
from collections.abc import Mapping
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from glovelab.analysis.power_laws import fit_growth, fit_rank_frequency, prefix_sizes
from glovelab.contest.baselines import SWEEP_BASE
from glovelab.contest.experiments import Run
from glovelab.datasets.downloads import fetched_path, is_fetched
from glovelab.datasets.evaluation_sets import PAIR_SETS, has_pairs, standard_pairs, standard_questions
from glovelab.errors import GloveLabError
from glovelab.evaluate.entities import TaggedCorpus
from glovelab.evaluate.intervals import Interval
from glovelab.evaluate.scoring import EvaluationSuite, Metric, Score
from glovelab.evaluate.taggers import entity_f1, score_taggers, train_taggers
from glovelab.formats.atomic import atomically
from glovelab.formats.conll import read_conll
from glovelab.glove.cooccurrence import count
from glovelab.glove.corpus import Corpus
from glovelab.glove.vectors import Vectors
from glovelab.optional_packages import is_installed
from glovelab.resources import CORPUS

ShippedText = Literal["encyclopedia", "english"]
"""The texts whose results ship with the package. Each is named after the built-in vectors that it gave."""


class CorpusSummary(BaseModel):
    """The corpus that the vectors were trained on."""

    name: str
    digest: str
    """The `corpus_digest` of the trimmed corpus."""
    words: int
    vocabulary: int
    min_count: int
    head_fall: float | None
    """The a in count ∝ rank^−a, for the common pairs: see `power_laws`, and Part 8 of the essay."""
    tail_fall: float | None
    """The same for the rare pairs."""
    growth: float | None
    """The exponent with which filled cells grow with the words of text."""


class ContestReport(BaseModel):
    """The corpus, the machine and the finished runs of a contest."""

    format: Literal[1] = 1
    text: CorpusSummary
    machine: str
    plain_entities: float | None = None
    """The F1 of the tagger without vectors, or None if there were no entities to tag."""
    runs: list[Run] = []


def corpus_digest(corpus: Corpus) -> str:
    """Return a SHA-256 hash of a corpus's vocabulary and tokens."""
    return hashlib.sha256("\n".join(corpus.words).encode() + corpus.tokens.tobytes()).hexdigest()


def new_report(name: str, untrimmed: Corpus, min_count: int) -> ContestReport:
    """Return a report that describes this corpus and this machine, and has no runs yet."""
    corpus = untrimmed.trimmed(min_count)
    rank_frequency = fit_rank_frequency(count(corpus, reach=SWEEP_BASE.reach).counts)
    growth = fit_growth(prefix_sizes(corpus, reach=SWEEP_BASE.reach))
    summary = CorpusSummary(
        name=name,
        digest=corpus_digest(corpus),
        words=untrimmed.length,
        vocabulary=len(corpus.words),
        min_count=min_count,
        head_fall=rank_frequency.head and -rank_frequency.head.exponent,
        tail_fall=rank_frequency.tail and -rank_frequency.tail.exponent,
        growth=growth and growth.exponent,
    )
    packages = filter(is_installed, ("gensim", "numba", "scipy"))
    libraries = ", ".join(f"{package} {version(package)}" for package in packages)
    return ContestReport(text=summary, machine=f"{platform.system()} on {platform.machine()}; {libraries}")


def read_report(path: Path) -> ContestReport:
    try:
        return ContestReport.model_validate_json(path.read_bytes())
    except ValidationError as error:
        raise GloveLabError(f"{path} is not a file of contest results. Choose another --out.") from error


def write_report(path: Path, report: ContestReport) -> None:
    with atomically(path) as temporary:
        temporary.write_text(report.model_dump_json(indent=1) + "\n", encoding="utf-8")


@cache
def shipped_report(text: ShippedText) -> ContestReport:
    """Return one of the reports that ship with the package."""
    return read_report(CORPUS / "contest" / f"{text}.json")


def standard_suite(*, entities: bool, others: Mapping[str, Metric] | None = None) -> EvaluationSuite:
    """Return the suite of the analogies and of every similarity set that is on this machine.

    With `entities`, it includes tagging WikiGold, if that can be done here.
    """
    pairs = {name: standard_pairs(name) for name in PAIR_SETS if has_pairs(name)}
    slow: dict[str, Metric] = {}
    if entities and _can_tag_wikigold():
        slow["entities"] = partial(_entity_score, read_conll(fetched_path("wikigold")))
    return EvaluationSuite(standard_questions(), pairs, others or {}, slow)


def plain_tagger_f1() -> float | None:
    """Return the F1 on WikiGold of the tagger without vectors, or None if it cannot be trained here."""
    return entity_f1(read_conll(fetched_path("wikigold")), None) if _can_tag_wikigold() else None


def _can_tag_wikigold() -> bool:
    return is_fetched("wikigold") and is_installed("pycrfsuite")


def _entity_score(tagged_corpus: TaggedCorpus, vectors: Vectors) -> Score:
    """Return the F1 of the tagger with these vectors.

    Its interval is that of the gain over the plain tagger, shifted by the plain tagger's F1.
    """
    score = score_taggers(train_taggers(tagged_corpus, vectors), tagged_corpus, vectors)
    plain, gain = score.overall.plain.f1, score.gain_interval
    return Score(score.overall.with_vectors.f1, gain and Interval(plain + gain.low, plain + gain.high))
