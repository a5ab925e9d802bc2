"""Lays out matrices and columns side by side."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtCore import QRectF

from nnstudio.explain.formula import Atom, Role
from nnstudio.explain.matrices import Block
from nnstudio.ui.math.boxes import Align, Box, elided, text_width

_CAPTION, _CAPTION_SIZE = 20, 11
_LOWEST_ROW, _TALLEST_ROW = 20, 34
_FEWEST, _MOST = 3, 10  # rows or columns
_PADDING = 4
_WIDEST_CELL, _WIDEST_CAPTION = 130, 76


def fit_blocks(build: Callable[[int, int], list[Block]], area: QRectF) -> list[Box]:
    """The fullest `build(rows, columns)` that fits, set against the right of `area`."""
    rows = min(_MOST, int((area.height() - _CAPTION) // _LOWEST_ROW))
    columns = rows
    while columns >= _FEWEST:
        blocks = build(rows, columns)
        tallest = max(len(block.rows) for block in blocks)
        height = min(_TALLEST_ROW, int((area.height() - _CAPTION) // tallest))
        for size in (14, 12) if height >= 28 and columns == rows else (12,):
            width = sum(_sign_width(b, size) + _block_width(b, size) for b in blocks)
            if width <= area.width():
                corner = QRectF(round(area.right() - width), area.top(), width, tallest * height)
                return _place(blocks, corner, height, size)
        cell = _cell_width(blocks[0], 12)
        excess = math.ceil((width - area.width()) / cell)
        shown = len(blocks[0].rows[0])
        columns = max(_FEWEST, shown - excess) if shown > _FEWEST else 0
    return []


def _cell_width(block: Block, size: int) -> int:
    widest = max(text_width(cell.text, size) for row in block.rows for cell in row)
    # Columns keep their width as numbers change in training.
    is_whole = all(cell.exact and "." not in cell.text for row in block.rows for cell in row)
    least = text_width("−00" if is_whole else "−0.00", size) if block.boxed else 0
    return round(min(_WIDEST_CELL, max(widest, least))) + 2 * _PADDING


def _block_width(block: Block, size: int) -> int:
    caption = min(_WIDEST_CAPTION, text_width(block.caption, _CAPTION_SIZE))
    return max(_cell_width(block, size) * len(block.rows[0]), round(caption) + 1)


def _sign_width(block: Block, size: int) -> int:
    return round(text_width(block.sign, size)) + 2 * _PADDING if block.sign else 0


def _place(blocks: Sequence[Block], area: QRectF, height: int, size: int) -> list[Box]:
    boxes: list[Box] = []
    left, top = area.left(), area.top() + _CAPTION
    middle = QRectF(0, top, 0, min(len(block.rows) for block in blocks) * height)
    for block in blocks:
        gap, width, cell = (each(block, size) for each in (_sign_width, _block_width, _cell_width))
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
                shown = elided(shown, cell - _PADDING, size)
                boxes.append(Box(shown, rect, size, False, align, block.boxed, down in block.lit))
        left += width
    return boxes
