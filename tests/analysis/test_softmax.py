import numpy as np
import pytest

from glovelab.analysis.softmax import (
    loss_by_cell,
    loss_by_pair,
    loss_by_word,
    negative_log_probabilities,
    steps_to_glove,
)
from glovelab.glove.cooccurrence import count
from glovelab.glove.corpus import from_text
from glovelab.glove.model import Parameters


@pytest.mark.parametrize("reach", [1, 2, 7])
@pytest.mark.parametrize("distance", ["harmonic", "uniform"])
@pytest.mark.parametrize("side", ["both", "left"])
def test_the_loss_is_the_same_by_pair_by_cell_and_by_word(reach, distance, side):
    random = np.random.default_rng(reach)
    corpus = from_text("\n".join(" ".join(random.choice(list("abcdefgh"), size)) for size in range(1, 12)))
    pair_losses = negative_log_probabilities(
        Parameters(*random.normal(size=(2, 8, 3)), *random.normal(size=(2, 8)))
    )
    window = {"reach": reach, "distance": distance, "side": side}
    table = count(corpus, **window)
    by_pair = loss_by_pair(corpus, pair_losses, **window).sum()
    assert loss_by_cell(table, pair_losses).sum() == pytest.approx(by_pair, rel=1e-12)
    assert loss_by_word(table, pair_losses).sum() == pytest.approx(by_pair, rel=1e-12)
    np.testing.assert_allclose(np.exp(-pair_losses).sum(axis=1), 1)


def test_zero_vectors_lose_ln_v_for_each_unit_of_count():
    corpus = from_text("the chef stirs the soup")  # 4 words; at reach 2 the counts add up to 11
    pair_losses = negative_log_probabilities(Parameters(*np.zeros((2, 4, 2)), *np.zeros((2, 4))))
    terms = loss_by_pair(corpus, pair_losses, reach=2, distance="harmonic", side="both")
    assert len(terms) == 14
    assert terms.sum() == pytest.approx(11 * np.log(4))


def test_the_steps_to_glove_match_a_calculation_by_hand():
    steps = steps_to_glove(count(from_text("a b\n" * 4), reach=1), cap=8, alpha=1)  # two cells of 4
    assert steps.cross_entropy == pytest.approx([4 * np.log(2)] * 2)
    assert steps.squares == pytest.approx([36, 36])
    assert steps.logarithms == pytest.approx([4 * np.log(4) ** 2] * 2)
    assert steps.weighted == pytest.approx([0.5 * np.log(4) ** 2] * 2)
    assert steps.biased == pytest.approx([0, 0])
