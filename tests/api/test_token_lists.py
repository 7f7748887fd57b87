"""`text=` as lists of tokens, which are kept as they are."""

import warnings

import numpy as np
import pytest

import glovelab
from glovelab import GloveLabError
from tests.commands import folder_contents
from tests.text_samples import TOY, zipf_text

SENTENCES = [line.split() for line in TOY.splitlines()]
CASED = [["Paris", "is", "in", "France", "."], ["paris", "and", "C++", "cost", "$5", "."]]


@pytest.mark.parametrize("text", [TOY, zipf_text(70_000, 40)], ids=["small", "many chunks"])
def test_lists_of_tokens_give_the_bytes_of_a_tokenised_file(text, tmp_path):
    (tmp_path / "text").write_text(text)
    glovelab.train(tmp_path / "text", out=tmp_path / "file", tokens="whitespace", width=4, epochs=2)
    glovelab.train(text=map(str.split, text.splitlines()), out=tmp_path / "lists", width=4, epochs=2)
    for name in ("vocab.txt", "vectors.txt"):
        assert (tmp_path / "lists" / name).read_bytes() == (tmp_path / "file" / name).read_bytes()


@pytest.mark.parametrize("document", [tuple, iter, np.array, lambda tokens: np.array(tokens, object)])
def test_a_document_may_be_any_sequence_of_strings(document):
    expected = glovelab.train(text=SENTENCES)
    vectors = glovelab.train(text=(document(tokens) for tokens in [[], *SENTENCES, []]))
    assert vectors.words == expected.words and np.array_equal(vectors.matrix, expected.matrix)


def test_the_vocabulary_and_counts_are_gensims():
    models = pytest.importorskip("gensim.models")
    model = models.Word2Vec(min_count=1)
    model.build_vocab(CASED + SENTENCES)
    vectors = glovelab.train(text=CASED + SENTENCES)
    theirs = {word: model.wv.get_vecattr(word, "count") for word in model.wv.index_to_key}
    assert dict(zip(vectors, vectors.counts, strict=True)) == theirs
    assert {"Paris", "paris", "C++", "$5", "."} < theirs.keys()


def test_the_word_rule_applies_on_request():
    assert " ".join(glovelab.train(text=CASED, tokens="words")) == "paris 5 and c cost france in is"


@pytest.mark.parametrize("space", [" ", "\t", "\n", "\r\n", "\u00a0", "\u2028", " \n\n "])
def test_white_space_never_splits_a_token_or_a_document(space, tmp_path):
    given = glovelab.count(text=[["in", f"New{space}York", space, "", f"{space}now"]], out=tmp_path / "given")
    clean = glovelab.count(text=[["in", "New_York", "now"]], out=tmp_path / "clean")
    assert folder_contents(given) == folder_contents(clean)
    assert "New York" in glovelab.train(given)


def test_a_window_stays_within_its_list(tmp_path):
    apart = glovelab.count(text=[["a", "b"], ["c", "d"]], out=tmp_path)
    assert (apart / "cooccurrence.bin").stat().st_size == 4 * 16


def test_tokens_are_not_taken_for_markup():
    tokens = ["<p>", "the", "<b>", "soup", "</b>", "</p>"]
    with pytest.warns(UserWarning, match="HTML"):
        glovelab.train(text=[" ".join(tokens)] * 40)
    with warnings.catch_warnings(action="error"):
        glovelab.train(text=[tokens] * 40)


def test_phrases_keep_their_capitals():
    text = [[f"a{n}", "New", "York", f"b{n}"] for n in range(6)]
    assert glovelab.train(text=text, phrases=True).words[0] == "New_York"


def test_an_interrupted_run_resumes(tmp_path):
    def interrupt(number, loss):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        glovelab.train(text=CASED, out=tmp_path, on_pass=interrupt)
    resumed = glovelab.train(text=CASED, out=tmp_path, resume=True)
    unbroken = glovelab.train(text=CASED)
    assert np.array_equal(resumed.matrix, unbroken.matrix) and np.array_equal(resumed.counts, unbroken.counts)


def test_compare_reads_them_as_it_reads_strings():
    halves = [zipf_text(400, 12, seed=seed).splitlines() for seed in (1, 2)]
    as_lists = [[line.split() for line in half] for half in halves]
    assert glovelab.compare(*as_lists, runs=2).model_dump() == glovelab.compare(*halves, runs=2).model_dump()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ([["a", "b"], "c d"], "Document 2 of text is 'c d', but must be a list of tokens, as the first is"),
        (["a b", ["c", "d"]], r"Document 2 of text is \['c', 'd'\], but must be a string, as the first is"),
        (["a b", float("nan")], "Document 2 of text is nan"),
        ([b"a b"], "Document 1 of text is b'a b', but must be a string or a list of tokens"),
        ([{"a": 2, "b": 1}], "Document 1 of text"),
        ([{"a", "b"}], "Document 1 of text"),
        ([["a", "b"], ["c", 7]], "A token in document 2 of text is 7, but must be a string"),
        ([[("a", "DET"), ("b", "NOUN")]], r"A token in document 1 of text is \('a', 'DET'\)"),
        (["the", "chef", "stirs"], "each document holds one word"),
        ([[], [" "]], "no words"),
    ],
)
def test_a_wrong_document_is_named_and_nothing_is_left(text, message, tmp_path):
    with pytest.raises(GloveLabError, match=message):
        glovelab.train(text=text, out=tmp_path / "out")
    assert list(tmp_path.iterdir()) == []
