"""Whatever a program gives the Python API, the call works or raises `GloveLabError`."""

import inspect
import math
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

import glovelab
from glovelab import GloveLabError, Vectors
from glovelab.training.recipe import SETTING_NAMES

TEXT = "the chef stirs the soup"
VECTORS = Vectors(["chef", "soup", "moon", "sea"], np.random.default_rng(0).normal(size=(4, 2)))
ODD_VALUES = [
    None, True, 0, -1, 1.5, math.nan, math.inf, 1j, "2", b"x", "a\0b", "a b " * 100, "\ud800", [], [1],
    [None], [["chef", "soup"]], [[1], [1, 2]], ("chef", 0.5), {"chef": 1}, {"chef"}, object(), len,
    Path("absent"), Path("text.txt/inside"), np.array(2), np.ones(2), np.array(["chef", "soup"]), VECTORS,
]  # fmt: skip
METHODS = ("find", "commonest", "cosine", "neighbours", "place", "analogy", "save", "to_gensim")
FUNCTIONS = {name: getattr(glovelab, name) for name in glovelab.__all__ if name != "GloveLabError"}
FUNCTIONS |= {name: getattr(VECTORS, name) for name in METHODS}
RUN_OPTIONS = ("plain", "threads", "memory", "encoding", "overwrite", "column", "group_by")
OPTIONS = {"train": (*SETTING_NAMES, *RUN_OPTIONS), "count": ("reach",), "compare": ("runs", "encoding")}
GOOD_ARGUMENTS = {
    "Vectors": {"words": ["a", "b"], "matrix": np.eye(2)},
    "train": {"text": TEXT, "passes": 1},
    "count": {"text": TEXT, "out": "counts", "overwrite": True},
    "compare": {"first": VECTORS, "second": VECTORS},
    "read_vectors": {"path": "vectors.txt"},
    "read_pairs": {"path": "pairs.txt"},
    "read_questions": {"path": "questions.txt"},
    "score_pairs": {"vectors": VECTORS, "pairs": [("chef", "soup", 3)]},
    "score_analogies": {"vectors": VECTORS, "sections": ()},
    "standard_pairs": {"name": "wordsim-353"},
    "find": {"word": "chef"},
    "commonest": {"count": 2},
    "cosine": {"first": "chef", "second": "soup"},
    "neighbours": {"word": "chef"},
    "place": {"word": "chef", "around": "soup"},
    "analogy": {"a": "chef", "b": "soup", "c": "moon"},
    "save": {"path": "saved.txt", "overwrite": True},
}


def keywords_of(name):
    parameters = inspect.signature(FUNCTIONS[name]).parameters.values()
    named = [each.name for each in parameters if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]
    return [each for each in (*named, *OPTIONS.get(name, ())) if each != "setting"]


pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("text.txt").write_text(TEXT)
    Path("pairs.txt").write_text("chef soup 3\nmoon sea 4\n")
    Path("questions.txt").write_text("chef soup moon sea\n")
    VECTORS.save("vectors.txt")


def call_with_each_odd_value(call):
    for value in ODD_VALUES:
        try:
            call(value)
        except GloveLabError as error:
            assert len(str(error)) < 500, value


@pytest.mark.parametrize(
    ("name", "keyword"), [(name, each) for name in FUNCTIONS for each in keywords_of(name)]
)
def test_any_value_of_any_argument(name, keyword):
    function, good = FUNCTIONS[name], GOOD_ARGUMENTS.get(name, {})
    function(**good)
    call_with_each_odd_value(lambda value: function(**good | {keyword: value}))


