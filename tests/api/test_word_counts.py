"""`Vectors.counts`: where they come from, and where they go."""

import warnings
from collections import Counter

import numpy as np
import pytest

import glovelab
from glovelab import Vectors
from tests.text_samples import TOY

TALLY = Counter(TOY.split())


@pytest.fixture
def run(tmp_path):
    glovelab.train(text=TOY, out=tmp_path, also=["word2vec", "word2vec-binary", "glove-binary"])
    return tmp_path


def counts_of(vectors):
    return dict(zip(vectors, vectors.counts.tolist(), strict=True))


def test_they_are_the_texts_before_thinning():
    assert counts_of(glovelab.train(text=TOY, thin=0.01)) == TALLY
    assert counts_of(glovelab.train(text=TOY).commonest(1)) == dict(TALLY.most_common(1))


def test_a_counted_folder_passes_them_on(tmp_path):
    assert counts_of(glovelab.train(glovelab.count(text=TOY, out=tmp_path))) == TALLY


@pytest.mark.parametrize("name", ["", "vectors.txt", "vectors.bin", "word2vec.txt", "word2vec.bin"])
def test_each_file_of_a_run_is_read_with_them(run, name):
    counts = counts_of(glovelab.read_vectors(run / name))
    assert counts.pop("<unk>", 0) == 0 and counts == TALLY
    assert glovelab.read_vectors(run / name, commonest=2).counts.tolist() == sorted(TALLY.values())[:-3:-1]


def test_words_that_a_start_carries_over_count_0(tmp_path):
    start = Vectors(["zebra", "chef"], np.eye(2), [500, 400])
    trained = glovelab.train(text="the chef stirs the soup", start_from=start, out=tmp_path)
    assert counts_of(trained) == {"the": 2, "chef": 1, "soup": 1, "stirs": 1, "zebra": 0}
    assert counts_of(glovelab.read_vectors(tmp_path)) == counts_of(trained) | {"<unk>": 0}


@pytest.mark.parametrize(
    ("vocab", "message"),
    [("moon 9\nsun 3\n", "does not list these vectors' words"), ("", "does not list"), ("[PAD]\n", "line 1")],
)
def test_another_vocabulary_gives_a_warning_and_no_counts(run, vocab, message):
    (run / "vocab.txt").write_text(vocab)
    with pytest.warns(UserWarning, match=f"{message}.*have no counts") as caught:
        assert glovelab.read_vectors(run).counts is None
    assert caught[0].filename == __file__
    with warnings.catch_warnings(action="error"):
        assert glovelab.read_vectors((run / "vectors.txt").rename(run / "mine.txt")).counts is None


@pytest.mark.parametrize(
    ("load", "first", "length"),
    [(glovelab.english_vectors, 562_072, 10_199_472), (glovelab.encyclopedia_vectors, 1_745_433, 26_827_801)],
)
def test_the_built_in_sets_have_them(load, first, length):
    counts = load().counts
    assert counts[0] == first and (np.diff(counts) <= 0).all() and 0.9 * length < counts.sum() < length
    assert not counts.flags.writeable


def test_gensim_gets_them(run):
    pytest.importorskip("gensim")
    vectors = glovelab.train(text=TOY)
    keyed = vectors.to_gensim()
    assert {word: keyed.get_vecattr(word, "count") for word in vectors} == TALLY
    keyed.save_word2vec_format(str(run / "theirs.txt"), fvocab=str(run / "theirs.vocab"))
    assert (run / "theirs.vocab").read_bytes() == (run / "vocab.txt").read_bytes()
    keyed.set_vecattr("the", "count", 1)
    assert counts_of(vectors) == TALLY
    assert "count" not in Vectors(["a"], [[1]]).to_gensim().expandos
