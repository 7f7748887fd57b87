"""What one browser calls its corpora, fits and jobs."""

from fastapi import Request

from glovelab.jobs.job_records import JobRecord
from glovelab.pipeline import kept_fits
from glovelab.pipeline.settings import RecipeSettings
from glovelab.pipeline.stages import OWN_FIT
from glovelab.plotting.word_styles import shortened
from glovelab.storage import corpora, owners, vector_sets
from glovelab.web.library import COOKIE, linked_name
from glovelab.widgets import widgets

_RECIPES = {"paper": "paper’s recipe", "best": "best recipe"}
_MAX_CORPUS_NAME = 32


class LibraryNames:
    """The names in the library of a request's sender, as they were when this was made."""

    def __init__(self, request: Request) -> None:
        own = owners.list_items(request.cookies.get(COOKIE))
        built_in = corpora.BUILT_IN | vector_sets.BUILT_IN
        self._names = {name: description.title for name, description in built_in.items()}
        self._names |= {each.id: each.name for each in own if not each.is_missing}

    def of(self, item: str) -> str:
        """Return the name of a corpus or a set of vectors."""
        return self._names.get(item) or linked_name(item)

    def of_kept_fit(self, settings: RecipeSettings) -> str | None:
        """Return the name of the fit with these settings, or None if it is not in the library."""
        return self._names.get(kept_fits.fit_id(settings))

    def for_new_fit(self, settings: RecipeSettings) -> str:
        """Return a name such as "speeches.csv, best recipe, width 50"."""
        text = shortened(self.of(settings.corpus), _MAX_CORPUS_NAME)
        changes = kept_fits.changes_in_words(kept_fits.origin_for(settings))
        return owners.tidy_name(", ".join([text, _RECIPES[settings.recipe], *changes]))

    def of_job(self, job: JobRecord) -> str:
        """Return the title of a job's widget, with the name of its vectors or its corpus."""
        title, vectors = widgets()[job.widget].title, job.settings.get("vectors", OWN_FIT)
        subject = job.settings.get("corpus") if vectors == OWN_FIT else vectors
        return f"{title}: {self.of(subject)}" if subject else title
