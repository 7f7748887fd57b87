"""The paper's sweeps: GloVe's scores as its dimensions, its window size or the size of its corpus varies."""

from typing import Annotated

from pydantic import BaseModel, Field

from glovelab.contest.experiments import Run, SweptSetting
from glovelab.contest.methods import MethodSettings
from glovelab.contest.report import ContestReport
from glovelab.evaluate.scoring import Scores
from glovelab.evaluate.verdicts import Verdict, compare
from glovelab.pipeline.contest_runs import (
    MEASURES,
    PERCENT_MEASURES,
    Source,
    SourceSettings,
    format_score,
    format_with_interval,
    report_for,
    runs_of,
    source_of,
)
from glovelab.pipeline.controls import Control
from glovelab.plotting import figures
from glovelab.plotting.drawing import error_bars
from glovelab.plotting.figures import Figure
from glovelab.widgets import Result, widget

PLOTTED_MEASURES = ("separation", "semantic", "syntactic", "wordsim-353")
AXIS_TITLES = {"width": "dimensions", "reach": "window size", "size": "tokens of text"}
SIDE_STYLES = {
    "both": ("both sides", figures.SERIES[0], "solid"),
    "left": ("left only", figures.SERIES[1], "dash"),
}


class SweepSettings(SourceSettings):
    vary: Annotated[SweptSetting, Control("Vary", names=AXIS_TITLES)] = Field(
        "width", description="What differs from one run to the next."
    )


class SweepPoint(BaseModel):
    value: int = Field(description="The number of dimensions, the window size or the number of tokens.")
    side: str
    method: MethodSettings
    seconds: float = Field(description="Processor seconds, added over all threads.")
    marks: Scores = Field(description="By test. Analogies are the held-out half of the questions.")

    def formatted(self, measure: str) -> str:
        """Return the score on `measure` with its interval, as the page prints them."""
        return format_with_interval(measure, self.marks.get(measure))


class SweepResult(Result):
    text: Source
    vary: SweptSetting
    points: list[SweepPoint]

    def line(self, measure: str, side: str = "both") -> list[SweepPoint]:
        """Return the points for one `side` of the window that have a score on `measure`."""
        return [point for point in self.points if point.side == side and measure in point.marks]

    def at(self, value: int, side: str = "both") -> SweepPoint:
        """Return the point at which the varied setting has this value."""
        return next(point for point in self.points if (point.value, point.side) == (value, side))

    def change(self, measure: str, first: SweepPoint, second: SweepPoint) -> Verdict:
        """Return how the score at `second` fares against that at `first`: it wins if it clearly rises."""
        return compare(second.marks[measure], first.marks[measure])

    def curves(self) -> list[Figure]:
        """Return a plot for each of the first three `PLOTTED_MEASURES` that have scores."""
        return [self._curve(measure) for measure in PLOTTED_MEASURES if self.line(measure)][:3]

    def _curve(self, measure: str) -> Figure:
        scale, traces = 100 if measure in PERCENT_MEASURES else 1, []
        for side, (name, colour, dash) in SIDE_STYLES.items():
            if points := self.line(measure, side):
                scores = [point.marks[measure] for point in points]
                x, y = [point.value for point in points], [scale * score.value for score in scores]
                bars = error_bars(scores, scale) | {"color": colour}
                traces.append(figures.line(name, x, y, colour, dash, mode="lines+markers", error_y=bars))
        points = self.line(measure)
        xaxis: figures.Spec = {"tickvals": [point.value for point in points], "tickangle": 0}
        if self.vary == "size":
            xaxis |= {"type": "log", "tickformat": ".2~s"}
        layout = figures.axes(
            AXIS_TITLES[self.vary],
            "accuracy, %" if scale > 1 else "" if measure == "separation" else "Spearman’s correlation",
            xaxis=xaxis,
            yaxis={"rangemode": "tozero"},
        )
        first, last = points[0].marks[measure], points[-1].marks[measure]
        summary = f"The solid line goes from {format_score(measure, first)} to {format_score(measure, last)}."
        if last.asked:
            summary += f" Coverage: {last.asked:,} of {last.total:,}."
        return Figure(MEASURES[measure], summary, traces, layout, height=240)


def sweep_of(settings: SourceSettings, report: ContestReport, vary: SweptSetting) -> SweepResult:
    """Return the report's sweep over one setting, with its points in order of side and value."""

    def point(run: Run) -> SweepPoint:
        value = run.words if vary == "size" else run.settings[vary]
        assert isinstance(value, int)
        side = str(run.settings["side"])
        return SweepPoint(value=value, side=side, method=run.settings, seconds=run.seconds, marks=run.marks)

    points = sorted(map(point, runs_of(report, vary)), key=lambda each: (each.side, each.value))
    return SweepResult(text=source_of(settings, report), vary=vary, points=points)


@widget("sweep", "One setting at a time", controls="vary", folded="source results corpus", picture_first=True)
def sweep(settings: SweepSettings) -> SweepResult:
    """Plain GloVe's scores as the number of dimensions, the window or the size of the corpus varies."""
    return sweep_of(settings, report_for(settings, [settings.vary], "running the sweep"), settings.vary)
