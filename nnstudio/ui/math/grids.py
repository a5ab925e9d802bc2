"""Lays out matrices and columns side by side."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from PySide6.QtCore import QRectF

from nnstudio.explain.formula import Atom, Role
from nnstudio.explain.matrices import Block
from nnstudio.ui.math.boxes import Align, Box, elided
from nnstudio.ui.text import text_width

_CAPTION, _CAPTION_SIZE = 20, 11
_TIGHT_ROW, _LOWEST_ROW, _TALLEST_ROW = 16, 20, 34
_FEWEST, _MOST = 3, 10  # rows or columns
_WIDEST_CELL, _WIDEST_CAPTION = 130, 76


@dataclass(frozen=True)
class _Fit:
    size: int
    padding: int = 4
    least_row: int = _TIGHT_ROW
    is_steady: bool = True  # columns keep their width as numbers change in training


_ROOMY, _USUAL = _Fit(14, least_row=28), _Fit(12)
_TIGHT = (_Fit(12, 3, is_steady=False), _Fit(11, 2, is_steady=False))


def fit_blocks(build: Callable[[int, int], list[Block]], area: QRectF) -> list[Box]:
    """The fullest `build(rows, columns)` that fits, set against the right of `area`.

    Cells get tight only where that shows every number.
    """
    rows = _rows_in(area, _TIGHT_ROW)
    # Three columns tell cheaply whether the rows are whole.
    may_be_whole = rows >= _FEWEST and _is_whole(build(rows, _FEWEST)[-1:])
    if may_be_whole and _is_whole(blocks := build(rows, rows)):
        boxes = _first_that_fits(blocks, area, (_ROOMY, _USUAL, *_TIGHT))
        if boxes:
            return boxes
    rows = columns = _rows_in(area, _LOWEST_ROW)
    while columns >= _FEWEST:
        blocks = build(rows, columns)
        if boxes := _first_that_fits(
            blocks, area, (_ROOMY, _USUAL) if columns == rows else (_USUAL,)
        ):
            return boxes
        excess = (_width(blocks, _USUAL) - area.width()) / _cell_width(blocks[0], _USUAL)
        shown = len(blocks[0].rows[0])
        columns = max(_FEWEST, shown - math.ceil(excess)) if shown > _FEWEST else 0
    return []


def _rows_in(area: QRectF, height: int) -> int:
    return min(_MOST, int((area.height() - _CAPTION) // height))


def _is_whole(blocks: Sequence[Block]) -> bool:
    return all(row[0].text != "⋮" for block in blocks for row in block.rows)


def _first_that_fits(blocks: Sequence[Block], area: QRectF, fits: Sequence[_Fit]) -> list[Box]:
    tallest = max(len(block.rows) for block in blocks)
    height = min(_TALLEST_ROW, int((area.height() - _CAPTION) // tallest))
    for fit in fits:
        if height >= fit.least_row and (width := _width(blocks, fit)) <= area.width():
            corner = QRectF(round(area.right() - width), area.top(), width, tallest * height)
            return _place(blocks, corner, height, fit)
    return []


def _width(blocks: Sequence[Block], fit: _Fit) -> int:
    return sum(_sign_width(block, fit) + _block_width(block, fit) for block in blocks)


def _cell_width(block: Block, fit: _Fit) -> int:
    widest = max(text_width(cell.text, fit.size) for row in block.rows for cell in row)
    is_integer = all(cell.exact and "." not in cell.text for row in block.rows for cell in row)
    usual = "−0.00" if fit.is_steady and not is_integer else "−00"
    least = text_width(usual, fit.size) if block.boxed else 0
    return round(min(_WIDEST_CELL, max(widest, least))) + 2 * fit.padding


def _block_width(block: Block, fit: _Fit) -> int:
    caption = min(_WIDEST_CAPTION, text_width(block.caption, _CAPTION_SIZE))
    return max(_cell_width(block, fit) * len(block.rows[0]), round(caption) + 1)


def _sign_width(block: Block, fit: _Fit) -> int:
    return round(text_width(block.sign, fit.size)) + 2 * fit.padding if block.sign else 0


def _place(blocks: Sequence[Block], area: QRectF, height: int, fit: _Fit) -> list[Box]:
    size = fit.size
    boxes: list[Box] = []
    left, top = area.left(), area.top() + _CAPTION
    middle = QRectF(0, top, 0, min(len(block.rows) for block in blocks) * height)
    for block in blocks:
        gap, width, cell = (each(block, fit) for each in (_sign_width, _block_width, _cell_width))
        sign = middle.adjusted(left, 0, left + gap, 0)
        boxes.append(Box(Atom(block.sign, Role.ASIDE), sign, size, align=Align.AlignHCenter))
        left += gap
        caption = elided(Atom(block.caption, Role.ASIDE), width, _CAPTION_SIZE)
        above = QRectF(left, area.top(), width, _CAPTION)
        boxes.append(Box(caption, above, _CAPTION_SIZE, align=Align.AlignHCenter))
        start = left + (width - cell * len(block.rows[0])) // 2
        align = Align.AlignHCenter if block.boxed else Align.AlignLeft
        for down, row in enumerate(block.rows):
            for across, atom in enumerate(row):
                rect = QRectF(start + across * cell, top + down * height, cell, height)
                shown = replace(atom, text="") if atom.role is Role.UNKNOWN else atom
                shown = elided(shown, cell - fit.padding, size)
                boxes.append(Box(shown, rect, size, False, align, block.boxed, down in block.lit))
        left += width
    return boxes
