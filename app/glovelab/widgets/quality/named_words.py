"""The words that a reader names, in any vectors."""

from collections.abc import Sequence

from glovelab.glove.vectors import Vectors
from glovelab.widgets.core.settings import Settings


def named(vectors: Vectors, s: Settings, settings: Sequence[str], *examples: Sequence[str]) -> list[str]:
    """The word in each setting. Those not given come from the first example that the vectors know whole.

    Failing that, they come from just past the commonest words, which in any language are mostly grammar.
    """
    start = min(len(vectors) // 5, 200)
    fallback = [vectors.words[(start + place) % len(vectors)] for place in range(len(settings))]
    example = next((each for each in examples if all(word in vectors for word in each)), fallback)
    return [
        vectors.words[vectors.find(getattr(s, setting) or default, setting=setting)]
        for setting, default in zip(settings, example, strict=True)
    ]
