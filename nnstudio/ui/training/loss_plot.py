"""A chart against the epoch, which is also the handle for travelling in time."""

import html
import math

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QMouseEvent, QPainter

# isort: split
import pyqtgraph as pg  # after PySide6, or it may pick another Qt binding

from nnstudio.numerals import superscript
from nnstudio.ui.text import elided_name
from nnstudio.ui.theme import font, theme, translucent
from nnstudio.ui.training.charts import Chart, Line
from nnstudio.ui.training.traveller import Traveller
from nnstudio.ui.widgets.fields import ENTER_KEYS

_TITLE_HEIGHT, _SWATCH_ROOM = 18, 30
_FEW_EPOCHS = 8  # below this, pyqtgraph may label fractions of an epoch
_MOST_DECADE_LABELS = 4
_MOST_PLAIN_ZEROS = 4
_STEPS: dict[int, int] = {
    Qt.Key.Key_Left: -1,
    Qt.Key.Key_Right: 1,
    Qt.Key.Key_PageUp: -10,
    Qt.Key.Key_PageDown: 10,
    Qt.Key.Key_Home: -(2**31),
    Qt.Key.Key_End: 2**31,
}


class _HeightAxis(pg.AxisItem):  # type: ignore[misc]
    def logTickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        """All as plain numbers or, if one would be too long, all as powers of ten."""
        powers = [round(value) for value in values]
        if all(abs(power) <= _MOST_PLAIN_ZEROS for power in powers):
            return [f"{10.0**power:g}" for power in powers]
        return ["10" + superscript(power).replace("-", "⁻") for power in powers]


