"""A chart against the epoch, which is also the handle for travelling in time."""

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap, QPolygonF
from PySide6.QtWidgets import QWidget

# isort: split
import pyqtgraph as pg  # after PySide6, or it may pick another Qt binding

from nnstudio.network.arrays import Array
from nnstudio.ui.theme import font, theme, translucent
from nnstudio.ui.training.axes import Axes, Scale, tick_text
from nnstudio.ui.training.charts import Chart, Line
from nnstudio.ui.training.traveller import Traveller

_LEFT, _TOP, _RIGHT, _BOTTOM = 36, 22, 14, 16
_LEGEND_LINE, _SWATCH = 14, 18
_MENU_ROOM = 30
_Align = Qt.AlignmentFlag
_STEPS: dict[int, int] = {
    Qt.Key.Key_Left: -1,
    Qt.Key.Key_Right: 1,
    Qt.Key.Key_PageUp: -10,
    Qt.Key.Key_PageDown: 10,
    Qt.Key.Key_Home: -(2**31),
    Qt.Key.Key_End: 2**31,
}


class LossPlot(QWidget):
    """It paints itself, over a cached picture of the axes: a frame then costs two short lines."""

    pointed = Signal()  # `pointed_epoch` is another one

    def __init__(self, traveller: Traveller) -> None:
        super().__init__()
        self.chart = Chart()
        self.marked_epoch: int | None = None
        self._traveller = traveller
        self._last_epoch, self._scale = 1, Scale(0, 1)
        self._pointer: float | None = None
        self._backdrop: tuple[object, QPixmap] | None = None
        self._segments = pg.Qt.internals.PrimitiveArray(QLineF, 4)
        self.setAccessibleName("Loss plot")
        self.setAccessibleDescription("Left and Right show earlier epochs. Enter goes on from one.")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setCursor(Qt.CursorShape.SizeHorCursor)
        self.setMouseTracking(True)
        theme.changed.connect(self.update)

    @property
    def axes(self) -> Axes:
        width, height = self.width() - _LEFT - _RIGHT, self.height() - _TOP - _BOTTOM
        return Axes(
            QRectF(_LEFT, _TOP, max(1, width), max(1, height)), self._last_epoch, self._scale
        )

    @property
    def pointed_epoch(self) -> float | None:
        return None if self._pointer is None else self.axes.epoch_at(self._pointer)

    def show_chart(self, chart: Chart, last_epoch: int) -> None:
        """The epoch axis reaches to `last_epoch` at least, so that it stands still during a run."""
        lines = [line for line in chart.lines + chart.earlier if len(line.epochs)]
        values = np.concatenate([np.empty(0), *(line.values for line in lines)])
        self.chart, self._scale = chart, Scale.around(values, chart.logarithmic)
        self._last_epoch = max(1, last_epoch, *(int(line.epochs[-1]) for line in lines))
        self.update()

    def mark(self, epoch: int | None) -> None:
        if epoch != self.marked_epoch:
            self.marked_epoch = epoch
            self.update()

    def event(self, event: QEvent) -> bool:
        is_claim = event.type() == QEvent.Type.ShortcutOverride
        if is_claim and isinstance(event, QKeyEvent) and self._takes(event):
            event.accept()  # Home, End and the Page keys are the stepper's elsewhere
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self._takes(event):
            super().keyPressEvent(event)
            return
        self._point_at(None)
        if event.key() in _STEPS:
            self._traveller.step(_STEPS[event.key()])
        elif event.key() == Qt.Key.Key_Escape:
            self._traveller.come_back()
        else:
            self._traveller.go_on()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            self._pointer = None
            self._traveller.visit(self.axes.epoch_at(event.position().x()))
        else:
            self._point_at(event.position().x() if event.position().y() >= _TOP else None)

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def paintEvent(self, event: QPaintEvent) -> None:
        axes, colours = self.axes, theme.colours
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._backdrop_for(axes))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for line in self.chart.lines:
                self._paint_line(painter, axes, line, 2)
            if self.marked_epoch is not None:
                self._paint_mark(painter, axes, self.marked_epoch)
            self._paint_legend(painter, axes.area)
            if self.hasFocus():
                painter.setPen(colours.accent)
                painter.drawLine(axes.area.bottomLeft(), axes.area.bottomRight())

    def _takes(self, event: QKeyEvent) -> bool:
        ends_visit = event.key() in (Qt.Key.Key_Escape, Qt.Key.Key_Return, Qt.Key.Key_Enter)
        return event.key() in _STEPS or (ends_visit and self._traveller.moment is not None)

    def _point_at(self, x: float | None) -> None:
        if x != self._pointer:
            self._pointer = x
            self.pointed.emit()

    def _backdrop_for(self, axes: Axes) -> QPixmap:
        ratio = self.devicePixelRatioF()
        key = (axes, ratio, theme.colours, self.chart.title, self.chart.earlier)
        if self._backdrop is None or self._backdrop[0] != key:
            picture = QPixmap(self.size() * ratio)
            picture.setDevicePixelRatio(ratio)
            picture.fill(theme.colours.surface)
            with QPainter(picture) as painter:
                self._paint_axes(painter, axes)
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                for line in self.chart.earlier:
                    self._paint_line(painter, axes, line, 1.5)
            self._backdrop = key, picture
        return self._backdrop[1]

    def _paint_axes(self, painter: QPainter, axes: Axes) -> None:
        area, colours = axes.area, theme.colours
        painter.setFont(font(10))
        for value in axes.scale.ticks(int(area.height() / 22)):
            y = float(axes.y(value))
            painter.setPen(colours.border)
            painter.drawLine(QLineF(area.left(), y, area.right(), y))
            painter.setPen(colours.muted)
            box = QRectF(0, y - 7, _LEFT - 4, 14)
            painter.drawText(box, _Align.AlignRight | _Align.AlignVCenter, tick_text(value))
        for epoch in axes.epoch_ticks():
            box = QRectF(float(axes.x(epoch)) - 30, area.bottom() + 2, 60, _BOTTOM - 2)
            text = tick_text(epoch) if epoch else "epoch 0"
            overhang = (
                box.center().x() + painter.fontMetrics().horizontalAdvance(text) / 2 - self.width()
            )
            painter.drawText(box.translated(-max(0, overhang), 0), _Align.AlignCenter, text)
        painter.setFont(font(11))
        _paint_text(painter, QRectF(0, 0, self.width() - _MENU_ROOM, _TOP - 6), self.chart.title)
        painter.setPen(colours.faint)
        painter.drawLine(area.bottomLeft(), area.bottomRight())

    def _paint_line(self, painter: QPainter, axes: Axes, line: Line, width: float) -> None:
        points, colour = axes.points(line.epochs, line.values), getattr(theme.colours, line.colour)
        if len(points) < 2:
            return
        if line.dashed:
            painter.setPen(QPen(colour, 1, Qt.PenStyle.DashLine))
            painter.drawPolyline(_polygon(points))
            return
        # Qt strokes one long wide path very slowly, and separate segments quickly.
        self._segments.resize(len(points) - 1)
        self._segments.ndarray()[:] = np.hstack([points[:-1], points[1:]])
        painter.setPen(QPen(colour, width))
        painter.drawLines(*self._segments.drawargs())

    def _paint_mark(self, painter: QPainter, axes: Axes, epoch: int) -> None:
        area, colours, x = axes.area, theme.colours, float(axes.x(epoch))
        pen = QPen(colours.muted, 1, Qt.PenStyle.DotLine)
        if self._traveller.moment:
            future = QRectF(QPointF(x, area.top() - 1), area.bottomRight() + QPointF(2, 1))
            painter.fillRect(future, translucent(colours.surface, 0.6))
            pen = QPen(colours.text, 1.5)
            painter.setBrush(colours.surface)
        painter.setPen(pen)
        painter.drawLine(QLineF(x, area.top(), x, area.bottom()))
        if self._traveller.moment:
            painter.drawEllipse(QPointF(x, area.bottom()), 3.5, 3.5)

    def _paint_legend(self, painter: QPainter, area: QRectF) -> None:
        if not (legend := self.chart.legend):
            return
        painter.setFont(font(10))
        widest = max(painter.fontMetrics().horizontalAdvance(name) for _, name in legend)
        width = min(widest + _SWATCH + 4, area.width() - 10)
        box = QRectF(area.right() - width, area.top() + 1, width, _LEGEND_LINE * len(legend))
        painter.fillRect(box, translucent(theme.colours.surface, 0.8))
        for at, (colour, name) in enumerate(legend):
            line = QRectF(box.left(), box.top() + at * _LEGEND_LINE, width, _LEGEND_LINE)
            swatch = QRectF(line.left() + 2, line.center().y() - 1, _SWATCH - 6, 2)
            painter.fillRect(swatch, getattr(theme.colours, colour))
            painter.setPen(theme.colours.text)
            _paint_text(painter, line.adjusted(_SWATCH, 0, 0, 0), name)


def _paint_text(painter: QPainter, box: QRectF, text: str) -> None:
    text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(box.width()))
    painter.drawText(box, _Align.AlignVCenter | Qt.TextFlag.TextSingleLine, text)


def _polygon(points: Array) -> QPolygonF:
    polygon: QPolygonF = pg.functions.create_qpolygonf(len(points))
    pg.functions.ndarray_from_qpolygonf(polygon)[:] = points
    return polygon
