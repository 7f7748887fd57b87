"""A text that is given in Python: a string, or documents that are all strings or all lists of tokens."""

import os
from collections.abc import Iterable, Iterator, Mapping, Set
from itertools import chain, islice
from typing import Any, NamedTuple

from glovelab.arguments import is_iterable, wrong_argument
from glovelab.errors import ArgumentError

GivenText = str | Iterable[str] | Iterable[Iterable[str]]


class Documents(NamedTuple):
    """Documents as strings. If they are `tokenised`, there is a space between tokens and nowhere else."""

    strings: Iterator[str]
    tokenised: bool


def read_documents(name: str, text: Any) -> Documents:
    """Return the documents of the argument `name`. Past the first, `text` is read as they are needed."""
    if isinstance(text, os.PathLike):
        raise ArgumentError(
            f"{name} is a path. Give it without {name}=, as the first argument.", setting=name
        )
    if not (isinstance(text, str) or is_iterable(text)):
        raise wrong_argument(name, text, "a string, a list of strings, or a list of lists of tokens")
    items = iter([text] if isinstance(text, str) else text)
    first = list(islice(items, 1))
    tokenised = any(map(is_iterable, first))

    def strings() -> Iterator[str]:
        for number, document in enumerate(chain(first, items), 1):
            if tokenised and is_iterable(document) and not isinstance(document, Mapping | Set):
                yield _joined(list(document), name, number)
            elif not tokenised and isinstance(document, str):
                yield document
            else:
                like_first = f"{'a list of tokens' if tokenised else 'a string'}, as the first is"
                wanted = like_first if number > 1 else "a string or a list of tokens"
                raise wrong_argument(f"Document {number:,} of {name}", document, wanted, setting=name)

    return Documents(strings(), tokenised)


def _joined(tokens: list[Any], name: str, number: int) -> str:
    """Return tokens with spaces between them. White space inside a token becomes _, as in a phrase."""
    try:
        line = " ".join(tokens)
    except TypeError:
        wrong = next(token for token in tokens if not isinstance(token, str))
        raise wrong_argument(
            f"A token in document {number:,} of {name}", wrong, "a string", setting=name
        ) from None
    # No white space is printable except the space, and this test is quicker than splitting each token.
    if line.isprintable() and line.count(" ") < len(tokens):
        return line
    return " ".join("_".join(token.split()) for token in tokens)
