"""An autoencoder's originals, each above what the network makes of it."""

import math
from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPainter

from nnstudio.document.document import Document
from nnstudio.document.evaluation import results
from nnstudio.network.arrays import Array, Indices
from nnstudio.ui.results.axes import LINE, SMALL_TEXT
from nnstudio.ui.results.marks import draw_outline
from nnstudio.ui.results.view import View
from nnstudio.ui.text import draw_centred
from nnstudio.ui.theme import mix, theme

_ACROSS, _DOWN, _GAP = 5, 2, 6


class Reconstructions(View):
    title = "Originals and reconstructions"
    icon = "image-multiple-outline"

    @classmethod
    def suits(cls, document: Document) -> bool:
        return results.rows_of(document).data.reconstruct

    @cached_property
    def examples(self) -> Indices:
        """The first row of every class, then the second of each, as far as there is room."""
        judged = self.rows.judged
        labels = self.rows.labels[judged]
        turns = np.zeros_like(labels)
        for label in np.unique(labels):
            turns[labels == label] = np.arange(np.count_nonzero(labels == label))
        return judged[np.lexsort((labels, turns))[: _ACROSS * _DOWN]]

    def boxes(self, rect: QRectF) -> list[QRectF]:
        """One for each example, twice as high as wide."""
        area = rect.adjusted(0, LINE + 4, 0, 0)
        side = int(min(area.width() / _ACROSS - _GAP, (area.height() / _DOWN - _GAP) / 2))
        left = round(area.center().x() - (_ACROSS * (side + _GAP) - _GAP) / 2)
        places = (divmod(at, _ACROSS) for at in range(len(self.examples)))
        return [
            QRectF(left + x * (side + _GAP), area.top() + y * (2 * side + _GAP), side, 2 * side)
            for y, x in places
        ]

    def draw_data(self, painter: QPainter, rect: QRectF) -> None:
        rows, caption = self.rows, "Each original, above its reconstruction"
        centre = QPointF(rect.center().x(), rect.top() + LINE / 2)
        draw_centred(painter, centre, caption, SMALL_TEXT, theme.colours.muted)
        originals = rows.encoding.decode(rows.targets[self.examples])
        low, high = originals.min(), originals.max()
        copies = results.predictions(self.document.network, rows, self.examples).clip(low, high)
        pairs = np.nan_to_num((np.stack([originals, copies], axis=1) - low) / (high - low or 1))
        picture = rows.encoding.picture
        for pair, box in zip(pairs, self.boxes(rect), strict=True):
            if picture:
                _draw_pictures(painter, pair.reshape(2, picture.rows, picture.columns), box)
            else:
                _draw_bars(painter, pair, box)

    def draw_mark(self, painter: QPainter, rect: QRectF) -> None:
        current = self.rows.holding(self.document)
        for row, box in zip(self.examples, self.boxes(rect), strict=True):
            if row in current:
                draw_outline(painter, box.adjusted(-1, -1, 1, 1))

    def rows_at(self, point: QPointF, rect: QRectF) -> Indices:
        return self.examples[[box.contains(point) for box in self.boxes(rect)]]


def _draw_pictures(painter: QPainter, pair: Array, box: QRectF) -> None:
    colours, (_, height, width) = theme.colours, pair.shape
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
    for values, half, ink in zip(pair, _halves(box), (colours.text, colours.accent), strict=True):
        levels = (values * 15).round().astype(np.uint8).tobytes()
        image = QImage(levels, width, height, width, QImage.Format.Format_Indexed8)
        image.setColorTable([mix(colours.canvas, ink, level / 15).rgb() for level in range(16)])
        painter.drawImage(half, image.copy())


def _draw_bars(painter: QPainter, pair: Array, box: QRectF) -> None:
    """For data that is no picture: a bar for each column, or for as many as there are pixels."""
    colours = theme.colours
    thinned = pair[:, :: math.ceil(pair.shape[1] / max(1, box.width()))]
    for values, half, ink in zip(
        thinned, _halves(box), (colours.muted, colours.accent), strict=True
    ):
        painter.fillRect(half, colours.canvas)
        width = half.width() / len(values)
        for at, height in enumerate((values * half.height()).tolist()):
            bar = QRectF(half.left() + at * width, half.bottom() - height, 0.85 * width, height)
            painter.fillRect(bar, ink)


def _halves(box: QRectF) -> tuple[QRectF, QRectF]:
    return box.adjusted(0, 0, 0, -box.width() - 1), box.adjusted(0, box.width() + 1, 0, 0)
