"""Downloads of the vectors in several formats, and the command that would fit them again."""

import shlex
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Annotated, NamedTuple

from pydantic import Field

from glovelab.formats import projector
from glovelab.formats.glove_text import glove_chunks
from glovelab.formats.word2vec_format import word2vec_chunks
from glovelab.glove.vectors import Vectors
from glovelab.jobs import work
from glovelab.pipeline import kept_fits, stages
from glovelab.pipeline.controls import Control
from glovelab.pipeline.settings import Settings, Value, VectorSettings
from glovelab.storage.corpora import corpus_source, describe_corpus
from glovelab.storage.vector_sets import FitOrigin, describe_vectors
from glovelab.training.recipe import make_recipe
from glovelab.widgets import Result, widget


class Format(NamedTuple):
    """A download format: its title, a sentence on its use, and the function that encodes vectors in it."""

    title: str
    use: str
    chunks: Callable[[Vectors], Iterator[bytes]]


FORMATS = {
    "glove.txt": Format(
        "GloVe text",
        "A word and its numbers on each line, as the authors’ program writes them.",
        glove_chunks,
    ),
    "word2vec.txt": Format(
        "word2vec text", "The same under a line of two counts, for gensim and spaCy.", word2vec_chunks
    ),
    "word2vec.bin": Format(
        "word2vec binary", "Smaller, and quicker to load.", partial(word2vec_chunks, binary=True)
    ),
    "projector-vectors.tsv": Format(
        "Projector vectors",
        "The numbers alone, for the Embedding Projector’s first step.",
        projector.vector_chunks,
    ),
    "projector-metadata.tsv": Format(
        "Projector labels", "The words alone, for its second step.", projector.label_chunks
    ),
}
TEXT_FILE = "corpus.txt"


class ExportSettings(VectorSettings):
    commonest: Annotated[int | None, Control("Commonest words only", kind="number")] = Field(
        None, ge=1, le=10**9, description="Keep only this many words. Left out, all are kept."
    )


class ExportResult(Result):
    words: int = Field(description="How many words each download holds.")
    width: int
    spaced_words: int = Field(description="How many hold a space, which stops gensim reading GloVe text.")
    credit: str = Field(description="Whom to credit for the text behind the vectors, where that is known.")
    command: str | None = Field(
        description=f"The command that repeats the training, given the text as {TEXT_FILE}."
    )
    reason: str | None = Field(description="Why there is no command.")

    @property
    def formats(self) -> dict[str, Format]:
        return FORMATS


def vectors_to_export(settings: ExportSettings) -> Vectors:
    """Return the vectors to download, limited to the commonest words if the settings ask for that."""
    return stages.vectors(settings).commonest(settings.commonest)


def text_chunks(settings: VectorSettings) -> Iterator[bytes]:
    """Return the corpus, or that of a kept fit, as chunks of one UTF-8 text.

    Topics are omitted, as a fit does not use them.
    """
    if origin := kept_fits.origin_of(settings.vectors):
        settings = settings.replace(corpus=origin.corpus, text=None)
    chunks = [settings.text] if settings.text is not None else corpus_source(settings.corpus).chunks()
    return (chunk.encode(errors="replace") for chunk in chunks)


def train_command(settings: Settings) -> str:
    """Return the `glovelab train` command that repeats the fit.

    It gives every setting, because `train` has defaults of its own.
    """
    given = {
        name: getattr(settings, name) for name in Settings.model_fields if name not in ("corpus", "text")
    }
    return _command(given, plain=True)


def kept_fit_command(origin: FitOrigin) -> str:
    """Return the command that repeats a kept fit. It gives only the settings that are not `train`'s own."""
    plain = origin.recipe == "paper"
    defaults = make_recipe({}, plain=plain, length=origin.length).as_dict()
    given = {name: value for name, value in origin.settings.items() if value != defaults[name]}
    return _command(given, plain=plain)


def _command(given: Mapping[str, Value], *, plain: bool) -> str:
    arguments = ["glovelab", "train", TEXT_FILE, "--out", "fit", "--encoding", "utf-8", *["--plain"] * plain]
    for name, value in given.items():
        flag = name.replace("_", "-")
        if isinstance(value, bool):
            arguments.append(f"--{flag}" if value else f"--no-{flag}")
        else:
            arguments += [f"--{flag}", str(value).removesuffix(".0")]
    return shlex.join(arguments)


@widget("export", "Take the vectors with you", controls="vectors corpus commonest")
def export(settings: ExportSettings) -> ExportResult:
    """The size of the vectors to download and, if they were trained here, a command to do it again."""
    vectors, fitted = vectors_to_export(settings), settings.vectors == stages.OWN_FIT
    source = describe_corpus(settings.corpus) if fitted and settings.text is None else None
    source = source if fitted else describe_vectors(settings.vectors)
    command = reason = None
    if fitted:
        command = train_command(settings)
    elif (origin := kept_fits.origin_of(settings.vectors)) is None:
        reason = "These vectors were fitted elsewhere, and their text is not here."
    elif kept_fits.has_text(origin):
        command = kept_fit_command(origin)
    else:
        reason = "The text of this fit has been deleted."
    return ExportResult(
        words=len(vectors),
        width=vectors.width,
        spaced_words=work.cached(
            (*stages.vectors_key("spaced words", settings), len(vectors)),
            lambda: sum(" " in word or "\n" in word or "\r" in word for word in vectors.words),
        ),
        credit=source.credit if source else "",
        command=command,
        reason=reason,
    )
