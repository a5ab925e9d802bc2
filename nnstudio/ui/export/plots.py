"""The loss plot and the Results views as drawings, at a size of their own and in light colours."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QPainter

from nnstudio.ui.figures.drawing import Drawing
from nnstudio.ui.results.view import View
from nnstudio.ui.theme import LIGHT, theme
from nnstudio.ui.training.charts import Chart
from nnstudio.ui.training.loss_plot import LossPlot

_CHART_SIZE = QSizeF(480, 300)
_VIEW_SIZE = QSizeF(420, 400)
_MARGIN = 8


def with_legend(loss: Chart) -> Chart:
    """In the window, the numbers above the plot say which line is which."""
    if loss.legend or not loss.lines:
        return loss
    test, train = loss.lines
    named = ((train, "train"), (test, "test"))
    legend = tuple((line.colour, name) for line, name in named if np.isfinite(line.values).any())
    return replace(loss, legend=legend)


def chart_drawing(chart: Chart) -> Drawing:
    def draw(painter: QPainter) -> None:
        area = _inside(_CHART_SIZE)
        with _light_colours():
            plot = LossPlot()  # the window's own has its theme, size and pointer mark
            plot.setBackground(None)
            plot.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
            plot.resize(area.size().toSize())
            plot.show()  # lays it out
            plot.show_chart(chart, 0)
            plot.draw(painter, area)
            plot.hide()
            plot.deleteLater()

    # In SVG, Qt would draw pyqtgraph's axes under the clip of the item before, and so hide them.
    return Drawing(_CHART_SIZE, draw, clips=False)


def view_drawing(view: View) -> Drawing:
    def draw(painter: QPainter) -> None:
        with _light_colours():
            # A new one, because a view keeps pictures in the colours that it was first drawn in.
            type(view)(view.document, view.output).draw(painter, _inside(_VIEW_SIZE))

    return Drawing(_VIEW_SIZE, draw)


@contextmanager
def _light_colours() -> Iterator[None]:
    """Plots read the theme as they paint. Nothing is signalled, so the window is not affected."""
    colours, theme.colours = theme.colours, LIGHT
    try:
        yield
    finally:
        theme.colours = colours


def _inside(size: QSizeF) -> QRectF:
    return QRectF(QPointF(), size).adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)
