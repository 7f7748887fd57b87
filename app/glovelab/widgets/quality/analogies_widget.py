"""Accuracy on a whole set of analogy questions, section by section."""

import re
from typing import Annotated

import numpy as np
from pydantic import BaseModel, Field

from glovelab.evaluate.analogies import Accuracy, answer_analogies, known_questions, score_answers
from glovelab.jobs import work
from glovelab.pipeline import set_choice, stages
from glovelab.pipeline.controls import Control
from glovelab.pipeline.settings import VectorSettings
from glovelab.plotting import figures
from glovelab.plotting.figures import Figure
from glovelab.widgets import Result, widget
from glovelab.widgets.quality.analogy_widget import Exclude

MAX_SECTIONS = 60
MAX_WORD_LENGTH = 60
COLOURS = {"semantic": figures.SERIES[1], "syntactic": figures.SERIES[0], None: figures.ACCENT}
_VOCABULARY_SIZES = (1000, 2000, 3000, 5000, 10_000, 15_000, 20_000, 30_000, 50_000, 100_000, 400_000)
_SHORT_LABELS = {"capital-common-countries": "capital, well known", "capital-world": "capital, any country"}


class AnalogiesSettings(VectorSettings):
    questions: Annotated[str, Control("Questions", menu="questions")] = Field(
        set_choice.STANDARD, max_length=80, description="standard, or the id of a file that was added."
    )
    commonest: Annotated[int | None, Control("Commonest words kept", stops=_VOCABULARY_SIZES)] = Field(
        None, ge=1, le=10**9, description="Ask and answer among this many words. Left out, among all."
    )
    exclude: Exclude = Field(True, description="Leave a, b and c out of the answers, as the paper does.")


class WrongAnswer(BaseModel):
    section: str
    a: str
    b: str
    c: str
    expected: str
    given: str


class AnalogiesResult(Result):
    commonest: int = Field(description="How many words were kept.")
    overall: Accuracy = Field(description="Accuracy is null where no question could be asked.")
    semantic: Accuracy
    syntactic: Accuracy
    sections: list[Accuracy] = Field(description=f"The first {MAX_SECTIONS}.")
    misses: list[WrongAnswer] = Field(description="The middle one of each section's wrong answers.")
    accuracy_excluding: float | None = Field(description="The overall accuracy if a, b and c cannot answer.")
    accuracy_including: float | None = Field(description="The overall accuracy if they can.")
    echoes: float | None = Field(description="If they can, the share of answers that are one of them.")
    accuracy_without_offset: float | None = Field(
        description="The accuracy of answering with the nearest neighbour of c, other than b."
    )

    def label(self, section: str) -> str:
        """Return a section's name as the page shows it."""
        return _SHORT_LABELS.get(section) or re.sub(r"^gram\d-", "", section).replace("-", " ")

    def accuracies(self) -> Figure:
        """Return a bar chart of each section's accuracy, with 95% intervals."""
        traces = []
        for kind in dict.fromkeys(each.kind for each in self.sections):
            asked = [
                (each.name, each.accuracy, each.interval)
                for each in self.sections
                if each.kind == kind and each.accuracy is not None and each.interval
            ]
            whiskers = {
                "array": figures.numbers([interval.high - share for _, share, interval in asked]),
                "arrayminus": figures.numbers([share - interval.low for _, share, interval in asked]),
                "color": figures.INK, "thickness": 1, "width": 2,
            }  # fmt: skip
            names, shares = [self.label(name) for name, _, _ in asked], [share for _, share, _ in asked]
            traces.append(
                figures.bars(kind or "yours", names, shares, COLOURS[kind], error_x=whiskers, opacity=0.8)
            )
        summary = (
            f"{self.overall.right:,} of {self.overall.asked:,} answers are right. "
            "Each whisker is a 95% interval. A section with no bar and no whisker could not be asked."
        )
        return self._chart("Right answers", summary, traces, "share of the questions asked")

    def coverages(self) -> Figure:
        """Return a bar chart of the share of each section's questions that could be asked."""
        names = [self.label(each.name) for each in self.sections]
        bars = figures.bars(
            "asked", names, [each.coverage for each in self.sections], figures.FAINT,
            text=[f"{each.asked:,}" for each in self.sections], textposition="outside", constraintext="none",
            cliponaxis=False, showlegend=False,
        )  # fmt: skip
        summary = f"{self.overall.asked:,} of {self.overall.total:,} questions have four known words."
        return self._chart("Coverage", summary, [bars], "share that could be asked")

    def _chart(self, title: str, summary: str, traces: list[figures.Spec], axis: str) -> Figure:
        """Return a chart with a row for each section, on an axis from 0 to 100%."""
        order = figures.labels(self.label(each.name) for each in self.sections)
        layout = figures.bar_axes(axis, barmode="overlay", margin={"t": 42, "r": 36})
        layout["xaxis"] |= {"range": [0, 1], "tickformat": ".0%"}
        layout["yaxis"] |= {"categoryarray": order, "autorange": False, "range": [len(order) - 0.5, -0.5]}
        table: list[list[object]] = [["Section", "Right", "Asked", "Of", "Accuracy"]]
        table += [[each.name, each.right, each.asked, each.total, each.accuracy] for each in self.sections]
        return Figure(title, summary, traces, layout, height=80 + 23 * max(len(order), 3), table=table)


