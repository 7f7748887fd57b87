import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glovelab.analysis.autocomplete import Completer
from glovelab.errors import GloveLabError, LimitError
from glovelab.glove.corpus import from_text, from_topics
from glovelab.glove.kernels.token_ids import TokenEncoder
from glovelab.glove.spelling import fold
from glovelab.glove.tokenize import BREAK, needs_segmenting, split_documents, tokenize
from glovelab.glove.vectors import Vectors
from glovelab.teaching.take_home import reading
from tests.text_samples import awkward_texts, two_topics

deterministic = settings(derandomize=True, deadline=None, max_examples=200)
splits = st.sampled_from(["line", "sentence", "paragraph"])


def decode(corpus):
    """Return the corpus as a list of documents, each a list of words."""
    lines = " ".join("\n" if token == BREAK else corpus.words[token] for token in corpus.tokens).split("\n")
    return [line.split() for line in lines[:-1]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("हिन्दी भाषा", ["हिन्दी", "भाषा"]),
        ("اللُّغَةُ العربية", ["اللُّغَةُ", "العربية"]),
        ("Ο ΛΌΓΟΣ", ["ο", "λόγος"]),
        ("don't DON’T 'tis dogs' 42", ["don't", "don't", "tis", "dogs", "42"]),
        ("cafe\u0301 caf\u00e9 co\u00adop", ["café", "café", "coop"]),
        ("well-kept a_b <img src=x> =1+1", ["well", "kept", "a_b", "img", "src", "x", "1", "1"]),
        (
            "می\u200cروم ශ්\u200dරී col·legi צה״ל ג׳ירפה",
            ["می\u200cروم", "ශ්\u200dරී", "col·legi", "צה״ל", "ג׳ירפה"],
        ),
        ("_very_ __init__ a__b a · b· \u200cc\u200d", ["very", "init", "a", "b", "a", "b", "c"]),
        ("ﬁsh oﬃce ſun ĲS coŀlegi", ["fish", "office", "sun", "ijs", "col·legi"]),
        ("Ｃａｔ ４２ ｄｏｎ＇ｔ ｶﾞｽ ﺳﻼﻡ", ["cat", "42", "don't", "ガス", "سلام"]),
        ("İzmir I\u0307zmir ırmak", ["izmir", "izmir", "ırmak"]),
        ("x² ½ น้ำ straße œuf Acme™", ["x²", "½", "น้ำ", "straße", "œuf", "acme"]),
        pytest.param(
            f"{'a' * 200} {'a' * 201} {'a' * 199}_b c", ["a" * 200, "a" * 200, "a" * 199, "c"], id="long"
        ),
    ],
)
def test_what_a_word_is(text, expected):
    assert tokenize(text) == reading.words(text) == decode(from_text(text))[0]
    assert tokenize(text) == tokenize(" ".join(expected)) and len(tokenize(text)) == len(expected)


@pytest.mark.parametrize("word", ["ﬁsh", "ſun", "Ｃａｔ", "İzmir", "ĲS", "ｶﾞ"])
def test_one_variant_in_a_long_text_is_made_plain(word):
    assert from_text("é " * 2000 + word).words == ("é", *tokenize(word))


def test_a_hard_wrapped_book_under_each_split():
    book = "Dr. Vane stirs\r\nthe soup. “Is it hot?” It\r\nis, e.g. now.\r\n \r\n* * *\r\n\r\nThe end"
    assert len(list(split_documents(book, "line"))) == 4
    assert list(split_documents(book, "sentence")) == [
        "Dr. Vane stirs the soup.",
        "“Is it hot?”",
        "It is, e.g. now.",
        "The end",
    ]
    assert [len(tokenize(each)) for each in split_documents(book, "paragraph")] == [13, 2]


@deterministic
@given(awkward_texts, splits)
def test_the_kernel_the_regex_and_the_plain_version_find_the_same_words(text, split):
    corpus = from_text(text, split=split)
    assert decode(corpus) == [tokenize(each) for each in split_documents(text, split)]
    vocabulary, encoded = reading.read(text, split)
    assert tuple(vocabulary) == corpus.words
    assert [[vocabulary[i] for i in each] for each in encoded if each] == decode(corpus)


@deterministic
@given(awkward_texts)
def test_the_kernel_and_the_regex_agree_on_the_first_rule_too(text):
    expected = [tokenize(each, word_rule=1) for each in split_documents(text, "line")]
    assert decode(from_text(text, word_rule=1)) == expected


