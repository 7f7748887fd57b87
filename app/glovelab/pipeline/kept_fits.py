"""Fits that are kept in a library. Each is a stored set of vectors, whose record says how it was trained."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from glovelab.config import require_writable
from glovelab.errors import GloveLabError
from glovelab.pipeline import stages
from glovelab.pipeline.controls import control_spec
from glovelab.pipeline.metrics import scorer_for
from glovelab.pipeline.settings import (
    RecipeName,
    RecipeSettings,
    Settings,
    Value,
    VectorSettings,
    recipe_preset,
)
from glovelab.storage import corpora, owners, store, vector_sets
from glovelab.storage.owners import AwaitedFit, LibraryItem
from glovelab.storage.vector_sets import FitOrigin
from glovelab.training.recipe import Recipe


def named_recipe(name: RecipeName, length: int) -> Recipe:
    """Return a named recipe's settings for a text of this many words."""
    return Recipe.preset(recipe_preset(name, length))


def fit_id(settings: RecipeSettings) -> str:
    """Return the id under which a fit is kept. It is known before the fit is trained."""
    return store.content_id(*stages.corpus_key("fit", settings), settings.recipe, _all_settings(settings))


def origin_for(settings: RecipeSettings) -> FitOrigin:
    """Return the record of how the fit with these settings is trained."""
    return FitOrigin(
        corpus=settings.corpus,
        length=stages.corpus_length(settings),
        recipe=settings.recipe,
        settings=_all_settings(settings),
    )


def origin_of(vectors: str) -> FitOrigin | None:
    """Return how the vectors with this name or id were trained, or None if they are not a kept fit."""
    return vector_sets.vectors_record(vectors).origin if store.kind_of(vectors) == "vectors" else None


def has_text(origin: FitOrigin) -> bool:
    """Return whether a fit's corpus is still on the server."""
    return origin.corpus in corpora.BUILT_IN or store.kind_of(origin.corpus) == "corpus"


def trained_with(settings: VectorSettings) -> Settings | None:
    """Return the corpus and the settings that gave the chosen vectors, or None if their text is not here."""
    if settings.vectors == stages.OWN_FIT:
        return settings
    if (origin := origin_of(settings.vectors)) is None or not has_text(origin):
        return None
    return Settings(corpus=origin.corpus, **_on_pages(origin.settings))


def changes(origin: FitOrigin) -> dict[str, Value]:
    """Return those of a page's settings in which a fit departs from its recipe."""
    recipe = named_recipe(origin.recipe, origin.length)
    return {
        name: value for name, value in _on_pages(origin.settings).items() if value != getattr(recipe, name)
    }


def changes_in_words(origin: FitOrigin) -> list[str]:
    """Return the `changes` as the controls name them: ["width 50", "epochs 3"]."""
    phrases = []
    for name, value in changes(origin).items():
        control = control_spec(name, Settings.model_fields[name]).control
        label = control.label if name == "rule" else control.label.lower()
        phrases.append(
            f"{label} {control.names.get(str(value), str(value).removesuffix('.0')).partition(',')[0]}"
        )
    return phrases


def keep(owner: str, settings: RecipeSettings, name: str) -> LibraryItem:
    """Put a fit in an owner's library, or raise NeedsJobError if it is still to be trained."""
    require_writable()
    if settings.text is not None:
        raise GloveLabError(
            "Typed text is never stored, so its fit cannot be kept. Add it as a corpus first.", setting="text"
        )
    item = fit_id(settings)
    owners.require_room(owner, item)
    with _drafted(settings) as draft:
        return owners.add(owner, item, name, draft=draft)


def keep_when_trained(owner: str, settings: RecipeSettings, name: str, job: str) -> LibraryItem:
    """Put in an owner's library a fit that a job is training."""
    awaited = AwaitedFit(job=job, origin=origin_for(settings))
    return owners.add_awaited(owner, fit_id(settings), name, awaited)


def deliver(settings: RecipeSettings) -> None:
    """Store a trained fit, if any library is waiting for it."""
    if owners.is_listed(item := fit_id(settings)):
        with _drafted(settings) as draft:
            owners.publish_if_listed(item, draft)


@contextmanager
def _drafted(settings: RecipeSettings) -> Iterator[Path]:
    """Yield a draft folder that holds a fit's vectors and its record."""
    vectors, scorer = stages.fit_vectors(settings), scorer_for(settings)
    score = scorer.evaluate(vectors.matrix).score
    with store.draft() as draft:
        vector_sets.write_fit(
            draft, vectors, origin_for(settings), {} if score is None else {scorer.name: score}
        )
        yield draft


def _all_settings(settings: Settings) -> dict[str, Value]:
    return stages.recipe(settings).as_dict()


def _on_pages(settings: dict[str, Value]) -> dict[str, Any]:
    """Return those of a recipe's settings that a page has too."""
    return {name: settings[name] for name in Settings.model_fields if name in settings}
