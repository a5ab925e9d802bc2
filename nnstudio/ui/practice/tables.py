"""A layer's arithmetic as a line of matrices, with boxes to write in."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from nnstudio.document.document import Document
from nnstudio.explain.backward_numbers import format_quantity
from nnstudio.explain.formula import Atom
from nnstudio.explain.quantities import Kind, Quantity
from nnstudio.explain.symbols import Symbols
from nnstudio.network.model import Connection
from nnstudio.network.parts import Edge, Neuron
from nnstudio.numerals import format_number
from nnstudio.ui.math.boxes import Align, Box, atom_width, paint_boxes
from nnstudio.ui.text import draw_centred, size_to_fit, text_width
from nnstudio.ui.theme import LIGHT

_TEXT, _ROW, _NAME, _SIGN = 13, 27, 22, 26
_NARROWEST, _WIDEST = 30, 54
_NO_EDGE = "·"

Cell = str | None  # None is a blank


@dataclass(frozen=True)
class Table:
    """A matrix under its name, after the `sign` that joins it to the one before."""

    sign: str
    name: Atom
    rows: Sequence[Sequence[Cell]]

    @property
    def width(self) -> float:
        return self._indent + max(self._column * len(self.rows[0]), atom_width(self.name, _TEXT))

    @property
    def height(self) -> float:
        return _NAME + _ROW * len(self.rows)

    @property
    def _indent(self) -> float:
        return _SIGN if self.sign else 0

    @property
    def _column(self) -> float:
        cells = (cell for row in self.rows for cell in row)
        widths = (_WIDEST if cell is None else text_width(cell, _TEXT) + 12 for cell in cells)
        return min(max(_NARROWEST, *widths), _WIDEST)

    def paint(self, painter: QPainter, corner: QPointF) -> None:
        column, left, top = self._column, corner.x() + self._indent, corner.y() + _NAME
        name = QRectF(left, corner.y(), self.width - self._indent, _NAME)
        paint_boxes(painter, [Box(self.name, name, _TEXT, align=Align.AlignHCenter)], LIGHT)
        middle = QPointF(left - _SIGN / 2, top + _ROW * len(self.rows) / 2)
        draw_centred(painter, middle, self.sign, 15, LIGHT.text)
        left = name.center().x() - column * len(self.rows[0]) / 2
        cells = [
            (cell, QRectF(left + across * column, top + down * _ROW, column, _ROW))
            for down, row in enumerate(self.rows)
            for across, cell in enumerate(row)
        ]
        for cell, rect in cells:
            if cell is not None:
                painter.setPen(QPen(LIGHT.faint, 0.6))
                painter.setBrush(LIGHT.canvas)
                painter.drawRect(rect)
                size = max(1, size_to_fit(cell, _TEXT, column - 4))
                draw_centred(painter, rect.center(), cell, size, LIGHT.text)
        painter.setPen(QPen(LIGHT.text, 1.2))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRects([rect for cell, rect in cells if cell is None])


class Tables:
    """The matrices of one document, turned the way its notation has them."""

    def __init__(self, document: Document) -> None:
        self._document, self._symbols = document, Symbols(document.names)
        self._in_columns = document.names.rows_receive

    def forward(self, layer: int) -> list[Table]:
        network, symbols = self._document.network, self._symbols
        tables: list[Table] = []
        for connection in network.incoming(layer):
            name, source = symbols.matrix(*connection.ends), connection.source
            joint = "+" if tables else ""
            if self._in_columns:
                tables.append(self._matrix(joint, name, Kind.WEIGHT, connection))
                tables.append(self._received("×", source))
            else:
                tables.append(self._received(joint, source))
                tables.append(self._matrix("×", name, Kind.WEIGHT, connection))
        if network.layers[layer].bias is not None:
            biases = map(network.layers[layer].bias_of, range(network.sizes[layer]))
            cells = [self._number(bias or 0.0) for bias in biases]
            tables.append(self._vector("+", symbols.b(layer), cells))
        return [
            *tables,
            self._neurons("=", symbols.z(layer), Kind.SUM, layer),
            self._neurons("→", symbols.a(layer), Kind.ACTIVATION, layer),
        ]

    def backward(self, layer: int) -> list[Table]:
        document, symbols = self._document, self._symbols
        tables: list[Table] = []
        if layer == len(document.network.layers) - 1:
            tables.append(self._vector("", symbols.y(), list(map(self._number, document.target))))
        joint = "→" if tables else ""
        if self._asks_for_factors(layer):
            boxes = [None] * document.network.sizes[layer]
            tables.append(self._vector(joint, Atom("∂L/∂a"), boxes))
            tables.append(self._vector("⊙", Atom("∂a/∂z"), boxes))
            joint = "="
        tables.append(self._neurons(joint, symbols.delta(layer), Kind.DELTA, layer))
        if Kind.GRADIENT in document.veil.kinds:
            for connection in document.network.incoming(layer):
                matrix = symbols.matrix(*connection.ends)
                name = Atom(f"∂L/∂{matrix.text}", sub=matrix.sub, sup=matrix.sup)
                tables.append(self._matrix("→", name, Kind.GRADIENT, connection))
        return tables

    def _asks_for_factors(self, at: int) -> bool:
        """Whether the layer's δ is hidden, and is worked out as a product of two."""
        document, layers = self._document, self._document.network.layers
        if not (document.current_descent and Kind.DELTA in document.veil.kinds):
            return False
        is_shortcut = at == len(layers) - 1 and document.current_descent.loss.includes_activation
        return layers[at].function.slope is not None and not is_shortcut

    def _received(self, sign: str, layer: int) -> Table:
        """A blank has its one box where it is computed. Here it goes by its symbol."""
        cells = [
            self._cell(Kind.ACTIVATION, Neuron(layer, at)) or self._document.names.symbol(layer, at)
            for at in range(self._document.network.sizes[layer])
        ]
        return self._vector(sign, self._symbols.a(layer), cells)

    def _neurons(self, sign: str, name: Atom, kind: Kind, layer: int) -> Table:
        indices = range(self._document.network.sizes[layer])
        return self._vector(sign, name, [self._cell(kind, Neuron(layer, at)) for at in indices])

    def _vector(self, sign: str, name: Atom, cells: Sequence[Cell]) -> Table:
        return Table(sign, name, [[cell] for cell in cells] if self._in_columns else [cells])

    def _matrix(self, sign: str, name: Atom, kind: Kind, connection: Connection) -> Table:
        rows = [
            [
                self._cell(kind, Edge(*connection.ends, sender, receiver)) if exists else _NO_EDGE
                for receiver, exists in enumerate(row)
            ]
            for sender, row in enumerate(connection.present)
        ]
        return Table(sign, name, list(zip(*rows, strict=True)) if self._in_columns else rows)

    def _cell(self, kind: Kind, part: Neuron | Edge) -> Cell:
        veil, quantity = self._document.veil, Quantity(kind, part)
        if veil.marker is None or veil.hides(quantity):
            return None
        return format_quantity(kind, veil.marker.truth(quantity), self._document.decimals)

    def _number(self, value: float) -> str:
        return format_number(value, self._document.decimals)
