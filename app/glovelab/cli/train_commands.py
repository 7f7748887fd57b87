"""`glovelab train` and `glovelab count`. A setting left out is None here, and takes its default later."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from glovelab.cli.reporting import AsJson, Encoding, print_json

if TYPE_CHECKING:
    from glovelab.training.progress import ProgressListener
    from glovelab.training.request import TrainingRequest
    from glovelab.training.trainer import RunOutput

app = typer.Typer()


def _option(panel: str, text: str, *names: str, **options: Any) -> Any:
    """Return a typer option with this help text, listed under `panel` in the help."""
    return typer.Option(*names, help=text, rich_help_panel=panel, show_default=False, **options)


_COUNTING, _FITTING, _BEYOND_PAPER = "Counting", "Fitting", "Beyond the paper (0 turns each off)"
_SMALL_TEXT_NOTE = "A text under 10,000 words takes the essay's defaults instead."

Sources = Annotated[
    list[Path] | None,
    typer.Argument(
        metavar="TEXT", help="Files (plain, .gz, .bz2, .xz or .zip), folders, or - for standard input."
    ),
]
Out = Annotated[Path, typer.Option("--out", "-o", metavar="DIR", help="The folder to write to.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace earlier results in that folder.")]
Threads = Annotated[int | None, typer.Option(help="They never change the result. (every core)")]
Memory = Annotated[
    str | None,
    typer.Option(metavar="SIZE", help="Such as 4GB. Past it, cells stay on disk. (80% of what is free)"),
]
Quiet = Annotated[bool, typer.Option("--quiet", "-q", help="Print only notices and errors.")]
Split = Annotated[
    Literal["line", "sentence", "paragraph"] | None, _option(_COUNTING, "What a window may not cross. (line)")
]
Tokens = Annotated[
    Literal["words", "whitespace"] | None,
    _option(_COUNTING, "whitespace is the C program's splitting, for text already tokenised. (words)"),
]
MinCount = Annotated[int | None, _option(_COUNTING, "Drop rarer words. (5)")]
MaxVocab = Annotated[int | None, _option(_COUNTING, "Keep only so many of the commonest words. (all)")]
Reach = Annotated[int | None, _option(_COUNTING, "The window's size, to each side. (5 / 15)")]
Distance = Annotated[
    Literal["harmonic", "uniform"] | None, _option(_COUNTING, "A neighbour adds 1/d, or 1. (harmonic)")
]
Side = Annotated[Literal["both", "left"] | None, _option(_COUNTING, "Where neighbours are sought. (both)")]
Thin = Annotated[
    float | None, _option(_BEYOND_PAPER, "Thin out words with more than this share of the text. (0.0003 / 0)")
]
Seed = Annotated[int | None, typer.Option(help="The same seed gives the same bytes. (0)")]


@app.command(epilog=f"Defaults are in brackets, with --plain's after a slash. {_SMALL_TEXT_NOTE}")
def train(
    out: Out,
    sources: Sources = None,
    also: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FORMAT", help="Write glove-binary, word2vec or word2vec-binary too. Repeatable."
        ),
    ] = None,
    plain: Annotated[bool, typer.Option("--plain", help="Do nothing that the paper does not do.")] = False,
    resume: Annotated[bool, typer.Option("--resume", help="Continue the unfinished run in DIR.")] = False,
    overwrite: Overwrite = False,
    split: Split = None,
    tokens: Tokens = None,
    min_count: MinCount = None,
    max_vocab: MaxVocab = None,
    reach: Reach = None,
    distance: Distance = None,
    side: Side = None,
    cap: Annotated[float | None, _option(_FITTING, "x_max, the count of full weight. (100 / 10)")] = None,
    alpha: Annotated[float | None, _option(_FITTING, "The weighting's exponent. (0.35 / 0.75)")] = None,
    width: Annotated[int | None, _option(_FITTING, "Numbers in a vector. (100)")] = None,
    passes: Annotated[int | None, _option(_FITTING, "Iterations over the table. (8 / 15)")] = None,
    rate: Annotated[float | None, _option(_FITTING, "AdaGrad's learning rate. (0.17 / 0.05)")] = None,
    rule: Annotated[
        Literal["accumulating", "released", "stanford"] | None,
        _option(_FITTING, "Which AdaGrad; stanford is the C program's. (accumulating / stanford)"),
    ] = None,
    order: Annotated[
        Literal["exact", "blocked"] | None,
        _option(_FITTING, "exact is float64 on one thread, as in the essay. (blocked)"),
    ] = None,
    thin: Thin = None,
    empties: Annotated[
        float | None, _option(_BEYOND_PAPER, "Empty cells drawn for each filled one. (4 / 0)")
    ] = None,
    shift: Annotated[
        float | None, _option(_BEYOND_PAPER, "Added to each count before its logarithm. (0.15 / 0)")
    ] = None,
    decay: Annotated[
        float | None, _option(_BEYOND_PAPER, "The pull of vectors towards zero. (0.022 / 0)")
    ] = None,
    centre: Annotated[
        bool | None, _option(_BEYOND_PAPER, "Subtract the mean vector. (on / off)", "--centre/--no-centre")
    ] = None,
    drop_components: Annotated[
        int | None, _option(_BEYOND_PAPER, "Remove so many leading principal components. (0)")
    ] = None,
    whiten: Annotated[
        float | None, _option(_BEYOND_PAPER, "Even out the components; 1 makes all alike. (0.4 / 0)")
    ] = None,
    seed: Seed = None,
    threads: Threads = None,
    memory: Memory = None,
    encoding: Encoding = None,
    quiet: Quiet = False,
    as_json: AsJson = False,
) -> None:
    """Train word vectors on text, or on a folder that `count` or the C program has counted."""
    arguments = dict(locals())
    from glovelab.cli.progress_bar import show_progress
    from glovelab.training import trainer
    from glovelab.training.checkpoints import can_resume

    try:
        with show_progress(quiet=quiet) as listener:
            _, output = trainer.train(
                _training_request(arguments, listener), out, also=also or (), resume=resume
            )
    except KeyboardInterrupt as stop:
        if can_resume(out):
            stop.add_note("Add --resume to continue from the last pass.")
        raise
    except OSError as error:
        if can_resume(out):
            error.strerror = f"{error.strerror}. Put that right, then add --resume to continue"
        raise
    _print_output(output, arguments)


@app.command(epilog=f"Defaults are in brackets. {_SMALL_TEXT_NOTE}")
def count(
    out: Out,
    sources: Sources = None,
    overwrite: Overwrite = False,
    split: Split = None,
    tokens: Tokens = None,
    min_count: MinCount = None,
    max_vocab: MaxVocab = None,
    reach: Annotated[int | None, _option(_COUNTING, "The window's size, to each side. (15)")] = None,
    distance: Distance = None,
    side: Side = None,
    thin: Annotated[
        float | None, _option(_BEYOND_PAPER, "Thin out words with more than this share of the text. (0)")
    ] = None,
    seed: Seed = None,
    threads: Threads = None,
    memory: Memory = None,
    encoding: Encoding = None,
    quiet: Quiet = False,
    as_json: AsJson = False,
) -> None:
    """Count text into vocab.txt and cooccurrence.bin, from which `train` or the C program can train."""
    arguments = dict(locals())
    from glovelab.cli.progress_bar import show_progress
    from glovelab.training import trainer

    with show_progress(quiet=quiet) as listener:
        output = trainer.count(_training_request(arguments, listener), out)
    _print_output(output, arguments)


def _training_request(arguments: dict[str, Any], listener: "ProgressListener") -> "TrainingRequest":
    """Return the training request for a command's arguments, leaving out those that are None."""
    from glovelab.training.recipe import SETTING_NAMES
    from glovelab.training.request import TrainingRequest

    return TrainingRequest(
        sources=arguments["sources"] or (),
        settings={name: arguments[name] for name in SETTING_NAMES if arguments.get(name) is not None},
        listener=listener,
        **{
            name: arguments[name]
            for name in ("plain", "encoding", "threads", "memory", "overwrite")
            if arguments.get(name) is not None
        },
    )


def _print_output(output: "RunOutput", arguments: dict[str, Any]) -> None:
    """Print the run's record as JSON or, unless quiet, the files that it wrote."""
    if arguments["as_json"]:
        print_json(output.record)
    elif not arguments["quiet"]:
        typer.echo(f"Wrote {', '.join(output.files)} in {arguments['out']}.")
