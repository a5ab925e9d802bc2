"""A drawing as it will be exported, fitted to the room that there is."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from nnstudio.ui.figures.drawing import Drawing
from nnstudio.ui.figures.formats import as_image
from nnstudio.ui.theme import LIGHT, SPACE, theme
from nnstudio.ui.widgets.cached_picture import CachedPicture

_MARGIN = 3 * SPACE
_SQUARE = 2 * SPACE
_LARGEST_ZOOM = 1.5
_COPY_SIDE = 1400  # pixels


def quick_copy(drawing: Drawing) -> Drawing:
    """A bitmap of a slow drawing, which the preview can draw again at once."""
    size = drawing.size
    image = as_image(drawing, min(_COPY_SIDE / max(size.width(), size.height()), 2), True)

    def draw(painter: QPainter) -> None:
        # QPainter's own scaling would drop hairlines from an image that shrinks by much.
        pixels = painter.transform().mapRect(QRectF(QPointF(), size)).size().toSize()
        smooth = image.scaled(pixels, mode=Qt.TransformationMode.SmoothTransformation)
        painter.drawImage(QRectF(QPointF(), size), smooth)

    return Drawing(size, draw)


class FigurePreview(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Preview")
        self.setMinimumSize(90 * SPACE, 70 * SPACE)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._drawing: Drawing | None = None
        self._transparent = False
        self._picture = CachedPicture(self)

    def show_drawing(self, drawing: Drawing, transparent: bool) -> None:
        self._drawing, self._transparent = drawing, transparent
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        picture = self._picture.of((self._drawing, self._transparent), self._draw)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, picture)

    def _draw(self, painter: QPainter) -> None:
        painter.fillRect(self.rect(), theme.colours.canvas)
        if (drawing := self._drawing) is None:
            return
        room = QRectF(self.rect()).adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)
        size, ratio = drawing.size, self.devicePixelRatioF()
        zoom = min(room.width() / size.width(), room.height() / size.height(), _LARGEST_ZOOM)
        image = as_image(drawing, zoom * ratio, self._transparent)
        image.setDevicePixelRatio(ratio)
        page = QRectF(QPointF(), image.deviceIndependentSize())
        page.moveCenter(room.center())
        corner = page.topLeft().toPoint()  # on whole pixels, which keeps it sharp
        page.moveTopLeft(QPointF(corner))
        painter.fillRect(page, _chequers())
        painter.drawImage(corner, image)
        painter.setPen(theme.colours.border)
        painter.drawRect(page)


def _chequers() -> QBrush:
    tile = QImage(2 * _SQUARE, 2 * _SQUARE, QImage.Format.Format_RGB32)
    tile.fill(Qt.GlobalColor.white)
    with QPainter(tile) as painter:
        for offset in (0, _SQUARE):
            painter.fillRect(offset, offset, _SQUARE, _SQUARE, LIGHT.border)
    return QBrush(tile)
