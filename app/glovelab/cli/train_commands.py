"""`glovelab train` and `glovelab count`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from glovelab.cli.reporting import AsJson, Encoding, print_json
from glovelab.cli.setting_flags import given_settings, setting_help, with_setting_flags
from glovelab.glove.hyperparameters import LONG_TEXT_WORDS, SMALL_TEXT_WORDS
from glovelab.setting_spec import format_settings
from glovelab.training.recipe import COUNTING_SETTINGS, LONG_DEFAULTS, SETTING_NAMES, StaySettings

if TYPE_CHECKING:
    from glovelab.training.progress import ProgressListener
    from glovelab.training.request import TrainingRequest
    from glovelab.training.trainer import RunOutput

app = typer.Typer()


SMALL_TEXT_NOTE = f"A text under {SMALL_TEXT_WORDS:,} words takes the essay's defaults instead."

Sources = Annotated[
    list[Path] | None,
    typer.Argument(
        metavar="TEXT",
        help="Files (plain, .gz, .bz2, .xz, .zip or .tar.gz), folders, or - for standard input.",
    ),
]
Column = Annotated[
    str | None,
    typer.Option(
        metavar="NAME", help="Read this column of a CSV, TSV, JSON Lines or xlsx file: its heading or number."
    ),
]
GroupBy = Annotated[
    str | None, typer.Option(metavar="NAME", help="Make a topic of each value in this column.")
]
Out = Annotated[Path, typer.Option("--out", "-o", metavar="DIR", help="The folder to write to.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace earlier results in that folder.")]
Threads = Annotated[int | None, typer.Option(help="They never change the result. (every core)")]
Memory = Annotated[
    str | None,
    typer.Option(metavar="SIZE", help="Such as 4GB. Past it, cells stay on disk. (80% of what is free)"),
]
Quiet = Annotated[bool, typer.Option("--quiet", "-q", help="Print only notices and errors.")]

_START_PANEL = "Starting from earlier vectors"
_STAY, _STAY_WEIGHT = StaySettings.specs().values()
StartFrom = Annotated[
    Path | None,
    typer.Option(
        metavar="VECTORS",
        help="Begin shared words at these vectors, and add the text's new words: a file, a folder from "
        "`train`, `encyclopedia` or `english`. It sets the width, lowers the default rate, and turns "
        "centring and whitening off.",
        rich_help_panel=_START_PANEL,
    ),
]
Stay = Annotated[bool, typer.Option("--stay", help=_STAY.help, rich_help_panel=_START_PANEL)]
StayWeight = Annotated[
    float | None, typer.Option(help=setting_help(_STAY_WEIGHT), rich_help_panel=_START_PANEL)
]
_RUN_OPTIONS = (
    "plain",
    "column",
    "group_by",
    "encoding",
    "threads",
    "memory",
    "overwrite",
    "start_from",
    "stay",
    "stay_weight",
)


@app.command(
    epilog=f"Defaults are in brackets, with --plain's after a slash. {SMALL_TEXT_NOTE} "
    f"With --start-from, it does so only under --plain. A text of {LONG_TEXT_WORDS:,} words or more takes "
    f"{format_settings(LONG_DEFAULTS)}, except with --plain or --start-from."
)
@with_setting_flags(SETTING_NAMES, ["tuned", "plain"])
def train(
    out: Out,
    sources: Sources = None,
    column: Column = None,
    group_by: GroupBy = None,
    also: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FORMAT", help="Write glove-binary, word2vec or word2vec-binary too. Repeatable."
        ),
    ] = None,
    start_from: StartFrom = None,
    stay: Stay = False,
    stay_weight: StayWeight = None,
    plain: Annotated[bool, typer.Option("--plain", help="Do nothing that the paper does not do.")] = False,
    resume: Annotated[bool, typer.Option("--resume", help="Continue the unfinished run in DIR.")] = False,
    overwrite: Overwrite = False,
    threads: Threads = None,
    memory: Memory = None,
    encoding: Encoding = None,
    quiet: Quiet = False,
    as_json: AsJson = False,
    **settings: Any,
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
            stop.add_note("Add --resume to continue from the last epoch.")
        raise
    except OSError as error:
        if can_resume(out):
            error.strerror = f"{error.strerror}. Put that right, then add --resume to continue"
        raise
    _print_output(output, arguments)


@app.command(epilog=f"Defaults are in brackets. {SMALL_TEXT_NOTE}")
@with_setting_flags([*COUNTING_SETTINGS, "seed"], ["plain"])
def count(
    out: Out,
    sources: Sources = None,
    column: Column = None,
    group_by: GroupBy = None,
    overwrite: Overwrite = False,
    threads: Threads = None,
    memory: Memory = None,
    encoding: Encoding = None,
    quiet: Quiet = False,
    as_json: AsJson = False,
    **settings: Any,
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
    from glovelab.training.request import TrainingRequest

    return TrainingRequest(
        sources=arguments["sources"] or (),
        settings=given_settings(arguments["settings"]),
        listener=listener,
        **{name: arguments[name] for name in _RUN_OPTIONS if arguments.get(name) is not None},
    )


def _print_output(output: "RunOutput", arguments: dict[str, Any]) -> None:
    """Print the run's record as JSON or, unless quiet, the files that it wrote."""
    if arguments["as_json"]:
        print_json(output.record)
    elif not arguments["quiet"]:
        typer.echo(f"Wrote {', '.join(output.files)} in {arguments['out']}.")
