"""Lays out matrices and vectors side by side, and beneath one another."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from PySide6.QtCore import QRectF

from nnstudio.explain.formula import Atom, Role
from nnstudio.explain.matrices import Block
from nnstudio.ui.math.boxes import Align, Box, Memory, atom_width, elided
from nnstudio.ui.text import text_width

_CAPTION, _CAPTION_SIZE = 20, 12
_TIGHT_ROW, _LOWEST_ROW, _TALLEST_ROW = 16, 18, 34
_FEWEST, _MOST = 3, 10  # rows or columns
_WIDEST_CELL, _WIDEST_NAME, _WIDEST_CAPTION = 130, 150, 110
_BETWEEN = 3  # blocks in a stack
_APART = 12  # captions with no sign between them


@dataclass(frozen=True)
class _Cells:
    size: int
    padding: int = 4
    least_row: int = _TIGHT_ROW
    is_steady: bool = True  # columns keep their width as numbers change in training


_ROOMY, _USUAL = _Cells(14, least_row=26), _Cells(12, least_row=14)
_TIGHT = (_Cells(12, 3, is_steady=False), _Cells(11, 2, 13, is_steady=False))


@dataclass(frozen=True)
class GridFit:
    rows: int
    columns: int
    cells: _Cells


class _Stack:
    """A block and those under it, which share their columns."""

    def __init__(self, blocks: Sequence[Block], cells: _Cells) -> None:
        self.blocks, top = blocks, blocks[0]
        self.rows = sum(len(block.rows) for block in blocks)
        self.cell = _cell_width(blocks, cells)
        self.grid = self.cell * max(len(block.rows[0]) for block in blocks)
        self.caption = _caption(top, max(self.grid, _WIDEST_CAPTION))
        self.width = max(self.grid, round(_label_width(self.caption)) + 1)
        self.gap = round(text_width(top.sign, cells.size)) + 2 * cells.padding if top.sign else 0
        self.labels = [_label(block) for block in blocks[1:]]
        self.margin = max((_label_width(label) + 8 for label in self.labels), default=0)


def fit_blocks(
    build: Callable[[int, int], list[Block]], area: QRectF, memory: Memory[GridFit] | None = None
) -> list[Box]:
    """The fullest `build(rows, columns)` that fits, set against the right of `area`.

    Cells get tight only where that shows every number, or where nothing else fits.
    """
    build, memory = cache(build), memory or Memory()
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
    yield from (GridFit(rows, columns, _USUAL) for columns in range(_MOST, _FEWEST - 1, -1))
    yield from (GridFit(rows, _FEWEST, cells) for cells in _TIGHT)


def _rows_in(area: QRectF, height: int) -> int:
    return max(_FEWEST, min(_MOST, int((area.height() - _CAPTION) // height)))


def _place(blocks: Sequence[Block], area: QRectF, cells: _Cells) -> list[Box]:
    groups: list[list[Block]] = []
    for block in blocks:
        if block.under:
            groups[-1].append(block)
        else:
            groups.append([block])
    stacks = [_Stack(group, cells) for group in groups]
    starts, width, apart = [], 0, 0
    for stack in stacks:  # the labels of a stack's lower rows go beneath what precedes it
        starts.append(max(width + (stack.gap or apart), round(stack.margin)))
        apart = _APART if stack.blocks[0].boxed else 0
        width = starts[-1] + stack.width
    room = area.height() - _CAPTION
    fitting = ((room - _BETWEEN * len(stack.labels)) // stack.rows for stack in stacks)
    height = min(_TALLEST_ROW, int(min(fitting, default=0)))
    if height < cells.least_row or width > area.width():
        return []
    left, top = round(area.right() - width), area.top() + _CAPTION
    boxes = [Box(Atom(""), QRectF(left, top, 0, 0), cells.size)]  # the first box is the leftmost
    middle = min(len(stack.blocks[0].rows) for stack in stacks) * height
    for stack, start in zip(stacks, starts, strict=True):
        if stack.gap:
            sign = QRectF(left + start - stack.gap, top, stack.gap, middle)
            atom = Atom(stack.blocks[0].sign, Role.ASIDE)
            boxes.append(Box(atom, sign, cells.size, align=Align.AlignHCenter))
        boxes += _place_stack(stack, left + start, top, height, cells)
    return boxes


def _place_stack(stack: _Stack, left: float, top: float, height: int, cells: _Cells) -> list[Box]:
    inset = (stack.width - _label_width(stack.caption)) / 2
    boxes = _place_label(stack.caption, left + inset, top - _CAPTION, _CAPTION)
    left += (stack.width - stack.grid) // 2
    cell, size = stack.cell, cells.size
    for block, label in zip(stack.blocks, ([], *stack.labels), strict=True):
        boxes += _place_label(label, left - _label_width(label) - 6, top, height)
        align = Align.AlignHCenter if block.boxed else Align.AlignLeft
        lit, crossed = block.lit, block.lit_columns
        for down, row in enumerate(block.rows):
            for across, atom in enumerate(row):
                if atom.role is Role.UNKNOWN:
                    shown = Atom("", Role.UNKNOWN, atom.part)
                elif cell < _WIDEST_CELL:
                    shown = atom
                else:
                    shown = elided(atom, cell - cells.padding, size)
                rect = QRectF(left + across * cell, top, cell, height)
                is_lit = down in lit or across in crossed
                boxes.append(Box(shown, rect, size, False, align, block.boxed, is_lit))
            top += height
        top += _BETWEEN
    return boxes


def _cell_width(blocks: Sequence[Block], cells: _Cells) -> int:
    shown = [cell for block in blocks for row in block.rows for cell in row]
    widest = max([atom_width(cell, cells.size) for cell in shown])
    is_integer = all(cell.exact and "." not in cell.text for cell in shown)
    usual = "−0.00" if cells.is_steady and not is_integer else "−00"
    least = text_width(usual, cells.size) if blocks[0].boxed else 0
    most = _WIDEST_CELL if blocks[0].boxed else _WIDEST_NAME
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
