"""The paper's sweeps: GloVe's scores as its width, its reach or the length of its text varies."""

from typing import Annotated

from pydantic import BaseModel, Field

from glovelab.contest.experiments import Run
from glovelab.contest.experiments import SweptSetting as Varied
from glovelab.contest.methods import MethodSettings
from glovelab.contest.report import ContestReport
from glovelab.evaluate.scoring import Scores, compare_scores
from glovelab.widgets.core import figures
from glovelab.widgets.core.controls import Control
from glovelab.widgets.core.figures import Figure
from glovelab.widgets.core.widget import Result, widget
from glovelab.widgets.relatives.contest_runs import (
    MEASURES,
    SHARES,
    Source,
    SourceSettings,
    record_for,
    runs_of,
    show,
    source_of,
)
from glovelab.widgets.relatives.drawing import error_bars

DRAWN = ("separation", "semantic", "syntactic", "wordsim-353")
SIDES = {"both": ("both sides", figures.SERIES[0], "solid"), "left": ("left only", figures.SERIES[1], "dash")}


class SweepSettings(SourceSettings):
    vary: Annotated[Varied, Control("Vary", names={"size": "length of text"})] = Field(
        "width", description="What differs from one run to the next."
    )


class SweepPoint(BaseModel):
    value: int = Field(description="The width, the reach or the number of running words.")
    side: str
    method: MethodSettings
    seconds: float = Field(description="Processor seconds, added over all threads.")
    marks: Scores = Field(description="By test. Analogies are the held-out half of the questions.")

    def shown(self, measure: str) -> str:
        return show(measure, self.marks.get(measure))


class SweepResult(Result):
    text: Source
    vary: Varied
    points: list[SweepPoint]

    def line(self, measure: str, side: str = "both") -> list[SweepPoint]:
        return [point for point in self.points if point.side == side and measure in point.marks]

    def at(self, value: int, side: str = "both") -> SweepPoint:
        return next(point for point in self.points if (point.value, point.side) == (value, side))

    def change(self, measure: str, first: SweepPoint, second: SweepPoint) -> int:
        """1 if the mark clearly rises from the first point to the second, −1 if it clearly falls, else 0."""
        return compare_scores(second.marks[measure], first.marks[measure])

    def curves(self) -> list[Figure]:
        return [self._curve(measure) for measure in DRAWN if self.line(measure)][:3]

    def _curve(self, measure: str) -> Figure:
        scale, traces = 100 if measure in SHARES else 1, []
        for side, (name, colour, dash) in SIDES.items():
            if points := self.line(measure, side):
                marks = [point.marks[measure] for point in points]
                x, y = [point.value for point in points], [scale * mark.value for mark in marks]
                bars = error_bars(marks, scale) | {"color": colour}
                traces.append(figures.line(name, x, y, colour, dash, mode="lines+markers", error_y=bars))
        points = self.line(measure)
        xaxis: figures.Spec = {"tickvals": [point.value for point in points], "tickangle": 0}
        if self.vary == "size":
            xaxis |= {"type": "log", "tickformat": ".2~s"}
        layout = figures.axes(
            "words of text" if self.vary == "size" else self.vary,
            "per cent right" if scale > 1 else "",
            xaxis=xaxis,
            yaxis={"rangemode": "tozero"},
        )
        first, last = points[0], points[-1]
        summary = (
            f"From {first.shown(measure)} at {first.value:,} to {last.shown(measure)} at {last.value:,}."
        )
        if asked := last.marks[measure].asked:
            summary += f" Asked: {asked:,} of {last.marks[measure].total:,}."
        return Figure(MEASURES[measure], summary, traces, layout, height=240)


def sweep_of(settings: SourceSettings, record: ContestReport, vary: Varied) -> SweepResult:
    def point(run: Run) -> SweepPoint:
        value = run.words if vary == "size" else run.settings[vary]
        assert isinstance(value, int)
        side = str(run.settings["side"])
        return SweepPoint(value=value, side=side, method=run.settings, seconds=run.seconds, marks=run.marks)

    points = sorted(map(point, runs_of(record, vary)), key=lambda each: (each.side, each.value))
    return SweepResult(text=source_of(settings, record), vary=vary, points=points)


@widget("sweep", "One setting at a time", controls="vary source corpus")
def sweep(settings: SweepSettings) -> SweepResult:
    """Plain GloVe's scores as its width, its reach and side, or the length of its text varies."""
    return sweep_of(settings, record_for(settings, [settings.vary], "running the sweep"), settings.vary)
