"""The words that a widget's settings name, with defaults that suit any vectors."""

from collections.abc import Sequence

from glovelab.glove.vectors import Vectors
from glovelab.pipeline.settings import Settings


def words_or_defaults(
    vectors: Vectors, settings: Settings, names: Sequence[str], *examples: Sequence[str]
) -> list[str]:
    """Return the word that each of the settings in `names` holds, in the vectors' spelling.

    An empty setting takes its word from the first example whose words the vectors all have. Failing that,
    it takes one from just past the commonest words, which in any language are mostly function words.
    """
    start = min(len(vectors) // 5, 200)
    fallback = [vectors.words[(start + offset) % len(vectors)] for offset in range(len(names))]
    example = next((each for each in examples if all(word in vectors for word in each)), fallback)
    return [
        vectors.words[vectors.find(getattr(settings, name) or default, setting=name)]
        for name, default in zip(names, example, strict=True)
    ]
