import numpy as np
import pytest

from glovelab.analysis.excerpts import corpus_prefix, reindexed_prefix
from glovelab.analysis.power_laws import fit_growth, fit_power_law, fit_rank_frequency, prefix_sizes
from glovelab.glove.corpus import Corpus, from_text
from glovelab.glove.tokenize import BREAK


@pytest.mark.parametrize("a", [1.1, 1.25, 1.8])
def test_recovers_the_exponent_of_generated_counts(a):
    counts = np.random.default_rng(0).poisson(1e6 * np.arange(1, 200_000) ** -a)
    assert fit_rank_frequency(counts[counts > 0]).head.exponent == pytest.approx(-a, abs=0.02)


def test_a_bend_gives_the_head_and_the_tail_their_own_exponents():
    ranks = np.arange(1.0, 1e6)
    result = fit_rank_frequency(np.where(ranks < 100, (ranks / 100) ** -0.8, (ranks / 100) ** -1.25))
    assert (result.head.exponent, result.tail.exponent) == pytest.approx((-0.8, -1.25), abs=0.01)


@pytest.mark.parametrize("a", [1.6, 2.0])
def test_cells_grow_with_the_reciprocal_of_the_rank_exponent(a):
    """Each document is one pair of words, drawn with probability proportional to rank^−a."""
    ranks = np.random.default_rng(0).zipf(a, 200_000) % 250_000
    tokens = np.column_stack([ranks // 500, 500 + ranks % 500, np.full_like(ranks, BREAK)]).ravel()
    counts = np.bincount(tokens[tokens != BREAK], minlength=1000)
    corpus = Corpus(tuple(map(str, range(1000))), counts, tokens.astype(np.int32))
    assert fit_growth(prefix_sizes(corpus, reach=1)).exponent == pytest.approx(1 / a, abs=0.04)


def test_two_points_are_too_few_to_fit():
    assert fit_power_law([1, 2], [3, 4]) is None
    assert fit_growth(prefix_sizes(from_text("a b"), reach=1)) is None


def test_a_prefix_keeps_the_vocabulary_and_a_reindexed_prefix_has_its_own():
    corpus = from_text("c b b\na a a a")
    assert corpus_prefix(corpus, 3).counts.tolist() == [0, 2, 1]
    assert reindexed_prefix(corpus, 3).words == ("b", "c")
    assert reindexed_prefix(corpus, 3).tokens.tolist() == from_text("c b b").tokens.tolist()
