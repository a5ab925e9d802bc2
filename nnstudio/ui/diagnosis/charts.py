"""Drawing the Layers tab: a table of histograms, and gradient size on a log scale."""

import math

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter

from nnstudio.network.naming import Names
from nnstudio.numerals import MINUS, OVERFLOW, format_significant, typeset_number
from nnstudio.training.diagnosis.probe import Probe
from nnstudio.training.diagnosis.spreads import BINS, Spread, layer_values, spread_of
from nnstudio.ui.text import Scribe, draw_centred, elided, size_to_fit, text_width
from nnstudio.ui.theme import SPACE, theme

HEADINGS_WIDTH = 22 * SPACE
_ROWS = ("Weights", "Activations", "Gradients")
_TEXT, _SMALL_TEXT = 11, 10
_LINE = 16
_AXIS_WIDTH = 11 * SPACE
_FEWEST_DECADES = 4  # so that layers of much the same size look it


def draw_headings(painter: QPainter, table: QRectF, source: str) -> None:
    scribe = Scribe(painter)
    painter.setPen(theme.colours.muted)
    scribe.write(3 * SPACE, table.top() + _LINE / 2, source, _TEXT)
    painter.setPen(theme.colours.text)
    for heading, cell in zip(_ROWS, _cells(table), strict=True):
        scribe.write(3 * SPACE, cell.center().y() - SPACE, heading, _TEXT)


def draw_layer(painter: QPainter, column: QRectF, probe: Probe, layer: int, names: Names) -> None:
    colours = theme.colours
    title = f"{names.layer(layer)} · {probe.network.layers[layer].function.title}"
    title = elided(title, _TEXT, int(column.width()) - SPACE, True)
    top = QPointF(column.center().x(), column.top() + _LINE / 2)
    draw_centred(painter, top, title, _TEXT, colours.text, bold=True)
    for values, cell in zip(layer_values(probe, layer), _cells(column), strict=True):
        if spread := spread_of(values):
            _draw_histogram(painter, cell, spread)
        else:
            draw_centred(painter, cell.center(), OVERFLOW, _TEXT, colours.bad)


def draw_overview(
    painter: QPainter, area: QRectF, probe: Probe, shown: range, names: Names
) -> None:
    """A bar for each layer. Those whose histograms are on show have the accent colour."""
    colours, plot, scribe = theme.colours, _plot_of(area), Scribe(painter)
    sizes = probe.gradient_sizes[1:]
    title = "Gradient size, log scale" if probe.has_targets else "Gradient of output 1, log scale"
    heading = QPointF(area.center().x(), area.top() + _LINE / 2)
    draw_centred(painter, heading, title, _TEXT, colours.text, bold=True)
    powers = [math.log10(size) for size in sizes if 0 < size < math.inf] or [0.0]
    top = math.ceil(max(powers))
    step = math.ceil(max(top - min(powers) + 0.3, _FEWEST_DECADES) / 4)
    for line in range(5):
        y = plot.top() + line * plot.height() / 4
        painter.setPen(colours.border)
        painter.drawLine(QLineF(plot.left(), y, plot.right(), y))
        power = top - line * step
        label = f"1e{power}".replace("-", MINUS) if power else "1"
        painter.setPen(colours.muted)
        scribe.write(plot.left() - SPACE - text_width(label, _SMALL_TEXT), y, label, _SMALL_TEXT)
    pitch = plot.width() / len(sizes)
    width = min(0.7 * pitch, 8 * SPACE) if pitch > SPACE else pitch
    for at, size in enumerate(sizes, start=1):
        height, colour = 2.0, colours.bad  # 0 and overflow have no place on the scale
        if 0 < size < math.inf:
            height = plot.height() * (1 - (top - math.log10(size)) / (4 * step))
            colour = colours.accent if at in shown else colours.faint
        middle = plot.left() + (at - 0.5) * pitch
        painter.fillRect(QRectF(middle - width / 2, plot.bottom() - height, width, height), colour)
        if pitch >= 4 * SPACE or at in (1, len(sizes)):
            room = pitch if pitch >= 4 * SPACE else 6 * SPACE
            name = elided(names.layer(at).removeprefix("Layer "), _SMALL_TEXT, int(room))
            below = QPointF(middle, plot.bottom() + _LINE / 2)
            draw_centred(painter, below, name, _SMALL_TEXT, colours.muted)
    if not all(0 < size < math.inf for size in sizes):
        key = "Red: exactly 0" if 0 in sizes else f"Red: {OVERFLOW}"
        corner = plot.topLeft() + QPointF(SPACE, _LINE / 2)
        painter.setPen(colours.bad)
        scribe.write(corner.x(), corner.y(), key, _SMALL_TEXT)


def layer_at(area: QRectF, count: int, x: float) -> int:
    """The layer whose bar in the overview is nearest."""
    plot = _plot_of(area)
    return 1 + min(max(int((x - plot.left()) / plot.width() * count), 0), count - 1)


def _plot_of(overview: QRectF) -> QRectF:
    return overview.adjusted(_AXIS_WIDTH, _LINE + 2 * SPACE, 0, -_LINE)


def _cells(column: QRectF) -> list[QRectF]:
    height = (column.height() - _LINE) / len(_ROWS)
    tops = (column.top() + _LINE + at * height for at in range(len(_ROWS)))
    return [QRectF(column.left(), top, column.width(), height) for top in tops]


def _draw_histogram(painter: QPainter, cell: QRectF, spread: Spread) -> None:
    colours = theme.colours
    plot = cell.adjusted(2 * SPACE, SPACE, -2 * SPACE, 2 - _LINE)
    pitch, tallest = plot.width() / BINS, spread.counts.max()
    painter.fillRect(QRectF(plot.left(), plot.bottom(), plot.width(), 1), colours.border)
    for at, count in enumerate(spread.counts.tolist()):
        if count:
            height = max(1.0, plot.height() * count / tallest)
            bar = QRectF(plot.left() + at * pitch, plot.bottom() - height, pitch - 1, height)
            painter.fillRect(bar, colours.of_sign(at - BINS // 2))
    text = f"{_short(spread.low)} to {_short(spread.high)}"
    if spread.low == spread.high:
        text = f"all {_short(spread.low)}"
    size = size_to_fit(text, _SMALL_TEXT, cell.width() - SPACE)
    below = QPointF(cell.center().x(), plot.bottom() + _LINE / 2)
    draw_centred(painter, below, text, size, colours.muted)


def _short(value: float) -> str:
    if value == 0 or 0.01 <= abs(value) < 1e4:
        return format_significant(value, 1 if abs(value) < 100 else 0)
    return typeset_number(f"{value:.0e}")
