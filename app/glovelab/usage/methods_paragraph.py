"""The paragraph that says how a comparison was made, for the methods section of a paper."""

from importlib.metadata import version

from glovelab.errors import join_names
from glovelab.setting_spec import format_settings
from glovelab.usage.noise_floor import ERROR_RATE, RANDOM_SPLITS
from glovelab.usage.study import UsageStudy
from glovelab.usage.usage_settings import NEIGHBOURS

_NAMED_IN_WORDS = ("runs", "min_uses", "reach", "width", "passes", "seed")


def methods_paragraph(study: UsageStudy) -> str:
    """Return the method, with every setting and the source of each step."""
    counts, settings, is_pair = study.counts, study.settings, study.noise is not None
    sides = [f"“{each.name}” ({each.documents:,} documents, {each.length:,} words)" for each in counts.sides]
    others = format_settings({name: value for name, value in settings.items() if name not in _NAMED_IN_WORDS})
    sentences = [
        f"We {'compared' if is_pair else 'studied'} the use of words in {join_names(sides)} with GloVeLab "
        f"{version('glovelab')}, taking each {counts.unit} as one independent document.",
        f"Word vectors were trained by GloVe (Pennington, Socher and Manning, 2014) with window size "
        f"{settings['reach']}, {settings['width']} dimensions, {settings['passes']} epochs and random seed "
        f"{settings['seed']} (other settings: {others}).",
    ]
    if is_pair:
        sentences += [
            f"We tested each word that had {counts.requirement()} on both sides ({len(counts.compared):,} in "
            "all).",
            "As in conText (Rodriguez, Spirling and Stewart, 2023), though without its transformation "
            "matrix, a word's use on a side was the weighted mean of its context words' vectors.",
            "Those were unit vectors from one fit to the pooled text, and the word's difference was the "
            "Euclidean distance between its two means.",
            f"That distance, over its standard error by document, was compared with its values in "
            f"{RANDOM_SPLITS} random splits of the pooled documents into groups of the same sizes.",
            f"The maximum statistic (Westfall and Young, 1993) held the family-wise error rate at "
            f"{ERROR_RATE:.0%}, and gave each word a noise floor.",
            "Words above their floors were ranked by the excess.",
        ]
    sentences += [
        f"Following Antoniak and Mimno (2018), {'each side' if is_pair else 'the text'} was trained "
        f"{settings['runs']} times on documents drawn with replacement.",
        f"A word's neighbours were the {NEIGHBOURS} with the highest mean cosine, among words with "
        f"{counts.requirement()}"
        + (", and were compared without aligning the vectors (Gonen and others, 2020)." if is_pair else "."),
        "Each 95% interval is that mean, plus or minus Student's t times the standard deviation of the runs.",
    ]
    return " ".join(sentences)
