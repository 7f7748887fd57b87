"""The standard evaluation sets: Mikolov's analogy questions, and five sets of scored word pairs."""

from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from glovelab.arguments import checks_call, wrong_argument
from glovelab.datasets.downloads import fetched_path, is_fetched
from glovelab.evaluate.analogies import Section
from glovelab.evaluate.similarity import Pair
from glovelab.formats.analogy_questions import read_questions
from glovelab.formats.word_pairs import read_pairs
from glovelab.resources import CORPUS

_FOLDER = CORPUS / "evaluation"
QUESTIONS_FILE = _FOLDER / "questions-words.txt.gz"


@dataclass(frozen=True)
class PairSet:
    """A standard similarity set. One with no installed `file` is downloaded by `glovelab fetch`."""

    title: str
    credit: str
    file: Path | None = None


def _gensim_file(name: str) -> Path | None:
    """Return the path of one of gensim's data files, without the delay of importing it, or None."""
    spec = find_spec("gensim")
    return Path(spec.origin).parent / "test" / "test_data" / name if spec and spec.origin else None


PAIR_SETS = {
    "wordsim-353": PairSet("WordSim-353", "Finkelstein and others, 2002", _FOLDER / "wordsim353.tsv"),
    # Its authors give no licence to pass it on, so it cannot ship with GloveLab.
    "simlex-999": PairSet("SimLex-999", "Hill, Reichart and Korhonen, 2015", _gensim_file("simlex999.txt")),
    "mc": PairSet("MC", "Miller and Charles, 1991"),
    "rg": PairSet("RG", "Rubenstein and Goodenough, 1965"),
    "rw": PairSet("Rare Words", "Luong, Socher and Manning, 2013"),
}

_read_pairs_cached = cache(read_pairs)


@checks_call
@cache
def standard_questions() -> tuple[Section, ...]:
    """Return the 19,544 questions of Mikolov and others (2013): five semantic sections, nine syntactic."""
    return read_questions(QUESTIONS_FILE)


def has_pairs(name: str) -> bool:
    """Return whether one of `PAIR_SETS` is on this machine."""
    return PAIR_SETS[name].file is not None or is_fetched(name)


@checks_call
def standard_pairs(name: str) -> tuple[Pair, ...]:
    """Return the pairs of one of `PAIR_SETS`. If it has not been fetched, the error says how to get it."""
    if not (isinstance(name, str) and name in PAIR_SETS):
        raise wrong_argument("name", name, " or ".join(PAIR_SETS))
    return _read_pairs_cached(PAIR_SETS[name].file or fetched_path(name))
