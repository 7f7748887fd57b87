"""The paper's claims, each with the paper's figure, ours, and a verdict that is computed from ours.

The paper's figures are from its tables 2 to 4 and its discussion of them.
"""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import ClassVar, Literal

from pydantic import BaseModel, Field

from glovelab.contest.baselines import REACHES, WIDTHS
from glovelab.contest.experiments import MIN_WORDS_TO_TUNE
from glovelab.contest.report import ContestReport, CorpusSummary
from glovelab.datasets.evaluation_sets import PAIR_SETS
from glovelab.evaluate.scoring import Score
from glovelab.evaluate.verdicts import Verdict, compare, exact, leaders
from glovelab.pipeline.contest_runs import (
    Source,
    SourceSettings,
    format_with_interval,
    report_for,
    runs_of,
    source_of,
)
from glovelab.widgets import Result, widget
from glovelab.widgets.relatives.contest_widget import Entry, entry_for
from glovelab.widgets.relatives.growth_widget import PAPER_GROWTH_EXPONENT
from glovelab.widgets.relatives.sweep_widget import SweepPoint, SweepResult, sweep_of
from glovelab.widgets.relatives.zipf_widget import EXPONENT_MARGIN, PAPER_ZIPF_EXPONENT

Standing = Literal["holds", "does not hold", "holds in part", "too close to call", "not tested"]
Finding = tuple[str, Standing]
"""Our figures as text, and the verdict that they give."""

STANDINGS: dict[Verdict, Standing] = {
    "wins": "holds",
    "loses": "does not hold",
    "too close to call": "too close to call",
    "too little text": "not tested",
}
"""What becomes of a claim that one score is higher than another."""
UNTESTED: Finding = ("This run has no score for it.", "not tested")
TUNED_BASELINES = ("glove-tuned", "svd-tuned", "skip-gram-tuned", "cbow-tuned")
# An exponent within this of the paper's counts as agreeing with it.
EXPONENT_TOLERANCE = 0.1


class Claim(BaseModel):
    claim: str
    paper: str = Field(description="What the paper reports.")
    ours: str
    verdict: Standing


class ClaimsResult(Result):
    text: Source
    claims: list[Claim]
    min_words: ClassVar[int] = MIN_WORDS_TO_TUNE

    def count(self, verdict: Standing) -> int:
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
        verdict = compare(glove.marks["analogies"], skip_gram.marks["analogies"])
        ours = " against ".join(
            f"{each.with_interval('analogies')} in {each.seconds:.3g} s" for each in (glove, skip_gram)
        )
        return ours, STANDINGS[verdict if glove.seconds < skip_gram.seconds else "loses"]

    def leads_on_similarity(self) -> Finding:
        """Test whether GloVe beats the other tuned methods on most similarity sets."""
        marks = {name: self.entries[name].marks for name in TUNED_BASELINES}
        sets = [name for name in PAIR_SETS if all(name in scores for scores in marks.values())]
        by_set = [leaders({method: scores[name] for method, scores in marks.items()}) for name in sets]
        if not (decided := [each for each in by_set if each]):
            return UNTESTED
        wins, ahead_or_level = decided.count(["glove-tuned"]), sum("glove-tuned" in each for each in decided)
        ours = f"First on {wins} of {len(decided)}, and too close to call on {ahead_or_level - wins}"
        if 2 * wins > len(decided):
            return ours, "holds"
        return ours, "too close to call" if 2 * ahead_or_level > len(decided) else "does not hold"

    def helps_tagger(self) -> Finding:
        """Test whether tuned GloVe's vectors raise the entity tagger's F1."""
        if self.report.plain_entities is None:
            return UNTESTED
        with_glove = self.entries["glove-tuned"].marks["entities"]
        return _compare("entities", with_glove, exact(self.report.plain_entities))

    def width_gains_flatten(self) -> Finding:
        """Test whether width helps up to the last step, and clearly helps no more on that one."""
        narrow, *_, wide, widest = (self.width.at(width) for width in WIDTHS)
        ours = _format_points(self.width, "analogies", [narrow, wide, widest])
        if self.width.change("analogies", wide, widest) == "wins":
            return ours, "does not hold"
        return ours, STANDINGS[self.width.change("analogies", narrow, wide)]

    def reach_helps(self, measure: str) -> Finding:
        """Test whether a long reach scores higher than a short one."""
        short, long = self.reach.at(REACHES[1]), self.reach.at(REACHES[-1])
        ours = _format_points(self.reach, measure, [short, long])
        return ours, STANDINGS[self.reach.change(measure, short, long)]

    def left_suits_syntax(self) -> Finding:
        """Test whether a left-only window beats a symmetric one on syntactic analogies."""
        left, both = (self.reach.at(REACHES[2], side).marks["syntactic"] for side in ("left", "both"))
        ours, verdict = _compare("syntactic", left, both)
        return f"{ours}, at window size {REACHES[2]}", verdict

    def text_helps(self, measure: str) -> Finding:
        """Test whether more text steadily raises a score.

        Steadily means that no doubling clearly lowers it, and that all of them together clearly raise it.
        """
        points = self.size.points
        ours = ", ".join(point.formatted(measure) for point in points) + " as the text doubles"
        if any(self.size.change(measure, *step) == "loses" for step in pairwise(points)):
            return ours, "does not hold"
        return ours, STANDINGS[self.size.change(measure, points[0], points[-1])]


