"""The column of neurons and layers that are dragged onto the canvas."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QWidget

from nnstudio.network.activations import ACTIVATIONS
from nnstudio.ui.canvas.gestures.placing import Place, PlaceNote
from nnstudio.ui.canvas.pointer import DRAG_DISTANCE
from nnstudio.ui.canvas.view import Canvas
from nnstudio.ui.operations import NEURON, NOTE
from nnstudio.ui.theme import SPACE, theme
from nnstudio.ui.widgets.basics import Label, column, tooltip

_KINDS = (NEURON, "relu", "sigmoid", "tanh", "softmax", "linear", NOTE)


class Palette(QWidget):
    def __init__(self, canvas: Canvas) -> None:
        super().__init__()
        self.entries = {kind: _Entry(kind, canvas) for kind in _KINDS}
        heading = Label("DRAG ONTO THE CANVAS", "heading")
        self.setLayout(column(heading, *self.entries.values(), None, margin=3))
        self.setFixedWidth(max(40 * SPACE, self.sizeHint().width()))


class _Entry(QAbstractButton):
    """Drives the canvas's own gesture, which gives a live preview that system drags cannot."""

    def __init__(self, kind: str, canvas: Canvas) -> None:
        super().__init__()
        self._kind, self._canvas = kind, canvas
        self._pressed_at: QPointF | None = None
        self.setText(f"{ACTIVATIONS[kind].title} layer" if kind in ACTIVATIONS else kind.title())
        self.setAccessibleName(f"Add {self.text()}")
        self.setToolTip(tooltip("Drag onto the canvas, or click to add at the selection"))
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.clicked.connect(lambda: canvas.add(kind))

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance(self.text()) + 50, 10 * SPACE)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._pressed_at = event.position()
            self._canvas.setFocus()  # so that Esc reaches the gesture
        super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pointer, point = self._canvas.pointer, self._on_canvas(event)
        start = self._pressed_at
        if start is not None and (event.position() - start).manhattanLength() > 2 * DRAG_DISTANCE:
            self._pressed_at = None
            self.setDown(False)
            stage = self._canvas.stage
            if self._kind == NOTE:
                pointer.begin(PlaceNote(stage, point, self._canvas.edit_selection))
            else:
                pointer.begin(Place(stage, point, self._kind))
        if pointer.gesture:
            pointer.move(point, event.modifiers())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = None
        if self._canvas.pointer.gesture and not event.buttons():
            self._canvas.pointer.release(self._on_canvas(event), event.modifiers())
        super().mouseReleaseEvent(event)

    def _on_canvas(self, event: QMouseEvent) -> QPointF:
        return self._canvas.mapFromGlobal(self.mapToGlobal(event.position()))

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, rect = theme.colours, QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(colours.accent if self.hasFocus() else colours.border)
            painter.setBrush(colours.accent_soft if self.underMouse() else colours.surface)
            painter.drawRoundedRect(rect, 8, 8)
            painter.setPen(colours.text)
            painter.drawText(rect.adjusted(40, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, self.text())
            painter.setBrush(Qt.BrushStyle.NoBrush)
            self._draw_symbol(painter, QRectF(11, rect.center().y() - 7, 20, 14))

    def _draw_symbol(self, painter: QPainter, rect: QRectF) -> None:
        if self._kind == NEURON:
            painter.setPen(QPen(theme.colours.text, 1.5))
            painter.drawEllipse(rect.center(), 8.5, 8.5)
            return
        if self._kind == NOTE:
            painter.setPen(theme.colours.faint)
            painter.setBrush(theme.colours.note)
            painter.drawRoundedRect(rect.adjusted(1.5, -1.5, -1.5, 1.5), 3, 3)
            return
        shares = np.linspace(0, 1, 21)
        curve = ACTIVATIONS[self._kind](8 * shares - 4)
        heights = (curve - curve.min()) / np.ptp(curve)
        painter.setPen(QPen(theme.colours.accent, 2, c=Qt.PenCapStyle.RoundCap))
        painter.drawPolyline(
            [
                QPointF(rect.left() + x * rect.width(), rect.bottom() - y * rect.height())
                for x, y in zip(shares, heights, strict=True)
            ]
        )
