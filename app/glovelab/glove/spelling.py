"""How a word that someone typed is spelt in a vocabulary."""

import re
from collections.abc import Container, Iterable

from glovelab.glove.tokenize import normalise

_SPACES = re.compile(r"[^\S\t\r\n]+")


def fold(word: str) -> str:
    """Return a word stripped, and spelt as the tokenizer would: " Don’t " gives "don't", and "ﬁsh" "fish".

    A word is looked up by this folded form when its exact form is absent.
    """
    word = word.strip()
    return word.lower() if word.isascii() else normalise(word)


def as_phrase(words: str) -> str:
    """Return words as a vocabulary spells a phrase: "new york" gives "new_york"."""
    return _SPACES.sub("_", words)


def spelling_in(vocabulary: Container[str], typed: str) -> str:
    """Return what was typed, folded. If the vocabulary has that only as a phrase, return the phrase."""
    word = fold(typed)
    return phrase if word not in vocabulary and (phrase := as_phrase(word)) in vocabulary else word


def has_spaces(words: Iterable[str]) -> bool:
    """Return whether any of these words may be found as a phrase, which release 14c127d did not try."""
    return _SPACES.search("\n".join(words)) is not None


def folded_otherwise_before(words: Iterable[str]) -> bool:
    """Return whether word rule 1 gave any of these words another spelling, and so matched it differently."""
    text = "\n".join(words)
    return normalise(text, word_rule=1) != normalise(text)
