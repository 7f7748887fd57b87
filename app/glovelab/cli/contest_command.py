"""`glovelab contest`: GloVe against its baselines, and the paper's sweeps, on one text."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from glovelab.cli.reporting import Encoding, notice
from glovelab.errors import GloveLabError
from glovelab.glove.hyperparameters import Split
from glovelab.optional_packages import is_installed

if TYPE_CHECKING:
    from glovelab.contest.experiments import Run
    from glovelab.contest.report import ContestReport
    from glovelab.glove.corpus import Corpus

app = typer.Typer()


class ExperimentName(StrEnum):
    contest = "contest"
    width = "width"
    reach = "reach"
    size = "size"


@app.command()
def contest(
    text: Annotated[Path, typer.Argument(help="A text file, plain or compressed.")],
    out: Annotated[Path, typer.Option(help="The JSON file of results. If it exists, the work continues.")],
    only: Annotated[
        list[ExperimentName] | None, typer.Option(help="Run just this experiment. Repeatable.")
    ] = None,
    pieces: Annotated[int | None, typer.Option(min=1, help="Stop after making this many runs.")] = None,
    min_count: Annotated[int, typer.Option(min=1, help="Rarer words are dropped, for every method.")] = 5,
    threads: Annotated[int, typer.Option(min=1, help="With more than 1, gensim does not repeat.")] = 1,
    split: Annotated[Split, typer.Option(help="What a window may not cross.")] = "line",
    encoding: Encoding = None,
) -> None:
    """Tune and score GloVe, SVD, skip-gram and CBOW on one text, then sweep width, reach and size."""
    from glovelab.analysis.word2vec import Word2VecSettings, require_gensim
    from glovelab.cli.progress_bar import show_progress
    from glovelab.contest.contest_text import read_contest_text
    from glovelab.contest.experiments import ExperimentRunner, plan
    from glovelab.contest.report import standard_suite, write_report

    full_corpus = read_contest_text(text, encoding, out, notice, split)
    report = _open_report(out, text.name, full_corpus, min_count)
    runner = ExperimentRunner(full_corpus, min_count, standard_suite(entities=True), threads)
    runs_made, lacked_gensim = 0, False
    for experiment in only or ExperimentName:
        for planned in plan(experiment.value, full_corpus.length, report.runs):
            if planned.find_in(report.runs):
                continue
            if isinstance(planned.method, Word2VecSettings) and not is_installed("gensim"):
                lacked_gensim = True  # the run is not recorded, so a later command can make it
                continue
            if runs_made == pieces:
                typer.echo("More is left to do. Run the same command to continue.")
                return
            with show_progress(quiet=False) as listener:
                listener.begin(f"Run {len(report.runs) + 1}: {planned.round} {planned.entrant}", None)
                try:
                    run = runner.execute(planned, report.runs)
                except KeyboardInterrupt as stop:
                    stop.add_note("Run the same command to continue.")
                    raise
            # If a baseline's settings have changed since an earlier invocation, only its new run is kept.
            report.runs[:] = [old for old in report.runs if not _is_superseded(old, run)] + [run]
            write_report(out, report)
            typer.echo(_summary_line(run))
            runs_made += 1
    if lacked_gensim:
        typer.echo(f"{out} holds {len(report.runs)} runs: all but those of skip-gram and CBOW.")
        require_gensim()
    typer.echo(f"Done. {out} holds {len(report.runs)} runs.")


def _open_report(out: Path, name: str, full_corpus: "Corpus", min_count: int) -> "ContestReport":
    """Return the report in `out`, creating it if need be. Raise an error if it is for another corpus."""
    from glovelab.contest.report import corpus_digest, new_report, plain_tagger_f1, read_report, write_report
    from glovelab.glove.fit import require_pairs

    corpus = full_corpus.trimmed(min_count)
    require_pairs(len(corpus.words), corpus.length - corpus.documents)
    if not out.exists():
        report = new_report(name, full_corpus, min_count)
        report.plain_entities = plain_tagger_f1()
        out.parent.mkdir(parents=True, exist_ok=True)
        write_report(out, report)
    report = read_report(out)
    if (report.text.digest, report.text.min_count) != (corpus_digest(corpus), min_count):
        raise GloveLabError(
            f"{out} holds results for another text, split or min-count ({report.text.name}, "
            f"{report.text.min_count}). Choose another --out."
        )
    return report


def _is_superseded(old: "Run", new: "Run") -> bool:
    """Return whether `new` replaces `old`: both are contest runs of the same baseline."""
    return old.round == new.round == "contest" and old.entrant == new.entrant


def _summary_line(run: "Run") -> str:
    """Return the line that is printed for a finished run."""
    test_names = (
        ("analogies", "simlex-999") if run.round != "trial" else ("choosing-analogies", "wordsim-353")
    )
    scores = ", ".join(f"{name} {run.marks[name].value:.3f}" for name in test_names if name in run.marks)
    varied = {"width": ["width"], "reach": ["reach", "side"]}.get(run.round, [])
    label = " ".join([run.round, run.entrant, *(str(run.settings[name]) for name in varied)])
    outcome = run.reason or f"{scores or 'no test word is known'}; {run.seconds:.1f} processor seconds"
    return f"{label}, {run.words:,} words: {outcome}"
