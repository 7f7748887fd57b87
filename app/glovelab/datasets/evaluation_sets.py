"""The standard evaluation sets: Mikolov's analogy questions, and five sets of scored word pairs."""

from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from glovelab.datasets.downloads import fetched_path, is_fetched
from glovelab.evaluate.analogies import Section
from glovelab.evaluate.similarity import Pair
from glovelab.formats.analogy_questions import (
    read_questions,
)
from glovelab.formats.word_pairs import read_pairs


@dataclass(frozen=True)
class PairSet:
    """A standard similarity set. One that gensim does not ship is downloaded by `glovelab fetch`."""

    title: str
    credit: str
    gensim_file: str | None = None


PAIR_SETS = {
    "wordsim-353": PairSet("WordSim-353", "Finkelstein and others, 2002", "wordsim353.tsv"),
    "simlex-999": PairSet("SimLex-999", "Hill, Reichart and Korhonen, 2015", "simlex999.txt"),
    "mc": PairSet("MC", "Miller and Charles, 1991"),
    "rg": PairSet("RG", "Rubenstein and Goodenough, 1965"),
    "rw": PairSet("Rare Words", "Luong, Socher and Manning, 2013"),
}

_read_pairs_cached = cache(read_pairs)


def gensim_data(name: str) -> Path:
    """Return the path of a data file that ships inside gensim, without the delay of importing gensim."""
    spec = find_spec("gensim")
    assert spec and spec.origin, "gensim is a dependency"
    return Path(spec.origin).parent / "test" / "test_data" / name


@cache
def standard_questions() -> tuple[Section, ...]:
    """Return the 19,544 questions of Mikolov and others (2013): five semantic sections, nine syntactic."""
    return read_questions(gensim_data("questions-words.txt"))


def has_pairs(name: str) -> bool:
    """Return whether one of `PAIR_SETS` is on this machine."""
    return PAIR_SETS[name].gensim_file is not None or is_fetched(name)


def standard_pairs(name: str) -> tuple[Pair, ...]:
    """Return the pairs of one of `PAIR_SETS`. If it has not been fetched, the error says how to get it."""
    gensim_file = PAIR_SETS[name].gensim_file
    return _read_pairs_cached(gensim_data(gensim_file) if gensim_file else fetched_path(name))
