"""The result of comparing two texts, or of resampling one. Its fields are the JSON of `compare`."""

from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel, Field, PrivateAttr

from glovelab.errors import with_noun
from glovelab.usage.methods_paragraph import methods_paragraph
from glovelab.usage.noise_floor import ERROR_RATE
from glovelab.usage.side_counts import SideSize
from glovelab.usage.study import UsageStudy
from glovelab.usage.usage_settings import NEIGHBOURS

NO_DIFFERENCE = "No difference beyond noise"


class WordDifference(BaseModel):
    word: str
    first_uses: int
    second_uses: int
    distance: float = Field(description="Between the word's average contexts on the two sides.")
    floor: float = Field(description="The distance that noise can reach, allowing for all the words tested.")
    beyond_noise: bool = Field(description="Whether the distance is above the floor.")
    adjusted_p: float = Field(description="The p-value that allows for all the words tested.")
    p: float = Field(description="The p-value of this word alone. It holds only for one chosen in advance.")


class StableNeighbour(BaseModel):
    side: str
    neighbour: str
    rank: int | None = Field(
        description="Its place in this side's list. Null if only the other side lists it."
    )
    share: float = Field(description=f"The share of runs in which it is among the {NEIGHBOURS} nearest.")
    cosine: float = Field(description="The mean over the runs.")
    low: float | None = Field(description="With high, the cosine's 95% interval.")
    high: float | None


class SidePassage(BaseModel):
    side: str
    before: str
    use: str = Field(description="The word, as it is written there.")
    after: str


class WordUsage(BaseModel):
    word: str
    verdict: str
    difference: WordDifference | None = Field(description="Null if there is only one side.")
    neighbours: list[StableNeighbour] = Field(
        description="For each side, its own list, and then any of the other's that it uses often enough."
    )
    passages: list[SidePassage]

    def listed(self, side: str) -> list[StableNeighbour]:
        """Return a side's own list of neighbours, nearest first."""
        return [each for each in self.neighbours if each.side == side and each.rank]

    def by_neighbour(self, sides: Sequence[str]) -> dict[str, dict[str, StableNeighbour]]:
        """Return the words of both lists, each with its cosine on the sides that have one.

        They run from those that lean most to the first side to those that lean most to the second.
        """
        rows: dict[str, dict[str, StableNeighbour]] = {}
        for each in self.neighbours:
            rows.setdefault(each.neighbour, {})[each.side] = each

        def lean(neighbour: str) -> tuple[int, float]:
            first, second = (rows[neighbour].get(side) for side in (sides[0], sides[-1]))
            cosines = [each.cosine if each else 0 for each in (first, second)]
            return bool(first) - bool(second), cosines[0] - cosines[1]

        return {neighbour: rows[neighbour] for neighbour in sorted(rows, key=lean, reverse=True)}


class UsageReport(BaseModel):
    """What differs between two texts. For one text, only the stability of its words' neighbours."""

    verdict: str
    sides: list[SideSize]
    unit: str = Field(description="What counted as a document: a row, a file, a line and so on.")
    tested: int = Field(description="How many words were tested.")
    flagged: int = Field(description="How many of them differ beyond noise.")
    error_rate: float = Field(description="The chance of flagging any word, if the sides do not differ.")
    ranking: list[WordDifference] = Field(
        description="Every word tested: those beyond noise by their distance above the floor, then the rest "
        "by their p-value."
    )
    words: list[WordUsage]
    methods: str = Field(description="A paragraph for a paper, with the settings and the sources.")
    settings: dict[str, bool | int | float | str | None]
    _study: UsageStudy = PrivateAttr()

    def look_up(self, word: str) -> WordUsage:
        """Return the neighbours and passages of one more word, without training again."""
        return word_usage(self._study, self._study.counts.find(word))

    def __str__(self) -> str:
        return self.verdict

    def __repr__(self) -> str:
        return f"UsageReport({self.verdict!r})"


