"""Who enters the contest, which settings each may try first, and what the sweeps vary."""

from dataclasses import dataclass, replace

from glovelab.analysis.word2vec import Lesson
from glovelab.contest.methods import Glove, Method, Svd
from glovelab.training.recipe import SMALL_TEXT, TUNED


@dataclass(frozen=True)
class Entrant:
    """With several `candidates`, it enters with the one that does best in the trials.

    It stays out if the text has fewer than `fewest_words`, for which its settings were not meant.
    """

    title: str
    family: str
    candidates: tuple[Method, ...]
    fewest_words: int = 0


PAPER = Glove()
SKIP_GRAM, CBOW = Lesson("skip-gram"), Lesson("cbow")

# Each family has four trials.
ENTRANTS = {
    "glove-paper": Entrant("GloVe, the paper’s recipe", "GloVe", (PAPER,)),
    "glove-tuned": Entrant(
        "GloVe, tuned",
        "GloVe",
        (
            PAPER,
            replace(PAPER, cap=10),
            replace(PAPER, cap=10, passes=15),
            replace(PAPER, passes=15, rate=0.15),
        ),
    ),
    "glove-train": Entrant("GloVe, train’s defaults", "GloVe", (TUNED,), SMALL_TEXT),
    "svd-raw": Entrant("SVD of raw counts", "SVD", (Svd("raw"),)),
    "svd-sqrt": Entrant("SVD of √X", "SVD", (Svd("sqrt"),)),
    "svd-log": Entrant("SVD of ln(1 + X)", "SVD", (Svd("log"),)),
    "svd-tuned": Entrant(
        "SVD, tuned",
        "SVD",
        (Svd("log", power=0), Svd("ppmi", power=0.5), Svd("ppmi", power=0), Svd("coals", power=0.5)),
    ),
    "skip-gram": Entrant("Skip-gram, gensim’s defaults", "skip-gram", (SKIP_GRAM,)),
    "skip-gram-tuned": Entrant(
        "Skip-gram, tuned",
        "skip-gram",
        (
            SKIP_GRAM,
            replace(SKIP_GRAM, reach=10, thin=1e-4),
            replace(SKIP_GRAM, reach=10, thin=1e-4, rate=0.05),
            replace(SKIP_GRAM, thin=1e-4, rate=0.05),
        ),
    ),
    "cbow": Entrant("CBOW, gensim’s defaults", "CBOW", (CBOW,)),
    "cbow-tuned": Entrant(
        "CBOW, tuned",
        "CBOW",
        (
            CBOW,
            replace(CBOW, reach=10, thin=1e-4, rate=0.05, passes=15),
            replace(CBOW, thin=1e-4, rate=0.05, passes=15),
            replace(CBOW, reach=10, thin=1e-4, rate=0.1, passes=15),
        ),
    ),
}

# The sweeps vary plain GloVe, with the cap and the passes of the authors' demo for a small text.
SWEPT = replace(PAPER, cap=10, passes=15)
WIDTHS = (25, 50, 100, 200, 300)
REACHES = (1, 2, 4, 10)
SHARES = (1 / 16, 1 / 8, 1 / 4, 1 / 2, 1.0)
