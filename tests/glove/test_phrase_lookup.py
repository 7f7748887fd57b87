"""A phrase that is typed with a space finds the word that is spelt with an underscore."""

import numpy as np
import pytest

import glovelab
from glovelab.analysis.autocomplete import Completer
from glovelab.errors import UnknownWordError
from glovelab.glove.vectors import Vectors

WORDS = ("new", "new_york", "New_York", "york", "los angeles", "Los_Angeles", "Hong_Kong", "long_term", "ice")
VECTORS = Vectors(WORDS, np.random.default_rng(0).normal(size=(len(WORDS), 3)))


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("new york", "new_york"),
        (" NEW \u00a0York ", "new_york"),
        ("New York", "New_York"),
        ("hong kong", "Hong_Kong"),
        ("Los Angeles", "los angeles"),
        ("Los_Angeles", "Los_Angeles"),
    ],
)
def test_the_closest_spelling_is_found(typed, found):
    assert WORDS[VECTORS.find(typed)] == found


@pytest.mark.parametrize("typed", ["new\nyork", "new\tyork", "new, york", "york new"])
def test_two_words_of_a_list_are_not_a_phrase(typed):
    assert typed not in VECTORS


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("new yrok", "Did you mean new_york"),
        ("long-term", "Did you mean long_term?"),
        ("term", "Did you mean long_term?"),
        ("new ice", "Try new or ice. A phrase has a vector only if it was joined before training"),
    ],
)
def test_an_unknown_word_is_pointed_to_its_phrase(typed, advice):
    with pytest.raises(UnknownWordError) as raised:
        VECTORS.find(typed)
    assert advice in str(raised.value)


def test_completion_goes_on_past_a_space():
    assert Completer(WORDS).complete("new y", 5) == ["new_york", "New_York"]
    assert Completer(WORDS).complete("los a", 5) == ["los angeles", "Los_Angeles"]


def test_tests_with_phrases_are_asked(tmp_path):
    (tmp_path / "pairs.csv").write_text(
        "new york,hong kong,9\nlong term,ice,1\nnew york,ice,2\nold york,ice,3"
    )
    (tmp_path / "questions.csv").write_text("new york,york,hong kong,long term")
    assert glovelab.score_pairs(VECTORS, glovelab.read_pairs(tmp_path / "pairs.csv")).coverage == 0.75
    questions = glovelab.read_questions(tmp_path / "questions.csv")
    assert glovelab.score_analogies(VECTORS, questions).overall.coverage == 1
