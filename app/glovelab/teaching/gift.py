"""A worksheet in GIFT, the text format that Moodle imports.

Each question is a category that holds its variants, so a quiz can draw one from each at random.
"""

import html
import re
from collections.abc import Iterator

import numpy as np

from glovelab.teaching.questions import AnswerRange, ByHand
from glovelab.teaching.worksheet import Worksheet

# Moodle parses numbers by its own rules, so each question says which format is safe.
_ANSWER_INSTRUCTION = "<p>Give a decimal number, to three significant figures unless it is whole.</p>"


def escape_gift(text: str) -> str:
    """Escape GIFT's special characters (~ = # { } : and the backslash), and put the text on one line.

    A blank line would end the question.
    """
    return re.sub(r"[~=#{}:\\]", r"\\\g<0>", " ".join(text.split()))


def to_gift(sheet: Worksheet, students: list[str]) -> str:
    """Return the worksheet as GIFT text, with a variant of each question for each student."""
    return "\n\n".join(_entries(sheet, students)) + "\n"


def _entries(sheet: Worksheet, students: list[str]) -> Iterator[str]:
    """Yield each exercise's category line, followed by its variants."""
    variants = [sheet.questions(student) for student in students]
    for exercise in sheet.exercises:
        yield f"$CATEGORY: GloveLab {sheet.code}/{exercise.title}"
        for number, questions in enumerate(variants, 1):
            question = questions[exercise.name]
            yield "\n".join(
                [
                    f"::{escape_gift(exercise.title)} {number}::[html]"
                    f"{escape_gift(_question_html(question))}{{#",
                    *map(_answer_line, question.answer_ranges),
                    f"####{_feedback(question.working)}",
                    "}",
                ]
            )


def _question_html(question: ByHand) -> str:
    def tag(name: str, text: str) -> str:
        return f"<{name}>{html.escape(text, quote=False)}</{name}>"

    rows = "".join(
        f"<tr>{''.join(tag('td' if number else 'th', cell) for cell in row)}</tr>"
        for number, row in enumerate(question.rows)
    )
    lines = "".join(tag("li", line) for line in question.lines)
    table = f'<table class="table">{rows}</table>'
    return (
        tag("p", question.prompt) + (lines and f"<ol>{lines}</ol>") + (rows and table) + _ANSWER_INSTRUCTION
    )


def _answer_line(answer_range: AnswerRange) -> str:
    """Return a range as a GIFT numerical answer: full marks if it is right, or else none and feedback."""
    value, margin = (np.format_float_positional(float(f"{x:z.10g}"), trim="-") for x in answer_range[:2])
    return (
        f"=%100%{value}:{margin}"
        if answer_range.right
        else f"=%0%{value}:{margin}#{_feedback(answer_range.message)}"
    )


def _feedback(text: str) -> str:
    return escape_gift(html.escape(text, quote=False))
