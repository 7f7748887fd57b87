"""Split text into documents, and documents into words.

A context window never crosses from one document to the next. A word is a run of letters, marks and digits.
Between two of those it may hold one of the `JOINERS`.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, islice
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from glovelab.errors import LimitError
from glovelab.glove.hyperparameters import Split
from glovelab.optional_packages import is_installed

Text = str | Iterable[str]
"""A whole text, or its chunks in order. A chunk may end anywhere, even inside a word."""

Tokens = NDArray[np.int32]
"""A text as token ids: each word replaced by a number."""
BREAK = -1
"""The token id that ends each document."""

WordRule = Literal[1, 2]
"""A version of the rule that says what a word is. Rule 1 is kept for worksheets and contests begun under it.

It joins only at apostrophes, leaves ligatures and the like as they are, and cuts no word short.
"""
WORD_RULE: WordRule = 2

LETTER = r"[\p{L}\p{M}\p{N}]"
JOINERS: dict[WordRule, str] = {1: "'", 2: "'_\u200c\u200d\u00b7\u05f3\u05f4"}
"""Apostrophe, underscore, zero-width non-joiner and joiner, Catalan's middle dot, geresh and gershayim."""
_WORDS = {rule: f"{LETTER}+(?:[{joiners}]{LETTER}+)*" for rule, joiners in JOINERS.items()}
WORD = _WORDS[WORD_RULE]
MAX_WORD_LENGTH = 200
"""A longer word is cut to this many characters, which always fit in the C program's 1,000 bytes."""

# These alone go through NFKC, which on a whole text would also turn x² into x2 and take Thai vowels apart.
_VARIANT = (
    "[ſẛĳŀǆǉǌǳ"
    "\ufb00-\ufc5d\ufc64-\ufdf9\ufe80-\ufefc"  # ligatures, and the shapes of Hebrew and Arabic letters
    "\uff07\uff10-\uff19\uff3f\uff41-\uff5a\uff66-\uff9f]"  # full-width and half-width forms
)
_VARIANTS = re.compile(f"{_VARIANT}{_VARIANT}*")  # `re` searches for this faster than for a +
_DOTTED_I = re.compile("i\u0307+")  # İ, once it is in lower case

_BLANK_LINE = r"\n[^\S\n]*\n"
_FULL_STOP = r"\.(?<!\.\w\.)(?<!\b(?:mr|ms|dr|st|vs)\.)(?<!\bmrs\.)(?<!\bprof\.)"  # not e.g. or Dr.
_DOCUMENT_ENDS = {
    "paragraph": re.compile(f"({_BLANK_LINE})"),
    "sentence": re.compile(rf"""((?:{_FULL_STOP}|[!?…؟।])["'”’»)\]]*\s|[。！？]|{_BLANK_LINE})""", re.I),
}
_TO_LAST_GAP = re.compile(r".*[ \t\r\n](?=\S)", re.S)
_UNSPACED_SCRIPTS = ("CJK ", "HIRAGANA ", "KATAKANA ", "THAI ", "LAO ", "KHMER ", "MYANMAR ")
"""How the Unicode names of their characters begin."""
_CHUNK_LENGTH = 1 << 18
_MIN_SCREENED_LENGTH = 2000


def tokenize(text: str, word_rule: WordRule = WORD_RULE) -> list[str]:
    """Return the words of a text, normalised.

    >>> tokenize("Don’t stir, Chef!")
    ["don't", 'stir', 'chef']
    """
    words = compile_pattern(_WORDS[word_rule]).findall(normalise(text, word_rule))
    return words if word_rule == 1 else [word[:MAX_WORD_LENGTH].rstrip(JOINERS[word_rule]) for word in words]


def normalise(text: str, word_rule: WordRule = WORD_RULE) -> str:
    """Lower-case, compose accents, straighten apostrophes, and drop soft hyphens and byte-order marks.

    Ligatures, long s and full-width letters become plain letters, and İ becomes i.
    """
    text = text.replace("\u00ad", "").replace("\ufeff", "").replace("’", "'").replace("‘", "'")
    text = text.lower()
    if word_rule > 1 and not text.isascii():
        if len(text) < _MIN_SCREENED_LENGTH or _has_variant(text):
            text = _VARIANTS.sub(lambda run: unicodedata.normalize("NFKC", run[0]), text)
        if "\u0307" in text:
            text = _DOTTED_I.sub("i", text)
    return unicodedata.normalize("NFC", text)


