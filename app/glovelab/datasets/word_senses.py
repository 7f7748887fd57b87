"""Words of two senses, and where a transformer puts them in each of some sentences. See corpus/README.md."""

from functools import cache

from pydantic import BaseModel

from glovelab.resources import CORPUS


class TransformerLayer(BaseModel):
    """One word's vectors in one layer, a vector for each sentence."""

    points: list[tuple[float, float]]
    """Their first two principal components. The vectors have length one, so all layers share a scale."""
    cosines: list[list[float]]
    """The cosine of each with each, in all the dimensions."""


class WordUses(BaseModel):
    """A word's sentences, its sense in each, and its layers, of which the first is the embedding table."""

    sentences: list[str]
    senses: list[str]
    layers: list[TransformerLayer]


class WordSenses(BaseModel):
    """The name of the transformer, and what it made of each word."""

    model: str
    words: dict[str, WordUses]


@cache
def word_senses() -> WordSenses:
    """Return what scripts/make_contexts.py wrote. It is loaded once."""
    return WordSenses.model_validate_json((CORPUS / "tour" / "contexts.json").read_bytes())
