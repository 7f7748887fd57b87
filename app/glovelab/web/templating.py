"""The Jinja environment, with every name that templates can use, and the rendering of a page."""

from collections.abc import Mapping, MutableMapping
from functools import cache
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from glovelab.config import limits
from glovelab.datasets.word_groups import GROUP_BY_WORD, GROUPS
from glovelab.evaluate import verdicts
from glovelab.glove.hyperparameters import LONG_TEXT_WORDS, SMALL_TEXT_WORDS
from glovelab.jobs import queue
from glovelab.jobs.admission import format_duration
from glovelab.pipeline import kept_fits, stages
from glovelab.pipeline.metrics import scorer_for
from glovelab.pipeline.settings import RECIPE_TITLES
from glovelab.plotting import shapes
from glovelab.plotting.scales import Scale
from glovelab.plotting.strips import seeds_path
from glovelab.plotting.weight_curves import weight_heights, weight_path
from glovelab.plotting.word_maps import places_style
from glovelab.render import assets, contents, typesetting
from glovelab.render.job_curve import loss_curve
from glovelab.render.plots import plot
from glovelab.render.sheets import sheet_names, sheet_title
from glovelab.resources import TEMPLATES
from glovelab.storage import vector_sets
from glovelab.storage.corpora import describe_corpus
from glovelab.teaching.exercises import exercises, exercises_of, solutions_of
from glovelab.teaching.lecture import LECTURE
from glovelab.teaching.take_home.programs import plain_code
from glovelab.usage.usage_settings import MIN_DOCUMENTS, NEIGHBOURS
from glovelab.usage.vector_report import NO_FLOOR
from glovelab.web import library, library_entries
from glovelab.web.address import CARRIED_PARAMETERS
from glovelab.web.static_site import SERVER_EXERCISES
from glovelab.widgets.essay.rules_widget import load_benchmark


class _FixedGlobals(Environment):
    """Gives each template a plain copy of the globals. Jinja's live view of them is slow to read."""

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        return {**self.globals, **(d or {})}


@cache
def environment() -> Environment:
    """Return the Jinja environment. It holds nothing of any one app, so each template is compiled once."""
    jinja = _FixedGlobals(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        extensions=[typesetting.Equations],
        lstrip_blocks=True,
        auto_reload=False,
    )
    jinja.filters |= typesetting.FILTERS
    jinja.globals |= {
        "Scale": Scale,
        "all_exercises": exercises,
        "arrow_path": shapes.arrow_path,
        "built_in_vectors": vector_sets.BUILT_IN,
        "carried": CARRIED_PARAMETERS,
        "contents": contents,
        "describe_corpus": describe_corpus,
        "duration": format_duration,
        "encodings": library_entries.ENCODINGS,
        "exercises_of": exercises_of,
        "features": assets.feature_scripts,
        "job_offer": queue.offer,
        "is_small": stages.is_small,
        "is_tuned": stages.is_tuned,
        "kept_fits": kept_fits,
        "lecture": LECTURE,
        "library_entries": library_entries.entries,
        "group_by_word": GROUP_BY_WORD,
        "group_names": tuple(GROUPS),
        "library_entry": library_entries.entry,
        "limits": limits,
        "line_path": shapes.line_path,
        "long_text_words": LONG_TEXT_WORDS,
        "loss_curve": loss_curve,
        "measured_rules": load_benchmark,
        "menu_choices": library.choices,
        "min_documents": MIN_DOCUMENTS,
        "neighbours_listed": NEIGHBOURS,
        "no_floor": NO_FLOOR,
        "place_labels": shapes.place_labels,
        "places_style": places_style,
        "plain_code": plain_code,
        "plot": plot,
        "recipe_titles": RECIPE_TITLES,
        "scorer_for": scorer_for,
        "seeds_path": seeds_path,
        "server_exercises": SERVER_EXERCISES,
        "sheet_names": sheet_names,
        "sheet_title": sheet_title,
        "solutions_of": solutions_of,
        "too_big": library_entries.too_big_message,
        "small_text_words": SMALL_TEXT_WORDS,
        "tools": jinja.list_templates(filter_func=lambda name: name.startswith("tools/")),
        "verdicts": verdicts,
        "weight_heights": weight_heights,
        "weight_path": weight_path,
        "widget_scripts": assets.widget_scripts,
        "zip": zip,
    }
    return jinja


class Renderer:
    """Renders one page's templates with its `helpers`, and collects the regions that htmx can replace."""

    def __init__(self, helpers: Mapping[str, Any]) -> None:
        self.helpers = helpers
        self.regions: list[Markup] = []

    def include(self, template: str, /, **context: Any) -> Markup:
        """Render a template with the helpers and `context`."""
        return Markup(environment().get_template(template).render({**self.helpers, **context}))

    def region(self, id: str, html: Markup, kind: str = "view") -> Markup:
        """Wrap `html` in an element that htmx can replace, record it for a fragment, and return it."""
        self.regions.append(Markup(f'<div id="{escape(id)}" class="{kind}">{escape(html)}</div>'))
        return self.regions[-1]
