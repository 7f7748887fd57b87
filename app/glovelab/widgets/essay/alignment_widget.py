"""Part 7: two fits of one table from different seeds, before and after Procrustes alignment."""

from typing import Annotated

import numpy as np
from pydantic import BaseModel, Field

from glovelab.analysis import geometry
from glovelab.glove.model import Parameters
from glovelab.glove.vectors import unit_rows
from glovelab.pipeline import example_words, playback, stages
from glovelab.pipeline.controls import Control
from glovelab.pipeline.fit_summary import MAX_SAMPLED_CELLS, sample_cells, sampled_loss
from glovelab.pipeline.settings import Settings
from glovelab.plotting import figures
from glovelab.plotting.figures import Figure
from glovelab.widgets import Result, widget


class AlignmentSettings(Settings):
    other_seed: Annotated[int | None, Control("Other seed", kind="number")] = Field(
        None, ge=0, le=2**32 + 1, description="The second fit's seed. Left out, the next after the first's."
    )
    aligned: Annotated[bool, Control("Second fit", names={"true": "aligned", "false": "as it came"})] = Field(
        False, description="Whether the figure turns the second fit to face the first."
    )


class FitComparison(BaseModel):
    agreement: float = Field(description="The mean cosine between a word's vectors in the two fits.")
    average_objective: float = Field(description="The objective of the two fits' average.")


class AlignmentResult(Result):
    other_seed: int
    cells: int = Field(
        description=f"The cells in the objectives: all, or up to {MAX_SAMPLED_CELLS:,} evenly spaced."
    )
    objectives: list[float] = Field(description="Of the first fit and of the second.")
    before: FitComparison
    after: FitComparison

    def maps(self, settings: AlignmentSettings) -> list[Figure]:
        """Return a map of each fit, both projected on the principal axes of the first."""
        first, second, aligned = two_fits(settings, self.other_seed)
        ranks = example_words.map_words(stages.corpus(settings))
        units = [unit_rows(each.vectors[ranks]) for each in (first, aligned if settings.aligned else second)]
        axes = geometry.principal_axes(units[0])
        titles = [
            f"Seed {settings.seed}",
            f"Seed {self.other_seed}, {'aligned' if settings.aligned else 'as it came'}",
        ]
        summaries = [
            "The first fit, from its own best viewpoint.",
            "The second fit, from that same viewpoint.",
        ]
        return [
            Figure(
                title,
                summary,
                playback.topic_traces(settings, ranks, unit @ axes),
                figures.map_layout(1.05, showlegend=False),
                340,
            )
            for title, summary, unit in zip(titles, summaries, units, strict=True)
        ]


def two_fits(settings: Settings, other_seed: int) -> tuple[Parameters, Parameters, Parameters]:
    """Return the parameters of the first fit, of the second, and of the second rotated to match the first."""
    first, second = (
        stages.fit(settings.replace(seed=seed)).parameters for seed in (settings.seed, other_seed)
    )
    rotation = geometry.procrustes_rotation(
        *(np.vstack([each.word, each.context]) for each in (second, first))
    )
    return first, second, geometry.rotated(second, rotation)


@widget("alignment", "Two fits side by side", controls="aligned seed other_seed width")
def alignment(settings: AlignmentSettings) -> AlignmentResult:
    """How far two starts agree, and what their average is worth, before and after alignment."""
    other_seed = settings.seed + 1 if settings.other_seed is None else settings.other_seed
    (first, second, aligned), table = two_fits(settings, other_seed), stages.table(settings)

    def compare_with_first(other: Parameters) -> FitComparison:
        average = Parameters(*((a + b) / 2 for a, b in zip(first, other, strict=True)))
        cosines = (unit_rows(first.vectors) * unit_rows(other.vectors)).sum(axis=1)
        return FitComparison(agreement=cosines.mean(), average_objective=sampled_loss(settings, average))

    return AlignmentResult(
        other_seed=other_seed,
        cells=len(table.counts[sample_cells(table)]),
        objectives=[sampled_loss(settings, each) for each in (first, second)],
        before=compare_with_first(second),
        after=compare_with_first(aligned),
    )
