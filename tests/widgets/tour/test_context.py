"""A word's points in the layers of a transformer."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

from glovelab.datasets.word_senses import word_senses
from glovelab.resources import CORPUS
from glovelab.widgets import widgets
from glovelab.widgets.tour.context_widget import LAYERS

WORDS = word_senses().words


def run(**settings):
    return widgets()["context"].run(settings)


def test_the_points_were_made_from_the_present_sentences_and_every_word_is_offered():
    stored = [
        f"{word}\t{sense}\t{sentence}"
        for word, uses in WORDS.items()
        for sense, sentence in zip(uses.senses, uses.sentences, strict=True)
    ]
    assert stored == (CORPUS / "tour" / "senses.txt").read_text(encoding="utf-8").splitlines()
    assert [word for word, _ in widgets()["context"].fields["word"].options] == list(WORDS)


@pytest.mark.parametrize("word", WORDS)
def test_each_layer_is_the_pca_of_its_vectors_at_their_true_size(word):
    assert len(WORDS[word].layers) == LAYERS + 1
    for layer in WORDS[word].layers:
        centring = np.eye(12) - 1 / 12
        variances, axes = np.linalg.eigh(centring @ layer.cosines @ centring)
        expected = axes[:, -2:] * np.sqrt(variances[-2:].clip(0))
        assert pdist(layer.points) == pytest.approx(pdist(expected), abs=0.003)


@pytest.mark.parametrize("word", WORDS)
def test_the_table_gives_one_point_and_every_layer_is_drawn_at_one_scale(word):
    table, *layers = (run(word=word, layer=layer) for layer in range(LAYERS + 1))
    assert len(set(table.places(word, 360, 210))) == 1 and table.matched is None
    zooms = [
        pdist(each.places(word, 360, 210)).max() / pdist([(use.x, use.y) for use in each.uses]).max()
        for each in layers
    ]
    assert zooms == pytest.approx([zooms[0]] * LAYERS, rel=0.01)
    assert all(use.around(word)[1].lower() == word for use in table.uses)


def test_bank_ends_as_two_clouds_and_mouse_less_clearly():
    bank = run(word="bank")
    money, river = ([use.x for use in bank.uses if use.sense == sense] for sense in ("money", "river"))
    assert max(money) < min(river)
    nearest = (squareform(pdist([(use.x, use.y) for use in bank.uses])) + np.eye(12)).argmin(axis=1)
    assert list(nearest // 6) == [0] * 6 + [1] * 6
    assert (bank.matched, run(word="mouse").matched) == (12, 9)