def test_the_first_rule_joins_only_at_apostrophes_and_changes_no_letters():
    words = tokenize(f"don’t new_york col·legi ﬁsh İzmir {'a' * 300}", word_rule=1)
    assert words == ["don't", "new", "york", "col", "legi", "ﬁsh", "i\u0307zmir", "a" * 300]


@deterministic
@given(awkward_texts)
def test_a_word_of_the_vocabulary_is_found_as_it_is_spelt_there(text):
    for word in from_text(text).words:
        assert tokenize(word) == [fold(word)] == [word]


@pytest.mark.parametrize("stored", [("fish", "izmir", "cat"), ("ﬁsh", "i\u0307zmir", "ｃａｔ")])
@pytest.mark.parametrize("typed", [("ﬁsh", "İzmir", "Ｃａｔ"), ("Fish", "izmir", "cat")])
def test_a_typed_word_finds_vectors_made_under_either_rule(stored, typed):
    vectors, completer = Vectors(stored, np.eye(3)), Completer(stored)
    assert [vectors.find(word) for word in typed] == [0, 1, 2]
    assert [completer.complete(word[:2], 5) for word in typed] == [[word] for word in stored]


@deterministic
@given(st.lists(awkward_texts, max_size=5), splits)
def test_chunks_may_end_anywhere(chunks, split):
    text = "".join(chunks)
    whole = decode(from_text(text, split=split))
    assert decode(from_text(chunks, split=split)) == decode(from_text(iter(text), split=split)) == whole


def test_whitespace_tokens_are_left_as_they_are():
    encoder = TokenEncoder("whitespace")
    chunks = encoder.encode("A,\tb\u00a0c <unk> A,\r\n", "line")
    tokens = [token for chunk in chunks for token in chunk]
    vocabulary, counts, ranks = encoder.ranked()
    assert (vocabulary, counts.tolist()) == (("A,", "<unk>", "b\u00a0c"), [2, 1, 1])
    assert ranks[tokens].tolist() == [0, 2, 1, 0, BREAK]


def test_the_vocabulary_is_ordered_by_count_and_then_code_point():
    corpus = from_text("é z b b 10 9")
    assert (corpus.words, corpus.counts.tolist()) == (("b", "10", "9", "z", "é"), [2, 1, 1, 1, 1])


def test_two_topics():
    corpus = two_topics()
    assert (corpus.length, len(corpus.words), corpus.documents) == (216, 37, 24)
    assert corpus.shared == ("the", "and", "in", "of", "into", "with", "for")
    assert [corpus.topic_of[corpus.index[word]] for word in ("chef", "moon", "the")] == [0, 1, -1]


def test_trimming_keeps_topics_documents_and_shared_words_consistent():
    corpus = from_topics({"x": "a a r\nq", "y": "b b of of s"}, shared=[" Of", "s", "absent"]).trimmed(2)
    assert (corpus.words, corpus.shared, corpus.documents) == (("a", "b", "of"), ("of",), 3)
    assert [corpus.tokens[start:stop].tolist() for _, start, stop in corpus.topics] == [
        [0, 0, BREAK, BREAK],
        [1, 1, 2, 2, BREAK],
    ]
    assert corpus.trimmed(1, max_vocab=2).words == ("a", "b")


def test_a_min_count_that_leaves_nothing_is_named():
    with pytest.raises(GloveLabError, match="min_count 5") as raised:
        from_text("a b c").trimmed(5)
    assert raised.value.setting == "min_count"


def test_reading_stops_as_soon_as_there_are_too_many_words():
    lines = (f"w{number}\n" for number in range(5000))
    with pytest.raises(LimitError, match="1,000"):
        from_text(lines, max_words=1000)
    assert len(list(lines)) > 3990


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("厨师在厨房里搅拌汤。天文学家观察月亮。", True),
        ("พ่อครัวกำลังคนซุปอยู่ในครัว นักดาราศาสตร์มองดวงจันทร์", True),
        ("厨师 在 厨房 里 搅拌 汤 天文学家 观察 月亮", False),
        ("พ่อครัว กำลัง คน ซุป อยู่ ใน ครัว", False),
        ("the chef said 厨师在厨房里 and stirred the soup with a wooden spoon", False),
        ("", False),
    ],
)
def test_text_without_spaces_is_noticed(text, expected):
    assert needs_segmenting(from_text(text).words) is expected
