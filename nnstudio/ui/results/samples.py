"""How a row of the data is named: by its number in the Data tab, and by its target."""

from collections.abc import Sequence

from nnstudio.data.source import DataSource
from nnstudio.data.table import Table
from nnstudio.network.arrays import Indices
from nnstudio.numerals import format_number

_MOST_TARGETS = 8  # more could not be read on one line


def sheet_rows(data: DataSource) -> Sequence[int] | Indices:
    """Each sample's row in the Data tab, from 0. Rows without a target are no samples."""
    return data.own.kept_rows if data.own else range(len(data.table))


def target_text(table: Table, row: int, decimals: int) -> str:
    columns = (table.label_column,) if table.label_column else table.targets[:_MOST_TARGETS]
    return ", ".join(
        cell if isinstance(cell, str) else format_number(cell, decimals)
        for cell in table.row(row, columns)
    )
