"""The matrix's model, which holds no values of its own, and how a cell is drawn and edited."""

import math

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QBrush, QIcon, QPainter
from PySide6.QtWidgets import QStyle, QStyleOptionViewItem

from nnstudio.explain.quantities import Kind, Quantity
from nnstudio.network.parts import Bias, Edge
from nnstudio.numerals import format_brief, format_exact
from nnstudio.ui.cells.delegate import FieldDelegate
from nnstudio.ui.cells.painting import outline, write
from nnstudio.ui.cells.table import CellModel, CellTable, DataRole, Index
from nnstudio.ui.editor import Editor
from nnstudio.ui.theme import font, icon, mix, theme, translucent
from nnstudio.ui.weights.sheet import Sheet
from nnstudio.ui.widgets.basics import tooltip
from nnstudio.ui.widgets.fields import NumberField, TextField

_FLAGS = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable
_FULL_TINT = 0.55  # any stronger, and the numbers are hard to read
_MARK = 12
_RIGHT = Qt.AlignmentFlag.AlignRight


class SheetModel(CellModel):
    sheet: Sheet | None = None
    _layout: object = None

    def show(self, sheet: Sheet | None) -> bool:
        """Returns True if the cells stand for other parts now, so the view has started afresh."""
        layout = None
        if sheet:
            ends = sheet.source, sheet.target
            keys = [sheet.network.layers[at].neuron_keys for at in ends]
            layout = ends, keys, sheet.rows_receive
        if layout == self._layout:
            self.sheet = sheet
            return False
        self.beginResetModel()
        self.sheet, self._layout = sheet, layout
        self.shape = sheet.shape if sheet else (0, 0)
        self.endResetModel()
        return True

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _FLAGS

    def title(self, position: int, *, of_row: bool) -> str:
        return self.sheet.title(position, of_row=of_row) if self.sheet else ""

    def data(self, index: Index, role: int = 0) -> str | None:
        if self.sheet is None or role not in (DataRole.ToolTipRole, DataRole.AccessibleTextRole):
            return None
        cell = index.row(), index.column()
        part, value = self.sheet.part(*cell), self.sheet.value(*cell)
        text = self.sheet.names.part(part)
        if part in self.sheet.hidden:
            return None if role == DataRole.ToolTipRole else f"{text}: to be found"
        text += ": none" if value is None else f": {format_exact(value)}"
        text += ", frozen" if self.sheet.is_frozen(*cell) else ""
        return tooltip(text) if role == DataRole.ToolTipRole else text


class _WeightField(NumberField):
    """Left blank, it commits NaN: no edge."""

    def read(self, text: str) -> float:
        return super().read(text) if text.strip() else math.nan


class CellDelegate(FieldDelegate):
    typed = Signal(object, float)  # the edge or bias, and its new value

    def __init__(self, table: CellTable, editor: Editor, model: SheetModel) -> None:
        super().__init__(table)
        self._editor, self._model = editor, model
        self._snowflake = QIcon()
        self._follow_theme()
        theme.changed.connect(self._follow_theme)

    def _follow_theme(self) -> None:
        self._snowflake = icon("snowflake")

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        sheet, colours = self._model.sheet, theme.colours
        if sheet is None:
            return
        row, column, box = index.row(), index.column(), option.rect
        part = sheet.part(row, column)
        value = None if part in sheet.hidden else sheet.value(row, column)
        fill = colours.surface
        if value:
            share = _FULL_TINT * min(abs(value) / sheet.scale, 1.0)
            fill = mix(fill, colours.of_sign(value), share)
        painter.save()
        painter.fillRect(box, fill)
        text_box = box.adjusted(2, 0, -6, 0)
        if sheet.is_frozen(row, column):
            hatch = QBrush(translucent(colours.text, 0.14), Qt.BrushStyle.BDiagPattern)
            painter.fillRect(box, hatch)
            mark = QRect(box.left() + 3, box.center().y() - _MARK // 2 + 1, _MARK, _MARK)
            self._snowflake.paint(painter, mark)
            text_box.setLeft(mark.right())
        if isinstance(part, Bias):
            width, height = (2, box.height() + 1) if sheet.rows_receive else (box.width() + 1, 2)
            painter.fillRect(box.left(), box.top(), width, height, colours.muted)
        if part in sheet.hidden:
            attempt = self._editor.document.veil.attempt(Quantity(Kind.WEIGHT, part))
            painter.setFont(font(12, bold=True))
            if attempt is None:
                write(painter, text_box, "?", colours.accent, _RIGHT)
            else:
                write(painter, text_box, f"{format_exact(attempt)} ✗", colours.bad, _RIGHT)
        elif value is not None:
            painter.setFont(font(12))
            text = format_brief(value, self._editor.document.decimals)
            write(painter, text_box, text, colours.text, _RIGHT)
        if QStyle.StateFlag.State_HasFocus in option.state:
            outline(painter, box, colours.accent)
        painter.restore()

    def field_for(self, row: int, column: int) -> TextField:
        sheet = self._model.sheet
        assert sheet is not None  # there is a cell
        part = sheet.part(row, column)
        field = _WeightField("Cell value") if isinstance(part, Edge) else NumberField("Cell value")
        field.show_value(None if part in sheet.hidden else sheet.value(row, column))
        field.committed.connect(lambda value: self.typed.emit(part, value))
        return field
