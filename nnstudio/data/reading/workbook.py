"""One sheet of an Excel or OpenDocument workbook."""

import re
import zipfile
import zlib
from itertools import islice
from pathlib import Path
from typing import IO
from xml.parsers import expat

from msgspec.structs import replace

from nnstudio.data.reading import layout, limits
from nnstudio.data.reading.builder import Builder
from nnstudio.data.reading.layout import Row
from nnstudio.data.reading.problems import ReadingError, quoted
from nnstudio.data.sheet import ReadOptions, Report, Sheet

SUFFIXES = (".xlsx", ".xlsm", ".ods")
_BLOCK_CELLS = 10_000
_REFERENCE = re.compile(r"([A-Z]{1,7})([0-9]{1,10})")


def read(path: Path, options: ReadOptions, report: Report) -> Sheet:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        _check_size(path, report)
        with CalamineWorkbook.from_path(path) as book:
            pages = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
            names = tuple(page.name for page in pages)
            if options.sheet is not None and options.sheet not in names:
                raise ReadingError(
                    f"There is no sheet {quoted(options.sheet)}. "
                    f"The sheets are {', '.join(map(quoted, names))}."
                )
            visible = [page.name for page in pages if page.visible == SheetVisibleEnum.Visible]
            wanted = [options.sheet] if options.sheet else visible
            sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in wanted)
            page = next((each for each in sheets if each.start), None)
    except (CalamineError, zipfile.BadZipFile, zlib.error, expat.ExpatError, RuntimeError):
        raise ReadingError(f"{path.name} is not a workbook, or is damaged or locked.") from None
    if page is None:
        raise ReadingError("The table is empty.")
    options = replace(options, sheet=page.name)
    numbered = enumerate(page.iter_rows(), 1)
    mark = options.decimal or "."
    every = (Row(line, [_text(value, mark) for value in values]) for line, values in numbered)
    rows = (row for row in every if row.filled)
    step = max(layout.TOP_ROWS, _BLOCK_CELLS // page.width)
    block = list(islice(rows, step + layout.FOOT_ROWS))
    builder = None
    while block:
        following = list(islice(rows, step))
        if len(following) < step:  # the last block must hold all the footnotes
            block, following = block + following, []
        share = min(1.0, block[-1].line / (page.total_height + 1))
        report(share)
        if builder:
            builder.add_rows(block, not following)
        else:
            builder = Builder(block, options, ".", lambda: None, not following)
        block = following
    if builder is None:
        raise ReadingError("The table is empty.")
    sheet = builder.finish()
    return Sheet(sheet.columns, sheet.options, names, sheet.notes)


def _text(value: object, mark: str) -> str:
    if not isinstance(value, float):
        return str(value)
    text = repr(value).removesuffix(".0")
    # A fourth decimal keeps a stored 1.234 from ever being taken for thousands.
    return (text + "0" if text[-4:-3] == "." and "e" not in text else text).replace(".", mark)


def _check_size(path: Path, report: Report) -> None:
    """Calamine fills a sheet's whole rectangle, so one far cell could exhaust the memory."""
    limits.check(path.stat().st_size, limits.WORKBOOK_BYTES, "bytes in a workbook")
    with zipfile.ZipFile(path) as archive:
        size = sum(member.file_size for member in archive.infolist())
        limits.check(size, limits.WORKBOOK_BYTES, "bytes in an unpacked workbook")
        for name in archive.namelist():
            if name.lower().endswith(".xml"):
                with archive.open(name) as member:
                    _Extent().measure(member, report)


class _Extent:
    """Follows the last filled row and column through a sheet's XML, in either format."""

    def __init__(self) -> None:
        self._row = self._column = self._height = self._width = 0

    def measure(self, member: IO[bytes], report: Report) -> None:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._enter
        while piece := member.read(1 << 16):
            parser.Parse(piece)
            report(0.0)

    def _enter(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        if tag == "table":
            self._row = self._height = self._width = 0
        elif tag in ("row", "table-row"):
            repeats = _count(attributes.get("table:number-rows-repeated"))
            self._row = _count(attributes["r"]) if "r" in attributes else self._row + repeats
            self._column = 0
        elif tag in ("c", "table-cell", "covered-table-cell"):
            self._column += _count(attributes.get("table:number-columns-repeated"))
            if place := _REFERENCE.fullmatch(attributes.get("r", "").upper()):
                self._row, self._column = int(place[2]), 0
                for letter in place[1]:
                    self._column = 26 * self._column + ord(letter) - ord("A") + 1
        if tag in ("v", "is", "p") or "office:value-type" in attributes:
            self._height, self._width = max(self._height, self._row), max(self._width, self._column)
            limits.check(self._height * self._width, limits.WORKBOOK_CELLS, "cells in a sheet")


def _count(text: str | None) -> int:
    return int(text[:12]) if text and text.isdecimal() else 1
