"""The paper's claims, each with the paper's figure, ours, and a verdict that is computed from ours.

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
from glovelab.pipeline.contest_runs import (
    Source,
    SourceSettings,
    format_score,
    report_for,
    runs_of,
    source_of,
)
from glovelab.widgets import Result, widget
from glovelab.widgets.relatives.contest_widget import Entry, entry_for
from glovelab.widgets.relatives.growth_widget import PAPER_GROWTH_EXPONENT
from glovelab.widgets.relatives.sweep_widget import SweepPoint, SweepResult, sweep_of
from glovelab.widgets.relatives.zipf_widget import PAPER_ZIPF_EXPONENT

Verdict = Literal["holds", "does not hold", "holds in part", "too close to call", "not tested"]
Finding = tuple[str, Verdict]
"""Our figures as text, and the verdict that they give."""

VERDICTS: dict[int, Verdict] = {1: "holds", 0: "too close to call", -1: "does not hold"}
UNTESTED: Finding = ("This run has no mark for it.", "not tested")
TUNED_BASELINES = ("glove-tuned", "svd-tuned", "skip-gram-tuned", "cbow-tuned")
# An exponent within this of the paper's counts as agreeing with it.
EXPONENT_TOLERANCE = 0.1


class Claim(BaseModel):
    claim: str
    paper: str = Field(description="What the paper reports.")
    ours: str
    verdict: Verdict


class ClaimsResult(Result):
    text: Source
    claims: list[Claim]

    def count(self, verdict: Verdict) -> int:
        """Return how many claims have this verdict."""
        return sum(each.verdict == verdict for each in self.claims)


class Evidence:
    """The results of the contest and the sweeps, with a method to test each kind of claim.

    Each method returns a `Finding`, or raises LookupError if a score that it needs is missing.
    """

    def __init__(self, settings: SourceSettings, report: ContestReport) -> None:
        self.report = report
        self.entries: dict[str, Entry] = {run.entrant: entry_for(run) for run in runs_of(report, "contest")}
        self.width, self.reach, self.size = (
            sweep_of(settings, report, each) for each in ("width", "reach", "size")
        )

    def beats(self, first: str, second: str, measure: str = "analogies") -> Finding:
        """Test whether baseline `first` scores higher than baseline `second`."""
        return _compare(measure, self.entries[first].marks[measure], self.entries[second].marks[measure])

    def better_and_faster(self) -> Finding:
        """Test whether tuned GloVe answers more analogies than tuned skip-gram, and in less time."""
        glove, skip_gram = self.entries["glove-tuned"], self.entries["skip-gram-tuned"]
        comparison = compare_scores(glove.marks["analogies"], skip_gram.marks["analogies"])
        ours = " against ".join(
            f"{each.formatted('analogies')} in {each.seconds:.3g} s" for each in (glove, skip_gram)
        )
        return ours, VERDICTS[comparison if glove.seconds < skip_gram.seconds else -1]

    def leads_on_similarity(self) -> Finding:
        """Test whether GloVe is first or joint first of the tuned methods on most similarity sets."""
        glove, *rivals = (self.entries[name].marks for name in TUNED_BASELINES)
        sets = [name for name in PAIR_SETS if all(name in scores for scores in (glove, *rivals))]
        if not sets:
            return UNTESTED
        wins = sum(all(glove[name].value >= scores[name].value for scores in rivals) for name in sets)
        return f"First on {wins} of {len(sets)}", VERDICTS[1 if 2 * wins > len(sets) else -1]

    def helps_tagger(self) -> Finding:
        """Test whether tuned GloVe's vectors raise the entity tagger's F1."""
        if self.report.plain_entities is None:
            return UNTESTED
        with_glove = self.entries["glove-tuned"].marks["entities"]
        return _compare("entities", with_glove, Score(self.report.plain_entities))

    def width_gains_flatten(self) -> Finding:
        """Test whether the last step in width gains under a quarter of what the earlier steps did."""
        narrow, *_, wide, widest = (self.width.at(width) for width in WIDTHS)
        early, late = _gain("analogies", narrow, wide), _gain("analogies", wide, widest)
        ours = _format_points(self.width, "analogies", [narrow, wide, widest])
        return ours, VERDICTS[
            0 if not self.width.change("analogies", narrow, wide) else 1 if late < early / 4 else -1
        ]

    def reach_helps(self, measure: str) -> Finding:
        """Test whether a long reach scores higher than a short one."""
        short, long = self.reach.at(REACHES[1]), self.reach.at(REACHES[-1])
        return (
            _format_points(self.reach, measure, [short, long]),
            VERDICTS[self.reach.change(measure, short, long)],
        )

    def syntax_is_local(self) -> Finding:
        """Test whether a short reach is enough for syntactic analogies."""
        ours, helps = self.reach_helps("syntactic")
        if helps == "holds":
            return ours, "does not hold"
        # Where nothing is answered at any reach, a flat curve is no evidence.
        return (
            ours,
            "holds" if self.reach.at(REACHES[1]).marks["syntactic"].value > 0.05 else "too close to call",
        )

    def left_suits_syntax(self) -> Finding:
        """Test whether a left-only window beats a symmetric one on syntactic analogies."""
        left, both = (self.reach.at(REACHES[2], side).marks["syntactic"] for side in ("left", "both"))
        ours, verdict = _compare("syntactic", left, both)
        return f"{ours}, at reach {REACHES[2]}", verdict

    def text_helps(self, measure: str, expected: int = 1) -> Finding:
        """Test whether more text steadily raises a score or, if `expected` is −1, fails to.

        Steadily means that no doubling lowers the score, and that all of them together clearly raise it.
        """
        points = self.size.points
        steady = all(_gain(measure, *step) >= 0 for step in pairwise(points))
        ours = ", ".join(point.formatted(measure) for point in points) + " as the text doubles"
        change = self.size.change(measure, points[0], points[-1])
        return ours, VERDICTS[expected * (change if steady else -abs(change))]


def _compare(measure: str, first: Score, second: Score) -> Finding:
    """Test whether the first score is clearly higher than the second."""
    return (
        f"{format_score(measure, first)} against {format_score(measure, second)}",
        VERDICTS[compare_scores(first, second)],
    )


def _gain(measure: str, first: SweepPoint, second: SweepPoint) -> float:
    """Return the second point's score minus the first's."""
    return second.marks[measure].value - first.marks[measure].value


def _format_points(sweep: SweepResult, measure: str, points: list[SweepPoint]) -> str:
    """Return the points as text, such as "12.0% at 25, 30.5% at 200"."""
    return ", ".join(f"{point.formatted(measure)} at {point.value}" for point in points)


def _zipf_finding(corpus: CorpusSummary) -> Finding:
    """Test whether counts fall as rank to a power above 1, over all pairs and among the common ones."""
    if corpus.head_fall is None or corpus.tail_fall is None:
        return UNTESTED
    above_one = (corpus.head_fall > 1) + (corpus.tail_fall > 1)
    ours = f"{corpus.tail_fall:z.2f} over all pairs, {corpus.head_fall:z.2f} among the common"
    return ours, "holds in part" if above_one == 1 else VERDICTS[above_one - 1]


def _growth_finding(corpus: CorpusSummary) -> Finding:
    """Test whether the exponent by which filled cells grow is near the paper's."""
    if corpus.growth is None:
        return UNTESTED
    return (
        f"{corpus.growth:z.2f}",
        VERDICTS[1 if abs(corpus.growth - PAPER_GROWTH_EXPONENT) <= EXPONENT_TOLERANCE else -1],
    )


