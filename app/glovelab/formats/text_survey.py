"""What to tell someone about how their texts were read: in which encodings, and whether they are prose."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import PurePath

from glovelab.errors import join_names
from glovelab.formats.text_kinds import OPENING_LENGTH, SAVE_ALONE, Misreading, find_misreading
from glovelab.formats.text_table import TextTable
from glovelab.glove.tokenize import MAX_WORD_LENGTH, Text, needs_segmenting

_MAX_NAMED = 20
_MAX_EXAMINED = 50
"""How many files of each suffix are examined, so that a folder of thousands is read no slower."""
_NON_ASCII = re.compile(r"[^\x00-\x7f]")
_SAMPLE_LENGTH = 160


class TextSurvey:
    """A summary of the files that were read, each member of an archive being a file."""

    def __init__(self) -> None:
        self.names: dict[str, list[str]] = defaultdict(list)
        """The files that were read in each encoding."""
        self.samples: dict[str, str] = {}
        """For each encoding, a few lines that show whether it is right."""
        self._misread: dict[str, tuple[Misreading, list[str]]] = {}
        """For each kind of misreading, the first case of it and the files that have it."""
        self._suffixes = Counter[str]()

    def add(self, name: str, encoding: str, opening: str) -> None:
        """Take note of a file. This is a `TextFile`'s `on_read`."""
        self.add_encoding(name, encoding, opening)
        self._examine(name, opening)

    def add_encoding(self, name: str, encoding: str, opening: str) -> None:
        """Take note of a file's encoding alone, as for a table whose column is known."""
        self.names[encoding].append(name)
        if not self.samples.get(encoding):
            self.samples[encoding] = _encoding_sample(opening)

    @property
    def table(self) -> TextTable | None:
        """The first rows of the first file that was read as prose, and seems to be a table."""
        return next((found.table for found, _ in self._misread.values() if found.table), None)

    def _examine(self, name: str, opening: str) -> None:
        # In an archive the name is "member in archive".
        self._suffixes[suffix := PurePath(name.rsplit(" in ", 1)[0]).suffix] += 1
        if self._suffixes[suffix] <= _MAX_EXAMINED and (found := find_misreading(opening)):
            self._misread.setdefault(found.problem, (found, []))[1].append(name)

    def passing(self, text: Text, name: str = "The text") -> Iterator[str]:
        """Yield the chunks of a text that is not a whole file, and take note of it."""
        opening = ""
        for chunk in [text] if isinstance(text, str) else text:
            yield chunk
            if len(opening) < OPENING_LENGTH:
                opening += chunk[:OPENING_LENGTH]
        self._examine(name, opening)

    def notices(self, *, encodings: bool = False, way_out: str = SAVE_ALONE) -> list[str]:
        """Return a notice for each way in which files seem not to be plain prose.

        With `encodings`, one more names each file's encoding, unless all are UTF-8. `way_out` is the
        advice for a table, as in `Misreading.notice`.
        """
        notices = [
            f"{first} {found.notice(way_out)}"
            + (f" It is not the only one: see {others[0]}." if others else "")
            for found, (first, *others) in self._misread.values()
        ]
        if encodings and set(self.names) - {"utf-8"}:
            readings = [
                f"{list_names(names)} {'was' if len(names) == 1 else 'were'} read as {encoding}."
                for encoding, names in self.names.items()
            ]
            notices.append(" ".join([*readings, "If that is wrong, name its encoding."]))
        return notices


def word_notices(words: Sequence[str]) -> list[str]:
    """Return a notice if a vocabulary, or a sample of it, shows that words were not told apart."""
    if needs_segmenting(words):
        return [
            "This text needs segmenting: it is written without spaces, so whole phrases are being read as "
            "words. Segment it by putting a space between its words."
        ]
    if max(map(len, words), default=0) == MAX_WORD_LENGTH:
        return [
            f"A word is cut short at {MAX_WORD_LENGTH} characters, and “{max(words, key=len)[:20]}…” reaches "
            "that length. If it is many words, put spaces between them."
        ]
    return []


def list_names(names: Sequence[str]) -> str:
    """Return the names as "a, b and c", or if they are many as "a, b and 5 more"."""
    return join_names(names[:_MAX_NAMED], more=len(names) - _MAX_NAMED)


def _encoding_sample(opening: str) -> str:
    """Return the start of a text or, if it has one, the part around its first non-ASCII character."""
    non_ascii = None if opening.isascii() else _NON_ASCII.search(opening)
    start = (
        non_ascii.start() - _SAMPLE_LENGTH // 3 if non_ascii and non_ascii.end() > _SAMPLE_LENGTH // 2 else 0
    )
    stop = start + _SAMPLE_LENGTH
    pieces, before, after = opening[start:stop].split(), start > 0, stop < len(opening)
    whole_words = pieces[before : len(pieces) - after] if len(pieces) > 5 else pieces
    return "…" * before + " ".join(whole_words) + "…" * after
