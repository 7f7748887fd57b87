"""The `glovelab` command. Each command module here has a typer `app`, and their commands are merged.

Every module is imported at each start, so each imports numpy and the like inside its commands.
"""

import gc
import io
import os
import pkgutil
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

from glovelab.cli.reporting import escape_controls
from glovelab.errors import GloveLabError

_INTERRUPTED_STATUS = 130


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"glovelab {version('glovelab')}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Train, question and explain GloVe word vectors. With no command, serve the essay."""


def build_app() -> typer.Typer:
    """Return one typer app with the commands of every module in this package."""
    app = typer.Typer(add_completion=False, context_settings={"help_option_names": ["-h", "--help"]})
    app.callback()(_root)
    for module in pkgutil.iter_modules(__path__, f"{__name__}."):
        if commands := getattr(import_module(module.name), "app", None):
            app.add_typer(commands)
    return app


def run(arguments: Sequence[str]) -> int:
    """Run a command line and return its exit status. An error that a user can cause prints one line."""
    argv = list(arguments)
    if not argv or (argv[0].startswith("-") and argv[0] not in ("-h", "--help", "--version")):
        argv.insert(0, "serve")
    try:
        command = typer.main.get_command(build_app())
        with command.make_context("glovelab", argv) as context:
            command.invoke(context)
        sys.stdout.flush()
    except typer.Exit as stop:
        return stop.exit_code
    except typer.TyperException as error:
        return _fail(error.format_message(), error.exit_code)
    except (KeyboardInterrupt, typer.Abort) as stop:
        return _fail(" ".join(["Stopped.", *getattr(stop, "__notes__", [])]), _INTERRUPTED_STATUS)
    except GloveLabError as error:
        return _fail(str(error))
    except MemoryError:
        return _fail("There is not enough memory for this.")
    except BrokenPipeError:  # the program reading the output, such as `head`, has closed the pipe
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        return _fail(f"{where}{error.strerror or error}.")
    return 0


def _fail(message: str, status: int = 1) -> int:
    """Print `message` as one line on standard error, and return `status`."""
    typer.echo(f"glovelab: {escape_controls(' '.join(message.split()))}", err=True)
    return status


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe on Windows cannot encode every character
        sys.stdout.reconfigure(errors="backslashreplace")
    status = run(sys.argv[1:])
    gc.freeze()  # Otherwise Python takes a fifth of a second to collect numba's objects as it exits.
    sys.exit(status)
