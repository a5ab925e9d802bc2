import numpy as np
import pytest

from nnstudio.errors import StudioError
from nnstudio.network.matrix_text import read_matrix, write_matrix

WIDE = np.arange(-30, 30).reshape(2, 30) / 4


@pytest.mark.parametrize(
    "text",
    [str(WIDE), repr(WIDE), repr(WIDE.astype("f4")), str(WIDE.tolist()), write_matrix(WIDE)],
)
def test_printouts_read_back(text):
    assert np.array_equal(read_matrix(text), WIDE)


def test_a_spreadsheet_has_decimal_commas_and_blanks():
    np.testing.assert_equal(read_matrix("0,5\t\r\n−2\t1/4\r\n"), [[0.5, np.nan], [-2, 0.25]])


@pytest.mark.parametrize("values", [[[1 / 3, np.nan], [1e-300, 1e22]], [[1.0], [np.nan]]])
def test_copied_values_are_exact(values):
    np.testing.assert_equal(read_matrix(write_matrix(np.array(values))), values)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (str(np.zeros((99, 99))), "leaves out"),
        ("1\t2\n3", "Row 2 has 1 value"),
        ("1\tnan", "column 2"),
        ("[[1 2]\n [3 4", "not a whole printout"),
        (str(np.zeros((2, 2, 2))), "not a whole printout"),
        ("[]", "no numbers"),
        ("", "no numbers"),
    ],
)
def test_bad_text_is_refused_with_the_reason(text, reason):
    with pytest.raises(StudioError, match=reason):
        read_matrix(text)


@pytest.mark.parametrize(("start", "space", "end"), [("[1], a=", " ", "["), ("1", "\xa0", "x")])
def test_a_very_long_gap_is_refused(start, space, end):
    """A pattern that backtracks would take hours."""
    with pytest.raises(StudioError):
        read_matrix(start + space * 1_000_000 + end)


@pytest.mark.parametrize(
    "text",
    [
        "0.5,-1,3\n1200.5,,2",
        '"0.5","-1","3"\n"1200.5","","2"\n',
        '"0,5",-1,3\n"1200,5",,2',
        "0.5\t-1\t3\n  \n1200.5\t\t2\n\n\n",
        '"0,5";"-1";"3"\r\n1200,5;;2\r\n\r\n',
    ],
)
def test_commas_quotes_and_empty_lines(text):
    np.testing.assert_equal(read_matrix(text), [[0.5, -1, 3], [1200.5, np.nan, 2]])


def test_one_comma_to_a_line_is_a_decimal_mark_unless_points_show_otherwise():
    assert read_matrix("1,5\n2,25").tolist() == [[1.5], [2.25]]
    assert read_matrix("1,5\n2,2.5").tolist() == [[1, 5], [2, 2.5]]


@pytest.mark.parametrize("text", ["0.5\t1,200", "1,200.5", "1.200,5", "1,200\n0.5", "1,234,567"])
def test_thousands_are_neither_split_nor_taken_for_decimals(text):
    with pytest.raises(StudioError, match="Row 1, column"):
        read_matrix(text)
