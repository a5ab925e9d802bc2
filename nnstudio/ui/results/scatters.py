"""The fitted curve, predicted against actual, and an autoencoder's code."""

from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen, QPolygonF

from nnstudio.document.document import Document
from nnstudio.document.evaluation import results
from nnstudio.document.evaluation.plane import Span, span_of
from nnstudio.network.arrays import Array
from nnstudio.ui.results.view import Scatter
from nnstudio.ui.theme import theme

_CURVE_POINTS = 160


class FittedCurve(Scatter):
    title = "Fitted curve"
    icon = "chart-bell-curve-cumulative"
    runs_all_rows = False

    @classmethod
    def suits(cls, document: Document) -> bool:
        encoding = results.rows_of(document).encoding
        name, *others = encoding.input_columns
        return not others and name not in encoding.categories

    @property
    def titles(self) -> tuple[str, str]:
        encoding = self.rows.encoding
        return encoding.input_columns[0], encoding.outputs[self.output].label

    def locate(self) -> Array:
        rows = self.rows
        actual = rows.encoding.decode(rows.targets)[:, self.output]
        return np.stack([rows.table.columns[self.titles[0]], actual], axis=1)

    @property
    def current_point(self) -> Array:
        case = self._case_in_numbers()
        return self._along(case[0]) if len(case) else np.empty((0, 2))

    def draw_over(self, painter: QPainter, rect: QRectF) -> None:
        axes = self.axes(rect)
        points = self._along(np.linspace(*axes.x_range, _CURVE_POINTS))
        low, high = axes.y_range
        y = np.nan_to_num(points[:, 1]).clip(low, high)
        # Where the curve is out of range it is left out, or it would look flat along the frame.
        leaves = (y[:-1] == y[1:]) & np.isin(y[1:], (low, high))
        painter.setPen(QPen(theme.colours.negative, 2.5))
        for run in np.split(axes.pixels(points), np.flatnonzero(leaves) + 1):
            if len(run) > 1:
                painter.drawPolyline(QPolygonF([QPointF(*each) for each in run.tolist()]))

    def case_at(self, point: QPointF, rect: QRectF) -> tuple[float, ...] | None:
        axes = self.axes(rect)
        return axes.value_at(point)[:1] if axes.area.contains(point) else None

    def _along(self, x: Array) -> Array:
        y = results.curve(self.document.network, self.rows.encoding, x)[:, self.output]
        return np.stack([x, y], axis=1)


class PredictedAgainstActual(Scatter):
    title = "Predicted against actual"
    icon = "chart-line-variant"

    @classmethod
    def suits(cls, document: Document) -> bool:
        rows = results.rows_of(document)
        return not (rows.classes or rows.data.reconstruct)

    @property
    def titles(self) -> tuple[str, str]:
        name = self.rows.encoding.outputs[self.output].label
        return f"Actual {name}", f"Predicted {name}"

    def locate(self) -> Array:
        predicted = results.predictions(self.document.network, self.rows)[:, self.output]
        return np.stack(
            [self.rows.encoding.decode(self.rows.targets)[:, self.output], predicted], axis=1
        )

    @cached_property
    def ranges(self) -> tuple[Span, Span]:
        actual = span_of(self.points[:, 0])  # for both, so that the axes hold still in training
        return actual, actual

    def draw_under(self, painter: QPainter, rect: QRectF) -> None:
        area = self.axes(rect).area
        painter.setPen(QPen(theme.colours.faint, 1, Qt.PenStyle.DashLine))
        painter.drawLine(area.bottomLeft(), area.topRight())


class CodePlot(Scatter):
    title = "The two-neuron code"
    icon = "scatter-plot"

    @classmethod
    def suits(cls, document: Document) -> bool:
        reconstructs = results.rows_of(document).data.reconstruct
        return reconstructs and results.code_layer(document.network) is not None

    @property
    def subject(self) -> object:
        return super().subject, self.titles

    @property
    def titles(self) -> tuple[str, str]:
        names = self.document.names
        return names.neuron(self._layer, 0), names.neuron(self._layer, 1)

    def locate(self) -> Array:
        return results.codes(self.document.network, self.rows, self._layer)

    @property
    def current_point(self) -> Array:
        assert self.document.current_trace is not None
        return self.document.current_trace.a[self._layer]

    @property
    def _layer(self) -> int:
        layer = results.code_layer(self.document.network)
        assert layer is not None
        return layer
