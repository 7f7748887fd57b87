"""The words that two texts use differently beyond noise, and one word's neighbours on each side."""

from typing import Annotated, Self

from pydantic import Field

from glovelab.analysis.function_words import ENGLISH_FUNCTION_WORDS
from glovelab.errors import GloveLabError
from glovelab.glove.hyperparameters import Split
from glovelab.pipeline import compared_sides
from glovelab.pipeline.compared_sides import HALVES, WITHOUT_A_SECOND, SideChoice, longest_topics, parse_side
from glovelab.pipeline.controls import Control
from glovelab.pipeline.settings import REACH, WIDTH, Settings, WidgetSettings, Word
from glovelab.plotting.scales import Scale
from glovelab.usage.study import UsageStudy, usage_settings
from glovelab.usage.usage_report import UsageReport, WordDifference, report_fields, word_usage
from glovelab.usage.usage_settings import UsageSettings, usage_recipe
from glovelab.widgets import Result, widget

_OWN, _SHARED = UsageSettings.specs(), Settings.model_fields
_BY_LENGTH = " Left out, it suits the length of the text, as in `glovelab compare`."
_MAX_SIDE_LENGTH = 200


class DifferencesSettings(WidgetSettings):
    corpus: Annotated[str, Control("Corpus", menu="corpus")] = Field(
        "two-topics", max_length=80, description="The corpus to take both sides from, if first is left out."
    )
    first: Annotated[str | None, Control("Compare", menu="first side")] = Field(
        None,
        max_length=_MAX_SIDE_LENGTH,
        description="A corpus, or CORPUS/TOPIC. Left out, the corpus's two longest topics are compared.",
    )
    second: Annotated[str | None, Control("With", menu="second side")] = Field(
        None,
        max_length=_MAX_SIDE_LENGTH,
        description="Another; halves, to split the first at random; or alone, to test no difference. Left "
        "out, it is another topic of the same corpus, or else halves.",
    )
    word: Annotated[Word, Control("Word")] = Field(None, description="A word that each side uses often.")
    runs: Annotated[int, Control("Runs a side", stops=(2, 3, 5, 10, 15, 20, 30))] = Field(
        UsageSettings.runs, ge=2, le=30, description=_OWN["runs"].help
    )
    min_uses: Annotated[int | None, Control("Min uses", kind="number")] = Field(
        None, ge=2, description=_OWN["min_uses"].help + _BY_LENGTH
    )
    split: Annotated[Split, Control("Split by")] = _SHARED["split"]  # type: ignore[assignment]
    reach: Annotated[int | None, REACH] = Field(
        None, ge=1, le=20, description=f"{_SHARED['reach'].description}{_BY_LENGTH}"
    )
    width: Annotated[int | None, WIDTH] = Field(
        None, ge=1, le=300, description=f"{_SHARED['width'].description}{_BY_LENGTH}"
    )
    seed: Annotated[int, Control("Random seed", kind="number")] = Field(
        0, ge=0, le=2**32, description="The random seed of the splits, the resamples and the fits."
    )

    def sides(self) -> list[SideChoice]:
        """Return the one text or two that completed settings name."""
        named = {"first": self.first} | ({} if self.second in WITHOUT_A_SECOND else {"second": self.second})
        return [parse_side(value or "", setting) for setting, value in named.items()]

    def completed(self) -> Self:
        if self.first:
            first = parse_side(self.first, "first")
        else:
            first = next(iter(longest_topics(self.corpus)), SideChoice(self.corpus))
        other = (
            next(each for each in longest_topics(first.corpus) if each != first) if first.topic else HALVES
        )
        named = self.replace(corpus=first.corpus, first=str(first), second=self.second or str(other))
        length = sum(compared_sides.side_corpus(side).length for side in named.sides())
        recipe = usage_recipe({}, length)
        return named.replace(
            min_uses=self.min_uses or usage_settings({}, length).min_uses,
            reach=self.reach or recipe.reach,
            width=self.width or recipe.width,
        )


class DifferencesResult(Result, UsageReport):
    word: str = Field(description="The one that words describes.")

    def distance_scale(self, rows: list[WordDifference], start: float, end: float) -> Scale:
        """Return a scale that holds the distances and floors of these rows of the ranking."""
        return Scale(0, 1.05 * max(max(each.distance, each.floor, 0.01) for each in rows), start, end)

    def cosine_scale(self, start: float, end: float) -> Scale:
        """Return a scale that holds zero and every interval of the word's neighbours."""
        ends = [at for each in self.words[0].neighbours for at in (each.low, each.cosine, each.high) if at]
        return Scale(min([0, *ends]), max([0.1, *ends]), start, end)


def _default_place(study: UsageStudy) -> int:
    """Return the place of the first word of the ranking or, for one side, of the commonest content word."""
    if study.noise:
        return int(study.noise.order()[0])
    words = (study.counts.words[rank] for rank in study.counts.compared)
    return next((place for place, word in enumerate(words) if word not in ENGLISH_FUNCTION_WORDS), 0)


@widget(
    "differences",
    "Compare two texts",
    controls="first second word",
    folded="runs min_uses reach width split seed",
)
def differences(settings: DifferencesSettings) -> DifferencesResult:
    """The words that two texts use differently beyond noise, and how stable a word's neighbours are."""
    sides = settings.sides()
    if len(sides) == 2 and sides[0].corpus == sides[1].corpus:
        topics = {side.topic for side in sides}
        if len(topics - {None}) < 2:
            raise GloveLabError("The two sides share their documents. Choose another.", setting="second")
    study = compared_sides.study(
        sides,
        UsageSettings(**settings.model_dump(include=set(_OWN))),
        settings.model_dump(include={"split", "reach", "width", "seed"}),
        in_halves=settings.second == HALVES,
    )
    usage = word_usage(
        study, _default_place(study) if settings.word is None else study.counts.find(settings.word)
    )
    return DifferencesResult(**report_fields(study), words=[usage], word=usage.word)
