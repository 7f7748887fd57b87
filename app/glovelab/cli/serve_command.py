"""`glovelab serve`: serves the essay to one reader or a class."""

from pathlib import Path
from typing import Annotated

import typer

from glovelab.errors import GloveLabError

app = typer.Typer()


@app.command()
def serve(
    host: Annotated[
        str, typer.Option(help="The address to listen on; 0.0.0.0 lets others in.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    workers: Annotated[int, typer.Option(min=1, max=64, help="Processes; one a core suits a class.")] = 1,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open a browser.")] = False,
    data_dir: Annotated[
        Path | None, typer.Option(file_okay=False, help="The folder for uploads, jobs and their results.")
    ] = None,
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Answer to this name too, besides localhost and IP addresses."),
    ] = None,
    prefix: Annotated[
        str | None, typer.Option(metavar="PATH", help="Serve under a path, such as /glove.")
    ] = None,
    read_only: Annotated[bool, typer.Option("--read-only", help="Turn off uploads and jobs.")] = False,
    limit: Annotated[
        list[str] | None, typer.Option(metavar="NAME=VALUE", help="Set a limit, such as upload_mb=50.")
    ] = None,
) -> None:
    """Serve the essay and open it in a browser."""
    from glovelab.config import from_environment
    from glovelab.web import serving

    flags = {
        "data_dir": data_dir and data_dir.expanduser().resolve(),
        "read_only": read_only or None,
        "allow_hosts": ",".join(allow_host or []) or None,
        "prefix": prefix or None,
    }
    config = from_environment(**flags | dict(map(_parse_limit, limit or [])))
    serving.serve(config, host, port, workers=workers, browser=not no_browser)


def _parse_limit(assignment: str) -> tuple[str, str]:
    """Return the name and the value in a `--limit NAME=VALUE`."""
    from glovelab.config import Limits

    name, _, value = assignment.partition("=")
    name = name.strip().lower().replace("-", "_")
    if name not in Limits.model_fields or not value.strip():
        names = ", ".join(Limits.model_fields)
        raise GloveLabError(f"--limit {assignment}: write NAME=VALUE, where NAME is one of {names}.")
    return name, value.strip()