def split_documents(text: Text, split: Split) -> Iterator[str]:
    """Yield the documents of a text as they were written, except those that hold no word."""
    word = compile_pattern(WORD)
    unfinished: list[str] = []
    for chunk in one_document_per_line(text, split):
        *lines, rest = chunk.split("\n")
        for line in lines:
            document, unfinished = "".join([*unfinished, line]), []
            if word.search(document):
                yield document.strip()
        unfinished.append(rest)
    if word.search(document := "".join(unfinished)):
        yield document.strip()


def word_spans(document: str, start: int = 0, stop: int | None = None) -> tuple[str, list[tuple[int, int]]]:
    """Return the document without soft hyphens, and the spans in it of words `start` up to `stop`."""
    text = document.replace("\u00ad", "")
    matches = compile_pattern(WORD).finditer(text.replace("’", "'").replace("‘", "'"))
    return text, [match.span() for match in islice(matches, start, stop)]


def one_document_per_line(text: Text, split: Split) -> Iterator[str]:
    """Yield the text in chunks of whole words, with a newline where a document ends and nowhere else."""
    for chunk in _chunks_of_whole_words(text):
        if "\r" in chunk:
            chunk = chunk.replace("\r\n", "\n").replace("\r", "\n")
        if split == "line":
            yield chunk
        else:
            parts = [part.replace("\n", " ") for part in _DOCUMENT_ENDS[split].split(chunk)]
            parts[1::2] = [end + "\n" for end in parts[1::2]]
            yield "".join(parts)


def needs_segmenting(words: Sequence[str]) -> bool:
    """Return whether these "words" are mostly whole phrases of a script that is written without spaces."""
    sample = words[:: max(1, len(words) // 2000)]
    unspaced = [
        word
        for word in sample
        if any(unicodedata.name(each, "").startswith(_UNSPACED_SCRIPTS) for each in word)
    ]
    letters = sum(map(len, unspaced))
    # A real word is up to four Chinese characters long, or about a dozen Thai letters and marks.
    phrases = [word for word in unspaced if len(word) > (4 if max(word) >= "\u3000" else 12)]
    return 3 * letters > sum(map(len, sample)) and 2 * sum(map(len, phrases)) > letters


def check_distinct_words(distinct: int, max_words: int | None) -> None:
    """Raise LimitError if a text has more than `max_words` distinct words."""
    if max_words is not None and distinct > max_words:
        raise LimitError(f"The text has more distinct words than the limit of {max_words:,}.")


@cache
def compile_pattern(pattern: str) -> re.Pattern[str]:
    """Compile a pattern that uses `LETTER`, with the `regex` library, which knows Unicode's latest classes.

    Browsers lack that library. To `re`, the letters and digits are \\w less the underscore.
    """
    if is_installed("regex"):
        import regex

        return regex.compile(pattern)
    planes_with_marks = map(chr, chain(range(0x20000), range(0xE0000, 0xE1000)))
    marks = [ord(each) for each in planes_with_marks if unicodedata.category(each).startswith("M")]
    runs = np.split(marks, np.flatnonzero(np.diff(marks) > 1) + 1)
    ranges = "".join(f"{chr(run[0])}-{chr(run[-1])}" for run in runs)
    return re.compile(pattern.replace(LETTER, rf"(?:[^\W_]|[{ranges}])"))


def _has_variant(text: str) -> bool:
    """Return whether `_VARIANTS` is in a text. On a long one this is three times as fast as its search."""
    return bool(_variant_table().take(np.frombuffer(text.encode("utf-16-le", "replace"), "<u2")).any())


@cache
def _variant_table() -> NDArray[np.bool_]:
    """(65536,) whether each UTF-16 code unit is one of the `_VARIANTS`."""
    table = np.zeros(1 << 16, np.bool_)
    for run in _VARIANTS.finditer(
        np.arange(1 << 16, dtype="<u4").tobytes().decode("utf-32-le", "surrogatepass")
    ):
        table[run.start() : run.end()] = True
    return table


def _chunks_of_whole_words(text: Text) -> Iterator[str]:
    """Yield the same text, cut so that each chunk but the last ends with a whole run of white space."""
    pending, last_character = [""], ""
    for given in [text] if isinstance(text, str) else text:
        for start in range(0, len(given), _CHUNK_LENGTH):
            chunk = given[start : start + _CHUNK_LENGTH]
            if gap := _TO_LAST_GAP.match(last_character + chunk):
                cut = gap.end() - len(last_character)
                yield "".join([*pending, chunk[:cut]])
                pending = [chunk[cut:]]
            else:
                pending.append(chunk)
            last_character = chunk[-1]
    yield "".join(pending)
