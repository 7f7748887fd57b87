"""The words that begin with what has been typed."""

import unicodedata
from collections.abc import Sequence

from glovelab.glove.vectors import fold


class Completer:
    """Searches one long string of all the words, which takes milliseconds even when there are millions."""

    def __init__(self, words: Sequence[str]) -> None:
        self._words = words
        self._lines = unicodedata.normalize("NFC", "\n".join(["", *words, ""]).lower().replace("’", "'"))

    def complete(self, typed: str, count: int) -> list[str]:
        """The word itself if there is one, then the commonest that begin with it. Case is ignored."""
        start = fold(typed)
        if not start or "\n" in start:
            return []
        rows = [*self._rows(f"\n{start}\n", 1), *self._rows(f"\n{start}", count)]
        return [self._words[row] for row in dict.fromkeys(rows)][:count]

    def _rows(self, sought: str, count: int) -> list[int]:
        rows, row, after = [], -1, 0
        for _ in range(count):
            if (found := self._lines.find(sought, after)) < 0:
                break
            row += self._lines.count("\n", after, found + 1)
            rows.append(row)
            after = found + 1
        return rows