def _claims(evidence: Evidence) -> Iterator[tuple[str, str, Callable[[], Finding]]]:
    """Yield each claim, what the paper reports, and a function that tests it on our results."""
    glove, corpus = "glove-tuned", evidence.report.text
    yield (
        "GloVe answers more analogies than skip-gram",
        "71.7% against 69.1%",
        lambda: evidence.beats(glove, "skip-gram-tuned"),
    )
    yield "It answers more than CBOW", "71.7% against 65.7%", lambda: evidence.beats(glove, "cbow-tuned")
    yield (
        "It answers more than the SVD of ln(1 + X)",
        "71.7% against 60.1%",
        lambda: evidence.beats(glove, "svd-log"),
    )
    yield (
        "An SVD does better on ln(1 + X) than on raw counts",
        "60.1% against 7.3%",
        lambda: evidence.beats("svd-log", "svd-raw"),
    )
    yield "GloVe does better than skip-gram, and in less time", "Shown as curves", evidence.better_and_faster
    yield "It leads on most similarity sets", "First or joint first on 4 of 5", evidence.leads_on_similarity
    yield "Its vectors help a tagger of entities", "F1 88.3% against 85.4% without", evidence.helps_tagger
    yield (
        "They help it more than CBOW’s do",
        "F1 88.3% against 88.2%",
        lambda: evidence.beats(glove, "cbow-tuned", "entities"),
    )
    yield "Gains flatten by width 300", "Little is gained past about 200", evidence.width_gains_flatten
    yield "Syntactic analogies need little reach", "Best with small windows", evidence.syntax_is_local
    yield "They do better with the left side alone", "Best with one-sided windows", evidence.left_suits_syntax
    yield (
        "Semantic analogies need more reach",
        "Better with large windows",
        lambda: evidence.reach_helps("semantic"),
    )
    yield (
        "More text steadily helps syntax",
        "From 1 to 42 billion words",
        lambda: evidence.text_helps("syntactic"),
    )
    yield (
        "It does not steadily help semantics",
        "Wikipedia beats a longer text of news",
        lambda: evidence.text_helps("semantic", -1),
    )
    yield "Counts fall as rank to a power above 1", f"{PAPER_ZIPF_EXPONENT}", lambda: _zipf_finding(corpus)
    yield (
        "Cells grow as the text to a power near 0.8",
        f"{PAPER_GROWTH_EXPONENT}",
        lambda: _growth_finding(corpus),
    )


def evaluate_claims(settings: SourceSettings, report: ContestReport) -> list[Claim]:
    """Return every claim with its verdict, which is "not tested" if the report lacks a score for it."""
    evaluated = []
    for claim, paper, check in _claims(Evidence(settings, report)):
        try:
            ours, verdict = check()
        except LookupError:
            ours, verdict = UNTESTED
        evaluated.append(Claim(claim=claim, paper=paper, ours=ours, verdict=verdict))
    return evaluated


@widget("claims", "The paper’s claims, tested", controls="source corpus")
def claims(settings: SourceSettings) -> ClaimsResult:
    """Each claim of the paper, its figure, ours, and whether it holds at our size."""
    report = report_for(settings, ["contest", "width", "reach", "size"], "running the contest and the sweeps")
    return ClaimsResult(text=source_of(settings, report), claims=evaluate_claims(settings, report))
