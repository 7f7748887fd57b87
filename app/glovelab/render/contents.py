"""The pages of the site, in reading order. Each has the template `parts/<slug>.html`."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Part:
    """One page of the site. `short` is its title in menus, and only the essay's chapters have a `number`."""

    slug: str
    short: str
    title: str
    number: int | None = None

    @property
    def path(self) -> str:
        return f"/{self.slug}"


SCENES = (
    "clusters", "cloze", "counts", "probes", "dot", "product",
    "descent", "weights", "directions", "negatives", "weat", "context",
)  # fmt: skip
"""The widgets of the tour, in order. Each has its prose in `tour/<name>.html`."""

ESSAY = (
    Part("tour", "The tour", "GloVe turns word counts into vectors"),
    Part("playground", "The playground", "Train GloVe on any text, with any settings"),
    Part("counting", "Counting and predicting", "GloVe counts first, and then fits the counts", 1),
    Part("table", "The table", "The table is all that GloVe knows of a text", 2),
    Part("ratios", "Ratios and logarithms", "Meaning shows in ratios, so GloVe fits logarithms", 3),
    Part("weighting", "The weighting", "Some counts deserve more trust than others", 4),
    Part("walk", "The walk", "The vectors are found by walking downhill", 5),
    Part("cost", "Cost and raw rows", "A table is costly, and a fit is not always better", 6),
    Part("edges", "The edges", "The method leaves some questions undefined", 7),
    Part("relatives", "Relatives", "GloVe has close relatives on both sides", 8),
    Part("quality", "Are they any good?", "Good vectors have to prove it", 9),
)
WORKSHOP = (
    Part("lab", "The lab", "Bring your own text"),
    Part("explorer", "The explorer", "Ask any vectors what they know"),
    Part("teach", "For teachers", "A lecture, a lab and the homework"),
)
REFERENCE = (
    Part("glossary", "Glossary", "The words of the field, in plain English"),
    Part("bibliography", "Bibliography", "What to read next"),
)
PARTS = {part.slug: part for part in ESSAY + WORKSHOP + REFERENCE}
