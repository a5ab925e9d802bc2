"""Lays out matrices and vectors side by side, and beneath one another."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from PySide6.QtCore import QRectF

from nnstudio.explain.formula import Atom, Role
from nnstudio.explain.matrices import FEWEST, Block
from nnstudio.ui.math.boxes import Align, Box, Memory, atom_width, elided
from nnstudio.ui.text import text_width

_CAPTION, _CAPTION_SIZE = 20, 12
_TIGHT_ROW, _LOWEST_ROW, _TALLEST_ROW = 16, 18, 34
_MOST = 10  # rows or columns
_WIDEST_CELL, _WIDEST_CAPTION = 130, 110
_WIDEST_NAME, _CUT_NAMES = 220, (180, 150, 110, 70, 40)
_BETWEEN = 3  # blocks in a pile
_BESIDE_WORDS = 6  # a sign such as “Softmax →” has no white space of its own
_APART = 12  # captions with no sign between them


@dataclass(frozen=True)
class _Cells:
    size: int
    padding: int = 4
    least_row: int = _TIGHT_ROW
    is_steady: bool = True  # columns keep their width as numbers change in training
    widest_name: int = _WIDEST_NAME


_ROOMY, _USUAL = _Cells(14, least_row=26), _Cells(12, least_row=14)
_TIGHT = (
    _Cells(12, padding=3, is_steady=False),
    _Cells(11, padding=2, least_row=13, is_steady=False),
)


@dataclass(frozen=True)
class GridFit:
    rows: int
    columns: int
    cells: _Cells


class _Pile:
    """A block and those under it, which share their columns."""

    def __init__(self, blocks: Sequence[Block], cells: _Cells) -> None:
        self.blocks, top = blocks, blocks[0]
        self.rows = sum(len(block.rows) for block in blocks)
        self.cell = _cell_width(blocks, cells)
        self.grid = self.cell * max(len(block.rows[0]) for block in blocks)
        self.caption = _caption(top, max(self.grid, _WIDEST_CAPTION))
        self.width = max(self.grid, round(_label_width(self.caption)) + 1)
        padding = _BESIDE_WORDS if len(top.sign) > 1 else cells.padding
        self.gap = round(text_width(top.sign, cells.size)) + 2 * padding if top.sign else 0
        self.labels = [_label(block) for block in blocks[1:]]
        self.margin = max((_label_width(label) + 8 for label in self.labels), default=0)


def fit_blocks(
    build: Callable[[int, int], list[Block]], area: QRectF, memory: Memory[GridFit]
) -> list[Box]:
    """The fullest `build(rows, columns)` that fits, set against the right of `area`.

    Cells get tight only where that shows every number, or where nothing else fits.
    """
    build = cache(build)
    for fit in _attempts(build, area, memory.fit):
        if boxes := _place(build(fit.rows, fit.columns), area, fit.cells):
            memory.fit = fit
            return boxes
    return []


def _attempts(
    build: Callable[[int, int], list[Block]], area: QRectF, remembered: GridFit | None
) -> Iterator[GridFit]:
    if remembered:
        yield remembered
    rows = _rows_in(area, _TIGHT_ROW)
    if all(block.is_whole for block in build(rows, _MOST)):
        yield from (GridFit(rows, _MOST, cells) for cells in (_ROOMY, _USUAL, *_TIGHT))
    rows = _rows_in(area, _LOWEST_ROW)
    yield GridFit(rows, _MOST, _ROOMY)
    yield from (GridFit(rows, columns, _USUAL) for columns in range(_MOST, FEWEST - 1, -1))
    yield from (GridFit(rows, FEWEST, cells) for cells in _TIGHT)
    for widest in _CUT_NAMES:  # rather than show no numbers
        yield GridFit(rows, FEWEST, replace(_TIGHT[0], widest_name=widest))


def _rows_in(area: QRectF, height: int) -> int:
    return max(FEWEST, min(_MOST, int((area.height() - _CAPTION) // height)))


def _place(blocks: Sequence[Block], area: QRectF, cells: _Cells) -> list[Box]:
    groups: list[list[Block]] = []
    for block in blocks:
        if block.under:
            groups[-1].append(block)
        else:
            groups.append([block])
    piles = [_Pile(group, cells) for group in groups]
    starts, width, apart = [], 0, 0
    for pile in piles:  # the labels of a pile's lower rows go beneath what precedes it
        starts.append(max(width + (pile.gap or apart), round(pile.margin)))
        apart = _APART if pile.blocks[0].boxed else 0
        width = starts[-1] + pile.width
    room = area.height() - _CAPTION
    fitting = ((room - _BETWEEN * len(pile.labels)) // pile.rows for pile in piles)
    height = min(_TALLEST_ROW, int(min(fitting, default=0)))
    if height < cells.least_row or width > area.width():
        return []
    left, top = round(area.right() - width), area.top() + _CAPTION
    boxes: list[Box] = []
    middle = min(len(pile.blocks[0].rows) for pile in piles) * height
    for pile, start in zip(piles, starts, strict=True):
        if pile.gap:
            sign = QRectF(left + start - pile.gap, top, pile.gap, middle)
            atom = Atom(pile.blocks[0].sign, Role.ASIDE)
            boxes.append(Box(atom, sign, cells.size, align=Align.AlignHCenter))
        boxes += _place_pile(pile, left + start, top, height, cells)
    return boxes


def _place_pile(pile: _Pile, left: float, top: float, height: int, cells: _Cells) -> list[Box]:
    inset = (pile.width - _label_width(pile.caption)) / 2
    boxes = _place_label(pile.caption, left + inset, top - _CAPTION, _CAPTION)
    left += (pile.width - pile.grid) // 2
    cell, size = pile.cell, cells.size
    for block, label in zip(pile.blocks, ([], *pile.labels), strict=True):
        boxes += _place_label(label, left - _label_width(label) - 6, top, height)
        align = Align.AlignHCenter if block.boxed else Align.AlignLeft
        lit, crossed = block.lit, block.lit_columns
        for down, row in enumerate(block.rows):
            for across, atom in enumerate(row):
                if atom.role is Role.UNKNOWN:
                    shown = Atom("", Role.UNKNOWN, atom.part)
                elif block.boxed and cell < _WIDEST_CELL:
                    shown = atom
                else:
                    shown = elided(atom, cell - cells.padding, size)
                rect = QRectF(left + across * cell, top, cell, height)
                is_lit = down in lit or across in crossed
                boxes.append(Box(shown, rect, size, align=align, framed=block.boxed, lit=is_lit))
            top += height
        top += _BETWEEN
    return boxes


def _cell_width(blocks: Sequence[Block], cells: _Cells) -> int:
    shown = [cell for block in blocks for row in block.rows for cell in row]
    widest = max([atom_width(cell, cells.size) for cell in shown])
    is_integer = all(cell.exact and "." not in cell.text for cell in shown)
    usual = "−0.00" if cells.is_steady and not is_integer else "−00"
    least = text_width(usual, cells.size) if blocks[0].boxed else 0
    most = _WIDEST_CELL if blocks[0].boxed else cells.widest_name
    return round(min(most, max(widest, least))) + 2 * cells.padding


def _caption(block: Block, widest: int = _WIDEST_CAPTION) -> list[Atom]:
    name = Atom(block.caption) if isinstance(block.caption, str) else block.caption
    name = Atom(name.text, Role.ASIDE, sub=name.sub, sup=name.sup)
    shape = [Atom(f" ({block.shape})", Role.ASIDE)] if block.shape else []
    return [elided(name, widest, _CAPTION_SIZE), *shape]


def _label(block: Block) -> list[Atom]:
    return [Atom(block.sign + " ", Role.ASIDE), *_caption(block)]


def _label_width(label: Sequence[Atom]) -> float:
    return sum(atom_width(atom, _CAPTION_SIZE) for atom in label)


def _place_label(label: Sequence[Atom], left: float, top: float, height: float) -> list[Box]:
    boxes = []
    for atom in label:
        width = atom_width(atom, _CAPTION_SIZE)
        boxes.append(Box(atom, QRectF(left, top, width, height), _CAPTION_SIZE))
        left += width
    return boxes
