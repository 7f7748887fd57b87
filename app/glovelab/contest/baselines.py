"""The baselines in the contest, their candidate settings, and the values that the sweeps try."""

from dataclasses import dataclass, replace

from glovelab.analysis.word2vec import Word2VecSettings
from glovelab.contest.methods import GloveSettings, Method, SvdSettings
from glovelab.glove.hyperparameters import SMALL_TEXT_WORDS
from glovelab.training.recipe import TUNED


@dataclass(frozen=True)
class Baseline:
    """One entry in the contest: a method, with one or more candidate settings."""

    title: str
    family: str
    candidates: tuple[Method, ...]
    """If there are several, the one that scores best in the trials is used."""
    min_words: int = 0
    """The baseline is left out for a shorter text, for which its settings were not meant."""


PAPER = GloveSettings(reach=10, width=100, passes=50, rule="stanford", order="blocked")
"""The paper's settings for vectors of this width."""
SKIP_GRAM, CBOW = Word2VecSettings("skip-gram"), Word2VecSettings("cbow")

# Each family has one tuned baseline, with four candidates.
BASELINES = {
    "glove-paper": Baseline("GloVe, the paper’s recipe", "GloVe", (PAPER,)),
    "glove-tuned": Baseline(
        "GloVe, tuned",
        "GloVe",
        (
            PAPER,
            replace(PAPER, cap=10),
            replace(PAPER, cap=10, passes=15),
            replace(PAPER, passes=15, rate=0.15),
        ),
    ),
    "glove-train": Baseline("GloVe, train’s defaults", "GloVe", (TUNED,), SMALL_TEXT_WORDS),
    "svd-raw": Baseline("SVD of raw counts", "SVD", (SvdSettings("raw"),)),
    "svd-sqrt": Baseline("SVD of √X", "SVD", (SvdSettings("sqrt"),)),
    "svd-log": Baseline("SVD of ln(1 + X)", "SVD", (SvdSettings("log"),)),
    "svd-tuned": Baseline(
        "SVD, tuned",
        "SVD",
        (
            SvdSettings("log", power=0),
            SvdSettings("ppmi", power=0.5),
            SvdSettings("ppmi", power=0),
            SvdSettings("coals", power=0.5),
        ),
    ),
    "skip-gram": Baseline("Skip-gram, gensim’s defaults", "skip-gram", (SKIP_GRAM,)),
    "skip-gram-tuned": Baseline(
        "Skip-gram, tuned",
        "skip-gram",
        (
            SKIP_GRAM,
            replace(SKIP_GRAM, reach=10, thin=1e-4),
            replace(SKIP_GRAM, reach=10, thin=1e-4, rate=0.05),
            replace(SKIP_GRAM, thin=1e-4, rate=0.05),
        ),
    ),
    "cbow": Baseline("CBOW, gensim’s defaults", "CBOW", (CBOW,)),
    "cbow-tuned": Baseline(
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
SWEEP_BASE = replace(PAPER, cap=10, passes=15)
WIDTHS = (25, 50, 100, 200, 300)
REACHES = (1, 2, 4, 10)
CORPUS_FRACTIONS = (1 / 16, 1 / 8, 1 / 4, 1 / 2, 1.0)