@pytest.mark.parametrize(
    "call",
    [
        glovelab.train,
        VECTORS.__getitem__,
        lambda value: glovelab.train(text=[TEXT, value]),
        lambda value: glovelab.train(text=[["a", "b", value]]),
        lambda value: glovelab.train("text.txt", encoding=value),
        lambda value: glovelab.train(text=TEXT, plain=True, thin=value),
        lambda value: glovelab.train(text=TEXT, out="out", overwrite=True, also=value),
        lambda value: glovelab.train(text=TEXT, start_from=VECTORS, width=value),
        lambda value: glovelab.train(text=TEXT, start_from=VECTORS, stay=True, stay_weight=value),
        lambda value: glovelab.score_pairs(VECTORS, [("chef", "soup", value)]),
        lambda value: VECTORS.neighbours(positive=["chef", value]),
    ],
)
def test_any_value_inside_an_argument_or_beside_another(call):
    call_with_each_odd_value(call)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_an_unknown_or_missing_argument(name):
    with pytest.raises(GloveLabError, match="colour"):
        FUNCTIONS[name](**GOOD_ARGUMENTS.get(name, {}), colour=1)
    with suppress(GloveLabError):
        FUNCTIONS[name]()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: glovelab.train([TEXT.split()]), "must be a path. Give a text or its documents as text="),
        (lambda: glovelab.train(TEXT * 20), "must be a path. Give a text"),
        (lambda: glovelab.train(text=Path("text.txt")), "text is a path. Give it without text="),
        (lambda: glovelab.train(text=TEXT, threads="2"), "threads is '2', but must be a whole number"),
        (lambda: glovelab.train(text=TEXT, resume=True), "also and resume need out"),
        (lambda: glovelab.train(text=TEXT, on_pass=lambda loss: None), "an epoch's number and its loss"),
        (lambda: glovelab.count(text=TEXT), "missing 1 required keyword-only argument: 'out'"),
        (lambda: glovelab.score_pairs(VECTORS, "pairs.txt"), "such as read_pairs"),
        (lambda: glovelab.score_pairs(VECTORS, [("chef", "soup", "3")]), "Pair 1 .* two words and a number"),
        (lambda: glovelab.score_analogies("vectors.txt", ()), "must be Vectors, from train, read_vectors"),
        (lambda: glovelab.standard_pairs("men"), "must be wordsim-353 or simlex-999"),
        (lambda: Vectors(["a", 2], np.eye(2)), "Item 2 of words is 2"),
        (lambda: Vectors({"a", "b"}, np.eye(2)), "in the order of the matrix's rows"),
        (lambda: Vectors(["a", "b"], np.eye(2), [3, 0.5]), "a whole number, 0 or more, for each of the 2"),
    ],
)
def test_a_wrong_type_says_what_is_wanted_and_is_still_a_type_error(call, message):
    with pytest.raises(GloveLabError, match=message) as caught:
        call()
    assert isinstance(caught.value, TypeError)


def test_gensims_keywords_are_translated():
    with pytest.raises(GloveLabError, match=r"workers is gensim's name\. Here it is threads"):
        glovelab.train(text=TEXT, workers=2)


def test_an_error_in_the_callers_own_code_is_left_as_it_is():
    for keywords in (
        {"text": (len(number) for number in [1])},
        {"text": TEXT, "on_pass": lambda n, _: len(n)},
    ):
        with pytest.raises(TypeError, match="has no len") as caught:
            glovelab.train(**keywords)
        assert not isinstance(caught.value, GloveLabError)


@pytest.mark.filterwarnings("error")
def test_numbers_of_other_types_are_taken():
    assert glovelab.score_pairs(VECTORS, [["chef", "soup", np.float32(3)]]).asked == 1
    assert len(VECTORS.commonest(math.inf)) == len(VECTORS.commonest(1e4)) == 4
    assert len(VECTORS.neighbours("chef", np.array(2))) == 2
    assert len(glovelab.train(text=TEXT, threads=1.5, rate=np.float32(0.1), also=None, on_pass=False)) == 4


@pytest.mark.parametrize("sequence", [list, np.array])
def test_a_run_resumes_from_a_start_whose_words_are_not_a_tuple(sequence):
    def interrupt(number, loss):
        raise KeyboardInterrupt

    given = {"text": TEXT, "start_from": Vectors(sequence(VECTORS.words), VECTORS.matrix)}
    with pytest.raises(KeyboardInterrupt):
        glovelab.train(**given, out="run", on_pass=interrupt)
    resumed = glovelab.train(**given, out="run", resume=True)
    assert np.array_equal(resumed.matrix, glovelab.train(text=TEXT, start_from=VECTORS).matrix)


def test_a_negative_commonest_drops_the_last_rows_of_a_long_file():
    Vectors([f"w{row}" for row in range(3000)], np.ones((3000, 100))).save("long.txt")
    assert len(glovelab.read_vectors("long.txt", commonest=-1)) == 3000
