"""Grading of students' answers files.

Each question is made again and checked against the typed number. No mark is read from a file.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from glovelab.errors import GloveLabError
from glovelab.formats.answers import read_answers
from glovelab.teaching.worksheet import Worksheet, variant_key


@dataclass
class GradedFile:
    """The marks for one answers file. If it could not be graded it has none, and a note says why."""

    file: str
    name: str = ""
    variant: str = ""
    sheet: str = ""
    marks: dict[str, int] = field(default_factory=dict)
    typed: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def grade_files(folder: Path, paths: Iterable[Path], expected: Worksheet | None = None) -> list[GradedFile]:
    """Grade each file, and return the results under their paths relative to `folder`.

    With `expected`, answers to any other sheet get no marks. Without it, they are graded, and get a note
    unless most of the files answer the same sheet.
    """
    graded = []
    for path in paths:
        graded.append(each := GradedFile(path.relative_to(folder).as_posix()))
        try:
            _grade_file(each, path, expected)
        except GloveLabError as error:
            each.notes.append(f"Not marked. {error}")
    _note_anomalies([each for each in graded if each.marks])
    return graded


def _grade_file(graded: GradedFile, path: Path, expected: Worksheet | None) -> None:
    """Fill in `graded` from the file at `path`, or raise GloveLabError if it cannot be graded."""
    submission = read_answers(path)
    graded.name, graded.variant = submission.name, submission.variant
    sheet = Worksheet(submission.code, list(submission.answers), submission.settings)
    graded.sheet = sheet.identity
    if expected and sheet.identity != expected.identity:
        raise GloveLabError("These answers are for another sheet: its seed, settings or questions differ.")
    if submission.text_digest != sheet.text_digest:
        raise GloveLabError("The corpus here is not the text that the questions were drawn from.")
    for name, question in sheet.questions(submission.variant).items():
        typed = graded.typed[name] = (submission.answers[name] or "").strip()
        try:
            graded.marks[name] = int(bool(typed) and question.check(typed).right)
        except GloveLabError:
            graded.marks[name] = 0
            graded.notes.append(f"The answer to {name} is not a number.")


def _note_anomalies(graded: list[GradedFile]) -> None:
    """Add a note to each file that is not for the majority's sheet, or that shares its variant.

    A file states its own sheet and variant, so a student could have changed either.
    """
    sheet_counts = Counter(each.sheet for each in graded)
    variant_counts = Counter((each.sheet, variant_key(each.variant)) for each in graded)
    for each in graded:
        if 2 * sheet_counts[each.sheet] <= len(graded):
            each.notes.append("This is not the sheet that most of the files answer.")
        if variant_counts[each.sheet, variant_key(each.variant)] > 1:
            each.notes.append("Another file has the same variant.")


def marks_table(graded: list[GradedFile]) -> list[list[str | int | None]]:
    """Return the table of marks: the headings, then a row for each file.

    A file that was not graded has an empty score, and not a zero.
    """
    names = list(dict.fromkeys(name for each in graded for name in each.marks))
    answer_headings = [f"{name} answer" for name in names]
    table: list[list[str | int | None]] = [
        ["name", "variant", "score", "out of", "note", *names, *answer_headings, "file", "sheet"]
    ]
    for each in graded:
        totals = [sum(each.marks.values()), len(each.marks)] if each.marks else [None, None]
        details = [*map(each.marks.get, names), *map(each.typed.get, names)]
        table.append(
            [each.name, each.variant, *totals, " ".join(each.notes), *details, each.file, each.sheet]
        )
    return table
