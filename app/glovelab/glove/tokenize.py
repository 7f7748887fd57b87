"""From text to documents and words.

A window never crosses from one document to the next. A word is a run of letters, marks and digits, with
apostrophes allowed inside it.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

import regex

Split = Literal["line", "sentence", "paragraph"]
Text = str | Iterable[str]
"""A whole text, or its chunks in order. A chunk may end anywhere, even inside a word."""

LETTER = r"[\p{L}\p{M}\p{N}]"
WORD = regex.compile(f"{LETTER}+(?:'{LETTER}+)*")

_BLANK_LINE = r"\n[^\S\n]*\n"
_FULL_STOP = r"\.(?<!\.\w\.)(?<!\b(?:mr|ms|dr|st|vs)\.)(?<!\bmrs\.)(?<!\bprof\.)"  # not e.g. or Dr.
_ENDINGS = {
    "paragraph": re.compile(f"({_BLANK_LINE})"),
    "sentence": re.compile(rf"""((?:{_FULL_STOP}|[!?…؟।])["'”’»)\]]*\s|[。！？]|{_BLANK_LINE})""", re.I),
}
_LAST_GAP = regex.compile(r"(?r)[ \t\r\n](?=\S)")
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]")
_CHUNK = 1 << 18


def normalise(text: str) -> str:
    """Lower case, composed accents, straight apostrophes, and no soft hyphens or byte-order marks."""
    text = text.replace("\u00ad", "").replace("\ufeff", "").replace("’", "'").replace("‘", "'")
    return unicodedata.normalize("NFC", text.lower())


def tokenize(text: str) -> list[str]:
    """The words of a text.

    >>> words("Don’t stir, Chef!")
    ["don't", 'stir', 'chef']
    """
    return WORD.findall(normalise(text))


def one_document_per_line(text: Text, split: Split) -> Iterator[str]:
    """The text in chunks that cut no word, with a newline where a document ends and nowhere else."""
    for chunk in _cut_between_words(text):
        if "\r" in chunk:
            chunk = chunk.replace("\r\n", "\n").replace("\r", "\n")
        if split == "line":
            yield chunk
        else:
            parts = [part.replace("\n", " ") for part in _ENDINGS[split].split(chunk)]
            parts[1::2] = [ending + "\n" for ending in parts[1::2]]
            yield "".join(parts)


def split_documents(text: Text, split: Split) -> Iterator[str]:
    """The documents of a text as they were written, leaving out those that hold no word."""
    begun: list[str] = []
    for chunk in one_document_per_line(text, split):
        *ended, rest = chunk.split("\n")
        for line in ended:
            document, begun = "".join([*begun, line]), []
            if WORD.search(document):
                yield document.strip()
        begun.append(rest)
    if WORD.search(document := "".join(begun)):
        yield document.strip()


def needs_segmenting(words: Sequence[str]) -> bool:
    """Whether these "words" are mostly whole phrases of a script that is written without spaces."""
    sample = words[:: max(1, len(words) // 2000)]
    unspaced = [word for word in sample if _UNSPACED.search(word)]
    letters = sum(map(len, unspaced))
    # A real word is up to four Chinese characters long, or about a dozen Thai letters and marks.
    phrases = [word for word in unspaced if len(word) > (4 if max(word) >= "\u3000" else 12)]
    return 3 * letters > sum(map(len, sample)) and 2 * sum(map(len, phrases)) > letters


def _cut_between_words(text: Text) -> Iterator[str]:
    """The same text, cut again so that each chunk but the last ends with a whole run of white space."""
    held, last = [""], ""
    for given in [text] if isinstance(text, str) else text:
        for start in range(0, len(given), _CHUNK):
            chunk = given[start : start + _CHUNK]
            if gap := _LAST_GAP.search(last + chunk):
                cut = gap.end() - len(last)
                yield "".join([*held, chunk[:cut]])
                held = [chunk[cut:]]
            else:
                held.append(chunk)
            last = chunk[-1]
    yield "".join(held)
