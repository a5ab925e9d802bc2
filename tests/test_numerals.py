import math

import pytest
from hypothesis import given

from nnstudio import numerals
from nnstudio.errors import StudioError
from tests.support.networks import ANY_FINITE, quick


@pytest.mark.parametrize(
    ("value", "decimals", "text"),
    [
        (3.0, 2, "3"),
        (100.0, 0, "100"),
        (-0.25, 2, "−0.25"),
        (-0.0, 2, "0"),
        (2 / 3, 3, "0.667"),
        (-0.001, 2, "−0.001"),
        (4e-7, 2, "4e−7"),
        (1.234e9, 2, "1.23e9"),
        (math.inf, 2, "overflow"),
    ],
)
def test_numbers_read_as_a_teacher_writes_them(value, decimals, text):
    assert numerals.format_number(value, decimals) == text


@quick
@given(ANY_FINITE)
def test_exact_text_reads_back(value):
    assert numerals.parse_number(numerals.format_exact(value)) == value


def test_rounding_shows_but_floating_point_noise_does_not():
    assert numerals.is_shown_exactly(0.1 + 0.2)
    assert not numerals.is_shown_exactly(1 / 3)


@pytest.mark.parametrize(
    ("text", "value"), [("0,5", 0.5), (" −2 ", -2), ("1/4", 0.25), ("1E-3", 0.001), (".5", 0.5)]
)
def test_typed_numbers(text, value):
    assert numerals.parse_number(text) == value


@pytest.mark.parametrize("text", ["", "abc", "nan", "inf", "1/0", "1e999", "1/2/3", "1.2.3"])
def test_what_is_not_a_finite_number_is_refused(text):
    with pytest.raises(StudioError):
        numerals.parse_number(text)


def test_counts():
    assert numerals.parse_whole_number("4,096") == 4096
    assert numerals.count_of(1024, "weight") == "1,024 weights"
    with pytest.raises(StudioError, match="whole number"):
        numerals.parse_whole_number("2.5")


def test_a_leading_zero_makes_the_comma_a_decimal_mark():
    with pytest.raises(StudioError, match="whole number"):
        numerals.parse_whole_number("0,500")


def test_a_very_long_mistake_is_refused():
    """A pattern that backtracks would take hours."""
    with pytest.raises(StudioError, match="not a number"):
        numerals.parse_number("1" * 1_000_000 + "x")


def test_a_listed_name_with_a_comma_is_quoted_once():
    names = ["North", "Old, Town", "“a, b” in x", "id (unique, sorted)"]
    assert numerals.listed(names) == "North, “Old, Town”, “a, b” in x, id (unique, sorted)"
