"""`glovelab neighbours` and `glovelab analogy`."""

from typing import TYPE_CHECKING, Annotated

import typer

from glovelab.cli.reporting import (
    AsJson,
    Commonest,
    Encoding,
    VectorFile,
    WordColumn,
    load_vectors,
    print_json,
    print_table,
)

if TYPE_CHECKING:
    from glovelab.glove.vectors import Neighbour

app = typer.Typer()

Count = Annotated[int, typer.Option("--count", "-n", min=1, help="How many words to list.")]


@app.command()
def neighbours(
    file: VectorFile,
    typed: Annotated[
        list[str], typer.Argument(metavar="WORD", help="The word to look around, or a phrase: new york.")
    ],
    count: Count = 10,
    commonest: Commonest = None,
    encoding: Encoding = None,
    columns: WordColumn = None,
    as_json: AsJson = False,
) -> None:
    """List the words nearest to WORD, by cosine."""
    vectors = load_vectors(file, commonest=commonest, encoding=encoding, columns=columns)
    word = vectors.words[vectors.find(" ".join(typed))]
    _print_neighbours({"word": word}, "neighbours", vectors.neighbours(word, count), as_json)


@app.command()
def analogy(
    file: VectorFile,
    a: Annotated[str, typer.Argument(metavar="A", help="For example, man.")],
    b: Annotated[str, typer.Argument(metavar="B", help="For example, king.")],
    c: Annotated[str, typer.Argument(metavar="C", help="For example, woman.")],
    count: Count = 10,
    exclude: Annotated[bool, typer.Option(help="Leave A, B and C out of the answers.")] = True,
    commonest: Commonest = None,
    encoding: Encoding = None,
    columns: WordColumn = None,
    as_json: AsJson = False,
) -> None:
    """A is to B as C is to what? List the words nearest to B - A + C. Put a phrase in quotes."""
    vectors = load_vectors(file, commonest=commonest, encoding=encoding, columns=columns)
    a, b, c = (vectors.words[vectors.find(word)] for word in (a, b, c))
    _print_neighbours({"a": a, "b": b, "c": c}, "answers", vectors.analogy(a, b, c, count, exclude), as_json)


def _print_neighbours(question: dict[str, str], field: str, found: "list[Neighbour]", as_json: bool) -> None:
    """Print words with their cosines: as a table, or as JSON under `field` beside the question."""
    if as_json:
        print_json({**question, field: [each._asdict() for each in found]})
    else:
        print_table((word, f"{cosine:.4f}") for word, cosine in found)
