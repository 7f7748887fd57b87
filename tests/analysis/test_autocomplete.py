from hypothesis import given
from hypothesis import strategies as st

from glovelab.analysis.autocomplete import Completer
from glovelab.glove.spelling import fold


def test_completion_gives_the_word_itself_and_then_the_commonest():
    completer = Completer(["the", "Moons", "honeymoon", "moonlight", "İz", "moon", "don’t"])
    assert completer.complete(" MOON", 8) == ["moon", "Moons", "moonlight"]
    assert completer.complete("moon", 2) == ["moon", "Moons"]
    assert completer.complete("don'", 8) == ["don’t"]
    assert completer.complete("", 8) == completer.complete("the\nmoons", 8) == []


@given(
    st.lists(st.text("abİé", min_size=1, max_size=4), unique=True), st.text("abİé", min_size=1, max_size=2)
)
def test_completion_finds_what_a_plain_search_does(words, typed):
    expected = {word for word in words if fold(word).startswith(fold(typed))}
    assert set(Completer(words).complete(typed, 1000)) == expected
