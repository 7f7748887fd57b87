import numpy as np
import pytest

from glovelab.analysis.word2vec import MAX_SENTENCE_LENGTH, Sentences, Word2VecSettings, train_word2vec
from glovelab.glove.corpus import from_text
from glovelab.glove.vectors import Vectors


def test_gensim_reads_our_tokens_after_trimming():
    corpus = from_text("A rare b.\nb, a").trimmed(2)
    assert list(Sentences(corpus)) == [["a", "b"], ["b", "a"]]


def test_a_long_document_loses_no_word():
    lengths = [len(sentence) for sentence in Sentences(from_text("a b " * 12_000))]
    assert sum(lengths) == 24_000
    assert max(lengths) <= MAX_SENTENCE_LENGTH


@pytest.mark.parametrize("model", ["skip-gram", "cbow"])
def test_rows_follow_our_vocabulary_and_a_seed_is_reproducible(model):
    corpus = from_text("hot soup pot\nhot stew pot\nfar moon sky\nfar star sky\n" * 200)
    settings, passes = Word2VecSettings(model, width=8, reach=1, thin=0), []
    matrix = train_word2vec(corpus, settings, on_pass=passes.append)
    vectors = Vectors(corpus.words, matrix)
    assert [vectors.neighbours(word, 1)[0].word for word in ("soup", "moon")] == ["stew", "star"]
    assert passes == [1, 2, 3, 4, 5]
    assert np.array_equal(matrix, train_word2vec(corpus, settings))
