import numpy as np
import pytest

from glovelab.errors import GloveLabError, UnknownWordError
from glovelab.glove.vectors import Vectors


def make_vectors(**rows):
    return Vectors(tuple(rows), np.array(list(rows.values()), float))


@pytest.fixture
def random_vectors():
    rng = np.random.default_rng(0)
    return Vectors(tuple(f"w{n}" for n in range(2000)), rng.normal(size=(2000, 12)).astype(np.float32))


@pytest.mark.parametrize("count", [1, 10, 300, 1999])
def test_neighbours_match_gensim(random_vectors, count):
    ours, theirs = (
        random_vectors.neighbours("w7", count),
        random_vectors.to_gensim().most_similar("w7", topn=count),
    )
    assert [word for word, _ in ours[:300]] == [word for word, _ in theirs[:300]]
    assert [cosine for _, cosine in ours] == pytest.approx([cosine for _, cosine in theirs], abs=1e-6)


def test_an_analogy_matches_gensim(random_vectors):
    theirs = random_vectors.to_gensim().most_similar(positive=["w2", "w3"], negative=["w1"])
    assert dict(random_vectors.analogy("w1", "w2", "w3")) == pytest.approx(dict(theirs), abs=1e-6)


def test_an_analogy_can_include_its_input_words():
    vectors = make_vectors(man=[1, 0, 0], woman=[1, 0.1, 0], king=[0, 0, 1], queen=[0, 0.6, 1])
    assert [word for word, _ in vectors.analogy("man", "king", "woman")] == ["queen"]
    assert vectors.analogy("man", "king", "woman", exclude=False)[0].word == "king"


def test_equal_cosines_are_ranked_in_vocabulary_order():
    vectors = Vectors(tuple(f"w{n}" for n in range(500)), np.ones((500, 1)))
    assert [word for word, _ in vectors.neighbours("w2", 4)] == ["w0", "w1", "w3", "w4"]


def test_the_unknown_token_is_never_a_neighbour():
    vectors = make_vectors(a=[1, 0], b=[0, 1], **{"<unk>": [1, 0]})
    assert vectors.neighbours("a", 50) == [("b", 0)]


def test_a_row_of_zeros_has_cosine_zero():
    assert make_vectors(a=[3, 4], b=[0, 0]).neighbours("b") == [("a", 0)]


def test_huge_and_tiny_rows_keep_their_direction():
    vectors = Vectors(("a", "b"), np.array([[3e30, 4e30], [3e-30, 4e-30]], np.float32))
    assert vectors.cosine("a", "b") == pytest.approx(1)


def test_find_prefers_the_exact_spelling_and_then_the_commonest():
    vectors = Vectors(("Paris", "paris", "don't", "café"), np.eye(4))
    assert [vectors.find(word) for word in ("paris", " paris ", "PARIS", "Don’t", "cafe\u0301")] == [
        1,
        1,
        0,
        2,
        3,
    ]


def test_an_unknown_word_gets_near_spellings():
    with pytest.raises(UnknownWordError, match="Did you mean moon") as raised:
        make_vectors(moon=[1], sun=[2]).find("Mooon", setting="word")
    assert raised.value.setting == "word"


def test_words_and_rows_must_match():
    with pytest.raises(GloveLabError, match="2 words"):
        Vectors(("a", "b"), np.eye(3))
