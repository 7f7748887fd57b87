"""GloVe word vectors: count co-occurrences in a text, fit vectors to them, and query the vectors.

The names here are the Python API. Each is imported when it is first used, so the command starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from glovelab.api.readers import read_pairs, read_questions, read_vectors
    from glovelab.api.runs import compare, count, train
    from glovelab.datasets.encyclopedia import encyclopedia_vectors
    from glovelab.datasets.english import english_vectors
    from glovelab.datasets.evaluation_sets import standard_pairs, standard_questions
    from glovelab.errors import GloveLabError
    from glovelab.evaluate.analogies import score_analogies
    from glovelab.evaluate.similarity import score_pairs
    from glovelab.glove.vectors import Vectors

__all__ = [
    "GloveLabError", "Vectors", "compare", "count", "encyclopedia_vectors", "english_vectors", "read_pairs",
    "read_questions", "read_vectors", "score_analogies", "score_pairs", "standard_pairs",
    "standard_questions", "train",
]  # fmt: skip

# The public names, by the module that defines them.
_HOMES = {
    "api.readers": ("read_pairs", "read_questions", "read_vectors"),
    "api.runs": ("compare", "count", "train"),
    "datasets.encyclopedia": ("encyclopedia_vectors",),
    "datasets.english": ("english_vectors",),
    "datasets.evaluation_sets": ("standard_pairs", "standard_questions"),
    "errors": ("GloveLabError",),
    "evaluate.analogies": ("score_analogies",),
    "evaluate.similarity": ("score_pairs",),
    "glove.vectors": ("Vectors",),
}


def __getattr__(name: str) -> object:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