class LossPlot(pg.PlotWidget):  # type: ignore[misc]
    pointed = Signal()  # `pointed_epoch` is another one

    def __init__(self, traveller: Traveller | None = None, *, compact: bool = False) -> None:
        """Without a `traveller`, the plot is only to look at.

        A `compact` plot has no titles on its axes, and smaller captions.
        """
        super().__init__(enableMenu=False, axisItems={"left": _HeightAxis("left")})
        self.chart = Chart()
        self.curves: dict[Line, pg.PlotCurveItem] = {}
        self.legend = pg.TextItem(anchor=(1, 0))
        self._title = pg.TextItem()
        self._title_size = 10 if compact else 11
        self.branch_points = pg.ScatterPlotItem(size=7, pen=None)
        self._marker = pg.InfiniteLine()
        self._future = pg.LinearRegionItem(movable=False, pen=pg.mkPen(None))
        self._traveller, self._compact = traveller, compact
        self._extent: tuple[int, tuple[float, float], bool] | None = None
        self._pointer: float | None = None
        self._dots: list[tuple[float, float, QColor]] = []
        self.setAccessibleName("Loss plot")
        self.setInteractive(False)  # a drag travels in time: it neither pans nor zooms
        if traveller:
            self.setAccessibleDescription(
                "Left and Right show earlier epochs. Enter goes on from one."
            )
            self.viewport().setCursor(Qt.CursorShape.SizeHorCursor)
        else:
            self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._lay_out()
        self._paint_theme()
        self.mark(None)
        theme.changed.connect(self._paint_theme)
        self.getViewBox().sigResized.connect(self._write_captions)

    @property
    def pointed_epoch(self) -> float | None:
        return None if self._pointer is None else self._epoch_at(self._pointer)

    def x_of(self, epoch: float) -> float:
        return float(self.getViewBox().mapViewToScene(QPointF(epoch, 0)).x())

    def show_chart(self, chart: Chart, last_epoch: int) -> None:
        """The epoch axis reaches to `last_epoch` at least, so that it stands still during a run."""
        old, self.chart = self.chart, chart
        if chart.logarithmic != old.logarithmic:
            self._remove_curves()
        self._update_curves()
        self._set_extent(max(1, last_epoch, chart.last_epoch))
        if (chart.title, chart.quantity, chart.legend) != (old.title, old.quantity, old.legend):
            self._write_captions()

    def mark(self, epoch: int | None) -> None:
        """A line at this epoch. During a visit it is a handle, and what came later is pale."""
        visiting, colours = self._is_visiting, theme.colours
        self._marker.setVisible(epoch is not None)
        self._future.setVisible(epoch is not None and visiting)
        if epoch is None:
            return
        self._marker.setValue(epoch)
        self._marker.clearMarkers()
        if visiting:
            self._marker.setPen(colours.text, width=1.5)
            self._marker.addMarker("o", position=0.04, size=7)
            self._future.setRegion((epoch, self.viewRange()[0][1]))
        else:
            self._marker.setPen(colours.muted, style=Qt.PenStyle.DotLine)

    def draw(self, painter: QPainter, rect: QRectF) -> None:
        """Paint the plot as vectors, as large as fits `rect` in its present proportions."""
        self.render(painter, QRectF(rect), self.viewport().rect())

    def event(self, event: QEvent) -> bool:
        is_claim = event.type() == QEvent.Type.ShortcutOverride
        if is_claim and isinstance(event, QKeyEvent) and self._takes(event):
            event.accept()  # Home, End and the Page keys are the stepper's elsewhere
            return True
        return bool(super().event(event))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not (self._traveller and self._takes(event)):
            event.ignore()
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

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        x = event.position().x()
        if self._traveller and event.buttons() & Qt.MouseButton.LeftButton:
            self._traveller.visit(self._epoch_at(x))
            self._point_at(None)
        else:
            self._point_at(x)

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._paint_axes()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._paint_axes()

    @property
    def _is_visiting(self) -> bool:
        return self._traveller is not None and self._traveller.moment is not None

    def _takes(self, event: QKeyEvent) -> bool:
        if event.key() == Qt.Key.Key_Escape:
            return self._is_visiting or self._pointer is not None
        return event.key() in _STEPS or (event.key() in ENTER_KEYS and self._is_visiting)

    def _epoch_at(self, x: float) -> float:
        return float(self.getViewBox().mapSceneToView(QPointF(x, 0)).x())

    def _point_at(self, x: float | None) -> None:
        if x != self._pointer:
            self._pointer = x
            self.pointed.emit()

    def _lay_out(self) -> None:
        self.hideButtons()
        self.disableAutoRange()
        left, bottom = self.getAxis("left"), self.getAxis("bottom")
        for axis in (left, bottom):
            axis.enableAutoSIPrefix(False)
            axis.setStyle(tickFont=font(10), tickLength=3, maxTickLevel=0, maxTextLevel=0)
            axis.setStyle(hideOverlappingLabels=False)
            axis.label.setFont(font(10))
        if self._compact:
            self.getPlotItem().layout.setContentsMargins(0, _TITLE_HEIGHT + 2, 15, 0)
            left.setWidth(46)
            bottom.setHeight(16)
        else:
            self.getPlotItem().layout.setContentsMargins(0, _TITLE_HEIGHT + 4, 12, 0)
            left.setWidth(50)
            bottom.setHeight(28)
            bottom.setLabel("epoch")
        for height, item in enumerate((self.branch_points, self._future, self._marker), 2):
            item.setZValue(height)
            self.addItem(item)
        for caption, size in ((self._title, self._title_size), (self.legend, 10)):
            caption.setParentItem(self.getPlotItem())
            caption.setFont(font(size))
            caption.textItem.document().setDocumentMargin(2)

    def _update_curves(self) -> None:
        """A line that has not changed is left alone, and the others reuse the items that exist."""
        chart, old = self.chart, self.curves
        lines = chart.earlier + chart.lines
        spare = [curve for line, curve in old.items() if line not in lines]
        self.curves = {}
        for line in lines:
            if (curve := old.get(line)) is None:
                if spare:
                    curve = spare.pop(0)
                else:
                    self.addItem(curve := pg.PlotCurveItem(antialias=True, skipFiniteCheck=True))
                curve.setData(*line.points(chart.logarithmic))
                _style(curve, line, chart.lines.index(line) if line in chart.lines else None)
            self.curves[line] = curve
        for curve in spare:
            self.removeItem(curve)
        self._dot_branches()

    def _dot_branches(self) -> None:
        dots = [
            (float(epoch), float(height), getattr(theme.colours, line.colour))
            for line, curve in self.curves.items()
            if line.branch_epoch and not line.dashed
            for epoch, height in zip(*(each[:1] for each in curve.getData()), strict=True)
        ]
        if dots != self._dots:
            self._dots = dots
            self.branch_points.setData([{"pos": (x, y), "brush": ink} for x, y, ink in dots])

    def _remove_curves(self) -> None:
        while self.curves:
            self.removeItem(self.curves.popitem()[1])

    def _set_extent(self, last_epoch: int) -> None:
        (low, high), logarithmic = self.chart.span, self.chart.logarithmic
        if (extent := (last_epoch, (low, high), logarithmic)) == self._extent:
            return
        self._extent = extent
        decades = math.ceil((high - low) / _MOST_DECADE_LABELS)
        left, bottom = self.getAxis("left"), self.getAxis("bottom")
        left.setLogMode(logarithmic)
        left.setTickSpacing(levels=[(decades, 0)] if logarithmic else None)
        bottom.setTickSpacing(levels=[(1, 0)] if last_epoch < _FEW_EPOCHS else None)
        self.setRange(xRange=(0, last_epoch), yRange=(low, high), padding=0.01)

    def _write_captions(self) -> None:
        colours, area = theme.colours, self.getViewBox().geometry()
        title = elided_name(self.chart.title, self._title_size, self.width() - 4)
        self._title.setText(title, colours.muted)
        if not self._compact:
            self.getAxis("left").setLabel(self.chart.quantity)
        self.legend.setPos(area.topRight())
        entries = (
            f'<span style="color: {getattr(colours, colour).name()}">━</span> '
            + html.escape(elided_name(name, 10, int(area.width() - _SWATCH_ROOM)))
            for colour, name in self.chart.legend
        )
        self.legend.setHtml("<br>".join(entries))
        self.legend.setVisible(bool(self.chart.legend))

    def _paint_axes(self) -> None:
        colours = theme.colours
        self.getAxis("left").setPen(colours.faint)
        self.getAxis("bottom").setPen(colours.accent if self.hasFocus() else colours.faint)
        for axis in map(self.getAxis, ("left", "bottom")):
            axis.setTextPen(colours.muted)  # last, as either pen also colours the axis's label

    def _paint_theme(self) -> None:
        colours = theme.colours
        self.setBackground(colours.surface)
        self._future.setBrush(translucent(colours.surface, 0.6))
        self.legend.fill = pg.mkBrush(translucent(colours.surface, 0.8))
        self.legend.setColor(colours.text)
        self._paint_axes()
        self._remove_curves()
        self._update_curves()
        self._write_captions()


def _style(curve: pg.PlotCurveItem, line: Line, rank: int | None) -> None:
    """`rank` is its place among the present lines, which are bold and lie over the earlier ones."""
    colour = getattr(theme.colours, line.colour)
    if line.dashed:
        curve.setPen(colour, style=Qt.PenStyle.DashLine)
    else:
        curve.setPen(colour, width=1.5 if rank is None else 2)
    # Qt strokes one long wide path very slowly, and separate segments quickly.
    curve.setSegmentedLineMode("off" if line.dashed else "on")
    curve.setZValue(0 if rank is None else 1 + rank / 10)
