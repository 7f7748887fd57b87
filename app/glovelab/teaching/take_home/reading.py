"""The part of each download that splits a text into documents and words as the engine does."""

import re
import unicodedata
from collections import Counter

BLANK_LINE = r"\n[^\S\n]*\n"
FULL_STOP = r"\.(?<!\.\w\.)(?<!\b(?:mr|ms|dr|st|vs)\.)(?<!\bmrs\.)(?<!\bprof\.)"  # not e.g. or Dr.
SENTENCE_END = rf"""(?:{FULL_STOP}|[!?…؟।])["'”’»)\]]*\s|[。！？]|{BLANK_LINE}"""
ENDINGS = {"line": r"\n", "sentence": SENTENCE_END, "paragraph": BLANK_LINE}
JOINERS = "'_\u200c\u200d\u00b7\u05f3\u05f4"  # some scripts spell words with the last five
VARIANTS = (
    "[ſẛĳŀǆǉǌǳ\ufb00-\ufc5d\ufc64-\ufdf9\ufe80-\ufefc"  # ligatures, and other shapes of letters
    "\uff07\uff10-\uff19\uff3f\uff41-\uff5a\uff66-\uff9f]+"  # full-width and half-width forms
)


def words(text: str) -> list[str]:
    """Runs of letters, marks and digits, in lower case, with joiners allowed inside, up to 200 characters."""
    text = re.sub("[‘’]", "'", re.sub("[\u00ad\ufeff]", "", text)).lower()
    text = re.sub(VARIANTS, lambda run: unicodedata.normalize("NFKC", run[0]), text)  # ﬁ becomes f and i
    text = unicodedata.normalize("NFC", re.sub("i\u0307+", "i", text))  # İ becomes i
    spaced = "".join(c if c in JOINERS or unicodedata.category(c)[0] in "LMN" else " " for c in text)
    found = re.findall(f"[^ {JOINERS}]+(?:[{JOINERS}][^ {JOINERS}]+)*", spaced)
    return [word[:200].rstrip(JOINERS) for word in found]


def read(text: str, split: str = "line", min_count: int = 1) -> tuple[list[str], list[list[int]]]:
    """The vocabulary, commonest first, and each document as a list of indices into it."""
    parts = re.split(ENDINGS[split], re.sub(r"\r\n?", "\n", text), flags=re.IGNORECASE)
    documents = [words(part) for part in parts]
    seen = Counter(word for document in documents for word in document)
    vocabulary = sorted((word for word in seen if seen[word] >= min_count), key=lambda w: (-seen[w], w))
    rank = {word: place for place, word in enumerate(vocabulary)}
    return vocabulary, [[rank[word] for word in document if word in rank] for document in documents]
