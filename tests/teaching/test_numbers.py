import pytest
from hypothesis import given
from hypothesis import strategies as st

from glovelab.errors import GloveLabError
from glovelab.teaching.numbers import format_number, parse_number

TYPED_NUMBERS = {
    "1.5": 1.5, " 1,5 ": 1.5, "3/2": 1.5, "3 / 2": 1.5, "1 1/2": 1.5, "1 + 1/2": 1.5, "1½": 1.5, "½": 0.5,
    "-1 1/2": -1.5, "−0.69": -0.69, "–0,69": -0.69, "- .69": -0.69, "+2": 2, "12%": 0.12, "12,5 %": 0.125,
    "= 1.5": 1.5, "≈1.5": 1.5, "1.5.": 1.5, "1e-3": 0.001, "1E−3": 0.001, "5.2 × 10⁻⁷": 5.2e-7,
    "5,2x10^-7": 5.2e-7, "0,125": 0.125, "1.369": 1.369, "1 369": 1369, "1\u202f369": 1369, "1'369": 1369,
    "1,369.5": 1369.5, "1.369,5": 1369.5, "1,234,567": 1234567, "１．５": 1.5, "١٫٥": 1.5,
}  # fmt: skip


@pytest.mark.parametrize(("typed", "value"), TYPED_NUMBERS.items())
def test_numbers_are_read_as_people_type_them(typed, value):
    assert parse_number(typed) == [pytest.approx(value)]


def test_an_ambiguous_separator_gives_both_values():
    assert parse_number("1,369") == parse_number("1.369", integer=True) == [1369, 1.369]


@pytest.mark.parametrize(
    "typed", ["", "nan", "inf", "1e999", "1/0", "1 2", "1 or 2", "1.2.3", "--1", "2²", "abs(-1)", "9" * 5000]
)
def test_anything_else_is_refused_with_examples(typed):
    with pytest.raises(GloveLabError, match="3/2"):
        parse_number(typed)


@given(st.floats(-1e15, 1e15, allow_subnormal=False))
def test_a_number_that_we_print_can_be_typed_back(value):
    assert pytest.approx(value, rel=1e-3) in parse_number(format_number(value))
