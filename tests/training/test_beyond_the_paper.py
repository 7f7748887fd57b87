from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from glovelab.glove.cooccurrence import count, from_bands
from glovelab.glove.corpus import from_text
from glovelab.glove.fit import fit
from glovelab.glove.hyperparameters import FitSettings
from glovelab.glove.tokenize import BREAK
from glovelab.training.in_memory import train_in_memory
from glovelab.training.negatives import add_negatives
from glovelab.training.postprocessing import postprocess
from glovelab.training.recipe import EXTENSIONS, PLAIN, TUNED
from glovelab.training.subsampling import subsample
from tests.text_samples import two_topics, zipf_text


def test_subsampling_follows_word2vecs_rule_wherever_the_chunks_end():
    corpus = from_text("a a a a a a a a a b\n" * 4000 + "rare")
    (whole,) = subsample([corpus.tokens], corpus.counts, 0.009, seed=0)
    assert (whole == 0).sum() / 36_000 == pytest.approx(0.1 + 0.01, abs=0.005)
    assert ((whole == BREAK).sum(), (whole == 2).sum()) == (4001, 1)
    parts = subsample(np.array_split(corpus.tokens, 7), corpus.counts, 0.009, seed=0)
    assert np.array_equal(np.concatenate(list(parts)), whole)


@pytest.mark.parametrize("empties", [0, 2])
def test_negatives_are_added_once_and_filled_cells_keep_their_counts(empties):
    corpus = from_text(zipf_text(5000, 2000))
    table = count(corpus, reach=2)
    recipe = replace(PLAIN, empties=empties, shift=0.25)
    (rows,) = add_negatives([partial(table.take, range(table.size))], corpus.counts, recipe)
    larger = from_bands([rows()])
    before, after = table.to_scipy().toarray(), larger.to_scipy().toarray()
    assert np.count_nonzero(after) == larger.filled
    assert np.array_equal(after[before > 0], before[before > 0] + 0.25)
    drawn = after[(before == 0) & (after > 0)]
    assert (drawn == 0.25).all() and empties / 2 <= len(drawn) / table.filled <= empties


def test_decay_adds_the_gradient_of_its_penalty():
    table = count(from_text("a b"), reach=1, side="left")
    settings = FitSettings(passes=1, rate=0.1, cap=1, rule="released")
    initial, undecayed, decayed = (
        fit(table, replace(settings, **change)).parameters for change in ({"passes": 0}, {}, {"decay": 0.3})
    )
    assert undecayed.word[1] - decayed.word[1] == pytest.approx(0.1 * 2 * 0.3 * initial.word[1])
    assert np.array_equal(undecayed.word_bias, decayed.word_bias)


def test_postprocessing_centres_drops_components_and_whitens():
    vectors = np.random.default_rng(0).normal(3, [1, 8, 2, 4], (5000, 4))

    def variances(**settings):
        return np.linalg.eigvalsh(np.cov(postprocess(vectors, replace(PLAIN, **settings)), rowvar=False))

    raw = variances()
    assert postprocess(vectors, PLAIN) is vectors
    assert postprocess(vectors, replace(PLAIN, centre=True)).mean(axis=0) == pytest.approx(0, abs=1e-12)
    assert variances(drop_components=2) == pytest.approx([0, 0, *raw[:2]], abs=1e-9)
    assert variances(whiten=1.0) == pytest.approx(raw[-1])
    assert variances(whiten=0.5) == pytest.approx(np.sqrt(raw * raw[-1]))


@pytest.mark.parametrize("name", EXTENSIONS)
def test_each_extension_changes_the_vectors(name):
    """A setting that is declared gets a flag, whether or not anything reads it."""
    off = replace(PLAIN, width=4, passes=1, shift=0.25 if name == "empties" else 0)
    on = replace(off, **{name: getattr(TUNED, name) or 1})
    before, after = (train_in_memory(two_topics(), recipe).matrix for recipe in (off, on))
    assert not np.allclose(before, after)


@pytest.mark.parametrize("width", [1, 100])
@pytest.mark.parametrize("corpus", [from_text("a b a"), two_topics()])
def test_every_extension_at_once_gives_finite_vectors_on_the_smallest_texts(corpus, width):
    vectors = train_in_memory(corpus, replace(TUNED, width=width, thin=0.5))
    assert np.isfinite(vectors.matrix).all() and vectors.matrix.any()
