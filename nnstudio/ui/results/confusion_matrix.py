"""How often each class is taken for each other."""

from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from nnstudio.document.document import Document
from nnstudio.document.evaluation.results import Confusion, confusion, rows_of
from nnstudio.document.learning.time_travel import moments_of
from nnstudio.network.arrays import Indices
from nnstudio.numerals import count_of
from nnstudio.ui.results.axes import LINE, SMALL_TEXT, draw_titles
from nnstudio.ui.results.marks import draw_outline
from nnstudio.ui.results.view import NO_ROWS, View
from nnstudio.ui.text import SMALLEST_TEXT, draw_centred, elided, size_to_fit, text_width
from nnstudio.ui.theme import TEXT_SIZE, mix, theme

_WIDEST_NAME = 70


class ConfusionMatrix(View):
    title = "Confusion matrix"
    icon = "grid"

    @classmethod
    def suits(cls, document: Document) -> bool:
        return bool(rows_of(document).encoding.classes)

    @property
    def subject(self) -> object:
        return super().subject, self._epoch

    @property
    def summary(self) -> str:
        """It names its epoch, since in a run the matrix may lag behind the loss plot."""
        counts = self._confusion.counts
        rows = count_of(counts.sum(), "test row" if self.rows.is_test.any() else "row")
        text = f"{count_of(counts.sum() - counts.trace(), 'mistake')} in {rows}"
        return f"Epoch {self._epoch:,}: {text}" if self._epoch else text

    def prepare(self) -> View:
        _ = self._confusion
        return self

    def cell(self, actual: int, picked: int, rect: QRectF) -> QRectF:
        grid, count = self._grid(rect), len(self.rows.classes)
        width, height = grid.width() / count, grid.height() / count
        return QRectF(grid.left() + picked * width, grid.top() + actual * height, width, height)

    def draw_data(self, painter: QPainter, rect: QRectF) -> None:
        colours, counts, grid = theme.colours, self._confusion.counts, self._grid(rect)
        painter.fillRect(grid, colours.canvas)
        shares = counts / counts.sum(axis=1, keepdims=True).clip(1)
        for actual, picked in np.argwhere(counts).tolist():
            box, text = self.cell(actual, picked, rect), str(counts[actual, picked])
            tint = colours.positive if actual == picked else colours.bad
            shade = mix(colours.surface, tint, 0.18 + 0.42 * shares[actual, picked])
            painter.fillRect(box.adjusted(0.5, 0.5, -0.5, -0.5), shade)
            size = size_to_fit(text, min(TEXT_SIZE, int(0.65 * box.height())), box.width() - 2)
            if size >= SMALLEST_TEXT:
                draw_centred(painter, box.center(), text, size, colours.text)
        self._draw_names(painter, rect)
        centre = QPointF(rect.center().x(), rect.top() + LINE / 2)
        draw_centred(painter, centre, self.summary, SMALL_TEXT, colours.muted)

    def draw_mark(self, painter: QPainter, rect: QRectF) -> None:
        found = self._confusion
        for at in np.flatnonzero(np.isin(found.rows, self.rows.holding(self.document)))[:1]:
            draw_outline(painter, self.cell(found.actual[at], found.picked[at], rect))

    def rows_at(self, point: QPointF, rect: QRectF) -> Indices:
        place = self._place_at(point, rect)
        return self._confusion.rows_in(*place) if place else NO_ROWS

    def tip_at(self, point: QPointF, rect: QRectF) -> str:
        if not (place := self._place_at(point, rect)):
            return ""
        count, (actual, picked) = self._confusion.counts[place], place
        names = self.rows.classes
        tip = f"Actual {names[actual]}, predicted {names[picked]}: {count_of(count, 'row')}"
        return f"{tip}\nClick to put each on the canvas in turn" if count else tip

    @cached_property
    def _confusion(self) -> Confusion:
        return confusion(self.document.network, self.rows)

    @property
    def _epoch(self) -> int | None:
        """None unless the network is just as the newest epoch left it."""
        moments = moments_of(self.document)
        is_trained = moments and moments[-1].network is self.document.network
        return moments[-1].epoch if is_trained else None

    @property
    def _name_width(self) -> int:
        widest = max(text_width(name, SMALL_TEXT) for name in self.rows.classes)
        return min(_WIDEST_NAME, int(widest) + 1)

    def _grid(self, rect: QRectF) -> QRectF:
        return rect.adjusted(LINE + self._name_width + 6, LINE + 4, 0, -2 * LINE)

    def _place_at(self, point: QPointF, rect: QRectF) -> tuple[int, int] | None:
        grid, count = self._grid(rect), len(self.rows.classes)
        down = (point.y() - grid.top()) / grid.height()
        across = (point.x() - grid.left()) / grid.width()
        is_inside = 0 <= down < 1 and 0 <= across < 1
        return (int(down * count), int(across * count)) if is_inside else None

    def _draw_names(self, painter: QPainter, rect: QRectF) -> None:
        grid, muted, width = self._grid(rect), theme.colours.muted, self._name_width
        draw_titles(painter, grid.adjusted(0, 0, 0, LINE), width + 5, "Predicted", "Actual")
        for at, name in enumerate(self.rows.classes):
            box = self.cell(at, at, rect)
            if box.height() < SMALL_TEXT:
                return  # too many classes to name; the tooltips still do
            beside = elided(name, SMALL_TEXT, width)
            left = grid.left() - 4 - text_width(beside, SMALL_TEXT) / 2
            draw_centred(painter, QPointF(left, box.center().y()), beside, SMALL_TEXT, muted)
            below = elided(name, SMALL_TEXT, int(box.width() - 2))
            centre = QPointF(box.center().x(), grid.bottom() + 9)
            draw_centred(painter, centre, below, SMALL_TEXT, muted)
