import numpy as np
import pytest

from nnstudio.data.sheet import Column, ColumnKind
from nnstudio.ui.data.profile import Profile


@pytest.mark.parametrize(
    ("last", "extent"),
    [
        ("2024-03-01T09:30", "1 Mar 2024"),
        ("2024-03-28", "1 to 28 Mar 2024"),
        ("2024-11-02", "Mar to Nov 2024"),
        ("2026-01-01", "2024 to 2026"),
    ],
)
def test_dates_span_the_unit_that_tells_them_apart(last, extent):
    dates = np.array(["2024-03-01", last], "datetime64[s]")
    assert Profile.of(Column("day", ColumnKind.DATE, dates)).extent == extent
