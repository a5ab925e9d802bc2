"""One sheet of an Excel or OpenDocument workbook."""

import re
import zipfile
import zlib
from array import array
from collections import defaultdict
from decimal import Decimal
from itertools import islice, repeat
from pathlib import Path, PurePosixPath
from typing import IO
from xml.parsers import expat

import numpy as np
from msgspec.structs import replace

from nnstudio.data.problems import ReadingError, quoted
from nnstudio.data.reading import layout, limits
from nnstudio.data.reading.builder import Builder
from nnstudio.data.reading.layout import Row
from nnstudio.data.sheet import ReadOptions, Report, Sheet
from nnstudio.network.arrays import Mask

SUFFIXES = (".xlsx", ".xlsm", ".ods")
_BLOCK_CELLS = 10_000
_REFERENCE = re.compile(r"([A-Z]{1,7})([0-9]{1,10})")
_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]')  # in a number format
_PERCENT_FORMATS = ("9", "10")  # that are built in


def read(path: Path, options: ReadOptions, report: Report) -> Sheet:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        survey = _survey(path, report)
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
    percents = survey.percent_cells(page.name, page.total_height + 1, page.total_width + 1)
    percents = percents[:, -page.width :]  # rows come without the empty columns on their left
    every = (
        Row(line, list(map(_text, values, percents[line - 1].tolist(), repeat(mark))))
        for line, values in numbered
    )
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


def _text(value: object, is_percent: bool, mark: str) -> str:
    """As the spreadsheet would write it to a CSV file, but with every digit."""
    if isinstance(value, bool):
        return str(value).upper()
    if is_percent and isinstance(value, int | float):
        return _text(float(Decimal(repr(value)).scaleb(2)), False, mark) + "%"
    if not isinstance(value, float):
        return str(value)
    text = repr(value).removesuffix(".0")
    # A fourth decimal keeps a stored 1.234 from ever being taken for thousands.
    return (text + "0" if text[-4:-3] == "." and "e" not in text else text).replace(".", mark)


def _survey(path: Path, report: Report) -> "_Survey":
    limits.check(path.stat().st_size, limits.WORKBOOK_BYTES, "bytes in a workbook")
    survey = _Survey()
    with zipfile.ZipFile(path) as archive:
        size = sum(member.file_size for member in archive.infolist())
        limits.check(size, limits.WORKBOOK_BYTES, "bytes in an unpacked workbook")
        for name in sorted(archive.namelist(), key=lambda name: not name.endswith("styles.xml")):
            if name.lower().endswith((".xml", "workbook.xml.rels")):
                with archive.open(name) as member:
                    survey.measure(PurePosixPath(name).name, member, report)
    return survey


class _Survey:
    """One pass through a workbook's XML, in either format, for what calamine does not tell.

    Calamine fills a sheet's whole rectangle, so one far cell could exhaust the memory. And it
    gives 0.12 for a cell that shows 12%, which in a CSV file is 12.
    """

    def __init__(self) -> None:
        self._row = self._column = self._height = self._width = 0
        self._rows = self._columns = 1  # how often the present row and cell repeat
        self._sheet = ""  # its name in an ods file, its file's name in an xlsx file
        self._links: dict[str, str] = {}
        self._targets: dict[str, str] = {}
        self._percent_formats = set(_PERCENT_FORMATS)
        self._percent_styles: set[str] = set()
        self._styles = 0
        self._is_percent = False
        self._percents: defaultdict[str, array[int]] = defaultdict(lambda: array("q"))

    def percent_cells(self, sheet: str, height: int, width: int) -> Mask:
        mask = np.zeros((height, width), bool)
        key = self._targets.get(self._links[sheet], "") if sheet in self._links else sheet
        edges = iter(self._percents[key])
        for top, bottom, left, right in zip(edges, edges, edges, edges, strict=True):
            mask[top:bottom, left:right] = True
        return mask

    def measure(self, name: str, member: IO[bytes], report: Report) -> None:
        self._sheet, self._row, self._column, self._height, self._width = name, 0, 0, 0, 0
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._enter
        while piece := member.read(1 << 16):
            parser.Parse(piece)
            report(0.0)

    def _enter(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        if tag == "table":
            self._row = self._height = self._width = 0
            self._sheet = attributes.get("table:name", self._sheet)
        elif tag in ("row", "table-row"):
            self._rows = _count(attributes.get("table:number-rows-repeated"))
            self._row = _count(attributes["r"]) if "r" in attributes else self._row + self._rows
            self._column = 0
        elif tag in ("c", "table-cell", "covered-table-cell"):
            self._columns = _count(attributes.get("table:number-columns-repeated"))
            self._column += self._columns
            self._is_percent = attributes.get("s", "0") in self._percent_styles
            if place := _REFERENCE.fullmatch(attributes.get("r", "").upper()):
                self._row, self._column = int(place[2]), 0
                for letter in place[1]:
                    self._column = 26 * self._column + ord(letter) - ord("A") + 1
        elif tag != "v":
            self._note(tag, attributes)
        if tag in ("v", "is", "p") or "office:value-type" in attributes:
            self._height, self._width = max(self._height, self._row), max(self._width, self._column)
            limits.check(self._height * self._width, limits.WORKBOOK_CELLS, "cells in a sheet")
        if (tag == "v" and self._is_percent) or attributes.get("office:value-type") == "percentage":
            row, column = self._row, self._column
            self._percents[self._sheet].extend(
                (row - self._rows, row, column - self._columns, column)
            )

    def _note(self, tag: str, attributes: dict[str, str]) -> None:
        """Which styles of an xlsx file are percentages, and which file holds each sheet."""
        number_format = attributes.get("numFmtId", "")
        if tag == "numFmt" and not self._styles:  # later ones are for conditional formats
            if "%" in _LITERAL.sub("", attributes.get("formatCode", "")[:255]):
                self._percent_formats.add(number_format)
        elif tag == "cellXfs":  # the styles before it are not the ones that cells count
            self._styles, self._percent_styles = 0, set()
        elif tag == "xf":
            if number_format in self._percent_formats:
                self._percent_styles.add(str(self._styles))
            self._styles += 1
        elif tag == "sheet":
            links = (value for key, value in attributes.items() if key.endswith(":id"))
            self._links[attributes.get("name", "")] = next(links, "")
        elif tag == "Relationship":
            target = PurePosixPath(attributes.get("Target", ""))
            self._targets[attributes.get("Id", "")] = target.name


def _count(text: str | None) -> int:
    return int(text[:12]) if text and text.isdecimal() else 1
