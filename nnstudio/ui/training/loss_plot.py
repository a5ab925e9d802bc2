"""Train and test loss against the epoch."""

import math

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent

# isort: split
import pyqtgraph as pg  # after PySide6, or it may pick another Qt binding

from nnstudio.network.arrays import Array
from nnstudio.numerals import format_number
from nnstudio.ui.theme import font, theme

_LARGEST_SHOWN = 1e280  # Qt cannot map ranges near the largest float


class _LossAxis(pg.AxisItem):  # type: ignore[misc]
    """Short labels, and few enough of them for a small plot."""

    logarithmic = False

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        room = max(2, int(size / 24))
        if self.logarithmic:
            step: float = max(1, math.ceil((high - low) / room))
        else:
            step = _round_step((high - low) / room)
        return [(step, _multiples(step, low, high))]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        return [_tick(10.0**value if self.logarithmic else value) for value in values]


class _EpochAxis(pg.AxisItem):  # type: ignore[misc]
    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        step = max(1, _round_step((high - low) / max(2, int(size / 50))))
        return [(step, _multiples(step, low, high))]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        return [f"{value:,.0f}" if value < 1e5 else _tick(value) for value in values]


class LossPlot(pg.PlotWidget):  # type: ignore[misc]
    pointed = Signal()  # `pointed_row` is another one

    def __init__(self) -> None:
        self._loss_axis, self._epoch_axis = _LossAxis("left"), _EpochAxis("bottom")
        self._curve: Array = np.empty((0, 3))
        self._last_epoch = 1
        self._pointer: QPointF | None = None
        axes: dict[str, pg.AxisItem] = {"left": self._loss_axis, "bottom": self._epoch_axis}
        super().__init__(axisItems=axes, enableMenu=False)
        self.setAccessibleName("Loss plot")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMinimumHeight(110)
        self.hideButtons()
        self.setMouseEnabled(False, False)
        self.disableAutoRange()
        self.getPlotItem().layout.setContentsMargins(0, 6, 8, 0)
        self.train_line, self.test_line = (pg.PlotCurveItem(antialias=True) for _ in range(2))
        self._marker = pg.InfiniteLine()
        for item in (self._marker, self.test_line, self.train_line):
            self.addItem(item)
        for axis in axes.values():
            axis.enableAutoSIPrefix(False)
            axis.setStyle(tickFont=font(10), tickLength=3, hideOverlappingLabels=False)
            axis.label.setFont(font(11))
        self._loss_axis.setWidth(48)
        self._epoch_axis.setHeight(30)
        self._paint_theme()
        theme.changed.connect(self._paint_theme)
        self._redraw()

    @property
    def pointed_row(self) -> Array | None:
        """The (epoch, train loss, test loss) nearest to the pointer, while it is over the plot."""
        if self._pointer is None or not len(self._curve):
            return None
        epoch = self.getViewBox().mapSceneToView(self._pointer).x()
        row: Array = self._curve[np.abs(self._curve[:, 0] - epoch).argmin()]
        return row

    def show_curve(self, curve: Array, last_epoch: int) -> None:
        """The epoch axis reaches to `last_epoch`, so that it stands still during a run."""
        if curve is not self._curve or last_epoch != self._last_epoch:
            self._curve, self._last_epoch = curve, last_epoch
            self._redraw()

    def set_logarithmic(self, logarithmic: bool) -> None:
        self._loss_axis.logarithmic = logarithmic
        self._loss_axis.picture = None  # its labels change even if its range does not
        self._redraw()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point_at(self.mapToScene(event.position().toPoint()))

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def _point_at(self, pointer: QPointF | None) -> None:
        self._pointer = pointer
        self._place_marker()
        self.pointed.emit()

    def _place_marker(self) -> None:
        row = self.pointed_row
        self._marker.setVisible(row is not None)
        if row is not None:
            self._marker.setValue(row[0])

    def _redraw(self) -> None:
        epochs, losses = self._curve[:, 0], self._curve[:, 1:].clip(max=_LARGEST_SHOWN)
        logarithmic = self._loss_axis.logarithmic
        if logarithmic:
            losses = np.log10(np.where(losses > 0, losses, np.nan))  # 0 has no logarithm
        for line, values in zip((self.train_line, self.test_line), losses.T, strict=True):
            known = np.isfinite(values)
            line.setData(epochs[known], values[known])
        shown = losses[np.isfinite(losses)]
        if logarithmic:
            low, high = (math.floor(shown.min()), shown.max()) if shown.size else (-2, 0)
            high = max(math.ceil(high), low + 1)
        else:
            low, high = 0, 1.05 * shown.max(initial=0) or 1
        self.setRange(xRange=(0, max(1, self._last_epoch)), yRange=(low, high), padding=0.01)
        self._place_marker()

    def _paint_theme(self) -> None:
        colours = theme.colours
        self.setBackground(colours.surface)
        for line, colour in ((self.train_line, colours.accent), (self.test_line, colours.good)):
            line.setPen(pg.mkPen(colour, width=2))
            line.setSegmentedLineMode("on")  # Qt strokes one long wide path very slowly
        self._marker.setPen(pg.mkPen(colours.muted, style=Qt.PenStyle.DotLine))
        for axis, title in ((self._loss_axis, "loss"), (self._epoch_axis, "epoch")):
            axis.setPen(colours.faint)
            axis.setTextPen(colours.muted)
            axis.setLabel(title, color=colours.muted.name())


def _round_step(least: float) -> float:
    """The smallest of 1, 2, 5, 10, 20 and so on that is at least `least`."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(factor * power for factor in (1, 2, 5, 10, 20) if factor * power >= least)


def _multiples(step: float, low: float, high: float) -> list[float]:
    return [step * count for count in range(math.ceil(low / step), math.floor(high / step) + 1)]


def _tick(value: float) -> str:
    return format_number(value, 3 if value >= 1e-3 else 2) if value < 1e4 else _power(value)


def _power(value: float) -> str:
    digits, exponent = f"{value:.1e}".split("e")
    return f"{digits.removesuffix('.0')}e{int(exponent)}"
