"""Setting rows aside to test on."""

from dataclasses import dataclass

import numpy as np

from nnstudio.data.chance import chance
from nnstudio.data.table import Table
from nnstudio.network.arrays import Indices, Mask

FEWEST_ROWS_TO_SPLIT = 20  # a truth table needs every row to mean what it does


@dataclass(frozen=True, eq=False)
class Split:
    train: Indices
    test: Indices

    @classmethod
    def of(cls, is_test: Mask) -> "Split":
        """If that would leave nothing to train on, no row is set aside."""
        if is_test.all():
            is_test = ~is_test
        return cls(np.flatnonzero(~is_test), np.flatnonzero(is_test))


def can_split(table: Table) -> bool:
    return len(table) >= FEWEST_ROWS_TO_SPLIT and not table.is_complete


def split(table: Table, test_fraction: float, seed: int) -> Split:
    """Each class gives up the same share of its rows, and keeps at least one to train on."""
    is_test = np.zeros(len(table), bool)
    if can_split(table):
        order = chance(seed).permutation(len(table))
        groups = [order]
        if name := table.class_column:
            places = table.places(name)[order]
            by_class = order[places.argsort(kind="stable")]
            groups = np.split(by_class, np.bincount(places).cumsum()[:-1])
        for rows in groups:
            is_test[rows[: min(round(len(rows) * test_fraction), len(rows) - 1)]] = True
    return Split.of(is_test)
