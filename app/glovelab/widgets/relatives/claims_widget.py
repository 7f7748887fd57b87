"""The paper's claims, each with the paper's figure, ours, and a verdict that is worked out from ours.

The paper's figures are from its tables 2 to 4 and its discussion of them.
"""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Literal

from pydantic import BaseModel, Field

from glovelab.contest.baselines import REACHES, WIDTHS
from glovelab.contest.report import ContestReport, CorpusSummary
from glovelab.datasets.evaluation_sets import PAIR_SETS
from glovelab.evaluate.scoring import Score, compare_scores
from glovelab.widgets.core.widget import Result, widget
from glovelab.widgets.relatives.contest_runs import (
    Source,
    SourceSettings,
    record_for,
    runs_of,
    show,
    source_of,
)
from glovelab.widgets.relatives.contest_widget import Entry, entry
from glovelab.widgets.relatives.growth_widget import PAPER_GROWTH
from glovelab.widgets.relatives.sweep_widget import SweepPoint, SweepResult, sweep_of
from glovelab.widgets.relatives.zipf_widget import PAPER_FALL

Verdict = Literal["holds", "does not hold", "holds in part", "too close to call", "not tested"]
Finding = tuple[str, Verdict]

VERDICTS: dict[int, Verdict] = {1: "holds", 0: "too close to call", -1: "does not hold"}
UNTESTED: Finding = ("This run has no mark for it.", "not tested")
TUNED = ("glove-tuned", "svd-tuned", "skip-gram-tuned", "cbow-tuned")
# An exponent within this of the paper's counts as agreeing with it.
NEAR = 0.1


class Claim(BaseModel):
    claim: str
    paper: str = Field(description="What the paper reports.")
    ours: str
    verdict: Verdict


class ClaimsResult(Result):
    text: Source
    claims: list[Claim]

    def count(self, verdict: Verdict) -> int:
        return sum(each.verdict == verdict for each in self.claims)


class Evidence:
    """Each method gives our figures and a verdict, or raises LookupError for want of a mark."""

    def __init__(self, settings: SourceSettings, record: ContestReport) -> None:
        self.record = record
        self.entries: dict[str, Entry] = {run.entrant: entry(run) for run in runs_of(record, "contest")}
        self.width, self.reach, self.size = (
            sweep_of(settings, record, each) for each in ("width", "reach", "size")
        )

    def beats(self, first: str, second: str, measure: str = "analogies") -> Finding:
        return _higher(measure, self.entries[first].marks[measure], self.entries[second].marks[measure])

    def sooner(self) -> Finding:
        glove, rival = self.entries["glove-tuned"], self.entries["skip-gram-tuned"]
        better = compare_scores(glove.marks["analogies"], rival.marks["analogies"])
        ours = " against ".join(
            f"{each.shown('analogies')} in {each.seconds:.3g} s" for each in (glove, rival)
        )
        return ours, VERDICTS[better if glove.seconds < rival.seconds else -1]

    def similarity(self) -> Finding:
        glove, *rivals = (self.entries[name].marks for name in TUNED)
        sets = [name for name in PAIR_SETS if all(name in marks for marks in (glove, *rivals))]
        if not sets:
            return UNTESTED
        led = sum(all(glove[name].value >= marks[name].value for marks in rivals) for name in sets)
        return f"First on {led} of {len(sets)}", VERDICTS[1 if 2 * led > len(sets) else -1]

    def helps_tagger(self) -> Finding:
        if self.record.plain_entities is None:
            return UNTESTED
        with_glove = self.entries["glove-tuned"].marks["entities"]
        return _higher("entities", with_glove, Score(self.record.plain_entities))

    def flattens(self) -> Finding:
        narrow, *_, wide, widest = (self.width.at(width) for width in WIDTHS)
        early, late = _gain("analogies", narrow, wide), _gain("analogies", wide, widest)
        ours = _course(self.width, "analogies", [narrow, wide, widest])
        return ours, VERDICTS[
            0 if not self.width.change("analogies", narrow, wide) else 1 if late < early / 4 else -1
        ]

    def reach_helps(self, measure: str) -> Finding:
        short, long = self.reach.at(REACHES[1]), self.reach.at(REACHES[-1])
        return _course(self.reach, measure, [short, long]), VERDICTS[self.reach.change(measure, short, long)]

    def syntax_is_local(self) -> Finding:
        ours, helps = self.reach_helps("syntactic")
        if helps == "holds":
            return ours, "does not hold"
        # Where nothing is answered at any reach, a level line shows nothing.
        return ours, "holds" if self.reach.at(REACHES[1]).marks[
            "syntactic"
        ].value > 0.05 else "too close to call"

    def left_suits_syntax(self) -> Finding:
        left, both = (self.reach.at(REACHES[2], side).marks["syntactic"] for side in ("left", "both"))
        ours, verdict = _higher("syntactic", left, both)
        return f"{ours}, at reach {REACHES[2]}", verdict

    def text_helps(self, measure: str, expected: int = 1) -> Finding:
        """Steadily means that no doubling lowers the mark, and that all of them together clearly raise it."""
        points = self.size.points
        steady = all(_gain(measure, *step) >= 0 for step in pairwise(points))
        ours = ", ".join(point.shown(measure) for point in points) + " as the text doubles"
        rises = self.size.change(measure, points[0], points[-1])
        return ours, VERDICTS[expected * (rises if steady else -abs(rises))]


