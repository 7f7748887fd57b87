"""`Vectors` as a container, and `neighbours` of vectors and of sums, beside gensim's `most_similar`."""

import pickle

import numpy as np
import pytest

from glovelab import GloveLabError, Vectors

MATRIX = np.random.default_rng(0).normal(size=(200, 6)).astype(np.float32)
VECTORS = Vectors([f"w{row}" for row in range(200)], MATRIX * np.arange(1, 201, dtype=np.float32)[:, None])
COMPASS = Vectors(["north", "east", "north_east", "<unk>"], [[0, 2], [5, 0], [3, 3], [1, 1]])


@pytest.mark.parametrize(
    "query",
    [
        {"positive": "w1"},
        {"negative": "w1"},
        {"positive": ["w1", "w50"]},
        {"positive": ["w2", "w3"], "negative": ["w1"]},
        {"positive": ["w2", "w2", "w3"], "negative": ["w1", "w199"]},
        {"positive": MATRIX[7]},
        {"positive": [MATRIX[7], 3 * MATRIX[8]], "negative": MATRIX[9]},
        {"positive": ["w100", MATRIX[8]]},
        {"positive": MATRIX[:3]},
    ],
    ids=str,
)
def test_neighbours_are_gensims(query):
    pytest.importorskip("gensim")
    words, cosines = zip(*VECTORS.to_gensim().most_similar(**query, topn=15), strict=True)
    ours = VECTORS.neighbours(**query, count=15)
    assert tuple(each.word for each in ours) == words
    assert [each.cosine for each in ours] == pytest.approx(cosines, abs=1e-6)


def test_a_vector_finds_its_own_word_and_a_word_does_not():
    for vector in (COMPASS["north"], [0, 1], (0, 1e300), [0, 1e-300], np.array([[0, 7]])):
        assert COMPASS.neighbours(vector) == [
            ("north", pytest.approx(1)),
            ("north_east", pytest.approx(0.5**0.5)),
            ("east", 0),
        ]
    assert [word for word, _ in COMPASS.neighbours("north")] == ["north_east", "east"]


def test_words_count_at_length_one_and_are_spelt_as_in_any_query():
    assert COMPASS.neighbours(["North", " east"]) == [("north_east", pytest.approx(1))]
    assert COMPASS.neighbours("north", positive=iter(["east"])) == [("north_east", pytest.approx(1))]
    assert COMPASS.neighbours(np.array(["north", "east"])) == [("north_east", pytest.approx(1))]
    assert COMPASS.neighbours("north east", 1, negative="east")[0].word == "north"


def test_a_sum_is_the_analogy():
    by_sum = dict(VECTORS.neighbours(positive=["w2", "w3"], negative=["w1"]))
    assert by_sum == pytest.approx(dict(VECTORS.analogy("w1", "w2", "w3")), abs=1e-6)


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ({}, "Give a word, a vector, or positive and negative"),
        ({"positive": []}, "Give a word"),
        ({"word": [1, 2, 3]}, "a vector of width 3, but these have width 2"),
        ({"word": [0, 0]}, "no direction"),
        ({"positive": "north", "negative": "north"}, "no direction"),
        ({"negative": [1, np.inf]}, "negative holds a number that is not finite"),
        ({"positive": [("north", 0.5)]}, r"An item of positive is \('north', 0.5\), but must be a word or a"),
        ({"positive": ["north", "nrth"]}, "Did you mean north"),
        ({"word": "north", "topn": 3}, "'topn'. It takes word, count, positive and negative"),
        ({"word": "north", "count": 2.5}, "count is 2.5, but must be a whole number"),
    ],
)
def test_a_query_with_no_answer_says_why(query, message):
    with pytest.raises(GloveLabError, match=message):
        COMPASS.neighbours(**query)


def test_it_is_a_container_of_words():
    assert len(COMPASS) == 4 and list(COMPASS) == list(COMPASS.words)
    assert "North East" in COMPASS and not any(each in COMPASS for each in ("south", None, 0, ["north"]))
    assert COMPASS[["east", "north"]].tolist() == [[5, 0], [0, 2]] and COMPASS[[]].shape == (0, 2)


def test_an_unknown_word_is_also_a_key_error_that_reads_plainly():
    with pytest.raises(KeyError) as caught:
        COMPASS["nrth"]
    for error in (caught.value, pickle.loads(pickle.dumps(caught.value))):
        assert isinstance(error, GloveLabError)
        assert str(error) == "“nrth” is not in the vocabulary. Did you mean north?"


@pytest.mark.parametrize(
    ("vectors", "expected"),
    [
        (VECTORS, "Vectors(200 words, width 6: 'w0', 'w1', 'w2', 'w3', 'w4', …)"),
        (Vectors(np.array(["a\n"]), [[1]]), r"Vectors(1 word, width 1: 'a\n')"),
        (VECTORS.commonest(0), "Vectors(0 words, width 6)"),
    ],
)
def test_the_repr_is_one_short_line(vectors, expected):
    assert repr(vectors) == expected


def test_a_matrix_is_copied_only_if_it_must_be(tmp_path):
    np.save(tmp_path / "matrix.npy", MATRIX)
    for matrix in (MATRIX, np.load(tmp_path / "matrix.npy", "r")):
        assert Vectors(VECTORS.words, matrix).matrix is matrix
    for dtype in (np.float16, np.int8, np.int64, ">f4"):
        assert Vectors({"a": 0, "b": 1}.keys(), np.array([[3, 4], [4, 3]], dtype)).cosine(
            "a", "b"
        ) == pytest.approx(0.96)
