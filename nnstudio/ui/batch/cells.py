"""A matrix's model, which holds no values of its own, and how a cell is drawn and edited."""

from collections.abc import Container
from functools import partial

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyle, QStyleOptionViewItem, QWidget

from nnstudio.data.values import Cell
from nnstudio.document.lessons import batches
from nnstudio.network.parts import Bias, Edge, Neuron, Part
from nnstudio.numerals import format_brief, format_exact
from nnstudio.ui import operations
from nnstudio.ui.batch.flow import Matrix, Role
from nnstudio.ui.cells.delegate import FieldDelegate
from nnstudio.ui.cells.painting import outline, write
from nnstudio.ui.cells.table import CellModel, CellTable, DataRole, Index
from nnstudio.ui.editor import Editor
from nnstudio.ui.theme import TEXT_SIZE, font, mix, theme
from nnstudio.ui.widgets.basics import tooltip
from nnstudio.ui.widgets.cell_field import CellField
from nnstudio.ui.widgets.fields import NumberField, TextField

_EDITABLE = (Role.CASES, Role.WEIGHTS, Role.BIASES)
_SIGN_TINT = 0.2
_FIELD_WIDTH = 64


class MatrixModel(CellModel):
    def __init__(self, matrix: Matrix) -> None:
        super().__init__()
        self.matrix, self.shape = matrix, matrix.shape
        self.text_size = TEXT_SIZE
        self.in_full = False  # the headers give names, not symbols
        self.picked: Container[int] = ()  # the sample that is on the canvas

    def show(self, matrix: Matrix, *, in_full: bool) -> None:
        if (_layout(matrix), in_full) == (_layout(self.matrix), self.in_full):
            self.matrix = matrix
            return
        self.beginResetModel()
        self.matrix, self.shape, self.in_full = matrix, matrix.shape, in_full
        self.endResetModel()

    def flags(self, index: Index) -> Qt.ItemFlag:
        if self.matrix.role in _EDITABLE:
            return Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsEditable
        return Qt.ItemFlag.ItemIsEnabled

    def title(self, position: int, *, of_row: bool) -> str:
        return self.matrix.title(position, of_row=of_row, in_full=self.in_full)

    def data(self, index: Index, role: int = 0) -> str | None:
        if role not in (DataRole.DisplayRole, DataRole.ToolTipRole):
            return None
        matrix, cell = self.matrix, (index.row(), index.column())
        if (value := matrix.value(*cell)) is None:
            return ""
        if role == DataRole.DisplayRole:
            return cell_text(value, matrix.document.decimals)
        line, neuron = matrix.turn(*cell)
        if isinstance(part := matrix.part(*cell), Edge | Bias):
            name = matrix.document.names.part(part)
        else:
            name = matrix.title(neuron, of_row=matrix.is_turned, in_full=True)
            name = f"{'z of ' if matrix.role is Role.SUMS else ''}{name}, sample {line + 1}"
        return tooltip(f"{name}: {value if isinstance(value, str) else format_exact(value)}")


class MatrixDelegate(FieldDelegate):
    def __init__(self, table: CellTable, editor: Editor, model: MatrixModel) -> None:
        super().__init__(table)
        self._editor, self._model = editor, model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        matrix, colours, box = self._model.matrix, theme.colours, option.rect
        cell = index.row(), index.column()
        value = matrix.value(*cell)
        fill = colours.canvas
        if matrix.has_samples and matrix.turn(*cell)[0] in self._model.picked:
            fill = colours.accent_soft
        elif not matrix.has_samples and isinstance(value, float) and value:
            fill = mix(colours.surface, colours.of_sign(value), _SIGN_TINT)
        painter.save()
        painter.fillRect(box.adjusted(0, 0, -1, -1), fill)
        if value is not None:
            painter.setFont(font(self._model.text_size))
            text = cell_text(value, matrix.document.decimals)
            write(painter, box, text, colours.text, Qt.AlignmentFlag.AlignHCenter)
        if QStyle.StateFlag.State_HasFocus in option.state:
            outline(painter, box.adjusted(0, 0, -1, -1), colours.accent)
        elif _is_lit(matrix.part(*cell), self._editor.hover):
            painter.setPen(colours.text)
            painter.drawRect(box.adjusted(0, 0, -2, -2))
        painter.restore()

    def field_for(self, row: int, column: int) -> TextField:
        matrix, cell = self._model.matrix, (row, column)
        value, part = matrix.value(*cell), matrix.part(*cell)
        sample, position = matrix.turn(*cell)
        field: TextField
        encoding = matrix.document.encoding
        if encoding and matrix.role is Role.CASES and value is not None:
            kind = encoding.input_kinds[encoding.input_columns[position]]
            field = CellField("Cell value", kind)
            field.show_cell(value)
        else:
            field = NumberField("Cell value")
            field.show_value(None if isinstance(value, str) else value)
        if isinstance(part, Edge | Bias):
            field.committed.connect(partial(operations.set_value, self._editor, part))
        else:
            field.committed.connect(partial(self._set_input, sample, position))
        return field

    def updateEditorGeometry(
        self, editor: QWidget, option: QStyleOptionViewItem, index: Index
    ) -> None:
        """Cells are as narrow as their numbers, which leaves no room to type."""
        room = self._table.viewport().width()
        box = QRect(option.rect)
        box.setWidth(min(max(box.width(), _FIELD_WIDTH), room))
        box.moveRight(min(box.right(), room - 1))
        editor.setGeometry(box)

    def _set_input(self, row: int, position: int, value: Cell) -> None:
        self._editor.apply("Set input", lambda old: batches.set_cell(old, row, position, value))


def cell_text(value: Cell, decimals: int) -> str:
    return (value or "–") if isinstance(value, str) else format_brief(value, decimals)


def _is_lit(part: Part | None, hover: Part | None) -> bool:
    """Pointing at a neuron also lights the weights and the bias that feed it."""
    if isinstance(part, Edge):
        return hover in (part, part.end)
    if isinstance(part, Bias):
        return hover in (part, Neuron(part.layer, part.index))
    return part is not None and part == hover


def _layout(matrix: Matrix) -> object:
    """What decides which value each cell stands for."""
    layers = matrix.document.network.layers
    keys = [layers[at].neuron_keys for at in (matrix.source, matrix.layer)]
    return matrix.role, matrix.source, matrix.layer, matrix.shape, matrix.document.notation, keys
