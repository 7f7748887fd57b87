"""Marks for a folder of answers files. Each question is posed again, and only typed numbers are read."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from glovelab.errors import GloveLabError
from glovelab.formats.answers import read_answers
from glovelab.teaching.worksheet import Worksheet, variant_of


@dataclass
class Marked:
    """One file. If it could not be marked it has no marks, and a note says why."""

    file: str
    name: str = ""
    variant: str = ""
    sheet: str = ""
    marks: dict[str, int] = field(default_factory=dict)
    typed: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def mark_files(folder: Path, paths: Iterable[Path], expected: Worksheet | None = None) -> list[Marked]:
    """With `expected`, answers to any other sheet get no marks. Without it, they get a note."""
    marked = []
    for path in paths:
        marked.append(each := Marked(path.relative_to(folder).as_posix()))
        try:
            _mark(each, path, expected)
        except GloveLabError as error:
            each.notes.append(f"Not marked. {error}")
    _compare([each for each in marked if each.marks])
    return marked


def _mark(marked: Marked, path: Path, expected: Worksheet | None) -> None:
    handed = read_answers(path)
    marked.name, marked.variant = handed.name, handed.variant
    sheet = Worksheet(handed.code, list(handed.answers), handed.settings)
    marked.sheet = sheet.identity
    if expected and sheet.identity != expected.identity:
        raise GloveLabError("These answers are for another sheet: its seed, settings or questions differ.")
    if handed.text_digest != sheet.text_digest:
        raise GloveLabError("The corpus here is not the text that the questions were drawn from.")
    for name, question in sheet.questions(handed.variant).items():
        typed = marked.typed[name] = (handed.answers[name] or "").strip()
        try:
            marked.marks[name] = int(bool(typed) and question.check(typed).right)
        except GloveLabError:
            marked.marks[name] = 0
            marked.notes.append(f"The answer to {name} is not a number.")


def _compare(marked: list[Marked]) -> None:
    """A file is the student's own word for which sheet and variant they had, so note what stands out."""
    sheets = Counter(each.sheet for each in marked)
    variants = Counter((each.sheet, variant_of(each.variant)) for each in marked)
    for each in marked:
        if 2 * sheets[each.sheet] <= len(marked):
            each.notes.append("This is not the sheet that most of the files answer.")
        if variants[each.sheet, variant_of(each.variant)] > 1:
            each.notes.append("Another file has the same variant.")


def rows(marked: list[Marked]) -> list[list[str | int | None]]:
    """Headings, and a row a file. A file that was not marked has an empty score, and not a zero."""
    names = list(dict.fromkeys(name for each in marked for name in each.marks))
    answers = [f"{name} answer" for name in names]
    table: list[list[str | int | None]] = [
        ["name", "variant", "score", "out of", "note", *names, *answers, "file", "sheet"]
    ]
    for each in marked:
        totals = [sum(each.marks.values()), len(each.marks)] if each.marks else [None, None]
        details = [*map(each.marks.get, names), *map(each.typed.get, names)]
        table.append(
            [each.name, each.variant, *totals, " ".join(each.notes), *details, each.file, each.sheet]
        )
    return table
