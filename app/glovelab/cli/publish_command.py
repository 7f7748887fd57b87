"""`glovelab publish`: writes the site as a folder of static files."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from glovelab.cli.reporting import Encoding, escape_controls

app = typer.Typer()


@app.command()
def publish(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder to write the site to.")],
    corpus: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="PATH",
            help="A file or folder of your own small text. Give it again for each further topic.",
        ),
    ] = None,
    encoding: Encoding = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace an earlier site in DIR.")] = False,
) -> None:
    """Write the essay as static files whose sliders still compute, for GitHub Pages or any file host."""
    from glovelab.cli.progress_bar import show_progress
    from glovelab.config import MB
    from glovelab.publishing.site_files import render_site
    from glovelab.publishing.site_folder import require_room, write_site
    from glovelab.publishing.site_text import read_texts

    require_room(folder, overwrite=overwrite)
    with show_progress(quiet=False) as listener:
        files = render_site(read_texts(corpus or [], encoding, folder, listener.notice), listener)
    write_site(folder, files)
    pages, size = sum(name.endswith(".html") for name in files), sum(map(len, files.values()))
    for line in (
        f"Wrote {pages} pages to {folder}: {len(files)} files, {size / MB:.1f} MB.",
        f"To look at them, run `python -m http.server -b 127.0.0.1 -d {shlex.quote(str(folder))}` "
        "and open http://127.0.0.1:8000/.",
    ):
        typer.echo(escape_controls(line))
