"""An activation's curve, with the current point on it."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen, QPolygonF

from nnstudio.explain.working import Working
from nnstudio.network.activations import ACTIVATIONS
from nnstudio.network.parts import Neuron
from nnstudio.ui.text import draw_centred
from nnstudio.ui.theme import theme

_LEAST_REACH, _FARTHEST = 4, 1e9
_WAVE_REACH = 16  # any wider, and a sine would be a blur
_MOST_POINTS = 24
_LABEL = 11


@dataclass(frozen=True)
class _Plot:
    low: float  # of z
    high: float
    bottom: float  # of a
    top: float

    def at(self, z: float, a: float, width: float, height: float) -> QPointF:
        across, up = (z - self.low) / (self.high - self.low), (a - self.bottom) / self.span
        return QPointF(across * width, (1 - up) * height)

    @property
    def span(self) -> float:
        return self.top - self.bottom


@dataclass(frozen=True)
class Curve:
    activation: str
    alpha: float
    points: tuple[tuple[float, float], ...]  # (z, a)
    rect: QRectF

    @classmethod
    def of(cls, working: Working, at: int, index: int | None, known: int, rect: QRectF) -> "Curve":
        """The point of one neuron or of each, if it is among the `known` and not hidden."""
        layer, points = working.network.layers[at], []
        for each in range(min(layer.size, _MOST_POINTS)) if index is None else [index]:
            z, a = working.z(Neuron(at, each)).value, working.a(Neuron(at, each)).value
            if each < known and z is not None and a is not None and max(abs(z), abs(a)) < _FARTHEST:
                points.append((z, a))
        return cls(layer.activation, layer.effective_alpha, tuple(points), rect)

    def paint(self, painter: QPainter) -> None:
        colours, frame = theme.colours, self.rect.adjusted(5, _LABEL + 4, -_LABEL - 2, -6)
        size = frame.width(), frame.height()
        plot, line = _traced(self.activation, self.alpha, *self._window(), *size)
        origin = plot.at(min(max(0, plot.low), plot.high), 0, *size)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(frame.topLeft())
        painter.setPen(colours.faint)
        painter.drawLine(QLineF(0, origin.y(), size[0], origin.y()))
        painter.drawLine(QLineF(origin.x(), 0, origin.x(), size[1]))
        painter.setPen(QPen(colours.muted, 1.6))
        painter.drawPolyline(line)
        painter.setBrush(colours.accent)
        for z, a in self.points:
            if plot.low <= z <= plot.high:
                point = plot.at(z, a, *size)
                if len(self.points) == 1:
                    painter.setPen(QPen(colours.accent, 1, Qt.PenStyle.DashLine))
                    painter.drawLine(point, QPointF(point.x(), origin.y()))
                    painter.drawLine(point, QPointF(origin.x(), point.y()))
                painter.setPen(colours.surface)
                painter.drawEllipse(point, 4.5, 4.5)
        draw_centred(painter, QPointF(size[0] + 8, origin.y()), "z", _LABEL, colours.muted)
        draw_centred(painter, QPointF(origin.x(), -9), "a", _LABEL, colours.muted)
        painter.restore()

    def _window(self) -> tuple[float, float]:
        """It grows by doubling, so that the curve holds still while the point moves."""
        farthest = max((abs(z) for z, _ in self.points), default=0)
        reach = 2.0 ** math.ceil(math.log2(max(_LEAST_REACH, 1.1 * farthest)))
        if self.activation == "sine" and reach > _WAVE_REACH:
            centre = round(self.points[0][0] / _LEAST_REACH) * _LEAST_REACH
            return centre - 2 * _LEAST_REACH, centre + 2 * _LEAST_REACH
        return -reach, reach


@lru_cache(maxsize=16)
def _traced(
    name: str, alpha: float, low: float, high: float, width: float, height: float
) -> tuple[_Plot, QPolygonF]:
    z = np.linspace(low, high, 97)
    with np.errstate(all="ignore"):
        a = np.clip(ACTIVATIONS[name](z, alpha), -2 * _FARTHEST, 2 * _FARTHEST)
    plot = _Plot(low, high, min(0, float(a.min())), max(1, float(a.max())))
    pairs = zip(z.tolist(), a.tolist(), strict=True)
    return plot, QPolygonF([plot.at(x, y, width, height) for x, y in pairs])
