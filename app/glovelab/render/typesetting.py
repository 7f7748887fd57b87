"""Jinja filters that format numbers and words, and an extension that renders equations.

A filter's function name is its name in templates.
"""

import math
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from jinja2.ext import Extension
from latex2mathml.converter import convert
from markupsafe import Markup, escape

from glovelab.glove.corpus import Corpus
from glovelab.pipeline import stages
from glovelab.pipeline.settings import Settings
from glovelab.plotting.word_styles import shortened, topic_class

UNDEFINED = "undefined"
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_EQUATION = re.compile(r"\\\((.+?)\\\)|\\\[(.+?)\\\]", re.S)
_TILDE = re.compile(r"<mover>(?:<mrow>)?(<mi>[^<]*</mi>)(?:</mrow>)?<mo[^>]*>&#x0007E;")
_FUNCTION_NAME = re.compile(r"<mi>(ln|exp|log|cos)</mi>")


def num(value: float | None, digits: int = 3) -> str:
    """Format a number to `digits` significant figures: 0.308, −1,234, 5.2 × 10⁻⁷.

    The whole part is never rounded, except in scientific notation (below 10⁻⁴, and from 10¹²).
    """
    if value is None or not math.isfinite(value):
        return UNDEFINED
    if value and not 1e-4 <= abs(value) < 1e12:
        mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
        return f"{num(float(mantissa), digits)}\u00a0×\u00a010{str(int(exponent)).translate(_SUPERSCRIPTS)}"
    places = max(0, digits - 1 - math.floor(math.log10(abs(value)))) if value else 0
    text = fixed(value, places)
    return text.rstrip("0").rstrip(".") if "." in text else text


def fixed(value: float | None, places: int = 2) -> str:
    """Format a number to `places` decimal places, with a true minus sign."""
    return (
        UNDEFINED if value is None or not math.isfinite(value) else f"{value:z,.{places}f}".replace("-", "−")
    )


def percent(share: float | None, places: int = 1) -> str:
    """Format a fraction as a percentage: 0.308 gives 30.8%."""
    return UNDEFINED if share is None else f"{fixed(100 * share, places)}%"


def plural(number: float, singular: str, plural_form: str = "") -> str:
    """Format a number with its noun: "1 cell", "281 cells"."""
    return f"{num(number)} {singular if number == 1 else plural_form or singular + 's'}"


def listing(items: Iterable[Any], conjunction: str = "and") -> Markup:
    """Escape the items and join them as in a sentence: "a, b and c"."""
    parts = [escape(item) for item in items]
    if len(parts) < 2:
        return Markup("").join(parts)
    return Markup("{} {} {}").format(Markup(", ").join(parts[:-1]), conjunction, parts[-1])


@lru_cache(maxsize=4096, typed=True)  # Markup equals a plain string, but is not escaped
def word(text: str, topic: int | None = None) -> Markup:
    """Mark up a word that the prose quotes, in the colour of `topic` if given, cut to 60 characters.

    A negative `topic` means that the word is shared between topics.
    """
    css_class = f"w {topic_class(topic)}".strip()
    return Markup(f'<bdi class="{css_class}">{escape(shortened(text, 60))}</bdi>')


def corpus_word(text: str, settings: Settings) -> Markup:
    """Mark up a word in the colour of its topic in the corpus that `settings` selects."""
    return _coloured_word(text, stages.corpus(settings))


def corpus_colour(text: str, settings: Settings) -> str:
    """Return the class that gives a word the colour of its topic, for use in a drawing."""
    return topic_class(_topic_of(text, stages.corpus(settings)))


def corpus_document(words: Iterable[str], settings: Settings) -> Markup:
    """Mark up a document of the corpus in its topics' colours, striking out words that min_count drops."""
    corpus, unfiltered = stages.corpus(settings), stages.whole_corpus(settings)
    formatted = (
        f"<del>{escape(text)}</del>"
        if text in unfiltered.index and text not in corpus.index
        else _coloured_word(text, corpus)
        for text in words
    )
    return Markup(" ".join(formatted))


def _coloured_word(text: str, corpus: Corpus) -> Markup:
    return word(text, _topic_of(text, corpus))


def _topic_of(text: str, corpus: Corpus) -> int | None:
    return int(corpus.topic_of[corpus.index[text]]) if corpus.topics and text in corpus.index else None


class Equations(Extension):
    r"""A Jinja extension that turns \( … \) and \[ … \] into MathML once, when a template is compiled."""

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        return _EQUATION.sub(_to_mathml, source)


def _to_mathml(match: re.Match[str]) -> str:
    inline, display = match.groups()
    mathml = convert(inline or display, display="inline" if inline else "block")
    # Browsers put no space after a function's name, and draw an ASCII tilde too high to be an accent.
    mathml = _FUNCTION_NAME.sub(r'<mo lspace="0" rspace="0.17em">\1</mo>', mathml)
    mathml = _TILDE.sub(r'<mover accent="true">\1<mo stretchy="false">&#x2DC;', mathml)
    mathml = mathml.replace("<mo>&#x0002F;</mo>", '<mo lspace="0" rspace="0">/</mo>')
    mathml = mathml.replace(' xmlns="http://www.w3.org/1998/Math/MathML"', "")
    return mathml if inline else f'<div class="equation" tabindex="0">{mathml}</div>'


FILTERS = {
    function.__name__: function
    for function in (
        num,
        fixed,
        percent,
        plural,
        listing,
        word,
        corpus_word,
        corpus_colour,
        corpus_document,
        shortened,
        topic_class,
    )
}
