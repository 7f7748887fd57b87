"""The errors that a request can raise. Each message is written for the person who made the request."""

from collections.abc import Sequence
from difflib import get_close_matches
from typing import Any


def join_names(names: Sequence[str], *, more: int = 0) -> str:
    """Return names as a message lists them: "a, b and c", or with `more` left out, "a, b and 5 more"."""
    parts = [*names, f"{more:,} more"] if more > 0 else names
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def with_noun(count: int, noun: str) -> str:
    """Return a count as a message gives it: "1 row", or "2,000 rows"."""
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


class GloveLabError(ValueError):
    """A request that cannot be met. `setting` names the setting to change, where there is one."""

    def __init__(self, message: str, *, setting: str | None = None) -> None:
        super().__init__(message)
        self.setting = setting

    def __reduce__(self) -> tuple[Any, ...]:
        """Let the error cross from a child process, whatever arguments its subclass takes."""
        return BaseException.__new__, (type(self), *self.args), vars(self)


class ArgumentError(GloveLabError, TypeError):
    """An argument of the wrong type, or a missing one. A program may also catch it as TypeError."""


class NotFoundError(GloveLabError):
    """No corpus, vector set or job has this name."""


class LimitError(GloveLabError):
    """The request is past a stated limit, which the message names."""


class UnknownWordError(GloveLabError, KeyError):
    """A word that is not in the vocabulary, with the nearest spellings that are.

    A program may also catch it as KeyError, which is what gensim raises.
    """

    # Spellings are sought among the commonest words only, so that the answer is quick for any vocabulary.
    MAX_WORDS_SEARCHED = 30_000

    def __init__(self, word: str, vocabulary: Sequence[str], *, setting: str | None = None) -> None:
        searched, parts = vocabulary[: self.MAX_WORDS_SEARCHED], word[:60].replace("_", " ").split()
        phrases = [each for each in searched if "_" in each and word in each.split("_")]
        similar = get_close_matches(word[:60], searched, n=3, cutoff=0.7)
        self.suggestions = list(dict.fromkeys([*phrases[:2], *similar]))[:3]
        is_pair = len(parts) == 2 and all(part in searched for part in parts)
        if is_pair and not any("_" in each for each in self.suggestions):
            advice = (
                f"Try {parts[0]} or {parts[1]}. "
                "A phrase has a vector only if it was joined before training (glovelab train --phrases)."
            )
        elif self.suggestions:
            advice = f"Did you mean {' or '.join(self.suggestions)}?"
        else:
            advice = f"Try one that is, such as {' or '.join(vocabulary[len(vocabulary) // 20 :][:3])}."
        super().__init__(f"“{word[:60]}” is not in the vocabulary. {advice}", setting=setting)

    def __str__(self) -> str:
        return self.args[0]  # KeyError would put it in quotation marks.
