"""Numbers as students type them, and as questions print them."""

import math
import re
import unicodedata

from glovelab.errors import GloveLabError

LONGEST_ANSWER = 60

_RAISED = re.compile("[⁻⁺]?[⁰¹²³⁴-⁹]+")
_VULGAR = re.compile("[¼-¾⅐-⅞]")
_MARKS = str.maketrans("−–—‐⁄÷٫’", "----//.'")
_POWER = re.compile(r"(.+?) ?(?:e|[x×*·] ?10 ?(?:\^|\*\*))\(?([-+]?\d{1,3})\)?")
_FRACTION = re.compile(r"(?:(\d+)(?: ?\+ ?| ))?([\d.,]+) ?/ ?([\d.,]+)")
_DECIMAL = re.compile(r"\d+[.,]?\d*|[.,]\d+")
_GROUPED = re.compile(r"([1-9]\d{0,2}([ ,.'])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?")


def parse_number(typed: str, *, whole: bool = False) -> list[float]:
    """What a typed answer may mean: one number, or two if its comma may mark thousands or decimals.

    A lone full stop marks thousands only where a `whole` number is wanted.

    >>> [readings(typed) for typed in ("1,5", "3/2", "−0.69", "12%", "1,369")]
    [[1.5], [1.5], [-0.69], [0.12], [1369.0, 1.369]]
    """
    text = _VULGAR.sub(r" \g<0>", _RAISED.sub(r"^\g<0>", typed))
    text = " ".join(unicodedata.normalize("NFKC", text).translate(_MARKS).lower().split())
    text = text.lstrip("=≈~ ").removesuffix(".")
    sign, scale = -1 if text.startswith("-") else 1, 100 if text.endswith("%") else 1
    text = re.sub(r"^[-+] ?| ?%$", "", text)
    power = 1.0
    if parts := _POWER.fullmatch(text):
        text, power = parts[1], float(f"1e{parts[2]}")
    found = [sign * value * power / scale for value in _unsigned(text, whole)]
    if not found or len(typed) > LONGEST_ANSWER or not all(map(math.isfinite, found)):
        raise GloveLabError(
            f"“{typed.strip()[:LONGEST_ANSWER]}” is not one number. Write it like 1.5, 1,5, 3/2 or −0.69."
        )
    return found


def _unsigned(text: str, whole: bool) -> list[float]:
    if parts := _FRACTION.fullmatch(text):
        above, below = _unsigned(parts[2], False), _unsigned(parts[3], False)
        return [int(parts[1] or 0) + top / bottom for top in above for bottom in below if bottom]
    plain = [float(text.replace(",", "."))] if _DECIMAL.fullmatch(text) else []
    if (parts := _GROUPED.fullmatch(text)) and (whole or not plain or parts[2] != "."):
        return [float(f"{parts[1].replace(parts[2], '')}.{parts[3] or 0}"), *plain]
    return plain


def format_number(value: float, digits: int = 4) -> str:
    """To some significant figures, with a true minus sign. A whole part is never rounded."""
    wide = 10 ** (digits - 1) <= abs(value) < 1e13
    return (f"{value:z,.0f}" if wide else f"{value:z,.{digits}g}").replace("-", "−")


def exactly(value: float) -> str:
    """A number that the student is given, with every figure that the answer depends on."""
    return format_number(value, 12)


def term(value: float) -> str:
    """A number inside a sum or a product: −0.4 gives (−0.4)."""
    return f"({format_number(value)})" if value < 0 else format_number(value)


def vector(values: list[float]) -> str:
    return f"({', '.join(map(format_number, values))})"