def _higher(measure: str, first: Score, second: Score) -> Finding:
    return f"{show(measure, first)} against {show(measure, second)}", VERDICTS[compare_scores(first, second)]


def _gain(measure: str, first: SweepPoint, second: SweepPoint) -> float:
    return second.marks[measure].value - first.marks[measure].value


def _course(sweep: SweepResult, measure: str, points: list[SweepPoint]) -> str:
    return ", ".join(f"{point.shown(measure)} at {point.value}" for point in points)


def _fall(text: CorpusSummary) -> Finding:
    if text.head_fall is None or text.tail_fall is None:
        return UNTESTED
    steep = (text.head_fall > 1) + (text.tail_fall > 1)
    ours = f"{text.tail_fall:z.2f} over all pairs, {text.head_fall:z.2f} among the common"
    return ours, "holds in part" if steep == 1 else VERDICTS[steep - 1]


def _growth(text: CorpusSummary) -> Finding:
    if text.growth is None:
        return UNTESTED
    return f"{text.growth:z.2f}", VERDICTS[1 if abs(text.growth - PAPER_GROWTH) <= NEAR else -1]


def _claims(e: Evidence) -> Iterator[tuple[str, str, Callable[[], Finding]]]:
    glove, text = "glove-tuned", e.record.text
    yield (
        "GloVe answers more analogies than skip-gram",
        "71.7% against 69.1%",
        lambda: e.beats(glove, "skip-gram-tuned"),
    )
    yield "It answers more than CBOW", "71.7% against 65.7%", lambda: e.beats(glove, "cbow-tuned")
    yield (
        "It answers more than the SVD of ln(1 + X)",
        "71.7% against 60.1%",
        lambda: e.beats(glove, "svd-log"),
    )
    yield (
        "An SVD does better on ln(1 + X) than on raw counts",
        "60.1% against 7.3%",
        lambda: e.beats("svd-log", "svd-raw"),
    )
    yield "GloVe does better than skip-gram, and in less time", "Shown as curves", e.sooner
    yield "It leads on most similarity sets", "First or joint first on 4 of 5", e.similarity
    yield "Its vectors help a tagger of entities", "F1 88.3% against 85.4% without", e.helps_tagger
    yield (
        "They help it more than CBOW’s do",
        "F1 88.3% against 88.2%",
        lambda: e.beats(glove, "cbow-tuned", "entities"),
    )
    yield "Gains flatten by width 300", "Little is gained past about 200", e.flattens
    yield "Syntactic analogies need little reach", "Best with small windows", e.syntax_is_local
    yield "They do better with the left side alone", "Best with one-sided windows", e.left_suits_syntax
    yield "Semantic analogies need more reach", "Better with large windows", lambda: e.reach_helps("semantic")
    yield "More text steadily helps syntax", "From 1 to 42 billion words", lambda: e.text_helps("syntactic")
    yield (
        "It does not steadily help semantics",
        "Wikipedia beats a longer text of news",
        lambda: e.text_helps("semantic", -1),
    )
    yield "Counts fall as rank to a power above 1", f"{PAPER_FALL}", lambda: _fall(text)
    yield "Cells grow as the text to a power near 0.8", f"{PAPER_GROWTH}", lambda: _growth(text)


def judge_claims(settings: SourceSettings, record: ContestReport) -> list[Claim]:
    judged = []
    for claim, paper, find in _claims(Evidence(settings, record)):
        try:
            ours, verdict = find()
        except LookupError:
            ours, verdict = UNTESTED
        judged.append(Claim(claim=claim, paper=paper, ours=ours, verdict=verdict))
    return judged


@widget("claims", "The paper’s claims, tested", controls="source corpus")
def claims(settings: SourceSettings) -> ClaimsResult:
    """Each claim of the paper, its figure, ours, and whether it holds at our size."""
    record = record_for(settings, ["contest", "width", "reach", "size"], "running the contest and the sweeps")
    return ClaimsResult(text=source_of(settings, record), claims=judge_claims(settings, record))
