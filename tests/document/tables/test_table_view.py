import numpy as np
import pytest

from nnstudio.data.cell_texts import cell_text, decimals_for
from nnstudio.data.sheet import Column, ColumnKind


@pytest.mark.parametrize(
    ("values", "texts"),
    [
        ([1, 0.91666], ["1.000", "0.917"]),
        ([404975.726, 308982.44], ["404975.73", "308982.44"]),
        ([4.7, -5, np.nan], ["4.7", "−5.0", ""]),
        ([3, 2024], ["3", "2024"]),
        ([0.5, -1e-16], ["0.500", "0.000"]),
        ([1.234e-5, 2e-5], ["0.0000123", "0.0000200"]),
        ([1e300, np.inf], ["1e300", "overflow"]),
        ([np.nan], [""]),
    ],
)
def test_a_column_has_one_number_of_decimals(values, texts):
    column = Column("x", ColumnKind.NUMBER, np.array(values, float))
    decimals = decimals_for(column, 3)
    assert [cell_text(column, row, decimals) for row in range(len(values))] == texts