def usage_report(study: UsageStudy, words: Sequence[str], otherwise: int) -> UsageReport:
    """Return the report on these words or, if there are none, on up to `otherwise` that are beyond noise."""
    fields = report_fields(study)
    words = words or [each.word for each in fields["ranking"][: min(otherwise, fields["flagged"])]]
    places = dict.fromkeys(map(study.counts.find, words))
    report = UsageReport(**fields, words=[word_usage(study, place) for place in places])
    report._study = study
    return report


def report_fields(study: UsageStudy) -> dict[str, Any]:
    """Return every field of the report but `words`."""
    counts, noise = study.counts, study.noise
    ranking = [_difference(study, place) for place in noise.order().tolist()] if noise else []
    flagged = sum(each.beyond_noise for each in ranking)
    tested = f"{with_noun(len(ranking), 'word')} tested"
    if not noise:
        verdict = "With one text there is no difference to test, only the stability of each neighbour."
    elif flagged:
        verdict = f"Of {tested}, {flagged:,} differ{'s' * (flagged == 1)} beyond noise."
    else:
        verdict = f"{NO_DIFFERENCE}, in {tested}."
    return {
        "verdict": verdict,
        "sides": counts.sides,
        "unit": counts.unit,
        "tested": len(ranking),
        "flagged": flagged,
        "error_rate": ERROR_RATE,
        "ranking": ranking,
        "methods": methods_paragraph(study),
        "settings": study.settings,
    }


def word_usage(study: UsageStudy, place: int) -> WordUsage:
    """Return the report on the word at this place in `study.counts.compared`."""
    counts, names = study.counts, [side.name for side in study.counts.sides]
    rank = int(counts.compared[place])
    neighbourhoods = [runs.around(rank) for runs in study.runs]
    lists = [each.nearest() for each in neighbourhoods]
    neighbours = [
        StableNeighbour(
            side=name,
            neighbour=counts.words[other],
            rank=own.index(other) + 1 if other in own else None,
            **stability._asdict(),
        )
        for name, own, neighbourhood in zip(names, lists, neighbourhoods, strict=True)
        for other in dict.fromkeys([*own, *lists[0], *lists[-1]])
        if (stability := neighbourhood.stability(other))
    ]
    passages = [
        SidePassage(side=name, before=each.before, use=each.word, after=each.after)
        for name, found in zip(names, study.passages[place], strict=True)
        for each in found
    ]
    difference = _difference(study, place) if study.noise else None
    return WordUsage(
        word=counts.words[rank],
        verdict=_word_verdict(difference) if difference else _stability_verdict(neighbours),
        difference=difference,
        neighbours=neighbours,
        passages=passages,
    )


def _difference(study: UsageStudy, place: int) -> WordDifference:
    counts, noise = study.counts, study.noise
    assert noise is not None
    rank = counts.compared[place]
    return WordDifference(
        word=counts.words[rank],
        first_uses=counts.uses[0, rank],
        second_uses=counts.uses[1, rank],
        distance=noise.distances[place],
        floor=noise.floors[place],
        beyond_noise=noise.is_beyond[place],
        adjusted_p=noise.adjusted_p_values[place],
        p=noise.p_values[place],
    )


def _word_verdict(found: WordDifference) -> str:
    sizes = f"its distance is {found.distance:.3f}, and its floor {found.floor:.3f}"
    if found.beyond_noise:
        return f"Its use differs beyond noise: {sizes} (adjusted p = {found.adjusted_p:.3f})."
    verdict = f"{NO_DIFFERENCE}: {sizes} (adjusted p = {found.adjusted_p:.3f}). "
    if found.p <= ERROR_RATE:
        return verdict + (
            f"Tested alone it would pass (p = {found.p:.3f}), but that counts only if it is the one word "
            "that you chose before you looked."
        )
    return verdict + f"Even tested alone it would not pass (p = {found.p:.3f})."


def _stability_verdict(neighbours: Sequence[StableNeighbour]) -> str:
    if not neighbours:
        return "No other word is used often enough to be its neighbour."
    always = sum(each.share == 1 for each in neighbours)
    return f"Of the {len(neighbours)} nearest on average, {always or 'none'} made the list in every run."
