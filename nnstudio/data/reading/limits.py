"""How large a table may be."""

from nnstudio.data.problems import ReadingError

BYTES = 1_000_000_000  # on disk, and again unpacked
CELLS = 100_000_000
ROWS = 5_000_000
COLUMNS = 10_000
LINE_LENGTH = 1_000_000
PACKING_RATIO = 200  # tables of numbers pack 3 to 30 times; endless repetition, 1,000 times
WORKBOOK_BYTES = 200_000_000  # on disk, and again unpacked
WORKBOOK_CELLS = 5_000_000


def check(amount: int, limit: int, unit: str) -> None:
    if amount > limit:
        raise ReadingError(f"The table is too large: the limit is {limit:,} {unit}.")