@widget("analogies", "Set the whole examination", controls="commonest exclude questions vectors")
def analogies(settings: AnalogiesSettings) -> AnalogiesResult:
    """Accuracy and coverage on a set of analogies, by section, beside two other ways of answering."""
    all_vectors, sections = stages.vectors(settings), set_choice.load_questions(settings.questions)
    size = min(settings.commonest or len(all_vectors), len(all_vectors))

    def evaluate() -> AnalogiesResult:
        vectors = all_vectors.commonest(size)
        known = [known_questions(vectors, section) for section in sections]
        asked = np.concatenate(known)
        excluding = answer_analogies(vectors, asked)
        work.report(1 / 3)
        including = answer_analogies(vectors, asked, exclude=False)
        work.report(2 / 3)
        without_offset = answer_analogies(vectors, asked[:, [1, 1, 2, 3]])  # b − b + c is c
        given = excluding if settings.exclude else including
        score = score_answers(sections, known, given)

        misses, by_section = [], np.split(given, np.cumsum([len(rows) for rows in known])[:-1])
        for section, rows, answers in list(zip(sections, known, by_section, strict=True))[:MAX_SECTIONS]:
            wrong = np.column_stack([rows, answers])[(answers != rows[:, 3]) & (answers >= 0)]
            if len(wrong):
                a, b, c, d, answer = (vectors.words[row][:MAX_WORD_LENGTH] for row in wrong[len(wrong) // 2])
                misses.append(WrongAnswer(section=section.name, a=a, b=b, c=c, expected=d, given=answer))

        def share(mask: np.ndarray) -> float | None:
            return float(mask.mean()) if len(mask) else None

        return AnalogiesResult(
            commonest=size,
            overall=score.overall,
            semantic=score.semantic,
            syntactic=score.syntactic,
            sections=list(score.sections[:MAX_SECTIONS]),
            misses=misses,
            accuracy_excluding=share(excluding == asked[:, 3]),
            accuracy_including=share(including == asked[:, 3]),
            echoes=share((including[:, None] == asked[:, :3]).any(axis=1)),
            accuracy_without_offset=share(without_offset == asked[:, 3]),
        )

    questions = sum(len(section.questions) for section in sections)
    distinct = work.cached(
        ("question words", settings.questions),
        lambda: len({word for section in sections for question in section.questions for word in question}),
    )
    seconds = size * (6e-10 * questions + 1e-10 * distinct * all_vectors.width + 3e-6) + 1e-4 * len(sections)
    key = (*stages.vectors_key("analogies", settings), settings.questions, size, settings.exclude)
    return work.heavy(key, AnalogiesResult, evaluate, seconds=seconds, what="asking the analogies")
