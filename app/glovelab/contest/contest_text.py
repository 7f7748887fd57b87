"""Reading the text of a contest. One that was begun under an earlier word rule goes on under it."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from glovelab.contest.report import corpus_digest, read_report
from glovelab.errors import GloveLabError
from glovelab.formats.system_files import skipped_under_rule_1
from glovelab.formats.text_file import TextFile
from glovelab.formats.text_survey import TextSurvey, word_notices
from glovelab.glove.corpus import Corpus, from_text
from glovelab.glove.hyperparameters import Split


def read_contest_text(
    text: Path, encoding: str | None, out: Path, on_notice: Callable[[str], None], split: Split = "line"
) -> Corpus:
    """Return the untrimmed corpus of a text, for the contest whose results are, or will be, in `out`."""
    file, survey = TextFile(text, encoding=encoding, on_tar=lambda size: None), TextSurvey()
    file.on_read = survey.add
    corpus = from_text(file, split=split)
    for notice in [*survey.notices(encodings=not encoding), *word_notices(corpus.words)]:
        on_notice(notice)
    if not out.exists():
        return corpus
    begun = read_report(out).text
    with suppress(GloveLabError):  # Then it is another text, which the caller refuses.
        if corpus_digest(corpus.trimmed(begun.min_count)) != begun.digest:
            earlier = from_text(
                TextFile(text, encoding=encoding, skip=skipped_under_rule_1), split=split, word_rule=1
            )
            if corpus_digest(earlier.trimmed(begun.min_count)) == begun.digest:
                on_notice(
                    f"{out} was begun under an earlier rule of what a word is, and goes on under it. "
                    "For the present rule, choose another --out."
                )
                return earlier
    return corpus
