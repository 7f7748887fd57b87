"""`glovelab grade`: marks a folder of students' answers files, and writes one CSV."""

import sys
from pathlib import Path
from typing import Annotated
from urllib.parse import parse_qsl, urlsplit

import typer

from glovelab.cli.reporting import notice
from glovelab.errors import GloveLabError

app = typer.Typer()


@app.command()
def grade(
    folder: Annotated[
        Path,
        typer.Argument(
            metavar="FOLDER", exists=True, file_okay=False, help="The answers files, at any depth."
        ),
    ],
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", dir_okay=False, help="Write the CSV here, and do not print it."),
    ] = None,
    sheet: Annotated[
        str | None, typer.Option(metavar="LINK", help="The worksheet's link. Other sheets get no marks.")
    ] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace FILE if it exists.")] = False,
    data_dir: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The server's data folder, if the corpus was uploaded.")
    ] = None,
) -> None:
    """Mark the answers files that students downloaded from a worksheet."""
    from glovelab.config import from_environment, using_config
    from glovelab.formats.spreadsheet import csv_bytes, write_csv
    from glovelab.jobs.work import WorkContext, using_context
    from glovelab.teaching.grading import grade_files, marks_table
    from glovelab.teaching.worksheet import Worksheet

    if out and out.exists() and not overwrite:
        raise GloveLabError(f"{out} exists already. Name another file, or add --overwrite.")
    with using_config(from_environment(data_dir=data_dir)), using_context(WorkContext()):
        expected = None if sheet is None else Worksheet.from_query(dict(parse_qsl(urlsplit(sheet).query)))
        paths = [path for path in sorted(folder.rglob("*")) if _may_be_submission(path, folder)]
        if not paths:
            raise GloveLabError(
                f"There are no answers files in {folder}. If they came as a zip, unpack it first."
            )
        marked = grade_files(folder, paths, expected)
    if out:
        write_csv(out, marks_table(marked))
    else:
        sys.stdout.buffer.write(csv_bytes(marks_table(marked)))
    marked_count, noted_count = (
        sum(bool(each.marks) for each in marked),
        sum(bool(each.notes) for each in marked),
    )
    notice(
        f"Files marked: {marked_count} of {len(marked)}."
        + (f" With a note to read: {noted_count}." if noted_count else "")
    )
    if not marked_count:
        raise typer.Exit(1)


def _may_be_submission(path: Path, folder: Path) -> bool:
    """Return whether a path may be an answers file, which a student may have renamed to anything.

    Only hidden files and CSV files, such as earlier marks, are ruled out.
    """
    hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
    return path.is_file() and not hidden and path.suffix.lower() != ".csv"
