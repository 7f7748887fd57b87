"""The results of `glovelab contest`, as a JSON file, and the examination that this machine can set."""

import hashlib
import platform
from collections.abc import Mapping
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from glovelab.analysis.power_laws import fit_growth, measure_fall, sizes
from glovelab.contest.baselines import SWEPT
from glovelab.contest.experiments import Run
from glovelab.datasets.downloads import fetched_path, is_fetched
from glovelab.datasets.evaluation_sets import PAIR_SETS, has_pairs, standard_pairs, standard_questions
from glovelab.errors import GloveLabError
from glovelab.evaluate.entities import Labelled
from glovelab.evaluate.intervals import Interval
from glovelab.evaluate.scoring import Examination, Mark, Test
from glovelab.evaluate.taggers import entity_f1, score_taggers, train_taggers
from glovelab.formats.atomic import atomically
from glovelab.formats.conll import read_conll
from glovelab.glove.cooccurrence import count
from glovelab.glove.corpus import Corpus
from glovelab.glove.vectors import Vectors
from glovelab.resources import CORPUS

SHIPPED = CORPUS / "contest" / "english.json"


class Text(BaseModel):
    """What the vectors learnt from. `digest` is a hash of its tokens; the exponents are Part 8's."""

    name: str
    digest: str
    words: int
    vocabulary: int
    min_count: int
    head_fall: float | None
    tail_fall: float | None
    growth: float | None


class Record(BaseModel):
    """`plain_entities` is the F1 of the tagger without vectors, if the entities were there to be tagged."""

    format: Literal[1] = 1
    text: Text
    machine: str
    plain_entities: float | None = None
    runs: list[Run] = []


def digest(corpus: Corpus) -> str:
    return hashlib.sha256("\n".join(corpus.words).encode() + corpus.tokens.tobytes()).hexdigest()


def begin_record(name: str, whole: Corpus, min_count: int) -> Record:
    """A record with no runs yet."""
    corpus = whole.trimmed(min_count)
    fall = measure_fall(count(corpus, reach=SWEPT.reach).counts)
    growth = fit_growth(sizes(corpus, reach=SWEPT.reach))
    text = Text(
        name=name,
        digest=digest(corpus),
        words=whole.length,
        vocabulary=len(corpus.words),
        min_count=min_count,
        head_fall=fall.head and -fall.head.exponent,
        tail_fall=fall.tail and -fall.tail.exponent,
        growth=growth and growth.exponent,
    )
    libraries = ", ".join(f"{package} {version(package)}" for package in ("gensim", "numba", "scipy"))
    return Record(text=text, machine=f"{platform.system()} on {platform.machine()}; {libraries}")


def read_record(path: Path) -> Record:
    try:
        return Record.model_validate_json(path.read_bytes())
    except ValidationError as error:
        raise GloveLabError(f"{path} is not a file of contest results. Choose another --out.") from error


def write_record(path: Path, record: Record) -> None:
    with atomically(path) as draft:
        draft.write_text(record.model_dump_json(indent=1) + "\n", encoding="utf-8")


@cache
def shipped_record() -> Record:
    return read_record(SHIPPED)


def examination(*, entities: bool, others: Mapping[str, Test] | None = None) -> Examination:
    """The analogies, every similarity set that is on this machine and, if asked for and here, WikiGold."""
    pairs = {name: standard_pairs(name) for name in PAIR_SETS if has_pairs(name)}
    slow: dict[str, Test] = {}
    if entities and is_fetched("wikigold"):
        slow["entities"] = partial(_tagging, read_conll(fetched_path("wikigold")))
    return Examination(standard_questions(), pairs, others or {}, slow)


def plain_entities() -> float | None:
    return entity_f1(read_conll(fetched_path("wikigold")), None) if is_fetched("wikigold") else None


def _tagging(labelled: Labelled, vectors: Vectors) -> Mark:
    """F1 with the vectors. Its interval is that of the gain over the plain tagger, moved to lie around it."""
    score = score_taggers(train_taggers(labelled, vectors), labelled, vectors)
    plain, gain = score.overall.plain.f1, score.gain_interval
    return Mark(score.overall.with_vectors.f1, gain and Interval(plain + gain.low, plain + gain.high))
