"""Points painted into a built-in set, and rows erased from it."""

import math
import zlib
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from nnstudio.data.table import Table
from nnstudio.errors import StudioError
from nnstudio.network.arrays import Indices, Mask

MOST_PAINTED = 10_000
Point = tuple[float, float, str]  # x, y and the class


def check_painting(table: Table, painted: Sequence[Point], erased: Sequence[int]) -> None:
    if len(painted) > MOST_PAINTED:
        raise StudioError(f"No more than {MOST_PAINTED:,} points can be painted.")
    if not all(math.isfinite(x + y) and label for x, y, label in painted):
        raise StudioError("A painted point needs two finite numbers and a class.")
    if erased and not 0 <= min(erased) <= max(erased) < len(table):
        raise StudioError(f"An erased row is not among the {len(table):,} there are.")


def painted_table(table: Table, kept_rows: Indices, painted: Sequence[Point]) -> Table:
    """The kept rows, then the painted points. A class stays when its last point is erased."""
    columns = dict(table.take(kept_rows))
    for name, cells in zip(columns, zip(*painted, strict=True), strict=False):
        columns[name] = np.concatenate([columns[name], cells])
    return replace(table, columns=columns, declared=table.categories)


def is_test_point(painted: Sequence[Point], test_fraction: float, seed: int) -> Mask:
    """It looks random, but depends only on each point's place and the seed."""
    lots = [zlib.crc32(f"{seed} {x:.4f} {y:.4f}".encode()) / 2**32 for x, y, _ in painted]
    return np.array(lots) < test_fraction
