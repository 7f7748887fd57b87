"""Finding and joining collocations, against gensim's scores and a loop that takes one token at a time."""

import numpy as np
import pytest
from gensim.models.phrases import Phrases

from glovelab.analysis.word2vec import Sentences
from glovelab.glove.corpus import from_text
from glovelab.glove.kernels.counting import count_rows
from glovelab.glove.tokenize import BREAK
from glovelab.training.collocations import (
    BIGRAMS,
    Collocations,
    can_join,
    find_collocations,
    join_collocations,
)
from tests.text_samples import zipf_text


@pytest.mark.parametrize("threshold", [0.05, 0.15])
def test_the_pairs_and_their_scores_are_gensims(threshold):
    corpus = from_text(zipf_text(20_000, 300))
    size = len(corpus.words)
    bands = count_rows([corpus.tokens], size, BIGRAMS, [range(3), range(3, 40), range(40, size)])
    found = find_collocations(
        (band() for band in bands), corpus.counts, corpus.length, min_count=3, threshold=threshold
    )
    ours = {
        f"{corpus.words[a]}_{corpus.words[b]}": npmi
        for a, b, npmi in zip(found.first, found.second, found.npmi, strict=True)
    }
    theirs = Phrases(Sentences(corpus), 3, threshold, scoring="npmi").export_phrases()
    assert len(ours) > 10
    assert ours == pytest.approx(theirs)


def joined_one_at_a_time(tokens, npmi, ids):
    joined, position = [], 0
    while position < len(tokens):
        pair, following = (tuple(tokens[start : start + 2]) for start in (position, position + 1))
        is_joined = pair in npmi and npmi[pair] >= npmi.get(following, -1)
        joined.append(ids[pair] if is_joined else tokens[position])
        position += 1 + is_joined
    return joined


@pytest.mark.parametrize("seed", range(60))
def test_joining_is_that_of_a_plain_loop_wherever_the_chunks_are_cut(seed):
    random = np.random.default_rng(seed)
    tokens = random.integers(BREAK, 4, random.integers(80), dtype=np.int32)
    keys = random.permutation(16)[: random.integers(13)].astype(np.int32)
    pairs = Collocations(keys // 4, keys % 4, random.choice([0.5, 0.7, 0.9], len(keys)))
    listed = list(zip(pairs.first.tolist(), pairs.second.tolist(), strict=True))
    npmi, ids = (dict(zip(listed, values, strict=True)) for values in (pairs.npmi, 4 + keys))
    chunks = np.split(tokens, np.sort(random.integers(len(tokens) + 1, size=random.integers(40))))
    joined = np.concatenate(list(join_collocations(chunks, pairs, 4 + keys, 4)))
    assert joined.dtype == np.int32
    assert joined.tolist() == joined_one_at_a_time(tokens.tolist(), npmi, ids)


def test_numbers_punctuation_and_function_words_are_not_joined():
    assert all(map(can_join, ["new", "19th", "u", "s", "Zürich", "東京", "दिल्ली"]))
    assert not any(map(can_join, ["000", "1,000", ",", "--", "the", "Such", "<unk>", "<UNK>"]))
