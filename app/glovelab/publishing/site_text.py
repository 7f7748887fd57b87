"""A teacher's own text, as the corpus of a published site."""

from collections.abc import Callable, Sequence
from pathlib import Path

from glovelab.errors import GloveLabError, LimitError
from glovelab.formats.text_survey import TextSurvey
from glovelab.glove.corpus import from_text
from glovelab.glove.hyperparameters import SMALL_TEXT_WORDS
from glovelab.storage import corpus_uploads, owners
from glovelab.storage.corpus_uploads import distinct_names, without_suffixes
from glovelab.training.sources import read_all, text_files

MAX_CHARACTERS = 1_000_000
"""Far more than a small text has. It stops the reading of a large one."""

_WAY_OUT = "Give an extract, or serve the whole text from the lab of `glovelab serve`."


def read_texts(
    paths: Sequence[Path], encoding: str | None, site: Path, on_notice: Callable[[str], None]
) -> dict[str, str]:
    """Return the text of each file or folder, under its name. Together they must be a small text."""
    survey, texts, characters = TextSurvey(), [], 0
    for path in paths:
        files = text_files([path], ignore=lambda file: file.resolve().is_relative_to(site.resolve()))
        chunks = []
        for chunk in read_all(files, encoding, lambda _: None, survey.add):
            chunks.append(chunk)
            if (characters := characters + len(chunk)) > MAX_CHARACTERS:
                raise LimitError(
                    f"The text has over {MAX_CHARACTERS:,} characters, and a published site takes under "
                    f"{SMALL_TEXT_WORDS:,} words. {_WAY_OUT}"
                )
        texts.append("".join(chunks))
    for notice in survey.notices(encodings=True):
        on_notice(notice)
    corpora = [from_text(text) for text in texts]
    for path, corpus in zip(paths, corpora, strict=True):
        if not corpus.length:
            raise GloveLabError(f"There are no words in {path}.")
    # `require_pairs` would refuse these two later, but it advises settings that `publish` does not have.
    if corpora and not any(corpus.length > corpus.documents for corpus in corpora):
        raise GloveLabError("No two words of the text share a line, so there is nothing to count.")
    if len({word for corpus in corpora for word in corpus.words}) == 1:
        raise GloveLabError("The text repeats one word, which has nothing to be compared with.")
    if (words := sum(corpus.length for corpus in corpora)) >= SMALL_TEXT_WORDS:
        raise LimitError(
            f"The text has {words:,} words, and a published site takes under {SMALL_TEXT_WORDS:,}. {_WAY_OUT}"
        )
    names = distinct_names([without_suffixes(path.resolve().name) for path in paths])
    return dict(zip(names, texts, strict=True))


def add_to_library(owner: str, texts: dict[str, str]) -> str:
    """Store one text, or several as a topic each, and return the id of the corpus."""
    if len(texts) > 1:
        return corpus_uploads.add_topics(owner, list(texts.items())).id
    ((name, text),) = texts.items()
    return owners.rename(owner, corpus_uploads.add_text(owner, text).id, name).id