def _compare(measure: str, first: Score, second: Score) -> Finding:
    """Test whether the first score is clearly higher than the second."""
    ours = " against ".join(format_with_interval(measure, each) for each in (first, second))
    return ours, STANDINGS[compare(first, second)]


def _opposite(finding: Finding) -> Finding:
    """Return the finding for the claim that says the opposite."""
    ours, standing = finding
    opposites: dict[Standing, Standing] = {"holds": "does not hold", "does not hold": "holds"}
    return ours, opposites.get(standing, standing)


def _format_points(sweep: SweepResult, measure: str, points: list[SweepPoint]) -> str:
    """Return the points as text, such as "12.0% at 25, 30.5% at 200"."""
    return ", ".join(f"{point.formatted(measure)} at {point.value}" for point in points)


def _zipf_finding(corpus: CorpusSummary) -> Finding:
    """Test whether counts fall as rank to a power above 1, over all pairs and among the common ones."""
    if corpus.head_fall is None or corpus.tail_fall is None:
        return UNTESTED
    found = {compare(exact(fall, EXPONENT_MARGIN), exact(1)) for fall in (corpus.head_fall, corpus.tail_fall)}
    ours = f"{corpus.tail_fall:z.2f} over all pairs, {corpus.head_fall:z.2f} among the common"
    if len(found) == 1:
        return ours, STANDINGS[found.pop()]
    return ours, "holds in part" if "wins" in found else "too close to call"


def _growth_finding(corpus: CorpusSummary) -> Finding:
    """Test whether the exponent by which filled cells grow is near the paper's."""
    if corpus.growth is None:
        return UNTESTED
    verdict = compare(exact(corpus.growth), exact(PAPER_GROWTH_EXPONENT, EXPONENT_TOLERANCE))
    return f"{corpus.growth:z.2f}", "holds" if verdict == "too close to call" else "does not hold"


def _claims(evidence: Evidence) -> Iterator[tuple[str, str, Callable[[], Finding]]]:
    """Yield each claim, what the paper reports, and a function that tests it on our results."""
    glove, corpus = "glove-tuned", evidence.report.text
    yield (
        "GloVe answers more analogies than skip-gram",
        "71.7% against 69.1%",
        lambda: evidence.beats(glove, "skip-gram-tuned"),
    )
    yield "GloVe answers more than CBOW", "71.7% against 65.7%", lambda: evidence.beats(glove, "cbow-tuned")
    yield (
        "GloVe answers more than the SVD of ln(1 + X)",
        "71.7% against 60.1%",
        lambda: evidence.beats(glove, "svd-log"),
    )
    yield (
        "An SVD does better on ln(1 + X) than on raw counts",
        "60.1% against 7.3%",
        lambda: evidence.beats("svd-log", "svd-raw"),
    )
    yield "GloVe does better than skip-gram, and in less time", "Shown as curves", evidence.better_and_faster
    yield (
        "GloVe leads on most similarity sets",
        "First or joint first on 4 of 5",
        evidence.leads_on_similarity,
    )
    yield "GloVe’s vectors help to find names", "F1 88.3% against 85.4% without", evidence.helps_tagger
    yield (
        "They help it more than CBOW’s do",
        "F1 88.3% against 88.2%",
        lambda: evidence.beats(glove, "cbow-tuned", "entities"),
    )
    yield (
        "Gains flatten past 200 dimensions",
        "Diminishing returns past about 200",
        evidence.width_gains_flatten,
    )
    yield (
        "Syntactic analogies need only a small window",
        "Best with small windows",
        lambda: _opposite(evidence.reach_helps("syntactic")),
    )
    yield (
        "They do better with a window on the left only",
        "Best with one-sided windows",
        evidence.left_suits_syntax,
    )
    yield (
        "Semantic analogies do better with a larger window",
        "Better with large windows",
        lambda: evidence.reach_helps("semantic"),
    )
    yield (
        "More text steadily helps syntax",
        "From 1 to 42 billion words",
        lambda: evidence.text_helps("syntactic"),
    )
    yield (
        "More text does not steadily help semantics",
        "Wikipedia beats a larger news corpus",
        lambda: _opposite(evidence.text_helps("semantic")),
    )
    yield (
        "Counts fall with rank, with an exponent above 1",
        f"{PAPER_ZIPF_EXPONENT}",
        lambda: _zipf_finding(corpus),
    )
    yield (
        "Filled cells grow with the corpus, with an exponent near 0.8",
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


@widget("claims", "The paper’s claims, tested", folded="source results corpus", picture_first=True)
def claims(settings: SourceSettings) -> ClaimsResult:
    """Each claim of the paper, its figure, ours, and whether it holds at our size."""
    report = report_for(
        settings,
        ["contest", "width", "reach", "size"],
        "running the comparison and the sweeps",
        min_words=ClaimsResult.min_words,
    )
    return ClaimsResult(text=source_of(settings, report), claims=evaluate_claims(settings, report))
