"""`glovelab contest`: GloVe against its rivals, and the paper's sweeps, on one text."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from glovelab.errors import GloveLabError

if TYPE_CHECKING:
    from glovelab.contest.experiments import Run
    from glovelab.contest.report import ContestReport
    from glovelab.glove.corpus import Corpus

app = typer.Typer()


class Only(StrEnum):
    contest = "contest"
    width = "width"
    reach = "reach"
    size = "size"


@app.command()
def contest(
    text: Annotated[Path, typer.Argument(help="A text file, plain or compressed, with one document a line.")],
    out: Annotated[Path, typer.Option(help="The JSON file of results. If it exists, the work continues.")],
    only: Annotated[list[Only] | None, typer.Option(help="Run just this experiment. Repeatable.")] = None,
    pieces: Annotated[int | None, typer.Option(min=1, help="Stop after making this many runs.")] = None,
    min_count: Annotated[int, typer.Option(min=1, help="Rarer words are dropped, for every method.")] = 5,
    threads: Annotated[int, typer.Option(min=1, help="With more than 1, gensim does not repeat.")] = 1,
) -> None:
    """Tune and score GloVe, SVD, skip-gram and CBOW on one text, then sweep width, reach and size."""
    from glovelab.contest.experiments import ExperimentRunner, plan
    from glovelab.contest.report import standard_suite, write_report
    from glovelab.formats.text_file import TextFile
    from glovelab.glove.corpus import from_text

    whole = from_text(TextFile(text))
    record = _open(out, text.name, whole, min_count)
    runner = ExperimentRunner(whole, min_count, standard_suite(entities=True), threads)
    made = 0
    for experiment in only or Only:
        for planned in plan(experiment.value, whole.length, record.runs):
            if planned.find_in(record.runs):
                continue
            if made == pieces:
                typer.echo("More is left to do. Run the same command to continue.")
                return
            run = runner.execute(planned, record.runs)
            # An entrant whose settings have changed since an earlier sitting enters once.
            record.runs[:] = [old for old in record.runs if not _superseded(old, run)] + [run]
            write_report(out, record)
            typer.echo(_line(run))
            made += 1
    typer.echo(f"Done. {out} holds {len(record.runs)} runs.")


def _open(out: Path, name: str, whole: "Corpus", min_count: int) -> "ContestReport":
    from glovelab.contest.report import corpus_digest, new_report, plain_entities, read_report, write_report
    from glovelab.glove.fit import require_pairs

    corpus = whole.trimmed(min_count)
    require_pairs(len(corpus.words), corpus.length - corpus.documents)
    if not out.exists():
        record = new_report(name, whole, min_count)
        record.plain_entities = plain_entities()
        out.parent.mkdir(parents=True, exist_ok=True)
        write_report(out, record)
    record = read_report(out)
    if (record.text.digest, record.text.min_count) != (corpus_digest(corpus), min_count):
        raise GloveLabError(
            f"{out} holds results for another text or min-count ({record.text.name}, "
            f"{record.text.min_count}). Choose another --out."
        )
    return record


def _superseded(old: "Run", new: "Run") -> bool:
    return old.round == new.round == "contest" and old.entrant == new.entrant


def _line(run: "Run") -> str:
    shown = ("analogies", "simlex-999") if run.round != "trial" else ("choosing-analogies", "wordsim-353")
    marks = ", ".join(f"{name} {run.marks[name].value:.3f}" for name in shown if name in run.marks)
    varied = {"width": ["width"], "reach": ["reach", "side"]}.get(run.round, [])
    what = " ".join([run.round, run.entrant, *(str(run.settings[name]) for name in varied)])
    outcome = run.reason or f"{marks or 'no test word is known'}; {run.seconds:.1f} processor seconds"
    return f"{what}, {run.words:,} words: {outcome}"
