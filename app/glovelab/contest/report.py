"""The results of `glovelab contest`, as a JSON file, and the examination that this machine can set."""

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
from glovelab.resources import CORPUS

SHIPPED = CORPUS / "contest" / "english.json"


class CorpusSummary(BaseModel):
    """What the vectors learnt from. `corpus_digest` is a hash of its tokens; the exponents are Part 8's."""

    name: str
    digest: str
    words: int
    vocabulary: int
    min_count: int
    head_fall: float | None
    tail_fall: float | None
    growth: float | None


class ContestReport(BaseModel):
    """`plain_entities` is the F1 of the tagger without vectors, if the entities were there to be tagged."""

    format: Literal[1] = 1
    text: CorpusSummary
    machine: str
    plain_entities: float | None = None
    runs: list[Run] = []


def corpus_digest(corpus: Corpus) -> str:
    return hashlib.sha256("\n".join(corpus.words).encode() + corpus.tokens.tobytes()).hexdigest()


def new_report(name: str, whole: Corpus, min_count: int) -> ContestReport:
    """A record with no runs yet."""
    corpus = whole.trimmed(min_count)
    fall = fit_rank_frequency(count(corpus, reach=SWEEP_BASE.reach).counts)
    growth = fit_growth(prefix_sizes(corpus, reach=SWEEP_BASE.reach))
    text = CorpusSummary(
        name=name,
        digest=corpus_digest(corpus),
        words=whole.length,
        vocabulary=len(corpus.words),
        min_count=min_count,
        head_fall=fall.head and -fall.head.exponent,
        tail_fall=fall.tail and -fall.tail.exponent,
        growth=growth and growth.exponent,
    )
    libraries = ", ".join(f"{package} {version(package)}" for package in ("gensim", "numba", "scipy"))
    return ContestReport(text=text, machine=f"{platform.system()} on {platform.machine()}; {libraries}")


def read_report(path: Path) -> ContestReport:
    try:
        return ContestReport.model_validate_json(path.read_bytes())
    except ValidationError as error:
        raise GloveLabError(f"{path} is not a file of contest results. Choose another --out.") from error


def write_report(path: Path, record: ContestReport) -> None:
    with atomically(path) as draft:
        draft.write_text(record.model_dump_json(indent=1) + "\n", encoding="utf-8")


@cache
def shipped_report() -> ContestReport:
    return read_report(SHIPPED)


def standard_suite(*, entities: bool, others: Mapping[str, Metric] | None = None) -> EvaluationSuite:
    """The analogies, every similarity set that is on this machine and, if asked for and here, WikiGold."""
    pairs = {name: standard_pairs(name) for name in PAIR_SETS if has_pairs(name)}
    slow: dict[str, Metric] = {}
    if entities and is_fetched("wikigold"):
        slow["entities"] = partial(_tagging, read_conll(fetched_path("wikigold")))
    return EvaluationSuite(standard_questions(), pairs, others or {}, slow)


def plain_entities() -> float | None:
    return entity_f1(read_conll(fetched_path("wikigold")), None) if is_fetched("wikigold") else None


def _tagging(tagged_corpus: TaggedCorpus, vectors: Vectors) -> Score:
    """F1 with the vectors. Its interval is that of the gain over the plain tagger, moved to lie around it."""
    score = score_taggers(train_taggers(tagged_corpus, vectors), tagged_corpus, vectors)
    plain, gain = score.overall.plain.f1, score.gain_interval
    return Score(score.overall.with_vectors.f1, gain and Interval(plain + gain.low, plain + gain.high))
