"""One workbook, saved by LibreOffice Calc as xlsx, as ods, and as a CSV file for each sheet.

It has a merged title, empty rows and columns, dates, percentages, truth values and formulas.
"""

from pathlib import Path

import numpy as np
import pytest

from nnstudio.data.reading import read_table
from nnstudio.data.sheet import ReadOptions

FOLDER = Path(__file__).parents[1] / "fixtures" / "calc"


@pytest.mark.parametrize("book", ["book.xlsx", "book.ods"])
@pytest.mark.parametrize("name", ["Harvest", "Prices"])
def test_a_sheet_reads_like_its_csv_file(book, name):
    sheet = read_table(FOLDER / book, ReadOptions(sheet=name))
    text = read_table(FOLDER / f"{name}.csv")
    assert sheet.notes == text.notes
    for read, expected in zip(sheet.columns, text.columns, strict=True):
        assert (read.name, read.kind) == (expected.name, expected.kind)
        np.testing.assert_array_equal(read.values, expected.values)


@pytest.mark.parametrize("book", ["book.xlsx", "book.ods"])
def test_a_percentage_is_the_number_shown(book):
    columns = {each.name: each.values.tolist() for each in read_table(FOLDER / book).columns}
    assert columns["share"] == [7, 14, 21, 28, 35, 42, 49]
