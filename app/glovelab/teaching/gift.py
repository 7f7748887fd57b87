"""A worksheet in GIFT, the text format that Moodle imports.

Each question is a category that holds its variants, so a quiz can draw one from each at random.
"""

import html
import re
from collections.abc import Iterator

import numpy as np

from glovelab.teaching.questions import AnswerRange, ByHand
from glovelab.teaching.worksheet import Worksheet

# Moodle reads numbers in its own way, so the question says which way is safe.
_HOW = "<p>Give a decimal number, to three significant figures unless it is whole.</p>"


def escaped(text: str) -> str:
    """GIFT gives meanings to ~ = # { } : and the backslash, and ends a question at a blank line."""
    return re.sub(r"[~=#{}:\\]", r"\\\g<0>", " ".join(text.split()))


def gift(sheet: Worksheet, students: list[str]) -> str:
    return "\n\n".join(_entries(sheet, students)) + "\n"


def _entries(sheet: Worksheet, students: list[str]) -> Iterator[str]:
    variants = [sheet.questions(student) for student in students]
    for each in sheet.exercises:
        yield f"$CATEGORY: GloveLab {sheet.code}/{each.title}"
        for number, questions in enumerate(variants, 1):
            question = questions[each.name]
            yield "\n".join(
                [
                    f"::{escaped(each.title)} {number}::[html]{escaped(_markup(question))}{{#",
                    *map(_answer, question.bands),
                    f"####{_feedback(question.working)}",
                    "}",
                ]
            )


def _markup(question: ByHand) -> str:
    def tag(name: str, text: str) -> str:
        return f"<{name}>{html.escape(text, quote=False)}</{name}>"

    rows = "".join(
        f"<tr>{''.join(tag('td' if number else 'th', cell) for cell in row)}</tr>"
        for number, row in enumerate(question.rows)
    )
    lines = "".join(tag("li", line) for line in question.lines)
    table = f'<table class="table">{rows}</table>'
    return tag("p", question.prompt) + (lines and f"<ol>{lines}</ol>") + (rows and table) + _HOW


def _answer(band: AnswerRange) -> str:
    value, margin = (np.format_float_positional(float(f"{x:z.10g}"), trim="-") for x in band[:2])
    return f"=%100%{value}:{margin}" if band.right else f"=%0%{value}:{margin}#{_feedback(band.message)}"


def _feedback(text: str) -> str:
    return escaped(html.escape(text, quote=False))
