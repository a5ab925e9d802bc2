"""What every view of the results can do, and the part that all plots of points share."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import ClassVar

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from nnstudio.data.values import GAP
from nnstudio.document.document import Document
from nnstudio.document.evaluation.plane import Span, span_of
from nnstudio.document.evaluation.results import rows_of
from nnstudio.network.arrays import Array, Indices
from nnstudio.ui.results.axes import Axes
from nnstudio.ui.results.marks import Entry, Legend, draw_points, draw_ring
from nnstudio.ui.results.samples import sheet_rows, target_text
from nnstudio.ui.theme import theme

NO_ROWS: Indices = np.empty(0, np.intp)
_REACH = 6  # pixels from a point within which a click picks it
_MOST_POINTS = 3000


class View(ABC):
    """One picture of one document, in three layers. It needs no widget, only a painter."""

    title: ClassVar[str]
    icon: ClassVar[str]
    runs_all_rows: ClassVar[bool] = True  # and so may be too slow for every frame

    def __init__(self, document: Document, output: int = 0) -> None:
        """`output` is the one to plot, of a regression with several."""
        self.document = document
        self.rows = rows_of(document)
        self.output = output % len(self.rows.encoding.outputs)

    @classmethod
    @abstractmethod
    def suits(cls, document: Document) -> bool:
        """For a document whose data fits its network."""

    @property
    def subject(self) -> object:
        """All that `draw_data` depends on, so that its picture can be kept."""
        network = self.document.network if self.runs_all_rows else None
        return type(self), self.rows, self.output, network

    def prepare(self) -> "View":
        """Do the slow arithmetic ahead of drawing. Any thread may."""
        return self

    def draw(self, painter: QPainter, rect: QRectF) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.draw_under(painter, rect)
        self.draw_data(painter, rect)
        self.draw_over(painter, rect)

    def draw_under(self, painter: QPainter, rect: QRectF) -> None:  # noqa: B027
        """What lies behind the data. Most views have nothing there."""

    @abstractmethod
    def draw_data(self, painter: QPainter, rect: QRectF) -> None: ...

    def draw_over(self, painter: QPainter, rect: QRectF) -> None:  # noqa: B027
        """What lies in front of the data. Most views have nothing there."""

    @abstractmethod
    def draw_mark(self, painter: QPainter, rect: QRectF) -> None:
        """Where the current case is. It is for the window, so `draw` leaves it out."""

    @abstractmethod
    def rows_at(self, point: QPointF, rect: QRectF) -> Indices: ...

    def case_at(self, point: QPointF, rect: QRectF) -> tuple[float, ...] | None:
        """The input that an empty place stands for, if the view is drawn over the inputs."""
        return None

    def tip_at(self, point: QPointF, rect: QRectF) -> str:
        found = self.rows_at(point, rect)
        if not len(found):
            return "" if self.case_at(point, rect) is None else "Click or drag to set the input"
        rows, row = self.rows, int(found[0])
        answer = target_text(rows.table, row, self.document.decimals)
        number = sheet_rows(rows.data)[row] + 1
        kind = "test" if rows.is_test[row] else "train"
        return f"Sample {number:,} ({kind}): {answer}\nClick to put it on the canvas"


class Scatter(View):
    """A view in which each row of the data is a point."""

    @property
    @abstractmethod
    def titles(self) -> tuple[str, str]: ...

    @abstractmethod
    def locate(self) -> Array:
        """Each row's (x, y)."""

    def prepare(self) -> View:
        _ = self.points, self.rows.labels
        return self

    @cached_property
    def points(self) -> Array:
        return self.locate()

    @cached_property
    def ranges(self) -> tuple[Span, Span]:
        return span_of(self.points[:, 0]), span_of(self.points[:, 1])

    @property
    def current_point(self) -> Array:
        """One row of (x, y) for the input on the canvas, or none."""
        return self.points[self.rows.holding(self.document)[:1]]

    def _case_in_numbers(self) -> Array:
        """The input on the canvas as one row, or as none if it has a gap."""
        case = self.document.current_case
        return np.empty((0, len(case))) if GAP in case else np.array([case], float)

    def groups(self) -> tuple[Indices, list[QColor]]:
        """Each row's place in a list of colours, and that list."""
        count, colours = len(self.rows.classes), theme.colours
        return self.rows.labels, [colours.of_class(at) for at in range(count)] or [colours.positive]

    def colour_key(self) -> list[Entry]:
        return [
            Entry(name, theme.colours.of_class(at)) for at, name in enumerate(self.rows.classes)
        ]

    def legend(self, rect: QRectF) -> Legend:
        entries = self.colour_key()
        colour = theme.colours.faint if entries else theme.colours.positive
        if self.rows.is_test.any():
            entries += [Entry("train", colour), Entry("test", colour, is_test=True)]
        return Legend(entries, rect)

    def axes(self, rect: QRectF) -> Axes:
        return Axes.within(self.legend(rect).rest, *self.ranges)

    def draw_data(self, painter: QPainter, rect: QRectF) -> None:
        axes, shown = self.axes(rect), self._shown
        self.legend(rect).draw(painter)
        axes.draw(painter, *self.titles)
        pixels, size = axes.pixels(self.points[shown]), self._point_size(axes)
        groups, colours = self.groups()
        for is_test in (False, True):
            for at, colour in enumerate(colours):
                chosen = (groups[shown] == at) & (self.rows.is_test[shown] == is_test)
                draw_points(painter, pixels[chosen], colour, size, is_test)

    def draw_mark(self, painter: QPainter, rect: QRectF) -> None:
        axes = self.axes(rect)
        for x, y in axes.pixels(self.current_point):
            draw_ring(painter, QPointF(x, y), self._point_size(axes) / 2 + 4)

    def rows_at(self, point: QPointF, rect: QRectF) -> Indices:
        offsets = self.axes(rect).pixels(self.points[self._shown]) - (point.x(), point.y())
        distances = np.hypot(*offsets.T)
        nearest = distances.min(initial=_REACH)
        rows: Indices = self._shown[distances <= nearest]
        return rows

    @cached_property
    def _shown(self) -> Indices:
        """Of a large table, rows at even intervals."""
        count = len(self.rows.table)
        return np.arange(0, count, 1 + count // _MOST_POINTS)

    def _point_size(self, axes: Axes) -> float:
        room = abs(axes.area.width() * axes.area.height()) / max(1, len(self._shown))
        return float(np.clip(0.42 * np.sqrt(room), 3.5, 10))
