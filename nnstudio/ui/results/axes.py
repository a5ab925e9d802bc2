"""A plot's frame: from values to pixels and back, with ticks and titles."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from nnstudio.document.evaluation.plane import Span
from nnstudio.network.arrays import Array
from nnstudio.numerals import format_number, typeset_number
from nnstudio.ui.text import draw_centred, elided, text_width
from nnstudio.ui.theme import theme

SMALL_TEXT = 11
LINE = 15  # the height of a line of small text
_TICK_GAP = 44
_LABEL_GAP = 8
_UNITS = ((12, "T"), (9, "B"), (6, "M"), (3, "k"))


@dataclass(frozen=True)
class Axes:
    area: QRectF
    x_range: Span
    y_range: Span

    @classmethod
    def within(cls, rect: QRectF, x_range: Span, y_range: Span) -> "Axes":
        """Leave room in `rect` for the ticks and titles."""
        widest = max(text_width(text, SMALL_TEXT) for _, text in ticks(y_range, rect.height()))
        return cls(rect.adjusted(LINE + round(widest) + 5, 0, 0, -2 * LINE), x_range, y_range)

    def pixels(self, values: Array) -> Array:
        """Rows of (x, y). What lies beyond a range is put on the frame."""
        area, points = self.area, np.nan_to_num(values)
        x = np.interp(points[:, 0], self.x_range, (area.left(), area.right()))
        y = np.interp(points[:, 1], self.y_range, (area.bottom(), area.top()))
        return np.stack([x, y], axis=1)

    def value_at(self, point: QPointF) -> tuple[float, float]:
        """Rounded to about a pixel, so that the number is short."""
        area = self.area
        return (
            _value(point.x() - area.left(), area.width(), self.x_range),
            _value(area.bottom() - point.y(), area.height(), self.y_range),
        )

    def x_labels(self) -> list[tuple[float, str]]:
        """Each after its centre. Where they would touch, only every second or third is kept."""
        area, labels = self.area, []
        for share, text in ticks(self.x_range, area.width()):
            half = text_width(text, SMALL_TEXT) / 2
            labels.append((min(area.left() + share * area.width(), area.right() - half), text))
        thinned = (labels[::stride] for stride in range(1, len(labels) + 1))
        return next(filter(_stand_apart, thinned), [])

    def draw(self, painter: QPainter, x_title: str, y_title: str) -> None:
        area, muted = self.area, theme.colours.muted
        painter.setPen(theme.colours.border)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(area.adjusted(-0.5, -0.5, 0.5, 0.5))
        for x, text in self.x_labels():
            draw_centred(painter, QPointF(x, area.bottom() + 9), text, SMALL_TEXT, muted)
        widest = 0.0
        for share, text in ticks(self.y_range, area.height() + 2 * LINE):
            width = text_width(text, SMALL_TEXT)
            centre = QPointF(area.left() - 4 - width / 2, area.bottom() - share * area.height())
            draw_centred(painter, centre, text, SMALL_TEXT, muted)
            widest = max(widest, width)
        draw_titles(painter, area.adjusted(0, 0, 0, LINE), widest + 4, x_title, y_title)


def draw_titles(painter: QPainter, area: QRectF, inset: float, below: str, beside: str) -> None:
    """One title under `area`, and one upright, `inset` pixels to its left."""
    colour, centre = theme.colours.text, area.center()
    below = elided(below, SMALL_TEXT, round(area.width()))
    draw_centred(painter, QPointF(centre.x(), area.bottom() + LINE / 2), below, SMALL_TEXT, colour)
    painter.save()
    painter.translate(area.left() - inset - LINE / 2 - 1, centre.y() - LINE / 2)
    if len(beside) > 2:
        painter.rotate(-90)
    beside = elided(beside, SMALL_TEXT, round(area.height()))
    draw_centred(painter, QPointF(), beside, SMALL_TEXT, colour)
    painter.restore()


def ticks(span: Span, length: float) -> list[tuple[float, str]]:
    """Round numbers in the span, at least one, each after its share of the way along."""
    low, high = span
    rough = (high - low) / max(3.0, length / _TICK_GAP)
    power = math.floor(math.log10(rough))
    step = next(each * 10.0**power for each in (1, 2, 5, 10) if each * 10.0**power >= rough)
    values = (at * step for at in range(math.ceil(low / step), math.floor(high / step) + 1))
    largest = max(abs(low), abs(high))
    return [((each - low) / (high - low), _tick_text(each, power, largest)) for each in values]


def _tick_text(value: float, power: int, largest: float) -> str:
    """`power` is that of the last digit in which ticks differ. One axis has one unit: 200k."""
    if value and 1e4 <= largest < 1e15:
        zeros, letter = next(unit for unit in _UNITS if largest >= 10 ** unit[0])
        if zeros - power <= 2:
            return format_number(value / 10**zeros, 2) + letter
        return typeset_number(f"{value:.{max(0, -power)}f}")
    return format_number(value, max(0, -power))


def _stand_apart(labels: list[tuple[float, str]]) -> bool:
    return all(
        right - left
        >= (text_width(one, SMALL_TEXT) + text_width(other, SMALL_TEXT)) / 2 + _LABEL_GAP
        for (left, one), (right, other) in pairwise(labels)
    )


def _value(offset: float, length: float, span: Span) -> float:
    per_pixel = (span[1] - span[0]) / max(length, 1)
    value = span[0] + min(max(offset, 0), length) * per_pixel
    return round(value, -math.floor(math.log10(per_pixel)))
