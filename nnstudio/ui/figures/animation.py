"""The forward pass as an animated GIF, with each step's arithmetic under the diagram."""

import io
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QSizeF, Qt
from PySide6.QtGui import QImage, QPainter

from nnstudio.data.sheet import Report
from nnstudio.document.document import Document
from nnstudio.errors import StudioError
from nnstudio.explain.steps import Room, explain_step
from nnstudio.explain.timeline import Grain, Phase, Timeline
from nnstudio.ui.canvas.emphasis import Emphasis
from nnstudio.ui.canvas.painting import Painting
from nnstudio.ui.figures.diagram import figure_scene
from nnstudio.ui.figures.drawing import Drawing
from nnstudio.ui.figures.formats import as_image
from nnstudio.ui.math.content import working_of
from nnstudio.ui.math.typesetting import Page, typeset
from nnstudio.ui.theme import LIGHT

if TYPE_CHECKING:
    from PIL.Image import Image

MOST_STEPS = 60
_LARGEST = QSizeF(1200, 560)  # of the diagram
_LEAST_WIDTH, _MARGIN, _TEXT_SIZE = 640, 16, 17
_ROOM = Room(terms=6, equations=3)
_TRAVEL_FRAMES, _TRAVEL_MS, _READING_MS, _LAST_MS = 8, 70, 1100, 3000


def forward_gif(document: Document, report: Report | None = None) -> bytes:
    film = _Film(replace(document, target=()))
    moments = list(film.moments())

    def frames() -> Iterator["Image"]:
        for done, (position, travel, _) in enumerate(moments):
            if report:
                report(done / len(moments))
            yield _as_gif_frame(as_image(film.frame(position, travel), scale=1))

    rest, stream = frames(), io.BytesIO()
    durations = [milliseconds for *_, milliseconds in moments]
    next(rest).save(stream, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)
    return stream.getvalue()


class _Film:
    def __init__(self, document: Document) -> None:
        self._answered, self._crop = figure_scene(document)
        self._under_way, _ = figure_scene(document, answered=False)
        self._timeline = timeline = Timeline(document.network, Grain.suiting(document.network))
        if not 0 < timeline.last <= MOST_STEPS:
            raise StudioError(f"An animation takes a network of 2 to {MOST_STEPS // 2 + 1} layers.")
        fitted = self._crop.size().scaled(_LARGEST, Qt.AspectRatioMode.KeepAspectRatio)
        self._zoom = min(1.0, fitted.width() / self._crop.width())
        width = max(self._crop.width() * self._zoom, _LEAST_WIDTH)
        working = working_of(document)
        assert working is not None
        steps = (
            explain_step(working, timeline[at], timeline.after(at), _ROOM)
            for at in range(len(timeline))
        )
        self._pages: list[Page] = [typeset(each, width - 2 * _MARGIN, _TEXT_SIZE) for each in steps]
        text_height = max(page.height for page in self._pages)
        self._size = QSizeF(width, self._crop.height() * self._zoom + text_height + _MARGIN)

    def moments(self) -> Iterator[tuple[int, float, int]]:
        """Each frame's position on the timeline, how far its values have come, and its length."""
        for position in range(len(self._timeline)):
            if self._timeline[position].phase is Phase.SUM:
                for frame in range(_TRAVEL_FRAMES):
                    yield position, frame / _TRAVEL_FRAMES, _TRAVEL_MS
            yield position, 1.0, _LAST_MS if position == self._timeline.last else _READING_MS

    def frame(self, position: int, travel: float) -> Drawing:
        finished = position if travel == 1 else position - 1
        scene = self._answered if finished == self._timeline.last else self._under_way
        crop, zoom = self._crop, self._zoom

        def draw(painter: QPainter) -> None:
            self._pages[position].paint(
                painter, QPointF(_MARGIN, crop.height() * zoom + _MARGIN / 2)
            )
            painter.translate((self._size.width() - crop.width() * zoom) / 2, 0)
            painter.scale(zoom, zoom)
            painter.translate(-crop.topLeft())
            painting = Painting(painter, Emphasis(scene, step=self._timeline[position]), LIGHT)
            painting.still(lambda layer: self._timeline[finished].known(scene.network, layer))
            painting.flow(travel)

        return Drawing(self._size, draw)


def _as_gif_frame(image: QImage) -> "Image":
    from PIL import Image

    rgb = image.convertToFormat(QImage.Format.Format_RGB888)
    pixels = Image.frombytes(
        "RGB", (rgb.width(), rgb.height()), bytes(rgb.constBits()), "raw", "RGB", rgb.bytesPerLine()
    )
    return pixels.quantize(method=Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
