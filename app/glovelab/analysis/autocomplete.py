"""Prefix search in a vocabulary."""

from collections.abc import Sequence

from glovelab.glove.spelling import as_phrase, fold
from glovelab.glove.tokenize import normalise


class Completer:
    """A prefix search over the words joined into one string, which takes milliseconds even for millions."""

    def __init__(self, words: Sequence[str]) -> None:
        self._words = words
        self._lines = normalise("\n".join(["", *words, ""]))

    def complete(self, typed: str, count: int) -> list[str]:
        """Return up to `count` words that begin with `typed`: an exact match first, then the commonest.

        Case is ignored, and "new y" also finds "new_york".
        """
        prefix = fold(typed)
        if not prefix or "\n" in prefix:
            return []
        spellings = dict.fromkeys([prefix, as_phrase(prefix)])
        rows = [row for each in spellings for row in self._rows(f"\n{each}\n", 1)]
        rows += sorted(row for each in spellings for row in self._rows(f"\n{each}", count))
        return [self._words[row] for row in dict.fromkeys(rows)][:count]

    def _rows(self, pattern: str, count: int) -> list[int]:
        """Return the rows of the first `count` matches of a pattern that begins with a newline."""
        rows, row, start = [], -1, 0
        for _ in range(count):
            if (offset := self._lines.find(pattern, start)) < 0:
                break
            row += self._lines.count("\n", start, offset + 1)
            rows.append(row)
            start = offset + 1
        return rows
