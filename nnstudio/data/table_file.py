"""A sheet that lives in a file, so that a saved network can refer to it and read it later."""

import os
import threading
import zlib
from pathlib import Path

import numpy as np

from nnstudio.data.sheet import ReadOptions, Report, Sheet
from nnstudio.errors import StudioError
from nnstudio.files import Stamp, stamp_of


class TableFile:
    """Every document that refers to the file shares this, so it is read once for all of them."""

    def __init__(self, path: Path, options: ReadOptions, checksum: int | None) -> None:
        self.path = Path(os.path.abspath(path))  # noqa: PTH100  (a link stays a link)
        self.options = options
        self.sheet: Sheet | None = None
        self.failure = ""  # why the last `load` failed
        self._checksum = checksum
        self._stamp: Stamp | None = None
        self._lock = threading.Lock()

    @classmethod
    def holding(cls, sheet: Sheet, path: Path) -> "TableFile":
        """A file that has just been read."""
        file = cls(path, sheet.options, None)
        file.sheet, file._stamp = sheet, stamp_of(file.path)
        return file

    @property
    def checksum(self) -> int | None:
        """Of the cells, not the bytes: other line ends leave a table the same."""
        if self._checksum is None and self.sheet is not None:
            self._checksum = _checksum(self.sheet)
        return self._checksum

    @property
    def is_outdated(self) -> bool:
        """Whether the rows in memory could no longer be read from the file."""
        return self.sheet is not None and (
            self._stamp is None or self._stamp != stamp_of(self.path)
        )

    def load(self, report: Report | None = None) -> None:
        """Safe to call from any thread."""
        with self._lock:
            if self.sheet is None:
                try:
                    self.sheet, self.failure = self._read(report), ""
                except StudioError as error:
                    self.failure = str(error)
                    raise

    def _read(self, report: Report | None) -> Sheet:
        from nnstudio.data.reading import read_table  # it loads pandas

        self._stamp = stamp_of(self.path)
        if self._stamp is None:
            raise StudioError(
                f"The table {self.path} is missing. Put it back, or choose the data again."
            )
        sheet = read_table(self.path, self.options, report or (lambda share: None))
        if self._checksum not in (None, _checksum(sheet)):
            raise StudioError(
                f"The table {self.path} has changed since the network was saved. "
                "To train on it as it is now, choose it as the data again."
            )
        return sheet


def _checksum(sheet: Sheet) -> int:
    total = 0
    for column in sheet.columns:
        total = zlib.crc32(column.name.encode(), total)
        if column.values.dtype == object:
            cells = "\0".join(column.values.tolist()).encode()
        else:
            # A NaN's bits differ between processors.
            numbers = column.values.astype("<f8")
            cells = np.where(np.isnan(numbers), np.inf, numbers).tobytes()
        total = zlib.crc32(cells, total)
    return total
